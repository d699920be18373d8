"""Sends one leg's goals to Nav2, and gives up the moment that anything is amiss."""

import asyncio
from collections.abc import Callable, Sequence

from adapters.ros import incoming
from adapters.ros.capabilities import Capabilities
from adapters.ros.channel import Channel
from adapters.ros.connection import LOST, Connection, Goal
from adapters.ros.errors import GaveUpError, LinkError
from adapters.ros.incoming import Json
from adapters.ros.order import Order
from adapters.ros.speed_limit import SpeedLimiter
from adapters.ros.telemetry import Telemetry
from core.geometry import Pose

_POLL_S = 0.02
_ACCEPTED_WITHIN_S = 3.0
_RESULT_S = 0.7
_PATIENCE_S = 4.0


class Nav2:
    def __init__(
        self,
        order: Order,
        robot: Capabilities,
        telemetry: Telemetry,
        limiter: SpeedLimiter,
        lanes: Sequence[Channel],
        lifelines: Sequence[Connection],
    ) -> None:
        """Goals take turns on the `lanes`. The leg ends if one of the `lifelines` closes."""
        self.order = order
        self.settings = robot.settings
        self.robot = robot
        self.telemetry = telemetry
        self.clock = telemetry.clock
        self._limiter = limiter
        self._lanes = lanes
        self._lifelines = lifelines
        self._goals: list[Goal] = []  # the last is the current one

    @property
    def open_goals(self) -> list[Goal]:
        return [goal for goal in self._goals if goal.status is None]

    async def limit(self, speed: float, turn_rate: float) -> bool:
        """Whether the smoother now holds the turn rate."""
        return await self._limiter.hold(speed, turn_rate, self.robot)

    async def act(self, action: str, kind: str, arguments: Json) -> Goal:
        lane = await self._free_lane()
        goal = lane.send_goal(self.settings.resolve(action), f"nav2_msgs/action/{kind}", arguments)
        goal.robot_time = self.telemetry.odometry.stamp
        self._goals = [*self.open_goals, goal]
        return goal

    async def hop(self, pose: Pose) -> Goal:
        self._goals = self._goals[-1:]  # a hop is no longer tracked once another follows it
        lane = await self._free_lane()
        heard = self.telemetry
        pose = heard.localiser_from_map().compose(pose)
        goal = heard.hops.send(pose, lane, self.settings, heard.odometry.stamp, heard.navigation)
        self._goals = [goal]
        return goal

    async def pause(self, seconds: float = _POLL_S) -> None:
        await asyncio.sleep(seconds)
        self._check()

    async def until(self, done: Callable[[], object], otherwise: str) -> None:
        deadline = self.clock() + _PATIENCE_S
        self._check()
        while not done():
            if self.clock() > deadline:
                raise LinkError(otherwise)
            await self.pause()

    async def finish(self, goal: Goal) -> None:
        """Returns once the goal has succeeded and the robot has been measured at rest."""
        while goal.status is None:
            await self.pause()
        await self.come_to_rest()

    async def come_to_rest(self) -> None:
        ended_at = self.clock()
        await self.until(
            lambda: self.telemetry.odometry_at > ended_at and not self.telemetry.state().moving,
            "the robot did not come to rest",
        )

    async def _free_lane(self) -> Connection:
        """Humble's bridge reads nothing more from a connection while its goal runs."""

        def free() -> list[Connection]:
            busy = [] if self.robot.hops else [goal.connection for goal in self.open_goals]
            return [c for lane in self._lanes if (c := lane.connection) and c not in busy]

        await self.until(free, "no connection to the robot is free for a goal")
        lane = free()[0]
        await lane.ping()  # so that no goal is put into a tunnel that has stalled already
        self._check()
        return lane

    def _close_unreported_goals(self) -> None:
        """The bridge now and then loses a result. A running goal gives feedback all the time."""
        for goal in self.open_goals:
            last = self._goals[-1]
            if goal is not last and last.accepted and last.fed_back_at > last.sent_at + _RESULT_S:
                goal.status = incoming.ABORTED
            elif (
                self.clock() - goal.fed_back_at > 2 * _RESULT_S
                and not self.telemetry.state().moving
            ):
                goal.status = incoming.SUCCEEDED  # whether it did is measured
            else:
                continue
            goal.connection.abort()  # Humble's bridge would wait on it for ever

    def _check(self) -> None:
        if self.order.withdrawn:
            raise LinkError("the move was stopped")
        if self.order.lapsed(self.clock()):
            raise LinkError("Sayso fell behind in supervising the robot")
        if any(c.closed for c in (*self._lifelines, *(g.connection for g in self.open_goals))):
            raise LinkError(LOST)
        self._close_unreported_goals()
        for goal in self._goals:
            # Nav2 calls a goal aborted when the next one supersedes it.
            superseded = goal is not self._goals[-1] and goal.status == incoming.ABORTED
            if goal.status not in (None, incoming.SUCCEEDED) and not superseded:
                self._goals = self.open_goals
                raise (GaveUpError if goal.status == incoming.ABORTED else LinkError)(
                    _failure(goal)
                )
        for goal in self.open_goals:
            if not goal.accepted and self.clock() - goal.sent_at > _ACCEPTED_WITHIN_S:
                hint = "" if self.robot.distribution else "; if it runs Foxy, say so in the site"
                raise LinkError(f"Nav2 did not take the goal on {goal.action}{hint}")


def _failure(goal: Goal) -> str:
    if goal.status == incoming.CANCELED:
        return "the goal was cancelled on the robot"
    what = "gave up" if goal.status == incoming.ABORTED else f"did not take {goal.action}"
    return f"Nav2 {what}: {goal.detail}" if goal.detail else f"Nav2 {what}"
