"""The base's rules about its own condition. Those about the way ahead are in route_rules."""

import math
from collections.abc import Iterator

import numpy as np

from core.base.route import Route
from core.gate.base_situation import BaseSituation
from core.gate.battery import battery_scale, charge_of
from core.gate.verdict import Level, Reason
from core.limits import BATTERY_KEYS
from core.site import Floor

_AT_CHARGER_M = 0.35


def state_age(situation: BaseSituation, floor: Floor) -> Iterator[Reason]:
    state, limits = situation.state, floor.limits
    max_age = limits.max_age_moving if situation.under_way else limits.max_age
    motion = (state.pose.x, state.pose.y, state.pose.yaw, state.speed, state.turn_rate)
    sensors = [
        ("pose", state.pose_age_s, max_age, all(map(math.isfinite, motion))),
        ("laser", state.laser_age_s, max_age, np.isfinite(state.laser).all()),
    ]
    if state.battery_watched:
        metered = math.isfinite(situation.battery_mean)
        sensors.append(("battery", state.battery_age_s, limits.max_age, metered))
    for sensor, age, allowed, finite in sensors:
        if sensor == "laser" and state.laser_trouble and age > limits.max_age_moving:
            text, allowed = f"the laser {state.laser_trouble}", limits.max_age_moving
        elif not math.isfinite(age):
            text = f"no {sensor} reading has arrived"
        elif age > allowed:
            text = f"the {sensor} has been silent for {age:.1f} s (the limit is {allowed:g} s)"
        elif not finite:
            text = f"the {sensor} reading is not a number"
        else:
            continue
        yield Reason("state_age", Level.STOP, text, {"age_s": age, "limit_s": allowed})


def localization(situation: BaseSituation, floor: Floor) -> Iterator[Reason]:
    state, limits = situation.state, floor.limits
    if state.other_map and not state.fits_within(limits):
        text = "the robot's map is not the site's, and its laser does not fit the site's"
        yield Reason("localization", Level.STOP, f"{text}; give the site the robot's map")
        return
    fit, (position, heading) = state.fit, state.uncertainty
    for what, reported, offset, allowed, unit in (
        ("position", position, fit.offset_m, limits.max_position_deviation, "m"),
        ("heading", heading, fit.offset_rad, limits.max_heading_deviation, "rad"),
    ):
        deviation = float(np.maximum(abs(reported), offset))
        if not math.isfinite(deviation):
            text = f"I cannot tell how sure my {what} is; set my pose"
        elif deviation > allowed:
            text = (
                f"my {what} is uncertain by {deviation:.2f} {unit} "
                f"(the limit is {allowed:g} {unit}); set my pose again"
            )
        else:
            continue
        numbers = {f"deviation_{unit}": deviation, f"limit_{unit}": allowed}
        yield Reason("localization", Level.STOP, text, numbers)
    if fit.finding == "contradicts":
        text = "what my laser sees does not fit the map here; set my pose again"
        yield Reason("localization", Level.STOP, text)


def battery(situation: BaseSituation, floor: Floor) -> Iterator[Reason]:
    mean, scale = situation.battery_mean, battery_scale(floor.limits)
    charge = charge_of(mean, situation.charge_before, floor.limits)
    if charge == "good" or floor.limits.lacks(BATTERY_KEYS):  # then the base asks for them
        return
    threshold = scale.stop if charge == "flat" else scale.limit
    recovered = threshold + scale.recovery
    text = (
        f"the battery is {charge} at {mean:.1f} {scale.unit} (it needs {recovered:g} {scale.unit})"
    )
    numbers = {"mean": mean, "threshold": threshold, "recovers_at": recovered}
    if charge == "low" or _only_to_charger(situation.route, floor):
        yield Reason("battery", Level.LIMIT, text, numbers, floor.limits.limit_speed)
    else:
        text += ", so I can only go to the charger"
        if not any(place.charger for place in floor.places):
            text += ", and the site marks none; set charger: true on its place"
        yield Reason("battery", Level.STOP, text, numbers)


def _only_to_charger(route: Route | None, floor: Floor) -> bool:
    if route is None or any(leg.stop for leg in route.legs[:-1]):
        return False
    end = route.legs[-1].end
    return any(p.charger and end.distance_to(p.x, p.y) <= _AT_CHARGER_M for p in floor.places)
