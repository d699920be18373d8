"""How far the base has to travel, round the walls, to stand clear of an area."""

import math

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from core.base.walls import walls_of
from core.geometry import Floats
from core.site import Floor

_FIRST_RADIUS_M = 2.0
_MOST_STEPS = 100  # from the start to the lattice's edge, so a wide search is a coarse one
_POSE_ERROR_M = 0.3
_TIGHT_COST = 10.0  # of a metre where the body does not fit


def distance_to_leave(start: Floats, area: BaseGeometry, floor: Floor) -> float:
    """Infinite if walls shut it in. Zero from deep in a wall, where nothing can be measured."""
    grid, radius = walls_of(floor.grid).grid, _FIRST_RADIUS_M
    grown = area.buffer(floor.limits.diagonal / 2)
    while (metres := _search(start, grown, radius, floor)) > radius:
        if radius > max(grid.cells.shape) * grid.resolution:
            break
        radius *= 2
    return metres


def _search(start: Floats, area: BaseGeometry, radius: float, floor: Floor) -> float:
    step = max(floor.grid.resolution, radius / _MOST_STEPS)
    along = np.arange(-radius, radius + step, step)
    points = (np.stack(np.meshgrid(along, along), axis=-1) + start).reshape(-1, 2)
    free = floor.grid.is_free(points)
    from_start = np.where(free, np.linalg.norm(points - start, axis=1), math.inf)
    if from_start.min() > max(_POSE_ERROR_M, step):
        return 0.0
    roomy = np.zeros_like(free)
    roomy[free] = walls_of(floor.grid).distance(points[free]) >= floor.limits.stop_gap / 2
    nodes = np.arange(len(points)).reshape(len(along), -1)
    pairs = [
        (nodes[:, :-1], nodes[:, 1:]),
        (nodes[:-1], nodes[1:]),
        (nodes[:-1, :-1], nodes[1:, 1:]),
        (nodes[:-1, 1:], nodes[1:, :-1]),
    ]
    edges = np.concatenate([np.reshape(pair, (2, -1)) for pair in pairs], axis=1)
    one, other = edges = edges[:, free[edges].all(axis=0)]
    cost = np.where(roomy, 1.0, _TIGHT_COST)[edges].mean(axis=0)
    weights = np.linalg.norm(points[one] - points[other], axis=1) * cost
    graph = csr_array((weights, (one, other)), shape=(len(points), len(points)))
    metres = dijkstra(graph, directed=False, indices=[from_start.argmin()], min_only=True)
    clear = roomy & ~shapely.contains_xy(area, points)
    return float(metres[clear].min(initial=math.inf))
