"""Set points from a trajectory, at the pace that was granted."""

import numpy as np

from core.arm.driver import Trajectory
from core.arm.panda import MAX_OPENING
from core.geometry import Floats

_LAG_S = 0.1  # the joint servos' damping over their stiffness, which a lead cancels
_BRAKING_S = 0.2


class Servo:
    """Goes on only while it is told to. Otherwise it brakes along the path that was checked."""

    def __init__(self, joints: Floats) -> None:
        self.opening = MAX_OPENING
        self._joints = joints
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

    def advance(self, seconds: float) -> Floats:
        """Where the seven joints and the gap between the fingers should be after this tick."""
        granted, self._granted = self._granted, 0.0
        change = seconds / _BRAKING_S
        self._pace = min(max(granted, self._pace - change), self._pace + change)
        trajectory, lead = self._trajectory, np.zeros(7)
        if trajectory is not None and self._pace > 0:
            rows = trajectory.joints
            self._row = min(self._row + self._pace, len(rows) - 1)
            self._joints = _at(rows, self._row)
            if granted and trajectory.openings is not None:
                self.opening = float(_at(trajectory.openings, self._row))
            if self._row == len(rows) - 1:
                self._pace = 0.0
            ahead, behind = _at(rows, self._row + self._pace), _at(rows, self._row - self._pace)
            lead = _LAG_S * (ahead - behind) / (2 * seconds)
        return np.append(self._joints + lead, self.opening)


def _at(rows: Floats, row: float) -> Floats:
    index, share = divmod(min(max(row, 0.0), len(rows) - 1), 1)
    first, second = rows[int(index)], rows[min(int(index) + 1, len(rows) - 1)]
    between: Floats = first + share * (second - first)
    return between
