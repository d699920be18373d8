"""What must be right before a real robot is driven. Checking moves and changes nothing."""

import math
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace

from adapters.check import Check, checked
from adapters.ros.base import RosBase
from adapters.ros.capabilities import Capabilities
from adapters.ros.link import Link
from adapters.ros.readiness import (
    UNDOCK,
    battery_unknown,
    bridge_hung,
    controller_inactive,
    link_down,
    mask_unread,
    no_speed_limit,
    size_unknown,
    undecided,
)
from adapters.ros.settings import RosSettings
from core.base.state import BaseState
from core.gate.base_rules import localization
from core.gate.base_situation import BaseSituation
from core.gate.battery import battery_scale
from core.geometry import Pose
from core.limits import SIZE_KEYS
from core.site import Floor

_PATIENCE_S = 8.0
_NO_BRIDGE_S = 2.5
_POLL_S = 0.1
_KNOWN = ("foxy", "humble", "jazzy", "kilted")
_BINDING = {
    "max_speed": "its own top speed of {:g} m/s",
    "max_turn_rate": "its own turn rate of {:g} rad/s",
    "braking": "its own braking of {:g} m/s²",
}


@dataclass(frozen=True)
class Inspection:
    checks: list[Check]
    settings: RosSettings  # with the names that were found
    floor: Floor  # with the robot's own limits and masks
    pose: Pose


def inspect_robot(settings: RosSettings, floor: Floor) -> Inspection:
    """Connects, and blocks until all is well or some seconds have passed."""
    with closing(RosBase(settings, floor, watch_only=True)) as base:
        link = base.link
        return Inspection(_settled_checks(link), link.settings, link.floor, base.state().pose)


def _settled_checks(link: Link) -> list[Check]:
    began = link.clock()
    while not (all(check.ok for check in checks(link)) and link.maps.compared and link.described):
        patience = _PATIENCE_S + link.settings.battery_interval
        patience = patience if link.connected or link.robot else _NO_BRIDGE_S
        if link.clock() - began > patience:
            break
        link.clock.sleep(_POLL_S)
    if link.connected and not link.telemetry.watchdog:
        link.clock.sleep(3 * _POLL_S)  # it speaks ten times a second
    return checks(link)


def checks(link: Link) -> list[Check]:
    """As things stand on a live link. Never blocks."""
    if not link.connected:
        return [checked("Bridge", False, link_down(link))]
    if hung := bridge_hung(link):
        return [checked("Bridge", False, hung)]
    return list(_connected_checks(link))


def _connected_checks(link: Link) -> Iterator[Check]:
    state, robot, settings = link.telemetry.state(), link.robot, link.settings
    round_trip_ms = 2000 * link.telemetry.transit_s
    yield checked("Bridge", True, f"connected to {settings.url}, {round_trip_ms:.0f} ms away")
    yield _distribution(robot)
    yield _map(link, state)
    yield _pose(link, state)
    yield _laser(link, state)
    yield _battery(link, state)
    if robot:
        yield _size(link, robot)
        yield _controller(link, robot)
        yield _speed_limit(link, robot)
    if link.telemetry.watchdog:
        yield checked(
            "Watchdog", True, "running: it starts to brake half a second after a lost link"
        )
    else:
        clause = "not running, so after a lost link the robot drives on for up to 2 m"
        yield checked("Watchdog", True, f"{clause}; docs/robots.md shows how to add it", True)


def _distribution(robot: Capabilities | None) -> Check:
    if robot is None:
        return checked(
            "Distribution", False, "the robot has not answered; restart rosbridge_server"
        )
    if robot.distribution is None:
        clause = "unknown; start rosapi with rosbridge, or set base.ros.distribution"
        return checked("Distribution", True, clause, True)
    if robot.hops:
        clause = f"{robot.distribution}: routes are supervised, not commanded, and never reverse"
        return checked("Distribution", True, clause, True)
    if robot.distribution not in _KNOWN:
        return checked(
            "Distribution", True, f"{robot.distribution}, which Sayso does not know", True
        )
    return checked("Distribution", True, robot.distribution)


def _map(link: Link, state: BaseState) -> Check:
    maps = link.maps
    if unread := mask_unread(link):
        return checked("Map", False, unread)
    if maps.difference and state.fits_within(link.floor.limits):
        return checked("Map", True, f"{maps.difference}; the laser fits the site's here", True)
    if maps.difference:
        clause = f"{maps.difference}; give the site the map file that Nav2 was started with"
        return checked("Map", False, clause)
    masks = f", whose masks add {len(maps.zones)} zone{'s' * (len(maps.zones) > 1)}"
    if maps.compared:
        return checked("Map", True, f"the same as the robot's{masks * bool(maps.zones)}")
    topic = link.settings.resolve(link.settings.topics.map)
    why = maps.problems.get(topic) or f"nothing has come on {topic}"
    return checked("Map", True, f"not compared: {why}; check Nav2's map server", True)


def _silence(link: Link, key: str, start: str) -> str:
    """Why there is no reading from the topic with this key, and what to do."""
    name = getattr(link.settings.topics, key)
    topic = link.settings.resolve(name)
    if problem := link.telemetry.problems.get(name):
        return f"the message on {topic} cannot be used ({problem}); check {start}"
    silence = f"nothing fresh comes on {topic}; start {start}, or set base.ros.topics.{key}"
    return unknown.text if (unknown := undecided(link, f"topics.{key}")) else silence


