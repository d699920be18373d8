"""Fitting a cube, cylinder or sphere to the points and the outline of one thing."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from core.arm.scene import SceneObject
from core.geometry import Floats
from core.perception.outline import grazing
from core.perception.solids import height_under, resting, surface
from core.site import Shape

SIZES_M = (0.015, 0.3)
_DAMPING = 4.0  # in points' worth: what fewer than that measure stays much as it was
_RAY_WEIGHT = 6.0  # likewise
_OFF_OUTLINE = 2.5  # pixels: an edge further off than this is that of something else
_ROUNDS = 6
_FEW = 25  # fewer points or rays than this have less of a say
_POSES: tuple[tuple[Shape, bool, int, float], ...] = (
    # Whether fallen, and how many headings to try within what turn.
    ("cube", False, 6, math.pi / 2),
    ("cylinder", False, 1, 0.0),
    ("sphere", False, 1, 0.0),
    ("cylinder", True, 8, math.pi),
)


@dataclass(frozen=True, eq=False)
class View:
    """What the camera measured of one thing."""

    points: Floats  # (n, 3)
    rays: Floats  # (m, 3), along its outline
    eye: Floats
    noise: float  # of the points
    pixel: float  # the width of one, there

    def errors(self, item: SceneObject) -> tuple[Floats, Floats, Floats, Floats]:
        """Of both kinds: each gap, its normal, its place from the centre, and its weight."""
        gaps, normals = surface(item, self.points)
        misses, sideways, grazed = grazing(item, self.eye, self.rays)
        off = np.abs(misses) / self.pixel
        weights = (  # Cauchy's, for strays
            1 / (1 + (gaps / (2 * self.noise)) ** 2),
            _RAY_WEIGHT * (off < _OFF_OUTLINE) / (1 + off**2),
        )
        offsets = np.vstack([self.points, grazed]) - item.position
        return np.append(gaps, misses), np.vstack([normals, sideways]), offsets, np.append(*weights)

    def cost(self, item: SceneObject) -> float:
        """About 1 from the points and 1 from the outline, for a true fit."""
        gaps = np.abs(surface(item, self.points)[0]) / self.noise
        misses = np.abs(grazing(item, self.eye, self.rays)[0]) / (0.35 * self.pixel)
        return float(sum((e.clip(max=3) ** 2).sum() / max(len(e), _FEW) for e in (gaps, misses)))


def refined(item: SceneObject, view: View) -> SceneObject:
    """Its spot, heading and size by Gauss-Newton. It stays on the surface that it rests on."""
    for _ in range(_ROUNDS):
        gaps, normals, offsets, weights = view.errors(item)
        (x, y, z), (along, across, up), half = offsets.T, normals.T, item.size / 2
        turning = (x * across - y * along) / half
        growing = (x * along + y * across + z * up - gaps) / half + up
        step = _step(np.array([along, across, turning, growing]), gaps, weights).tolist()
        size = min(max(item.size + 2 * step[3], SIZES_M[0] / 2), 2 * SIZES_M[1])
        spot = item.spot[0] + step[0], item.spot[1] + step[1]
        yaw = item.yaw + step[2] / half
        item = resting(replace(item, size=size), spot, item.bottom, yaw, item.fallen)
        if max(map(abs, step)) < view.pixel / 5:
            break
    return item


def shifted(item: SceneObject, view: View) -> SceneObject:
    """Its position alone, for what is in the air."""
    for _ in range(_ROUNDS):
        gaps, normals, _, weights = view.errors(item)
        step = _step(normals.T, gaps, weights)
        item = replace(item, position=tuple((item.position + step).tolist()))
        if np.abs(step).max() < view.pixel / 5:
            break
    return item


def candidates(view: View, others: list[SceneObject]) -> Iterator[SceneObject]:
    """The best fit of each shape, resting on the table or one of the others. They have no name."""
    points = view.points
    low, middle, high = np.percentile(points, (3, 50, 97), axis=0)
    towards = view.eye[:2] - middle[:2]
    heading = math.atan2(towards[1], towards[0])
    behind = middle[:2] - 0.2 * (high[2] - low[2]) * towards / np.linalg.norm(towards)
    base = height_under(SceneObject("", "cube", "", 0.0, (*behind, middle[2])), others)
    size = float(high[2] - base)
    if not (SIZES_M[0] <= size <= SIZES_M[1] and 0.4 < (high - low)[:2].max() / size < 1.7):
        return
    for shape, fallen, count, turn in _POSES:
        item = SceneObject("", shape, "", size, (0.0, 0.0, 0.0))
        yaws = (heading + turn * index / count for index in range(count))
        starts = (
            resting(item, _spot(points, towards, yaw, size), base, yaw, fallen) for yaw in yaws
        )
        best = refined(min(starts, key=view.cost), view)
        yield best if count > 1 else best.standing_at(best.spot, base)


def _spot(points: Floats, towards: Floats, yaw: float, size: float) -> tuple[float, float]:
    """Of the centre: half its size behind the two sides that are turned to the camera."""
    axes = np.array([[math.cos(yaw), math.sin(yaw)], [-math.sin(yaw), math.cos(yaw)]])
    axes[axes @ towards < 0] *= -1
    sides = np.sort(points[:, :2] @ axes.T, axis=0)[int(0.93 * len(points))]
    x, y = ((sides - size / 2) @ axes).tolist()
    return x, y


def _step(slopes: Floats, gaps: Floats, weights: Floats) -> Floats:
    weighted = slopes * weights
    stiffness = weighted @ slopes.T + _DAMPING * np.eye(len(slopes))
    return np.linalg.solve(stiffness, weighted @ gaps).astype(float)
