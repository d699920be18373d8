"""The stand-in's drivers: the simulated base's parts, speaking ROS."""

import math
from collections import deque

import numpy as np

from adapters.ros.incoming import Json
from adapters.ros.outgoing import placement
from adapters.ros.settings import RosSettings
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import Graph
from adapters.ros.standin.localiser import Localiser
from adapters.ros.standin.quirks import Quirks
from adapters.simulated_base.base import SimulatedBase
from adapters.simulated_base.body import Body
from adapters.simulated_base.sensors import Laser
from core.geometry import Pose
from core.site import Floor, Obstacle, Simulation

CYCLE_S = 0.05
# Ahead of the axle, backwards and upside down, to catch whoever ignores TF.
_LASER_MOUNT = Pose(0.04, 0.0, math.pi)
_LASER_ROTATION = {"x": 0.0, "y": 1.0, "z": 0.0, "w": 0.0}
_POST_RADIUS_M = 0.008
_TF = "tf2_msgs/msg/TFMessage"
_POST_DATED_S = 1.0


class Hardware:
    def __init__(
        self,
        graph: Graph,
        settings: RosSettings,
        faults: Faults,
        quirks: Quirks,
        floor: Floor,
        simulation: Simulation,
        stamped_cmd_vel: bool,
    ) -> None:
        self.parts = SimulatedBase(floor, simulation)  # for its parts and faults; never advanced
        self.body = self.parts.body
        self._graph, self._settings, self._faults = graph, settings, faults
        self._quirks = quirks
        self.commands: deque[tuple[float, float, float]] = deque(maxlen=10_000)  # with their times
        self._command = (0.0, 0.0)
        self._odometry_origin = self.body.pose
        self._mast = Body(floor, self.body.pose)
        self._laser = Laser(self._mast, np.random.default_rng(simulation.seed))
        self._scans: deque[tuple[int, Json]] = deque()
        self._cycles = 0
        self._ranges: list[float | None] = []
        self.localiser = Localiser(graph, settings, faults, self.parts, quirks.amcl)

        topics, resolve = settings.topics, settings.resolve
        battery = "sensor_msgs/msg/BatteryState"
        if settings.battery != "battery_state":
            battery = "std_msgs/msg/Float32"
        self._has_battery = quirks.battery != "none" and settings.battery != "none"
        if self._has_battery:
            self._battery = graph.publisher(resolve(topics.battery), battery)
        if topics.dock_status:
            graph.publisher(resolve(topics.dock_status), "irobot_create_msgs/msg/DockStatus")
        self._tf = graph.publisher(resolve(topics.tf), _TF)
        self._odom = graph.publisher(resolve(topics.odom), "nav_msgs/msg/Odometry")
        self._scan = graph.publisher(resolve(topics.scan), "sensor_msgs/msg/LaserScan")
        twist = "geometry_msgs/msg/TwistStamped" if stamped_cmd_vel else "geometry_msgs/msg/Twist"
        graph.subscribe("/driver", resolve(topics.cmd_vel), twist, self._on_twist)
        self._publish_mounts()

    @property
    def believed_pose(self) -> Pose:
        """Where Nav2 thinks that the robot is."""
        return self.localiser.map_from_odometry.compose(self.odometry_pose)

    @property
    def odometry_pose(self) -> Pose:
        return self._odometry_origin.inverse().compose(self.body.pose)

    def carry_to(self, pose: Pose) -> None:
        """Neither the wheels nor the localiser notice."""
        shift = self.body.pose.compose(pose.inverse())
        self._odometry_origin = shift.inverse().compose(self._odometry_origin)
        self.localiser.mistake, self.body.pose = self.localiser.mistake.compose(shift), pose

    def command(self, speed: float, turn_rate: float) -> None:
        """It holds until the next one, as on the ROSMASTER."""
        self.commands.append((self._graph.clock(), speed, turn_rate))
        if not self._faults.runaway:
            self._command = speed, turn_rate

    def cycle(self) -> None:
        for _ in range(2):
            self.body.advance(CYCLE_S / 2, *self._command)
        self.parts.localiser.advance(CYCLE_S)
        self.parts.battery.advance(CYCLE_S)
        silent, settings = self.parts.silent, self._settings
        if "pose" not in silent:
            self._publish_odometry()
        if self._cycles % 2 == 0 and "laser" not in silent and not self._faults.docked:
            self._scans.append((self._cycles, self._take_scan()))
        while (
            self._scans and (self._cycles - self._scans[0][0]) * CYCLE_S >= self._faults.laser_lag_s
        ):
            self._scan(self._scans.popleft()[1])
            if "pose" not in silent:
                self._localise()
        battery_every = max(round(settings.battery_interval / CYCLE_S), 2)
        if self._cycles % battery_every == 0 and "battery" not in silent and self._has_battery:
            self._publish_battery()
        if settings.topics.dock_status and self._cycles % 10 == 0:
            docked = self._faults.docked
            dock = {"header": self._graph.header(""), "dock_visible": docked, "is_docked": docked}
            self._graph.publish(settings.resolve(settings.topics.dock_status), dock)
        self._cycles += 1

    def _on_twist(self, message: Json) -> None:
        twist = message.get("twist", message)
        self.command(twist["linear"]["x"], twist["angular"]["z"])

    def _joint(self, parent: str, child: str, pose: Pose, ahead_s: float = 0.0) -> Json:
        place = placement(pose)
        return {
            "header": self._graph.header(parent, ahead_s),
            "child_frame_id": child,
            "transform": {"translation": place["position"], "rotation": place["orientation"]},
        }

    def _publish_mounts(self) -> None:
        base, topic = (
            self._settings.frames.base,
            self._settings.resolve(self._settings.topics.tf_static),
        )
        laser = self._joint(base, "laser", _LASER_MOUNT)
        laser["transform"]["rotation"] = _LASER_ROTATION
        body = [] if base == "base_footprint" else [self._joint("base_footprint", base, Pose(0, 0))]
        split = self._quirks.split_tf_static
        publish = self._graph.publisher(topic, _TF, latched=True)
        publish({"transforms": [*body, laser] if split == "no" else body})
        if split == "shared":
            self._graph.only_for_new_subscriptions[topic] = {"transforms": [laser]}

    def _publish_odometry(self) -> None:
        pose, zeros = self.odometry_pose, [0.0] * 36
        scale = 1.0 if self._quirks.twist else 1e-11
        twist = {
            "linear": {"x": scale * self.body.speed, "y": 0.0, "z": 0.0},
            "angular": {"x": 0.0, "y": 0.0, "z": scale * self.body.turn_rate},
        }
        self._tf({"transforms": [self._joint("odom", "base_footprint", pose)]})
        self._odom(
            {
                "header": self._graph.header("odom"),
                "child_frame_id": "base_footprint",
                "pose": {"pose": placement(pose), "covariance": zeros},
                "twist": {"twist": twist, "covariance": zeros},
            }
        )

    def _take_scan(self) -> Json:
        posts = self.body.pose.to_parent(np.array(self.body.floor.limits.outline) * 0.85).tolist()
        self._mast.pose = self.body.pose.compose(_LASER_MOUNT)
        own = tuple(Obstacle(x, y, _POST_RADIUS_M) for x, y in posts if self._quirks.posts)
        self._mast.obstacles = self.body.obstacles + own
        angles, fault, reach = self._laser.angles, self._faults.laser, self._quirks.laser_range_m
        if fault != "frozen" or not self._ranges:
            measured = self._laser.ranges()[::-1].round(3).tolist()
            blind = {"zeros": 0.0, "nulls": None}
            self._ranges = [blind.get(fault, each if each < reach else None) for each in measured]
        return {
            "header": self._graph.header("laser"),
            "angle_min": -float(angles[-1]),
            "angle_max": -float(angles[0]),
            "angle_increment": float(angles[1] - angles[0]),
            "time_increment": 0.0,
            "scan_time": 2 * CYCLE_S,
            "range_min": 0.05,
            "range_max": reach,
            "ranges": self._ranges,
            "intensities": [],
        }

    def _localise(self) -> None:
        settings, estimate = self._settings, self.localiser.update(self.odometry_pose)
        correction = self.localiser.map_from_odometry
        self._tf(
            {"transforms": [self._joint(settings.frames.map, "odom", correction, _POST_DATED_S)]}
        )
        if estimate:
            self._graph.publish(settings.resolve(settings.topics.amcl_pose), estimate)

    def _publish_battery(self) -> None:
        battery, source = self.parts.battery, self._settings.battery
        if source != "battery_state":
            self._battery({"data": battery.volts() if source == "volts" else battery.percent})
            return
        percent = round(battery.percent)
        charge = {"fraction": percent / 100, "percent": float(percent)}
        unmeasured = ("temperature", "current", "charge", "capacity", "design_capacity")
        unknown = ("power_supply_status", "power_supply_health", "power_supply_technology")
        self._battery(
            {
                "header": self._graph.header(""),
                "voltage": battery.volts() if self._quirks.battery_volts else None,
                "percentage": charge.get(self._quirks.battery),
                "present": True,
                **dict.fromkeys(unmeasured),
                **dict.fromkeys(unknown, 0),
                **{"cell_voltage": [], "cell_temperature": [], "location": "", "serial_number": ""},
            }
        )
