"""A real robot, as the dispatcher sees it. Every call here only leaves word for the network."""

import math

from adapters.ros.clock import Clock, network_clock
from adapters.ros.errors import LinkError
from adapters.ros.link import Link
from adapters.ros.manoeuvres import ARRIVAL_TOLERANCE_M
from adapters.ros.order import Order
from adapters.ros.readiness import cannot_drive, link_down
from adapters.ros.settings import RosSettings
from adapters.ros.stopper import USE_ITS_OWN
from core.base.driver import LegStatus
from core.base.route import Leg, Route
from core.base.self_report import SelfReport
from core.base.state import BaseState
from core.base.walls import walls_of
from core.geometry import Floats, Pose
from core.light import Light
from core.site import Floor

_HEARTBEAT_S = 0.08
_ONLY_WATCHING = "Sayso is only watching, so Stop was not sent."
_SUPERVISED = (
    "On this robot the route is supervised, not commanded: Nav2 finds its own way between "
    "points on it, and is stopped if it strays."
)


class RosBase:
    real = True
    arrival_tolerance_m = ARRIVAL_TOLERANCE_M

    def __init__(
        self,
        settings: RosSettings,
        floor: Floor,
        watch_only: bool = False,
        clock: Clock | None = None,
    ) -> None:
        """Connects in the background, and goes on trying until it is closed."""
        self._clock = clock = clock or network_clock()
        self.link = Link(settings, floor, watch_only, clock)
        self._order: Order | None = None
        self._beat_at = -math.inf
        self._stop_withheld = False
        self._halts = self._halts_passed_on = 0
        self._closed = False
        walls_of(floor.grid)  # now, or the first scan would hold up the network's thread
        self._loop = clock.loop
        self._loop.call_soon_threadsafe(self.link.start)

    @property
    def caveats(self) -> tuple[str, ...]:
        robot = self.link.robot
        return (
            *([_SUPERVISED] if robot and robot.hops else []),
            *(["The battery is not watched."] if self.link.settings.battery == "none" else []),
        )

    @property
    def alarm(self) -> str | None:
        self._stop_withheld = self._stop_withheld and self.state().moving
        return f"{_ONLY_WATCHING} {USE_ITS_OWN}" if self._stop_withheld else self.link.stopper.alarm

    @property
    def stop_pending(self) -> str | None:
        stopper = self.link.stopper
        if self.link.watch_only:
            return _ONLY_WATCHING if self._halts else None
        if self._halts == self._halts_passed_on and (stopper.seen_at_rest or not stopper.stopping):
            return None
        return stopper.doubt()

    @property
    def ready(self) -> bool:
        state, link = self.state(), self.link
        ages = [state.pose_age_s, 0.0 if state.laser_trouble else state.laser_age_s]
        ages += [state.battery_age_s] * state.battery_watched
        heard = max(ages) < link.floor.limits.max_age and not math.isnan(state.position_deviation)
        return heard and link.connected and link.maps.settled and link.described

    @property
    def report(self) -> SelfReport | None:
        return self.link.telemetry.report

    def work_on(self, floor: Floor) -> None:
        self.link.telemetry.site_floor = floor

    def state(self) -> BaseState:
        return self.link.telemetry.state()

    def cannot_drive(self, route: Route | None) -> str | None:
        return cannot_drive(self.link, route)

    def drive(self, leg: Leg, index: int, speeds: Floats) -> LegStatus:
        order = self._order
        if order is None or order.leg is not leg:
            self._order = order = Order(leg, index, speeds, self._clock())
            self._loop.call_soon_threadsafe(self.link.begin, order)
        order.renew(index, speeds, self._clock())
        return order.status

    def halt(self) -> None:
        order, self._order = self._order, None
        if order:
            order.withdrawn = True
        self._halts += 1
        if self.link.watch_only:
            self._stop_withheld = True
        elif not self._closed:
            self._loop.call_soon_threadsafe(self._pass_on_halt, self._halts)

    def set_pose(self, pose: Pose) -> None:
        if self.link.watch_only:
            raise LinkError("Sayso is only watching this robot, so it cannot set its pose.")
        if not self.link.connected:
            raise LinkError(f"The pose was not set: {link_down(self.link)}.")
        self._loop.call_soon_threadsafe(self.link.set_pose, pose)

    def show(self, light: Light) -> None:
        now = self._clock()
        if not self.link.watch_only and now - self._beat_at >= _HEARTBEAT_S:
            self._beat_at = now
            self._loop.call_soon_threadsafe(self.link.beat, light)

    def close(self) -> None:
        """Waits a few seconds at most for a moving robot to stop."""
        if not self._closed:
            self._closed = True
            self._clock.run(self.link.close())

    def _pass_on_halt(self, number: int) -> None:
        self.link.halt()
        self._halts_passed_on = number
