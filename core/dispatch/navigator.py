"""Turns requests into plans for the dispatcher, and remembers the last trip."""

import math
from dataclasses import replace

from core.base.driver import Base
from core.base.route import Route
from core.base.route_clearance import zone_margin
from core.dispatch.base_monitor import BaseMonitor
from core.dispatch.journal import Decision
from core.dispatch.plan import Prompt
from core.dispatch.trip import Trip
from core.errors import InputError
from core.gate.base_gate import judge_base
from core.gate.grant import Grant
from core.geometry import Pose
from core.navigation import wording
from core.navigation.avoiding import trespass, with_zones
from core.navigation.planner import NoRouteError, Planner
from core.navigation.requests import Destination, Request, Turn, Visit
from core.site import Floor

_SAME_PLACE_M = 0.3


class Navigator(BaseMonitor):
    def __init__(self, base: Base, floor: Floor) -> None:
        super().__init__(base, floor)
        self.last_trip: Trip | None = None
        self.last_visit: Visit | None = None
        self._set_off_from: Pose | None = None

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
        if self.last_trip is trip:
            return
        self.last_trip, request = trip, trip.request
        if not (request.resumed or isinstance(request.move, Turn)):
            self._set_off_from = Pose(*trip.route.poses[0].tolist())
        if isinstance(request.move, Visit) and not request.resumed:
            earlier = self.last_visit.destinations if request.continues and self.last_visit else ()
            self.last_visit = Visit((*earlier, *request.move.destinations))


class TripPlan:
    def __init__(self, navigator: Navigator, request: Request) -> None:
        self._navigator = navigator
        self._floor = floor = navigator.floor
        self._request = request
        self._route: Route | None = None
        self._no_route = "I do not know where I am"
        self._blocked_at_m: float | None = None
        state = navigator.base.state()
        if all(map(math.isfinite, (state.pose.x, state.pose.y, state.pose.yaw))):
            stricter = with_zones(floor, request.avoid)
            planner = Planner(stricter, state.pose, state.laser, zone_margin(state))
            try:
                route = planner.route(request.move)
                if why := trespass(route, stricter, request.avoid):
                    raise NoRouteError(why)
                self._route, self._blocked_at_m = route, planner.blocked_at_m(route)
            except NoRouteError as error:
                self._no_route = str(error)

    def judge(self) -> Decision:
        situation = self._navigator.situation(self._route, self._no_route)
        if self._navigator.floor is not self._floor:
            situation = replace(situation, cannot_drive="the site has changed; ask again")
        return Decision("base", judge_base(situation, self._navigator.floor), situation)

    def prompt(self, decision: Decision) -> Prompt:
        route, grant = self._granted(decision)
        move, base = self._request.move, self._navigator.base
        details = wording.details(self._request, route, grant, self._floor)
        if self._blocked_at_m is not None:
            details.append(
                f"Something blocks the way after {self._blocked_at_m:.1f} m. "
                "I will stop if it is still there."
            )
        return Prompt("base", base.real, wording.title(move), (*details, *base.caveats), route)

    def motion(self, shown: Decision) -> Trip:
        return Trip(
            self._navigator, self._request, *self._granted(shown), self._navigator.setting_off
        )

    def _granted(self, decision: Decision) -> tuple[Route, Grant]:
        assert self._route, "the gate refuses a plan without a route"
        limits = self._floor.limits
        slowly = limits.limit_speed if self._request.slow else math.inf
        top = min(limits.max_speed, slowly, self._request.speed)
        return self._route, Grant.of(decision.verdict, self._route, top, self._floor)
