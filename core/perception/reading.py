"""What is made of one frame, whichever kind of camera it came from."""

from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from core.arm.robot_model import RobotModel
from core.arm.scene import SceneObject
from core.geometry import Floats
from core.perception.camera import Calibration, Depths, Frame, Mask
from core.perception.colors import Rgb

COVERED = "the camera is covered, or it is too dark"
KNOCKED = "the camera has moved since it was calibrated"
DARK = 12  # of 255
ARM_SLACK_M = 0.011  # around its spheres, for joints whose zeros are a degree out
VAGUE_M = 0.008  # with more uncertainty than this, an object has to be found afresh
_STEADY_M = 0.004
_BESIDE = 0.1  # how far past the table's sides and front is watched, as a share of its width


@dataclass(frozen=True)
class Sighting:
    item: SceneObject
    rgb: Rgb
    in_view: float = 1.0  # the share of it


@dataclass(frozen=True, eq=False)
class Cluster:
    points: Floats  # (n, 3)
    rgb: Rgb


@dataclass(frozen=True, eq=False)
class Expectation:
    """All that is known, besides the picture, of the moment that it was taken."""

    objects: tuple[Sighting, ...]  # as earlier pictures had them
    load: Sighting | None
    arm: Floats  # (n, 4): centres and radii of its spheres, by its joint angles
    blur: Floats  # (n,): how far each moved in the time that the moment is uncertain by

    @property
    def steady(self) -> bool:
        """Whether the hand was slow enough for the picture to show where in it the load is."""
        return bool(self.blur[-1] < _STEADY_M)


NOTHING_EXPECTED = Expectation((), None, np.empty((0, 4)), np.empty(0))


@dataclass(eq=False)
class Reading:
    """An expected object that is neither seen nor gone is hidden."""

    fault: str | None = None
    seen: dict[str, SceneObject] = field(default_factory=dict)
    gone: set[str] = field(default_factory=set)
    found: list[Sighting] = field(default_factory=list)  # not expected, and so without a name
    unknown: list[Cluster] = field(default_factory=list)
    free: Depths | None = None  # how far along each ray is known to be free; 0 if not at all
    strange: Mask | None = None  # the pixels of what is unknown


class Reader(Protocol):
    def read(self, frame: Frame, expected: Expectation) -> Reading: ...


def over_table(model: RobotModel, calibration: Calibration) -> Mask:
    """The pixels that show the table when it is bare."""
    back, left, front, right = model.table_top.bounds
    enters, leaves = calibration.depths_between(
        np.array([back, left, -1e-3]), np.array([front, right, 0.0])
    )
    return enters < leaves


def watched(model: RobotModel) -> tuple[Floats, Floats]:
    """The corners of the box over the table in which anything counts."""
    top = model.table_top
    beside = 2 * top.half_width * _BESIDE
    wide = top.half_width + beside
    return np.array([top.back, -wide, 0.0]), np.array(
        [top.front + beside, wide, model.workspace.max_height]
    )
