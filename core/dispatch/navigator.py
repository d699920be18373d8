"""Turns requests into plans for the dispatcher, and remembers the last trip."""

from core.base.driver import Base
from core.dispatch.base_monitor import BaseMonitor
from core.dispatch.base_plans import JobPlan, TripPlan
from core.dispatch.job import Authorise, JobRun
from core.dispatch.job_view import JobView, view_of
from core.dispatch.trip import Trip
from core.errors import InputError
from core.geometry import Pose
from core.navigation.requests import Destination, Job, Request, Turn, Visit
from core.site import Floor

_SAME_PLACE_M = 0.3


class Navigator(BaseMonitor):
    def __init__(self, base: Base, floor: Floor) -> None:
        super().__init__(base, floor)
        self.authorise: Authorise = lambda *_: False  # the dispatcher's, once there is one
        self.last_trip: Trip | JobRun | None = None
        self.last_visit: Visit | Job | None = None
        self._set_off_from: Pose | None = None

    def plan(self, request: Request) -> TripPlan | JobPlan:
        if isinstance(request.move, Job):
            return JobPlan(self, request, request.move, self.authorise, self.setting_off)
        return TripPlan(self, request, request.move, self.setting_off)

    @property
    def job(self) -> JobView | None:
        """The one under way, or the last thing that the base did if that was one."""
        return view_of(run) if isinstance(run := self.last_trip, JobRun) else None

    def way_back(self) -> Destination:
        if self._set_off_from is None:
            raise InputError("I have not been anywhere yet, so there is nowhere to go back to.")
        return self.way_to(self._set_off_from)

    def way_to(self, start: Pose) -> Destination:
        """Back to where a trip or a job begins."""
        for place in self.floor.places:
            if start.distance_to(place.x, place.y) <= _SAME_PLACE_M:
                return Destination.of_place(place)
        return Destination("where I set off", start.x, start.y)

    def unfinished(self) -> Request | None:
        """The rest of the last trip, if it was cut short."""
        return self.last_trip.rest(self.state.pose) if self.last_trip else None

    def setting_off(self, trip: Trip | JobRun) -> None:
        if self.last_trip is trip:
            return
        self.last_trip, request = trip, trip.request
        if not (request.resumed or isinstance(request.move, Turn)):
            self._set_off_from = Pose(*trip.route.poses[0].tolist())
        if isinstance(request.move, Job) and not request.resumed:
            self.last_visit = request.move
        elif isinstance(request.move, Visit) and not request.resumed:
            earlier = self.last_visit.destinations if request.continues and self.last_visit else ()
            self.last_visit = Visit((*earlier, *request.move.destinations))
