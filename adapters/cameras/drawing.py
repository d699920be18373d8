"""Ray casting without a graphics driver: a picture of colour and depth, free of noise."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.spatial import ConvexHull

from adapters.mujoco_arm.view.colors import Rgb
from core.arm.robot_model import TableTop
from core.arm.scene import SceneObject
from core.geometry import Floats
from core.perception.camera import Calibration, Depths, Mask, Pixels, Window
from core.perception.solids import cast, surface

_TABLE, _FLOOR = (196, 178, 150), (74, 78, 86)
_FLOOR_Z, _FURTHEST_M = -0.4, 4.0
_LIGHT, _AMBIENT = np.array([0.42, -0.25, 0.87]), 0.68
_MOST_CORNERS = 36


@dataclass(frozen=True, eq=False)
class Hull:
    """A convex solid in its own frame."""

    corners: Floats
    planes: Floats  # (n, 4): inside, `point @ plane[:3] + plane[3]` is negative for all
    rgb: Rgb

    @classmethod
    def of(cls, points: Floats, rgb: Rgb) -> Self:
        """Of a fine mesh, only the points that stick out furthest are kept."""
        if len(points) > _MOST_CORNERS:
            points = points[np.unique((points @ directions(_MOST_CORNERS).T).argmax(axis=0))]
        return cls(points, np.unique(ConvexHull(points).equations.round(6), axis=0), rgb)


def directions(count: int) -> Floats:
    """Spread evenly over a sphere."""
    heights, turns = np.linspace(-1, 1, count), np.arange(count) * np.pi * (3 - np.sqrt(5))
    across = np.sqrt(1 - heights**2)
    return np.column_stack([across * np.cos(turns), across * np.sin(turns), heights])


@dataclass(eq=False)
class Drawing:
    lens: Calibration
    color: Pixels
    depth: Depths

    @classmethod
    def of_table(cls, lens: Calibration, top: TableTop) -> Self:
        back, left, front, right = top.bounds
        enters, leaves = lens.depths_between(
            np.array([back, left, -0.04]), np.array([front, right, 0])
        )
        floor = (_FLOOR_Z - lens.position[2]) / np.minimum(lens.rays[2], -1e-3)
        table = enters < leaves
        color = np.where(table[..., None], _TABLE, _FLOOR).astype(np.uint8)
        return cls(
            lens, color, np.where(table, enters, np.minimum(floor, _FURTHEST_M)).astype(np.float32)
        )

    def copy(self) -> "Drawing":
        return Drawing(self.lens, self.color.copy(), self.depth.copy())

    def add_object(self, item: SceneObject, rgb: Rgb) -> None:
        window, depths = cast(item, self.lens)
        nearest = depths < self.depth[window]
        points = self.lens.rays[:, *window][:, nearest].T * depths[nearest, None]
        normals = surface(item, points + self.lens.position)[1]
        self._paint(window, nearest, depths[nearest], _shaded(normals, rgb))

    def add_hull(self, hull: Hull, position: Floats, rotation: Floats) -> None:
        window = self.lens.window(hull.corners @ rotation.T + position)
        normals = hull.planes[:, :3] @ rotation.T
        away = normals @ (self.lens.position - position) + hull.planes[:, 3]
        front = away > 0
        rays = self.lens.rays[:, *window]
        if not (rays.size and front.any()):
            return
        # The inverse of the depth at which a ray meets a plane is linear in the ray.
        slopes = (-normals / np.where(away, away, -1e-9)[:, None]).astype(np.float32)
        shape, rays = rays.shape[1:], rays.reshape(3, -1)
        fronts = slopes[front] @ rays
        enters, leaves = fronts.min(axis=0), (slopes[~front] @ rays).max(axis=0, initial=0)
        nearest = (enters > leaves) & (enters * self.depth[window].ravel() > 1)
        colors = _shaded(normals[front], hull.rgb)[fronts.T[nearest].argmin(axis=1)]
        self._paint(window, nearest.reshape(shape), 1 / enters[nearest], colors)

    def _paint(self, window: Window, where: Mask, depths: Floats, colors: Pixels) -> None:
        self.depth[window][where], self.color[window][where] = depths, colors


def _shaded(normals: Floats, rgb: Rgb) -> Pixels:
    light = _AMBIENT + (1 - _AMBIENT) * np.maximum(normals @ _LIGHT, 0)
    return np.outer(light, rgb).astype(np.uint8)
