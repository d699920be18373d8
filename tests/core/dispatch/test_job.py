"""Jobs, through the real dispatcher and gate, on a simulated base."""

import math
import threading
from dataclasses import replace

import numpy as np
import pytest

from core.dispatch.results import Caller
from core.errors import InputError, JournalError
from core.gate.verdict import Level, Reason
from core.geometry import Pose
from core.light import Light
from core.navigation.requests import Destination, Job, Request, Straight, Turn
from core.site import AddedRule, Event, Obstacle, Pause, Place
from tests.support.driving import come_to_rest, drive, propose, set_off
from tests.support.floors import box_zone, room

PLACES = [Place("desk", 2.0, 2.0), Place("door", 2.0, 3.0), Place("dock", 1.0, 2.0, charger=True)]
DESK, DOOR, DOCK = map(Destination.of_place, PLACES)
FAR = Destination.of_point(4.0, 2.0)
FLOOR = room(size=(5.0, 4.0), places=PLACES)
IN_THE_WAY = Event(obstacle=Obstacle(3.0, 2.0, 0.2))


def job(*steps, **more):
    return Request(Job(steps, **more))


def wait(runtime, seconds):
    runtime.loop.run_until(lambda: False, seconds)


def stands(runtime):
    """The places at which the true base stood still, in order, with the seconds of each."""
    found, track = [], np.array(runtime.sim_base.track)
    for place in PLACES:
        near = np.hypot(track[:, 1] - place.x, track[:, 2] - place.y) < 0.08
        edges = np.flatnonzero(np.diff(near, prepend=False, append=False)).reshape(-1, 2)
        found += [(track[a, 0], place.name, track[b - 1, 0] - track[a, 0]) for a, b in edges]
    return [(name, seconds) for _, name, seconds in sorted(found)]


def journalled(runtime, moment):
    return [e for e in runtime.journal.recent(1000) if e.data.get("moment") == moment]


def blocked(runtime, request):
    set_off(runtime, request)
    runtime.fire(IN_THE_WAY)
    assert runtime.loop.run_until(lambda: runtime.dispatcher.snapshot.verdict.level == 2, 30)


def test_a_patrol_runs_on_one_yes_and_each_trip_is_gated_afresh(base_on):
    runtime = base_on(FLOOR)
    offer = set_off(runtime, job(DESK, Pause(3), DOOR, Pause(3), times=3, then=(DOCK,)))
    assert offer.prompt.title == (
        "Patrol the desk and the door 3 times, waiting 3 seconds at each, then drive to the dock?"
    )
    ending = come_to_rest(runtime)
    assert (ending.outcome, ending.text) == ("done", "I did 3 rounds and arrived at the dock.")
    names, seconds = zip(*stands(runtime), strict=True)
    assert names == ("dock", *["desk", "door"] * 3, "dock")
    assert min(seconds[1:-1]) > 3
    assert len(journalled(runtime, "action")) == 7
    assert len([e for e in runtime.journal.recent(1000) if e.kind == "question"]) == 1
    shown = offer.prompt.preview.poses[:, :2]
    for _, x, y, _ in runtime.sim_base.track:
        assert np.hypot(*(shown - (x, y)).T).min() < 0.08
    timetable = runtime.navigator.last_trip.timetable
    assert runtime.loop.motion_s == pytest.approx(timetable.expected_s, rel=0.25)
    assert timetable.length_m == pytest.approx(6 + math.sqrt(2), abs=0.1)
    assert runtime.navigator.unfinished() is None


def test_the_question_gives_the_distance_the_patience_and_the_latest_end(base_on):
    offer = propose(base_on(FLOOR), job(DESK, Pause(600), DOCK, patience_s=45))
    assert offer.prompt.text == (
        "SIMULATED base: Drive to the desk, then wait 10 minutes, then drive to the dock? "
        "2.0 m in all, about 10 minutes, at up to 0.4 m/s. "
        "Wherever the way is blocked, waits up to 45 seconds, then stops. "
        "Ends within 12 minutes at the latest."
    )


