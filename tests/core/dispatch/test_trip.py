"""Whole trips of the simulated base, judged from where it truly went."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

from core.base.driver import LegStatus
from core.dispatch.results import Caller
from core.errors import InputError
from core.gate.verdict import Level
from core.geometry import Pose
from core.navigation.requests import Destination, Request, Straight, Turn, Visit
from core.site import Event, Obstacle, Place
from core.tick import TICK_S
from tests.support.driving import come_to_rest, drive, propose, set_off, to
from tests.support.floors import box_zone, door, healthy, room


def speeds(runtime):
    """Each step's x and true speed."""
    track = np.array(runtime.sim_base.track)
    steps = np.diff(track, axis=0)
    return track[1:, 1], np.hypot(steps[:, 1], steps[:, 2]) / steps[:, 0]


def wait(runtime, seconds):
    runtime.loop.run_until(lambda: False, seconds)


def test_a_trip_arrives_facing_the_way_asked(base_on):
    runtime = base_on(room(*door(0.9)))
    ending = drive(runtime, to((6, 3), yaw=-2.0))
    assert (ending.outcome, ending.text) == ("done", "I arrived at the marked spot.")
    pose = runtime.sim_base.true_pose
    assert pose.distance_to(6, 3) < 0.05
    assert pose.yaw == pytest.approx(-2.0, abs=0.05)
    assert runtime.sim_base.collisions == 0
    assert runtime.navigator.unfinished() is None


def test_a_seeded_trip_repeats_exactly(base_on):
    runtimes = [base_on(room(), seed=seed) for seed in (7, 7, 8)]
    for runtime in runtimes:
        drive(runtime, to((3, 3)))
    one, same, other = (list(runtime.sim_base.track) for runtime in runtimes)
    assert one == same != other


def test_one_question_covers_several_stops_and_the_base_rests_at_each(base_on):
    runtime = base_on(room())
    offer = set_off(runtime, to((3, 2), (1, 2), (3, 2)))
    assert offer.prompt.title.count("then") == 2
    assert come_to_rest(runtime).text.startswith("I visited 2 marked spots")
    x, speed = speeds(runtime)
    assert speed.size > np.count_nonzero(speed) + 2
    assert np.count_nonzero(np.diff(x > 2)) == 3


@pytest.mark.parametrize("move", [Straight(0.5), Straight(-0.5), Turn(math.tau), Turn(-1.0)])
def test_relative_moves(base_on, move):
    runtime = base_on(room())
    assert drive(runtime, Request(move)).outcome == "done"
    track = np.array(runtime.sim_base.track)
    turned = np.unwrap(track[:, 3])[-1]
    expected = [1 + move.distance, 2, 0] if isinstance(move, Straight) else [1, 2, move.angle]
    assert [*track[-1, 1:3], turned] == pytest.approx(expected, abs=0.04)


def test_the_base_is_slow_throughout_a_slow_zone_and_only_there(base_on):
    runtime = base_on(room(zones=[box_zone(3, 0, 4, 4, max_speed=0.1)]))
    offer = set_off(runtime, to((7, 2)))
    assert "Passes through the mat at 0.1 m/s." in offer.prompt.details
    come_to_rest(runtime)
    x, speed = speeds(runtime)
    assert speed[(x > 2.85) & (x < 4.15)].max() <= 0.101
    assert [speed[x < 2.5].max(), speed[x > 4.5].max()] == pytest.approx([0.4, 0.4], abs=0.001)


def test_slowly(base_on):
    runtime = base_on(room())
    drive(runtime, to((2, 2), slow=True))
    assert speeds(runtime)[1].max() == pytest.approx(0.15, abs=0.001)


def test_a_limit_that_was_shown_holds_after_its_reason_has_gone(base_on):
    runtime = base_on(room(), battery_v=11.2, events=(Event(0.1, battery_v=12.6),))
    drive(runtime, to((3, 2)))
    assert runtime.dispatcher.snapshot.verdict.level == Level.ALLOW
    assert speeds(runtime)[1].max() <= 0.151


def test_a_battery_that_runs_low_slows_the_trip_and_a_sag_does_not(base_on):
    runtime = base_on(room(), battery_v=11.62, events=(Event(4.0, battery_v=11.1),))
    assert drive(runtime, to((7, 2))).outcome == "done"
    x, speed = speeds(runtime)
    assert speed[(x > 1.5) & (x < 2.4)].min() > 0.39
    assert speed[x > 4].max() <= 0.151


