"""An approved trip: drives its legs in order, and measures each arrival."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.base.legs import progress
from core.base.route import Leg, Route
from core.base.state import BaseState
from core.dispatch.base_monitor import BaseMonitor
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending
from core.gate.base_gate import judge_base
from core.gate.base_situation import over_speed, over_turn_rate
from core.gate.grant import Grant, turn_rate_at
from core.gate.verdict import Verdict
from core.geometry import Pose, wrap_angle
from core.navigation import wording
from core.navigation.requests import Move, Request, Straight, Turn, Visit

_PAUSE_AT_STOP_S = 1.0
_HELD_UP_S = 2.5
_STUCK_S = 15.0
_HEADING_TOLERANCE_RAD = 0.3
_LEAST_TOLERANCE = 0.07
_LEAST_SHARE = 0.5  # of a move that is shorter than the tolerance


class Trip:
    def __init__(
        self,
        monitor: BaseMonitor,
        request: Request,
        route: Route,
        grant: Grant,
        remember: Callable[["Trip"], None],
    ) -> None:
        self.request = request
        self.route = route
        self._monitor = monitor
        self._remember = remember
        self._grant = grant
        self._state = monitor.state
        self._leg_number = 0
        self._index = 0  # within the leg
        self._leg_finished_at: float | None = None
        self._progressed_at = self._in_speed_at = self._in_turn_rate_at = monitor.state.time_s
        self._speed_before = math.inf
        self._start, self._turned = monitor.state.pose, 0.0
        self._failure: str | None = None
        self._limit = math.inf  # for the whole route, from the latest verdict
        self._cut_short = False

    def judge(self) -> Decision:
        situation = self._monitor.situation(self.route)
        state, limits = situation.state, self._monitor.floor.limits
        self._turned += wrap_angle(state.pose.yaw - self._state.pose.yaw)
        self._state = state
        if (index := progress(self._leg, self._index, state.pose)) > self._index:
            self._index, self._progressed_at = index, state.time_s
        along = self.route.spans[self._leg_number].start + self._index
        granted = min(float(self._grant.caps[along]), self._limit)
        if not over_speed(state.speed, granted):
            self._in_speed_at, self._speed_before = state.time_s, abs(state.speed)
        on_the_spot = self._leg.kind == "turn"
        turn_rate = turn_rate_at(granted, limits) if on_the_spot else limits.max_turn_rate
        if not over_turn_rate(state.turn_rate, turn_rate):
            self._in_turn_rate_at = state.time_s
        situation = replace(
            situation,
            under_way=True,
            index=along,
            granted_speed=granted,
            too_fast_s=state.time_s - self._in_speed_at,
            granted_turn_rate=turn_rate,
            turning_too_fast_s=state.time_s - self._in_turn_rate_at,
            speed_before=self._speed_before,
            held_up=self._held_up(state),
        )
        verdict = judge_base(situation, self._monitor.floor)
        self.limit_by(verdict)
        return Decision("base", verdict, situation)

    def limit_by(self, verdict: Verdict) -> None:
        self._limit = _limit_everywhere(verdict)
        self._grant = self._grant.limited_by(verdict, self.route, self._monitor.floor)

    def advance(self, decision: Decision | None) -> Ending | None:
        self._remember(self)
        state = self._state
        if self._failure is not None:  # and the gate has since found no obstacle behind it
            return Ending("failed", self._failure)
        if state.time_s - self._progressed_at > _STUCK_S:
            return Ending("failed", f"I gave up after {_STUCK_S:g} s without getting any further.")
        if self._leg_finished_at is not None:
            return self._settle(state, state.time_s - self._leg_finished_at)
        speeds = np.minimum(self._grant.speeds[self.route.spans[self._leg_number]], self._limit)
        status = self._monitor.base.drive(self._leg, self._index, speeds)
        if status.state == "finished":
            self._leg_finished_at = state.time_s
        elif status.state == "failed":
            self._failure = status.detail
        return None

    def resume(self) -> None:
        """After a halt that the job has waited out."""
        self._failure, self._progressed_at = None, self._state.time_s

    def ended(self, ending: Ending) -> None:
        self._remember(self)
        self._cut_short = ending.outcome != "done"

    def rest(self, pose: Pose) -> Request | None:
        """What is left to do from here, if the trip was cut short."""
        return (
            replace(self.request, move=self.left(pose), resumed=True) if self._cut_short else None
        )

    def left(self, pose: Pose) -> Move:
        end = self.route.legs[-1].end
        match self.request.move:
            case Visit(destinations):
                reached = sum(bool(leg.stop) for leg in self.route.legs[: self._leg_number])
                return Visit(destinations[reached:])
            case Straight():
                return Straight(pose.inverse().compose(end).x)
            case _:
                yaw = float(self._leg.poses[self._index, 2])
                return Turn(end.yaw - yaw + wrap_angle(yaw - pose.yaw))

    @property
    def share_done(self) -> float:
        along: int = self.route.spans[self._leg_number].start + self._index
        return along / len(self.route.poses)

    @property
    def _leg(self) -> Leg:
        return self.route.legs[self._leg_number]

    def _held_up(self, state: BaseState) -> bool:
        if self._failure is not None:
            return True
        if self._leg.kind == "turn" or self._leg_finished_at is not None:
            return False
        off = state.pose.distance_to(*self._leg.poses[self._index, :2])
        swerved = off > self._monitor.floor.limits.max_route_deviation / 2
        return swerved or state.time_s - self._progressed_at > _HELD_UP_S

    def _measured(self, pose: Pose) -> Move:
        match self.request.move:
            case Straight():
                return Straight(self._start.inverse().compose(pose).x)
            case Turn():
                return Turn(self._turned)
            case other:
                return Visit(other.destinations)

    def _settle(self, state: BaseState, waited_s: float) -> Ending | None:
        if state.moving:
            return None
        last = self._leg_number == len(self.route.legs) - 1
        if (last or self._leg.stop) and (miss := self._miss(state.pose)):
            return Ending("failed", miss)
        if last:
            measured = self._measured(state.pose)
            if _share(measured, self.request.move) < _LEAST_SHARE:
                return Ending("failed", f"I fell short. {wording.arrival(measured)}")
            return Ending("done", wording.arrival(measured))
        if not self._leg.stop or waited_s >= _PAUSE_AT_STOP_S:
            self._leg_number, self._index, self._leg_finished_at = self._leg_number + 1, 0, None
            self._progressed_at = state.time_s
        return None

    def _miss(self, pose: Pose) -> str | None:
        leg, end = self._leg, self._leg.end
        tolerance = self._monitor.base.arrival_tolerance_m
        if self.route.length_m:
            tolerance = min(tolerance, max(self.route.length_m / 2, _LEAST_TOLERANCE))
        if (off := pose.distance_to(end.x, end.y)) > tolerance:
            return f"I came to rest {off:.2f} m from {leg.stop or 'the goal'}."
        turned = abs(end.yaw - float(leg.poses[0, 2]))
        tolerance = _HEADING_TOLERANCE_RAD
        if isinstance(self.request.move, Turn):
            tolerance = min(tolerance, max(turned / 2, _LEAST_TOLERANCE))
        left = abs(end.yaw - float(leg.poses[self._index, 2]))  # a full circle ends as it began
        off = max(abs(wrap_angle(pose.yaw - end.yaw)), left)
        if leg.kind == "turn" and off > tolerance:
            return f"I came to rest {math.degrees(off):.0f} degrees from the heading asked for."
        return None


def _share(measured: Move, asked: object) -> float:
    match measured, asked:
        case (Straight(done), Straight(whole)) | (Turn(done), Turn(whole)) if abs(whole) > 0.005:
            return done / whole
    return 1.0


def _limit_everywhere(verdict: Verdict) -> float:
    """Such a limit lifts when its cause ends. Those on parts of the route go into the grant."""
    speeds = (r.speed for r in verdict.reasons if r.speed is not None and not r.spans)
    return min(speeds, default=math.inf)