@pytest.mark.parametrize("seconds", [1, 12, 19, 30])
def test_a_job_for_a_time_begins_no_trip_that_would_outlast_it(base_on, seconds):
    runtime = base_on(FLOOR)
    set_off(runtime, job(DESK, DOOR, seconds=seconds, then=(DOCK,)))
    runtime.loop.tick()
    run = runtime.navigator.last_trip
    assert runtime.loop.run_until(lambda: run.position.round is None, 60)
    assert seconds - 8 < run.elapsed_s < max(seconds + 1, 5)
    assert come_to_rest(runtime).text.endswith("and arrived at the dock.")
    assert runtime.sim_base.true_pose.distance_to(1.0, 2.0) < 0.07


def test_turns_and_distances_repeat_from_where_each_round_ends(base_on):
    runtime = base_on(FLOOR)
    request = job(Straight(0.5), Turn(math.pi / 2), times=6)
    assert len(propose(runtime, request).prompt.preview.legs) == 8  # the square, once
    assert drive(runtime, request).text == "I did 6 rounds."
    assert runtime.sim_base.true_pose.distance_to(1.5, 2.5) < 0.07


def test_a_later_round_that_the_gate_refuses_is_refused_at_the_proposal(base_on):
    runtime = base_on(room(zones=[box_zone(3, 0, 4, 4)]))
    assert propose(runtime, job(Straight(0.5), Pause(1), times=3)).token
    assert "the mat" in propose(runtime, job(Straight(0.5), Pause(1), times=4)).verdict.why


def test_a_limit_that_was_shown_binds_every_round(base_on):
    runtime = base_on(replace(FLOOR, zones=(box_zone(1.7, 2.6, 2.3, 3.3, max_speed=0.1),)))
    set_off(runtime, replace(job(DESK, DOOR, times=2), speed=0.25))
    fastest = {True: 0.0, False: 0.0}
    while not runtime.dispatcher.idle:
        runtime.loop.tick()
        body = runtime.sim_base.body
        fastest[body.pose.y > 2.5] = max(fastest[body.pose.y > 2.5], abs(body.speed))
    assert fastest == pytest.approx({True: 0.1, False: 0.25}, abs=0.005)


def test_a_wait_counts_as_motion(base_on):
    runtime = base_on(FLOOR)
    set_off(runtime, job(Pause(60), DESK))
    wait(runtime, 2)
    assert runtime.sim_base.true_pose == Pose(1.0, 2.0, 0.0)
    assert propose(runtime, job(DOOR)).busy
    runtime.fire(Event(silence="laser"))
    assert come_to_rest(runtime, 1).rule == "state_age"


def test_a_blocked_way_is_waited_out_on_the_same_route(base_on):
    runtime = base_on(FLOOR)
    blocked(runtime, job(FAR, DOCK, patience_s=8))
    wait(runtime, 2)
    at = runtime.sim_base.true_pose
    wait(runtime, 4)
    assert runtime.dispatcher.snapshot.light == Light.LIMITED
    assert runtime.navigator.job.summary.startswith("Waiting for the way to clear.")
    assert runtime.dispatcher.snapshot.held_up
    runtime.clear_faults()
    wait(runtime, 0.9)
    assert runtime.sim_base.true_pose == at
    wait(runtime, 0.5)
    assert runtime.sim_base.true_pose != at
    assert not runtime.dispatcher.snapshot.held_up
    runtime.fire(Event(obstacle=Obstacle(3.6, 2.0, 0.1)))  # and the patience begins anew
    wait(runtime, 7)
    runtime.clear_faults()
    assert come_to_rest(runtime).text == "I visited a marked spot and arrived at the dock."
    assert runtime.sim_base.collisions == 0
    assert len(journalled(runtime, "action")) == 4


@pytest.mark.parametrize("patience_s", [0, 5])
def test_a_way_that_stays_blocked_ends_the_job_and_the_rest_is_a_new_question(base_on, patience_s):
    runtime = base_on(FLOOR)
    blocked(runtime, job(FAR, DOCK, times=2, patience_s=patience_s))
    began_s = runtime.loop.time_s
    runtime.loop.run_until(lambda: runtime.dispatcher.snapshot.ending, 30)
    assert runtime.loop.time_s - began_s == pytest.approx(patience_s, abs=0.1)
    assert come_to_rest(runtime).rule == "obstacle"
    offer = propose(runtime, runtime.navigator.unfinished())
    assert offer.prompt.title == (
        "Drive to the point (4, 2), then drive to the dock, "
        "then drive to the point (4, 2), then the dock?"
    )
    assert abs(offer.prompt.preview.poses[:, 1] - 2).max() > 0.3


