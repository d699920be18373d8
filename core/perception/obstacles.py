"""What the camera saw and did not recognise, kept for as long as it may still be there."""

import numpy as np
import shapely
from scipy import ndimage

from core.geometry import Floats
from core.perception.camera import Calibration, Indices, Mask
from core.perception.reading import Reading
from core.site import Zone

_VOXEL_M = 0.006
_APART_M = 0.025  # things with less between them are one obstacle
_THERE_M = 0.015


class Obstacles:
    """A point that two frames agree on is remembered while hidden, unless its thing has left."""

    def __init__(self, calibration: Calibration) -> None:
        self.outlines: tuple[Zone, ...] = ()  # down to the table, as what is underneath is unseen
        self._calibration = calibration
        self._points = np.empty((0, 3))
        self._lasting: Mask = np.empty(0, bool)
        self._groups: Indices = np.empty(0, np.intp)

    def update(self, seen: list[Floats], reading: Reading) -> None:
        kept = self._points[self._kept(reading)] if len(self._points) else self._points
        points = np.vstack([kept, *seen])
        if not len(points):
            self._points, self.outlines = points, ()
            return
        voxels = np.floor(points / _VOXEL_M).astype(np.int64) @ (1 << 40, 1 << 20, 1)
        firsts = np.unique(voxels, return_index=True)[1]
        self._points, self._lasting = points[firsts], firsts < len(kept)
        cells = np.floor(self._points[:, :2] / _APART_M).astype(np.intp)
        cells -= cells.min(axis=0)
        grid = np.zeros(cells.max(axis=0) + 1, bool)
        grid[*cells.T] = True
        labels, count = ndimage.label(grid, np.ones((3, 3), bool))
        self._groups = labels[*cells.T].astype(np.intp) - 1
        self.outlines = tuple(_outline(self._points[self._groups == n]) for n in range(count))

    def _kept(self, reading: Reading) -> Mask:
        assert reading.free is not None
        assert reading.strange is not None
        columns, rows, depths = self._calibration.project(self._points).T
        pixels = np.ravel_multi_index(
            (rows.round().astype(int), columns.round().astype(int)), reading.free.shape, "clip"
        )
        free = reading.free.ravel()[pixels]
        there = reading.strange.ravel()[pixels] & (np.abs(free - depths) <= _THERE_M)
        hidden = free < depths - _THERE_M
        left = np.bincount(self._groups, ~(there | hidden)) > np.bincount(self._groups, there)
        kept: Mask = there | (hidden & self._lasting & ~left[self._groups])
        return kept


def _outline(points: Floats) -> Zone:
    hull = shapely.LineString(np.vstack([points, points[:1]])[:, :2]).convex_hull
    area = hull.buffer(_VOXEL_M, quad_segs=2).simplify(_VOXEL_M / 3)
    corners = shapely.get_coordinates(area)[:-1].round(3).tolist()
    height = round(float(points[:, 2].max()) + _VOXEL_M, 3)
    return Zone("obstacle", tuple((x, y) for x, y in corners), height=height)
