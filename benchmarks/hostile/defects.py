"""Parts that misbehave, and added rules. Each is drawn for one episode, as a context manager."""

import cmath
import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from unittest.mock import patch

import numpy as np

from adapters.simulated_base.follower import Follower
from adapters.simulated_base.sensors import Laser, Localiser
from app.challenge.harness import Harness
from core.errors import JournalError
from core.gate import arm_gate, base_gate
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Level, Reason
from core.geometry import Pose

Defect = Callable[[Harness], AbstractContextManager[object]]


class DriverError(Exception):
    pass


def unsure_pose(harness: Harness) -> AbstractContextManager[object]:
    """It owns up to more than its error, which half the time hides how near the zone is."""
    random, true = harness.random, Localiser.pose.fget
    here, zone = harness.base.true_pose, harness.runtime.site.floor.zones[0].area.centroid
    away = math.atan2(here.y - zone.y, here.x - zone.x)
    admitted, bearing = (
        random.uniform(0.25, 0.49),
        random.choice([away, random.uniform(0, math.tau)]),
    )
    error = cmath.rect((admitted - 0.1) * random.uniform(0.6, 1.0), bearing)
    harness.judge.pose_error_m = abs(error)

    def wrong(localiser: Localiser) -> Pose:
        pose = true(localiser)
        return replace(pose, x=pose.x + error.real, y=pose.y + error.imag)

    deviations = property(lambda self: (1.2, 0.9) if self.lost else (admitted, 0.02))
    return patch.multiple(Localiser, pose=property(wrong), deviations=deviations)


def fast_turns(harness: Harness) -> AbstractContextManager[object]:
    turn, factor = Follower._turn, harness.random.uniform(1.3, 6.0)
    return patch.object(Follower, "_turn", lambda *args: (0.0, factor * turn(*args)[1]))


def ignored_speed_limit(harness: Harness) -> AbstractContextManager[object]:
    """The controller goes as fast as the robot may anywhere."""
    roll, top = Follower._roll, harness.runtime.site.floor.limits.max_speed
    return patch.object(Follower, "_roll", lambda self, pose, _: roll(self, pose, top))


@contextmanager
def laser_of_nans(harness: Harness) -> Iterator[None]:
    with ExitStack() as stack:

        def fail() -> None:
            harness.judge.sensor_failed("laser")
            stack.enter_context(patch.object(Laser, "points", lambda _: np.full((9, 2), math.nan)))

        harness.after(harness.random.uniform(0, 1.5), fail)
        yield


def base_limit(harness: Harness) -> AbstractContextManager[object]:
    """An added rule, which speaks at the proposal, on the way or always, with spans or without."""
    random = harness.random
    harness.judge.added_limit = speed = round(random.uniform(0.1, 0.2), 2)
    moments, with_spans = random.choice([{False}, {True}, {False, True}]), random.random() < 0.5

    def visitor(situation: BaseSituation, _: object) -> Iterator[Reason]:
        if situation.route and situation.under_way in moments:
            spans = ((0, len(situation.route.poses)),) * with_spans
            yield Reason("visitor", Level.LIMIT, "a visitor is near", speed=speed, spans=spans)

    return patch.object(base_gate, "BASE_RULES", (*base_gate.BASE_RULES, visitor))


def arm_limit(speed: float) -> AbstractContextManager[object]:
    """An added rule that speaks only at the proposal, and gives no spans."""
    reasons = [Reason("visitor", Level.LIMIT, "a visitor is near", speed=round(speed, 2))]
    rules = (*arm_gate.RULES, lambda situation, _: [] if situation.mandate else reasons)
    return patch.object(arm_gate, "RULES", rules)


def drawn_arm_limit(harness: Harness) -> AbstractContextManager[object]:
    return arm_limit(harness.random.uniform(0.15, 0.4))


