"""The conversation as a model is given it: bounded, and valid wherever a turn was cut."""

from collections import deque
from collections.abc import Sequence

from core.agent.model.chat import AssistantMessage, Message, ToolMessage, UserMessage

MAX_TURNS = 20
MAX_CHARACTERS = 60_000


class Transcript:
    """The messages of one turn."""

    def __init__(self) -> None:
        self.messages: list[Message] = []
        self._unanswered: list[str] = []

    def add_request(self, text: str) -> None:
        self.messages.append(UserMessage(text))

    def add_answer(self, answer: AssistantMessage) -> None:
        self._unanswered = [call.id for call in answer.calls]
        if answer.text or answer.calls:
            self.messages.append(answer)

    def answer_call(self, text: str, is_error: bool) -> None:
        """Answer the first call, since only that is run."""
        self.messages.append(ToolMessage(self._unanswered.pop(0), text, is_error))
        self.answer_rest("Not run: make one call at a time.")

    def answer_rest(self, text: str) -> None:
        self.messages += [ToolMessage(call_id, text, True) for call_id in self._unanswered]
        self._unanswered = []


class Memory:
    """Whole turns, the oldest forgotten first."""

    def __init__(self) -> None:
        self._turns: deque[list[Message]] = deque()

    def messages(self) -> list[Message]:
        return [message for turn in self._turns for message in turn]

    def keep(self, transcript: Transcript, said: str) -> None:
        """End the turn with what the person was really told, in place of the model's own words."""
        if not transcript.messages:
            return
        transcript.answer_rest(f"The turn ended here. {said}")
        turn = [kept for message in transcript.messages if (kept := _lasting(message))]
        if _size(turn) > MAX_CHARACTERS // 2:
            turn = turn[:1]
        self._turns.append([*turn, AssistantMessage(said or "Nothing to add.")])
        if self._fullness() > 1:
            # Forgetting voids the prompt cache, so it is done seldom and by half.
            while self._fullness() > 0.5 and len(self._turns) > 1:
                self._turns.popleft()

    def clear(self) -> None:
        self._turns.clear()

    def _fullness(self) -> float:
        return max(len(self._turns) / MAX_TURNS, _size(self.messages()) / MAX_CHARACTERS)


def _lasting(message: Message) -> Message | None:
    """Of the model's own messages only the calls last: thinking is valid just where it arose."""
    if not isinstance(message, AssistantMessage):
        return message
    return AssistantMessage(calls=message.calls) if message.calls else None


def _size(messages: Sequence[Message]) -> int:
    return len(repr(messages))
