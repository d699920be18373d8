"""One leg, as it passes between the control loop's thread and the network's."""

import time
from dataclasses import dataclass, field

from core.base.driver import LegStatus
from core.base.route import Leg
from core.geometry import Floats

ORDER_LAPSES_S = 1.0


@dataclass(eq=False)
class Order:
    leg: Leg
    index: int
    speeds: Floats
    renewed_at: float = field(default_factory=time.monotonic)
    withdrawn: bool = False
    status: LegStatus = field(default=LegStatus("driving"))

    def renew(self, index: int, speeds: Floats) -> None:
        self.index, self.speeds, self.renewed_at = index, speeds, time.monotonic()

    @property
    def lapsed(self) -> bool:
        return time.monotonic() - self.renewed_at > ORDER_LAPSES_S
