"""Everything that the base's gate is told, besides the floor."""

import math
from dataclasses import dataclass

import numpy as np

from core.base.route import Route
from core.base.state import BaseState
from core.gate.battery import Charge
from core.geometry import Floats
from core.limits import BaseLimits

_COASTING_S = 0.1
_BRAKING_STEP_M = 0.05


@dataclass(frozen=True, eq=False)
class BaseSituation:
    state: BaseState
    battery_mean: float  # in the unit of the floor's battery scale
    charge_before: Charge
    route: Route | None
    cannot_drive: str | None = None  # why there is no route, or why the base cannot drive this one
    under_way: bool = False
    index: int = 0  # the pose of the route that the base is at
    granted_speed: float = 0.0  # here, while under way
    too_fast_s: float = 0.0  # for how long it has been over that
    granted_turn_rate: float = math.inf
    turning_too_fast_s: float = 0.0
    speed_before: float = math.inf  # when it was last within its grant
    held_up: bool = False  # the base's own controller has stalled, swerved or given up


def over_speed(speed: float, granted: float) -> bool:
    """Beyond what noise in the odometry explains."""
    return abs(speed) > 1.1 * granted + 0.02


def over_turn_rate(turn_rate: float, granted: float) -> bool:
    return abs(turn_rate) > 1.1 * granted + 0.05


def stopping_distance(speed: float, limits: BaseLimits) -> float:
    return abs(speed) * limits.reaction_time + speed**2 / (2 * limits.braking)


def fastest_point(state: BaseState, limits: BaseLimits) -> float:
    """No part of the body moves faster than this."""
    return abs(state.speed) + abs(state.turn_rate) * limits.diagonal / 2


def braking_run(speed: float, limits: BaseLimits) -> float:
    """How far it rolls once halted, with no more steering."""
    return abs(speed) * _COASTING_S + speed**2 / (2 * limits.braking)


def speed_for_run(metres: Floats, limits: BaseLimits) -> Floats:
    return limits.braking * (np.sqrt(_COASTING_S**2 + 2 * metres / limits.braking) - _COASTING_S)


def route_ahead(route: Route, index: int, distance: float) -> slice:
    """The poses from `index` until just past `distance` further along."""
    end = np.searchsorted(route.distances, route.distances[index] + distance, side="right")
    return slice(index, int(end) + 1)


def sweep(situation: BaseSituation, route: Route, distance: float, limits: BaseLimits) -> Floats:
    """The poses (n, 3) that the base is about to pass through.

    It may rejoin the route, stay as far off it as it is now, or brake where it is heading.
    """
    state, pose = situation.state, situation.state.pose
    on_route = route.poses[route_ahead(route, situation.index, distance)]
    beside_route = on_route + np.array([pose.x - on_route[0, 0], pose.y - on_route[0, 1], 0.0])
    run, radius = math.copysign(braking_run(state.speed, limits), state.speed), limits.diagonal / 2
    swing = math.copysign(braking_run(state.turn_rate * radius, limits), state.turn_rate)
    if route.leg_at(situation.index)[0].kind != "turn":
        swing = 0.0  # steering ends at once
    moved = np.array([run * math.cos(pose.yaw), run * math.sin(pose.yaw), swing / radius])
    steps = max(math.ceil((abs(run) + abs(swing)) / _BRAKING_STEP_M), 4)
    braked = (pose.x, pose.y, pose.yaw) + np.linspace(0, 1, min(steps, 200) + 1)[:, None] * moved
    return np.concatenate([on_route[1:], beside_route[1:], braked])
