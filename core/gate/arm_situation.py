"""Everything that the arm's gate is given, besides the table."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.arm.scene import Scene
from core.arm.state import ArmState
from core.arm.steps import Step
from core.gate.verdict import Reason
from core.geometry import Floats
from core.site import Zone

# A pick is reach, grip and lift; a place is carry and release.
Phase: TypeAlias = Literal["reach", "grip", "lift", "carry", "release", "travel", "fingers"]


@dataclass(frozen=True, eq=False)
class Move:
    """One phase of a step. The first row is the arm as it is in `scene`; no rows: out of reach."""

    step: Step
    phase: Phase
    scene: Scene
    joints: Floats  # (n, joints)
    openings: Floats  # (n,)


@dataclass(frozen=True)
class Mandate:
    """What the person's yes, and recovery, leave open at this moment."""

    objects: tuple[str, ...]  # that may be picked up
    steps: tuple[Step, ...]  # the other steps that may be taken
    actions_left: int
    required: Step | None = None
    regrasps: int = 0  # earlier ones, if the step picks up an object that is well placed
    limits: tuple[Reason, ...] = ()  # shown in the question, and so binding on every move


@dataclass(frozen=True, eq=False)
class ArmSituation:
    """In a task: the one move at hand, as measured. In a proposal: where each step will end."""

    age_s: float
    moves: tuple[Move, ...]
    mandate: Mandate | None = None  # None in a proposal
    collapse: str | None = None  # why nothing of the request stood in the rehearsal
    obstacles: tuple[Zone, ...] = ()
    faults: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        state: ArmState,
        moves: tuple[Move, ...],
        mandate: Mandate | None = None,
        collapse: str | None = None,
    ) -> "ArmSituation":
        return cls(state.age_s, moves, mandate, collapse, state.obstacles, state.faults)
