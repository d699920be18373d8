"""A simulated differential-drive robot, as a ROS 2 node. It needs only rclpy and NumPy.

    python3 body.py X Y YAW [SEED]

It lives in the map that Nav2's map server publishes. It takes orders as JSON lines on standard
input, and prints its true state on standard output. Walls do not block it: whoever reads the
truth judges contact.
"""

import json
import math
import os
import sys
import threading
import time

import numpy as np
import rclpy
from geometry_msgs.msg import Quaternion, TransformStamped, Twist, TwistStamped
from nav_msgs.msg import OccupancyGrid, Odometry
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from sensor_msgs.msg import BatteryState, LaserScan
from tf2_msgs.msg import TFMessage

STEP_S = 1 / 30
STEPS_PER_SCAN = 3
ACCELERATIONS = np.array([1.0, 3.2])  # m/s² and rad/s²
COMMAND_TIMEOUT_S = 0.5
# The wheels are 2% smaller than the odometry assumes, differ from each other, and slip.
ODOMETRY_SCALES = np.array([1.02, 1.015])
ODOMETRY_VEER_RAD_PER_M = 0.02
ODOMETRY_SLIP = 0.03
LASER_AHEAD_M = 0.04
LASER_ANGLES = np.linspace(-math.pi, math.pi, 360, endpoint=False)
LASER_RANGE_M = 8.0
LASER_NOISE_M = 0.008
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def advanced(pose, distance, turn):
    heading = pose[2] + turn / 2
    return pose + np.array([distance * math.cos(heading), distance * math.sin(heading), turn])


def quaternion(yaw):
    return Quaternion(z=math.sin(yaw / 2), w=math.cos(yaw / 2))


def joint(stamp, parent, child, x=0.0, y=0.0, yaw=0.0, z=0.0):
    made = TransformStamped(child_frame_id=child)
    made.header.stamp, made.header.frame_id = stamp, parent
    shift = made.transform.translation
    shift.x, shift.y, shift.z, made.transform.rotation = x, y, z, quaternion(yaw)
    return made


