"""One leg, as it passes between the control loop's thread and the network's."""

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
    renewed_at: float
    withdrawn: bool = False
    status: LegStatus = field(default=LegStatus("driving"))

    def renew(self, index: int, speeds: Floats, now: float) -> None:
        self.index, self.speeds, self.renewed_at = index, speeds, now

    def lapsed(self, now: float) -> bool:
        return now - self.renewed_at > ORDER_LAPSES_S
