"""Nav2's costmap filter masks, as zones.

A mask is usually painted on a copy of the map, so what only repeats the map is left out.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from core.errors import InputError
from core.geometry import Floats
from core.limits import Polygon
from core.occupancy_grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from core.site import Zone

MAX_AREAS = 1000
MAX_CORNERS = 20_000

_NO_LIMIT = 255  # as a rank among a mask's speeds
_DECIMALS = 6
_BRIDGED_CELLS = 8
_SAME_EDGE = 1e-3  # of a cell; a grid's resolution comes over ROS as a float32

Cells = NDArray[np.bool_]


class MaskError(InputError):
    """Its message is a clause about the mask."""


def keepout_zones(mask: OccupancyGrid, grid: OccupancyGrid, reason: str) -> list[Zone]:
    """To Nav2 a lesser value is only a cost, and not a barrier. `grid` is the map."""
    # Over unexplored space it stays a zone: the laser may see nothing there, as on stairs.
    matters = reaches(mask, grid, grid.cells != OCCUPIED)
    levels = (mask.cells == OCCUPIED).view(np.uint8)
    return _zones("keepout", mask, levels, matters, [None], reason)


def speed_zones(
    mask: OccupancyGrid, grid: OccupancyGrid, base: float, multiplier: float, reason: str
) -> list[Zone]:
    """In the unit of `base` and `multiplier`, the slowest first. See `in_metres_a_second`."""
    by_value = speeds_by_value(base, multiplier)
    speeds = np.unique(by_value[by_value > 0])
    ranks = np.full(256, _NO_LIMIT, np.uint8)
    ranks[: len(by_value)] = np.where(by_value > 0, speeds.searchsorted(by_value) + 1, _NO_LIMIT)
    levels = ranks[mask.cells.view(np.uint8)]
    matters = reaches(mask, grid, grid.cells == FREE)
    _carry_limits(levels, matters & (mask.cells == UNKNOWN))
    levels[levels == _NO_LIMIT] = 0
    return _zones("slow", mask, levels, matters, speeds.tolist(), reason)


def speeds_by_value(base: float, multiplier: float) -> Floats:
    """For the cell values 0 to 100. As in Nav2, zero or less is no limit, and so is a free cell."""
    speeds = np.round(base + multiplier * np.arange(OCCUPIED + 1.0), _DECIMALS)
    speeds[FREE] = 0
    return speeds


def in_metres_a_second(zones: Iterable[Zone], unit: float, top_speed: float) -> Iterator[Zone]:
    """Without the slow zones that would not slow the base."""
    for zone in zones:
        if zone.max_speed is None:
            yield zone
        elif (speed := float(f"{zone.max_speed * unit:.6g}")) < top_speed:
            yield replace(zone, max_speed=speed)


def reaches(mask: OccupancyGrid, grid: OccupancyGrid, chosen: Cells) -> Cells:
    """The mask's cells that overlap any of the chosen cells of the map."""
    found = np.pad(chosen, 1)
    shifts = mask.origin_y - grid.origin_y, mask.origin_x - grid.origin_x
    for axis, (count, shift) in enumerate(zip(mask.cells.shape, shifts, strict=True)):
        edges = (shift + np.arange(count + 1) * mask.resolution) / grid.resolution + 1
        first, last = (
            np.floor(edges + by).clip(0, found.shape[axis] - 1).astype(np.intp)
            for by in (_SAME_EDGE, -_SAME_EDGE)
        )
        spanned = found.take(last[1:], axis)
        for step in range(int((last[1:] - first[:-1]).max())):
            spanned |= found.take(np.minimum(first[:-1] + step, last[1:]), axis)
        found = spanned
    return found


def _carry_limits(levels: NDArray[np.uint8], unknown: Cells) -> None:
    """On an unknown cell Nav2 keeps its last limit, which may be the slowest that adjoins it."""
    if unknown.any():
        patches, count = ndimage.label(unknown, np.ones((3, 3)))
        slowest = np.full(count + 1, _NO_LIMIT, np.uint8)
        np.minimum.at(slowest, patches[unknown], ndimage.minimum_filter(levels, 3)[unknown])
        levels[unknown] = slowest[patches[unknown]]


def _zones(
    kind: str,
    mask: OccupancyGrid,
    levels: NDArray[np.uint8],
    matters: Cells,
    speeds: Sequence[float | None],
    reason: str,
) -> list[Zone]:
    """Cells of level 1 have the first of the speeds, and so on."""
    areas: list[tuple[shapely.Polygon, float | None]] = []
    corners = 0
    for level, window in enumerate(ndimage.find_objects(levels * matters), 1):
        if window is None:
            continue
        chosen = np.pad(levels[window] == level, 1)
        chosen = _without_walls(chosen, np.pad(matters[window], 1))
        turns = np.asarray(np.diff(np.diff(chosen.view(np.int8), axis=0), axis=1), np.int8)
        if (corners := corners + int(np.abs(turns).sum())) > MAX_CORNERS:
            raise MaskError(f"its outlines have more than the limit of {MAX_CORNERS:,} corners")
        start = np.array([window[1].start, window[0].start])
        found = shapely.transform(_outlined(chosen, turns), start.__add__)
        largest_first = sorted(found, key=lambda area: (-area.area, area.bounds))
        areas += [(area, speeds[level - 1]) for area in largest_first]
        if len(areas) > MAX_AREAS:
            raise MaskError(f"it has more than the limit of {MAX_AREAS:,} separate areas")
    return [
        Zone(
            f"{kind} area {number}" if len(areas) > 1 else f"{kind} area",
            _in_map(area.exterior, mask),
            reason,
            speed,
            holes=tuple(_in_map(hole, mask) for hole in area.interiors),
            from_mask=True,
        )
        for number, (area, speed) in enumerate(areas, 1)
    ]


def _without_walls(chosen: Cells, matters: Cells) -> Cells:
    """Those that cross an area or stand in it stay, so that no shelf breaks it into pieces."""
    grown = ndimage.maximum_filter(chosen & matters, _BRIDGED_CELLS + 1)
    bridged = ndimage.minimum_filter(grown, _BRIDGED_CELLS + 1)
    walls, count = ndimage.label(chosen & ~bridged)
    kept = np.ones(count + 1, bool)
    kept[walls[ndimage.binary_dilation(~chosen) & chosen]] = False
    kept[0] = True
    return np.asarray(chosen & kept[walls])


def _outlined(chosen: Cells, turns: NDArray[np.int8]) -> NDArray[np.object_]:
    """The connected areas, in cells. `chosen` has a blank rim, which `turns` lacks.

    Along each grid line the outline's corners pair up into its edges. Where two cells touch only
    at a corner, that counts twice.
    """
    rows, columns = np.nonzero(turns)
    points = np.repeat(np.stack([columns, rows], axis=1), np.abs(turns[rows, columns]), axis=0)
    edges = np.concatenate([points, points[np.lexsort(points.T[::-1])]]).reshape(-1, 2, 2)
    faces = shapely.get_parts(shapely.polygonize(np.asarray(shapely.linestrings(edges))))
    x, y = shapely.get_coordinates(shapely.point_on_surface(faces)).astype(np.intp).T
    return np.asarray(faces[chosen[y + 1, x + 1]])


def _in_map(ring: shapely.LinearRing, mask: OccupancyGrid) -> Polygon:
    points = shapely.get_coordinates(ring)[:-1] * mask.resolution + (mask.origin_x, mask.origin_y)
    return tuple((x, y) for x, y in points.round(_DECIMALS).tolist())
