"""The person at the terminal: shown each question, and heard whenever they type."""

import sys
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

from app.assistant import note_reflex
from app.console import tell
from app.runtime import Runtime
from core.agent.reflex import handle_reflex
from core.agent.utterance import Utterance, begin_utterance
from core.dispatch.question import SETTLE_S, Answerer, Question
from core.dispatch.results import Snapshot


class Terminal:
    def __init__(
        self, runtime: Runtime, answer_yes: bool, on_command: Callable[[str], None]
    ) -> None:
        """`on_command` gets each typed line that is no answer and no Stop, and "" at the end."""
        self.present = sys.stdin.isatty()
        self._runtime = runtime
        self._dispatcher = runtime.dispatcher
        self._answer_yes = answer_yes
        self._on_command = on_command
        self._questions: SimpleQueue[Question | str] = SimpleQueue()
        self._last_question_id = 0
        self._last_notice = self._dispatcher.snapshot.notice
        self._dispatcher.subscribe(self._notice)
        threading.Thread(target=self._put_questions, name="questions", daemon=True).start()
        if self.present:
            threading.Thread(target=self._read, name="keyboard", daemon=True).start()

    def _notice(self, snapshot: Snapshot) -> None:
        if snapshot.question and snapshot.question.id != self._last_question_id:
            self._last_question_id = snapshot.question.id
            self._questions.put(snapshot.question)
        if snapshot.notice and snapshot.notice is not self._last_notice:
            self._last_notice = snapshot.notice
            self._questions.put(snapshot.notice.text)

    def _put_questions(self) -> None:
        while question := self._questions.get():
            if isinstance(question, str):
                tell(question)
                continue
            asks = self.present and not self._answer_yes
            if asks:
                time.sleep(SETTLE_S)  # so that no answer to it can be too early to count
            tell(("From another assistant. " if question.outside else "") + question.prompt.text)
            reasons = "; ".join(reason.text for reason in question.verdict.reasons)
            tell(f"  {question.verdict.level.name}{': ' if reasons else ''}{reasons}")
            if asks and self.present:
                tell("  Go ahead? [y/n] ", end="")
                continue
            tell(
                "  Yes (--yes)." if self._answer_yes else "  Declined: there is no terminal to ask."
            )
            by: Answerer = "--yes" if self._answer_yes else "terminal"
            self._dispatcher.answer(question.id, self._answer_yes, by, self._dispatcher.clock())

    def _read(self) -> None:
        # Not sys.stdin: a thread that is blocked in it would hold its lock while Python exits.
        with open(sys.stdin.fileno(), "rb", buffering=0, closefd=False) as keyboard:
            for line in keyboard:
                if text := line.decode(sys.stdin.encoding, "replace").strip():
                    self._heard(begin_utterance(self._dispatcher, "terminal", text))
        self.present = False
        if question := self._dispatcher.snapshot.question:
            self._dispatcher.answer(question.id, False, "terminal", self._dispatcher.clock())
        self._on_command("")

    def _heard(self, utterance: Utterance) -> None:
        urgent = utterance.question_id is not None or not self._dispatcher.idle
        if urgent and (reflex := handle_reflex(utterance, self._dispatcher)):
            note_reflex(self._runtime, utterance, reflex)
            if reflex.reply:
                tell(f"  {reflex.reply}")
        elif utterance.question_id is not None:
            tell("  Please answer y or n. ", end="")
        else:
            self._on_command(utterance.text)
