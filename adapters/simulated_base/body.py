"""The base as it truly is: a rectangle on two wheels, which walls and obstacles block."""

import math

import numpy as np
import shapely

from core.base.footprint import body_distance, outlines
from core.geometry import Pose, wrap_angle
from core.occupancy_grid import FREE
from core.site import Floor, Obstacle

ACCELERATION = 0.6
TURN_ACCELERATION = 3.0
_SAME_CONTACT_M = 0.03


class Body:
    def __init__(self, floor: Floor, pose: Pose) -> None:
        self.floor = floor
        self.pose = pose
        self.speed = 0.0
        self.turn_rate = 0.0
        self.acceleration = 0.0
        self.obstacles: tuple[Obstacle, ...] = ()
        self.collisions = 0  # each time that it runs into something
        self._since_contact_m = math.inf

    def advance(self, dt: float, speed: float, turn_rate: float) -> None:
        """Move for `dt`, getting as near the commanded velocities as the motors allow."""
        slowing = abs(speed) < abs(self.speed) or speed * self.speed < 0
        most = (1.25 * self.floor.limits.braking if slowing else ACCELERATION) * dt
        change = min(max(speed - self.speed, -most), most)
        self.speed += change
        self.acceleration = change / dt
        most = TURN_ACCELERATION * dt
        self.turn_rate += min(max(turn_rate - self.turn_rate, -most), most)
        if not (self.speed or self.turn_rate):
            return
        heading = self.pose.yaw + self.turn_rate * dt / 2
        moved = Pose(
            self.pose.x + self.speed * dt * math.cos(heading),
            self.pose.y + self.speed * dt * math.sin(heading),
            wrap_angle(self.pose.yaw + self.turn_rate * dt),
        )
        # Something dropped onto the base does not stop it from backing off.
        overlap = self._overlap(moved)
        blocked = overlap > 0 and overlap > self._overlap(self.pose)
        if blocked:
            self.collisions += self._since_contact_m > _SAME_CONTACT_M
            self.speed = self.turn_rate = self._since_contact_m = 0.0
        else:
            self._since_contact_m += (abs(self.speed) + 0.1 * abs(self.turn_rate)) * dt
            self.pose = moved

    def _overlap(self, pose: Pose) -> float:
        """Zero when clear, and growing with the depth of any contact."""
        limits, grid = self.floor.limits, self.floor.grid
        depth = 0.0
        for obstacle in self.obstacles:
            ahead, left = pose.to_local(np.array([[obstacle.x, obstacle.y]])).T
            depth += max(obstacle.radius - float(body_distance(ahead, left, limits)[0]), 0.0)

        reach, size = limits.diagonal / 2, grid.resolution
        left_edge = math.floor((pose.x - reach - grid.origin_x) / size)
        bottom = math.floor((pose.y - reach - grid.origin_y) / size)
        count = math.ceil(2 * reach / size) + 1
        window = grid.cells[max(bottom, 0) : bottom + count, max(left_edge, 0) : left_edge + count]
        if window.shape == (count, count) and (window == FREE).all():
            return depth
        centres = grid.centres_of(*np.mgrid[bottom : bottom + count, left_edge : left_edge + count])
        walls = centres[~grid.is_free(centres)]
        ahead, left = pose.to_local(walls).T
        walls = walls[body_distance(ahead, left, limits) < size]
        if not len(walls):
            return depth
        squares = shapely.box(*(walls - size / 2).T, *(walls + size / 2).T)
        body = outlines(np.array([[pose.x, pose.y, pose.yaw]]), limits)
        return depth + float(shapely.area(shapely.intersection(squares, body)).sum())