def _pose(link: Link, state: BaseState) -> Check:
    limits, frames = link.floor.limits, link.settings.frames
    if state.time_s - link.telemetry.odometry_at > limits.max_age:
        return checked("Pose", False, _silence(link, "odom", "the robot's driver"))
    if state.pose_age_s > limits.max_age:
        return checked(
            "Pose",
            False,
            f"TF does not lead from '{frames.map}' to '{frames.base}'; start the localiser and "
            f"set the robot's pose, or set base.ros.frames",
        )
    if math.isnan(state.position_deviation):
        return checked("Pose", False, _silence(link, "amcl_pose", "AMCL and set the robot's pose"))
    where = f"x {state.pose.x:.2f}, y {state.pose.y:.2f}"
    situation = BaseSituation(replace(state, other_map=False), math.nan, "good", None)
    if any(localization(situation, link.floor)):
        why = "the laser does not fit the map" if state.fit.finding == "contradicts" else None
        clause = f"{why or 'too uncertain'} at {where}; set the robot's pose again"
        return checked("Pose", False, clause)
    source = "AMCL" if link.telemetry.deviations else "TF alone"
    if state.fit.finding == "fits":
        return checked("Pose", True, f"at {where} by {source}, and the laser fits the map")
    return checked("Pose", True, f"at {where} by {source}; the laser cannot confirm it here", True)


def _laser(link: Link, state: BaseState) -> Check:
    limits = link.floor.limits
    if state.laser_trouble and state.laser_age_s > limits.max_age_moving:
        return checked("Laser", False, f"it {state.laser_trouble}; check it and its driver")
    if state.laser_age_s > limits.max_age:
        silence = _silence(link, "scan", "the laser's driver")
        return checked("Laser", False, UNDOCK if link.telemetry.docked else silence)
    if link.telemetry.measured_mount is not None:
        clause = "TF does not say where it is mounted, so that was measured against the map"
        return checked("Laser", True, f"{clause}; check the publishers of tf_static", True)
    if len(state.laser):
        return checked("Laser", True, f"{len(state.laser)} returns")
    return checked("Laser", True, "it sees nothing, and the map has no wall in range", True)


def _battery(link: Link, state: BaseState) -> Check:
    limits = link.floor.limits
    if not state.battery_watched:
        return checked("Battery", True, "not watched, as the site says that it reports none", True)
    if unknown := battery_unknown(link):
        return checked("Battery", False, unknown.text)
    if state.battery_age_s > limits.max_age:
        clause = _silence(link, "battery", "the robot's driver")
        return checked("Battery", False, f"{clause} and base.ros.battery")
    scale = battery_scale(limits)
    value = state.battery_v if scale.unit == "V" else state.battery_percent
    if math.isnan(value):
        clause = f"it reports no {scale.unit}; set the battery thresholds in what it does report"
        return checked("Battery", False, f"{clause}, or set base.ros.battery to none")
    reading = f"{value:.1f} {scale.unit}"
    if value < scale.stop:
        return checked("Battery", False, f"flat at {reading}; charge it, or check its thresholds")
    if value < scale.limit:
        return checked("Battery", True, f"low at {reading}, so the robot will go slowly", True)
    return checked("Battery", True, reading)


def _size(link: Link, robot: Capabilities) -> Check:
    if unknown := size_unknown(link):
        return checked("Size", False, unknown.text)
    stated, limits = link.telemetry.site_floor.limits, link.floor.limits
    size = f"{limits.width:.2f} m wide and {limits.length:.2f} m long"
    if stated.lacks(SIZE_KEYS):
        return checked("Size", True, f"{size}, by Nav2's footprint")
    if stated.outline != limits.outline:
        ours = f"{stated.width:.2f} by {stated.length:.2f} m"
        return checked("Size", True, f"{size}: Nav2's footprint binds over the site's {ours}", True)
    return checked(
        "Size", True, f"{size}, by the site{', which covers Nav2' * bool(robot.footprint)}"
    )


def _controller(link: Link, robot: Capabilities) -> Check:
    if not robot.controller_active:
        unknown = undecided(link, "namespace")
        clause = unknown.text if unknown else controller_inactive(link.settings)
        return checked("Controller", False, clause)
    if not robot.hops and "drive_on_heading" not in (robot.behaviours or ()):
        clause = "active, but will stop short of goals; add Nav2's drive_on_heading behaviour"
        return checked("Controller", True, clause, True)
    return checked("Controller", True, "active")


def _speed_limit(link: Link, robot: Capabilities) -> Check:
    if not robot.can_limit_speed:
        return checked("Speed limit", False, no_speed_limit(robot, link.settings))
    if not robot.hops and robot.hears_speed_limit is None:
        clause = "cannot be confirmed without rosapi; a robot that goes too fast is stopped"
        return checked("Speed limit", True, clause, True)
    if not (robot.smoother or robot.turn_rates):
        clause = "cannot slow its turns, so a slow one is stopped; add Nav2's velocity smoother"
        return checked("Speed limit", True, clause, True)
    stated, limits = vars(link.telemetry.site_floor.limits), vars(link.floor.limits)
    lower = [
        f"{words.format(limits[key])} binds over the site's {stated[key]:g}"
        for key, words in _BINDING.items()
        if limits[key] < stated[key]
    ]
    return checked("Speed limit", True, "; ".join(["can be applied", *lower]))
