"""Where the walls of a map are. Unknown cells, and all that is off the map, count as wall."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import ndimage
from scipy.spatial import KDTree

from core.geometry import Floats, Pose
from core.occupancy_grid import FREE, UNKNOWN, OccupancyGrid, memory_for

_OUTLINE_STEP_M = 0.026
# A laser return this near a wall is that wall, seen with some error in the pose.
_SAME_WALL_M = 0.12
_FACE_POINTS = 8  # enough to smooth the staircase of a slanting wall


class Walls:
    def __init__(self, grid: OccupancyGrid) -> None:
        self.grid = _cropped(grid)
        self.outline, self._normals = _outline(self.grid)
        self._tree = KDTree(self.outline)

    def distance(self, points: Floats) -> Floats:
        """From each point (n, 2) to the nearest wall. Negative inside one."""
        distance = np.asarray(self._tree.query(points)[0])
        return np.where(self.grid.is_free(points), distance, -distance)

    def outline_near(self, centre: Floats, radius: float) -> Floats:
        return self.outline[np.array(self._tree.query_ball_point(centre, radius), dtype=np.intp)]

    def faces_near(self, points: Floats, seen_from: Floats) -> tuple[Floats, Floats]:
        """For each point (n, 2), the nearest bit of wall that faces the viewer, and its normal.

        The normal is zero where there is none.
        """
        found = self._tree.query(points, _FACE_POINTS)[1]  # a single free cell has that many
        near, normals = self.outline[found], self._normals[found]
        facing = (np.sum((seen_from - near) * normals, axis=2) > 0)[..., None]
        count = np.maximum(facing.sum(axis=1), 1)
        return (near * facing).sum(axis=1) / count, (normals * facing).sum(axis=1) / count

    def unmapped(self, pose: Pose, laser: Floats) -> Floats:
        """The laser's returns that no wall explains, on the map."""
        points = pose.to_parent(laser)
        points = points[np.isfinite(points).all(axis=1)]
        return points[self.distance(points) > _SAME_WALL_M]


@lru_cache(maxsize=2)
def walls_of(grid: OccupancyGrid) -> Walls:
    with memory_for(grid):
        return Walls(grid)


def room_in(grid: OccupancyGrid) -> Floats:
    """Metres from each cell's centre to the nearest wall in it, to within a fifth of a cell."""
    free = grid.cells == FREE
    if free.all():
        return np.full(free.shape, math.inf)
    cells = np.asarray(ndimage.distance_transform_edt(free), dtype=np.float64)
    return (cells - 0.5) * grid.resolution


def _cropped(grid: OccupancyGrid) -> OccupancyGrid:
    """The part that holds free cells, with a border of wall. Most of a saved map is unknown."""
    free = grid.cells == FREE
    rows, columns = np.flatnonzero(free.any(axis=1)), np.flatnonzero(free.any(axis=0))
    if not len(rows):
        rows = columns = np.zeros(1, dtype=np.intp)
    cells = grid.cells[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return OccupancyGrid(
        np.pad(cells, 1, constant_values=UNKNOWN),
        grid.resolution,
        grid.origin_x + (int(columns[0]) - 1) * grid.resolution,
        grid.origin_y + (int(rows[0]) - 1) * grid.resolution,
    )


def _outline(grid: OccupancyGrid) -> tuple[Floats, NDArray[np.int8]]:
    """Points along every cell edge between free floor and wall, and which way the floor lies."""
    free = grid.cells == FREE
    steps = np.linspace(0, 1, math.ceil(grid.resolution / _OUTLINE_STEP_M) + 1)
    upright = np.argwhere(free[:, 1:] != free[:, :-1])[:, None, ::-1] + np.array([1, 0])
    level = np.argwhere(free[1:] != free[:-1])[:, None, ::-1] + np.array([0, 1])
    edges = [upright + np.outer(steps, [0, 1]), level + np.outer(steps, [1, 0])]
    points: Floats = np.concatenate(edges).reshape(-1, 2) * grid.resolution
    corners = np.concatenate([upright, level])[:, 0]
    axes = np.repeat(np.eye(2, dtype=np.int8), [len(upright), len(level)], axis=0)
    normals = np.where(free[corners[:, 1], corners[:, 0], None], axes, -axes)
    return points + np.array([grid.origin_x, grid.origin_y]), np.repeat(normals, len(steps), axis=0)
