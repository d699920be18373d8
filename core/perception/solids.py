"""Cubes, cylinders and spheres as a camera meets them."""

import itertools
import math
from dataclasses import replace

import numpy as np

from core.arm.scene import SceneObject, Spot
from core.geometry import Floats
from core.perception.camera import Calibration, Reals, Window

BOX_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


def surface(item: SceneObject, points: Reals) -> tuple[Floats, Floats]:
    """The signed distances of points (n, 3) from it, and the outward normals nearest to them."""
    local = item.rotation.T @ (points - item.position).T
    if item.shape == "sphere":
        lengths = np.sqrt((local**2).sum(axis=0)) + 1e-9
        return lengths - item.size / 2, (item.rotation @ local / lengths).T
    reach, ways = np.abs(local), np.sign(local)
    if item.shape == "cylinder":
        reach[0], reach[1] = np.hypot(local[0], local[1]) + 1e-9, -1.0
        ways[:2] = local[:2] / reach[0]
    beyond = reach - item.size / 2
    most = beyond.max(axis=0)
    shares = np.where(most > 0, np.maximum(beyond, 0), beyond == most)
    lengths = np.sqrt((shares**2).sum(axis=0))
    if item.shape == "cylinder":
        shares[1] = shares[0]
    return np.where(most > 0, lengths, most), (item.rotation @ (ways * shares / lengths)).T


def cast(item: SceneObject, calibration: Calibration) -> tuple[Window, Floats]:
    """The depth at which each ray of a window around it meets it; infinite for a miss."""
    half = item.size / 2
    window = calibration.window(corners(item))
    rays = calibration.rays[:, *window]
    ways = item.rotation.T @ rays.reshape(3, -1)
    start = (calibration.position - item.position) @ item.rotation
    curved = {"cube": 0, "cylinder": 2, "sphere": 3}[item.shape]  # how many of its axes
    with np.errstate(divide="ignore", invalid="ignore"):
        middles, spans = -start[curved:, None] / ways[curved:], half / np.abs(ways[curved:])
        enters = (middles - spans).max(axis=0, initial=0.0)
        leaves = (middles + spans).min(axis=0, initial=np.inf)
        if curved:
            start, ways = start[:curved], ways[:curved]
            squares = (ways**2).sum(axis=0)
            middle = -(start @ ways) / squares
            span = np.sqrt(middle**2 - (start @ start - half**2) / squares)
            enters, leaves = np.maximum(enters, middle - span), np.minimum(leaves, middle + span)
    return window, np.where(enters < leaves, enters, np.inf).reshape(rays.shape[1:])


def corners(item: SceneObject) -> Floats:
    """Of the cube that holds it."""
    points: Floats = BOX_CORNERS @ item.rotation.T * item.size / 2 + item.position
    return points


def resting(item: SceneObject, spot: Spot, height: float, yaw: float, fallen: bool) -> SceneObject:
    """On a surface at `height`: upright, or on its side with its length along `yaw`."""
    item = item.standing_at(spot, height, yaw)
    if not fallen:
        return item
    cos, sin = (math.sqrt(0.5) * turn(yaw / 2) for turn in (math.cos, math.sin))
    return replace(item, quaternion=(cos, -sin, cos, sin))


def height_under(item: SceneObject, others: list[SceneObject]) -> float:
    """Of the highest surface below its centre."""
    tops = (
        other.top
        for other in others
        if other.top < item.position[2] and math.dist(other.spot, item.spot) < 0.6 * other.size
    )
    return max(tops, default=0.0)
