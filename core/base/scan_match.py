"""Holds a laser scan against the map: does the laser see, and is the robot where it thinks?"""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.base.walls import Walls, walls_of
from core.geometry import Floats, Pose
from core.occupancy_grid import FREE, UNKNOWN, OccupancyGrid

_MOST_BEAMS = 90
_SURE_RANGE_M = 6.0  # further off, a sound laser may miss a dark or slanting wall
_SURE_SHARE_OF_RANGE = 0.8
_ENOUGH_WALL = 0.1  # of the beams; with less in range, the map says nothing about the scan
_LEAST_SEEN = 0.2
_AHEAD_RAD = 0.8
_ON_WALL_M, _ON_WALL_PER_M = 0.08, 0.01
_THROUGH_WALL_M = 0.4
# Of the returns, weighed by range, so that what crowds round the robot counts for little.
_FITS_ON_WALLS, _FITS_THROUGH_WALLS = 0.6, 0.15
_LEAST_ON_WALLS, _MOST_THROUGH_WALLS = 0.25, 0.3
_FULL_WEIGHT_M = 4.0
_MATCHING_SCALES_M = (0.4, 0.25, 0.15, 0.08, 0.05, 0.05)
_ROUNDS = 3  # among table legs, one does not close an error of some degrees
_DAMPING = 1.0  # holds the pose along a bare corridor, where the scan cannot

Finding = Literal["fits", "unclear", "contradicts", "blind"]


@dataclass(frozen=True, eq=False)
class Scan:
    """In the base's frame."""

    origin: Floats  # (2,)
    bearings: Floats  # (n,)
    ranges: Floats  # (n,), NaN where nothing came back
    max_range: float

    @property
    def points(self) -> Floats:
        """(n, 2), one for each beam."""
        directions = np.stack([np.cos(self.bearings), np.sin(self.bearings)], axis=1)
        return np.asarray(self.origin + self.ranges[:, None] * directions)


class _Expected(NamedTuple):
    """What each beam meets on the map."""

    ranges: Floats  # to the end of the free floor; infinite if that is not surely in range
    is_wall: NDArray[np.bool_]  # and not the edge of what is mapped


def match_scan(scan: Scan, believed: Pose, grid: OccupancyGrid) -> tuple[Finding, Pose]:
    """What the scan says and, if it fits, the pose at which it fits best."""
    scan = _thinned(scan)
    expected = _expected(scan, believed, grid)
    if _blind(scan, expected.is_wall):
        return "blind", believed
    if expected.is_wall.mean() < _ENOUGH_WALL and np.isfinite(scan.ranges).mean() < 0.5:
        return "unclear", believed
    walls = walls_of(grid)
    aligned, tried = believed, [_shares(scan, believed, expected, walls)]
    for _ in range(_ROUNDS):
        aligned = _aligned(scan, aligned, walls)
        tried.append(_shares(scan, aligned, _expected(scan, aligned, grid), walls))
        on_walls, off_map, through_walls = max(tried)
        if on_walls >= _FITS_ON_WALLS and through_walls <= _FITS_THROUGH_WALLS:
            return "fits", aligned if tried[-1][0] > on_walls - 0.05 else believed
    # Given rounds enough, a scan from elsewhere half fits somewhere too.
    on_walls, off_map, through_walls = max(tried[:2])
    contradicts = on_walls + off_map < _LEAST_ON_WALLS or through_walls > _MOST_THROUGH_WALLS
    return "contradicts" if contradicts else "unclear", believed


def _thinned(scan: Scan) -> Scan:
    """The furthest return of each few neighbouring beams, since any laser drops some."""
    step = math.ceil(len(scan.ranges) / _MOST_BEAMS)
    groups = scan.ranges[: len(scan.ranges) // step * step].reshape(-1, step)
    chosen = np.nan_to_num(groups).argmax(axis=1) + step * np.arange(len(groups))
    return Scan(scan.origin, scan.bearings[chosen], scan.ranges[chosen], scan.max_range)


def _expected(scan: Scan, pose: Pose, grid: OccupancyGrid) -> _Expected:
    reach = min(_SURE_SHARE_OF_RANGE * scan.max_range, _SURE_RANGE_M)
    along = np.arange(1, max(math.ceil(reach / grid.resolution), 1) + 1) * grid.resolution
    angles = scan.bearings + pose.yaw
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    rows, columns = grid.cells_of(
        pose.to_parent(scan.origin) + directions[:, None] * along[:, None]
    )
    inside = (rows >= 0) & (rows < grid.height) & (columns >= 0) & (columns < grid.width)
    cells = np.where(inside, grid.cells[rows % grid.height, columns % grid.width], UNKNOWN)
    first = (cells != FREE).argmax(axis=1)
    met = cells[np.arange(len(cells)), first]
    return _Expected(np.where(met == FREE, math.inf, along[first]), met > FREE)


def _blind(scan: Scan, has_wall: NDArray[np.bool_]) -> bool:
    """All round, or only ahead, as under a smear or a loose cover."""
    returned = np.isfinite(scan.ranges)
    if has_wall.mean() >= _ENOUGH_WALL and returned[has_wall].mean() < _LEAST_SEEN:
        return True
    ahead = np.cos(scan.bearings) > math.cos(_AHEAD_RAD)
    return bool(2 * has_wall[ahead].sum() > ahead.sum() and not returned[ahead].any())


def _shares(
    scan: Scan, pose: Pose, expected: _Expected, walls: Walls
) -> tuple[float, float, float]:
    """Of the returns: those on a wall, those beyond what is mapped, and those through a wall."""
    returned = np.isfinite(scan.ranges)
    ranges, is_wall = scan.ranges[returned], expected.is_wall[returned]
    off = np.abs(walls.distance(pose.to_parent(scan.points[returned])))
    past = ranges - expected.ranges[returned]
    through = is_wall & (past > _THROUGH_WALL_M)
    on_wall = (off < _ON_WALL_M + _ON_WALL_PER_M * ranges) & ~through
    weights = np.minimum(ranges, _FULL_WEIGHT_M)
    on, off_map, beyond = (
        float(weights[which].sum() / weights.sum())
        for which in (on_wall, ~is_wall & (past > 0) & ~on_wall, through)
    )
    return on, off_map, beyond


def _aligned(scan: Scan, pose: Pose, walls: Walls) -> Pose:
    """Point-to-line ICP, with Cauchy weights that narrow as it closes in."""
    local = scan.points[np.isfinite(scan.ranges)]
    for scale in _MATCHING_SCALES_M:
        points = pose.to_parent(local)
        nearest, normals = walls.faces_near(points, pose.to_parent(scan.origin))
        arms = points - (pose.x, pose.y)
        turning = arms[:, 0] * normals[:, 1] - arms[:, 1] * normals[:, 0]
        slopes = np.column_stack([normals, turning])
        weights = 1 / (1 + np.sum((points - nearest) ** 2, axis=1) / scale**2) ** 2
        weighted = slopes.T * weights
        misses = np.sum((nearest - points) * normals, axis=1)
        dx, dy, dyaw = np.linalg.solve(weighted @ slopes + _DAMPING * np.eye(3), weighted @ misses)
        pose = Pose(pose.x + float(dx), pose.y + float(dy), pose.yaw + float(dyaw))
    return pose
