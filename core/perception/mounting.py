"""Whether a depth camera still sees the table, and from where it was calibrated."""

import numpy as np
from scipy import ndimage

from core.arm.robot_model import RobotModel
from core.perception.camera import Calibration, Depths, Frame, Indices
from core.perception.reading import COVERED, KNOCKED, watched

DARK = 12  # of 255
_BLIND = 0.25  # of the table, with no reading or one from close to the lens
_TABLE_IN_VIEW = 0.25
_ON_TABLE_M = 0.015
_TILTED_M = 0.005  # anywhere on the table
_SAMPLE_EVERY = 7
_EDGE = 60  # in red, green and blue together, between the pixels on either side
_SEARCH, _SHIFTED = 4, 2  # pixels
_FEWEST_EDGES, _MOST_EDGES, _EDGES_SHIFTED = 15, 150, 0.6


class Mounting:
    """Most knocks tilt or lift the table's plane. The rest shift the edges that lie in it."""

    def __init__(self, model: RobotModel, calibration: Calibration, reference: Frame | None):
        self._calibration = calibration
        back, left, front, right = model.table_top.bounds
        enters, leaves = calibration.depths_between(
            np.array([back, left, -1e-3]), np.array([front, right, 0.0])
        )
        grid = np.zeros(enters.shape, bool)
        grid[::_SAMPLE_EVERY, ::_SAMPLE_EVERY] = True
        self._table = np.flatnonzero(grid & (enters < leaves))
        self._nearest = 0.5 * calibration.depths_between(*watched(model))[0].ravel()[self._table]
        self._corners = np.array([(x, y, 1.0) for x in (back, front) for y in (left, right)])
        self._edges = self._edges_in(reference) if reference else None

    def fault(self, frame: Frame) -> str | None:
        assert frame.depth is not None
        depths = frame.depth.ravel()[self._table]
        dark = frame.color.reshape(-1, 3)[self._table].mean() < DARK
        if dark or np.mean(depths < self._nearest) > _BLIND:
            return COVERED
        x, y, z = self._calibration.points(self._table, depths).T
        spots, level = np.column_stack([x, y, np.ones_like(x)]), np.abs(z) < _ON_TABLE_M
        if level.mean() < _TABLE_IN_VIEW:
            return KNOCKED if np.mean(z < -_ON_TABLE_M) > _BLIND else _NO_TABLE
        for near in (_TILTED_M, _TILTED_M):  # without the feet of objects
            plane = np.linalg.lstsq(spots[level], z[level])[0]
            level = np.abs(z - spots @ plane) < near
        if self._edges is None:
            self._edges = self._edges_in(frame)
        tilted = np.abs(self._corners @ plane).max() > _TILTED_M + self._calibration.error_m
        return KNOCKED if tilted or any(self._shifted(frame, *e) for e in self._edges) else None

    def _heights(self, frame: Frame, pixels: Indices) -> Depths:
        """Not a number where there is no reading."""
        assert frame.depth is not None
        depths = frame.depth.ravel()[pixels]
        heights = self._calibration.rays[2].ravel()[pixels] * depths + self._calibration.position[2]
        return np.where(depths > 0, heights, np.nan).astype(np.float32)

    def _edges_in(self, frame: Frame) -> list[tuple[Indices, Depths]]:
        """Those that run across the picture, then those that run down it.

        Each is a line of pixels through the edge, and the contrast in the middle of that line.
        """
        shape, width = frame.color.shape[:2], frame.color.shape[1]
        heights = self._heights(frame, np.arange(shape[0] * width)).reshape(shape)
        flat = ndimage.maximum_filter(np.abs(heights) < _ON_TABLE_M / 2, 5)
        flat &= ~ndimage.maximum_filter(heights > _ON_TABLE_M / 2, 2 * _SEARCH + 5)
        inset = slice(_SEARCH + 1, -_SEARCH - 1)
        flat &= np.pad(np.ones(shape, bool)[inset, inset], _SEARCH + 1)
        grey = frame.color.sum(axis=2, dtype=np.float32)
        slopes = [2 * slope for slope in np.gradient(grey)]
        edges = []
        for axis, stride in enumerate((width, 1)):
            steep = np.abs(slopes[axis])
            peaks = steep == ndimage.maximum_filter1d(steep, 2 * _SEARCH + 1, axis)
            facing = steep >= np.abs(slopes[1 - axis])
            pixels = np.flatnonzero(flat & peaks & facing & (steep > _EDGE))
            pixels = pixels[:: len(pixels) // _MOST_EDGES + 1]
            lines = pixels[:, None] + stride * np.arange(-_SEARCH - 1, _SEARCH + 2)
            edges.append((lines, slopes[axis].ravel()[pixels]))
        return edges

    def _shifted(self, frame: Frame, lines: Indices, contrasts: Depths) -> bool:
        in_view = ~np.any(self._heights(frame, lines) > _ON_TABLE_M, axis=1)
        if np.count_nonzero(in_view) < _FEWEST_EDGES:
            return False
        grey = frame.color.reshape(-1, 3)[lines[in_view]].sum(axis=2, dtype=np.float32)
        likeness = (grey[:, 2:] - grey[:, :-2]) / contrasts[in_view, None]
        away = np.abs(likeness.argmax(axis=1) - _SEARCH) >= _SHIFTED
        return bool(np.mean(away | (likeness.max(axis=1) < 0.25)) > _EDGES_SHIFTED)


_NO_TABLE = "the camera cannot see the table"
