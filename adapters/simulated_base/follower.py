"""The simulated base's controller: from a leg and a measured pose to wheel velocities."""

import math

import numpy as np

from core.base.legs import progress
from core.base.route import Leg
from core.gate.grant import turn_rate_at
from core.geometry import Floats, Pose, wrap_angle
from core.limits import BaseLimits

_ARRIVED_M = 0.004
_ARRIVED_RAD = 0.01
_SLOWING = 0.4  # m/s²
_TURN_SLOWING = 1.5  # rad/s²
_CREEP = 0.02
_AIM_RAD_PER_M = 4.0


class Follower:
    """Follows one leg."""

    def __init__(self, leg: Leg, limits: BaseLimits, index: int = 0) -> None:
        self.leg = leg
        self.finished = False
        self._limits = limits
        self._index = index
        steps = np.maximum(np.gradient(leg.distances), 1e-6)
        self._curvature = np.gradient(leg.poses[:, 2]) / steps
        bends = 0.6 * limits.max_turn_rate / np.maximum(np.abs(self._curvature), 1e-6)
        self._slowing = min(_SLOWING, limits.braking / 2)
        self._turn_slowing = min(_TURN_SLOWING, limits.braking / limits.diagonal)
        # Any steeper, and a long body's end swings out by more than the error being corrected.
        self._aim = min(_AIM_RAD_PER_M, 1 / max(abs(x) for x, _ in limits.outline))
        run_up = 2 * self._slowing * leg.distances
        energy = np.minimum.accumulate((bends**2 + run_up)[::-1])[::-1]
        self._cornering = np.sqrt(np.maximum(energy - run_up, _CREEP**2))

    def command(self, pose: Pose, speeds: Floats) -> tuple[float, float]:
        """Speed and turn rate, within the granted `speeds` at each pose of the leg."""
        if self.finished:
            return 0.0, 0.0
        self._index = progress(self.leg, self._index, pose)
        granted = float(speeds[self._index])
        return self._turn(pose, granted) if self.leg.kind == "turn" else self._roll(pose, granted)

    def _turn(self, pose: Pose, granted: float) -> tuple[float, float]:
        here, end = self.leg.poses[[self._index, -1], 2].tolist()
        left = end - here + wrap_angle(here - pose.yaw)
        self.finished = abs(left) < _ARRIVED_RAD
        able_to_stop = math.sqrt(2 * self._turn_slowing * abs(left))
        rate = min(turn_rate_at(granted, self._limits), able_to_stop)
        return 0.0, 0.0 if self.finished else math.copysign(min(rate, 5 * abs(left)), left)

    def _roll(self, pose: Pose, granted: float) -> tuple[float, float]:
        leg, index = self.leg, self._index
        sign = -1.0 if leg.kind == "reverse" else 1.0
        error = Pose(*leg.poses[index].tolist()).inverse().compose(pose)
        left = float(leg.distances[-1] - leg.distances[index]) - sign * error.x
        if left < _ARRIVED_M:
            self.finished = True
            return 0.0, 0.0
        curvature = float(self._curvature[index])
        # Aim back at the route, more steeply the further off it the base is.
        aim = curvature * sign * error.x - sign * math.atan(self._aim * error.y)
        misaim = wrap_angle(aim - error.yaw)
        speed = min(granted, float(self._cornering[index]), math.sqrt(2 * self._slowing * left))
        speed *= max(0.0, 1 - (misaim / 0.6) ** 2)
        most = self._limits.max_turn_rate
        return sign * speed, min(max(speed * curvature + 4.0 * misaim, -most), most)
