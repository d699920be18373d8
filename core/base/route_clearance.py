"""Measures the whole body along a whole route, against the walls and the zones.

A route and a floor never change, so each pair is measured once, however often it is judged.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from core.base.footprint import body_distance, in_body_frames, outlines
from core.base.route import Route
from core.base.state import BaseState
from core.base.walls import Walls, walls_of
from core.base.way_out import leaves_directly
from core.geometry import Floats
from core.limits import BaseLimits
from core.site import Floor, Zone

# Room for the errors in the pose and in following the route.
WALL_MARGIN_M = 0.02
ZONE_MARGIN_M = 0.04

_WELL_LOCALISED_M = 0.06  # with the margin, what stock AMCL is unsure by where the laser fits
_NO_WORSE_M = 0.01
_CHUNK = 32


@dataclass(frozen=True, eq=False)
class Contact:
    """The poses at which the body is somewhere that it should not be."""

    at: NDArray[np.bool_]
    leaves_by: int  # the route starts there and is directly out by this pose; 0 otherwise

    def first_entry(self, index: int) -> int | None:
        """The first such pose from `index` on that is not on the way out."""
        start = max(index, self.leaves_by)
        hits = np.flatnonzero(self.at[start:])
        return start + int(hits[0]) if len(hits) else None


@dataclass(frozen=True, eq=False)
class RouteClearance:
    gap: Floats  # from wall to wall across the body; infinite where wide, or turning on the spot
    in_wall: NDArray[np.bool_]  # the body's centre is
    tight: Contact
    zones: tuple[tuple[Zone, Contact], ...]  # those that the route touches
    to_zones: tuple[tuple[Zone, Floats], ...]  # from the body to those near it; infinite where far
    room: Floats  # from the body to the nearest wall or forbidden zone; the same

    @property
    def entered(self) -> list[Zone]:
        return [
            z for z, contact in self.zones if z.forbidden and contact.first_entry(0) is not None
        ]

    @property
    def passable(self) -> bool:
        return self.tight.first_entry(0) is None and not self.entered

    def keeps_off_zones(self, margin: float) -> bool:
        return all(first_too_near(to, margin) is None for z, to in self.to_zones if z.forbidden)

    def squeeze_from(self, index: int) -> float:
        """The narrowest gap of the tight stretch that begins here. Infinite if it is a wall."""
        stretch = slice(index, index + (_leading(self.tight.at[index:]) or len(self.gap)))
        return math.inf if self.in_wall[stretch].any() else float(self.gap[stretch].min())


@lru_cache(maxsize=16)
def route_clearance(route: Route, floor: Floor) -> RouteClearance:
    walls = walls_of(floor.grid)
    gap, to_wall = measure_walls(route.poses, walls, floor.limits)
    for leg, span in zip(route.legs, route.spans, strict=True):
        if leg.kind == "turn":
            gap[span] = math.inf
    in_wall = ~walls.grid.is_free(route.poses[:, :2])
    to_zones, zones = tuple(_to_zones(route, floor)), []
    for zone, distance in to_zones:
        if (at := distance <= ZONE_MARGIN_M).any():
            zones.append((zone, contact := _contact(zone, at, route, floor)))
            distance[: contact.leaves_by] = distance[contact.leaves_by]  # judged as a way out
    room = np.min([to_wall, *(to for zone, to in to_zones if zone.forbidden)], axis=0)
    return RouteClearance(
        gap, in_wall, _tight(gap, to_wall, floor.limits), tuple(zones), to_zones, room
    )


def measure_walls(poses: Floats, walls: Walls, limits: BaseLimits) -> tuple[Floats, Floats]:
    """The gap across the body, and the body's distance to a wall, at each pose."""
    gap, to_wall = np.full(len(poses), math.inf), np.full(len(poses), math.inf)
    from_centre = walls.distance(poses[:, :2])
    rear, front = min(limits.outline)[0], max(limits.outline)[0]
    reach = math.hypot(max(limits.limit_gap, limits.stop_gap), max(front, -rear)) + WALL_MARGIN_M
    for start in range(0, len(poses), _CHUNK):
        chunk = slice(start, start + _CHUNK)
        if np.abs(from_centre[chunk]).min() >= reach:
            continue
        centres = poses[chunk, :2]
        middle = centres.mean(axis=0)
        points = walls.outline_near(middle, reach + np.linalg.norm(centres - middle, axis=1).max())
        ahead, left = in_body_frames(poses[chunk], points)
        to_wall[chunk] = body_distance(ahead, left, limits).min(axis=1)
        beside = (rear <= ahead) & (ahead <= front)
        on_left = np.where(beside & (left >= 0), left, math.inf).min(axis=1)
        on_right = np.where(beside & (left < 0), -left, math.inf).min(axis=1)
        gap[chunk] = on_left + on_right
    inside = from_centre < 0
    to_wall[inside] = from_centre[inside] - limits.width / 2
    # Rounded, so that a door of exactly the least width passes on any map.
    return np.round(gap, 6), np.round(to_wall, 6)


def _leading(flags: NDArray[np.bool_]) -> int:
    """How many are set before the first that is not. 0 if all are: that never gets out."""
    return int(flags.argmin())


def _tight(gap: Floats, to_wall: Floats, limits: BaseLimits) -> Contact:
    at = (gap < round(limits.stop_gap, 6)) | (to_wall < WALL_MARGIN_M)
    out = _leading(at)
    least_gap = min(gap[0], limits.stop_gap) - 3 * _NO_WORSE_M
    least_room = min(to_wall[0], WALL_MARGIN_M) - _NO_WORSE_M
    no_worse = bool(np.all(gap[:out] >= least_gap) and np.all(to_wall[:out] >= least_room))
    return Contact(at, out if no_worse else 0)


def _to_zones(route: Route, floor: Floor) -> Iterator[tuple[Zone, Floats]]:
    bodies = outlines(route.poses, floor.limits)
    tree = shapely.STRtree(bodies)
    sight = floor.limits.max_position_deviation + ZONE_MARGIN_M  # more than any margin
    for zone in floor.zones:
        if len(near := tree.query(zone.area, "dwithin", sight)):
            distance = np.full(len(bodies), math.inf)
            distance[near] = shapely.distance(bodies[near], zone.area)
            yield zone, distance


def _contact(zone: Zone, at: NDArray[np.bool_], route: Route, floor: Floor) -> Contact:
    out = _leading(at)
    return Contact(
        at, out if out and zone.forbidden and leaves_directly(route, out, zone, floor) else 0
    )


def zone_margin(state: BaseState) -> float:
    """No laser sees a zone, so the base keeps off it by as much as its position may be wrong."""
    return max(ZONE_MARGIN_M, max(state.uncertainty[0], state.fit.offset_m) - _WELL_LOCALISED_M)


def first_too_near(distance: Floats, margin: float) -> int | None:
    """Of these distances to a zone. A base that starts too near may go, but no nearer."""
    near = distance < margin
    leaving = np.logical_and.accumulate(near & (distance >= distance[0] - _NO_WORSE_M))
    return next(iter(np.flatnonzero(near & ~leaving).tolist()), None)
