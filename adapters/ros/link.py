"""Everything that runs on the network thread for one robot.

Six connections: sensors, maps, questions and limits, Stop, and two that goals take turns on. On
Foxy and Humble a call or a goal holds up the connection that carries it, so they cannot share.
"""

import asyncio
import logging
import math
from contextlib import suppress

from adapters.ros import outgoing
from adapters.ros.capabilities import Capabilities, ask_capabilities
from adapters.ros.channel import Channel
from adapters.ros.clock import Clock
from adapters.ros.connection import TIMEOUT_S, Connection
from adapters.ros.errors import LinkError
from adapters.ros.manoeuvres import drive_leg
from adapters.ros.nav2 import Nav2
from adapters.ros.order import Order
from adapters.ros.robot_maps import RobotMaps
from adapters.ros.settings import RosSettings
from adapters.ros.speed_limit import SpeedLimiter
from adapters.ros.stopper import Stopper
from adapters.ros.telemetry import Telemetry
from core.base.driver import LegStatus
from core.base.self_report import SelfReport
from core.geometry import Pose
from core.light import Light
from core.limits import SIZE_KEYS
from core.site import Floor

_TIDY_S = 0.05
_BETWEEN_LEGS_S = 0.5
_ASK_AGAIN_S = 3.0
_MAP_PATIENCE_S = 20.0  # a large map takes the bridge several seconds to write out
_LOOKS_AT_REST = 10  # any more, and AMCL's particles would shrink to a false certainty
_LOOK_EVERY_S = 0.5

_log = logging.getLogger(__name__)


