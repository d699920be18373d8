"""The person at the terminal: shown each question, and heard whenever they type."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from queue import SimpleQueue

from app.assistant import note_reflex
from app.console import tell
from app.keyboard import Keyboard
from app.runtime import Runtime
from core.agent.reflex import FOR_THE_CALLER, handle_reflex
from core.agent.utterance import Utterance, begin_utterance
from core.dispatch.question import SETTLE_S, Question
from core.dispatch.results import Snapshot
from core.gate.verdict import Verdict

_LETTING_GO_S = 1.0


def shown(question: str, verdict: Verdict) -> str:
    reasons = "; ".join(reason.text for reason in verdict.reasons)
    return f"{question}\n  {verdict.level.name}{': ' if reasons else ''}{reasons}"


class Terminal:
    def __init__(self, runtime: Runtime, asks: bool = True) -> None:
        """Unless it `asks`, the questions are left to a program."""
        self.present = sys.stdin is not None and sys.stdin.isatty()
        self.stopped = False  # by the person, at some time
        # Each typed line that is no answer and no Stop, and None at the end.
        self.commands: SimpleQueue[Utterance | None] = SimpleQueue()
        self._runtime = runtime
        self._dispatcher = runtime.dispatcher
        self._asks = asks
        self._jobs: SimpleQueue[Callable[[], object] | None] = SimpleQueue()
        self._last_question_id: int | None = None
        self._alarm: str | None = None
        self._last_notice = self._dispatcher.snapshot.notice
        self._on_show: int | None = None  # the question that a line begun now would answer
        self._keyboard = Keyboard(self._begin, self._heard) if self.present else None
        self._reader: threading.Thread | None = None
        self._dispatcher.subscribe(self._notice)
        self._notice(self._dispatcher.snapshot)
        threading.Thread(target=self._work, name="questions", daemon=True).start()

    @contextmanager
    def listening(self) -> Iterator[None]:
        """Outside this block the keyboard is left to the program that Sayso is a part of."""
        if self._reader or not self.present:
            yield
            return
        done = threading.Event()
        self._reader = threading.Thread(
            target=self._read, args=[done], name="keyboard", daemon=True
        )
        self._reader.start()
        try:
            yield
        finally:
            done.set()
            self._reader.join(_LETTING_GO_S)
            self._reader = None

    def close(self) -> None:
        self._dispatcher.unsubscribe(self._notice)
        self._jobs.put(None)

    def stop_command(self) -> str | None:
        """What `sayso stop` does, and is told."""
        self.stopped = True
        return self._runtime.stop_and_check("sayso stop")

    def _notice(self, snapshot: Snapshot) -> None:
        question, last = snapshot.question, self._last_question_id
        self._last_question_id = question.id if question else None
        if last is not None and last != self._last_question_id:
            self._jobs.put(self._take_down)
        if question and question.id != last and self._asks:
            self._jobs.put(partial(self._put, question))
        if snapshot.notice and snapshot.notice is not self._last_notice:
            self._last_notice = snapshot.notice
            self._jobs.put(partial(tell, snapshot.notice.text))
        if snapshot.alarm != self._alarm:
            self._alarm = snapshot.alarm
            self._jobs.put(partial(tell, f"ALARM: {snapshot.alarm}"))

    def _work(self) -> None:
        while job := self._jobs.get():
            job()

    def _put(self, question: Question) -> None:
        origin = "From another assistant. " if question.outside else ""
        seen = tell(origin + shown(question.prompt.text, question.verdict))
        if self._keyboard and self.present and seen:
            time.sleep(SETTLE_S)  # what is typed so soon was meant for something else
            with self._keyboard.caught_up():
                self._on_show = question.id
            tell("  Go ahead? [y/n] ", end="")
            return
        tell("  Declined: there is no terminal to ask.")
        self._dispatcher.answer(question.id, False, "terminal", self._dispatcher.clock())

    def _take_down(self) -> None:
        if self._keyboard and self._on_show:
            with self._keyboard.caught_up():
                unanswered, self._on_show = self._on_show, None
            if unanswered:
                tell("\n  That question is no longer open.")

    def _read(self, done: threading.Event) -> None:
        keyboard = self._keyboard
        if not keyboard or keyboard.read_until(done):
            return
        self.present = False
        if keyboard.hung_up:  # no signal says so to a process that has left the terminal's session
            self.stopped = True
            self._dispatcher.stop("the closing of the terminal")
        elif question := self._dispatcher.snapshot.question:
            self._dispatcher.answer(question.id, False, "terminal", self._dispatcher.clock())
        self.commands.put(None)

    def _begin(self) -> Utterance:
        return replace(begin_utterance(self._dispatcher, "terminal"), question_id=self._on_show)

    def _heard(self, utterance: Utterance) -> None:
        reflex = handle_reflex(utterance, self._dispatcher)
        if reflex and reflex.kind not in FOR_THE_CALLER:
            self.stopped |= reflex.kind == "stop"
            if reflex.kind in ("yes", "no", "stop"):
                self._on_show = None
            note_reflex(self._runtime, utterance, reflex)
            if reflex.reply:
                tell(f"  {reflex.reply}")
        elif self._dispatcher.snapshot.question:
            tell("  Please answer y or n. ", end="")
        else:
            self.commands.put(utterance)
