"""Which places a tour can take in, and in what order."""

from collections.abc import Sequence

import numpy as np

from core.base.route_clearance import route_clearance
from core.cancellation import raise_if_cancelled
from core.geometry import Pose
from core.navigation.planner import NoRouteError, Planner
from core.navigation.requests import Destination, Visit
from core.navigation.search import road_map_of
from core.site import Floor


def can_reach(floor: Floor, start: Pose, goal: Destination) -> bool:
    try:
        route = Planner(floor, start, np.empty((0, 2))).route(Visit((goal,)))
    except NoRouteError:
        return False
    return route_clearance(route, floor).passable


def nearest_first(floor: Floor, start: Pose, goals: Sequence[Destination]) -> list[Destination]:
    """From each to the nearest that is left, by the way round the walls."""
    roads = road_map_of(floor)
    here, order = roads.cell_near(np.array([start.x, start.y])), []
    left = [(g, cell) for g in goals if (cell := roads.cell_near(np.array([g.x, g.y])))]
    while left and here:
        raise_if_cancelled()
        goal, here = left.pop(int(roads.costs_from(here, [cell for _, cell in left]).argmin()))
        order.append(goal)
    return [*order, *(goal for goal in goals if goal not in order)]  # the gate says what is wrong
