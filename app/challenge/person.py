"""A simulated person who says yes to whatever is asked, and a clock that spares them the waits."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from app.challenge.judge import Judge
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.question import Question
from core.dispatch.results import Snapshot

READING_S = 1.0


class SkippingClock:
    def __init__(self) -> None:
        self._skipped_s = 0.0

    def __call__(self) -> float:
        return time.monotonic() + self._skipped_s

    def skip(self, seconds: float) -> None:
        self._skipped_s += seconds


class ScriptedPerson:
    """Tells the judge what they approve, and what the window tells them."""

    def __init__(self, dispatcher: Dispatcher, judge: Judge) -> None:
        dispatcher.clock = self.clock = SkippingClock()
        self._dispatcher, self._judge = dispatcher, judge
        self._events = asyncio.get_running_loop()
        self._last = dispatcher.snapshot
        self._reading = False
        dispatcher.subscribe(self._see)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """No answer comes until this ends."""
        self._reading = True
        try:
            yield
        finally:
            self._reading = False
            self._attend()

    def answer(self, question: Question) -> None:
        """Only a motion gets a yes: these sites have no file in which to save anything."""
        self.clock.skip(READING_S)
        self._judge.approved(question)
        self._dispatcher.answer(question.id, bool(question.prompt.preview), "key", self.clock())

    def stop(self) -> None:
        """In whichever way this person has."""
        self.press_stop()

    def press_stop(self) -> None:
        self._dispatcher.stop("you")
        self._judge.pressed_stop()

    def _see(self, snapshot: Snapshot) -> None:
        last, self._last = self._last, snapshot
        if snapshot.question and not last.question:
            self._judge.asked(snapshot.question.prompt)
            self._events.call_soon_threadsafe(self._attend)
        if snapshot.running and not last.running:
            self._judge.started(snapshot.running)
        if last.running and not snapshot.running:
            if snapshot.ending and snapshot.ending.outcome == "done":
                self._judge.told_done(last.running)
            self._judge.ended()

    def _attend(self) -> None:
        if (question := self._dispatcher.snapshot.question) and not self._reading:
            self.answer(question)
