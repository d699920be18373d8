"""What the robot's topics say, turned into a BaseState. Written on the network thread."""

import asyncio
import math
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from adapters.ros import incoming
from adapters.ros.battery import Battery
from adapters.ros.clock import Clock
from adapters.ros.connection import Connection
from adapters.ros.errors import MessageError
from adapters.ros.freshness import Freshness
from adapters.ros.hops import HopSender
from adapters.ros.incoming import parse
from adapters.ros.laser import LaserFix, OwnParts, Repeats, measured_mount, mounted
from adapters.ros.odometry import Odometry
from adapters.ros.outgoing import WATCHDOG_TOPIC
from adapters.ros.settings import RosSettings
from adapters.ros.side_work import SideWork
from adapters.ros.transforms import TransformTree
from core.base.scan_match import Finding
from core.base.self_report import SelfReport, safer_of
from core.base.state import BaseState
from core.geometry import Floats, Pose
from core.limits import SIZE_KEYS
from core.site import Floor

_NOWHERE = Pose(math.nan, math.nan, math.nan)
_RESUBSCRIBE_S = 3.0
_REPLAY_S = 1.0
_WATCHDOG_SILENT_S = 2.0
_TF, _FLOAT = "tf2_msgs/msg/TFMessage", "std_msgs/msg/Float32"


class _Subscription(NamedTuple):
    name: str
    kind: str
    read: Callable[[object], None]
    comes: Literal["steadily", "once", "maybe"] = "steadily"


