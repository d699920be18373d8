"""What the base can measure of itself and its surroundings, with the errors of real parts."""

import math

import numpy as np

from adapters.simulated_base.body import ACCELERATION, Body
from core.geometry import Floats, Pose, wrap_angle
from core.occupancy_grid import OccupancyGrid

_LINES_AT_ONCE = 32


class Laser:
    """A planar scanner at the body's centre. The first beam points straight back."""

    RANGE_M = 8.0
    NOISE_M = 0.005

    def __init__(self, body: Body, random: np.random.Generator, beams: int = 360) -> None:
        self.angles: Floats = np.linspace(-math.pi, math.pi, beams, endpoint=False)
        self._body = body
        self._random = random
        self._cast_for: object = None
        self._true_ranges = np.empty(0)

    def ranges(self) -> Floats:
        """Infinite where nothing is in range."""
        body = self._body
        if self._cast_for != (view := (body.pose, body.obstacles, body.floor)):
            self._cast_for, self._true_ranges = view, self._cast()
        return self._true_ranges + self._random.normal(0.0, self.NOISE_M, len(self.angles))

    def points(self) -> Floats:
        """The returns (n, 2) in the body's frame."""
        ranges = self.ranges()
        hit = np.isfinite(ranges)
        angles = self.angles[hit]
        return np.asarray(ranges[hit, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1))

    def _cast(self) -> Floats:
        pose = self._body.pose
        origin = np.array([pose.x, pose.y])
        # The offset keeps every beam from running exactly along a grid line.
        angles = self.angles + pose.yaw + 1e-7
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
        ranges = _to_walls(self._body.floor.grid, origin, directions, self.RANGE_M)
        for obstacle in self._body.obstacles:
            centre = np.array([obstacle.x, obstacle.y]) - origin
            along = directions @ centre
            half_chord_squared = obstacle.radius**2 - (centre @ centre - along**2)
            hit = (half_chord_squared >= 0) & (along > 0)
            entry = np.maximum(along[hit] - np.sqrt(half_chord_squared[hit]), 0.0)
            ranges[hit] = np.minimum(ranges[hit], entry)
        return np.where(ranges < self.RANGE_M, ranges, math.inf)


def _to_walls(grid: OccupancyGrid, origin: Floats, directions: Floats, furthest: float) -> Floats:
    """Each beam is followed over the grid's lines, one axis at a time, until it enters a wall."""
    start = (origin - np.array([grid.origin_x, grid.origin_y])) / grid.resolution
    rising = directions > 0
    to_edge = ((rising * (grid.width, grid.height) - start) / directions).min(axis=1)
    reach = np.clip(to_edge, 0, furthest / grid.resolution)  # so no cell off the map counts
    cells, strides = grid.cells.ravel(), (1, grid.width)
    for axis, other in ((0, 1), (1, 0)):
        step = np.where(rising[:, axis], 1, -1)
        apart = step / directions[:, axis]
        line = math.floor(start[axis]) + rising[:, axis]
        first = (line - start[axis]) / directions[:, axis]
        crossings = np.arange(_LINES_AT_ONCE)
        beams = np.flatnonzero(first < reach)
        while len(beams):
            travel = first[beams, None] + apart[beams, None] * crossings
            entered = math.floor(start[axis]) + step[beams, None] * (crossings + 1)
            sideways = (start[other] + travel * directions[beams, other, None]).astype(np.intp)
            wall = cells.take(entered * strides[axis] + sideways * strides[other], mode="clip")
            nearest = np.arange(len(beams)), (wall != 0).argmax(axis=1)
            reach[beams] = np.minimum(
                reach[beams], np.where(wall[nearest], travel[nearest], np.inf)
            )
            beams = beams[travel[:, -1] < reach[beams]]
            crossings = crossings + _LINES_AT_ONCE
    return np.where(reach < furthest / grid.resolution, reach * grid.resolution, furthest)


class Localiser:
    """Its error wanders while the base moves, as a particle filter's does."""

    NOISE = np.array([0.012, 0.012, 0.006])
    _SETTLING_S = 3.0

    def __init__(self, body: Body, random: np.random.Generator) -> None:
        self.lost = False
        self._body = body
        self._random = random
        self._error = np.zeros(3)

    @property
    def pose(self) -> Pose:
        true = self._body.pose
        x, y, yaw = (self._error + (np.array([0.5, -0.4, 0.3]) if self.lost else 0.0)).tolist()
        return Pose(true.x + x, true.y + y, wrap_angle(true.yaw + yaw))

    @property
    def deviations(self) -> tuple[float, float]:
        """Of the position and of the heading, as it reports them."""
        return (1.2, 0.9) if self.lost else (0.03 + 0.05 * abs(self._body.speed), 0.02)

    def advance(self, dt: float) -> None:
        if self._body.speed or self._body.turn_rate:
            kept = math.exp(-dt / self._SETTLING_S)
            fresh = self._random.standard_normal(3) * self.NOISE * math.sqrt(1 - kept**2)
            self._error = self._error * kept + fresh

    def reset(self) -> None:
        self.lost = False
        self._error = np.zeros(3)


class Battery:
    """Three lithium cells. They drain, sag under load, and charge while parked at a charger."""

    FULL_V = 12.6
    EMPTY_V = 9.6
    _IDLE_V_PER_S = 0.00003
    _DRIVING_V_PER_M = 0.0015
    _CHARGING_V_PER_S = 0.02
    _CHARGER_REACH_M = 0.3

    def __init__(self, body: Body, random: np.random.Generator, volts: float) -> None:
        self.resting_v = volts
        self._body = body
        self._random = random

    @property
    def charging(self) -> bool:
        body = self._body
        return not (body.speed or body.turn_rate) and any(
            place.charger and body.pose.distance_to(place.x, place.y) < self._CHARGER_REACH_M
            for place in body.floor.places
        )

    @property
    def percent(self) -> float:
        share = (self.resting_v - self.EMPTY_V) / (self.FULL_V - self.EMPTY_V)
        return 100 * min(max(share, 0.0), 1.0)

    def volts(self) -> float:
        body = self._body
        starting = max(body.acceleration * math.copysign(1, body.speed), 0.0) / ACCELERATION
        sag = 0.3 * starting + 0.1 * abs(body.speed) + 0.02 * abs(body.turn_rate)
        return self.resting_v - sag + self._random.normal(0.0, 0.005)

    def advance(self, dt: float) -> None:
        if not self.charging:
            drain = self._IDLE_V_PER_S + self._DRIVING_V_PER_M * abs(self._body.speed)
            self.resting_v = max(self.resting_v - drain * dt, 0.0)
        elif self.resting_v < self.FULL_V:
            self.resting_v += self._CHARGING_V_PER_S * dt
