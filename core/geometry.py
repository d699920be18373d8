"""Poses in the plane, and paths, in metres and radians."""

import math
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]


def wrap_angle(angle: float) -> float:
    """The same direction, from -pi to pi."""
    return (angle + math.pi) % math.tau - math.pi


def path_lengths(points: Floats) -> Floats:
    """Along the points (n, d), the distance from the first to each."""
    return np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))


def interpolate(wanted: Floats, given: Floats, rows: Floats) -> Floats:
    """Linearly, the rows at the `wanted` positions, from the rows (n, d) at the `given` ones."""
    return np.column_stack([np.interp(wanted, given, column) for column in rows.T])


@dataclass(frozen=True)
class Pose:
    x: float
    y: float
    yaw: float = 0.0

    def distance_to(self, x: float, y: float) -> float:
        return math.hypot(x - self.x, y - self.y)

    def to_parent(self, points: Floats) -> Floats:
        """Points (n, 2) given in this pose's frame, in the frame that the pose is given in."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.asarray(points @ np.array([[cos, sin], [-sin, cos]]) + np.array([self.x, self.y]))

    def to_local(self, points: Floats) -> Floats:
        """The inverse of `to_parent`."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return np.asarray(
            (points - np.array([self.x, self.y])) @ np.array([[cos, -sin], [sin, cos]])
        )

    def compose(self, child: "Pose") -> "Pose":
        """A pose given in this pose's frame, in the frame that this pose is given in."""
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(
            self.x + cos * child.x - sin * child.y,
            self.y + sin * child.x + cos * child.y,
            wrap_angle(self.yaw + child.yaw),
        )

    def inverse(self) -> "Pose":
        cos, sin = math.cos(self.yaw), math.sin(self.yaw)
        return Pose(-cos * self.x - sin * self.y, sin * self.x - cos * self.y, -self.yaw)
