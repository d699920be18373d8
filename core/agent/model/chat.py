"""A conversation with a language model, in terms that suit every service."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from core.agent.decider import Data, Tool, Usage
from core.errors import SaysoError


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Data
    fault: str = ""  # why it cannot be run, to be handed back for another try


def new_call_id() -> str:
    """Some chat templates take only ids of nine letters and digits."""
    return secrets.token_hex(5)[:9]


@dataclass(frozen=True)
class UserMessage:
    text: str


@dataclass(frozen=True)
class AssistantMessage:
    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    verbatim: tuple[Data, ...] = ()  # with its thinking, which a service wants back within the turn


@dataclass(frozen=True)
class ToolMessage:
    call_id: str
    text: str
    is_error: bool = False


Message: TypeAlias = UserMessage | AssistantMessage | ToolMessage


class UnusableAnswerError(SaysoError):
    """The model answered, but was cut off or declined. The same messages would end the same."""


class ContextFullError(UnusableAnswerError):
    """The messages are more than the model can take."""


class ChatModel(Protocol):
    async def answer(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool], usage: Usage
    ) -> AssistantMessage:
        """Adds what it used to `usage`. Every failure is a SaysoError, in plain words."""

    async def aclose(self) -> None: ...
