"""What MuJoCo needs to know of one kind of arm, beyond its robot model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import mujoco

from adapters.mujoco_arm.meshes import Part
from core.arm.robot_model import RobotModel
from core.geometry import Floats


@dataclass(frozen=True, eq=False)
class ArmModel:
    robot: RobotModel
    # Bodies, collision shapes, a site at the tool, and a servo for each joint and for the gripper.
    spec: Callable[[], mujoco.MjSpec]
    parts: Callable[[], list[Part]]  # what it looks like
    fingers: tuple[str, str]  # the bodies between which it grips
    finger_qpos: Callable[[float], list[float]]  # at an opening
    opening: Callable[[Floats], float]  # at these positions of the fingers
    grip_set_point: Callable[[float], float]  # for an opening
    lag_s: float  # the joint servos' damping over their stiffness
    stand: tuple[float, float]  # the x and the radius of the plate under its foot

    @property
    def dofs(self) -> int:
        """Of the joints and fingers, which come ahead of the objects in qpos and qvel."""
        return len(self.robot.joints) + len(self.finger_qpos(0.0))

    def qpos(self, joints: Sequence[float] | Floats, opening: float) -> list[float]:
        return [*joints, *self.finger_qpos(opening)]
