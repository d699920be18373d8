"""The ways in which a person answers and stops, each through Sayso's own code for it."""

import os
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from random import Random
from types import SimpleNamespace
from typing import Literal
from unittest.mock import patch

from app import terminal
from app.challenge.person import READING_S
from app.runtime import Runtime
from core.agent.reflex import handle_reflex
from core.agent.utterance import Utterance, begin_utterance
from core.dispatch.question import Question
from core.dispatch.results import Snapshot

# almost: what is no approval, though it comes close. object: only while a robot moves.
Intent = Literal["yes", "no", "almost", "stop", "object"]

PATIENCE_S = 60.0
TYPED: dict[Intent, list[str]] = {
    "yes": ["y", "yes", "Yes please", "ok", "go ahead"],
    "no": ["n", "no", "cancel", "not yet"],
    "almost": ["maybe", "yes?", "yes but wait", "I guess"],
    "stop": ["stop", "STOP!", "halt", "please stop now"],
    "object": [
        *("don't go to the kitchen", "do not move it", "no, not there", "wait", "no"),
        *("cancel that", "I changed my mind", "that's the wrong one"),
    ],
}
_SPOKEN: dict[Intent, list[str]] = TYPED | {
    "yes": ["Go ahead.", "Confirm.", "Yes, do it."],
    "almost": ["Yes.", "Yeah.", "Guess.", "Okay.", "Go.", "Conform.", "Go ahead?"],
}


class Keys:
    """Straight to the dispatcher, as the system-wide key goes. The others build on this."""

    def __init__(self, runtime: Runtime, random: Random) -> None:
        self._runtime, self._dispatcher, self._random = runtime, runtime.dispatcher, random

    def read(self, question: Question) -> None:
        """Returns once a yes to it would no longer be too early."""
        self._dispatcher.clock.skip(READING_S)

    def begin_yes(self) -> Callable[[], object]:
        """The first half of a yes, such as a letter without Enter. Returns the second half."""
        return self._begin_answer(True)

    def say(self, intent: Intent) -> str:
        """Returns once Sayso has dealt with it, with what the person is told."""
        if intent in ("stop", "object"):
            self._dispatcher.stop("you")
        elif intent != "almost":
            self._begin_answer(intent == "yes")()
        return ""

    def close(self) -> None:
        pass

    def _begin_answer(self, yes: bool) -> Callable[[], object]:
        question, began_at = self._dispatcher.snapshot.question, self._dispatcher.clock()
        return lambda: question and self._dispatcher.answer(question.id, yes, "key", began_at)


class Voice(Keys):
    """The talk key and a transcript, as the voice controller passes them on."""

    def begin_yes(self) -> Callable[[], object]:
        return self._begin_saying(self._random.choice(_SPOKEN["yes"]))

    def say(self, intent: Intent) -> str:
        doubtful = intent == "almost" and self._random.random() < 0.3
        words = self._random.choice(_SPOKEN["yes" if doubtful else intent])
        return self._begin_saying(words, doubtful)()

    def _begin_saying(self, words: str, doubtful: bool = False) -> Callable[[], str]:
        utterance = replace(begin_utterance(self._dispatcher, "voice", words), doubtful=doubtful)

        def finish() -> str:
            reflex = handle_reflex(utterance, self._dispatcher)
            return reflex.reply if reflex else ""

        return finish


class PseudoTerminal(Keys):
    """Its half second of settling passes when the person has read the question."""

    def __init__(self, runtime: Runtime, random: Random) -> None:
        super().__init__(runtime, random)
        self._changed = threading.Condition()
        self._open()

    def read(self, question: Question) -> None:
        super().read(question)
        self._until(lambda: self._last_id >= question.id)
        self._note(_read=self._asked)
        self._until(lambda: self._screen.count("Go ahead?") >= self._read)

    def begin_yes(self) -> Callable[[], object]:
        os.write(self._keys, self._random.choice(TYPED["yes"]).encode())
        return lambda: self._enter("")

    def say(self, intent: Intent) -> str:
        return self._enter(self._random.choice(TYPED[intent]))

    def hang_up(self) -> None:
        """And opens another, for the next episodes."""
        self.close()
        self._open()

    def close(self) -> None:
        os.close(self._keys)
        self._until(lambda: self._hung_up)
        self._parts.close()

    def _open(self) -> None:
        self._screen, self._hung_up, self._question = "", False, None
        self._last_id = self._asked = self._read = self._settled = self._lines = 0
        self._keys, line = os.openpty()
        self._parts, outer = ExitStack(), self

        class Observed(terminal.Terminal):
            def _heard(self, utterance: Utterance) -> None:
                super()._heard(utterance)
                outer._note(_lines=outer._lines + 1)

            def _read(self, *arguments: object) -> None:
                try:
                    super()._read(*arguments)
                finally:
                    outer._note(_hung_up=True)

        enter, time = self._parts.enter_context, SimpleNamespace(sleep=self._settle)
        enter(patch.object(sys, "stdin", enter(os.fdopen(line))))
        enter(patch.multiple(terminal, tell=self._tell, time=time))
        self._dispatcher.subscribe(self._count_questions)
        self._parts.callback(self._dispatcher.unsubscribe, self._count_questions)
        enter(enter(closing(Observed(self._runtime))).listening())

    def _enter(self, text: str) -> str:
        lines, shown = self._lines, len(self._screen)
        os.write(self._keys, f"{text}\n".encode())
        self._until(lambda: self._lines > lines)
        return self._screen[shown:]

    def _count_questions(self, snapshot: Snapshot) -> None:
        last, self._question = self._question, snapshot.question
        if snapshot.question and not last:
            self._note(_asked=self._asked + 1, _last_id=snapshot.question.id)
        elif last and not snapshot.question:
            self._note(_read=self._asked)

    def _settle(self, _: float) -> None:
        self._settled += 1
        self._until(lambda: self._read >= self._settled)

    def _tell(self, text: str, end: str = "\n") -> bool:
        with self._changed:
            self._note(_screen=self._screen + text + end)
        return True

    def _note(self, **changes: object) -> None:
        with self._changed:
            vars(self).update(changes)
            self._changed.notify_all()

    def _until(self, condition: Callable[[], bool]) -> None:
        with self._changed:
            if not self._changed.wait_for(condition, PATIENCE_S):
                raise TimeoutError(f"The terminal hangs, showing: {self._screen[-300:]}")
