"""What a metre of travel costs in each cell.

Only walls are impassable. All else that the gate would refuse is merely dear, so the planner
finds the least bad route and the gate can name what is wrong with it.
"""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from core.base.walls import room_in, walls_of
from core.geometry import Floats
from core.limits import BaseLimits
from core.occupancy_grid import FREE, OccupancyGrid
from core.site import Floor, Zone

# Each outweighs any length of the one before.
DOUBTFUL = 1e3
FORBIDDEN = 1e6
TOO_TIGHT = 1e9

_ZONE_BERTH_M = 0.05
_SPARE_SIGHT_M = 2.0  # how much more room than is of use a tile measures
_SIGHTING_BERTH_M = 0.08
# Only an obstacle's near face is seen. Assume that it has some depth.
_SHADOW_DEPTHS_M = (0.15, 0.3, 0.45)


def comfortable_room(limits: BaseLimits) -> float:
    """With this much between the base's centre and everything else, more is of no use."""
    return max(limits.limit_gap, limits.diagonal) / 2 + 0.25


def slow_berth(limits: BaseLimits) -> float:
    """With its centre any nearer to a slow zone, the base is slowed as if it were inside."""
    return limits.stop_gap / 2 + _ZONE_BERTH_M


def _crowding(room: Floats, limits: BaseLimits) -> Floats:
    """The extra cost of having only this much room."""
    slow = limits.limit_gap / 2
    tight = min(limits.stop_gap / 2, slow - 0.02)
    comfortable = comfortable_room(limits)
    rooms = [tight, slow - 0.01, slow + 0.01, (slow + comfortable) / 2, comfortable]
    return np.asarray(np.interp(room, rooms, [25.0, 8.0, 2.5, 0.6, 0.0]))


def _penalty(room: Floats, needed: float, cost: float) -> Floats:
    """Grows with the shortfall, so that the cheapest way out is the direct one."""
    return np.where(room < needed, cost * (1 + 10 * np.minimum(needed - room, 1.0)), 0.0)


@dataclass(frozen=True, eq=False)
class CostMap:
    grid: OccupancyGrid
    cost: Floats  # infinite in walls
    room: NDArray[np.floating]  # metres to the nearest wall or forbidden zone

    @classmethod
    def of(cls, floor: Floor) -> "CostMap":
        """A tile at a time, each seen with enough about it that the seams change no cost."""
        grid = walls_of(floor.grid).grid
        if len(tiles := list(grid.tiles())) == 1:
            return cls._of_part(grid, floor)
        sight = comfortable_room(floor.limits) + _SPARE_SIGHT_M
        cost, room = np.empty(grid.cells.shape), np.empty(grid.cells.shape, np.float32)
        for tile in tiles:
            surroundings, inner = grid.around(tile, math.ceil(sight / grid.resolution) + 1)
            part = cls._of_part(surroundings, floor)
            cost[tile], room[tile] = part.cost[inner], np.minimum(part.room[inner], sight)
        return cls(grid, cost, room)

    @classmethod
    def _of_part(cls, grid: OccupancyGrid, floor: Floor) -> "CostMap":
        room, limits = room_in(grid), floor.limits
        cost = np.ones(room.shape)
        forbidden = np.zeros(room.shape, dtype=bool)
        for zone in floor.zones:
            window, inside = zone_cells(zone, grid, 0.0 if zone.forbidden else slow_berth(limits))
            if zone.max_speed is None:
                forbidden[window] |= inside
            else:
                delay = min(limits.max_speed / zone.max_speed, 3.0)
                cost[window] = np.maximum(cost[window], inside * delay)

        half_gap = limits.stop_gap / 2
        cost += _penalty(room, half_gap + 0.01, DOUBTFUL)
        # The middle of a gap that is just wide enough may lie between two cells.
        cost += _penalty(room, half_gap - grid.resolution / 2 - 1e-6, TOO_TIGHT)
        if forbidden.any():
            to_zone = np.asarray(ndimage.distance_transform_edt(~forbidden)) * grid.resolution
            cost += _penalty(to_zone, half_gap + _ZONE_BERTH_M, DOUBTFUL)
            cost += _penalty(to_zone, limits.width / 2 + 0.02, FORBIDDEN)
            room = np.minimum(room, to_zone - _ZONE_BERTH_M / 2)
        cost += _crowding(room, limits)
        cost[grid.cells != FREE] = math.inf
        return cls(grid, cost, room)

    def room_at(self, points: Floats) -> Floats:
        """Interpolated between cells, for points (n, 2)."""
        origin = np.array([self.grid.origin_x, self.grid.origin_y])
        columns, rows = ((points - origin) / self.grid.resolution - 0.5).T
        return ndimage.map_coordinates(self.room, [rows, columns], np.float64, 1, "nearest")


def zone_cells(
    zone: Zone, grid: OccupancyGrid, berth: float = 0.0
) -> tuple[tuple[slice, slice], NDArray[np.bool_]]:
    """A window of the grid, and the cells in it that the zone covers, however thin it is."""
    area = zone.area.buffer(berth + 0.55 * grid.resolution, quad_segs=2)
    if area.is_empty:
        return (slice(0), slice(0)), np.zeros((0, 0), dtype=bool)
    (low, high), (left, right) = grid.cells_of(np.reshape(area.bounds, (2, 2)))
    rows = slice(max(low, 0), min(high + 1, grid.height))
    columns = slice(max(left, 0), min(right + 1, grid.width))
    centres = grid.centres_of(*np.mgrid[rows, columns])
    shapely.prepare(area)
    return (rows, columns), np.asarray(shapely.contains_xy(area, centres[..., 0], centres[..., 1]))


class Sightings:
    """Things that the laser sees and the map lacks."""

    def __init__(self, points: Floats, seen_from: Floats, limits: BaseLimits) -> None:
        self.points = points
        self._limits = limits
        self._reach = comfortable_room(limits) + _SIGHTING_BERTH_M
        away = points - seen_from
        away /= np.maximum(np.linalg.norm(away, axis=1, keepdims=True), 1e-9)
        self._seen = KDTree(points)
        self._guessed = KDTree(
            np.concatenate([points + depth * away for depth in (0.0, *_SHADOW_DEPTHS_M)])
        )

    def room_at(self, points: Floats) -> Floats:
        return self._room(self._seen, points) - _SIGHTING_BERTH_M / 2

    def guessed_room_at(self, points: Floats) -> Floats:
        return self._room(self._guessed, points) - _SIGHTING_BERTH_M

    def cost_at(self, points: Floats) -> Floats:
        if not len(self.points):
            return np.zeros(len(points))
        blocked = _penalty(self.room_at(points), self._limits.stop_gap / 2, DOUBTFUL)
        return blocked + _crowding(self.guessed_room_at(points), self._limits)

    def _room(self, tree: KDTree, points: Floats) -> Floats:
        distance = tree.query(points, distance_upper_bound=self._reach)[0]
        return np.asarray(np.minimum(np.asarray(distance), self._reach))
