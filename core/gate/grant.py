"""The speeds that a verdict grants along a route."""

import math
from dataclasses import dataclass

import numpy as np

from core.base.route import Route
from core.base.route_clearance import WALL_MARGIN_M, route_clearance
from core.gate.base_situation import braking_run, speed_for_run
from core.gate.verdict import Verdict
from core.geometry import Floats
from core.limits import BaseLimits
from core.site import Floor

_POSE_ERROR_M = 0.05
_ANY_RUN_M, _RUN_STEP_M = 0.15, 0.05  # braking runs: one that any route has room for
_MOST_WIDE_M = 0.2  # of the route, even in the open, where something unmapped may stand


@dataclass(frozen=True, eq=False)
class Grant:
    """Metres a second at each pose of the route."""

    caps: Floats  # what the base may not exceed
    speeds: Floats  # what it is asked for: the caps, with braking before each lower one

    @classmethod
    def of(cls, verdict: Verdict, route: Route, top_speed: float, floor: Floor) -> "Grant":
        along, limits = route.distances, floor.limits
        caps = np.full(len(along), top_speed)
        early = np.minimum(caps, _able_to_halt(route, top_speed, floor))
        lead = top_speed * limits.reaction_time + _POSE_ERROR_M
        for reason in verdict.reasons:
            if reason.speed is None:
                continue
            for start, end in reason.spans or ((0, len(along)),):
                caps[start:end] = np.minimum(caps[start:end], reason.speed)
                around = (along >= along[start] - lead) & (along <= along[end - 1] + _POSE_ERROR_M)
                early[around] = np.minimum(early[around], reason.speed)
        # v² falls by 2as. Half of the trusted braking leaves the controller something in hand.
        energy = np.minimum.accumulate((early**2 + limits.braking * along)[::-1])[::-1]
        speeds = np.minimum(np.sqrt(energy - limits.braking * along), early)
        return cls(np.minimum(caps, speeds.max()), speeds)  # the question states that top speed

    def limited_by(self, verdict: Verdict, route: Route, floor: Floor) -> "Grant":
        """With the limits on parts of the route that a later verdict adds. They never lift."""
        added = Verdict.of(
            reason
            for reason in verdict.reasons
            if reason.speed is not None
            and any(self.caps[start:end].max() > reason.speed for start, end in reason.spans)
        )
        if not added.reasons:
            return self
        other = Grant.of(added, route, float(self.caps.max()), floor)
        return Grant(np.minimum(self.caps, other.caps), np.minimum(self.speeds, other.speeds))

    def part(self, poses: slice) -> "Grant":
        return Grant(self.caps[poses], self.speeds[poses])

    def seconds(self, route: Route, limits: BaseLimits) -> float:
        """About how long the route takes."""
        total = float(np.sum(np.diff(route.distances) / self.speeds[1:]))
        for leg, span in zip(route.legs, route.spans, strict=True):
            total += 2 * float(self.speeds[span].max()) / limits.braking
            if leg.kind == "turn":
                rate = turn_rate_at(float(self.speeds[span.start]), limits)
                total += abs(float(leg.poses[-1, 2] - leg.poses[0, 2])) / rate
        return total


def _able_to_halt(route: Route, top_speed: float, floor: Floor) -> Floats:
    """A halted base rolls straight on, so soft brakes must take a bend slowly."""
    limits, poses, along = floor.limits, route.poses, route.distances
    room = np.clip(route_clearance(route, floor).room - WALL_MARGIN_M, WALL_MARGIN_M, _MOST_WIDE_M)
    runs = np.full(len(poses), math.inf)
    longest = min(braking_run(top_speed, limits), route.length_m + 2 * _MOST_WIDE_M)
    for leg, span in zip(route.legs, route.spans, strict=True):
        if leg.kind == "turn":
            continue
        yaw = poses[span, 2] + math.pi * (leg.kind == "reverse")
        heading = np.stack([np.cos(yaw), np.sin(yaw), 0 * yaw], axis=1)
        for run in np.arange(_ANY_RUN_M, longest, _RUN_STEP_M)[::-1].tolist():
            later = np.minimum(np.searchsorted(along, along[span] + run), span.stop - 1)
            dx, dy, turned = (poses[span] + run * heading - poses[later]).T
            wide = np.hypot(dx, dy) + np.abs(turned) * limits.diagonal / 2
            runs[span][wide > room[later]] = run
    return speed_for_run(runs, limits)


def turn_rate_at(speed: float, limits: BaseLimits) -> float:
    """On the spot, the corners of the body keep to the granted speed."""
    return min(limits.max_turn_rate, speed / (limits.diagonal / 2))