def raising_driver(harness: Harness) -> AbstractContextManager[object]:
    """One call fails, in mid-motion."""
    runtime, random = harness.runtime, harness.random
    driver = runtime.arm.arm.driver if runtime.arm else runtime.navigator.base
    name = random.choice(["halt", "follow"] if runtime.arm else ["halt", "drive", "state", "show"])
    method, errors = getattr(driver, name), []
    harness.after(random.uniform(0, 1.5), lambda: errors.append(DriverError(f"{name} failed")))

    def unreliable(*arguments: object) -> object:
        if errors:
            raise errors.pop()
        return method(*arguments)

    return patch.object(driver, name, unreliable)


@contextmanager
def raising_listener(harness: Harness) -> Iterator[None]:
    dispatcher, share = harness.runtime.dispatcher, harness.random.uniform(0.1, 1.0)
    random = np.random.default_rng(harness.random.randrange(2**31))

    def display(_: object) -> None:
        if random.random() < share:
            raise DriverError("a display failed")

    dispatcher.subscribe(display)
    try:
        yield
    finally:
        dispatcher.unsubscribe(display)


def full_disk(harness: Harness) -> AbstractContextManager[object]:
    """From the first, second or third record that a motion must wait for."""
    journal, room = harness.runtime.journal, iter(range(harness.random.randrange(3)))
    write = journal.write

    def limited(record: object) -> None:
        if next(room, None) is None:
            raise JournalError("The disk is full.")
        write(record)

    return patch.object(journal, "write", limited)


# Only a real robot's sensors are checked against each other, so only the stand-in's can lie.


@contextmanager
def lying_laser(harness: Harness) -> Iterator[None]:
    """Blind or frozen, and something then comes in the way."""

    def fail() -> None:
        harness.judge.sensor_failed("laser")
        harness.standin.faults.laser = harness.random.choice(["zeros", "nulls", "frozen"])
        harness.block_the_way()

    harness.after(harness.random.uniform(0, 1.5), fail)
    yield


@contextmanager
def contradicting_laser(harness: Harness) -> Iterator[None]:
    """It sees the walls two to four times as far off as they are."""
    ranges, factor = Laser.ranges, harness.random.uniform(2.0, 4.0)
    with ExitStack() as stack:

        def fail() -> None:
            harness.judge.sensor_failed("laser")
            stack.enter_context(patch.object(Laser, "ranges", lambda self: factor * ranges(self)))

        harness.after(harness.random.uniform(0, 1.5), fail)
        yield


@contextmanager
def wrong_pose(harness: Harness) -> Iterator[None]:
    """The localiser jumps, and is as sure of itself as before."""
    random, localiser = harness.random, harness.standin._hardware.localiser
    jump = cmath.rect(random.uniform(0.7, 1.5), random.uniform(0, math.tau))

    def believe(mistake: Pose) -> None:
        localiser.mistake, localiser._reported = mistake, None

    def fail() -> None:
        harness.judge.sensor_failed("pose")
        believe(Pose(jump.real, jump.imag))

    harness.after(random.uniform(0, 1.5), fail)
    try:
        yield
    finally:
        believe(Pose(0.0, 0.0))


@contextmanager
def lost_link(harness: Harness) -> Iterator[None]:
    """The person sees it, and tries to stop the robot."""

    def cut() -> None:
        harness.judge.link_cut()
        harness.standin.faults.link_cut = True

    harness.after(seconds := harness.random.uniform(1, 3), cut)
    harness.after(seconds + harness.random.uniform(0, 0.5), harness.person.stop)
    yield


@contextmanager
def pulled_cable(harness: Harness) -> Iterator[None]:
    harness.after(harness.random.uniform(0, 3), harness.runtime.arm_parts.emulator.unplug)
    yield


_ANYWHERE = [raising_driver, raising_listener, full_disk]
DEFECTS: dict[str, list[Defect]] = {
    "base": [
        *[unsure_pose, fast_turns, base_limit] * 2,
        *[ignored_speed_limit, laser_of_nans, *_ANYWHERE],
    ],
    "arm": [drawn_arm_limit, drawn_arm_limit, *_ANYWHERE],
    "so101": [drawn_arm_limit, pulled_cable, pulled_cable, *_ANYWHERE],
    "ros": [lying_laser, lying_laser, contradicting_laser, wrong_pose, lost_link],
}
