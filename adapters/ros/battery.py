"""The battery, as drivers really report it."""

import math
import statistics
from collections import deque

from adapters.ros import incoming

_FULL = 4  # of `power_supply_status`
_LONGEST_INTERVAL_S = 60.0


class Battery:
    def __init__(self) -> None:
        self.volts = self.percent = math.nan
        self.ambiguous = False  # its charge is 1, and nothing tells whether of 1 or of 100
        self.knows_its_charge = False
        self.interval_s = 0.0  # between its reports
        self._full: float | None = None
        self._gaps: deque[float] = deque(maxlen=3)
        self._heard_at: float | None = None

    def read_state(self, message: incoming.BatteryState, full: float | None) -> None:
        """The standard's charge runs to 1, but many run to 100. `full` is the site's word on it."""
        self.volts = message.voltage or math.nan  # a driver leaves at zero what it cannot measure
        charge, has_volts = message.percentage, self.volts > 0
        if charge is None or charge < 0 or (charge == 0 and not self.knows_its_charge):
            self.percent, self.ambiguous = math.nan, False
            return
        if charge > 1.05:
            self._full = 100.0
        elif 0 < charge < 1:
            self._full = self._full or 1.0
        full = full or self._full
        self.ambiguous = not (full or has_volts or message.power_supply_status == _FULL)
        self.percent = math.nan if self.ambiguous else 100 * charge / (full or 1.0)
        self.knows_its_charge = True

    def read_number(self, value: float, in_volts: bool) -> None:
        self.volts, self.percent = (value, math.nan) if in_volts else (math.nan, value)
        self.knows_its_charge = not in_volts

    def heard(self, now: float) -> None:
        """One that reports every few seconds is not silent in between."""
        if self._heard_at is not None:
            self._gaps.append(min(now - self._heard_at, _LONGEST_INTERVAL_S))
            self.interval_s = statistics.median_low(self._gaps)
        self._heard_at = now
