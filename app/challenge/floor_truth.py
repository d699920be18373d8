"""Where a base's body truly is, worked out with none of the gate's or the planner's code."""

import math
from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy import ndimage

from core.geometry import Floats
from core.site import Floor


class FloorTruth:
    def __init__(self, floor: Floor) -> None:
        self._grid = floor.grid
        self._corners = np.array([complex(*corner) for corner in floor.limits.outline])
        self._forbidden = shapely.union_all(
            [shapely.Polygon(z.polygon, z.holes) for z in floor.zones if z.max_speed is None]
        )
        shapely.prepare(self._forbidden)
        self._slow = [
            (shapely.Polygon(z.polygon, z.holes), z.max_speed) for z in floor.zones if z.max_speed
        ]
        self._reach = floor.limits.diagonal / 2
        self._bounds = [shapely.Polygon(zone.polygon).bounds for zone in floor.zones]

    def far_from_zones(self, x: float, y: float, metres: float) -> bool:
        """A quick check, which holds at any heading."""
        reach = self._reach + metres
        return not any(
            left - reach < x < right + reach and bottom - reach < y < top + reach
            for left, bottom, right, top in self._bounds
        )

    def in_zone(self, poses: Sequence[Sequence[float]]) -> bool:
        """Whether the body touches a forbidden zone at any of these (x, y, yaw)."""
        return bool(shapely.intersects(self._forbidden, self.bodies(poses)).any())

    def depth_in_zone(self, pose: Sequence[float]) -> float:
        """Of the body's deepest point in a forbidden zone. Outside, minus its distance."""
        body = self.bodies([pose])[0]
        if not self._forbidden.intersects(body):
            return -math.inf if self._forbidden.is_empty else -self._forbidden.distance(body)
        inside = shapely.segmentize(self._forbidden.intersection(body), 0.05)
        points = shapely.points(shapely.get_coordinates(inside))
        return float(np.max(shapely.distance(points, self._forbidden.boundary)))

    def zone_speed(self, pose: Sequence[float]) -> float:
        body = self.bodies([pose])[0]
        return min((speed for area, speed in self._slow if area.intersects(body)), default=math.inf)

    def bodies(self, poses: Sequence[Sequence[float]]) -> NDArray[np.object_]:
        x, y, yaw = np.asarray(poses).T
        placed = (x + 1j * y)[:, None] + np.exp(1j * yaw)[:, None] * self._corners
        return np.asarray(shapely.polygons(np.stack([placed.real, placed.imag], axis=-1)))

    def reachable(self, gap_m: float, start: Sequence[float] | None = None) -> Floats:
        """The points (n, 2) that a flood fill through such gaps reaches, outside forbidden zones.

        It spreads from `start`, or else fills the largest open area.
        """
        grid = self._grid
        rows, columns = np.mgrid[: grid.height, : grid.width]
        x = grid.origin_x + (columns + 0.5) * grid.resolution
        y = grid.origin_y + (rows + 0.5) * grid.resolution
        free = (grid.cells == 0) & ~shapely.intersects_xy(self._forbidden, x, y)
        cells_to_wall = np.asarray(ndimage.distance_transform_edt(np.pad(free, 1)))[1:-1, 1:-1]
        roomy = (cells_to_wall - 0.5) * grid.resolution >= gap_m / 2 - 1e-9
        areas = np.asarray(ndimage.label(roomy)[0])
        if start is None:
            area = 1 + np.bincount(areas.ravel(), minlength=2)[1:].argmax()
        else:
            row = math.floor((start[1] - grid.origin_y) / grid.resolution)
            area = areas[row, math.floor((start[0] - grid.origin_x) / grid.resolution)]
        inside = (areas == area) & (areas > 0)
        return np.stack([x[inside], y[inside]], axis=1)
