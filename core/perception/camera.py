"""A camera's pictures, and how their pixels map to the table's frame."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.geometry import Floats

Pixels: TypeAlias = NDArray[np.uint8]  # (height, width, 3): red, green, blue
Depths: TypeAlias = NDArray[np.float32]  # along the optical axis; 0 where there is no reading
Reals: TypeAlias = Floats | Depths
Mask: TypeAlias = NDArray[np.bool_]
Indices: TypeAlias = NDArray[np.intp]
Window: TypeAlias = tuple[slice, slice]

_NOISE_AT_1_M, _LEAST_NOISE = 0.0025, 0.001


@dataclass(frozen=True, eq=False)
class Frame:
    color: Pixels
    depth: Depths | None  # None from a webcam
    age_s: float  # when it was handed over

    @property
    def size(self) -> tuple[int, int]:
        return self.color.shape[1], self.color.shape[0]

    def shrunk(self, step: int) -> "Frame":
        depth = None if self.depth is None else self.depth[::step, ::step].copy()
        return Frame(self.color[::step, ::step].copy(), depth, self.age_s)


class Camera(Protocol):
    @property
    def trouble(self) -> str | None:
        """Why it gives no frames, if it knows."""

    def take(self) -> Frame | None:
        """The newest frame, unless it has been taken already. Never blocks."""


@dataclass(frozen=True, eq=False)
class Calibration:
    """A pinhole camera. Its own frame has x to the right, y down and z ahead."""

    width: int
    height: int
    matrix: Floats  # (3, 3): focal lengths and the centre, in pixels
    pose: Floats  # in the table's frame
    error_m: float  # of a position on the table

    @property
    def position(self) -> Floats:
        return self.pose[:3, 3]

    @cached_property
    def rays(self) -> Depths:
        """(3, height, width): for each pixel, the step along its ray for a metre of depth."""
        rows, columns = np.indices((self.height, self.width))
        pixels = np.array([columns, rows, np.ones_like(rows)])
        turn = self.pose[:3, :3] @ np.linalg.inv(self.matrix)
        return np.tensordot(turn, pixels, 1).astype(np.float32)

    def shrunk(self, step: int) -> "Calibration":
        """For every `step`th pixel."""
        width, height = (math.ceil(size / step) for size in (self.width, self.height))
        return replace(self, width=width, height=height, matrix=self.matrix / [[step], [step], [1]])

    def rays_through(self, pixels: Floats) -> Floats:
        """(n, 3), from columns and rows that need not be whole."""
        turn = self.pose[:3, :3] @ np.linalg.inv(self.matrix)
        rays: Floats = np.column_stack([pixels, np.ones(len(pixels))]) @ turn.T
        return rays

    def points(self, pixels: Indices, depths: Depths) -> Depths:
        """(n, 3), from pixels counted row by row."""
        rays = self.rays.reshape(3, -1).take(pixels, axis=1)
        points: Depths = (rays * depths + self.position.astype(np.float32)[:, None]).T
        return points

    def project(self, points: Reals) -> Floats:
        """(n, 3): column, row and depth."""
        seen: Floats = (points - self.position) @ self.pose[:3, :3] @ self.matrix.T
        seen[:, :2] /= np.maximum(seen[:, 2:], 1e-3)
        return seen

    def window(self, corners: Reals) -> Window:
        """The part of the picture that holds all that lies between these points."""
        seen = self.project(corners)[:, :2]
        left, top = (max(int(value), 0) for value in seen.min(axis=0).tolist())
        right, bottom = (max(int(value) + 2, 0) for value in seen.max(axis=0).tolist())
        return slice(top, bottom), slice(left, right)

    def depths_between(self, low: Floats, high: Floats) -> tuple[Depths, Depths]:
        """For each pixel, where its ray enters and leaves the box with these corners."""
        with np.errstate(divide="ignore", invalid="ignore"):
            offsets = (np.array([low, high]) - self.position).astype(np.float32)
            ends = offsets[..., None, None] / self.rays
        enters, leaves = np.fmin(*ends).max(axis=0), np.fmax(*ends).min(axis=0)
        return np.maximum(enters, 1e-3), leaves


def depth_noise(depth: float) -> float:
    """The standard deviation that a stereo depth camera is taken to have."""
    return max(_NOISE_AT_1_M * depth**2, _LEAST_NOISE)
