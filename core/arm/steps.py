"""One action of the arm, and the ways in which it can fail."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.names import the

Action: TypeAlias = Literal[
    "pick", "place", "move", "open_gripper", "close_gripper", "wait", "replan"
]
FailureKind: TypeAlias = Literal[
    "slipped", "misplaced", "toppled", "unreachable", "off_table", "disturbed"
]

SAME_SPOT_M = 0.003


@dataclass(frozen=True)
class Step:
    """A place goes `on` an object or to `x`, `y`; a move goes to `x`, `y`, `z`."""

    action: Action
    object: str | None = None
    on: str | None = None
    x: float | None = None
    y: float | None = None
    z: float | None = None
    seconds: float | None = None
    other_grasp: bool = False

    @property
    def text(self) -> str:
        """Completes "I will ..."."""
        name = the(self.object or "")
        match self.action:
            case "pick":
                return f"pick up {name}{' with another grasp' * self.other_grasp}"
            case "place" if self.on:
                return f"put {name} on {the(self.on)}"
            case "place":
                return f"put {name} at ({self.x:z.2f}, {self.y:z.2f})"
            case "move":
                return f"move the hand to ({self.x:z.2f}, {self.y:z.2f}, {self.z:z.2f})"
            case "wait":
                return f"wait {self.seconds:g} s"
            case "replan":
                return "plan again"
            case _:
                return self.action.replace("_", " the ")

    def fulfils(self, other: "Step") -> bool:
        """Whether this is the `other` step, give or take rounding."""
        numbers = zip(
            (self.x, self.y, self.z, self.seconds),
            (other.x, other.y, other.z, other.seconds),
            strict=True,
        )
        return (
            (self.action, self.object, self.on) == (other.action, other.object, other.on)
            and self.other_grasp >= other.other_grasp
            and all(
                a == b if a is None or b is None else abs(a - b) <= SAME_SPOT_M for a, b in numbers
            )
        )


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    object: str | None
    text: str  # a clause for the person
