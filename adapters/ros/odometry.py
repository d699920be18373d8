"""How the robot moves. Some drivers leave the twist at zero, and some the pose, so both count."""

import math
from collections import deque

from adapters.ros import incoming
from adapters.ros.errors import MessageError
from core.geometry import Pose, wrap_angle

_WINDOW_S = 0.25  # long enough that a few millimetres of noise are no motion
_KEPT = 200


class PoseHistory:
    """Poses in the odometry's frame, by the robot's own clock."""

    def __init__(self) -> None:
        self.speeds = (0.0, 0.0)  # along its way and turning, over the last moments
        self._poses: deque[tuple[float, Pose]] = deque(maxlen=_KEPT)

    def add(self, stamp: float, pose: Pose) -> None:
        if self._poses and stamp < self._poses[-1][0] - 1.0:  # its clock was set back
            self._poses.clear()
        self._poses.append((stamp, pose))
        earlier = (entry for entry in reversed(self._poses) if stamp - entry[0] >= _WINDOW_S)
        then, before = next(earlier, self._poses[0])
        seconds, step = max(stamp - then, _WINDOW_S), before.inverse().compose(pose)
        metres = math.copysign(math.hypot(step.x, step.y), step.x)
        self.speeds = metres / seconds, wrap_angle(step.yaw) / seconds

    def nearest(self, stamp: float) -> Pose:
        if not self._poses:
            raise MessageError("there is no odometry to place it by")
        return min(reversed(self._poses), key=lambda entry: abs(entry[0] - stamp))[1]


class Odometry:
    def __init__(self) -> None:
        self.pose = Pose(0.0, 0.0)
        self.stamp = 0.0  # the robot's time at its last message
        self.history = PoseHistory()
        self.by_tf = PoseHistory()
        self._twist = (math.nan, math.nan)

    def read(self, message: incoming.Odometry, now: float) -> None:
        self.pose, self.stamp = message.pose.pose.planar, message.header.stamp_s
        self._twist = message.speed, message.turn_rate
        self.history.add(self.stamp or now, self.pose)

    @property
    def speeds(self) -> tuple[float, float]:
        """The worse of each. NaN until there is a twist."""
        speeds, turn_rates = zip(self._twist, self.history.speeds, self.by_tf.speeds, strict=True)
        return max(speeds, key=abs), max(turn_rates, key=abs)
