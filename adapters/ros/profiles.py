"""What is known of each make of robot. Every value is a default that a site can override.

`limits` are keys of a site's `base`; `ros` are keys of its `base.ros`. Sayso's footprint is
centred on the point that the robot turns about, so a body that hangs back from its axle counts as
reaching equally far ahead.
"""

from dataclasses import dataclass, field
from typing import Any

from adapters import extensions
from core.errors import InputError
from core.names import known_names


@dataclass(frozen=True)
class Profile:
    limits: dict[str, float] = field(default_factory=dict)
    ros: dict[str, Any] = field(default_factory=dict)


# Its three-cell pack sounds an alarm at 11 V.
_TURTLEBOT3_BATTERY = {"battery_stop_v": 11.0, "battery_limit_v": 11.3}

_BUILT_IN = {
    "generic": Profile(),
    "rosmaster_x3": Profile(
        limits={"width": 0.20, "length": 0.30, "battery_stop_v": 10.8, "battery_limit_v": 11.4},
        ros={"battery": "volts", "topics": {"battery": "voltage"}, "stamped_cmd_vel": False},
    ),
    "turtlebot3_burger": Profile(
        limits={"width": 0.18, "length": 0.21, "max_speed": 0.22, **_TURTLEBOT3_BATTERY},
    ),
    "turtlebot3_waffle": Profile(
        limits={"width": 0.31, "length": 0.41, "max_speed": 0.26, **_TURTLEBOT3_BATTERY},
    ),
    # It warns at 20% and switches itself off a minute after 12%.
    "turtlebot4": Profile(
        limits={
            "width": 0.34,
            "length": 0.34,
            "max_speed": 0.26,
            "battery_stop_percent": 13.0,
            "battery_limit_percent": 20.0,
        },
        ros={"topics": {"dock_status": "dock_status"}, "battery_interval": 5.0},
    ),
}


def profile_names() -> list[str]:
    return list(dict.fromkeys([*_BUILT_IN, *extensions.installed("profile")]))


def profile_named(name: str) -> Profile:
    """Raises ValueError, as the validators of a site's keys do."""
    if name in _BUILT_IN:
        return _BUILT_IN[name]
    if name not in (known := profile_names()):
        raise ValueError(f"there is no profile {name!r:.60}. {known_names(known)}")
    try:
        profile = extensions.load("profile", name)
    except InputError as error:
        raise ValueError(str(error).rstrip(".")) from error
    if not isinstance(profile, Profile):
        raise ValueError(f"what is installed as the profile {name!r} is no sayso.Profile")
    return profile