class Telemetry:
    def __init__(self, settings: RosSettings, floor: Floor, clock: Clock) -> None:
        self.clock = clock
        self.settings = settings
        self.site_floor = floor
        self.report: SelfReport | None = None
        self.other_map = False
        self.problems: dict[str, str] = {}  # by topic: why its last message was of no use
        self.transit_s = 0.0
        self.docked = False
        self.dock: Pose | None = None  # where the robot was last seen docked
        self.navigation: dict[str, int] = {}  # the status of each NavigateToPose goal
        self.odometry = Odometry()
        self.battery = Battery()
        self.deviations: tuple[float, float] | None = None  # AMCL's; other localisers give none
        self.measured_mount: Floats | None = None
        self.matching = SideWork()  # of scans against the map
        self._tree = TransformTree()
        self._odometry_age = Freshness()
        self._laser: Floats = np.empty((0, 2))  # in the odometry's frame, where it stands still
        self._laser_age = Freshness(reference=self._odometry_age)
        self._laser_trouble = ""
        self._own_parts, self._repeats, self._fix = OwnParts(floor.limits), Repeats(), LaserFix()
        self._measure_mount_at = math.inf
        self._battery_age = Freshness()
        self._watchdog_age = Freshness()
        self.hops = HopSender()
        self._heard_at: dict[str, float] = {}

    @property
    def floor(self) -> Floor:
        return safer_of(self.site_floor, self.report)

    def state(self) -> BaseState:
        """Safe from any thread."""
        now, settings, battery = self.clock(), self.settings, self.battery
        # Ages are read before their values, so a value is never older than is said.
        odometry_age_s, laser_age_s = self._odometry_age.age(now), self._laser_age.age(now)
        battery_age_s = self._battery_age.age(now) - (
            settings.battery_interval or battery.interval_s
        )
        believed, pose_age_s = self._believed(now)
        odometry, (speed, turn_rate) = self.odometry.pose, self.odometry.speeds
        pose, fit = self._fix.refined(believed, odometry, self.site_floor.limits)
        unheard = math.nan if "amcl_pose" in settings.topics.model_fields_set else 0.0
        position_deviation, heading_deviation = self.deviations or (unheard, unheard)
        return BaseState(
            time_s=now,
            pose=pose,
            pose_age_s=max(pose_age_s, odometry_age_s),
            position_deviation=position_deviation,
            heading_deviation=heading_deviation,
            speed=speed,
            turn_rate=turn_rate,
            laser=odometry.to_local(self._laser),
            laser_age_s=laser_age_s,
            battery_v=battery.volts,
            battery_age_s=max(0.0, battery_age_s),
            battery_percent=battery.percent,
            battery_watched=settings.battery != "none",
            laser_trouble=self._laser_trouble,
            fit=fit,
            other_map=self.other_map,
        )

    def localiser_from_map(self) -> Pose:
        """Nav2 steers by its own localiser, so what it is sent must share that one's error."""
        believed, _ = self._believed(self.clock())
        pose, _ = self._fix.refined(believed, self.odometry.pose, self.site_floor.limits)
        shift = believed.compose(pose.inverse())
        return Pose(0.0, 0.0) if pose is believed else shift

    @property
    def odometry_at(self) -> float:
        """When the speeds were measured, on our clock."""
        return self._odometry_age.measured_at

    @property
    def watchdog(self) -> bool:
        return self._watchdog_age.age(self.clock()) < _WATCHDOG_SILENT_S

    @property
    def navigating(self) -> bool:
        return any(status <= incoming.EXECUTING for status in self.navigation.values())

    def close_goals(self) -> None:
        """A navigator that died with a goal under way never says that it ended."""
        self.navigation = dict.fromkeys(self.navigation, incoming.CANCELED)

    async def listen(self, connection: Connection) -> None:
        """Subscribe, and again to what is silent: the bridge matches QoS only at that moment."""
        self._heard_at, self.transit_s = {}, connection.transit_s
        self.close_goals()
        self.matching.discard()
        self._tree.forget_clocks()
        for freshness in (self._odometry_age, self._laser_age, self._battery_age):
            freshness.forget_clock()
        self._measure_mount_at = self.clock() + 2 * _REPLAY_S
        subscriptions = due = self._subscriptions()
        while True:
            for each in due:
                topic = self.settings.resolve(each.name)
                connection.subscribe(topic, each.kind, partial(self._receive, connection, each))
            since = self.clock()
            await self._replay_static_transforms(connection)
            await asyncio.sleep(_RESUBSCRIBE_S + self.settings.battery_interval - _REPLAY_S)
            due = [each for each in subscriptions if self._is_missed(each, since)]

    async def _replay_static_transforms(self, connection: Connection) -> None:
        """Whoever joins the bridge's subscription gets one publisher's transforms, and no more.

        Under another spelling of the name it makes a new one, which gets them all.
        """
        topics = self.settings.topics
        alias = self.settings.resolve(topics.tf_static).lstrip("/")
        if self._laser_age.measured_at == -math.inf or topics.scan in self.problems:
            source = _Subscription(topics.tf_static, _TF, partial(self._read_tf, static=True))
            connection.subscribe(alias, _TF, partial(self._receive, connection, source))
        await asyncio.sleep(_REPLAY_S)
        connection.unsubscribe(alias)

    def _is_missed(self, subscription: _Subscription, since: float) -> bool:
        heard_at = self._heard_at.get(subscription.name, -math.inf)
        if subscription.comes == "once":
            return heard_at == -math.inf
        return subscription.comes == "steadily" and heard_at < since

    def _subscriptions(self) -> list[_Subscription]:
        topics, battery = self.settings.topics, self.settings.battery
        amcl = "geometry_msgs/msg/PoseWithCovarianceStamped"
        statuses = f"{topics.navigate_to_pose}/_action/status"
        subscriptions = [
            _Subscription(topics.tf_static, _TF, partial(self._read_tf, static=True), "once"),
            _Subscription(topics.tf, _TF, partial(self._read_tf, static=False)),
            _Subscription(topics.amcl_pose, amcl, self._read_amcl, "once"),
            _Subscription(topics.odom, "nav_msgs/msg/Odometry", self._read_odometry),
            _Subscription(topics.scan, "sensor_msgs/msg/LaserScan", self._read_scan),
            _Subscription(statuses, "action_msgs/msg/GoalStatusArray", self._read_goals, "maybe"),
            _Subscription(WATCHDOG_TOPIC, "std_msgs/msg/Empty", self._read_watchdog, "maybe"),
        ]
        if battery != "none":
            kind = "sensor_msgs/msg/BatteryState" if battery == "battery_state" else _FLOAT
            subscriptions.append(_Subscription(topics.battery, kind, self._read_battery))
        if topics.dock_status:
            kind = "irobot_create_msgs/msg/DockStatus"
            subscriptions.append(_Subscription(topics.dock_status, kind, self._read_dock))
        return subscriptions

    def _receive(self, connection: Connection, source: _Subscription, message: object) -> None:
        self._heard_at[source.name], self.transit_s = self.clock(), connection.transit_s
        try:
            source.read(message)
        except MessageError as error:
            self.problems[source.name] = str(error)
        else:
            self.problems.pop(source.name, None)

    def _note(
        self, freshness: Freshness, header: incoming.Header | None = None, at: float | None = None
    ) -> None:
        stamp = header.stamp_s if header and not self.settings.sim_time else 0.0
        freshness.note(stamp, self.clock() if at is None else at, self.transit_s)

    def _believed(self, now: float) -> tuple[Pose, float]:
        """By the robot's own localiser, with its age."""
        frames = self.settings.frames
        return self._tree.locate(frames.base, frames.map, now) or (_NOWHERE, math.inf)

    def _read_tf(self, message: object, static: bool) -> None:
        for each in parse(incoming.Transforms, message).transforms:
            with suppress(MessageError):  # if the joint matters, its age will tell
                joint = parse(incoming.TransformStamped, each)
                if freshness := self._tree.set(joint, static):
                    self._note(freshness, joint.header)
                    if self._tree.is_odometry(
                        joint, self.settings.frames.base, self.settings.frames.map
                    ):
                        stamp = joint.header.stamp_s or self.clock()
                        self.odometry.by_tf.add(stamp, joint.transform.planar)

    def _read_odometry(self, message: object) -> None:
        odometry = parse(incoming.Odometry, message)
        self.odometry.read(odometry, self.clock())
        self._note(self._odometry_age, odometry.header)

    def _read_amcl(self, message: object) -> None:
        # Silence here is normal, so a broken message must not leave the last good one standing.
        try:
            self.deviations = parse(incoming.Localisation, message).deviations()
        except MessageError:
            self.deviations = (math.nan, math.nan)
            raise

    def _read_scan(self, raw: object) -> None:
        message, now, floor = parse(incoming.LaserScan, raw), self.clock(), self.floor
        odometry = self.odometry.history.nearest(message.header.stamp_s or now)
        since_then = self.odometry.pose.inverse().compose(odometry)
        believed = self._believed(now)[0].compose(since_then)
        scan = mounted(message, self._mount(message, believed, now))
        speeds = self.odometry.speeds
        if self._repeats.is_repeat(message.beams()[1], odometry, self.state().moving):
            self._laser_trouble = "repeats the same scan"
            return
        # Nav2's footprint may be drawn larger than the robot, so the site's own comes first.
        body = floor.limits if self.site_floor.limits.lacks(SIZE_KEYS) else self.site_floor.limits
        if body.outline != self._own_parts.body.outline:
            self._own_parts = OwnParts(body)
        scan = self._own_parts.removed_from(scan)
        self._laser = odometry.to_parent(scan.points[np.isfinite(scan.ranges)])

        def believe() -> None:
            self._laser_trouble = ""
            self._note(self._laser_age, message.header, now)

        def matched(found: tuple[Finding, Pose]) -> None:
            self._fix.note(*found, odometry, speeds, now)
            if found[0] == "blind":
                self._laser_trouble = "sees nothing where the map has walls"
            else:
                believe()

        if math.isfinite(believed.x):
            self.matching.offer(partial(self._fix.match, scan, believed, odometry, floor), matched)
        else:
            self.matching.discard()  # an older scan must not be noted after this one
            believe()

    def _mount(self, message: incoming.LaserScan, believed: Pose, now: float) -> Floats:
        base, frame = self.settings.frames.base, message.header.frame
        if (mount := self._tree.between(base, frame)) is not None:
            self.measured_mount = None
            return mount
        if (
            self.measured_mount is None
            and now > self._measure_mount_at
            and math.isfinite(believed.x)
        ):
            self._measure_mount_at = now + _REPLAY_S
            measure = partial(measured_mount, message, believed, self.floor)
            self.matching.offer(measure, partial(setattr, self, "measured_mount"))
        if self.measured_mount is None:
            raise MessageError(f"TF does not join its frame {frame!r:.60} to '{base}'")
        return self.measured_mount

    def _read_battery(self, message: object) -> None:
        header, settings = None, self.settings
        if settings.battery == "battery_state":
            state = parse(incoming.BatteryState, message)
            self.battery.read_state(state, settings.battery_full)
            header = state.header
        else:
            value = parse(incoming.Float32, message).data
            self.battery.read_number(value, settings.battery == "volts")
        self.battery.heard(self.clock())
        self._note(self._battery_age, header)

    def _read_dock(self, message: object) -> None:
        self.docked = parse(incoming.DockStatus, message).is_docked
        if self.docked:
            self.dock = self.state().pose

    def _read_watchdog(self, _: object) -> None:
        self._note(self._watchdog_age)

    def _read_goals(self, message: object) -> None:
        self.navigation = parse(incoming.GoalStatuses, message).by_id()
        self.hops.follow(self.navigation)