def test_a_stop_is_never_waited_out(base_on):
    runtime = base_on(FLOOR)
    blocked(runtime, job(FAR, DOCK))
    wait(runtime, 2)
    runtime.dispatcher.stop("you")
    at = runtime.sim_base.true_pose
    runtime.clear_faults()
    wait(runtime, 5)
    assert runtime.sim_base.true_pose == at
    assert runtime.dispatcher.snapshot.ending.text == "Stopped by you."
    assert not runtime.dispatcher.snapshot.held_up


def test_nothing_but_a_blocked_way_is_waited_out(base_on):
    runtime = base_on(FLOOR)
    blocked(runtime, job(FAR, DOCK))
    runtime.fire(Event(silence="pose"))
    assert come_to_rest(runtime, 3).outcome == "stopped"


@pytest.mark.parametrize("block", [False, True])
def test_a_job_ends_when_it_said_it_would_at_the_latest(base_on, block):
    runtime = base_on(FLOOR)
    (blocked if block else set_off)(runtime, job(FAR, DOCK))
    runtime.loop.tick()
    run = runtime.navigator.last_trip
    run.timetable.latest_s = latest_s = run.elapsed_s + 2
    ending = come_to_rest(runtime, 4)
    assert run.elapsed_s == pytest.approx(latest_s, abs=0.03)
    assert ending.outcome == ("stopped" if block else "partial")


def test_a_low_battery_ends_the_job_and_bars_more_rounds(base_on):
    runtime = base_on(FLOOR, events=(Event(at=5, battery_v=11.2),))
    ending = drive(runtime, job(DESK, DOOR, times=50))
    assert (ending.outcome, ending.rule) == ("stopped", "battery")
    assert runtime.loop.time_s < 10
    assert "charger first" in propose(runtime, job(DESK, DOOR, times=2)).verdict.why
    assert drive(runtime, job(DOOR, DESK)).outcome == "done"  # slowly, as it was shown


@pytest.mark.parametrize(
    ("request_", "outcome"),
    [
        (job(FAR, DOCK), "done"),
        (job(FAR, then=(DOCK,)), "done"),
        (job(FAR, DESK), "stopped"),
        (job(FAR, DOCK, DESK), "stopped"),
        (job(FAR, DOCK, times=2), "stopped"),
        (job(FAR, DOCK, seconds=100), "stopped"),
        (job(FAR, DOCK, then=(DESK,)), "stopped"),
        (job(FAR, Straight(-2)), "stopped"),
    ],
)
def test_only_a_last_trip_to_the_charger_outlasts_a_low_battery(base_on, request_, outcome):
    runtime = base_on(FLOOR, events=(Event(at=10, battery_v=11.2),))
    assert drive(runtime, request_).outcome == outcome


def test_a_trip_that_the_gate_refuses_at_its_start_ends_the_job_before_it_moves(base_on):
    def only_once(situation, floor):
        if not situation.under_way and situation.state.pose.x > 1.5:
            yield Reason("only_once", Level.STOP, "not again")

    runtime = base_on(replace(FLOOR, rules=(AddedRule("only_once", only_once),)))
    assert drive(runtime, job(DESK, DOOR)).text == "I stopped: not again."
    assert runtime.sim_base.true_pose.distance_to(2.0, 2.0) < 0.07


def test_no_trip_begins_without_its_record(base_on, monkeypatch):
    def full(record):
        raise JournalError("The disk is full.")

    runtime = base_on(FLOOR)
    set_off(runtime, job(DESK, DOOR))
    wait(runtime, 1)
    monkeypatch.setattr(runtime.journal, "write", full)
    assert come_to_rest(runtime).text == "I can't go on without a record of it. The disk is full."
    assert runtime.sim_base.true_pose.distance_to(2.0, 2.0) < 0.07


def test_a_trip_that_fails_ends_the_job(base_on):
    runtime = base_on(FLOOR)
    runtime.sim_base.arrival_tolerance_m = 0.0
    ending = drive(runtime, job(DESK, DOOR))
    assert ending.outcome == "failed"
    assert ending.text.endswith("from the desk. That ends the job.")


