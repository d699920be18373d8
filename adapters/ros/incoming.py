"""The messages that Sayso reads. Whatever does not fit its shape is a MessageError."""

import math
from typing import Annotated, Any, TypeAlias, TypeVar

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError
from scipy.spatial.transform import Rotation

from adapters.ros.errors import MessageError
from core.geometry import Floats, Pose

Json: TypeAlias = dict[str, Any]
# Finite, and small enough to stay finite in any sum or product.
Number: TypeAlias = Annotated[float, Field(ge=-1e12, le=1e12)]

MAX_MESSAGE_CHARS = 250_000_000  # a map of 50 million cells, at five characters each
_MAX_FRAGMENTS = 10_000
_MAX_BEAMS = 100_000
_MAX_DETAIL_CHARS = 200

UNKNOWN, ACCEPTED, EXECUTING, CANCELING, SUCCEEDED, CANCELED, ABORTED = range(7)

_NAV2_ERRORS = {
    101: "it has no controller of that name",
    102: "it could not place the robot on the map",
    103: "it found the path invalid",
    104: "its controller found no way on",
    105: "the robot made no progress",
    106: "its controller found no safe command",
    **dict.fromkeys((701, 711, 721), "the move took too long"),
    **dict.fromkeys((703, 714, 723), "it found too little room"),
}


class Message(BaseModel):
    model_config = ConfigDict(strict=True, frozen=True)


M = TypeVar("M", bound=Message)


def parse(shape: type[M], message: object) -> M:
    try:
        return shape.model_validate(message)
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = ".".join(map(str, first["loc"])) or "the message"
        raise MessageError(f"{where}: {first['msg']}") from None


class Time(Message):
    sec: Number
    nanosec: Number

    @property
    def seconds(self) -> float:
        return self.sec + self.nanosec * 1e-9


class Header(Message):
    stamp: Time
    frame_id: str

    @property
    def stamp_s(self) -> float:
        return self.stamp.seconds

    @property
    def frame(self) -> str:
        return self.frame_id.lstrip("/")


class Vector(Message):
    x: Number
    y: Number
    z: Number


class Quaternion(Vector):
    w: Number

    @property
    def yaw(self) -> float:
        x, y, z, w = self.x, self.y, self.z, self.w
        return math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)


class Transform(Message):
    translation: Vector
    rotation: Quaternion

    @property
    def planar(self) -> Pose:
        return Pose(self.translation.x, self.translation.y, self.rotation.yaw)

    def matrix(self) -> Floats:
        """(4, 4), from the child's frame to the parent's."""
        turn, shift = self.rotation, self.translation
        quaternion = [turn.x, turn.y, turn.z, turn.w]
        if abs(math.hypot(*quaternion) - 1) > 0.01:
            raise MessageError("rotation: not a unit quaternion")
        matrix = np.eye(4)
        matrix[:3, :3] = Rotation.from_quat(quaternion).as_matrix()
        matrix[:3, 3] = shift.x, shift.y, shift.z
        return matrix


class TransformStamped(Message):
    header: Header
    child_frame_id: str
    transform: Transform


class Transforms(Message):
    transforms: list[Any]  # read one by one, so that a broken wheel joint hides no other


class Placement(Message):
    position: Vector
    orientation: Quaternion

    @property
    def planar(self) -> Pose:
        return Pose(self.position.x, self.position.y, self.orientation.yaw)


class _OdometryPose(Message):
    pose: Placement


class _Twist(Message):
    linear: Vector
    angular: Vector


class _OdometryTwist(Message):
    twist: _Twist


class Odometry(Message):
    header: Header
    pose: _OdometryPose
    twist: _OdometryTwist

    @property
    def speed(self) -> float:
        """Counts sideways motion too, which mecanum wheels allow."""
        linear = self.twist.twist.linear
        return math.copysign(math.hypot(linear.x, linear.y), linear.x)

    @property
    def turn_rate(self) -> float:
        return self.twist.twist.angular.z


class _Covariance(Message):
    covariance: Annotated[list[Number], Field(min_length=36, max_length=36)]


class Localisation(Message):
    pose: _Covariance

    def deviations(self) -> tuple[float, float]:
        """Of the position along its worse axis, and of the heading."""
        xx, xy, yy, heading = (self.pose.covariance[i] for i in (0, 1, 7, 35))
        # AMCL's sums of squares can round to just below zero.
        if min(xx, yy, heading) < -1e-6:
            raise MessageError("pose.covariance: a variance is negative")
        worst = (xx + yy) / 2 + math.hypot((xx - yy) / 2, xy)
        return math.sqrt(abs(worst)), math.sqrt(abs(heading))


class LaserScan(Message):
    header: Header
    angle_min: Number
    angle_increment: Number
    range_min: Number
    range_max: Number | None  # null stands for infinity
    ranges: Annotated[
        list[float | None], Field(min_length=1, max_length=_MAX_BEAMS, fail_fast=True)
    ]

    @property
    def reach(self) -> float:
        return self.range_max or 1e3

    def beams(self) -> tuple[Floats, Floats]:
        """Angles and ranges. Some drivers write the longest range where nothing came back."""
        ranges = np.array(self.ranges, dtype=np.float64)
        angles = self.angle_min + self.angle_increment * np.arange(len(ranges))
        valid = (ranges > 0) & (ranges >= self.range_min) & (ranges < self.reach)
        return angles, np.where(valid, ranges, math.nan)


class BatteryState(Message):
    header: Header
    voltage: Number | None
    percentage: Number | None
    power_supply_status: int = 0


class Float32(Message):
    data: Number


class DockStatus(Message):
    is_docked: bool


class _GoalId(Message):
    uuid: str


class _GoalInfo(Message):
    goal_id: _GoalId
    stamp: Time


class _GoalStatus(Message):
    goal_info: _GoalInfo
    status: int


class GoalStatuses(Message):
    status_list: Annotated[list[_GoalStatus], Field(fail_fast=True)]

    def by_id(self) -> dict[str, int]:
        return {each.goal_info.goal_id.uuid: each.status for each in self.status_list}


class _Fragment(Message):
    id: str | int
    data: str
    num: Annotated[int, Field(ge=0)]
    total: Annotated[int, Field(ge=1, le=_MAX_FRAGMENTS)]


class Fragments:
    """Joins a long message, which roslibpy would drop. The bridge sends one at a time."""

    def __init__(self) -> None:
        self._key: tuple[str | int, int] | None = None
        self._parts: dict[int, str] = {}
        self._chars = 0

    def add(self, frame: object) -> str | None:
        """The whole message, once this was its last part."""
        part = parse(_Fragment, frame)
        if (part.id, part.total) != self._key:
            self._key, self._parts, self._chars = (part.id, part.total), {}, 0
        self._chars += len(part.data)
        if part.num >= part.total or self._chars > MAX_MESSAGE_CHARS:
            self._key, self._parts = None, {}
            raise MessageError("a fragment lies beyond the end of its message")
        self._parts[part.num] = part.data
        if len(self._parts) < part.total:
            return None
        parts, self._key, self._parts = self._parts, None, {}
        return "".join(parts[number] for number in range(part.total))


def failure_text(values: object) -> str:
    """What an action's result says went wrong, if anything."""
    if isinstance(values, dict):
        code = values.get("error_code")
        known = _NAV2_ERRORS.get(code) if isinstance(code, int) else None
        values = known or values.get("error_msg") or (code and f"error {code}")
    text = values[:_MAX_DETAIL_CHARS] if isinstance(values, str) else ""
    return "".join(filter(str.isprintable, text))
