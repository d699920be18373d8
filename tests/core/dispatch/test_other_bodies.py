"""Long, fast and softly braked bases, and bases that start against a zone."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from core.base.footprint import outlines
from core.gate import base_gate
from core.gate.verdict import Level, Reason
from core.geometry import Pose
from core.navigation.requests import Request, Straight, Turn
from core.site import Event, Obstacle, Place
from tests.support.driving import come_to_rest, drive, propose, set_off, to
from tests.support.floors import box_zone, room

LARGE = {"width": 0.6, "length": 1.0}
STAIRS = box_zone(5, 0, 8, 4, "stairs")


def bodies(runtime):
    return outlines(np.array(runtime.sim_base.track)[:, 1:], runtime.navigator.floor.limits)


def speeds_between(runtime, left, right):
    track = np.array(runtime.sim_base.track)
    steps = np.diff(track, axis=0)
    speeds = np.hypot(steps[:, 1], steps[:, 2]) / steps[:, 0]
    return speeds[(left < track[1:, 1]) & (track[1:, 1] < right)]


@pytest.mark.parametrize("after_s", [0.0, 0.3])
def test_a_long_base_does_not_turn_into_a_post(base_on, after_s):
    floor = room(width=0.5, length=1.4, max_speed=1.5, max_turn_rate=2.0)
    runtime = base_on(floor, Pose(4, 2))
    set_off(runtime, Request(Turn(math.pi)))
    runtime.loop.run_until(lambda: False, after_s)
    runtime.sim_base.fire(Event(obstacle=Obstacle(3.85, 2.76, 0.1)))
    assert come_to_rest(runtime).rule == "obstacle"
    assert runtime.sim_base.collisions == 0
    assert "in my way" in propose(runtime, Request(Turn(math.pi))).verdict.why


def test_a_turn_that_swings_deeper_into_a_zone_is_no_way_out(base_on):
    runtime = base_on(room(zones=[STAIRS], **LARGE), Pose(4.64, 2, 1.44))
    assert propose(runtime, Request(Turn(math.radians(-173)))).verdict.level == Level.STOP


@pytest.mark.parametrize(
    "start", [Pose(4.64, 2, 1.44), Pose(4.75, 2, 0.3), Pose(5.05, 2, 2.6), Pose(4.72, 1, 1.57)]
)
def test_a_base_across_a_zones_edge_leaves_it_and_never_goes_deeper(base_on, start):
    floor = room(size=(8, 8), zones=[box_zone(5, -4, 8, 8)], **LARGE)
    runtime = base_on(floor, replace(start, y=start.y + 2))
    route = set_off(runtime, to((2, 4))).prompt.preview
    assert come_to_rest(runtime).outcome == "done"
    planned, driven = outlines(route.poses, floor.limits), bodies(runtime)
    for path, error in ((planned, 0.01), (driven, 0.04)):  # the second is the pose's
        deepest = shapely.bounds(path)[:, 2]
        assert deepest.max() < deepest[0] + error


@pytest.mark.parametrize("charger_x", [1.2, 4.0], ids=["in a room", "in the corridor"])
def test_a_flat_base_backs_down_a_long_corridor_to_its_charger(base_on, charger_x):
    walls = (2.5, 0, 10, 1.5), (2.5, 2.5, 10, 4)
    places = [Place("charger", charger_x, 2, charger=True)]
    floor = room(*walls, size=(10, 4), places=places, **LARGE)
    runtime = base_on(floor, Pose(8.5, 2), battery_v=10.7)
    assert set_off(runtime, to((charger_x, 2))).verdict.level == Level.LIMIT
    assert come_to_rest(runtime).outcome == "done"
    assert runtime.sim_base.collisions == 0


@pytest.mark.parametrize("braking", [0.05, 0.2])
def test_soft_brakes_take_a_bend_between_a_wall_and_a_zone_and_arrive(base_on, braking):
    floor = room((3, 0, 3.2, 2.6), zones=[box_zone(4.4, 1.5, 8, 4)], braking=braking, max_speed=0.8)
    runtime = base_on(floor, Pose(1, 3.3))
    assert drive(runtime, to((7.5, 0.6))).outcome == "done"
    assert runtime.sim_base.true_pose.distance_to(7.5, 0.6) < 0.07


def test_a_detour_round_a_slow_zone_clears_it(base_on):
    runtime = base_on(room(zones=[box_zone(3, 0, 5, 2.6, max_speed=0.1)]))
    assert propose(runtime, to((7, 2))).verdict.level == Level.ALLOW


def test_a_goal_in_a_zone_is_refused_for_that_alone(base_on):
    runtime = base_on(room((4.5, 0, 4.7, 3), (6, 1, 6.2, 4), zones=[box_zone(3, 0, 8, 4)]))
    stops = [r for r in propose(runtime, to((7, 3.5))).verdict.reasons if r.level == Level.STOP]
    assert [reason.rule for reason in stops] == ["zones"]


def test_an_unsure_base_goes_wide_of_a_zone_or_not_at_all(base_on, monkeypatch):
    zone = box_zone(3, 2.16, 5, 4)
    runtime = base_on(room(zones=[zone, box_zone(3, 0, 5, 0.2, max_speed=0.1)]))
    assert propose(runtime, Request(Straight(5.0))).verdict.level == Level.ALLOW
    state = runtime.sim_base.state
    monkeypatch.setattr(
        runtime.sim_base, "state", lambda: replace(state(), position_deviation=0.49)
    )
    assert "not sure enough" in propose(runtime, Request(Straight(5.0))).verdict.why
    assert drive(runtime, to((7, 2))).outcome == "done"
    assert shapely.distance(bodies(runtime), zone.area).min() > 0.4


@pytest.mark.parametrize("speed", [0.1, None])
@pytest.mark.parametrize("under_way", [False, True], ids=["in the question", "on the way"])
def test_an_added_rules_limit_is_applied(base_on, monkeypatch, speed, under_way):
    def wet_floor(situation, floor):
        if situation.under_way == under_way:
            yield Reason("wet", Level.LIMIT, "the floor is wet", {}, speed, ((60, 100),))

    monkeypatch.setattr(base_gate, "BASE_RULES", (*base_gate.BASE_RULES, wet_floor))
    runtime = base_on(room())
    assert drive(runtime, Request(Straight(4.0))).outcome == "done"
    assert speeds_between(runtime, 2.5, 3.5).max() == pytest.approx(speed or 0.15, abs=0.005)
    assert speeds_between(runtime, 4.0, 4.5).max() > 0.35


def test_a_nudge_that_is_resumed_reports_how_far_it_then_went(base_on):
    runtime = base_on(room())
    set_off(runtime, Request(Straight(1.0)))
    runtime.loop.run_until(lambda: runtime.sim_base.true_pose.x > 1.3, 10)
    runtime.dispatcher.stop("the test")
    come_to_rest(runtime)
    rested_at = runtime.sim_base.true_pose.x
    reported = float(drive(runtime, runtime.navigator.unfinished()).text.split()[2])
    assert reported == pytest.approx(runtime.sim_base.true_pose.x - rested_at, abs=0.03)


def test_a_base_in_a_zone_along_a_wall_can_leave_though_the_wall_is_the_nearer_edge(base_on):
    runtime = base_on(room((0, 0, 3, 4), zones=[box_zone(3, -5, 4, 9)]), Pose(3.4, 2))
    assert drive(runtime, to((4.6, 2))).outcome == "done"
