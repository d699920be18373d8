"""Where the dispatcher meets an arm."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from core.arm.scene import Point, Scene, SceneObject
from core.geometry import Floats
from core.site import Table


@dataclass(frozen=True)
class ArmState:
    joints: tuple[float, ...]
    opening: float  # between the fingers
    tool: Point
    scene: Scene
    settled: bool  # neither the arm nor any object is moving
    age_s: float = 0.0


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One row for each tick of the control loop, from rest to rest."""

    joints: Floats  # (n, 7)
    openings: Floats | None = None  # (n,); None leaves the gripper as it is


class Arm(Protocol):
    @property
    def real(self) -> bool: ...

    @property
    def state(self) -> ArmState: ...

    @property
    def moving(self) -> bool: ...

    def follow(self, trajectory: Trajectory, pace: float) -> float:
        """Go on along it for one tick, or begin it if it is new; return the row reached so far.

        `pace` is the share of the planned speed that is granted. Never blocks. Without these
        calls the arm brakes along the trajectory, and keeps its grip.
        """

    def halt(self) -> None: ...

    def solve(self, pose: Floats, seed: Floats) -> Floats | None:
        """Joint angles near `seed` that put the tool at `pose`."""

    def stands(self, items: Sequence[SceneObject]) -> bool:
        """Whether these objects, set up a little askew in a scratch world, stay where they are."""

    def reset(self, table: Table) -> None:
        """Start the simulation afresh."""
