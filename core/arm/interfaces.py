"""What an arm's adapters provide. Each part can be replaced without the others."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from core.arm.scene import Scene, SceneObject
from core.geometry import Floats
from core.site import Table, Zone


@dataclass(frozen=True)
class JointState:
    joints: tuple[float, ...]
    opening: float  # between the fingers
    settled: bool
    age_s: float
    squeezing: bool = False  # the gripper is told to close further than it has
    fault: str | None = None  # a clause that says why the arm must not move


@dataclass(frozen=True)
class Observation:
    scene: Scene
    settled: bool  # no object is moving
    age_s: float
    obstacles: tuple[Zone, ...] = ()  # whatever is over the table and is not in the scene
    fault: str | None = None  # a clause that says why none of this can be relied on


@dataclass(frozen=True, eq=False)
class Trajectory:
    """One row for each tick of the control loop, from rest to rest."""

    joints: Floats  # (n, joints)
    openings: Floats | None = None  # (n,); None leaves the gripper as it is


class ArmDriver(Protocol):
    """Moves the joints and measures them. To the dispatcher it is a `Robot`."""

    @property
    def real(self) -> bool: ...

    @property
    def joint_state(self) -> JointState: ...

    @property
    def moving(self) -> bool: ...

    @property
    def stop_pending(self) -> str | None: ...

    def follow(self, trajectory: Trajectory, pace: float) -> float:
        """Go on along it for one tick, or begin it if it is new; return the row reached so far.

        `pace` is the share of the planned speed that is granted. Never blocks. Without these
        calls the arm brakes along the trajectory, and keeps its grip.
        """

    def halt(self) -> None: ...


class Perception(Protocol):
    """The only source of the planning scene."""

    @property
    def observation(self) -> Observation:
        """The latest. Never blocks."""

    def forget(self) -> None:
        """The table has been laid out afresh."""


class Kinematics(Protocol):
    """Numerical IK, for the poses that the robot model's closed form does not reach."""

    def solve(self, pose: Floats, seed: Floats) -> Floats | None:
        """Joint angles near `seed` that put the tool at `pose`."""


class Physics(Protocol):
    """The simulated world. It gives out no poses."""

    def stands(self, items: Sequence[SceneObject]) -> bool:
        """Whether these objects, set up a little askew in a scratch world, stay where they are."""

    def reset(self, table: Table) -> None:
        """Start afresh."""
