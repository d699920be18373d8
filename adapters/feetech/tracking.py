"""Keeps soft servos on a trajectory, and notices when they cannot follow it.

A servo has no integral term, so the arm's weight pulls it several degrees short of its goal. Each
goal is therefore offset by a bias, which is learnt from the error as the arm goes.
"""

import math
from collections import deque

import numpy as np

from core.arm.interfaces import Trajectory
from core.geometry import Floats

MAX_LAG_RAD = math.radians(6)
_LAG_TICKS = 3
_FULL_PACE, _LEAST_PACE, _SLOWEST_AT_RAD = 0.85, 0.3, math.radians(6)
_MAX_BIAS_RAD = math.radians(8)
_LEARNT_EACH_TICK = 0.14
_THERE_RAD = math.radians(0.25)
_CLOSING_IN_TICKS = 20
_REMEMBERED_TICKS = 25
_MOST_ROWS_AHEAD = 4


class Tracking:
    def __init__(self, trajectory: Trajectory, goals: Floats) -> None:
        """`goals` are those that hold the arm at its start."""
        self.trajectory = trajectory
        self.given_up = False
        self._angles = start = trajectory.joints[0]
        self._biases = deque([_bounded(goals - start)], maxlen=_REMEMBERED_TICKS)
        self._due: deque[Floats] = deque(maxlen=2)  # in this tick, and in the next
        self._error = np.zeros_like(start)
        self._lagging = self._closing_in = 0

    @property
    def under_way(self) -> bool:
        return bool(self._due)

    @property
    def pace(self) -> float:
        """Joints that are catching up go faster than planned, so the plan waits for them."""
        behind = float(np.abs(self._error).max())
        return _FULL_PACE * max(1 - behind / _SLOWEST_AT_RAD, _LEAST_PACE)

    @property
    def easing(self) -> Floats:
        """Goals that bear the arm's weight where it is, and no longer push against anything."""
        easing: Floats = self._angles + self._biases[0]
        return easing

    def goals(self, set_points: Floats, due: Floats) -> Floats:
        self._due.append(due)
        return set_points + self._biases[-1]

    def rest(self) -> None:
        self._due.clear()

    def compare(self, angles: Floats) -> int | None:
        """The joint that has fallen too far behind, if any."""
        self._angles, self._error = angles, self._due[0] - angles
        self._biases.append(_bounded(self._biases[-1] + _LEARNT_EACH_TICK * self._error))
        behind = np.abs(self._error)
        self._lagging = self._lagging + 1 if behind.max() > MAX_LAG_RAD else 0
        return int(behind.argmax()) if self._lagging >= _LAG_TICKS else None

    def reached(self, row: float) -> float:
        """The joints may be a little ahead of it.

        The last row counts once they are there, or have had their time to get there.
        """
        last = len(self.trajectory.joints) - 1
        if row < last:
            ahead = self.trajectory.joints[int(row) : last][:_MOST_ROWS_AHEAD]
            return int(row) + int(np.abs(ahead - self._angles).max(axis=1).argmin())
        self._closing_in += 1
        there = np.abs(self.trajectory.joints[-1] - self._angles).max() < _THERE_RAD
        return last if there or self._closing_in > _CLOSING_IN_TICKS else last - 1


def _bounded(bias: Floats) -> Floats:
    return bias.clip(-_MAX_BIAS_RAD, _MAX_BIAS_RAD)
