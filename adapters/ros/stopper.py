"""Stop: cancel everything, on a connection that carries nothing else, until the robot is still."""

import asyncio
import math

from adapters.ros import outgoing
from adapters.ros.capabilities import Capabilities
from adapters.ros.channel import Channel
from adapters.ros.connection import Connection, Goal
from adapters.ros.errors import LinkError
from adapters.ros.lost_goals import LostGoals
from adapters.ros.speed_limit import CRAWL, SpeedLimiter
from adapters.ros.telemetry import Telemetry

_REPEAT_S = 0.1
_SMOOTHING_S = 0.35  # until then, zeros sent past the smoother would alternate with its commands
_ALARM_AFTER_S = 2.0
_STILL_FOR_S = 0.2
_UNANSWERED_GOAL_S = 5.0
_ODOMETRY_FRESH_S = 1.0
# Whatever else may be driving a Nav2 robot or a TurtleBot 4.
_OTHER_ACTIONS = (
    "navigate_through_poses",
    "follow_waypoints",
    "assisted_teleop",
    "dock_robot",
    "undock_robot",
    "dock",
    "undock",
)
USE_ITS_OWN = "Use the robot's own emergency stop."


class Stopper:
    def __init__(self, channel: Channel, telemetry: Telemetry, limiter: SpeedLimiter) -> None:
        self.robot: Capabilities | None = None
        self.lost_goals = LostGoals()
        self._channel = channel
        self._telemetry = telemetry
        self._clock = telemetry.clock
        self._limiter = limiter
        self._asked_at: float | None = None
        self._still_since = math.inf
        self._goals: list[Goal] = []
        self._hung: list[str] = []
        self._task: asyncio.Task[None] | None = None

    @property
    def stopping(self) -> bool:
        return self._asked_at is not None

    @property
    def alarm(self) -> str | None:
        asked_at = self._asked_at
        if asked_at is None or self._still_since < math.inf:
            return None
        if self._channel.connection and self._clock() - asked_at < _ALARM_AFTER_S:
            return None
        doubt = self.doubt()
        return doubt and f"{doubt} {USE_ITS_OWN}"

    def doubt(self) -> str | None:
        """Why the robot cannot be said to be at rest."""
        if self._channel.connection is None:
            return "Stop has not reached the robot: the link to the robot is down."
        if not self._odometry_is_fresh():
            return "Sayso cannot see whether the robot has stopped."
        return "The robot is still moving." if self._telemetry.state().moving else None

    def advertise(self, connection: Connection) -> None:
        """Well ahead, since a new publisher's first messages can be lost."""
        if robot := self.robot:
            kind = "geometry_msgs/msg/Twist" + "Stamped" * robot.stamped_cmd_vel
            for topic in self._velocity_topics(robot):
                connection.advertise(topic, kind)
            if not robot.hops:
                topic = robot.settings.resolve(robot.settings.topics.speed_limit)
                connection.advertise(topic, "nav2_msgs/msg/SpeedLimit")

    def stop(self, goals: list[Goal]) -> None:
        """`goals` are Sayso's own that have not ended."""
        if self.robot and (goals or self._telemetry.state().moving):
            self._limiter.brake(self._channel.connection, self.robot)
        for goal in goals:
            if not goal.delivered:
                goal.connection.abort()  # which discards it, unless a tunnel has it already
        self._goals += goals
        self._asked_at = self._asked_at or self._clock()
        if self._task:
            self._task.cancel()
        self._task = asyncio.create_task(self._insist())

    async def watch(self, connection: Connection) -> None:
        """Between trips: hold the robot still while a goal is astray, and stop that if it runs."""
        self.lost_goals.follow(connection, self._clock())
        if self.lost_goals.running and not self.stopping:
            robot = self.robot
            if robot and not robot.hops and self._telemetry.navigating:
                self.lost_goals.forget()  # the path is another program's
            else:
                self.stop([])
        if self.lost_goals and self.robot:
            await self._limiter.hold(CRAWL, CRAWL, self.robot)

    def close(self) -> None:
        if self._task:
            self._task.cancel()

    async def _insist(self) -> None:
        began = self._clock()
        sweep: asyncio.Task[bool] | None = None
        repeats: set[asyncio.Task[bool]] = set()
        nothing_running = False
        # Leaving the group waits for every reply, so no cancel is left to hit the next trip.
        async with asyncio.TaskGroup() as calls:
            while True:
                if sweep and sweep.done():
                    nothing_running, sweep = sweep.result(), None
                ours, still_s = self._open_actions(), self._still_for_s(began)
                # Under a crawl it stands still even if every cancel is lost.
                unanswered = self._goals or self.lost_goals.running or self._telemetry.navigating
                if nothing_running and still_s >= (
                    _UNANSWERED_GOAL_S if unanswered else _STILL_FOR_S
                ):
                    break
                if connection := self._channel.connection:
                    self._brake(connection, self._clock() - began)
                    repeats = {task for task in repeats if not task.done()}
                    if ours and len(repeats) < 5:
                        repeats.add(calls.create_task(self._cancel(connection, ours)))
                    sweep = sweep or calls.create_task(self._cancel(connection, self._actions()))
                await asyncio.sleep(_REPEAT_S)
        for goal in self._goals:
            self.lost_goals.add(goal)
        self._telemetry.close_goals()
        self._goals, self._asked_at, self._still_since = [], None, math.inf

    def _open_actions(self) -> list[str]:
        goals = [goal for goal in self._goals if goal.status is None]
        for goal in goals:
            if goal.connection.closed:
                self.lost_goals.add(goal)
        self._goals = [goal for goal in goals if not goal.connection.closed]
        return list(dict.fromkeys([*(goal.action for goal in goals), *self.lost_goals.actions]))

    def _actions(self) -> list[str]:
        settings = self._telemetry.settings
        topics = settings.topics
        behaviours = (topics.spin, topics.backup, topics.drive_on_heading)
        # The navigator comes first: it would answer a cancelled path with a recovery.
        names = (topics.navigate_to_pose, topics.follow_path, *behaviours, *_OTHER_ACTIONS)
        return sorted(map(settings.resolve, names), key=self._hung.__contains__)

    def _velocity_topics(self, robot: Capabilities) -> list[str]:
        """The first is where Nav2's own commands set out from."""
        wheels = robot.settings.resolve(robot.settings.topics.cmd_vel)
        return [*filter(None, [robot.names.smoother_input]), wheels]

    def _brake(self, connection: Connection, elapsed_s: float) -> None:
        """Some drivers, the ROSMASTER's for one, keep their last command for ever."""
        if robot := self.robot:
            self.advertise(connection)
            zero = outgoing.standstill(robot.stamped_cmd_vel, robot.settings.frames.base)
            for topic in self._velocity_topics(robot)[: 1 if elapsed_s < _SMOOTHING_S else None]:
                connection.publish(topic, zero)

    async def _cancel(self, connection: Connection, actions: list[str]) -> bool:
        """Whether the robot answered, and had no goal left to cancel."""
        calls = (connection.call(f"{action}/_action/cancel_goal", {}) for action in actions)
        replies = await asyncio.gather(*calls, return_exceptions=True)
        silent = [a for a, r in zip(actions, replies, strict=True) if isinstance(r, LinkError)]
        if silent and not connection.closed:
            # On Foxy and Humble one hung server holds up all that follows: leave it behind.
            connection.abort()
            if len(silent) < len(actions) or self._odometry_is_fresh():
                self._hung = [*self._hung[-2:], silent[0]]
        running = any(isinstance(r, dict) and r.get("goals_canceling") for r in replies)
        return len(silent) < len(actions) and not running

    def _odometry_is_fresh(self) -> bool:
        return self._clock() - self._telemetry.odometry_at < _ODOMETRY_FRESH_S

    def _still_for_s(self, since: float) -> float:
        measured_at = self._telemetry.odometry_at
        if measured_at <= since or self.doubt():
            self._still_since = math.inf
            return 0.0
        self._still_since = min(self._still_since, measured_at)
        return measured_at - self._still_since

    @property
    def seen_at_rest(self) -> bool:
        return self._still_since < math.inf
