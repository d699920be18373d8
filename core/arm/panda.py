"""The Franka Panda's kinematics and limits.

The tool frame lies between the fingertips: z points out of the hand, and the fingers slide
along y. A pose is a 4 x 4 matrix in the table's frame.
"""

import math

import numpy as np

from core.geometry import Floats, wrap_angle

LOWER = np.array([-2.8973, -1.7628, -2.8973, -3.0718, -2.8973, -0.0175, -2.8973])
UPPER = np.array([2.8973, 1.7628, 2.8973, -0.0698, 2.8973, 3.7525, 2.8973])
MAX_SPEEDS = np.array([2.175, 2.175, 2.175, 2.175, 2.61, 2.61, 2.61])  # rad/s
MAX_OPENING = 0.08
MAX_WIDTH = 0.075  # of what it grips
MAX_PAYLOAD_KG = 3.0
MIN_REACH, MAX_REACH = 0.25, 0.75  # from the foot, along the table
MAX_HEIGHT = 0.8
HAND_TO_TOOL = 0.1034

TOOL = 8  # its index among the frames, after links 0 to 7

_SHOULDER_Z, _UPPER_ARM, _ELBOW, _FOREARM, _WRIST = 0.333, 0.316, 0.0825, 0.384, 0.088
_FLANGE_TO_TOOL = 0.107 + HAND_TO_TOOL

# Modified Denavit-Hartenberg parameters. The last row is the fixed step to the tool.
_A = np.array([0, 0, 0, _ELBOW, -_ELBOW, 0, _WRIST, 0])
_D = np.array([_SHOULDER_Z, 0, _UPPER_ARM, 0, _FOREARM, 0, 0, _FLANGE_TO_TOOL])
_ALPHA = np.array([0, -1, 1, 1, -1, 1, 1, 0]) * math.pi / 2
_COS, _SIN = np.cos(_ALPHA), np.sin(_ALPHA)


def link_frames(joints: Floats) -> Floats:
    """For joint angles (n, 7), the poses (n, 9, 4, 4) of links 0 to 7 and the tool."""
    angles = np.column_stack([joints, np.full(len(joints), -math.pi / 4)])
    cos, sin = np.cos(angles), np.sin(angles)
    frames = np.zeros((len(joints), TOOL + 1, 4, 4))
    frames[:, 0] = np.eye(4)
    steps = frames[:, 1:]
    steps[..., 0, 0], steps[..., 0, 1] = cos, -sin
    steps[..., 1, 0], steps[..., 1, 1], steps[..., 1, 2] = sin * _COS, cos * _COS, -_SIN
    steps[..., 2, 0], steps[..., 2, 1], steps[..., 2, 2] = sin * _SIN, cos * _SIN, _COS
    steps[..., 3] = np.column_stack([_A, -_SIN * _D, _COS * _D, np.ones(TOOL)])
    for link in range(2, TOOL + 1):
        frames[:, link] = frames[:, link - 1] @ frames[:, link]
    return frames


def tool_pose(joints: Floats) -> Floats:
    pose: Floats = link_frames(joints[None])[0, TOOL]
    return pose


def tool_points(joints: Floats) -> Floats:
    return link_frames(joints)[:, TOOL, :3, 3]


def pointing_down(point: Floats | tuple[float, ...], yaw: float) -> Floats:
    """The tool's pose at a point, with its x axis heading along `yaw`."""
    cos, sin = math.cos(yaw), math.sin(yaw)
    x, y, z = point
    return np.array([[cos, sin, 0, x], [sin, -cos, 0, y], [0, 0, -1, z], [0, 0, 0, 1]])


def upright_posture(pose: Floats) -> Floats | None:
    """Joint angles, in closed form, that point the tool down with the arm in a vertical plane.

    Any blend of two such postures also points straight down, which is what keeps a load upright.
    None where the arm cannot span the distance; joint limits are not applied.
    """
    x, y, z = pose[:3, 3]
    out, up = math.hypot(x, y) - _WRIST, z + _FLANGE_TO_TOOL - _SHOULDER_Z
    span, upper, fore = (
        math.hypot(out, up),
        math.hypot(_UPPER_ARM, _ELBOW),
        math.hypot(_FOREARM, _ELBOW),
    )
    if not fore - upper < span < fore + upper:
        return None
    at_shoulder = math.acos((upper**2 + span**2 - fore**2) / (2 * upper * span))
    at_elbow = math.acos((upper**2 + fore**2 - span**2) / (2 * upper * fore))
    upper_bend, fore_bend = math.atan2(_ELBOW, _UPPER_ARM), math.atan2(_ELBOW, _FOREARM)
    base = math.atan2(y, x)
    shoulder = math.atan2(out, up) - at_shoulder - upper_bend
    elbow = at_elbow - math.pi - upper_bend - fore_bend
    wrist = wrap_angle(base - math.atan2(pose[1, 0], pose[0, 0]) + math.pi / 4)
    return np.array([base, shoulder, 0.0, elbow, 0.0, shoulder - elbow, wrist])


def within_limits(joints: Floats, margin: float = 0.0) -> bool:
    return bool(np.all((joints >= LOWER + margin) & (joints <= UPPER - margin)))
