"""What goes into the dispatcher and comes out of it."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.dispatch.journal import Record
from core.dispatch.plan import Ending, Prompt
from core.dispatch.question import Question
from core.gate.verdict import Level, Verdict
from core.light import Light

Status: TypeAlias = Literal["started", "declined", "expired", "refused", "busy", "unknown"]

_NOT_YET_STOPPED = {"Stopped by": "Stop asked for by", "Stopped.": "", "I stopped:": "I must stop:"}


@dataclass(frozen=True)
class Caller:
    """Whose work this is, and how many Stops there had been when it began."""

    stops: int
    outside: bool = False


@dataclass(frozen=True)
class Offer:
    verdict: Verdict
    token: str | None = None
    prompt: Prompt | None = None
    busy: str | None = None  # why there is no token although the gate did not refuse


@dataclass(frozen=True)
class Confirmation:
    status: Status
    text: str
    verdict: Verdict | None = None  # the gate's second answer, if it came to that
    task: str | None = None  # the arm's: finds the motion again, for as long as it lasts


@dataclass(frozen=True)
class Refusal:
    """The last refusal or stop. A person's Stop has no reasons."""

    text: str
    verdict: Verdict


@dataclass(frozen=True)
class Snapshot:
    """The dispatcher at one moment, for display."""

    question: Question | None = None
    running: Prompt | None = None  # what was approved and is under way
    verdict: Verdict | None = None  # the latest
    ending: Ending | None = None  # of the last motion, until another starts
    notice: Record | None = None  # the latest that the person must be told
    refusal: Refusal | None = None
    refused: bool = False  # the refusal is the latest thing that happened
    unmet: Confirmation | None = None  # the latest outside request that came to nothing
    stop_pending: str | None = None  # why a halted robot cannot yet be said to have stopped
    alarm: str | None = None  # a fault in Sayso itself, after which nothing may move
    held_up: bool = False  # a job's way was blocked, and it has not set off again

    def worded(self, text: str) -> str:
        """A report of a stop, which claims no more than has been measured."""
        if self.stop_pending is None:
            return text
        for claim, instead in _NOT_YET_STOPPED.items():
            text = text.replace(claim, instead)
        return f"{text} {self.stop_pending}".strip()

    @property
    def light(self) -> Light:
        if self.question:
            return Light.WAITING
        if self.running:
            limited = self.verdict is not None and self.verdict.level >= Level.LIMIT
            return Light.LIMITED if limited else Light.MOVING
        return Light.REFUSED if self.refused else Light.LISTENING
