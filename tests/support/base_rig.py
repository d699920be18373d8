"""A base under the real dispatcher, gate and planner, with a person who says yes."""

import gc
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace

import numpy as np
import shapely

from adapters.ros.base import RosBase
from adapters.ros.checklist import checks
from adapters.ros.settings import RosSettings
from adapters.ros.standin.robot import StandIn
from adapters.simulated_base.base import SimulatedBase
from core.dispatch.control_loop import ControlLoop
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.navigator import Navigator
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.geometry import Pose
from core.limits import BaseLimits
from core.navigation.requests import Request
from core.occupancy_grid import OCCUPIED, OccupancyGrid
from core.site import Floor, Simulation
from tests.support.lockstep import Lockstep, polled
from tests.support.nav2.robot import CONTROLLERS, RealNav2

START = Pose(1.0, 1.0, 0.0)
DISTRIBUTIONS = ("foxy", "humble", "jazzy", "kilted")
NAV2 = tuple(f"nav2 {controller}" for controller in CONTROLLERS)


def hall(zones=(), places=(), **limits):
    """An empty room of 7 × 3 m."""
    cells = np.full((60, 140), OCCUPIED, dtype=np.int8)
    cells[1:-1, 1:-1] = 0
    return Floor(OccupancyGrid(cells, 0.05, 0.0, 0.0), BaseLimits(**limits), places, zones)


def eventually(condition, seconds=120.0):
    """For what another thread or process does. The seconds only bound a hang."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.01)
    return found


class _Unrecorded:
    def write(self, record):
        pass

    note = write


class Rig:
    def __init__(self, base, floor, robot, lockstep=None):
        """`robot` knows the truth: the simulated base itself, or the stand-in."""
        self.base, self.robot, self.lockstep = base, robot, lockstep
        self.route = None
        self.navigator = Navigator(base, floor)
        self.dispatcher = Dispatcher([self.navigator], _Unrecorded(), lockstep or time.monotonic)
        self.navigator.authorise = self.dispatcher.authorise
        self.loop = ControlLoop(self.dispatcher, [self._tick])

    def propose(self, move, slow=False):
        plan = self.navigator.plan(Request(move, slow))
        return self.dispatcher.propose(lambda: plan, Caller(self.dispatcher.stops))

    def confirm(self, offer, before_yes=lambda: None):
        assert offer.token, offer.verdict.why
        self.route, dispatcher = offer.prompt.preview, self.dispatcher
        with ThreadPoolExecutor(1) as pool:
            caller = Caller(dispatcher.stops)
            asked = pool.submit(dispatcher.confirm, offer.token, caller, threading.Event())
            assert eventually(lambda: dispatcher.snapshot.question)
            question = dispatcher.snapshot.question
            before_yes()
            dispatcher.answer(question.id, True, "key", question.opened_at + 2 * SETTLE_S)
            return asked.result()

    def start(self, move, slow=False):
        confirmation = self.confirm(self.propose(move, slow))
        assert confirmation.status == "started", confirmation.text

    def until(self, condition, seconds=30.0):
        assert self.loop.run_until(condition, seconds), self.dispatcher.snapshot.ending

    def comes_true(self, condition, seconds=15.0):
        """For what is dear to ask, such as a proposal."""
        return polled(condition, self.let_pass, seconds)

    def get_going(self, move):
        self.start(move)
        self.until(lambda: abs(self.robot.body.speed) > 0.1)

    def ending(self, seconds=60.0):
        self.until(lambda: self.dispatcher.snapshot.ending, seconds)
        return self.dispatcher.snapshot.ending

    def go(self, move, slow=False):
        self.start(move, slow)
        return self.ending()

    def let_pass(self, seconds):
        self.loop.run_until(lambda: False, seconds)

    def come_to_rest(self):
        robot, body, real = self.robot, self.robot.body, self.base.real
        self.until(lambda: not (body.speed or body.turn_rate or (real and robot.has_goal)))
        return robot.true_pose

    def off_route_m(self, x, y):
        return shapely.LineString(self.route.poses[:, :2]).distance(shapely.Point(x, y))

    def _tick(self, dt):
        if not self.base.real:
            self.base.advance(dt)
        elif self.lockstep:
            self.lockstep.sleep(dt)
        self.navigator.read()
        self.base.show(self.dispatcher.snapshot.light)


@contextmanager
def base_rig(
    kind,
    floor=None,
    start=START,
    *,
    watch_only=False,
    faults=None,
    seed=0,
    site=None,
    given=None,
    ready=True,
    real_time=False,
    **robot_options,
):
    """`kind` is "simulated", a distribution's stand-in, or one of NAV2.

    With `site`, Sayso is given that floor, while the robot lives on `floor`. With `given`, it is
    told only these keys of `base.ros` besides the address. Time passes only inside the rig's
    waits, unless `real_time` is set or Nav2 is real.
    """
    floor = floor or hall()
    simulation = replace(Simulation(), start=start, seed=seed)
    if kind == "simulated":
        base = SimulatedBase(floor, simulation)
        yield Rig(base, floor, base)
        return
    with ExitStack() as stack:
        if kind in NAV2:
            robot = RealNav2(floor, simulation, kind.removeprefix("nav2 "), **robot_options)
        else:
            clock = None if real_time else stack.enter_context(closing(Lockstep()))
            robot = StandIn(floor, simulation, kind, clock=clock, **robot_options)
        stack.enter_context(robot)
        vars(robot.faults).update(faults or {})
        settings = robot.settings if given is None else RosSettings(url=robot.settings.url, **given)
        with rig_on(robot, site or floor, settings, watch_only, ready) as rig:
            yield rig
            robot.clear_faults()
        assert kind in NAV2 or not robot.bridge.complaints, robot.bridge.complaints


@contextmanager
def rig_on(robot, floor, settings=None, watch_only=False, ready=True):
    """In lockstep if the robot is, and otherwise in real time."""
    clock = getattr(robot, "clock", None)
    lockstep = clock if isinstance(clock, Lockstep) else None
    with closing(RosBase(settings or robot.settings, floor, watch_only, lockstep)) as base:
        wait = lockstep.comes_true if lockstep else eventually
        linked = wait(lambda: base.ready if ready else base.link.described, 30)
        assert linked, checks(base.link)
        rig = Rig(base, floor, robot, lockstep)
        with closing(rig.loop):
            if not lockstep:
                gc.freeze()  # as the app does: a full collection would look like a silent robot
                rig.loop.start()
            yield rig
