"""Keeps one trip out of the zones and away from the places that the person has named."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

import shapely

from core.base.route import Route
from core.base.route_clearance import route_clearance
from core.errors import UnknownNameError
from core.names import name_key, the
from core.site import Floor, Place, Zone

# A place is only a point. It reaches halfway to the next, within these bounds.
_LEAST_RADIUS_M, _MOST_RADIUS_M = 0.5, 1.0


def zones_named(names: Iterable[str], floor: Floor) -> Iterator[Zone]:
    """A forbidden zone for each zone and place that has one of these names."""
    for name in names:
        found = [replace(z, max_speed=None) for z in floor.zones if _is_named(name, z.name)]
        for place in floor.places:
            if _is_named(name, place.name, *place.aliases):
                disc = shapely.Point(place.x, place.y).buffer(_radius(place, floor), quad_segs=8)
                found.append(Zone(place.name, tuple(map(tuple, shapely.get_coordinates(disc)))))
        if not found:
            known = [*(zone.name for zone in floor.zones), *(place.name for place in floor.places)]
            raise UnknownNameError("zone or place", name, known)
        yield from found


def with_zones(floor: Floor, avoid: tuple[Zone, ...]) -> Floor:
    return replace(floor, zones=(*floor.zones, *avoid)) if avoid else floor


def trespass(route: Route, floor: Floor, avoid: tuple[Zone, ...]) -> str | None:
    """Why the route will not do, as a clause. `floor` has the zones to avoid among its own."""
    entered = (zone for zone in route_clearance(route, floor).entered if zone in avoid)
    return next((f"I find no way that keeps clear of {the(z.name)}" for z in entered), None)


def _radius(place: Place, floor: Floor) -> float:
    others = (math.hypot(p.x - place.x, p.y - place.y) for p in floor.places if p is not place)
    return min(max(min(others, default=math.inf) / 2, _LEAST_RADIUS_M), _MOST_RADIUS_M)


def _is_named(name: str, *names: str) -> bool:
    return name_key(name) in map(name_key, names)