class Body(Node):
    def __init__(self, pose, seed):
        super().__init__("body")
        self.pose, self.odometry = np.array(pose), np.zeros(3)
        self.velocity, self.command = np.zeros(2), np.zeros(2)
        self.obstacles, self.silent = [], []
        self._commanded_at = self._stepped_at = time.monotonic()
        self._random = np.random.default_rng(seed)
        self._steps = 0
        self._map = None
        self._tf = self.create_publisher(TFMessage, "tf", 10)
        self._odom = self.create_publisher(Odometry, "odom", 10)
        self._scan = self.create_publisher(LaserScan, "scan", qos_profile_sensor_data)
        self._battery = self.create_publisher(BatteryState, "battery_state", 1)
        # Two publishers, as where the laser's driver brings a transform of its own.
        stamp = self.get_clock().now().to_msg()
        for mount in (
            joint(stamp, "base_footprint", "base_link", z=0.01),
            joint(stamp, "base_link", "laser", x=LASER_AHEAD_M, z=0.2),
        ):
            self.create_publisher(TFMessage, "tf_static", LATCHED).publish(
                TFMessage(transforms=[mount])
            )
        stamped = os.environ.get("ROS_DISTRO", "") >= "kilted"
        self.create_subscription(TwistStamped if stamped else Twist, "cmd_vel", self._obey, 10)
        self.create_subscription(OccupancyGrid, "map", self._take_map, LATCHED)
        self.create_timer(STEP_S, self._step)

    def take_orders(self):
        """An order sets `pose`, `obstacles` or `silent`. A new pose is a robot that was carried."""
        for line in sys.stdin:
            for name, value in json.loads(line).items():
                setattr(self, name, np.array(value) if name == "pose" else value)
        os._exit(0)

    def _obey(self, message):
        twist = getattr(message, "twist", message)
        self.command = np.array([twist.linear.x, twist.angular.z])
        self._commanded_at = time.monotonic()
        print(json.dumps({"command": [self._commanded_at, *self.command]}), flush=True)

    def _take_map(self, message):
        info = message.info
        walls = np.array(message.data, np.int8).reshape(info.height, info.width) > 0
        corner = np.array([info.origin.position.x, info.origin.position.y])
        self._map = np.pad(walls, 1), corner - info.resolution, info.resolution

    def _step(self):
        now, stamp = time.monotonic(), self.get_clock().now().to_msg()
        dt, self._stepped_at = now - self._stepped_at, now
        wanted = self.command * (now - self._commanded_at < COMMAND_TIMEOUT_S)
        before, most = self.velocity, ACCELERATIONS * dt
        self.velocity = np.clip(wanted, before - most, before + most)
        moved = (before + self.velocity) / 2 * dt
        self.pose = advanced(self.pose, *moved)
        distance, turn = moved * ODOMETRY_SCALES * self._random.normal(1, ODOMETRY_SLIP, 2)
        self.odometry = advanced(self.odometry, distance, turn + ODOMETRY_VEER_RAD_PER_M * distance)
        print(json.dumps({"truth": [now, *self.pose, *self.velocity]}), flush=True)
        self._steps += 1
        if "pose" not in self.silent:
            self._publish_odometry(stamp)
        if self._map and self._steps % STEPS_PER_SCAN == 0 and "laser" not in self.silent:
            self._publish_scan(stamp)
        if self._steps % 15 == 0 and "battery" not in self.silent:
            self._battery.publish(BatteryState(voltage=12.4, percentage=0.93, present=True))

    def _publish_odometry(self, stamp):
        x, y, yaw = self.odometry.tolist()
        self._tf.publish(TFMessage(transforms=[joint(stamp, "odom", "base_footprint", x, y, yaw)]))
        message = Odometry(child_frame_id="base_footprint")
        message.header.stamp, message.header.frame_id = stamp, "odom"
        pose, twist = message.pose.pose, message.twist.twist
        pose.position.x, pose.position.y, pose.orientation = x, y, quaternion(yaw)
        twist.linear.x, twist.angular.z = (self.velocity * ODOMETRY_SCALES).tolist()
        self._odom.publish(message)

    def _publish_scan(self, stamp):
        ranges = self._ranges() + self._random.normal(0, LASER_NOISE_M, len(LASER_ANGLES))
        message = LaserScan(
            angle_min=float(LASER_ANGLES[0]),
            angle_max=float(LASER_ANGLES[-1]),
            angle_increment=float(LASER_ANGLES[1] - LASER_ANGLES[0]),
            scan_time=STEPS_PER_SCAN * STEP_S,
            range_min=0.12,
            range_max=LASER_RANGE_M,
            ranges=ranges.tolist(),
        )
        message.header.stamp, message.header.frame_id = stamp, "laser"
        self._scan.publish(message)

    def _ranges(self):
        walls, corner, cell = self._map
        *origin, yaw = advanced(self.pose, LASER_AHEAD_M, 0.0)
        directions = np.stack([np.cos(LASER_ANGLES + yaw), np.sin(LASER_ANGLES + yaw)])
        along = np.arange(0, LASER_RANGE_M, cell / 2, dtype=np.float32)
        columns, rows = (
            np.clip((start + way.astype(np.float32)[:, None] * along) / cell, 0, size - 1)
            for start, way, size in zip(origin - corner, directions, walls.shape[::-1], strict=True)
        )
        hit = walls[rows.astype(np.intp), columns.astype(np.intp)]
        ranges = np.where(hit.any(axis=1), along[hit.argmax(axis=1)] - cell / 4, math.inf)
        for *centre, radius in self.obstacles:
            offset = np.subtract(centre, origin)
            ahead = offset @ directions
            half_chord_squared = radius**2 - (offset @ offset - ahead**2)
            met = (half_chord_squared >= 0) & (ahead > 0)
            ranges[met] = np.minimum(ranges[met], ahead[met] - np.sqrt(half_chord_squared[met]))
        return ranges


if __name__ == "__main__":
    rclpy.init()
    body = Body([float(word) for word in sys.argv[1:4]], int(sys.argv[4]) if sys.argv[4:] else 0)
    threading.Thread(target=body.take_orders, daemon=True).start()
    rclpy.spin(body)
