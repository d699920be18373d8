"""The only way to motion: proposal, token, question, a person's yes, supervision, Stop.

One lock guards all state. Nothing slow runs under it (no planner, gate or journal write), so
Stop gets it at once.
"""

import itertools
import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from core.dispatch.plan import Ending, Motion, Plan, Prompt, Robot
from core.dispatch.question import DEFAULT_TIME_S, MAX_TIME_S, Answerer, Question
from core.dispatch.results import Caller, Confirmation, Offer, Refusal, Snapshot
from core.dispatch.tokens import Ticket, Tokens
from core.errors import JournalError, SaysoError
from core.gate.verdict import Level, Verdict
from core.journal import Decision, Journal, Record

OUTSIDE_PAUSE_S = 3.0
HEARTBEAT_S = 1.0
_POLL_S = 0.05
_STOPPED = "Stop was pressed after this began."
_SILENT_WINDOW = "the window stopped responding"


@dataclass
class _Asking:
    """Holds the floor from the question's opening until its motion starts or is refused."""

    caller: Caller
    answered_by: Answerer | None = None
    closed: Confirmation | None = None


class Dispatcher:
    def __init__(
        self,
        robots: Sequence[Robot],
        journal: Journal,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.clock = clock
        self.question_time_s = DEFAULT_TIME_S
        self.snapshot = Snapshot()
        self.stops = 0
        self._robots = robots
        self._journal = journal
        self._lock = threading.Condition()
        self._tokens = Tokens()
        self._question_ids = itertools.count(1)
        self._asking: _Asking | None = None
        self._motion: Motion | None = None
        self._motion_key = ""
        self._outside_waits_until = 0.0
        self._heartbeat_at: float | None = None
        self._listeners: list[Callable[[Snapshot], None]] = []

    def subscribe(self, listener: Callable[[Snapshot], None]) -> None:
        """Be told of every change, on any thread and under the lock: hand it on, never block."""
        with self._lock:
            self._listeners = [*self._listeners, listener]

    def unsubscribe(self, listener: Callable[[Snapshot], None]) -> None:
        with self._lock:
            self._listeners = [other for other in self._listeners if other != listener]

    @property
    def idle(self) -> bool:
        """No motion is approved and every robot is at rest."""
        return self._motion is None and not any(robot.moving for robot in self._robots)

    # What callers of the tools can do.

    def busy(self, caller: Caller) -> str | None:
        """Why this caller cannot have a question now."""
        with self._lock:
            if caller.stops != self.stops:
                return _STOPPED
            if self._motion:
                return "A robot is moving. Wait for it, or stop it first."
            if self._asking:
                return "A question is waiting for an answer."
            if caller.outside and self.clock() < self._outside_waits_until:
                return f"The last request was turned down. Wait {OUTSIDE_PAUSE_S:g} s."
            return None

    def propose(self, make_plan: Callable[[], Plan], caller: Caller) -> Offer:
        """Plan, ask the gate and, unless it says STOP, issue a token. Moves nothing."""
        if busy := self.busy(caller):
            return Offer(Verdict(), busy=busy)
        last_motion = self._motion_key
        plan = make_plan()
        decision = plan.judge()
        verdict = decision.verdict
        self._journal.note(_decided("proposal", decision))
        if verdict.level == Level.STOP:
            self._refuse(f"I can't: {verdict.why}.", verdict)
            return Offer(verdict)
        ticket = Ticket(plan, decision, plan.prompt(decision), caller.outside, self.clock())
        with self._lock:
            if busy := self.busy(caller):
                return Offer(verdict, busy=busy)
            if self._motion_key != last_motion:
                return Offer(verdict, busy="A robot moved while this was planned. Ask again.")
            self._publish(replace(self.snapshot, verdict=verdict, refused=False))
            return Offer(verdict, self._tokens.issue(ticket), ticket.prompt)

    def confirm(self, token: str, caller: Caller, gone: threading.Event) -> Confirmation:
        """Spend the token, ask the person, gate again and start. Blocks until one of those ends.

        Setting `gone` withdraws the question.
        """
        with self._lock:
            ticket = self._tokens.spend(token)
            if ticket is None or ticket.outside != caller.outside:
                return Confirmation("unknown", "That token is not live. Propose again.")
            if ticket.expired(self.clock()):
                return Confirmation("expired", "That token has expired. Propose again.")
            if busy := self.busy(caller):
                return Confirmation("busy", busy)
            asking = self._open(ticket.prompt, ticket.shown.verdict, caller)
        with self._floor(asking):
            return self._await_answer(asking, gone) or self._start(ticket, asking, gone)

    def ask(self, prompt: Prompt, caller: Caller, gone: threading.Event) -> Confirmation | None:
        """Ask about something that is no motion. None for a yes, or else why there was none."""
        with self._lock:
            if busy := self.busy(caller):
                return Confirmation("busy", busy)
            asking = self._open(prompt, Verdict(), caller)
        with self._floor(asking):
            return self._await_answer(asking, gone)

    def motion(self, key: str) -> Motion | None:
        """The motion under way, for whoever holds its key."""
        with self._lock:
            held = secrets.compare_digest(key.encode(errors="replace"), self._motion_key.encode())
            return self._motion if held else None

    def authorise(self, motion: Motion, decision: Decision, start: Callable[[], None]) -> bool:
        """Journal one step of an approved task, then start it unless refused or overtaken."""
        self._journal.write(_decided("action", decision))
        verdict = decision.verdict
        with self._lock:
            if verdict.level == Level.STOP:
                self._refuse(f"I can't: {verdict.why}.", verdict)
                return False
            if self._motion is not motion:
                return False
            start()
            self._publish(replace(self.snapshot, verdict=verdict, refused=False))
            return True

    def finish(self, motion: Motion, ending: Ending) -> None:
        """End this motion, if it is still the one under way."""
        with self._lock:
            if self._motion is motion:
                self._end(motion, ending)

    def announce(self, text: str) -> None:
        """Tell the person of something that happened by itself, outside any motion."""
        with self._lock:
            self._journal.note(notice := Record("notice", text))
            self._publish(replace(self.snapshot, notice=notice))

    # What only the person can do. No tool reaches these, apart from `stop`.

    def answer(self, question_id: int, yes: bool, by: Answerer, began_at: float) -> bool:
        """Whether it counted. `began_at` is when the key went down or the typing began."""
        with self._lock:
            question, asking = self.snapshot.question, self._asking
            if not (question and asking) or question.id != question_id:
                return False
            if not yes:
                self._close(Confirmation("declined", "Declined. Nothing moved."), by)
                return True
            if question.seconds_left(self.clock()) <= 0 or not question.accepts_yes(by, began_at):
                return False
            asking.answered_by = by
            data = {"question": question.id, "approved": True, "by": by}
            self._journal.note(Record("answer", f"Approved ({by})", data))
            self._publish(replace(self.snapshot, question=None))
            return True

    def displace_question(self) -> None:
        """The person gave another command instead of an answer."""
        with self._lock:
            self._close(Confirmation("declined", "Withdrawn for a new command."), "a new command")

    def pause_countdown(self, paused: bool) -> None:
        with self._lock:
            if question := self.snapshot.question:
                self._count_down(question, question.seconds_left(self.clock()), paused)

    def more_time(self) -> bool:
        """Add a full countdown to the open question, if there is one."""
        with self._lock:
            if question := self.snapshot.question:
                seconds = question.seconds_left(self.clock()) + question.time_s
                self._count_down(question, seconds, question.paused_at is not None)
            return question is not None

    def stop(self, by: str) -> None:
        """Halt everything. `by` completes "Stopped by ...". Safe from any thread."""
        with self._lock:
            self.stops += 1
            self._tokens.discard_all()
            self._outside_waits_until = self.clock() + OUTSIDE_PAUSE_S
            text = f"Stopped by {by}."
            if self._motion:
                self._end(self._motion, Ending("stopped", text))
            else:
                self._halt()
            self._close(Confirmation("declined", f"{text} Nothing moved."), "Stop")
            self._journal.note(Record("stop", self.snapshot.worded(text), {"by": by}))
            self._refuse(text, Verdict())

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Swap the site in here, quickly. Refused during motion; discards tokens and questions."""
        with self._lock:
            if self._motion:
                raise SaysoError("That cannot be changed while a robot is moving.")
            self._tokens.discard_all()
            self._motion_key = secrets.token_urlsafe(16)  # voids plans still being made
            self._close(Confirmation("declined", "Withdrawn: the site changed."), "an edit")
            yield

    def heartbeat(self) -> None:
        """Once this has been called, going without it for HEARTBEAT_S stops the robots."""
        self._heartbeat_at = self.clock()

    # The control loop.

    def supervise(self) -> None:
        """Gate the motion under way on fresh state, and let it go on for one tick."""
        self._see_to_stop()
        motion = self._motion
        if motion is None:
            return
        if self._window_silent():
            self.stop(f"the watchdog: {_SILENT_WINDOW}")
            return
        decision = motion.judge()
        with self._lock:
            if self._motion is not motion:
                return
            if decision and self._overrules(motion, decision):
                return
            if ending := motion.advance(decision):
                self._end(motion, ending)

    def _overrules(self, motion: Motion, decision: Decision) -> bool:
        verdict, last = decision.verdict, self.snapshot.verdict
        if last is None or verdict.gist != last.gist:
            self._journal.note(_decided("motion", decision))
            self._publish(replace(self.snapshot, verdict=verdict))
        if verdict.level < Level.STOP:
            return False
        text = f"I stopped: {verdict.why}."
        self._end(motion, Ending("stopped", text, verdict.reasons[0].rule))
        self._refuse(text, verdict)
        return True

    def _open(self, prompt: Prompt, verdict: Verdict, caller: Caller) -> _Asking:
        now, time_s = self.clock(), min(self.question_time_s, MAX_TIME_S)
        question = Question(
            next(self._question_ids), prompt, verdict, caller.outside, now, time_s, now + time_s
        )
        self._asking = asking = _Asking(caller)
        data = {"question": question.id, "outside": caller.outside}
        self._journal.note(Record("question", prompt.text, data))
        self._publish(replace(self.snapshot, question=question, verdict=verdict, refused=False))
        return asking

    @contextmanager
    def _floor(self, asking: _Asking) -> Iterator[None]:
        try:
            yield
        finally:
            with self._lock:
                if self._asking is asking:
                    self._asking = None

    def _await_answer(self, asking: _Asking, gone: threading.Event) -> Confirmation | None:
        """None for a yes."""
        with self._lock:
            while not (asking.closed or asking.answered_by):
                question = self.snapshot.question
                if gone.is_set():
                    self._close(Confirmation("expired", "The asker went away."), "withdrawal")
                elif question and question.seconds_left(self.clock()) <= 0:
                    self._close(Confirmation("expired", "No answer came. Nothing moved."), "expiry")
                else:
                    self._lock.wait(_POLL_S)
            return asking.closed

    def _start(self, ticket: Ticket, asking: _Asking, gone: threading.Event) -> Confirmation:
        decision = ticket.plan.judge()
        verdict = decision.verdict
        try:
            self._journal.write(_decided("confirmation", decision))
        except JournalError as error:
            return self._refuse(f"I can't move without a record of it. {error}", verdict)
        if verdict.level == Level.STOP:
            return self._refuse(f"I can't: {verdict.why}.", verdict)
        motion = ticket.plan.motion(ticket.shown)
        with self._lock:
            if asking.closed or asking.caller.stops != self.stops:
                return asking.closed or Confirmation("declined", _STOPPED)
            if gone.is_set():
                return Confirmation("expired", "The asker went away.")
            if self._window_silent():
                return self._refuse(f"I can't: {_SILENT_WINDOW}.", verdict)
            self._tokens.discard_all()
            self._asking = None
            self._motion, self._motion_key = motion, secrets.token_urlsafe(16)
            self._publish(
                replace(self.snapshot, running=ticket.prompt, verdict=verdict, ending=None)
            )
            task = self._motion_key if decision.robot == "arm" else None
            return Confirmation("started", "Started.", verdict, task)

    def _close(self, result: Confirmation, by: str) -> None:
        if self._asking is None:
            return
        self._asking.closed, self._asking = result, None
        self._outside_waits_until = self.clock() + OUTSIDE_PAUSE_S
        self._journal.note(Record("answer", result.text, {"approved": False, "by": by}))
        self._publish(replace(self.snapshot, question=None))

    def _count_down(self, question: Question, seconds: float, paused: bool) -> None:
        question = question.with_countdown(self.clock(), min(seconds, MAX_TIME_S), paused)
        self._publish(replace(self.snapshot, question=question))

    def _end(self, motion: Motion, ending: Ending) -> None:
        self._motion = None
        if ending.outcome != "done":
            self._halt()
        motion.ended(ending)
        data = {"outcome": ending.outcome, "rule": ending.rule}
        self._journal.note(Record("outcome", self.snapshot.worded(ending.text), data))
        self._publish(replace(self.snapshot, running=None, ending=ending))

    def _halt(self) -> None:
        for robot in self._robots:
            robot.halt()
        self._see_to_stop()

    def _see_to_stop(self) -> None:
        with self._lock:
            pending = next(filter(None, (robot.stop_pending for robot in self._robots)), None)
            if pending != self.snapshot.stop_pending:
                if pending is None:
                    self._journal.note(Record("notice", "The robot is at rest."))
                self._publish(replace(self.snapshot, stop_pending=pending))

    def _refuse(self, text: str, verdict: Verdict) -> Confirmation:
        with self._lock:
            shown = verdict if verdict.reasons else self.snapshot.verdict
            refusal = Refusal(text, verdict)
            self._publish(replace(self.snapshot, verdict=shown, refusal=refusal, refused=True))
        return Confirmation("refused", text, verdict)

    def _window_silent(self) -> bool:
        return self._heartbeat_at is not None and self.clock() - self._heartbeat_at > HEARTBEAT_S

    def _publish(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._lock.notify_all()
        for listener in self._listeners:
            listener(snapshot)


def _decided(moment: str, decision: Decision) -> Record:
    verdict = decision.verdict
    reasons = "; ".join(reason.text for reason in verdict.reasons)
    text = f"{verdict.level.name}: {reasons}" if reasons else verdict.level.name
    return Record("decision", text, {"moment": moment}, decision)
