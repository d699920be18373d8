"""What the journal is asked to keep."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol, TypeAlias

from core.gate.verdict import Verdict

RobotKind: TypeAlias = Literal["base", "arm"]
EntryKind: TypeAlias = Literal[
    "utterance", "reply", "tool_call", "decision", "question", "answer", "outcome", "stop", "notice"
]


@dataclass(frozen=True)
class Decision:
    """A verdict with all that it was made from, besides the site."""

    robot: RobotKind
    verdict: Verdict
    situation: object  # the frozen dataclass that this robot's gate was given
    may_wait: bool = False  # the question said that such a STOP is waited out, at rest


@dataclass(frozen=True)
class Record:
    kind: EntryKind
    text: str  # one line for the safety log
    data: Mapping[str, object] = field(default_factory=dict)  # plain JSON values
    decision: Decision | None = None


class Journal(Protocol):
    """Both methods keep records in the order they were given, and are safe from any thread."""

    def write(self, record: Record) -> None:
        """Return once this and all earlier records are on disk, or raise JournalError."""

    def note(self, record: Record) -> None:
        """Queue the record. Never blocks and never raises."""
