"""Whether a route that starts in a forbidden zone, or against one, only gets out of it."""

import numpy as np
import shapely
from numpy.typing import NDArray

from core.base.footprint import outlines
from core.base.route import Route
from core.base.travel_distance import distance_to_leave
from core.base.walls import walls_of
from core.geometry import Floats
from core.site import Floor, Zone

_NO_DEEPER_M = 0.01
_OUTLINE_STEP_M = 0.05
_BEYOND_M = 0.1  # a route keeps this far off a zone, once out
_TRAVEL_ERROR_M = 0.3
# How many times the shortest way it may be. Across the zone's edge the base cannot turn first,
# and so leaves at a slant.
_FROM_INSIDE, _FROM_THE_EDGE = 1.25, 6.0


def leaves_directly(route: Route, out: int, zone: Zone, floor: Floor) -> bool:
    """`out` is the first pose that is clear of the zone."""
    poses, limits = route.poses[: out + 1], floor.limits
    bodies = outlines(poses, limits)
    touching = shapely.intersects(bodies, zone.area)
    # In a turn, one corner can swing out and the next one in, without ever being well clear.
    if np.any(touching[1:] > touching[:-1]):
        return False
    if not touching[0]:
        return True
    centres = np.asarray(shapely.points(poses[:, :2]))
    clear = _clear_side(centres[0], bodies, zone, limits.diagonal)
    wholly_inside = zone.area.contains(bodies[0])
    depths = _depths(centres if wholly_inside else bodies, clear)
    deeper = depths.max() > depths[0] + _NO_DEEPER_M
    if not len(inside := np.flatnonzero(shapely.intersects(centres, zone.area))):
        return not deeper
    shortest = distance_to_leave(poses[0, :2], zone.area, floor) + _BEYOND_M
    walled_in = wholly_inside and (
        shortest > depths[0] + limits.diagonal + _TRAVEL_ERROR_M
        or _wall_bars(centres[0], clear, floor)
    )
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


def _wall_bars(start: shapely.Point, clear: shapely.Geometry, floor: Floor) -> bool:
    """Whether a wall leaves no room to drive straight to the nearest edge and stand beyond it."""
    centre, edge = shapely.get_coordinates(shapely.shortest_line(start, clear))
    beyond = (floor.limits.diagonal / 2 + _BEYOND_M) / np.linalg.norm(edge - centre)
    way = shapely.LineString([centre, edge + beyond * (edge - centre)])
    points = shapely.get_coordinates(way.segmentize(_OUTLINE_STEP_M))
    return bool(walls_of(floor.grid).distance(points).min() < floor.limits.stop_gap / 2)


def _depths(bodies: NDArray[np.object_], clear: shapely.Geometry) -> Floats:
    edges = shapely.segmentize(bodies, _OUTLINE_STEP_M)
    points, body = shapely.get_coordinates(edges, return_index=True)
    depths = np.zeros(len(bodies))
    np.maximum.at(depths, body, shapely.distance(shapely.points(points), clear))
    return depths
