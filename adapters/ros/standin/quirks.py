"""How the stand-in's robot is built. Each departure from the defaults is one that people report."""

from dataclasses import dataclass
from typing import Literal

from core.limits import Polygon
from core.occupancy_grid import OccupancyGrid


@dataclass(frozen=True)
class Quirks:
    controller: Literal["dwb", "mppi", "rpp"] | None = None  # None: the distribution's stock one
    smoother: bool = True  # Foxy has none in any case
    goal_checkers: tuple[str, ...] = ("general_goal_checker",)
    progress_checkers: tuple[str, ...] = ("progress_checker",)
    footprint: Polygon | float | None = None  # Nav2's: corners or a radius. None: the true one
    tells_footprint: bool = True
    amcl: bool = True  # without it, TF comes from another localiser, such as slam_toolbox
    battery: Literal["fraction", "percent", "volts_only", "none"] = "fraction"
    battery_volts: bool = True
    posts: bool = False  # four of its own stand in the laser's plane
    laser_range_m: float = 8.0
    twist: bool = True  # without it, the odometry's twist stays at zero
    # The laser's transform has a publisher of its own. The bridge replays only the other one:
    # to whoever joins a subscription, or to everyone.
    split_tf_static: Literal["no", "shared", "always"] = "no"
    map: OccupancyGrid | None = None  # what it publishes and lives in, if not the site's
    keepout_mask: OccupancyGrid | None = None
    speed_mask: OccupancyGrid | None = None  # in percent
