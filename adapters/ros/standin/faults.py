"""What can be made to go wrong with the stand-in, besides a site's events. Set at any time."""

from dataclasses import dataclass
from typing import Literal


@dataclass
class Faults:
    delay_s: float = 0.0  # each way
    jitter_s: float = 0.0  # up to this much more or less
    link_cut: bool = False  # nothing passes and nothing is reset, as when Wi-Fi fades
    tunnel: bool = False  # what was sent during a cut still arrives after it, even past a reset
    cut_at_next_goal: bool = False
    accept_delay_s: float = 0.0  # before Nav2 hears of a goal
    reject_goals: bool = False  # as while Nav2 is paused
    laser_lag_s: float = 0.0  # scans wait this long in a queue on the robot
    laser: Literal["sound", "zeros", "nulls", "frozen"] = "sound"
    camera: Literal["sound", "silent", "frozen"] = "sound"
    nan_covariance: bool = False
    amcl_deviation: float = 0.0  # reported in place of the usual; it shrinks when asked to look
    cancels_lost: bool = False  # the reply says that there was nothing to cancel
    no_room_ahead: bool = False  # DriveOnHeading ends in error 723
    no_control: bool = False  # the controller finds no valid command, and aborts
    arrives_early_m: float = 0.0  # once, as when AMCL corrects itself and the path's end moves
    ignore_speed_limit: bool = False
    runaway: bool = False  # the wheels keep their last speed whatever they are told
    docked: bool = False  # and so the laser is off
    hung_services: frozenset[str] = frozenset()
