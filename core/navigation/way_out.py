"""Whether a route that starts in a forbidden zone, or against one, only gets out of it."""

import math

import numpy as np
import shapely
from numpy.typing import NDArray

from core.geometry import Floats
from core.navigation.footprint import outlines
from core.navigation.route import Route
from core.navigation.search import road_map_of
from core.navigation.walls import walls_of
from core.site import Floor, Zone

_NO_DEEPER_M = 0.01
_OUTLINE_STEP_M = 0.05
_ROAD_ERROR_M = 0.3  # of a distance along the road map
# How many times the shortest way it may be. Across the zone's edge the base cannot turn first,
# and so leaves at a slant.
_FROM_INSIDE, _FROM_THE_EDGE = 1.25, 6.0


def leaves_directly(route: Route, out: int, zone: Zone, floor: Floor) -> bool:
    """`out` is the first pose that is clear of the zone."""
    poses, limits = route.poses[: out + 1], floor.limits
    bodies = outlines(poses, limits)
    touching = shapely.intersects(bodies, zone.area)
    if not touching[0]:
        return not touching.any()
    centres = np.asarray(shapely.points(poses[:, :2]))
    clear = _clear_side(centres[0], bodies, zone, limits.diagonal)
    wholly_inside = zone.area.contains(bodies[0])
    depths = _depths(centres if wholly_inside else bodies, clear)
    deeper = depths.max() > depths[0] + _NO_DEEPER_M
    if not len(inside := np.flatnonzero(shapely.intersects(centres, zone.area))):
        return not deeper
    shortest = _shortest_m(poses[0], zone, floor)
    walled_in = wholly_inside and shortest > depths[0] + limits.diagonal + _ROAD_ERROR_M
    longest = (_FROM_INSIDE if wholly_inside else _FROM_THE_EDGE) * shortest + limits.length
    return bool((walled_in or not deeper) and route.distances[inside[-1] + 1] <= longest)


def _clear_side(
    start: shapely.Point, bodies: NDArray[np.object_], zone: Zone, reach: float
) -> shapely.Geometry:
    """The floor outside the zone that is nearest. What lies beyond a thin zone is not that."""
    nearby = shapely.box(*(shapely.total_bounds(bodies) + reach * np.array([-1, -1, 1, 1])))
    pieces = shapely.get_parts(nearby.difference(zone.area))
    piece: shapely.Geometry = pieces[shapely.distance(pieces, start).argmin()]
    return piece


def _depths(bodies: NDArray[np.object_], clear: shapely.Geometry) -> Floats:
    edges = shapely.segmentize(bodies, _OUTLINE_STEP_M)
    points, body = shapely.get_coordinates(edges, return_index=True)
    depths = np.zeros(len(bodies))
    np.maximum.at(depths, body, shapely.distance(shapely.points(points), clear))
    return depths


def _shortest_m(start: Floats, zone: Zone, floor: Floor) -> float:
    """To the nearest spot where the base stands clear of the zone, going round the walls."""
    roads = road_map_of(floor)
    cell = roads.cell_near(start[:2])
    if cell is None:
        return 0.0
    roomy = walls_of(floor.grid).distance(roads.centres) >= floor.limits.stop_gap / 2
    grown = zone.area.buffer(floor.limits.diagonal / 2)
    clear = roomy & ~shapely.contains_xy(grown, roads.centres[:, 0], roads.centres[:, 1])
    return float(roads.travel_from(cell, roomy)[clear].min(initial=math.inf))
