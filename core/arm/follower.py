"""Set points from a trajectory, at the pace that was granted."""

import numpy as np

from core.arm.interfaces import Trajectory
from core.geometry import Floats, interpolate

SQUEEZE_M = 0.003  # a gripper whose set point is so far inside its opening is squeezing
_BRAKING_S = 0.2


class Follower:
    """Goes on only while it is told to. Otherwise it brakes along the path that was checked."""

    def __init__(self, joints: Floats, opening: float, lag_s: float) -> None:
        """The set points lead by `lag_s`, to cancel the time by which the joints trail them."""
        self._lag_s = lag_s
        self.opening = opening
        self.joints = joints
        self._trajectory: Trajectory | None = None
        self._row = 0.0
        self._pace = 0.0
        self._granted = 0.0

    @property
    def busy(self) -> bool:
        return self._pace > 0 or self._granted > 0

    def follow(self, trajectory: Trajectory, pace: float) -> float:
        if trajectory is not self._trajectory:
            self._trajectory, self._row, self._pace = trajectory, 0.0, pace
        self._granted = pace
        return self._row

    def halt(self) -> None:
        self._granted = 0.0

    def abandon(self) -> None:
        """Without braking, for joints that cannot follow."""
        self._granted = self._pace = 0.0

    def advance(self, seconds: float) -> Floats:
        """Where the joints and the gap between the fingers should be after this tick."""
        granted, self._granted = self._granted, 0.0
        change = seconds / _BRAKING_S
        self._pace = min(max(granted, self._pace - change), self._pace + change)
        trajectory, lead = self._trajectory, np.zeros_like(self.joints)
        if trajectory is not None and self._pace > 0:
            rows = trajectory.joints
            self._row = min(self._row + self._pace, len(rows) - 1)
            ticks = np.arange(len(rows), dtype=float)
            if granted and trajectory.openings is not None:
                self.opening = float(np.interp(self._row, ticks, trajectory.openings))
            if self._row == len(rows) - 1:
                self._pace = 0.0
            around = self._row + self._pace * np.array([-1, 0, 1])
            behind, self.joints, ahead = interpolate(around, ticks, rows)
            lead = self._lag_s * (ahead - behind) / (2 * seconds)
        return np.append(self.joints + lead, self.opening)
