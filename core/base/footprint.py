"""The base's outline, at many poses at once."""

import math
from functools import lru_cache

import numpy as np
import shapely
from numpy.typing import NDArray

from core.geometry import Floats
from core.limits import BaseLimits, Polygon

_DIRECTIONS = 16


def in_body_frames(poses: Floats, points: Floats) -> tuple[Floats, Floats]:
    """How far ahead of, and left of, each pose (n, 3) each point (m, 2) lies. Both are (n, m)."""
    dx = points[:, 0] - poses[:, :1]
    dy = points[:, 1] - poses[:, 1:2]
    cos, sin = np.cos(poses[:, 2:]), np.sin(poses[:, 2:])
    return cos * dx + sin * dy, cos * dy - sin * dx


def body_distance(ahead: Floats, left: Floats, limits: BaseLimits) -> Floats:
    """From the body's edge to points in its frame. Negative inside it."""
    if limits.footprint:
        normals, reaches = _tangents(limits.footprint)
        beyond = np.tensordot(normals, np.stack([ahead, left]), 1)
        return np.asarray((beyond.T - reaches).T.max(axis=0))
    along = np.abs(ahead) - limits.length / 2
    across = np.abs(left) - limits.width / 2
    outside = np.hypot(np.maximum(along, 0.0), np.maximum(across, 0.0))
    distance: Floats = outside + np.minimum(np.maximum(along, across), 0.0)
    return distance


def outlines(poses: Floats, limits: BaseLimits) -> NDArray[np.object_]:
    ahead, left = np.array(limits.outline).T
    cos, sin = np.cos(poses[:, 2:]), np.sin(poses[:, 2:])
    x = poses[:, :1] + cos * ahead - sin * left
    y = poses[:, 1:2] + sin * ahead + cos * left
    return np.asarray(shapely.polygons(np.stack([x, y], axis=-1)))


@lru_cache(maxsize=4)
def _tangents(footprint: Polygon) -> tuple[Floats, Floats]:
    """Lines that touch a convex outline: along each edge, and at even angles round its corners.

    The distance past the furthest of them is the distance to the outline, or up to 2% less.
    """
    corners = np.array(footprint)
    edges = np.roll(corners, -1, axis=0) - corners
    even = np.linspace(0, math.tau, _DIRECTIONS, endpoint=False)
    angles = np.concatenate([np.arctan2(-edges[:, 0], edges[:, 1]), even])
    normals = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return normals, (normals @ corners.T).max(axis=1)