class Link:
    def __init__(self, settings: RosSettings, floor: Floor, watch_only: bool, clock: Clock) -> None:
        self.clock = clock
        self.given = settings
        self.watch_only = watch_only
        self.robot: Capabilities | None = None
        self.telemetry = Telemetry(settings, floor, clock)
        self.maps = RobotMaps(floor.grid, clock)
        self._sensors, self._control, self._stop, *self._lanes = (
            Channel(settings.url) for _ in range(5)
        )
        self._grids = Channel(settings.url, _MAP_PATIENCE_S)
        self._limiter = SpeedLimiter(settings.url, self._control, clock)
        self.stopper = Stopper(self._stop, self.telemetry, self._limiter)
        self._reported: object = None
        self._looks, self._looked_at = 0, -math.inf
        self._leg: tuple[Nav2, asyncio.Task[None]] | None = None
        self._leg_ended_at = -math.inf
        self._light = Light.LISTENING
        self._tasks: list[asyncio.Task[None]] = []

    @property
    def settings(self) -> RosSettings:
        """The site's, with the names that were found on the robot."""
        return self.telemetry.settings

    @property
    def floor(self) -> Floor:
        return self.telemetry.floor

    @property
    def described(self) -> bool:
        """All that the robot has said of itself is in `floor`."""
        return self.robot is not None and self.maps.listening and self._reported == self._facts

    @property
    def _facts(self) -> object:
        knows_its_charge = self.telemetry.battery.knows_its_charge
        return self.robot, self.maps.zones, self.maps.difference, knows_its_charge

    @property
    def connected(self) -> bool:
        return all(channel.connection for channel in self._essential)

    @property
    def driving(self) -> bool:
        return self._leg is not None

    @property
    def failure(self) -> str:
        """Why it is not connected."""
        return next((c.failure for c in self._essential if c.failure), "still connecting")

    @property
    def _essential(self) -> list[Channel]:
        return [self._sensors, self._control, *([] if self.watch_only else [self._stop])]

    def start(self) -> None:
        listening = self._sensors.run(self.telemetry.listen)
        work = [listening, self._control.run(self._tidy), self._grids.run(self._read_maps)]
        work += [self._keep_reporting()]
        if not self.watch_only:
            work += [self._stop.run(self._ready_stop)]
            work += [lane.run(self._ready_lane) for lane in self._lanes]
        self._tasks = [asyncio.create_task(each) for each in work]
        for task in self._tasks:
            task.add_done_callback(_report_crash)

    def begin(self, order: Order) -> None:
        if self._leg:
            self.halt()
        try:
            lifelines = [channel.require() for channel in self._essential]
            if self.watch_only or self.robot is None:
                raise LinkError("Sayso is not in control of this robot")
        except LinkError as error:
            order.status = _failed(error)
            return
        nav2 = Nav2(order, self.robot, self.telemetry, self._limiter, self._lanes, lifelines)
        task = asyncio.create_task(self._drive(nav2))
        task.add_done_callback(_report_crash)
        self._leg = nav2, task
        self.beat(self._light)  # arms the watchdog before the first goal

    def halt(self) -> None:
        goals = []
        if self._leg:
            nav2, task = self._leg
            task.cancel()
            goals = nav2.open_goals
            self._end_leg()
        self.stopper.stop(goals)

    def beat(self, light: Light) -> None:
        self._light = light
        if connection := self._sensors.connection:
            duty = "driving" if self.driving or self.stopper.stopping else "idle"
            topic = self.settings.resolve(outgoing.HEARTBEAT_TOPIC)
            connection.advertise(topic, "std_msgs/msg/String")
            connection.publish(topic, {"data": f"{light} {duty}"})

    def set_pose(self, pose: Pose) -> None:
        self._looks = 0
        if connection := self._control.connection:
            topic = self.settings.resolve(self.settings.topics.initial_pose)
            connection.publish(topic, outgoing.initial_pose(pose, self.settings.frames.map))

    async def close(self) -> None:
        """Leaves the robot at rest and at its own speed, if it can be reached."""
        if self._leg:
            self.halt()
        with suppress(LinkError, TimeoutError):
            async with asyncio.timeout(2 * TIMEOUT_S):
                while self.stopper.stopping and self._stop.connection:
                    await asyncio.sleep(_TIDY_S)
                if not self.watch_only:
                    await self._lift_limit()
                    self.beat(self._light)
                    await self._sensors.require().ping()
        self.stopper.close()
        # One whose link fails just as it is cancelled goes on to connect again.
        while running := [task for task in self._tasks if not task.done()]:
            for task in running:
                task.cancel()
            await asyncio.wait(running, timeout=TIMEOUT_S)

    async def _drive(self, nav2: Nav2) -> None:
        order = nav2.order
        status = LegStatus("failed", "Sayso met an internal error.")
        try:
            await nav2.until(
                lambda: not self.stopper.stopping, "the last Stop has not taken effect"
            )
            self.stopper.lost_goals.forget()  # from here on, a late goal would end this leg
            await drive_leg(nav2, self.floor)
            status = LegStatus("finished")
        except LinkError as error:
            status = _failed(error)
        finally:
            if self._leg and self._leg[0] is nav2:
                self._end_leg()
                if status.state == "failed":
                    self.stopper.stop(nav2.open_goals)
                order.status = status

    def _end_leg(self) -> None:
        self._leg, self._leg_ended_at = None, self.clock()

    async def _tidy(self, connection: Connection) -> None:
        """Between trips: learn what the robot offers, and give it back its own speed."""
        asked_at, times = -math.inf, 0
        while True:
            due = self.clock() - asked_at > _ASK_AGAIN_S * min(times, 4)
            # Twice at least, since rosapi may not yet have seen all of a robot that is starting.
            if self._leg is None and due and not (times > 1 and self._understood):
                self._learn(await ask_capabilities(connection, self.given), connection)
                if not (times or self.watch_only):
                    self._limiter.connected()
                asked_at, times = self.clock(), times + 1
            if self._leg is None and not self.watch_only:
                await self.stopper.watch(connection)
                if self.clock() - self._leg_ended_at > _BETWEEN_LEGS_S:
                    await self._lift_limit()
                    await self._have_amcl_look(connection)
            await asyncio.sleep(_TIDY_S)

    @property
    def _understood(self) -> bool:
        """Otherwise a part of the robot may still be starting, or go by a name not yet found."""
        robot, state = self.robot, self.telemetry.state()
        ages = (
            state.pose_age_s,
            state.laser_age_s,
            state.battery_age_s if state.battery_watched else 0,
        )
        drives = robot is not None and robot.controller_active and robot.can_limit_speed
        return bool(drives) and math.isfinite(max(ages)) and not self.floor.limits.lacks(SIZE_KEYS)

    def _learn(self, robot: Capabilities, connection: Connection) -> None:
        if self._leg:  # the values that were read may be this trip's limits
            return
        before, listened = self.robot, self.settings
        self.robot = self.stopper.robot = robot = self._limiter.unlimited(robot)
        self.telemetry.settings = settings = robot.settings
        self._report()
        if not settings.hears_as(listened):
            self._sensors.reconnect()
        if before and before.names != robot.names:
            for channel in (self._grids, self._stop):
                channel.reconnect()
        estimate = "geometry_msgs/msg/PoseWithCovarianceStamped"
        self._advertise(connection, settings.topics.initial_pose, estimate)
        if not robot.hops:
            self._advertise(connection, settings.topics.speed_limit, "nav2_msgs/msg/SpeedLimit")

    def _report(self) -> None:
        robot, facts = self.robot, self._facts
        if robot and facts != self._reported:
            self.telemetry.other_map = self.maps.difference is not None
            self.telemetry.report = SelfReport(
                robot.footprint,
                robot.top_speed,
                robot.top_turn_rate,
                robot.braking or math.inf,
                self.telemetry.battery.knows_its_charge,
                self.maps.zones,
            )
            self._reported = facts

    async def _keep_reporting(self) -> None:
        while True:
            self._report()
            await asyncio.sleep(_TIDY_S)

    async def _lift_limit(self) -> None:
        """Not under way: that may be the last stretch of a Sayso that died in a slow zone."""
        stopper, state = self.stopper, self.telemetry.state()
        if self.robot and self.maps.settled and self._limiter.in_force and not self._leg:
            at_rest = state.pose_age_s < self.floor.limits.max_age and not state.moving
            if at_rest and not (stopper.stopping or stopper.lost_goals):
                here = self.floor.zones_near(state.pose, 0.0)
                own = (z.max_speed for z in here if z.max_speed and z in self.maps.zones)
                await self._limiter.lift(self.robot, min(own, default=None))

    async def _have_amcl_look(self, connection: Connection) -> None:
        """At rest it does not update by itself, so a high figure would stand for ever."""
        state, limits, now = self.telemetry.state(), self.floor.limits, self.clock()
        position, heading = state.uncertainty
        unsure = position > limits.max_position_deviation or heading > limits.max_heading_deviation
        if state.moving or not unsure:
            self._looks = 0
        elif self._looks < _LOOKS_AT_REST and now - self._looked_at > _LOOK_EVERY_S:
            self._looks, self._looked_at = self._looks + 1, now
            await connection.call(self.settings.resolve("request_nomotion_update"), {})

    async def _ready_stop(self, connection: Connection) -> None:
        await self._known()
        self.stopper.advertise(connection)

    async def _ready_lane(self, connection: Connection) -> None:
        if (await self._known()).hops:
            self._advertise(
                connection, self.settings.topics.goal_pose, "geometry_msgs/msg/PoseStamped"
            )

    async def _read_maps(self, connection: Connection) -> None:
        await self.maps.listen(connection, await self._known())

    async def _known(self) -> Capabilities:
        while self.robot is None:
            await asyncio.sleep(_TIDY_S)
        return self.robot

    def _advertise(self, connection: Connection, name: str, kind: str) -> None:
        if not self.watch_only:
            connection.advertise(self.settings.resolve(name), kind)


def _failed(error: LinkError) -> LegStatus:
    text = str(error)
    return LegStatus("failed", f"{text[0].upper()}{text[1:]}.")


def _report_crash(task: asyncio.Task[None]) -> None:
    if not task.cancelled() and (error := task.exception()):
        _log.error("The link to the robot failed", exc_info=error)
