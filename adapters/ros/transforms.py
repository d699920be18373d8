"""The robot's TF tree, as last heard."""

import math
from dataclasses import dataclass

import numpy as np

from adapters.ros.errors import MessageError
from adapters.ros.freshness import Freshness
from adapters.ros.incoming import TransformStamped
from core.geometry import Floats, Pose

_MAX_FRAMES = 1000
_MAX_DEPTH = 32
# The localiser's correction comes with each scan, and Nav2 holds it valid for this long.
_CORRECTION_VALID_S = 1.0


@dataclass(frozen=True, eq=False)
class _Joint:
    parent: str
    parent_from_child: Floats
    freshness: Freshness | None  # None: static


class TransformTree:
    def __init__(self) -> None:
        self._joints: dict[str, _Joint] = {}

    def set(self, message: TransformStamped, static: bool) -> Freshness | None:
        """Returns the record of a moving joint's age, for the caller to bring up to date."""
        child = message.child_frame_id.lstrip("/")
        known = self._joints.get(child)
        if known is None and len(self._joints) >= _MAX_FRAMES:
            raise MessageError(f"more than {_MAX_FRAMES} frames")
        freshness = None if static else (known and known.freshness) or Freshness()
        self._joints[child] = _Joint(message.header.frame, message.transform.matrix(), freshness)
        return freshness

    def forget_clocks(self) -> None:
        for joint in self._joints.values():
            if joint.freshness:
                joint.freshness.forget_clock()

    def between(self, target: str, source: str) -> Floats | None:
        """(4, 4), from the source frame to the target; None if nothing joins them."""
        target_root, to_target = self._lineage(target)
        source_root, to_source = self._lineage(source)
        if target_root != source_root:
            return None
        return np.linalg.solve(_product(to_target), _product(to_source)).astype(np.float64)

    def locate(self, frame: str, on: str, now: float) -> tuple[Pose, float] | None:
        """A frame's pose on the map, and the age of the oldest joint between them."""
        root, joints = self._lineage(frame, until=on)
        if root != on:
            return None
        matrix = _product(joints)
        ages = [joint.freshness.age(now) for joint in joints if joint.freshness]
        if len(ages) > 1 and joints[-1].freshness:
            ages[-1] -= _CORRECTION_VALID_S
        yaw = math.atan2(matrix[1, 0], matrix[0, 0])
        return Pose(float(matrix[0, 3]), float(matrix[1, 3]), yaw), max(ages, default=math.inf)

    def is_odometry(self, message: TransformStamped, base: str, on: str) -> bool:
        """Whether it is the joint just below the localiser's, between the map and the base."""
        root, joints = self._lineage(base, until=on)
        joint = self._joints.get(message.child_frame_id.lstrip("/"))
        return root == on and len(joints) > 1 and joints[-2] is joint

    def _lineage(self, frame: str, until: str | None = None) -> tuple[str, list[_Joint]]:
        joints: list[_Joint] = []
        while frame != until and len(joints) < _MAX_DEPTH and (joint := self._joints.get(frame)):
            joints.append(joint)
            frame = joint.parent
        return frame, joints


def _product(joints: list[_Joint]) -> Floats:
    matrix = np.eye(4)
    for joint in joints:
        matrix = joint.parent_from_child @ matrix
    return matrix
