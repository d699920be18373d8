"""How much of a leg the robot is given at a time. It is all that a lost link can leave it with."""

import math

import numpy as np
import shapely

from core.base.footprint import outlines
from core.base.route import Leg
from core.geometry import Floats, Pose, interpolate
from core.site import Floor

STRETCH_M = 1.7  # with braking and the pose's error, within 2 m
# Stock MPPI keeps to a path only while more than 20 of its poses lie within its horizon of 2.8 s.
_PATH_SPACING_S, _LEAST_SPACING_M = 0.06, 0.01
_APPROACH_M = 0.3
_HOP_M = (0.6, 1.2)
_HOP_SAG_M = 0.08
_STILL_SHORT_M = 0.04
_MOST_BEYOND_M = 0.25


def _index_after(leg: Leg, index: int, distance: float) -> int:
    return int(np.searchsorted(leg.distances, leg.distances[index] + distance, side="right")) - 1


def stretch_end(leg: Leg, index: int, most_bend: float) -> int:
    nearest, end = (_index_after(leg, index, metres) for metres in (_HOP_M[0], STRETCH_M))
    while end > nearest and np.ptp(leg.poses[index : end + 1, 2]) > most_bend:
        end -= 1
    return end


def stretch_poses(leg: Leg, index: int, end: int, speed: float) -> Floats:
    """Nav2 stops short and turns to the last pose's heading, which so aims from that spot."""
    first, last = leg.distances[[min(index, end - 1), end]].tolist()
    spacing = max(speed * _PATH_SPACING_S, _LEAST_SPACING_M)
    along = np.linspace(first, last, math.ceil((last - first) / spacing) + 1)
    poses = interpolate(along, leg.distances, leg.poses)
    before = max(_index_after(leg, end, -_APPROACH_M), 0)
    if leg.distances[end] - leg.distances[before] > _STILL_SHORT_M:
        dx, dy = leg.poses[end, :2] - leg.poses[before, :2]
        poses[-1, 2] = math.atan2(dy, dx)
    return poses


def hop_end(leg: Leg, index: int) -> int:
    """Nav2 plans its own way to a hop, so on a bend it is short, to leave no corner to cut."""
    nearest, end = (_index_after(leg, index, distance) for distance in _HOP_M)
    while end > nearest:
        way = leg.poses[index : end + 1, :2]
        chord = shapely.LineString(way[[0, -1]])
        if shapely.distance(shapely.points(way), chord).max() <= _HOP_SAG_M:
            break
        end -= 1
    return end


def aim_for(end: Pose, tolerance_m: float, floor: Floor) -> Pose:
    """A goal that makes Nav2 stop at `end` and not its tolerance short of it, where there is room.

    The point is only aimed at. Even so it is kept out of walls and forbidden zones.
    """
    forbidden = [zone.area for zone in floor.zones if zone.forbidden]
    aim = end
    for beyond in np.linspace(0, min(tolerance_m, _MOST_BEYOND_M) - _STILL_SHORT_M, 8)[1:].tolist():
        pose = end.compose(Pose(max(beyond, 0.0), 0.0))
        front = pose.to_parent(np.array([[0.0, 0.0], [floor.limits.width / 2, 0.0]]))
        body = outlines(np.array([[pose.x, pose.y, pose.yaw]]), floor.limits)[0]
        if not floor.grid.is_free(front).all() or any(map(body.intersects, forbidden)):
            break
        aim = pose
    return aim
