"""One arm, put together from its parts."""

import math
from dataclasses import dataclass, field, replace

from core.arm.interfaces import ArmDriver, JointState, Kinematics, Observation, Perception, Physics
from core.arm.robot_model import RobotModel
from core.arm.state import ArmState


@dataclass(eq=False)
class Arm:
    model: RobotModel
    driver: ArmDriver
    perception: Perception
    kinematics: Kinematics
    physics: Physics
    _last: tuple[JointState, Observation, ArmState] | None = field(default=None, init=False)

    @property
    def state(self) -> ArmState:
        """The same object for as long as nothing changes. Safe from any thread."""
        measured, seen = self.driver.joint_state, self.perception.observation
        if (again := self.driver.joint_state) != measured:  # a tick came between the two
            measured, seen = again, self.perception.observation
        last = self._last
        if last is None or last[:2] != (measured, seen):
            self._last = last = measured, seen, self._combined(measured, seen)
        return last[2]

    def _combined(self, measured: JointState, seen: Observation) -> ArmState:
        state = ArmState.at(self.model, measured.joints, measured.opening, seen.scene)
        # An age that makes no sense has to reach the gate, so it counts as the older.
        age_s = max(measured.age_s, seen.age_s, key=lambda age: age if age >= 0 else math.inf)
        return replace(
            state,
            settled=measured.settled and seen.settled,
            age_s=age_s,
            obstacles=seen.obstacles,
            faults=tuple(filter(None, (measured.fault, seen.fault))),
        )
