"""The Franka Panda, with its hand and its table."""

import math

import numpy as np

from core.arm.panda_planning import PLANNING
from core.arm.panda_spheres import SPHERES
from core.arm.robot_model import (
    EndEffector,
    Finger,
    Foot,
    Joint,
    Origin,
    RobotModel,
    TableTop,
    Workspace,
)
from core.geometry import Floats, wrap_angle

HAND_TO_TOOL = 0.1034

_SHOULDER_Z, _UPPER_ARM, _ELBOW, _FOREARM, _WRIST = 0.333, 0.316, 0.0825, 0.384, 0.088
_FLANGE_TO_TOOL = 0.107 + HAND_TO_TOOL
_QUARTER = math.pi / 2
_IS_FINGER = SPHERES[:, 0] == 9
_FINGER = SPHERES[_IS_FINGER, 1:]


def _upright_posture(pose: Floats) -> Floats | None:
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


PANDA = RobotModel(
    name="panda",
    joints=(
        Joint(Origin((0, 0, _SHOULDER_Z), (0, 0, 0)), -2.8973, 2.8973, 2.175),
        Joint(Origin((0, 0, 0), (-_QUARTER, 0, 0)), -1.7628, 1.7628, 2.175),
        Joint(Origin((0, -_UPPER_ARM, 0), (_QUARTER, 0, 0)), -2.8973, 2.8973, 2.175),
        Joint(Origin((_ELBOW, 0, 0), (_QUARTER, 0, 0)), -3.0718, -0.0698, 2.175),
        Joint(Origin((-_ELBOW, _FOREARM, 0), (-_QUARTER, 0, 0)), -2.8973, 2.8973, 2.61),
        Joint(Origin((0, 0, 0), (_QUARTER, 0, 0)), -0.0175, 3.7525, 2.61),
        Joint(Origin((_WRIST, 0, 0), (_QUARTER, 0, 0)), -2.8973, 2.8973, 2.61),
    ),
    spheres=SPHERES[~_IS_FINGER],
    foot=Foot(last_link=2, hit_by=6, radius=0.2),
    gripper=EndEffector(
        origin=Origin((0, 0, _FLANGE_TO_TOOL), (0, 0, -math.pi / 4)),
        fingers=(Finger(_FINGER, 0.5), Finger(_FINGER * [-1, -1, 1, 1], -0.5)),
        max_opening=0.08,
        max_width=0.075,
        max_payload_kg=3.0,
        max_miss=(0.01, 0.006, 0.035),
    ),
    workspace=Workspace(min_reach=0.25, max_reach=0.75, max_height=0.8),
    table_top=TableTop(back=0.25, front=0.75, half_width=0.45),
    upright_posture=_upright_posture,
    planning=PLANNING,
)
