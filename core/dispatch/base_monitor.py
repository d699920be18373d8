"""Reads the base once a tick, and tells the gate how it stands."""

import math
import threading
from collections import deque
from collections.abc import Callable

from core.base.driver import Base
from core.base.route import Route
from core.base.self_report import safer_of
from core.gate.base_situation import BaseSituation
from core.gate.battery import Charge, battery_scale, charge_of
from core.geometry import Pose
from core.site import Floor
from core.tick import TICK_S

_BATTERY_READINGS = round(3.0 / TICK_S)


class BaseMonitor:
    def __init__(self, base: Base, floor: Floor) -> None:
        self.base = base
        self.floor = self._site_floor = floor  # as the robot's own report has made it safer
        self.on_new_floor: Callable[[Floor], None] = lambda floor: None
        self.charge: Charge = "good"
        self._readings: deque[float] = deque(maxlen=_BATTERY_READINGS)
        self._changing_floor = threading.RLock()
        self.read()

    def work_on(self, site_floor: Floor) -> None:
        with self._changing_floor:
            self._site_floor = site_floor
            self.base.work_on(site_floor)
            self._take_report()

    def _take_report(self) -> None:
        with self._changing_floor:
            if (floor := safer_of(self._site_floor, self.base.report)) is self.floor:
                return
            if battery_scale(floor.limits).unit != battery_scale(self.floor.limits).unit:
                self._readings, self.charge = deque(maxlen=_BATTERY_READINGS), "good"
            self.on_new_floor(floor)
            self.floor = floor

    def read(self) -> None:
        """Once a tick."""
        self._take_report()
        self.state = state = self.base.state()
        in_percent = battery_scale(self.floor.limits).unit == "%"
        self.battery_mean = reading = state.battery_percent if in_percent else state.battery_v
        if math.isfinite(reading):
            # The first reading fills the window, or the first sag would be the whole mean.
            self._readings += [reading] * (1 if self._readings else _BATTERY_READINGS)
            self.battery_mean = sum(self._readings) / _BATTERY_READINGS
            self.charge = charge_of(self.battery_mean, self.charge, self.floor.limits)

    @property
    def moving(self) -> bool:
        """A speed that is no longer being measured says nothing."""
        return self.state.moving and self.state.pose_age_s <= self.floor.limits.max_age

    @property
    def stop_pending(self) -> str | None:
        return self.base.stop_pending

    def halt(self) -> None:
        self.base.halt()

    def set_pose(self, pose: Pose) -> None:
        self.base.set_pose(pose)

    def situation(self, route: Route | None, no_route: str | None = None) -> BaseSituation:
        cannot_drive = (
            self.floor.doubt or self.base.cannot_drive(route) or (None if route else no_route)
        )
        return BaseSituation(self.base.state(), self.battery_mean, self.charge, route, cannot_drive)
