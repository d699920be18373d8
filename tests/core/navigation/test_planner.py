"""Routes, as driven by the simulated base."""

import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.footprint import outlines
from core.base.route import STEP_M, STEP_RAD
from core.base.route_clearance import route_clearance
from core.gate.verdict import Level
from core.geometry import Pose
from core.navigation.planner import Planner
from core.site import Event, Obstacle
from tests.support.driving import come_to_rest, drive, propose, set_off, to
from tests.support.floors import START, box_zone, door, room

NOTHING_SEEN = np.empty((0, 2))


def planned(floor, request, start=START):
    return Planner(floor, start, NOTHING_SEEN).route(request.move)


def y_at(route, x):
    return route.poses[np.abs(route.poses[:, 0] - x).argmin(), 1]


def entered(runtime, zone):
    bodies = outlines(np.array(runtime.sim_base.track)[:, 1:], runtime.navigator.floor.limits)
    return shapely.intersects(bodies, zone.area)


def test_open_floor_is_crossed_in_a_straight_line():
    assert planned(room(), to((6.5, 3.2))).length_m == pytest.approx(math.hypot(5.5, 1.2), rel=0.01)


def test_a_wide_door_is_preferred_to_a_nearer_narrow_one():
    floor = room((3, 0, 3.1, 0.2), (3, 1.1, 3.1, 1.8), (3, 2.2, 3.1, 4))
    assert 0.5 < y_at(planned(floor, to((5, 2))), 3.05) < 0.8


def test_a_gap_that_is_a_little_too_narrow_is_no_shortcut_however_long_the_way_round():
    floor = room((3, 0, 3.1, 1.9), (3, 2.15, 3.1, 38), size=(6, 40))
    route = planned(floor, to((5, 2)))
    assert route.length_m > 70
    assert route_clearance(route, floor).passable


@pytest.mark.parametrize("resolution", [0.02, 0.05])
@pytest.mark.parametrize("start", [Pose(2.6, 0.4, 2.0), Pose(1, 2), Pose(2.5, 3.0, -1.0)])
def test_a_narrow_door_is_taken_squarely(base_on, resolution, start):
    runtime = base_on(room((3, 0, 3.1, 1.8), (3, 2.16, 3.1, 4), resolution=resolution), start)
    assert set_off(runtime, to((3.6, 3.5))).verdict.level == Level.LIMIT
    assert come_to_rest(runtime).outcome == "done"
    assert runtime.sim_base.collisions == 0


def test_the_only_gap_is_too_narrow(base_on):
    verdict = propose(base_on(room(*door(0.2))), to((5, 2))).verdict
    assert verdict.why == "the way narrows to 0.20 m and I need 0.30 m"


def test_round_a_forbidden_zone(base_on):
    zone = box_zone(3, 1, 4, 3.2)
    runtime = base_on(room(zones=[zone]))
    assert "Keeps out of the mat." in set_off(runtime, to((6, 2))).prompt.details
    assert come_to_rest(runtime).outcome == "done"
    assert not entered(runtime, zone).any()


def test_where_the_only_way_is_through_a_zone_the_gate_names_it(base_on):
    walls = (3, 0, 3.1, 0.5), (3, 0.6, 3.1, 1.6), (3, 2.4, 3.1, 4)  # with a crack beside the door
    verdict = propose(
        base_on(room(*walls, zones=[box_zone(3, 1.5, 3.02, 2.5)])), to((6, 2))
    ).verdict
    assert verdict.why == "the way leads through the mat (a child plays here)"


@pytest.mark.parametrize("start", [Pose(3.3, 2), Pose(3.05, 1.1, 2), Pose(2.9, 2), Pose(2.83, 2)])
def test_a_base_in_or_against_a_zone_leaves_it_first_and_stays_out(base_on, start):
    zone = box_zone(3, 1, 5, 3)
    runtime = base_on(room(zones=[zone]), start)
    assert set_off(runtime, to((7, 2))).verdict.level == Level.LIMIT
    assert come_to_rest(runtime).outcome == "done"
    assert not (np.diff(entered(runtime, zone).astype(int)) > 0).any()


@pytest.mark.parametrize(
    ("walls", "start"),
    [
        ([], Pose(0.16, 2, math.pi)),
        ([], Pose(0.16, 2, 0.0)),
        ([], Pose(2, 0.115, 0.0)),
        ([], Pose(0.19, 0.19, -2.4)),
        (door(0.3, x=0.0, depth=2.0), Pose(0.5, 2, math.pi)),
    ],
    ids=["nose to a wall", "back to a wall", "side to a wall", "in a corner", "in a dead end"],
)
def test_no_parking_spot_strands_the_base(base_on, walls, start):
    runtime = base_on(room(*walls), start)
    assert drive(runtime, to((4, 3))).outcome == "done"
    assert runtime.sim_base.collisions == 0


@pytest.mark.parametrize("yaw", [0.0, math.pi], ids=["backwards", "forwards"])
def test_into_a_dock_too_tight_to_turn_in(base_on, yaw):
    runtime = base_on(room(*door(0.36, x=0.0, depth=0.6), resolution=0.02), Pose(3, 3))
    assert drive(runtime, to((0.25, 2), yaw=yaw)).outcome == "done"
    assert math.cos(runtime.sim_base.true_pose.yaw - yaw) > 0.99
    assert runtime.sim_base.collisions == 0


def test_a_goal_right_by_a_wall_is_approached_as_near_as_fits(base_on):
    runtime = base_on(room())
    assert "Stops 0.21 m from" in set_off(runtime, to((3, 0.05))).prompt.text
    assert come_to_rest(runtime).outcome == "done"


@pytest.mark.parametrize("goal", [(3.05, 0.5), (-5, 2), (1e7, 1e7)])
def test_a_goal_in_a_wall_or_off_the_map(base_on, goal):
    assert "in a wall, or outside" in propose(base_on(room(*door(1.0))), to(goal)).verdict.why


def test_a_start_deep_in_a_wall(base_on):
    runtime = base_on(room((0, 0, 2, 4)))
    assert "set my pose" in propose(runtime, to((6, 2))).verdict.why


def test_a_goal_that_the_base_is_at(base_on):
    runtime = base_on(room())
    assert drive(runtime, to((1.0, 2.0))).outcome == "done"
    assert runtime.sim_base.true_pose == START


def test_what_the_laser_sees_is_avoided_from_the_outset(base_on):
    runtime = base_on(room())
    runtime.fire(Event(obstacle=Obstacle(3.0, 2.0, 0.3)))
    runtime.loop.run_until(lambda: False, 0.2)
    assert drive(runtime, to((6, 2))).outcome == "done"


BOXES = st.lists(st.tuples(st.floats(2, 5.5), st.floats(0, 3.5), st.floats(0.1, 0.6)), max_size=4)


@settings(max_examples=25)
@given(BOXES, st.floats(0.5, 3.5), st.floats(-3, 3))
def test_routes_are_continuous_and_passable(boxes, y, yaw):
    floor = room(*((x, y, x + side, y + side) for x, y, side in boxes))
    route = planned(floor, to((7, y)), Pose(1, 2, yaw))
    assert route.poses[0, :2] == pytest.approx([1, 2])
    assert route.poses[-1, :2] == pytest.approx([7, y])
    steps = np.diff(route.poses, axis=0)
    assert np.hypot(steps[:, 0], steps[:, 1]).max() <= STEP_M + 1e-6
    assert np.cos(steps[:, 2]).min() >= math.cos(STEP_RAD + 1e-6)
    assert route_clearance(route, floor).passable
