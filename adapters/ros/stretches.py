"""How much of a leg the robot is given at a time. It is all that a lost link can leave it with."""

import math

import numpy as np

from core.base.route import Leg
from core.geometry import Floats, interpolate

STRETCH_M = 1.7  # with braking and the pose's error, within 2 m
SHORTEST_M = 0.6
# Stock MPPI keeps to a path only while more than 20 of its poses lie within its horizon of 2.8 s.
_PATH_SPACING_S, _LEAST_SPACING_M = 0.06, 0.01
_APPROACH_M = 0.3
STILL_SHORT_M = 0.04


def index_after(leg: Leg, index: int, distance: float) -> int:
    return int(np.searchsorted(leg.distances, leg.distances[index] + distance, side="right")) - 1


def stretch_end(leg: Leg, index: int, most_bend: float) -> int:
    nearest, end = (index_after(leg, index, metres) for metres in (SHORTEST_M, STRETCH_M))
    while end > nearest and np.ptp(leg.poses[index : end + 1, 2]) > most_bend:
        end -= 1
    return end


def stretch_poses(leg: Leg, index: int, end: int, speed: float) -> Floats:
    """Nav2 stops short and turns to the last pose's heading, which so aims from that spot."""
    first, last = leg.distances[[min(index, end - 1), end]].tolist()
    spacing = max(speed * _PATH_SPACING_S, _LEAST_SPACING_M)
    along = np.linspace(first, last, math.ceil((last - first) / spacing) + 1)
    poses = interpolate(along, leg.distances, leg.poses)
    before = max(index_after(leg, end, -_APPROACH_M), 0)
    if leg.distances[end] - leg.distances[before] > STILL_SHORT_M:
        dx, dy = leg.poses[end, :2] - leg.poses[before, :2]
        poses[-1, 2] = math.atan2(dy, dx)
    return poses
