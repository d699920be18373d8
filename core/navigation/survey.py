"""Measures the whole body along a whole route, against the walls and the zones.

A route and a floor never change, so each pair is measured once, however often it is judged.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from core.geometry import Floats
from core.limits import BaseLimits
from core.navigation.footprint import body_distance, in_body_frames, outlines
from core.navigation.route import Route
from core.navigation.search import road_map_of
from core.navigation.walls import Walls, walls_of
from core.site import Floor, Zone

# Room for the errors in the pose and in following the route.
WALL_MARGIN_M = 0.02
ZONE_MARGIN_M = 0.04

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
class Survey:
    gap: Floats  # from wall to wall across the body; infinite where wide, or turning on the spot
    in_wall: NDArray[np.bool_]  # the body's centre is
    tight: Contact
    zones: tuple[tuple[Zone, Contact], ...]  # those that the route touches

    @property
    def passable(self) -> bool:
        barred = [self.tight, *(contact for zone, contact in self.zones if zone.forbidden)]
        return all(contact.first_entry(0) is None for contact in barred)

    def squeeze_from(self, index: int) -> float:
        """The narrowest gap of the tight stretch that begins here. Infinite if it is a wall."""
        stretch = slice(index, index + (_leading(self.tight.at[index:]) or len(self.gap)))
        return math.inf if self.in_wall[stretch].any() else float(self.gap[stretch].min())


@lru_cache(maxsize=16)
def survey(route: Route, floor: Floor) -> Survey:
    walls = walls_of(floor.grid)
    gap, to_wall = measure_walls(route.poses, walls, floor.limits)
    for leg, span in zip(route.legs, route.spans, strict=True):
        if leg.kind == "turn":
            gap[span] = math.inf
    in_wall = ~walls.grid.is_free(route.poses[:, :2])
    return Survey(gap, in_wall, _tight(gap, to_wall, floor.limits), _zones(route, floor))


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


def _zones(route: Route, floor: Floor) -> tuple[tuple[Zone, Contact], ...]:
    if not floor.zones:
        return ()
    bodies = outlines(route.poses, floor.limits)
    tree = shapely.STRtree(bodies)
    touched = []
    for zone in floor.zones:
        at = np.zeros(len(bodies), dtype=bool)
        at[tree.query(zone.area, "dwithin", ZONE_MARGIN_M)] = True
        if at.any():
            out = _leading(at)
            direct = out and zone.forbidden and _leaves_directly(route, bodies[:out], zone, floor)
            touched.append((zone, Contact(at, out if direct else 0)))
    return tuple(touched)


def _leaves_directly(route: Route, bodies: NDArray[np.object_], zone: Zone, floor: Floor) -> bool:
    """Whether the route's first poses, whose outlines these are, take the short way out."""
    touching = shapely.intersects(bodies, zone.area)
    if not touching[0]:
        return not touching.any()
    centres = route.poses[: len(bodies) + 1, :2]
    outside = np.asarray(shapely.distance(shapely.points(centres), zone.area))
    if outside[0] > 0:
        return bool(outside.min() > max(outside[0] - 3 * _NO_WORSE_M, 0.0))
    out = _leading(outside == 0)
    shortest = _way_out_m(centres[0], zone, floor)
    stays_out = bool(np.all(outside[out:] > 0))
    return stays_out and float(route.distances[out]) <= 1.25 * shortest + floor.limits.length


def _way_out_m(start: Floats, zone: Zone, floor: Floor) -> float:
    """To the nearest spot where the base stands clear of the zone, going round the walls."""
    roads = road_map_of(floor)
    cell = roads.cell_near(start)
    if cell is None:
        return 0.0
    roomy = walls_of(floor.grid).distance(roads.centres) >= floor.limits.stop_gap / 2
    grown = zone.area.buffer(floor.limits.diagonal / 2)
    clear = roomy & ~shapely.contains_xy(grown, roads.centres[:, 0], roads.centres[:, 1])
    return float(roads.travel_from(cell, roomy)[clear].min(initial=math.inf))
