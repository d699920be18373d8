"""Why a real robot cannot be given a route now, and what to do about it."""

import math
from typing import NamedTuple

from adapters.ros.capabilities import Capabilities
from adapters.ros.link import Link
from adapters.ros.settings import RosSettings
from core.base.route import Route
from core.gate.battery import battery_scale
from core.limits import BATTERY_KEYS, SIZE_KEYS
from core.names import listed

_ON_THE_DOCK_M = 0.3

UNDOCK = (
    "the robot is docked, and leaves its dock blind, which Sayso cannot supervise; undock it "
    "with its own button or its undock action"
)


class Unknown(NamedTuple):
    """Something that the robot cannot tell, and that Sayso will not guess."""

    text: str
    keys: dict[str, list[str]]  # of the site, each with its options unless it is a number


def link_down(link: Link) -> str:
    return (
        f"there is no link to the robot at {link.settings.url} ({link.failure}); check the "
        f"address and the network, and that rosbridge_server is running"
    )


def bridge_hung(link: Link) -> str | None:
    """The thread in which rosbridge 2.7 hears ROS can die while its socket lives on."""
    state = link.telemetry.state()
    ages = (state.time_s - link.telemetry.odometry_at, state.laser_age_s, state.battery_age_s)
    if link.floor.limits.max_age < min(ages) < math.inf and not state.laser_trouble:
        return (
            "the bridge answers, but passes nothing on; restart rosbridge_server, best by "
            "sayso_bridge.py, as docs/robots.md shows"
        )
    return None


def no_speed_limit(robot: Capabilities, settings: RosSettings) -> str:
    node = settings.resolve(settings.topics.controller_server)
    if robot.hops:
        return (
            f"the robot's speed cannot be limited, as {node} has no parameter "
            f"{settings.controller}.max_vel_x; start Nav2, or set base.ros.controller"
        )
    return (
        f"the robot's speed cannot be limited, as {node} does not listen on "
        f"{settings.resolve(settings.topics.speed_limit)}; start Nav2, or set "
        f"base.ros.topics.speed_limit"
    )


def controller_inactive(settings: RosSettings) -> str:
    node = settings.resolve(settings.topics.controller_server)
    return f"Nav2's controller {node} is not active; start Nav2 and set the robot's pose"


def size_unknown(link: Link) -> Unknown | None:
    if not link.floor.limits.lacks(SIZE_KEYS):
        return None
    text = "Nav2 does not say how large the robot is; set base.width and base.length"
    return Unknown(text, {"base.width": [], "base.length": []})


def battery_unknown(link: Link) -> Unknown | None:
    battery, state, name = (
        link.telemetry.battery,
        link.telemetry.state(),
        link.settings.topics.battery,
    )
    if not state.battery_watched:
        return None
    if math.isinf(state.battery_age_s) and name not in link.telemetry.problems:
        text = (
            f"nothing comes on {link.settings.resolve(name)}; if the robot reports no battery, set "
            f"base.ros.battery to none, or else name its topic in base.ros.topics.battery"
        )
        return undecided(link, "topics.battery") or Unknown(text, {"base.ros.battery": ["none"]})
    if battery.ambiguous and battery_scale(link.floor.limits).unit == "%":
        text = (
            "the battery's charge reads 1, which may be full or 1%; set base.ros.battery_full "
            "to what it reads when full, 1 or 100"
        )
        return Unknown(text, {"base.ros.battery_full": ["1", "100"]})
    if link.floor.limits.lacks(BATTERY_KEYS) and battery.volts > 0 and not battery.knows_its_charge:
        text = (
            f"the battery reports {battery.volts:.1f} V but not its charge; set "
            f"base.battery_limit_v and base.battery_stop_v to where it is low, and flat"
        )
        return Unknown(text, {"base.battery_limit_v": [], "base.battery_stop_v": []})
    return None


def undecided(link: Link, key: str) -> Unknown | None:
    if link.robot and (choices := link.robot.names.choices.get(key)):
        text = f"the robot has {listed(choices)}; set base.ros.{key} to the one that is meant"
        return Unknown(text, {f"base.ros.{key}": choices})
    return None


def unknowns(link: Link) -> dict[str, list[str]]:
    """The keys of all that only a person can tell."""
    return {key: options for unknown in _unknowns(link) for key, options in unknown.keys.items()}


def _unknowns(link: Link) -> list[Unknown]:
    choices = (undecided(link, key) for key in ("namespace", "topics.scan", "topics.odom"))
    return list(filter(None, (*choices, size_unknown(link), battery_unknown(link))))


def mask_unread(link: Link) -> str | None:
    if (topic := link.maps.awaited_mask) is None:
        return None
    why = link.maps.problems.get(topic, "it has not come")
    return f"the mask that {topic} announces has not been read ({why}); check Nav2's mask server"


def cannot_drive(link: Link, route: Route | None) -> str | None:
    robot, telemetry = link.robot, link.telemetry
    if not link.connected:
        return link_down(link)
    if link.watch_only:
        return "Sayso is only watching this robot; leave watch-only mode to drive it"
    if hung := bridge_hung(link):
        return hung
    if link.stopper.alarm:
        return "the last Stop has not been seen to take effect; make sure that the robot is still"
    if telemetry.docked:
        return UNDOCK
    if robot is None or not (link.described or link.driving):
        return "the robot has not yet said what it can do; try again in a moment"
    if unknown := _unknowns(link):
        return unknown[0].text
    if unread := mask_unread(link):
        return unread
    if robot.controller_active is False:
        return controller_inactive(link.settings)
    if not robot.can_limit_speed:
        return no_speed_limit(robot, link.settings)
    if telemetry.navigating and not (link.stopper.stopping or (robot.hops and link.driving)):
        return "another program has given Nav2 a goal; press Stop to cancel it"
    if route is None:
        return None
    end = route.legs[-1].end
    if telemetry.dock and telemetry.dock.distance_to(end.x, end.y) < _ON_THE_DOCK_M:
        return (
            "that is the dock itself; send the robot to a place half a metre in front of it, "
            "then dock it with its own button or its dock action"
        )
    can_reverse = not robot.hops and (robot.behaviours is None or "backup" in robot.behaviours)
    if not can_reverse and any(leg.kind == "reverse" for leg in route.legs):
        why = "Foxy's bridge cannot ask for that" if robot.hops else "Nav2 has no backup behaviour"
        return f"the robot would have to reverse, and {why}; back it out by hand or by joystick"
    return None
