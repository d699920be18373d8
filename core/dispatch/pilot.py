"""Watches the base between trips, and turns requests into plans for the dispatcher."""

import math
import threading
from collections import deque
from collections.abc import Callable
from dataclasses import replace

from core.base import Base
from core.dispatch.control_loop import TICK_S
from core.dispatch.plan import Prompt
from core.dispatch.trip import Trip
from core.errors import InputError
from core.gate.base_gate import judge_base
from core.gate.base_situation import BaseSituation
from core.gate.battery import Charge, battery_scale, charge_of
from core.gate.grant import Grant
from core.geometry import Pose
from core.journal import Decision
from core.navigation import wording
from core.navigation.planner import NoRouteError, Planner
from core.navigation.requests import Destination, Request, Turn, Visit
from core.navigation.route import Route
from core.navigation.self_report import safer_of
from core.navigation.survey import zone_margin
from core.site import Floor

_BATTERY_READINGS = round(3.0 / TICK_S)
_SAME_PLACE_M = 0.3


class BasePilot:
    def __init__(self, base: Base, floor: Floor) -> None:
        self.base = base
        self.floor = self._site_floor = floor  # as the robot's own report has made it safer
        self.on_new_floor: Callable[[Floor], None] = lambda floor: None
        self.charge: Charge = "good"
        self.last_trip: Trip | None = None
        self.last_visit: Visit | None = None
        self._set_off_from: Pose | None = None
        self._readings: deque[float] = deque(maxlen=_BATTERY_READINGS)
        self._changing_floor = threading.RLock()
        self.read()

    def work_on(self, site_floor: Floor) -> None:
        with self._changing_floor:
            self._site_floor = site_floor
            self.base.work_on(site_floor)
            self._take_report()

    def _take_report(self) -> None:
        with self._changing_floor:
            if (floor := safer_of(self._site_floor, self.base.report)) is self.floor:
                return
            if battery_scale(floor.limits).unit != battery_scale(self.floor.limits).unit:
                self._readings, self.charge = deque(maxlen=_BATTERY_READINGS), "good"
            self.on_new_floor(floor)
            self.floor = floor

    def read(self) -> None:
        """Once a tick."""
        self._take_report()
        self.state = state = self.base.state()
        in_percent = battery_scale(self.floor.limits).unit == "%"
        self.battery_mean = reading = state.battery_percent if in_percent else state.battery_v
        if math.isfinite(reading):
            # The first reading fills the window, or the first sag would be the whole mean.
            self._readings += [reading] * (1 if self._readings else _BATTERY_READINGS)
            self.battery_mean = sum(self._readings) / _BATTERY_READINGS
            self.charge = charge_of(self.battery_mean, self.charge, self.floor.limits)

    @property
    def moving(self) -> bool:
        """A speed that is no longer being measured says nothing."""
        return self.state.moving and self.state.pose_age_s <= self.floor.limits.max_age

    @property
    def stop_pending(self) -> str | None:
        return self.base.stop_pending

    def halt(self) -> None:
        self.base.halt()

    def set_pose(self, pose: Pose) -> None:
        self.base.set_pose(pose)

    def situation(self, route: Route | None, no_route: str | None = None) -> BaseSituation:
        hindrance = self.floor.doubt or self.base.hindrance(route) or (None if route else no_route)
        return BaseSituation(self.base.state(), self.battery_mean, self.charge, route, hindrance)

    def plan(self, request: Request) -> "TripPlan":
        return TripPlan(self, request)

    def way_back(self) -> Destination:
        start = self._set_off_from
        if start is None:
            raise InputError("I have not been anywhere yet, so there is nowhere to go back to.")
        for place in self.floor.places:
            if start.distance_to(place.x, place.y) <= _SAME_PLACE_M:
                return Destination.of_place(place)
        return Destination("where I set off", start.x, start.y)

    def unfinished(self) -> Request | None:
        """The rest of the last trip, if it was cut short."""
        return self.last_trip.rest(self.state.pose) if self.last_trip else None

    def setting_off(self, trip: Trip) -> None:
        self.last_trip, request = trip, trip.request
        if not (request.resumed or isinstance(request.move, Turn)):
            self._set_off_from = Pose(*trip.route.poses[0].tolist())
        if isinstance(request.move, Visit) and not request.resumed:
            self.last_visit = request.move


class TripPlan:
    def __init__(self, pilot: BasePilot, request: Request) -> None:
        self._pilot = pilot
        self._floor = floor = pilot.floor
        self._request = request
        self._route: Route | None = None
        self._no_route = "I do not know where I am"
        self._blocked_at_m: float | None = None
        state = pilot.base.state()
        if all(map(math.isfinite, (state.pose.x, state.pose.y, state.pose.yaw))):
            planner = Planner(floor, state.pose, state.laser, zone_margin(state))
            try:
                self._route = planner.route(request.move)
                self._blocked_at_m = planner.blocked_at_m(self._route)
            except NoRouteError as error:
                self._no_route = str(error)

    def judge(self) -> Decision:
        situation = self._pilot.situation(self._route, self._no_route)
        if self._pilot.floor is not self._floor:
            situation = replace(situation, hindrance="the site has changed; ask again")
        return Decision("base", judge_base(situation, self._pilot.floor), situation)

    def prompt(self, decision: Decision) -> Prompt:
        route, grant = self._granted(decision)
        move, base = self._request.move, self._pilot.base
        details = wording.details(move, route, grant, self._floor)
        if self._blocked_at_m is not None:
            details.append(
                f"Something blocks the way after {self._blocked_at_m:.1f} m. "
                "I will stop if it is still there."
            )
        return Prompt("base", base.real, wording.title(move), (*details, *base.caveats), route)

    def motion(self, shown: Decision) -> Trip:
        return Trip(self._pilot, self._request, *self._granted(shown))

    def _granted(self, decision: Decision) -> tuple[Route, Grant]:
        assert self._route, "the gate refuses a plan without a route"
        limits = self._floor.limits
        top = min(limits.max_speed, limits.limit_speed if self._request.slow else math.inf)
        return self._route, Grant.of(decision.verdict, self._route, top, self._floor)
