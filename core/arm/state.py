"""The arm and its planning scene at one moment, measured or predicted."""

from dataclasses import dataclass

from core.arm.robot_model import RobotModel
from core.arm.scene import Point, Scene
from core.geometry import Floats
from core.site import Zone


@dataclass(frozen=True)
class ArmState:
    model: RobotModel
    joints: tuple[float, ...]
    opening: float  # between the fingers
    tool: Point
    scene: Scene
    settled: bool = True  # neither the arm nor any object is moving
    age_s: float = 0.0
    obstacles: tuple[Zone, ...] = ()  # seen, but not recognised
    faults: tuple[str, ...] = ()  # of the driver and of perception, as clauses

    @classmethod
    def at(
        cls, model: RobotModel, joints: Floats | tuple[float, ...], opening: float, scene: Scene
    ) -> "ArmState":
        """At rest in this posture."""
        x, y, z = model.tool_pose(joints)[:3, 3].tolist()
        return cls(model, tuple(map(float, joints)), opening, (x, y, z), scene)

    @property
    def tool_pose(self) -> Floats:
        return self.model.tool_pose(self.joints)