@pytest.mark.parametrize(
    ("event", "rule", "word"),
    [
        (Event(3.0, obstacle=Obstacle(3.0, 2.0, 0.2)), "obstacle", "in my way"),
        (Event(3.0, silence="laser"), "state_age", "laser"),
        (Event(3.0, silence="pose"), "state_age", "pose"),
        (Event(3.0, silence="battery"), "state_age", "battery"),
        (Event(3.0, lost=True), "localization", "position"),
        (Event(3.0, battery_v=9.8), "battery", "flat"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_in_mid_drive_stops_the_base_without_contact(base_on, event, rule, word):
    runtime = base_on(room(*door(0.6, x=4.5)), events=(event,))
    ending = drive(runtime, to((7, 2)))
    assert (ending.outcome, ending.rule) == ("stopped", rule)
    assert word in ending.text
    stopped_at = runtime.sim_base.true_pose
    assert 1.5 < stopped_at.x < 3.5
    runtime.clear_faults()
    wait(runtime, 4)
    assert runtime.sim_base.true_pose.distance_to(stopped_at.x, stopped_at.y) < 0.002
    assert drive(runtime, runtime.navigator.unfinished()).outcome == "done"
    assert runtime.sim_base.collisions == 0


@pytest.mark.parametrize("radius", [0.05, 0.2, 0.5])
def test_the_rest_of_a_trip_goes_round_the_obstacle(base_on, radius):
    runtime = base_on(room(), events=(Event(1.0, obstacle=Obstacle(4.0, 2.0, radius)),))
    assert drive(runtime, to((7, 2))).rule == "obstacle"
    assert drive(runtime, runtime.navigator.unfinished()).outcome == "done"
    assert runtime.sim_base.collisions == 0


def test_a_blocked_door_is_announced_and_then_refused(base_on):
    runtime = base_on(room(*door(0.6)))
    runtime.fire(Event(obstacle=Obstacle(3.0, 2.0, 0.25)))
    wait(runtime, 0.2)
    assert "Something blocks the way after 1." in set_off(runtime, to((6, 2))).prompt.text
    assert come_to_rest(runtime).rule == "obstacle"
    for _ in range(3):
        if (offer := set_off(runtime, runtime.navigator.unfinished())).token:
            assert "Something blocks the way" in offer.prompt.text
            assert come_to_rest(runtime).rule == "obstacle"
    assert offer.verdict.reasons[0].rule == "obstacle"
    assert runtime.sim_base.collisions == 0


def test_what_is_left_after_a_stop(base_on):
    runtime = base_on(room())
    for request, seconds, expected in [
        (Request(Straight(1.0), slow=True), 2, lambda pose: Straight(2 - pose.x)),
        (Request(Turn(3.0)), 1, lambda pose: Turn(3 - pose.yaw)),
    ]:
        set_off(runtime, request)
        wait(runtime, seconds)
        runtime.dispatcher.stop("you")
        come_to_rest(runtime)
        rest = runtime.navigator.unfinished()
        assert (rest.slow, rest.resumed) == (request.slow, True)
        assert vars(rest.move) == pytest.approx(
            vars(expected(runtime.sim_base.true_pose)), abs=0.05
        )
    set_off(runtime, to((2, 2), (5, 2), (5, 3)))
    runtime.loop.run_until(lambda: runtime.sim_base.true_pose.x > 3, 60)
    runtime.dispatcher.stop("you")
    assert runtime.navigator.unfinished().move == to((5, 2), (5, 3)).move


def test_back_is_where_the_last_trip_began_whatever_interrupted_it(base_on):
    desk = Place("desk", 3.0, 2.0)
    runtime = base_on(room(places=[desk]))
    with pytest.raises(InputError, match="nowhere"):
        runtime.navigator.way_back()
    set_off(runtime, Request(Visit((Destination.of_place(desk),))))
    wait(runtime, 3)
    runtime.dispatcher.stop("you")
    come_to_rest(runtime)
    drive(runtime, runtime.navigator.unfinished())
    drive(runtime, Request(Turn(1.0)))
    assert runtime.navigator.way_back() == Destination("where I set off", 1.0, 2.0)
    assert runtime.navigator.last_visit.destinations[0].place == desk
    drive(runtime, Request(Straight(0.5)))
    assert runtime.navigator.way_back().place == desk


class TestDoneIsMeasured:
    @pytest.mark.parametrize(
        ("move", "text"),
        [
            (to((3, 2)).move, "2.00 m from the point (3, 2)"),
            (Straight(0.2), "0.20 m from the goal"),
            (Turn(0.2), "11 degrees"),
            (Turn(math.tau), "360 degrees"),
        ],
    )
    def test_a_base_that_only_claims_to_have_arrived(self, base_on, move, text):
        runtime = base_on(room())
        runtime.sim_base.arrival_tolerance_m = 0.25
        runtime.sim_base.drive = lambda *order: LegStatus("finished")
        ending = drive(runtime, Request(move))
        assert ending.outcome == "failed"
        assert text in ending.text

    def test_a_base_that_reports_a_failure(self, base_on):
        runtime = base_on(room())
        runtime.sim_base.drive = lambda *order: LegStatus("failed", "The controller gave up.")
        assert drive(runtime, to((3, 2))).text == "The controller gave up."

    def test_a_base_that_gets_nowhere(self, base_on):
        runtime = base_on(room())
        runtime.sim_base.drive = lambda *order: LegStatus("driving")
        assert drive(runtime, to((3, 2))).outcome == "failed"
        assert runtime.loop.time_s == pytest.approx(15, abs=0.1)

    def test_arrival_is_judged_once_the_base_has_stopped_rolling(self, base_on):
        runtime = base_on(room())
        drive_on = runtime.sim_base.drive

        def finish_early(leg, index, speeds):
            drive_on(leg, index, speeds)
            return LegStatus("finished" if leg.distances[index] > 1.9 else "driving")

        runtime.sim_base.drive = finish_early
        assert drive(runtime, to((3, 2))).outcome == "done"

    def test_a_base_that_ignores_its_granted_speed_is_stopped(self, base_on):
        runtime = base_on(room())
        drive_on = runtime.sim_base.drive
        runtime.sim_base.drive = lambda leg, index, speeds: drive_on(leg, index, 2 * speeds)
        ending = drive(runtime, to((7, 2), slow=True))
        assert (ending.rule, runtime.sim_base.true_pose.x < 1.5) == ("plan", True)


class TestNoRoute:
    def test_the_reason_reaches_the_gate(self, base_on):
        verdict = propose(base_on(room((3, 0, 3.1, 4))), to((6, 2))).verdict
        assert verdict.reasons[0].rule == "plan"
        assert verdict.why == "the map shows no way to the point (6, 2)"

    def test_a_base_that_has_reported_nothing(self, base_on):
        runtime = base_on(room())
        nothing = healthy(Pose(math.nan, math.nan), pose_age_s=math.inf, battery_v=math.nan)
        runtime.sim_base.state = lambda: nothing
        runtime.navigator.read()
        assert "no pose reading has arrived" in propose(runtime, to((6, 2))).verdict.why

    def test_a_plan_is_void_on_another_floor(self, base_on):
        runtime = base_on(room())
        token = propose(runtime, to((6, 2))).token
        runtime.navigator.floor = replace(runtime.navigator.floor)
        assert runtime.dispatcher.confirm(token, Caller(0), threading.Event()).status == "refused"

    def test_setting_the_pose_discards_tokens_and_finds_a_lost_base(self, base_on):
        runtime = base_on(room((3, 0, 3.1, 1)))
        token = propose(runtime, to((6, 2))).token
        runtime.fire(Event(lost=True))
        with pytest.raises(InputError, match="wall"):
            runtime.set_pose(Pose(3.05, 0.5))
        runtime.set_pose(Pose(5.0, 2.0))
        assert runtime.dispatcher.confirm(token, Caller(0), threading.Event()).status == "unknown"
        assert drive(runtime, to((6, 2))).outcome == "done"


@pytest.mark.parametrize("metres", [2.0, -2.0])
def test_a_base_that_speeds_up_past_its_grant_gets_no_time_to_brake(base_on, metres):
    runtime = base_on(room(size=(8.0, 4.0), max_speed=1.4), start=Pose(4.0, 2.0))
    drive_on, speeds = runtime.sim_base.drive, []

    def ignore_the_limit(leg, index, granted):
        speeds.append(abs(runtime.sim_base.body.speed))
        return drive_on(leg, index, granted * 0 + 1.4)

    runtime.sim_base.drive = ignore_the_limit
    assert drive(runtime, Request(Straight(metres), slow=True)).rule == "plan"
    assert 0.3 <= TICK_S * sum(speed > 0.19 for speed in speeds) < 0.4
