"""Nav2's controller server with its stock settings. One follower plays all three controllers."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from adapters.ros.incoming import ABORTED, Json
from adapters.ros.settings import Distribution, RosSettings
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import ActionServer, GoalHandle, Graph
from adapters.ros.standin.hardware import Hardware
from adapters.ros.standin.interfaces import planar
from adapters.ros.standin.parameters import offer_parameters
from adapters.ros.standin.quirks import Quirks
from core.geometry import Floats, Pose, wrap_angle

_TOLERANCE = 0.25  # in metres and in radians
_LOOK_AHEAD_M = 0.25
_TURN_FIRST_RAD = 0.8
_PROGRESS_M = 0.5
_PROGRESS_S = 10.0
_HALTS_WITHIN_M, _PATH_STEP_M = 0.6, 0.05
_UNKNOWN, _INVALID_CONTROLLER, _INVALID_PATH = 100, 101, 103
_OUT_OF_PATIENCE, _NO_PROGRESS, _NO_VALID_CONTROL = 104, 105, 106
_TOP_SPEEDS = {
    "dwb": {"max_vel_x": 0.26, "max_speed_xy": 0.26, "max_vel_theta": 1.0},
    "mppi": {"vx_max": 0.5, "wz_max": 1.9},
    "rpp": {"desired_linear_vel": 0.5, "rotate_to_heading_angular_vel": 1.8},
}


class Controller:
    def __init__(
        self,
        graph: Graph,
        settings: RosSettings,
        distribution: Distribution,
        faults: Faults,
        quirks: Quirks,
        hardware: Hardware,
        command: Callable[[float, float], None],
    ) -> None:
        topics, resolve, name = settings.topics, settings.resolve, settings.controller
        self.server = ActionServer(graph, resolve(topics.follow_path), "FollowPath")
        self._name, self._faults, self._hardware, self._command = name, faults, hardware, command
        self._kind = quirks.controller or ("mppi" if distribution in ("jazzy", "kilted") else "dwb")
        self._clock = graph.clock
        self._share = 1.0  # of its top speeds, under a speed limit
        self._goal: GoalHandle | None = None
        self._path: Floats = np.empty((0, 3))
        self._in_position = False
        self._progress = (Pose(0.0, 0.0), 0.0)
        self._parameters: dict[str, Any] = {
            **{f"{name}.{key}": value for key, value in _TOP_SPEEDS[self._kind].items()},
            "controller_plugins": [name],
            "odom_topic": topics.odom,
            "use_sim_time": settings.sim_time,
        }
        for checker in ("goal_checker",) if distribution == "foxy" else quirks.goal_checkers:
            self._parameters[f"{checker}.xy_goal_tolerance"] = _TOLERANCE
            self._parameters[f"{checker}.yaw_goal_tolerance"] = _TOLERANCE
        node = resolve(topics.controller_server)
        offer_parameters(graph, node, self._parameters, lambda: not faults.ignore_speed_limit)
        if distribution in ("jazzy", "kilted"):
            self._parameters["progress_checker_plugins"] = list(quirks.progress_checkers)
        if distribution != "foxy":
            self._parameters["goal_checker_plugins"] = list(quirks.goal_checkers)
            self._parameters["speed_limit_topic"] = topics.speed_limit
            kind = "nav2_msgs/msg/SpeedLimit"
            graph.subscribe(node, resolve(topics.speed_limit), kind, self._on_speed_limit)

    @property
    def top_speed(self) -> float:
        """As limited now."""
        return self._share * self._setting(0)

    def cycle(self) -> None:
        goal, before = self.server.cycle(), self._goal
        self._goal = goal
        if goal is None:
            if before:
                self._command(0.0, 0.0)
            return
        pose = self._hardware.believed_pose
        if goal is not before:
            poses = [planar(each["pose"]) for each in goal.request["path"]["poses"]]
            self._path, self._in_position = np.array([[p.x, p.y, p.yaw] for p in poses]), False
        if before is None or self._progress[0].distance_to(pose.x, pose.y) > _PROGRESS_M:
            self._progress = pose, self._clock()
        if error_code := self._error(goal):
            self.server.end(goal, ABORTED, error_code)
        else:
            self._steer(goal, pose)
        if self.server.current is None:
            self._goal = None
            self._command(0.0, 0.0)

    def _error(self, goal: GoalHandle) -> int:
        if goal.request["controller_id"] not in ("", self._name):
            return _INVALID_CONTROLLER
        for kind in ("goal_checker", "progress_checker"):
            loaded = self._parameters.get(f"{kind}_plugins", [""])
            if goal.request.get(f"{kind}_id", "") not in (*loaded, *[""] * (len(loaded) == 1)):
                return _UNKNOWN
        if not len(self._path):
            return _INVALID_PATH
        if self._kind == "rpp" and self._blocked():
            return _OUT_OF_PATIENCE
        if self._clock() - self._progress[1] > _PROGRESS_S:
            return _NO_PROGRESS
        return _NO_VALID_CONTROL if self._faults.no_control else 0

    def _steer(self, goal: GoalHandle, pose: Pose) -> None:
        """Forwards only, by pure pursuit; within the tolerance it only turns to the last yaw."""
        most_turn = self._setting(-1) * (1.0 if self._kind == "rpp" else self._share)
        away = np.hypot(self._path[:, 0] - pose.x, self._path[:, 1] - pose.y)
        nearest = int(away[:20].argmin())
        self._path, away = self._path[nearest:], away[nearest:]
        if away[-1] <= _TOLERANCE + self._faults.arrives_early_m:
            self._in_position, self._faults.arrives_early_m = True, 0.0
        if self._in_position:
            error = wrap_angle(self._path[-1, 2] - pose.yaw)
            speed, turn_rate = 0.0, 2 * error
        else:
            target = self._path[int(np.argmax(away >= _LOOK_AHEAD_M)), :2]
            ahead, left = pose.to_local(target).tolist()
            error = math.atan2(left, ahead)
            curvature = 2 * left / (ahead**2 + left**2)
            # Both controllers slow down as their horizon reaches the path's end.
            speed = min(self.top_speed, float(away[-1]), most_turn / max(abs(curvature), 1e-6))
            turn_rate = speed * curvature
            if abs(error) > _TURN_FIRST_RAD:
                speed, turn_rate = 0.0, 2 * error
        if self._kind == "rpp" and not speed:
            turn_rate = math.copysign(math.sqrt(2 * 3.2 * abs(error)), error)
        if self._blocked():
            speed = turn_rate = 0.0
        self._command(speed, min(max(turn_rate, -most_turn), most_turn))
        goal.on_feedback({"distance_to_goal": float(away[-1]), "speed": speed})
        if self._in_position and abs(error) <= _TOLERANCE:
            self.server.succeed(goal)

    def _setting(self, number: int) -> float:
        """Its first is the top speed, and its last the turn rate."""
        return float(self._parameters[f"{self._name}.{list(_TOP_SPEEDS[self._kind])[number]}"])

    def _blocked(self) -> bool:
        """Whether its costmap has something on the path just ahead. DWB goes on regardless."""
        body = self._hardware.body
        ahead = self._path[: int(_HALTS_WITHIN_M / _PATH_STEP_M), :2]
        return self._kind != "dwb" and any(
            np.hypot(*(ahead - (o.x, o.y)).T).min() < o.radius + body.floor.limits.width / 2
            for o in body.obstacles
        )

    def _on_speed_limit(self, message: Json) -> None:
        limit, top = message["speed_limit"], self._setting(0)
        if self._faults.ignore_speed_limit:
            return
        if limit == 0 or message["percentage"]:
            self._share = limit / 100 or 1.0
        elif self._kind != "dwb" or limit < top:  # DWB ignores a higher limit; the others speed up
            self._share = limit / top
