"""A hand or a mug for the simulated camera to see. They are made of boxes, and have no physics."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.transform import Rotation

from adapters.mujoco_arm.view.colors import Rgb
from core.arm.robot_model import TableTop
from core.geometry import Floats
from core.site import Intruder

HAND_SPEED = 1.0
_HAND_FROM_M = 0.2  # beyond the table's edge
_SKIN, _SLEEVE, _CHINA = (214, 160, 130), (60, 72, 104), (232, 228, 214)
# Centre, then half of each side. The fingertips are at the origin, and the arm runs along x.
_HAND = (
    *(((0.04, y, 0.0), (0.04, 0.008, 0.008), _SKIN) for y in (-0.03, -0.01, 0.01, 0.03)),
    ((0.11, 0.056, 0.0), (0.03, 0.01, 0.009), _SKIN),
    ((0.13, 0.0, 0.0), (0.05, 0.042, 0.014), _SKIN),
    ((0.23, 0.0, 0.01), (0.05, 0.03, 0.02), _SKIN),
    ((0.48, 0.0, 0.02), (0.2, 0.04, 0.035), _SLEEVE),
)
_MUG_RADIUS, _MUG_HEIGHT, _MUG_SIDES = 0.04, 0.095, 10


@dataclass(frozen=True, eq=False)
class Box:
    position: Floats
    rotation: Floats
    halves: tuple[float, float, float]
    rgb: Rgb


def boxes(intruder: Intruder, top: TableTop, since_s: float) -> list[Box]:
    """A mug is simply there. A hand reaches in over the nearest of the front and the sides."""
    x, y = intruder.x, intruder.y
    if intruder.kind == "mug":
        half = _MUG_HEIGHT / 2
        wall = (0.003, _MUG_RADIUS * math.tan(math.pi / _MUG_SIDES), half)
        turns = [_turn(math.tau * side / _MUG_SIDES) for side in range(_MUG_SIDES)]
        return [
            *(Box((x, y, half) + _MUG_RADIUS * turn[:, 0], turn, wall, _CHINA) for turn in turns),
            Box(
                np.array([x, y + _MUG_RADIUS + 0.014, half]),
                np.eye(3),
                (0.005, 0.014, 0.03),
                _CHINA,
            ),
        ]
    edges = {0.0: top.front - x, math.pi / 2: top.half_width - y, -math.pi / 2: top.half_width + y}
    heading = min(edges, key=edges.__getitem__)
    turn = _turn(heading)
    to_go = max(edges[heading] + _HAND_FROM_M - HAND_SPEED * since_s, 0.0)
    tips = (x, y, intruder.z) + to_go * turn[:, 0]
    return [Box(tips + turn @ centre, turn, halves, rgb) for centre, halves, rgb in _HAND]


def _turn(yaw: float) -> Floats:
    return Rotation.from_euler("z", yaw).as_matrix()
