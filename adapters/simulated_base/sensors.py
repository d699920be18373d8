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
        ranges = np.full(len(angles), self.RANGE_M)
        for axis in (0, 1):
            _shorten_at_walls(ranges, self._body.floor.grid, origin, directions, axis)
        for obstacle in self._body.obstacles:
            centre = np.array([obstacle.x, obstacle.y]) - origin
            along = directions @ centre
            half_chord_squared = obstacle.radius**2 - (centre @ centre - along**2)
            hit = (half_chord_squared >= 0) & (along > 0)
            entry = np.maximum(along[hit] - np.sqrt(half_chord_squared[hit]), 0.0)
            ranges[hit] = np.minimum(ranges[hit], entry)
        return np.where(ranges < self.RANGE_M, ranges, math.inf)


def _shorten_at_walls(
    ranges: Floats, grid: OccupancyGrid, origin: Floats, directions: Floats, axis: int
) -> None:
    """Follow each beam over the grid lines across one axis, until it enters a wall."""
    cells = grid.cells.T if axis == 0 else grid.cells
    start = (origin - np.array([grid.origin_x, grid.origin_y])) / grid.resolution
    along, across = directions[:, axis, None], directions[:, 1 - axis, None]
    beams = np.arange(len(ranges))
    lines = np.arange(1, _LINES_AT_ONCE + 1)
    while len(beams):
        rising = along[beams] > 0
        entered = math.floor(start[axis]) + np.where(rising, lines, -lines)
        travel = (entered + ~rising - start[axis]) / along[beams]
        sideways = np.floor(start[1 - axis] + travel * across[beams])
        rows = np.clip(entered, 0, cells.shape[0] - 1)
        columns = np.clip(sideways, 0, cells.shape[1] - 1)
        wall = (
            (cells[rows, columns.astype(np.intp)] != 0) | (rows != entered) | (columns != sideways)
        )
        travel *= grid.resolution
        ranges[beams] = np.minimum(ranges[beams], np.where(wall, travel, math.inf).min(axis=1))
        beams = beams[travel[:, -1] < ranges[beams]]
        lines = lines + _LINES_AT_ONCE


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
