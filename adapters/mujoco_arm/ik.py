"""Full-pose inverse kinematics."""

import math
import threading

import mink
import numpy as np

from adapters.mujoco_arm.model import arm_model, world_model
from core.arm.interfaces import Kinematics
from core.arm.robot_model import RobotModel
from core.geometry import Floats

_TOLERANCE = 2e-4  # metres, and radians
_MAX_ROUNDS = 30
_MAX_STEP = 0.5  # rad
_LIMIT_MARGIN = 0.005
_MAX_TILT = math.radians(5)


def solver_for(robot: RobotModel) -> Kinematics:
    return _Nearest(robot) if robot.nearest_posture else _Numerical(robot)


class _Nearest:
    """With five joints hardly any pose can be met exactly, so a little tilt is let pass."""

    def __init__(self, robot: RobotModel) -> None:
        self._robot = robot

    def solve(self, pose: Floats, seed: Floats) -> Floats | None:
        robot = self._robot
        joints = robot.nearest_posture(pose) if robot.nearest_posture else None
        if joints is None or not robot.within_limits(joints, _LIMIT_MARGIN):
            return None
        return (
            joints if robot.tool_pose(joints)[:3, 2] @ pose[:3, 2] >= math.cos(_MAX_TILT) else None
        )


class _Numerical:
    def __init__(self, robot: RobotModel) -> None:
        model, self._count = world_model(robot, []), len(robot.joints)
        self._fingers = arm_model(robot).finger_qpos(robot.gripper.max_opening / 2)
        model.jnt_range[: self._count] += [_LIMIT_MARGIN, -_LIMIT_MARGIN]
        self._range = model.jnt_range[: self._count]
        self._configuration = mink.Configuration(model)
        self._task = mink.FrameTask("tool", "site", position_cost=1.0, orientation_cost=0.4)
        self._limits = [mink.ConfigurationLimit(model)]
        self._lock = threading.Lock()

    def solve(self, pose: Floats, seed: Floats) -> Floats | None:
        """Joint angles near `seed` that put the tool at `pose`."""
        with self._lock:
            arm = self._configuration
            arm.update(np.append(np.clip(seed, *self._range.T), self._fingers))
            self._task.set_target(mink.SE3.from_matrix(pose))
            last_error = np.inf
            for _ in range(_MAX_ROUNDS):
                error = float(np.linalg.norm(self._task.compute_error(arm)))
                if error < _TOLERANCE:
                    return arm.q[: self._count]
                if 0 <= last_error - error < 0.02 * error:
                    return None  # stuck against a limit, or at full stretch
                last_error = error
                step = mink.solve_ik(arm, [self._task], 1.0, "daqp", 1e-4, limits=self._limits)
                arm.integrate_inplace(step, _MAX_STEP / max(np.abs(step).max(), _MAX_STEP))
            return None
