"""The SO-101 follower arm, with its one moving jaw and its table.

The figures are those of its makers' model: The Robot Studio's SO-ARM100, `so101_new_calib.xml`,
under the Apache License 2.0. Each joint's zero is the middle of its range, as LeRobot has it.
"""

import math

import numpy as np

from core.arm.robot_model import (
    EndEffector,
    Finger,
    Foot,
    Jaw,
    Joint,
    Origin,
    RobotModel,
    TableTop,
    Workspace,
)
from core.arm.so101_planning import PLANNING
from core.arm.so101_spheres import SPHERES
from core.geometry import Floats, wrap_angle

SOLE = 0.0024  # the makers' origin lies this far above what the foot stands on

_PAN = 0.038835, 0.0624 + SOLE  # out from the origin, and up
_SHOULDER = 0.030399, 0.0542  # each from the joint before, with all joints at zero
_UPPER_ARM = 0.028, 0.11257
_FOREARM = 0.1349, 0.0052
_WRIST, _HAND = 0.0611, 0.098127
_ROLL_SQUARE = 0.04868  # the roll at which the jaws open in the arm's plane
_WRIST_LIMIT = 1.658
_SPEED = 1.5  # rad/s, a third of what an STS3215 does without load
_QUARTER = math.pi / 2
_LEANS = np.radians(np.arange(0, 91, 1.5)).tolist()
_SPARE = 0.03  # rad that a leaning posture leaves the wrist

JAW = Jaw(SPHERES[SPHERES[:, 0] == 8, 1:], hinge=(0.0202, -0.0747), pad_y=0.0079, fixed_y=-0.0079)


def _posture(pose: Floats, lean: float = 0.0) -> Floats | None:
    """The hand stays in the arm's plane, `lean` further outwards than the pose has it."""
    x, y, z = pose[:3, 3].tolist()
    heading = math.atan2(y, x - _PAN[0])
    cos, sin = math.cos(heading), math.sin(heading)
    pitch = math.atan2(-pose[2, 2], cos * pose[0, 2] + sin * pose[1, 2]) - lean
    out = math.hypot(x - _PAN[0], y) - _SHOULDER[0] - (_WRIST + _HAND) * math.cos(pitch)
    up = z - _PAN[1] - _SHOULDER[1] + (_WRIST + _HAND) * math.sin(pitch)
    span, upper, fore = math.hypot(out, up), math.hypot(*_UPPER_ARM), math.hypot(*_FOREARM)
    if not fore - upper < span < fore + upper:
        return None
    at_shoulder = math.acos((upper**2 + span**2 - fore**2) / (2 * upper * span))
    at_wrist = math.acos((fore**2 + span**2 - upper**2) / (2 * fore * span))
    rise = math.atan2(up, out)
    shoulder = math.atan2(_UPPER_ARM[1], _UPPER_ARM[0]) - rise - at_shoulder
    forearm = math.atan2(_FOREARM[1], _FOREARM[0]) - rise + at_wrist
    over = (cos * math.sin(pitch), sin * math.sin(pitch), math.cos(pitch))
    roll = math.atan2(-pose[:3, 0] @ over, pose[:3, 0] @ (-sin, cos, 0.0)) + _ROLL_SQUARE
    return np.array([-heading, shoulder, forearm - shoulder, pitch - forearm, wrap_angle(roll)])


def _nearest_posture(pose: Floats) -> Floats | None:
    postures = (_posture(pose, lean) for lean in _LEANS)
    return next((p for p in postures if p is not None and p[3] <= _WRIST_LIMIT - _SPARE), None)


SO101 = RobotModel(
    name="so101",
    joints=(
        Joint(Origin((_PAN[0], 0, _PAN[1]), (math.pi, 0, 0)), -1.9198, 1.9198, _SPEED),
        Joint(Origin((_SHOULDER[0], 0, -_SHOULDER[1]), (_QUARTER, 0, 0)), -1.7453, 1.7453, _SPEED),
        Joint(Origin((_UPPER_ARM[0], -_UPPER_ARM[1], 0), (0, 0, 0)), -1.69, 1.69, _SPEED),
        Joint(
            Origin((_FOREARM[0], -_FOREARM[1], 0), (0, 0, 0)), -_WRIST_LIMIT, _WRIST_LIMIT, _SPEED
        ),
        Joint(Origin((_WRIST, 0, 0), (0, -_QUARTER, 0)), -2.7438, 2.8412, _SPEED),
    ),
    spheres=SPHERES[SPHERES[:, 0] <= 6],
    foot=Foot(last_link=2, hit_by=4, radius=0.16),
    gripper=EndEffector(
        origin=Origin((0, 0, -_HAND), (math.pi, 0, -_ROLL_SQUARE)),
        fingers=(Finger(SPHERES[SPHERES[:, 0] == 7, 1:], 0.0), JAW),
        max_opening=0.07,
        max_width=0.05,
        max_payload_kg=0.2,
        max_miss=(0.01, 0.008, 0.02),
        fixed_jaw=JAW.fixed_y,
    ),
    workspace=Workspace(min_reach=0.12, max_reach=0.32, max_height=0.25),
    table_top=TableTop(back=0.1, front=0.34, half_width=0.27),
    upright_posture=_posture,
    nearest_posture=_nearest_posture,
    planning=PLANNING,
)
