"""What a robot hands the dispatcher: a plan to ask about, and the motion that it becomes."""

from dataclasses import dataclass, replace
from typing import Literal, Protocol

from core.dispatch.journal import Decision, RobotKind


@dataclass(frozen=True)
class Prompt:
    """The question, written by code from the plan. No model's words may be in it."""

    robot: RobotKind
    real: bool
    title: str  # "Drive to the kitchen?"
    details: tuple[str, ...] = ()  # sentences: distance, time, zones passed, objects touched
    preview: object = None  # what the window draws: a Route, or the arm's ghosts
    then: "Prompt | None" = None  # the other robot's part, on the same yes
    short: str = ""  # the title, for the ear: "Drive to the kitchen, 9 m?"
    cautions: tuple[str, ...] = ()  # every limit and warning among the details, in few words

    @property
    def line(self) -> str:
        """What is spoken, and leads the Confirm dock: both robots' parts, then their cautions."""
        asked, cautions = self.short or self.title, self.cautions
        if then := self.then:
            rest = then.short or then.title
            asked = f"{asked.rstrip('?')}, then {rest[0].lower()}{rest[1:]}"
            cautions += then.cautions
        return " ".join([asked, *dict.fromkeys(cautions)])

    def with_warning(self, sentence: str) -> "Prompt":
        return replace(self, details=(sentence, *self.details), cautions=(sentence, *self.cautions))

    @property
    def robot_label(self) -> str:
        return f"{'REAL' if self.real else 'SIMULATED'} {self.robot}"

    @property
    def text(self) -> str:
        return " ".join([f"{self.robot_label}: {self.title}", *self.all_details])

    @property
    def all_details(self) -> tuple[str, ...]:
        then = self.then
        rest = (f"Then the {then.robot_label}: {then.title}", *then.details) if then else ()
        return (*self.details, *rest)

    @property
    def previews(self) -> tuple[object, ...]:
        return (self.preview, self.then.preview) if self.then else (self.preview,)


@dataclass(frozen=True)
class Ending:
    """How a motion ended, as measured."""

    outcome: Literal["done", "partial", "failed", "stopped"]
    text: str  # a sentence for the person
    rule: str | None = None  # the rule that stopped it; None for a Stop or any other end


class Motion(Protocol):
    """An approved trip, or an approved task with all its actions."""

    def judge(self) -> Decision | None:
        """The gate on fresh state, once a tick. None while there is nothing to judge."""

    def advance(self, decision: Decision | None) -> Ending | None:
        """Command the robot for one tick. Runs under the dispatcher's lock: never block."""

    def ended(self, ending: Ending) -> None:
        """Told once, however it ended. Runs under the dispatcher's lock: never block."""


class Plan(Protocol):
    def judge(self) -> Decision:
        """The gate on fresh state: at the proposal, and again at confirmation."""

    def prompt(self, decision: Decision) -> Prompt:
        """Only asked for when the verdict is not STOP."""

    def motion(self, shown: Decision) -> Motion:
        """The motion, never faster than `shown`. It moves nothing until it is advanced."""


class Robot(Protocol):
    @property
    def moving(self) -> bool:
        """Measured, so true on through braking."""

    @property
    def stop_pending(self) -> str | None:
        """From a halt until it is measured at rest: why it cannot be said to have stopped."""

    def halt(self) -> None:
        """Safe from any thread, and never blocks."""
