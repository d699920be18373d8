"""What every base must do: the simulated one, and the ROS one against each distribution's
stand-in. Where SAYSO_ROS_SETUP names a ROS installation, also against real Nav2 and rosbridge.
"""

import math
from dataclasses import astuple

import numpy as np
import pytest

from adapters.ros.standin.quirks import Quirks
from core.base.legs import straight_leg
from core.geometry import Pose, wrap_angle
from core.navigation.requests import Destination, Job, Straight, Turn, Visit
from core.occupancy_grid import FREE, OCCUPIED
from core.site import Event, Obstacle, Pause, Zone
from tests.support.base_rig import DISTRIBUTIONS, NAV2, START, base_rig, hall

every_base = pytest.mark.parametrize("kind", ["simulated", *DISTRIBUTIONS, *NAV2])
stock_nav2 = pytest.mark.parametrize("kind", ["jazzy", *NAV2])


@every_base
def test_it_reports_where_it_is_and_what_it_sees_and_stays_still(kind):
    with base_rig(kind, start=Pose(1.0, 1.0, 0.5)) as rig:
        assert rig.propose(Straight(1.0)).token
        rig.let_pass(0.3)
        state = rig.base.state()
        assert rig.base.real == (kind != "simulated")
        assert rig.base.alarm is None
        assert astuple(rig.robot.true_pose) == pytest.approx((1.0, 1.0, 0.5), abs=1e-9)
    assert (state.pose.x, state.pose.y, state.pose.yaw) == pytest.approx((1, 1, 0.5), abs=0.02)
    assert state.battery_v == pytest.approx(12.4, abs=0.05)
    assert not state.moving
    x, y = state.pose.to_parent(state.laser).T
    to_wall = np.min(np.abs([x - 0.05, x - 6.95, y - 0.05, y - 2.95]), axis=0)
    assert len(to_wall) > 300
    assert to_wall.max() < 0.04


@every_base
def test_it_drives_the_route_shown_within_the_granted_speeds(kind):
    slow = Zone("mat", ((3.3, 0.0), (7.0, 0.0), (7.0, 3.0), (3.3, 3.0)), max_speed=0.2)
    with base_rig(kind, hall(zones=(slow,))) as rig:
        seen = []

        def watch():
            pose = rig.robot.true_pose
            seen.append((pose.x, rig.robot.body.speed, rig.off_route_m(pose.x, pose.y)))
            return rig.dispatcher.snapshot.ending

        rig.start(Visit((Destination.of_point(3.4, 1.4, yaw=1.2),)))
        rig.until(watch, 60)
        assert rig.ending().outcome == "done", rig.ending()
        end = rig.robot.true_pose
        assert rig.robot.body.collisions == 0
    x, speed, off_route = np.array(seen).T
    assert end.distance_to(3.4, 1.4) < 0.15
    assert abs(wrap_angle(end.yaw - 1.2)) < 0.2
    slack = 1.1 if kind in NAV2 else 1 + 1e-6  # MPPI smooths its output after it has limited it
    assert 0.21 < speed.max() <= 0.4 * slack
    assert speed[x > 3.3 - 0.15].max() <= 0.2 * slack
    assert off_route.max() < 0.15


@every_base
def test_it_turns_the_way_asked_even_past_half_a_circle(kind):
    with base_rig(kind) as rig:
        yaws = []
        rig.start(Turn(-3.5))
        rig.until(lambda: yaws.append(rig.robot.true_pose.yaw) or rig.dispatcher.snapshot.ending)
        assert rig.ending().outcome == "done", rig.ending()
        end, reply = rig.robot.true_pose, rig.ending().text
    assert -3.7 < np.unwrap(yaws)[-1] < -3.3
    assert abs(wrap_angle(end.yaw + 3.5)) < (0.2 if kind == "foxy" else math.radians(5))
    told = math.radians(int(reply.split()[2]))
    assert abs(wrap_angle(end.yaw + told)) < math.radians(2)
    assert end.distance_to(START.x, START.y) < 0.02


