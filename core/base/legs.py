"""Builds the three kinds of leg, and finds how far along one the base is."""

import math

import numpy as np

from core.base.route import STEP_M, STEP_RAD, Leg
from core.geometry import Floats, Pose, interpolate, wrap_angle

_SEARCH_POSES = 40


def turn_leg(start: Pose, angle: float) -> Leg:
    count = math.ceil(abs(angle) / STEP_RAD) + 1
    ends = [start.x, start.y, start.yaw], [start.x, start.y, start.yaw + angle]
    return Leg("turn", np.linspace(*ends, max(count, 2)))


def straight_leg(start: Pose, distance: float, curvature: float = 0.0) -> Leg:
    """Backwards for a negative distance. With a slight curvature it bears left or right."""
    along = np.linspace(0.0, distance, max(math.ceil(abs(distance) / STEP_M) + 1, 2))
    turned = curvature * along
    chords = along * np.sinc(turned / math.tau)
    points = start.to_parent(
        chords[:, None] * np.stack([np.cos(turned / 2), np.sin(turned / 2)], 1)
    )
    poses = np.column_stack([points, start.yaw + turned])
    return Leg("forward" if distance >= 0 else "reverse", poses)


def retraced(leg: Leg) -> Leg:
    """A forward or reverse leg, driven from its end to its start."""
    return Leg("forward" if leg.kind == "reverse" else "reverse", leg.poses[::-1].copy())


def curve_leg(points: Floats) -> Leg:
    """Forwards along closely spaced points (n, 2), facing the way."""
    tangent = np.gradient(points, axis=0)
    poses = np.column_stack([points, np.unwrap(np.arctan2(tangent[:, 1], tangent[:, 0]))])
    steps = np.diff(poses, axis=0)
    effort = np.maximum(np.hypot(steps[:, 0], steps[:, 1]) / STEP_M, abs(steps[:, 2]) / STEP_RAD)
    along = np.concatenate([[0.0], np.cumsum(effort)])
    wanted = np.linspace(0, along[-1], max(math.ceil(along[-1]) + 1, 2))
    return Leg("forward", interpolate(wanted, along, poses))


def progress(leg: Leg, index: int, pose: Pose) -> int:
    """The pose of the leg that the base is at. It never runs back, nor far ahead of `index`."""
    ahead = leg.poses[index : index + _SEARCH_POSES]
    if leg.kind == "turn":
        misfit = np.abs((ahead[:, 2] - pose.yaw + math.pi) % math.tau - math.pi)
    else:
        misfit = np.hypot(ahead[:, 0] - pose.x, ahead[:, 1] - pose.y)
    return index + int(misfit.argmin())


def angle_to(pose: Pose, yaw: float) -> float:
    return wrap_angle(yaw - pose.yaw)
