"""The rest of stock Nav2: spinning, driving straight, and the navigator."""

import math
from collections.abc import Callable

import numpy as np

from adapters.ros import outgoing
from adapters.ros.incoming import ABORTED, SUCCEEDED, Json
from adapters.ros.settings import RosSettings
from adapters.ros.standin.controller import Controller
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import ActionServer, GoalHandle, Graph
from adapters.ros.standin.hardware import Hardware
from adapters.ros.standin.interfaces import planar
from adapters.ros.standin.parameters import offer_parameters
from core.geometry import Pose, wrap_angle

_SPIN_RATES = (0.4, 1.0)
_SPIN_SLOWING = 3.2
_COLLISION_AHEAD = 723
_REPLAN_S = 1.0
_CELL_M = 0.05


class Behaviour:
    """Spin, BackUp or DriveOnHeading. No speed limit binds these."""

    def __init__(
        self,
        graph: Graph,
        name: str,
        kind: str,
        faults: Faults,
        hardware: Hardware,
        command: Callable[[float, float], None],
    ) -> None:
        self.server = ActionServer(graph, name, kind)
        self._kind, self._clock = kind, graph.clock
        self._faults, self._hardware, self._command = faults, hardware, command
        self._cycles = 0
        self._goal: GoalHandle | None = None
        self._last_pose = Pose(0.0, 0.0)
        self._covered = 0.0
        self._began_at = 0.0

    def cycle(self) -> None:
        self._cycles += 1
        if self._cycles % 2:  # at half the controller's rate
            return
        goal, before, pose = self.server.cycle(), self._goal, self._hardware.odometry_pose
        if goal and goal is not before:
            self._last_pose, self._covered, self._began_at = pose, 0.0, self._clock()
        if goal:
            step = self._last_pose.inverse().compose(pose)
            self._covered += wrap_angle(step.yaw) if self._kind == "Spin" else step.x
            self._last_pose = pose
            self._work(goal)
        self._goal = self.server.current
        if (goal or before) and self._goal is None:
            self._command(0.0, 0.0)

    def _work(self, goal: GoalHandle) -> None:
        request, spins = goal.request, self._kind == "Spin"
        target = request["target_yaw"] if spins else request["target"]["x"]
        left = abs(target) - abs(self._covered)
        goal.on_feedback(
            {"angular_distance_traveled" if spins else "distance_traveled": self._covered}
        )
        if 0 < request["time_allowance"]["sec"] < self._clock() - self._began_at:
            self.server.end(goal, ABORTED)
        elif self._faults.no_room_ahead and self._kind == "DriveOnHeading":
            self.server.end(goal, ABORTED, _COLLISION_AHEAD)
        elif left <= 0:
            self.server.succeed(goal)
        elif spins:
            rate = float(np.clip(math.sqrt(2 * _SPIN_SLOWING * left), *_SPIN_RATES))
            self._command(0.0, math.copysign(rate, target))
        else:
            backwards = self._kind == "BackUp"
            self._command(-abs(request["speed"]) if backwards else request["speed"], 0.0)


def stock_behaviours(
    graph: Graph,
    settings: RosSettings,
    faults: Faults,
    hardware: Hardware,
    command: Callable[[float, float], None],
) -> list[Behaviour]:
    topics, resolve = settings.topics, settings.resolve
    plugins = ["spin", "backup", "drive_on_heading", "wait"]
    parameters = {"behavior_plugins": plugins, "max_rotational_vel": _SPIN_RATES[1]}
    offer_parameters(graph, resolve(topics.behavior_server), parameters)
    kinds = {
        topics.spin: "Spin",
        topics.backup: "BackUp",
        topics.drive_on_heading: "DriveOnHeading",
    }
    return [
        Behaviour(graph, resolve(name), kind, faults, hardware, command)
        for name, kind in kinds.items()
    ]


class Navigator:
    """Plans once a second, so a new goal takes that long to tell. Its plan is a straight line."""

    def __init__(
        self, graph: Graph, settings: RosSettings, controller: Controller, hardware: Hardware
    ) -> None:
        topics, resolve = settings.topics, settings.resolve
        self.server = ActionServer(graph, resolve(topics.navigate_to_pose), "NavigateToPose")
        self._settings, self._clock = settings, graph.clock
        self._follow = controller.server
        self._hardware = hardware
        self._following: GoalHandle | None = None
        self._planned_at = -math.inf
        kind = "geometry_msgs/msg/PoseStamped"
        graph.subscribe("/bt_navigator", resolve(topics.goal_pose), kind, self._on_goal_pose)

    def cycle(self) -> None:
        goal, following = self.server.cycle(), self._following
        if goal and following and following.status in (SUCCEEDED, ABORTED):
            # Whichever goal is current gets the credit, even one that was never planned for.
            self.server.end(goal, following.status, following.error_code)
        if self.server.current is None:
            if following:
                self._follow.cancel(following)
            self._following, self._planned_at = None, -math.inf
        elif goal and self._clock() - self._planned_at >= _REPLAN_S:
            self._planned_at = self._clock()
            self._following = self._follow.accept(self._plan(planar(goal.request["pose"]["pose"])))

    def _on_goal_pose(self, message: Json) -> None:
        self.server.accept({"pose": message})

    def _plan(self, goal: Pose) -> Json:
        start = self._hardware.believed_pose
        count = math.ceil(min(start.distance_to(goal.x, goal.y), 100) / _CELL_M) + 2
        poses = np.linspace([start.x, start.y, goal.yaw], [goal.x, goal.y, goal.yaw], count)
        return outgoing.follow_path(poses, self._settings.frames.map, "", "")
