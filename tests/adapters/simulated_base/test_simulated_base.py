import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from adapters.simulated_base.base import SimulatedBase
from adapters.simulated_base.body import Body
from adapters.simulated_base.sensors import Laser
from core.base.legs import straight_leg
from core.geometry import Pose
from core.site import Event, Obstacle, Place, Simulation
from tests.support.floors import START, room

DT = 0.02


def run(body, seconds, speed, turn_rate=0.0):
    for _ in range(round(seconds / DT)):
        body.advance(DT, speed, turn_rate)


def drive(base, seconds, commanded=True):
    leg = straight_leg(START, 5.0)
    for _ in range(round(seconds / DT)):
        if commanded:
            base.drive(leg, 0, np.full(len(leg.poses), 0.4))
        base.advance(DT)


def test_the_body_takes_time_to_speed_up_and_to_stop():
    body = Body(room(), START)
    run(body, 0.5, 0.4)
    assert body.speed == pytest.approx(0.3)
    run(body, 1, 0.4)
    before = body.pose.x
    run(body, 1, 0.0)
    assert body.pose.x - before == pytest.approx(0.4**2 / 2, abs=0.01)


@pytest.mark.parametrize("kind", ["wall", "obstacle"])
def test_a_collision_blocks_the_body_and_is_counted_once(kind):
    body = Body(room((2, 0, 2.1, 4)) if kind == "wall" else room(), START)
    body.obstacles = (Obstacle(2.2, 2.0, 0.2),) if kind == "obstacle" else ()
    run(body, 5, 0.4)
    assert body.pose.x == pytest.approx(1.85, abs=0.01)
    assert body.collisions == 1
    run(body, 1, -0.2)
    run(body, 3, 0.4)
    assert body.collisions == 2


def test_a_corner_hits_the_wall_in_a_turn():
    body = Body(room(), Pose(2, 0.15))
    run(body, 2, 0.0, 1.0)
    assert body.collisions == 1


@settings(max_examples=15)
@given(st.floats(0.1, 2.9), st.floats(0.1, 3.9), st.floats(-3, 3))
def test_the_laser_agrees_with_exact_geometry(x, y, yaw):
    body = Body(room((3, 1, 3.05, 2), (5, 0, 6, 3)), Pose(x, y, yaw))
    body.obstacles = (Obstacle(4.0, 3.0, 0.3),)
    laser = Laser(body, np.random.default_rng(0), beams=61)
    solids = (
        shapely.box(3, 1, 3.05, 2),
        shapely.box(5, 0, 6, 3),
        shapely.Point(4, 3).buffer(0.3, 256),
    )
    world = shapely.union_all([*solids, shapely.box(0, 0, 8, 4).boundary])
    for angle, measured in zip(laser.angles + yaw + 1e-7, laser.ranges(), strict=True):
        beam = shapely.LineString([(x, y), (x + 20 * math.cos(angle), y + 20 * math.sin(angle))])
        exact = shapely.Point(x, y).distance(beam.intersection(world))
        assert min(measured, 8) == pytest.approx(min(exact, 8), abs=0.025)


def test_a_silent_lasers_last_scan_stays_where_it_was_on_the_map():
    base = SimulatedBase(room(), Simulation(START))
    base.fire(Event(silence="laser"))
    drive(base, 2)
    state = base.state()
    assert state.laser_age_s == pytest.approx(2)
    assert base.true_pose.to_parent(state.laser)[:, 0].max() == pytest.approx(8, abs=0.03)


def test_without_commands_the_base_comes_to_rest():
    base = SimulatedBase(room(), Simulation(START))
    drive(base, 2)
    drive(base, 1, commanded=False)
    assert not base.state().moving


def test_the_pose_has_an_error_within_its_stated_deviation():
    base = SimulatedBase(room(), Simulation(START))
    drive(base, 5)
    state, true = base.state(), base.true_pose
    assert 0 < state.pose.distance_to(true.x, true.y) < 2 * state.position_deviation


def test_the_battery_sags_drains_and_recharges():
    base = SimulatedBase(room(), Simulation(START, 12.0))
    drive(base, 0.3)
    assert base.state().battery_v < 11.75
    drive(base, 8)
    drive(base, 1, commanded=False)
    assert 11.95 < base.battery.resting_v < 12.0
    parked = SimulatedBase(room(places=[Place("dock", 2, 1, charger=True)]), Simulation(None, 11.0))
    drive(parked, 10, commanded=False)
    assert parked.true_pose == Pose(2, 1)
    assert parked.state().battery_v == pytest.approx(11.2, abs=0.02)


def test_with_no_start_and_no_charger_it_stands_where_there_is_most_room():
    pose = SimulatedBase(room((4, 0, 8, 4)), Simulation()).true_pose
    assert pose.distance_to(2, 2) < 0.1
