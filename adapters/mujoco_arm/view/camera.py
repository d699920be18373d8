"""Where the table is seen from, and how points in it map to pixels and back."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np

from core.arm.scene import Point, SceneObject, Spot
from core.geometry import Floats

Pixel: TypeAlias = tuple[float, float]

_LOOK_AT = (0.42, 0.0, 0.245)
_WITHIN_REACH_M = 1.0
_FIELD_OF_VIEW_DEG = 38.0
_NARROWEST_ASPECT = 1.1  # a narrower picture gets a wider lens, so that the table still fits


@dataclass(frozen=True)
class Camera:
    """Orbits the table, in MuJoCo's degrees. The default faces the arm, with -y on the left."""

    azimuth: float = 180.0
    elevation: float = -31.0
    distance: float = 1.66
    scale: float = 1.0  # of the distance and of the point looked at, for a smaller arm

    @property
    def look_at(self) -> Floats:
        return np.multiply(self.scale, _LOOK_AT)

    def orbited(self, across_deg: float, up_deg: float) -> "Camera":
        elevation = min(-3.0, max(-89.0, self.elevation - up_deg))
        return replace(self, azimuth=(self.azimuth + across_deg) % 360, elevation=elevation)

    def zoomed(self, factor: float) -> "Camera":
        return replace(self, distance=min(3.5, max(0.7, self.distance / factor)))

    @property
    def position(self) -> Floats:
        return np.asarray(self.look_at - self.scale * self.distance * self._axes[2])

    def project(self, point: Point, width: float, height: float) -> Pixel | None:
        """The pixel that shows this point. None if it is behind the camera."""
        right, up, ahead = self._axes @ (point - self.position)
        if ahead <= 0:
            return None
        scale = _focal_length(width, height) / ahead
        return width / 2 + right * scale, height / 2 - up * scale

    def pixels_per_m(self, point: Point, width: float, height: float) -> float:
        return _focal_length(width, height) / math.dist(point, self.position)

    def spot_at(self, pixel: Pixel, z: float, width: float, height: float) -> Spot | None:
        """Where this pixel meets the level plane at `z`. None if that is far from the table."""
        ray, position = self._ray(pixel, width, height), self.position
        if ray[2] >= 0:
            return None
        x, y, _ = position + ray * (z - position[2]) / ray[2]
        near = math.dist((x, y), self.look_at[:2]) < _WITHIN_REACH_M
        return (float(x), float(y)) if near else None

    def item_at(
        self, pixel: Pixel, items: Iterable[SceneObject], width: float, height: float
    ) -> SceneObject | None:
        """The object whose centre this pixel comes nearest to, if it is on one."""
        ray, position = self._ray(pixel, width, height), self.position

        def miss(item: SceneObject) -> float:
            return float(np.linalg.norm(np.cross(item.position - position, ray))) / item.size

        return min((item for item in items if miss(item) < 0.8), key=miss, default=None)

    def _ray(self, pixel: Pixel, width: float, height: float) -> Floats:
        x, y = pixel
        direction = np.array([x - width / 2, height / 2 - y, _focal_length(width, height)])
        unit: Floats = direction @ self._axes / np.linalg.norm(direction)
        return unit

    @property
    def _axes(self) -> Floats:
        """Rows: right, up and ahead."""
        azimuth, elevation = math.radians(self.azimuth), math.radians(self.elevation)
        level = np.array([math.cos(azimuth), math.sin(azimuth), 0.0])
        right = np.array([level[1], -level[0], 0.0])
        sky = np.array([0.0, 0.0, 1.0])
        cos, sin = math.cos(elevation), math.sin(elevation)
        return np.array([right, cos * sky - sin * level, cos * level + sin * sky])


def field_of_view_deg(width: float, height: float) -> float:
    """From the top of the picture to its bottom."""
    return math.degrees(2 * math.atan(height / 2 / _focal_length(width, height)))


def _focal_length(width: float, height: float) -> float:
    return (
        min(height, width / _NARROWEST_ASPECT) / 2 / math.tan(math.radians(_FIELD_OF_VIEW_DEG / 2))
    )
