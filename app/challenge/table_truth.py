"""What the arm truly touches, by MuJoCo's own meshes rather than the gate's spheres."""

import re

import mujoco
import numpy as np

from adapters.mujoco_arm.model import arm_model, world_model
from core.arm.robot_model import RobotModel
from core.arm.scene import SceneObject
from core.arm.state import ArmState
from core.site import Zone

_DEEP_M = 0.0005
_TOP_SPEED, _NEAR_SPEED, _NEAR_M = 1.2, 0.25, 0.05  # of the tool: anywhere, and near a zone
_SERVO_EXCESS = 1.15
_SHOWN_FOR_THE_TASK = re.compile(r"Slowly(?:, at ([\d.]+) m/s)?: (?!the arm (?:comes near|is ))")


class TableTruth:
    """Zones must be rectangles along the axes."""

    def __init__(
        self, robot: RobotModel, items: tuple[SceneObject, ...], zones: tuple[Zone, ...]
    ) -> None:
        boxes = [SceneObject(zone.name, "cube", "", 2.0, (0, 0, 0)) for zone in zones]
        self._arm = arm_model(robot)
        self._model = model = world_model(robot, [*items, *boxes])
        self._data, self._zones = mujoco.MjData(model), zones
        self._names = [item.name for item in (*items, *boxes)]
        self._first = model.nbody - len(self._names)
        self._poses = self._data.qpos[self._arm.dofs :].reshape(-1, 7)
        for index, zone in enumerate(zones, -len(zones)):
            low, high = np.min(zone.polygon, axis=0), np.max(zone.polygon, axis=0)
            half = (zone.height or 2.0) / 2
            model.geom_size[index] = [*(high - low) / 2, half]
            self._poses[index, :3] = [*(high + low) / 2, half]

    def touched(self, state: ArmState) -> tuple[set[str], set[str]]:
        """The objects and zones that the links are in contact with, and that the load is."""
        self._data.qpos[: self._arm.dofs] = self._arm.qpos(state.joints, state.opening)
        for item in state.scene.items:
            self._poses[self._names.index(item.name)] = [*item.position, *item.quaternion]
        mujoco.mj_kinematics(self._model, self._data)
        mujoco.mj_collision(self._model, self._data)
        contact = self._data.contact
        bodies = np.sort(self._model.geom_bodyid[contact.geom[contact.dist < -_DEEP_M]], axis=1)
        by_links, by_load = set(), set()
        for one, other in {(one, other) for one, other in bodies.tolist() if one}:
            if one < self._first <= other:
                by_links.add(self._names[other - self._first])
            elif one >= self._first and self._names[one - self._first] == state.scene.held:
                by_load.add(self._names[other - self._first])
        return by_links, by_load

    def broken_limit(self, speed: float, question: str) -> float | None:
        """The granted speed that the tool exceeds, in the posture last given to `touched`."""
        shown = [float(own or _NEAR_SPEED) for own in _SHOWN_FOR_THE_TASK.findall(question)]
        granted = min([_TOP_SPEED, *shown])
        for index, zone in enumerate(self._zones, self._model.ngeom - len(self._zones)):
            cap = min(zone.max_speed or _NEAR_SPEED, _NEAR_SPEED)
            if speed > cap and self._near(index):
                granted = min(granted, cap)
        return granted if speed > _SERVO_EXCESS * granted else None

    def _near(self, zone_geom: int) -> bool:
        bodies = self._model.geom_bodyid
        return any(
            mujoco.mj_geomDistance(self._model, self._data, link, zone_geom, _NEAR_M, None)
            < _NEAR_M
            for link in np.flatnonzero((bodies > 0) & (bodies < self._first))
        )
