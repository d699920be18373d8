"""The messages that Sayso sends. The bridge drops one with an unknown field, and says nothing."""

import math
from collections.abc import Mapping

from adapters.ros.incoming import Json
from core.geometry import Floats, Pose

HEARTBEAT_TOPIC = "sayso/heartbeat"
WATCHDOG_TOPIC = "sayso/watchdog"
PARAMETER_DOUBLE, PARAMETER_DOUBLES = 3, 8

# A person who sets the pose on a map is about this far out.
_SET_POSE_VARIANCE_M2 = 0.25**2
_SET_POSE_VARIANCE_RAD2 = 0.25**2


def _header(frame: str) -> Json:
    # Time zero asks for the latest transform, whatever either clock says.
    return {"stamp": {"sec": 0, "nanosec": 0}, "frame_id": frame}


def placement(pose: Pose) -> Json:
    half = pose.yaw / 2
    return {
        "position": {"x": pose.x, "y": pose.y, "z": 0.0},
        "orientation": {"x": 0.0, "y": 0.0, "z": math.sin(half), "w": math.cos(half)},
    }


def pose_stamped(pose: Pose, frame: str) -> Json:
    return {"header": _header(frame), "pose": placement(pose)}


def initial_pose(pose: Pose, frame: str) -> Json:
    covariance = [0.0] * 36
    covariance[0] = covariance[7] = _SET_POSE_VARIANCE_M2
    covariance[35] = _SET_POSE_VARIANCE_RAD2
    return {"header": _header(frame), "pose": {"pose": placement(pose), "covariance": covariance}}


def follow_path(
    poses: Floats, frame: str, controller: str, goal_checker: str, progress_checker: str = ""
) -> Json:
    path = [pose_stamped(Pose(*pose), frame) for pose in poses.tolist()]
    return {
        "path": {"header": _header(frame), "poses": path},
        "controller_id": controller,
        "goal_checker_id": goal_checker,
        **({"progress_checker_id": progress_checker} if progress_checker else {}),
    }


def spin(angle: float, rate: float) -> Json:
    return {"target_yaw": angle, "time_allowance": _allowance(3 * abs(angle) / rate)}


def straight(distance: float, speed: float) -> Json:
    """For BackUp and DriveOnHeading, which each know their direction."""
    return {
        "target": {"x": distance, "y": 0.0, "z": 0.0},
        "speed": speed,
        "time_allowance": _allowance(2 * distance / speed),
    }


def _allowance(seconds: float) -> Json:
    return {"sec": math.ceil(seconds) + 3, "nanosec": 0}


def speed_limit(speed: float | None) -> Json:
    """None lifts the limit. Zero is never sent: to Nav2 it means no limit at all."""
    if speed is None:
        return {"percentage": True, "speed_limit": 100.0}
    if not speed > 0:
        raise ValueError(f"a speed limit must be above zero, not {speed}")
    return {"percentage": False, "speed_limit": speed}


def parameters(values: Mapping[str, float | list[float]]) -> Json:
    def typed(value: float | list[float]) -> Json:
        if isinstance(value, list):
            return {"type": PARAMETER_DOUBLES, "double_array_value": value}
        return {"type": PARAMETER_DOUBLE, "double_value": value}

    return {"parameters": [{"name": name, "value": typed(value)} for name, value in values.items()]}


def standstill(stamped: bool, frame: str) -> Json:
    zero = {"x": 0.0, "y": 0.0, "z": 0.0}
    twist = {"linear": zero, "angular": zero}
    # Given a header with no stamp, the bridge fills in the robot's own time.
    return {"header": {"frame_id": frame}, "twist": twist} if stamped else twist
