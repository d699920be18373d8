"""Small floors and measured states, for tests of the base."""

from dataclasses import replace

import numpy as np

from core.base.legs import straight_leg
from core.base.route import Route
from core.base.state import BaseState
from core.gate.base_situation import BaseSituation
from core.geometry import Pose
from core.limits import BaseLimits
from core.occupancy_grid import FREE, OCCUPIED, OccupancyGrid
from core.site import Floor, Zone

START = Pose(1.0, 2.0, 0.0)


def room(*walls, size=(8.0, 4.0), resolution=0.05, places=(), zones=(), **limits):
    """An empty room with its corner at the origin. A wall is (left, bottom, right, top)."""
    cells = np.full([round(side / resolution) for side in size[::-1]], FREE, dtype=np.int8)
    for wall in walls:
        left, bottom, right, top = (round(edge / resolution) for edge in wall)
        cells[bottom:top, left:right] = OCCUPIED
    grid = OccupancyGrid(cells, resolution, 0.0, 0.0)
    return Floor(grid, BaseLimits(**limits), tuple(places), tuple(zones))


def door(width, x=3.0, y=2.0, depth=0.1):
    """A wall across the room, with one opening."""
    return (x, 0.0, x + depth, y - width / 2), (x, y + width / 2, x + depth, 4.0)


def box_zone(left, bottom, right, top, name="mat", reason="a child plays here", max_speed=None):
    corners = ((left, bottom), (right, bottom), (right, top), (left, top))
    return Zone(name, corners, reason, max_speed)


def healthy(pose=START, **changes):
    state = BaseState(0.0, pose, 0.0, 0.03, 0.02, 0.0, 0.0, np.empty((0, 2)), 0.0, 12.4, 0.0)
    return replace(state, **changes)


def straight(distance=4.0, start=START):
    return Route((straight_leg(start, distance),))


def situation(state=None, route=None, **changes):
    """At the start of a route straight down the room, unless told otherwise."""
    route = route or straight()
    state = state or healthy(Pose(*route.poses[0].tolist()))
    return replace(BaseSituation(state, 12.4, "good", route), **changes)
