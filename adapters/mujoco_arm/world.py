"""The live physics: it takes set points and gives measurements."""

from collections.abc import Sequence
from dataclasses import replace

import mujoco
import numpy as np

from adapters.mujoco_arm.model import STEP_S, arm_model, world_model
from core.arm.follower import SQUEEZE_M
from core.arm.robot_model import RobotModel
from core.arm.scene import Scene, SceneObject
from core.arm.state import ArmState
from core.geometry import Floats

_CHATTER_S = 0.07
_STILL_JOINT = 0.005  # rad/s
_STILL_OBJECT = np.repeat([0.002, 0.05], 3)  # m/s, then rad/s
_STILL_FOR_S = 0.06
_SLEEP_DRIFT, _SLEEP_WINDOW_S = 5e-5, 0.5


class World:
    """Not thread-safe. Once nothing has moved for a while it sleeps, until it is disturbed."""

    asleep: bool
    _grip: tuple[str | None, float]  # what both fingers last touched, and when
    _still_s: float
    _window_s: float
    _window_qpos: Floats
    _last_drift: float

    def __init__(self, robot: RobotModel, items: Sequence[SceneObject], joints: Floats) -> None:
        self._robot, self._arm = robot, arm_model(robot)
        self._dofs = self._arm.dofs
        self._build(items)
        self._opening = robot.gripper.max_opening  # its set point
        self.data.qpos[: self._dofs] = self._arm.qpos(joints, self._opening)
        self.data.act[:] = [*joints, self._arm.grip_set_point(self._opening)]
        mujoco.mj_forward(self.model, self.data)

    @property
    def arm_moving(self) -> bool:
        return bool(np.abs(self.data.qvel[: self._dofs]).max() > _STILL_JOINT)

    def step(self, set_points: Floats, seconds: float) -> bool:
        """Ramp to these set points (the joints and the gap). Whether anything can have moved."""
        *joints, self._opening = set_points
        rates = ([*joints, self._arm.grip_set_point(self._opening)] - self.data.act) / seconds
        if np.abs(rates).max() > 1e-9:
            self._wake()
        if self.asleep:
            return False
        self.data.ctrl[:] = rates
        mujoco.mj_step(self.model, self.data, nstep=round(seconds / STEP_S))
        self._still_s = self._still_s + seconds if self._still() else 0.0
        self._window_s += seconds
        if self._window_s >= _SLEEP_WINDOW_S:
            # A drift that grows, however small, is something that has begun to topple.
            drift = float(np.abs(self.data.qpos - self._window_qpos).max())
            self.asleep = drift < _SLEEP_DRIFT and drift <= self._last_drift
            self._window_s, self._window_qpos, self._last_drift = 0.0, self.data.qpos.copy(), drift
        return True

    def tune(self, stiffnesses: Floats, max_torques: Floats) -> None:
        """Make each servo a plain spring, which gives no more than this."""
        model = self.model
        if not np.array_equal(model.actuator_forcerange[:, 1], max_torques):
            self._wake()
        model.actuator_gainprm[:, 0] = stiffnesses
        model.actuator_biasprm[:, 1], model.actuator_biasprm[:, 2] = -stiffnesses, 0.0
        model.actuator_forcerange[:] = np.outer(max_torques, (-1, 1))

    def measure(self) -> ArmState | None:
        """None once the simulation has diverged."""
        data = self.data
        if (
            data.warning[mujoco.mjtWarning.mjWARN_BADQACC].number
            or not np.isfinite(data.qpos).all()
        ):
            return None
        items = tuple(
            replace(item, position=tuple(pose[:3]), quaternion=tuple(pose[3:]))
            for item, pose in zip(self._items, self._poses.tolist(), strict=True)
        )
        count = len(self._robot.joints)
        opening = self._arm.opening(data.qpos[count : self._dofs])
        squeezing = self._opening < opening - SQUEEZE_M
        return ArmState(
            model=self._robot,
            joints=tuple(data.qpos[:count].tolist()),
            opening=opening,
            tool=tuple(data.site_xpos[0].tolist()),
            scene=Scene(items, self._gripped() if squeezing else None),
            # A grip can chatter on the spot, which shows as speed although nothing moves.
            settled=self.asleep or self._still_s >= _STILL_FOR_S,
        )

    def in_the_air(self, name: str) -> bool:
        return self._touching(self._body(name)) <= set(self._fingers)

    def furnish(self, items: Sequence[SceneObject]) -> None:
        """Have these objects from now on. The arm and the objects that stay go on as they were."""
        old, names = self.data, [item.name for item in self._items]
        self._build(items)
        self.data.act[:] = old.act
        for field, width in (("qpos", 7), ("qvel", 6), ("qacc_warmstart", 6)):
            before, after = getattr(old, field), getattr(self.data, field)
            after[: self._dofs] = before[: self._dofs]
            for row, item in zip(after[self._dofs :].reshape(-1, width), items, strict=True):
                if item.name in names:
                    row[:] = before[self._dofs :].reshape(-1, width)[names.index(item.name)]
        mujoco.mj_forward(self.model, self.data)

    def set_down(self, item: SceneObject) -> bool:
        """Move an object as a person's hand would. Whether it is clear of the arm and the rest."""
        index = self._body(item.name) - self._first_item
        self._grip = None, 0.0
        self._poses[index] = [*item.position, *item.quaternion]
        self.data.qvel[self._dofs :].reshape(-1, 6)[index] = 0
        mujoco.mj_forward(self.model, self.data)
        self._wake()
        return not self._touching(self._body(item.name))

    @property
    def _poses(self) -> Floats:
        poses: Floats = self.data.qpos[self._dofs :].reshape(-1, 7)
        return poses

    def _build(self, items: Sequence[SceneObject]) -> None:
        self.model = world_model(self._robot, items)
        self.data = mujoco.MjData(self.model)
        self._items = tuple(items)
        self._grip = None, 0.0
        self._first_item: int = self.model.nbody - len(items)
        self._fingers = [self.model.body(name).id for name in self._arm.fingers]
        self._wake()

    def _gripped(self) -> str | None:
        """A pad's contact can open for a step or two without the grip being lost."""
        pinched = self._touching(self._fingers[0]) & self._touching(self._fingers[1])
        if bodies := [body for body in pinched if body >= self._first_item]:
            self._grip = self._items[min(bodies) - self._first_item].name, self.data.time
        name, felt_at = self._grip
        return name if self.data.time - felt_at < _CHATTER_S else None

    def _wake(self) -> None:
        self.asleep = False
        self._still_s = 0.0
        self._window_s, self._window_qpos, self._last_drift = 0.0, self.data.qpos.copy(), 0.0

    def _body(self, name: str) -> int:
        return self._first_item + [item.name for item in self._items].index(name)

    def _touching(self, body: int) -> set[int]:
        pairs = self.model.geom_bodyid[self.data.contact.geom]
        return set(pairs[(pairs == body).any(axis=1)].ravel().tolist()) - {body}

    def _still(self) -> bool:
        # What rolls about on the floor is no reason to wait.
        speeds = np.abs(self.data.qvel[self._dofs :].reshape(-1, 6)[self._poses[:, 2] > -0.1])
        return not self.arm_moving and bool(np.all(speeds < _STILL_OBJECT))
