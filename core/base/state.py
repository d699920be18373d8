"""What is measured of the base."""

import math
from dataclasses import dataclass
from typing import Literal

from core.geometry import Floats, Pose
from core.limits import BaseLimits

RESTING_SPEED = 0.02
RESTING_TURN_RATE = 0.05
# Stock AMCL reports about five times its true error. The laser decides how much to allow.
_OVERSTATED = {"fits": 3.0, "unclear": 1.5}


@dataclass(frozen=True)
class LaserFit:
    """How the scan lies on the site's map."""

    finding: Literal["unchecked", "fits", "unclear", "contradicts"] = "unchecked"
    offset_m: float = 0.0  # from the localiser's pose to the one at which it fits
    offset_rad: float = 0.0


@dataclass(frozen=True, eq=False)
class BaseState:
    """What never arrived has an infinite age and NaN values."""

    time_s: float  # simulated time, or a steady clock; only differences count
    pose: Pose  # of the point that it turns on, on the map
    pose_age_s: float  # also covers the speeds
    position_deviation: float  # the localiser's, along the worse axis; zero if it gives none
    heading_deviation: float
    speed: float  # m/s, negative in reverse
    turn_rate: float
    laser: Floats  # (n, 2) returns in the base's present frame: x ahead, y to the left
    laser_age_s: float
    battery_v: float
    battery_age_s: float
    battery_percent: float = math.nan
    battery_watched: bool = True  # False where the person has said that it reports none
    laser_trouble: str = ""  # why scans that arrive do not count: "repeats the same scan"
    fit: LaserFit = LaserFit()
    other_map: bool = False  # the robot localises on a map that is not the site's

    @property
    def uncertainty(self) -> tuple[float, float]:
        """Of the position and the heading, by the localiser and the laser together."""
        scale = _OVERSTATED.get(self.fit.finding, 1.0)
        return self.position_deviation / scale, self.heading_deviation / scale

    def fits_within(self, limits: BaseLimits) -> bool:
        """Whether the laser bears out the localiser."""
        near = self.fit.offset_m <= limits.max_position_deviation
        return (
            self.fit.finding == "fits"
            and near
            and self.fit.offset_rad <= limits.max_heading_deviation
        )

    @property
    def moving(self) -> bool:
        return abs(self.speed) > RESTING_SPEED or abs(self.turn_rate) > RESTING_TURN_RATE
