"""The simulated base, as the dispatcher sees it."""

import math
import threading
from collections import deque

import numpy as np

from adapters.simulated_base.body import Body
from adapters.simulated_base.follower import Follower
from adapters.simulated_base.sensors import Battery, Laser, Localiser
from core.base.driver import LegStatus
from core.base.route import Leg, Route
from core.base.self_report import SelfReport, safer_of
from core.base.state import BaseState
from core.geometry import Floats, Pose
from core.light import Light
from core.navigation.search import road_map_of
from core.site import Event, Floor, Obstacle, Sensor, Simulation

_SCAN_PERIOD_S = 0.1
_TRACK_PERIOD_S = 0.08
_TRACK_LENGTH = 100_000
_COMMAND_TIMEOUT_S = 0.2


def start_pose(floor: Floor, simulation: Simulation) -> Pose:
    if simulation.start:
        return simulation.start
    for place in floor.places:
        if place.charger:
            return Pose(place.x, place.y, place.yaw or 0.0)
    costs = road_map_of(floor).costs
    row, column = np.unravel_index(np.array([costs.room.argmax()]), costs.room.shape)
    return Pose(*costs.grid.centres_of(row, column)[0].tolist())


class SimulatedBase:
    real = False
    arrival_tolerance_m = 0.07
    caveats: tuple[str, ...] = ()
    alarm: str | None = None
    stop_pending: str | None = None
    ready = True

    def __init__(
        self, floor: Floor, simulation: Simulation, report: SelfReport | None = None
    ) -> None:
        """With a real robot's `report`, it has that robot's body and limits."""
        self.report, floor = report, safer_of(floor, report)
        random = np.random.default_rng(simulation.seed)
        self.body = Body(floor, start_pose(floor, simulation))
        self.laser = Laser(self.body, random)
        self.localiser = Localiser(self.body, random)
        self.battery = Battery(self.body, random, simulation.battery_v)
        self.silent: frozenset[Sensor] = frozenset()
        self.time_s = 0.0
        self.track: deque[tuple[float, float, float, float]] = deque(maxlen=_TRACK_LENGTH)
        self._world = threading.Lock()  # never taken by halt or drive
        self._order: tuple[Follower, Floats, float] | None = None
        self._scanned_at = -math.inf
        self._sense()
        self._trace()

    @property
    def true_pose(self) -> Pose:
        return self.body.pose

    @property
    def collisions(self) -> int:
        return self.body.collisions

    @property
    def obstacles(self) -> tuple[Obstacle, ...]:
        return self.body.obstacles

    def advance(self, dt: float) -> None:
        with self._world:
            velocities = 0.0, 0.0
            if order := self._order:
                follower, speeds, given_at = order
                if self.time_s - given_at < _COMMAND_TIMEOUT_S:
                    velocities = follower.command(self.localiser.pose, speeds)
            self.body.advance(dt, *velocities)
            self.localiser.advance(dt)
            self.battery.advance(dt)
            self.time_s += dt
            self._sense()
            if self.time_s - self.track[-1][0] > _TRACK_PERIOD_S - 1e-6 and (
                self._order or self.track[-1][1:] != self._true_place or self._rolling
            ):
                self._trace()

    def fire(self, event: Event) -> None:
        with self._world:
            if event.obstacle:
                self.body.obstacles += (event.obstacle,)
            if event.silence:
                self.silent |= {event.silence}
            if event.lost:
                self.localiser.lost = True
            if event.battery_v is not None:
                self.battery.resting_v = event.battery_v

    def clear_faults(self) -> None:
        with self._world:
            self.body.obstacles = ()
            self.silent = frozenset()
            self.localiser.reset()
            self.battery.resting_v = max(self.battery.resting_v, Simulation.battery_v)

    def state(self) -> BaseState:
        with self._world:
            pose, deviations, speed, turn_rate = self._fix
            # The wheels say how far the base has come since the scan.
            since_scan = self.body.pose.inverse().compose(self._scanned_from)
            return BaseState(
                self.time_s,
                pose,
                self.time_s - self._located_at,
                *deviations,
                speed,
                turn_rate,
                since_scan.to_parent(self._scan),
                self.time_s - self._scanned_at,
                self._volts,
                self.time_s - self._metered_at,
                self.battery.percent,
            )

    def work_on(self, floor: Floor) -> None:
        self.body.floor = safer_of(floor, self.report)

    def cannot_drive(self, route: Route | None) -> str | None:
        return None

    def drive(self, leg: Leg, index: int, speeds: Floats) -> LegStatus:
        order = self._order
        follower = order[0] if order and order[0].leg is leg else None
        follower = follower or Follower(leg, self.body.floor.limits, index)
        if follower.finished and not self._rolling:
            self._order = None
            return LegStatus("finished")
        self._order = follower, speeds, self.time_s
        return LegStatus("driving")

    def halt(self) -> None:
        self._order = None

    def set_pose(self, pose: Pose) -> None:
        """Stands for a person putting the robot there and telling it so."""
        with self._world:
            self.body.pose = pose
            self.localiser.reset()
            if "laser" not in self.silent:
                self._scanned_at = -math.inf
            self._sense()

    def show(self, light: Light) -> None:
        """The window's light bar is this base's own."""

    def close(self) -> None:
        self.halt()

    @property
    def _rolling(self) -> bool:
        return bool(self.body.speed or self.body.turn_rate)

    @property
    def _true_place(self) -> tuple[float, float, float]:
        return self.body.pose.x, self.body.pose.y, self.body.pose.yaw

    def _trace(self) -> None:
        self.track.append((self.time_s, *self._true_place))

    def _sense(self) -> None:
        body, now = self.body, self.time_s
        if "pose" not in self.silent:
            self._fix = self.localiser.pose, self.localiser.deviations, body.speed, body.turn_rate
            self._located_at = now
        if "laser" not in self.silent and now - self._scanned_at > _SCAN_PERIOD_S - 1e-6:
            self._scan, self._scanned_from, self._scanned_at = self.laser.points(), body.pose, now
        if "battery" not in self.silent:
            self._volts, self._metered_at = self.battery.volts(), now