@every_base
def test_it_makes_short_moves_both_ways_or_says_why_not(kind):
    with base_rig(kind) as rig:
        assert rig.go(Straight(0.2)).outcome == "done"
        assert rig.robot.true_pose.x == pytest.approx(1.2, abs=0.06)
        if kind == "foxy":
            offer = rig.propose(Straight(-0.2))
            assert offer.token is None
            assert "back it out by hand" in offer.verdict.why
        else:
            assert rig.go(Straight(-0.2)).outcome == "done"
            assert rig.robot.true_pose.x == pytest.approx(1.0, abs=0.08)


@every_base
def test_stop_halts_it_nothing_resumes_and_an_obstacle_stops_the_next_trip(kind):
    with base_rig(kind) as rig:
        rig.get_going(Straight(4.0))
        at_stop = rig.robot.true_pose
        rig.dispatcher.stop("the test")
        rested = rig.come_to_rest()
        rig.let_pass(1.2)
        assert rested.x - at_stop.x < 0.3
        assert rig.robot.true_pose == rested
        assert rig.base.alarm is None

        rig.get_going(Straight(3.0))
        rig.robot.fire(Event(obstacle=Obstacle(rig.robot.true_pose.x + 1.0, 1.0, 0.15)))
        assert rig.ending().rule == "obstacle"
        rig.come_to_rest()
        assert rig.robot.body.collisions == 0


@every_base
def test_it_comes_to_rest_when_it_is_no_longer_told_to_drive(kind):
    with base_rig(kind) as rig:
        leg = straight_leg(START, 5.0)
        speeds = np.full(len(leg.poses), 0.2)

        def driven():
            assert rig.base.drive(leg, 0, speeds).state == "driving"
            return rig.robot.body.speed > 0.1

        rig.until(driven)
        assert rig.come_to_rest().x < START.x + 0.8


@pytest.mark.parametrize(
    ("event", "rule", "named"),
    [(Event(silence="laser"), "state_age", "laser"), (Event(lost=True), None, "uncertain")],
)
@every_base
def test_a_fault_under_way_stops_it_and_is_named(kind, event, rule, named):
    with base_rig(kind) as rig:
        rig.get_going(Straight(4.0))
        rig.robot.fire(event)
        ending = rig.ending()
        assert rig.come_to_rest().x < START.x + 1.0
    assert ending.outcome == "stopped"
    assert named in ending.text
    if rule:
        assert ending.rule == rule
        assert "pose" not in ending.text


@every_base
def test_setting_the_pose_finds_a_lost_base(kind):
    with base_rig(kind) as rig:
        rig.robot.fire(Event(lost=True))
        rig.until(lambda: rig.base.state().pose.x > START.x + 0.3)
        assert "set my pose again" in rig.propose(Straight(1.0)).verdict.why
        rig.base.set_pose(START)
        rig.until(lambda: math.isclose(rig.base.state().pose.x, START.x, abs_tol=0.05))
        rig.until(lambda: rig.base.state().uncertainty[0] < 0.3)
        assert rig.propose(Straight(1.0)).token


@stock_nav2
def test_a_slow_turn_keeps_to_its_grant_and_the_robot_gets_its_own_limits_back(kind):
    with base_rig(kind) as rig:
        assert rig.go(Turn(1.5), slow=True).outcome == "done"
        granted = 0.15 / (rig.navigator.floor.limits.diagonal / 2)
        assert max(abs(rate) for *_, rate in list(rig.robot.track)) <= granted + 1e-6
        assert abs(rig.robot.true_pose.yaw - 1.5) < math.radians(5)
        asked = {"names": ["max_velocity"]}
        rig.until(
            lambda: (
                rig.robot.call("/velocity_smoother/get_parameters", **asked)["values"][0][
                    "double_array_value"
                ]
                == [0.5, 0.0, 2.0]
            )
        )


@stock_nav2
def test_a_blocked_route_is_named_and_a_new_one_arrives(kind):
    with base_rig(kind) as rig:
        rig.get_going(Visit((Destination.of_point(5.0, 1.0),)))
        rig.robot.fire(Event(obstacle=Obstacle(3.0, 1.0, 0.2)))
        assert "something is in my way" in rig.ending().text
        rig.until(lambda: rig.dispatcher.idle and not rig.dispatcher.snapshot.stop_pending)
        assert rig.go(rig.navigator.unfinished().move).outcome == "done", rig.ending()
        assert rig.robot.true_pose.distance_to(5.0, 1.0) < 0.25
        assert rig.robot.body.collisions == 0