@pytest.mark.parametrize(
    ("request_", "after_s", "rest"),
    [
        (job(DESK, DOOR, times=3), 5, Job((DESK, DOOR), 2, first=(DOOR,))),
        (job(DESK, DOOR, seconds=65), 5, Job((DESK, DOOR), 1, 60, first=(DOOR,))),
        (job(DESK, then=(DOOR, DOCK)), 5, Job((DOOR, DOCK))),
        (job(Pause(9), DESK), 5, Job((Pause(9), DESK), 0, first=(Pause(4), DESK))),
    ],
)
def test_what_is_left_after_a_stop(base_on, request_, after_s, rest):
    runtime = base_on(FLOOR)
    set_off(runtime, request_)
    wait(runtime, after_s)
    assert runtime.navigator.unfinished() is None
    runtime.dispatcher.stop("you")
    come_to_rest(runtime)
    left = runtime.navigator.unfinished()
    assert replace(left.move, seconds=left.move.seconds and round(left.move.seconds)) == rest
    assert "failed" in [step.state for step in runtime.navigator.job.steps]
    assert drive(runtime, left).outcome == "done"


def test_the_rest_of_a_distance_is_what_is_left_of_it(base_on):
    runtime = base_on(FLOOR)
    set_off(runtime, job(Straight(2.0), Pause(1)))
    wait(runtime, 3)
    runtime.dispatcher.stop("you")
    come_to_rest(runtime)
    drive(runtime, runtime.navigator.unfinished())
    assert runtime.sim_base.true_pose.distance_to(3.0, 2.0) < 0.07


@pytest.mark.parametrize("how_long", [{"times": 2}, {"seconds": 30}])
def test_the_view_counts_down_and_ticks_off(base_on, how_long):
    runtime = base_on(FLOOR)
    set_off(runtime, job(DESK, Pause(2), DOOR, then=(DOCK,), **how_long))
    views = []
    while not runtime.dispatcher.idle:
        runtime.loop.run_until(lambda: runtime.dispatcher.idle, 1)
        views.append((runtime.loop.time_s, runtime.navigator.job))
    for time_s, view in views:
        assert view.share_done == pytest.approx(time_s / views[-1][0], abs=0.15)
    waiting = next(view for _, view in views if "wait" in view.summary)
    of = " of 2" * ("times" in how_long)
    assert waiting.summary.startswith(f"Round 1{of}: wait 2 seconds. About ")
    assert [(step.text, step.state) for step in waiting.steps] == [
        ("Drive to the desk", "done"),
        ("Wait 2 seconds", "current"),
        ("Drive to the door", "waiting"),
        ("Drive to the dock", "waiting"),
    ]
    last = views[-1][1]
    assert (last.share_done, last.summary) == (1.0, last.ending.text)
    assert {step.state for step in last.steps} == {"done"}


@pytest.mark.parametrize(
    ("request_", "words"),
    [
        (job(DESK, DESK, times=2), "two places"),
        (job(DESK, Pause(1), seconds=60), "two places"),
        (job(Pause(5)), "somewhere to go"),
        (job(DESK, Pause(3600), DOOR, times=12), "12 hours"),
        (job(DESK, then=(Pause(12 * 3600),)), "12 hours"),
        (job(Turn(1.0), times=500), "100 different routes"),
    ],
)
def test_a_job_past_a_limit_is_refused_and_the_limit_is_named(base_on, request_, words):
    with pytest.raises(InputError, match=words):
        propose(base_on(FLOOR), request_)


def test_a_job_for_twelve_hours_ends_within_them(base_on):
    offer = propose(base_on(FLOOR), job(DESK, DOOR, seconds=12 * 3600, then=(DOCK,)))
    assert offer.prompt.details[-1] == "Ends within 12 hours at the latest."


def test_rounds_do_not_begin_on_a_battery_that_turned_low_before_the_yes(base_on):
    runtime = base_on(FLOOR)
    token = propose(runtime, job(DESK, DOOR, times=2)).token
    runtime.fire(Event(battery_v=11.0))
    wait(runtime, 3)
    runtime.dispatcher.confirm(token, Caller(0), threading.Event())
    assert come_to_rest(runtime, 1).rule == "battery"


def test_a_question_names_a_few_of_many_zones(base_on):
    mats = [box_zone(1.4 + n / 5, 0, 1.5 + n / 5, 4, f"mat {n}", max_speed=0.2) for n in range(9)]
    offer = propose(base_on(room(zones=mats)), job(FAR))
    assert offer.prompt.details[1].endswith("mat 3 at 0.2 m/s and 5 more zones.")
