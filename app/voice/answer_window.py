"""Which questions may be answered without the key, and when without the wake phrase too."""

import math
import threading

from core.agent.utterance import Utterance
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.question import Question

OPEN_S = 10.0
_AFTER_ASKING_S = 0.8  # by then the question has settled, and its speech has begun
_QUIET_S = 0.7  # so that an answer is not the end of a sentence
_OVERRUN_S = 1.5  # talk for longer after the question is not a hasty answer, but other talk
_TRIES = 4  # for each wake or approval, so that chatter cannot keep a conversation going


class AnswerWindow:
    """It takes the first thing said after a question, and closes. Safe from any thread."""

    def __init__(self, dispatcher: Dispatcher) -> None:
        self.is_open = False
        self._dispatcher = dispatcher
        self._lock = threading.RLock()
        self._commanded_at = math.inf
        self._hands_free = self._reminder = False  # the latest command
        self._question_id: int | None = None
        self._asked_at: float | None = None
        self._tries = 0

    def note_command(self, utterance: Utterance) -> None:
        """The built-in agent's questions from now on come of this."""
        with self._lock:
            self._commanded_at = self._dispatcher.clock()
            self._hands_free = utterance.hands_free
            self._reminder = utterance.source == "reminder"
            self.close()

    def needs_key(self, question: Question) -> bool:
        with self._lock:
            return not (
                question.outside
                or self._follows_hands_free(question)
                or (self._reminder and question.opened_at >= self._commanded_at)
            )

    def renew(self) -> None:
        """The person has shown that they are talking to Sayso."""
        with self._lock:
            self._tries = _TRIES

    def expect_reply(self) -> None:
        """The agent has asked something in words, such as "Which cube?"."""
        with self._lock:
            if self._hands_free and not self._dispatcher.snapshot.question:
                self._question_id = None
                self._expect(self._dispatcher.clock())

    def expect_another(self, question_id: int | None, approving: bool) -> None:
        """What was said has left the question open. `approving`: it was meant as a yes."""
        with self._lock:
            question = self._dispatcher.snapshot.question
            if not question or question.id != question_id or self.needs_key(question):
                return
            if approving or self._follows_hands_free(question):
                self._question_id = question.id
                self._expect(self._dispatcher.clock())

    def take(self) -> bool:
        """Somebody has spoken. Whether that may be the answer."""
        with self._lock:
            question = self._dispatcher.snapshot.question
            taken = self.is_open and (question.id if question else None) == self._question_id
            self._tries -= taken
            self.close()
            return taken

    def close(self) -> None:
        with self._lock:
            self.is_open, self._asked_at = False, None

    def advance(self, now: float, own_voice_until: float, quiet_s: float) -> bool:
        """Whether it has just opened."""
        with self._lock:
            question = self._dispatcher.snapshot.question
            if (question_id := question.id if question else None) != self._question_id:
                self._question_id = question_id
                self.close()
                if question and self._follows_hands_free(question):
                    self._expect(question.opened_at)
            if self._asked_at is None:
                return False
            being_spoken_until = question.held_until if question else -math.inf
            late_s = now - max(
                self._asked_at + _AFTER_ASKING_S, own_voice_until, being_spoken_until
            )
            if late_s < 0:
                self.is_open = False
            elif late_s > OPEN_S or (late_s > _OVERRUN_S and not (self.is_open or quiet_s)):
                self.close()
            elif quiet_s >= _QUIET_S and not self.is_open:
                self.is_open = True
                return True
            return False

    def _follows_hands_free(self, question: Question) -> bool:
        ours = not question.outside and question.opened_at >= self._commanded_at
        return ours and self._hands_free

    def _expect(self, asked_at: float) -> None:
        self.is_open, self._asked_at = False, asked_at if self._tries > 0 else None
