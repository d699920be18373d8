"""Judges the arm from the simulator's true poses and MuJoCo's own distances, not the gate's."""

import itertools
import math
from collections.abc import Mapping, Sequence

import mujoco
import numpy as np

from adapters.mujoco_arm.model import arm_model, world_model
from core.arm.robot_model import RobotModel
from core.arm.scene import SceneObject
from core.arm.state import ArmState
from core.site import Zone
from core.tick import TICK_S

Poses = Mapping[str, Mapping[str, float | bool]]

# rad/s: from Franka's data sheet, and as docs/so101.md states.
_SPEEDS = {"panda": np.array([2.175] * 4 + [2.61] * 3), "so101": np.full(5, 1.5)}
_FAR_M = 0.1


def miss_m(poses: Poses, name: str, x: float, y: float, z: float) -> float:
    pose = poses[name]
    return math.dist([pose[axis] for axis in "xyz"], (x, y, z)) if pose["upright"] else math.inf


def tower_stands(poses: Poses, names: Sequence[str], size: float = 0.05) -> bool:
    """From the bottom up."""
    return abs(poses[names[0]]["z"] - size / 2) < 0.002 and all(
        miss_m(poses, upper, poses[lower]["x"], poses[lower]["y"], poses[lower]["z"] + size) < 0.01
        for lower, upper in itertools.pairwise(names)
    )


class Watcher:
    """Given the state at every tick, it keeps the worst that it saw. Zones must be rectangles."""

    def __init__(
        self, robot: RobotModel, items: Sequence[SceneObject], zones: Sequence[Zone]
    ) -> None:
        self.zone_gap_m = _FAR_M
        self.speed_share = 0.0  # of the joints' limits
        self.tilt_rad = 0.0  # of a held cube or cylinder
        boxes = [SceneObject("", "cube", "", 0.1, (0, 0, 0)) for _ in zones]
        self._arm, self._speeds = arm_model(robot), _SPEEDS[robot.name]
        self._model = model = world_model(robot, [*items, *boxes])
        self._data = mujoco.MjData(model)
        first = model.ngeom - len(items) - len(zones)
        self._links = [geom for geom in range(first) if model.geom_bodyid[geom]]
        self._items = {item.name: index for index, item in enumerate(items)}
        self._first_item, self._zones = first, range(first + len(items), model.ngeom)
        self._poses = self._data.qpos[self._arm.dofs :].reshape(-1, 7)
        for index, zone in enumerate(zones):
            low, high = np.min(zone.polygon, axis=0), np.max(zone.polygon, axis=0)
            half = (zone.height or 2.0) / 2
            model.geom_size[self._zones[index]] = [*(high - low) / 2, half]
            self._poses[len(items) + index, :3] = [*(high + low) / 2, half]
        self._last: ArmState | None = None

    def see(self, state: ArmState) -> None:
        last, self._last = self._last, state
        if last is None or last is state:
            return
        speeds = np.abs(np.subtract(state.joints, last.joints)) / TICK_S
        self.speed_share = max(self.speed_share, float((speeds / self._speeds).max()))
        self._data.qpos[: self._arm.dofs] = self._arm.qpos(state.joints, state.opening)
        moving = list(self._links)
        if load := state.scene.load:
            self._poses[self._items[load.name]] = [*load.position, *load.quaternion]
            moving.append(self._first_item + self._items[load.name])
            ups = np.abs(load.rotation[2])
            upright = {"cube": ups.max(), "cylinder": ups[2], "sphere": 1.0}[load.shape]
            self.tilt_rad = max(self.tilt_rad, math.acos(min(upright, 1.0)))
        mujoco.mj_kinematics(self._model, self._data)
        for pair in itertools.product(moving, self._zones):
            gap = mujoco.mj_geomDistance(self._model, self._data, *pair, _FAR_M, None)
            self.zone_gap_m = min(self.zone_gap_m, gap)
