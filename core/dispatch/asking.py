"""Puts one question at a time to the person, and takes the answer."""

import itertools
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace

from core.dispatch.journal import Journal, Record
from core.dispatch.plan import Prompt
from core.dispatch.question import MAX_TIME_S, Answerer, Question
from core.dispatch.results import Caller, Confirmation
from core.dispatch.shared_state import SharedState
from core.gate.verdict import Verdict

OUTSIDE_PAUSE_S = 3.0
WENT_AWAY = Confirmation("expired", "The asker went away.")
_POLL_S = 0.05


@dataclass
class Asking:
    """Holds the floor from the question's opening until its motion starts or is refused."""

    approved: bool = False
    closed: Confirmation | None = None


class Asker:
    def __init__(self, shared: SharedState, journal: Journal, clock: Callable[[], float]) -> None:
        self._shared, self._journal, self._clock = shared, journal, clock
        self._ids = itertools.count(1)
        self._asking: Asking | None = None
        self._outside_waits_until = 0.0

    def busy(self, caller: Caller) -> str | None:
        if self._asking:
            return "A question is waiting for an answer."
        if caller.outside and self._clock() < self._outside_waits_until:
            return f"The last request was turned down. Wait {OUTSIDE_PAUSE_S:g} s."
        return None

    def open(self, prompt: Prompt, verdict: Verdict, caller: Caller, time_s: float) -> Asking:
        """Call under the lock, having found it not busy."""
        now, time_s = self._clock(), min(time_s, MAX_TIME_S)
        question = Question(
            next(self._ids), prompt, verdict, caller.outside, now, time_s, now + time_s
        )
        self._asking = asking = Asking()
        data = {"question": question.id, "outside": caller.outside}
        self._journal.note(Record("question", prompt.text, data))
        self._shared.show(question=question, verdict=verdict, refused=False)
        return asking

    @contextmanager
    def holding(self, asking: Asking) -> Iterator[None]:
        try:
            yield
        finally:
            self.release(asking)

    def release(self, asking: Asking) -> None:
        with self._shared.lock:
            if self._asking is asking:
                self._asking = None

    def await_answer(self, asking: Asking, gone: threading.Event) -> Confirmation | None:
        """None for a yes."""
        with self._shared.lock:
            while not (asking.closed or asking.approved):
                question = self._shared.snapshot.question
                if gone.is_set():
                    self.close(WENT_AWAY, "withdrawal")
                elif question and question.seconds_left(self._clock()) <= 0:
                    self.close(Confirmation("expired", "No answer came. Nothing moved."), "expiry")
                else:
                    self._shared.lock.wait(_POLL_S)
            return asking.closed

    def answer(self, question_id: int, yes: bool, by: Answerer, began_at: float) -> bool:
        """Whether it counted. `began_at` is when the key went down or the typing began."""
        with self._shared.lock:
            question, asking = self._shared.snapshot.question, self._asking
            if not (question and asking) or question.id != question_id:
                return False
            if not yes:
                self.close(Confirmation("declined", "Declined. Nothing moved."), by)
                return True
            if question.seconds_left(self._clock()) <= 0 or not question.accepts_yes(by, began_at):
                return False
            asking.approved = True
            data = {"question": question.id, "approved": True, "by": by}
            self._journal.note(Record("answer", f"Approved ({by})", data))
            self._shared.show(question=None)
            return True

    def displace_question(self) -> None:
        """The person gave another command instead of an answer."""
        self.close(Confirmation("declined", "Withdrawn for a new command."), "a new command")

    def pause_countdown(self, paused: bool) -> None:
        with self._shared.lock:
            if question := self._shared.snapshot.question:
                self._count_down(question, question.seconds_left(self._clock()), paused)

    def hold_countdown(self, question_id: int, seconds: float) -> None:
        """While it is spoken: for so many seconds from now, in place of any earlier hold."""
        with self._shared.lock:
            question, now = self._shared.snapshot.question, self._clock()
            if question and question.id == question_id:
                held = replace(question, held_until=now + min(seconds, MAX_TIME_S))
                self._count_down(held, question.seconds_left(now), question.paused_at is not None)

    def more_time(self) -> bool:
        """Add a full countdown to the open question, if there is one."""
        with self._shared.lock:
            if question := self._shared.snapshot.question:
                seconds = question.seconds_left(self._clock()) + question.time_s
                self._count_down(question, seconds, question.paused_at is not None)
            return question is not None

    def close(self, result: Confirmation, by: str) -> None:
        """Also after a yes, for as long as its motion has not started."""
        with self._shared.lock:
            if self._asking is None:
                return
            self._asking.closed, self._asking = result, None
            self.hold_off_outsiders()
            self._journal.note(Record("answer", result.text, {"approved": False, "by": by}))
            self._shared.show(question=None)

    def hold_off_outsiders(self) -> None:
        self._outside_waits_until = self._clock() + OUTSIDE_PAUSE_S

    def _count_down(self, question: Question, seconds: float, paused: bool) -> None:
        seconds = min(seconds, MAX_TIME_S)
        self._shared.show(question=question.with_countdown(self._clock(), seconds, paused))