@stock_nav2
def test_it_offers_no_gap_that_nav2s_own_footprint_will_not_take(kind):
    floor = hall(width=0.31)
    floor.grid.cells[:, 50:52] = OCCUPIED
    floor.grid.cells[16:25, 50:52] = FREE
    stock = {} if kind in NAV2 else {"quirks": Quirks(footprint=0.22)}
    with base_rig(kind, floor, **stock) as rig:
        assert "narrows to 0.45 m" in rig.propose(Visit((Destination.of_point(5, 1),))).verdict.why


@stock_nav2
def test_after_stop_the_wheels_are_told_to_slow_down_and_never_to_speed_up(kind):
    with base_rig(kind) as rig:
        rig.start(Straight(4.0))
        rig.until(lambda: rig.robot.body.speed > 0.24)
        told = len(rig.robot.commands)
        rig.dispatcher.stop("the test")
        assert rig.dispatcher.snapshot.stop_pending == "The robot is still moving."
        rig.until(lambda: not rig.dispatcher.snapshot.stop_pending)
        assert abs(rig.robot.body.speed) < 0.02
        speeds = [speed for _, speed, _ in list(rig.robot.commands)[told:]]
    assert np.diff(speeds).max() < 0.05


@stock_nav2
def test_a_robot_that_is_carried_off_stops_until_its_pose_is_set(kind):
    floor = hall()
    floor.grid.cells[35:, 90:110] = OCCUPIED
    with base_rig(kind, floor) as rig:
        rig.get_going(Straight(3.0))
        rig.robot.carry_to(Pose(3.5, 2.0, -1.0))
        assert rig.ending().rule == "localization"
        rested = rig.come_to_rest()
        assert rested.distance_to(3.5, 2.0) < 0.5
        rig.until(lambda: rig.dispatcher.idle and not rig.dispatcher.snapshot.stop_pending)
        rig.base.set_pose(rested)
        rig.until(lambda: rig.base.state().pose.distance_to(rested.x, rested.y) < 0.1)
        rig.until(lambda: rig.base.state().fits_within(floor.limits))
        assert rig.go(Turn(0.5)).outcome == "done"


@stock_nav2
@pytest.mark.parametrize("move", [Straight(3.0), Turn(3.0)], ids=["drive", "turn"])
def test_a_goal_that_a_tunnel_delivers_late_moves_nothing(kind, move):
    with base_rig(kind, faults={"tunnel": True, "cut_at_next_goal": True}) as rig:
        assert rig.go(move).outcome != "done"
        assert "has not reached the robot" in rig.comes_true(lambda: rig.base.alarm)
        rig.let_pass(1.0)
        rig.robot.faults.link_cut = False
        rig.until(lambda: rig.base.ready and not rig.base.link.stopper.stopping)
        rig.let_pass(1.0)
        assert astuple(rig.robot.true_pose) == pytest.approx(astuple(START), abs=0.01)
        assert rig.go(Straight(0.5)).outcome == "done"


@pytest.mark.parametrize("kind", ["simulated", "foxy", "jazzy", *NAV2])
def test_a_job_waits_out_a_blocked_way_and_goes_on_along_it(kind):
    there, back = Destination.of_point(3.5, 1.0), Destination.of_point(2.5, 1.0)
    with base_rig(kind) as rig:
        rig.get_going(Job((there, Pause(1), back)))
        rig.robot.fire(Event(obstacle=Obstacle(rig.robot.true_pose.x + 1.2, 1.0, 0.15)))
        rig.until(lambda: rig.navigator.last_trip.blocked_since is not None)
        rested = rig.come_to_rest()
        rig.let_pass(2)
        assert rig.robot.true_pose == rested
        rig.robot.body.obstacles = ()
        assert rig.ending(90).outcome == "done", rig.ending()
        assert rig.robot.true_pose.distance_to(2.5, 1.0) < 0.25
        assert rig.robot.body.collisions == 0
