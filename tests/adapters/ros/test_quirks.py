"""Robots as people really have them. The site holds an address and nothing of the robot."""

from dataclasses import replace

import numpy as np
import pytest

from adapters.ros.checklist import checks
from adapters.ros.standin.quirks import Quirks
from app.challenge.floor_truth import FloorTruth
from core.geometry import Pose
from core.limits import BATTERY_KEYS, SIZE_KEYS
from core.navigation.requests import Destination, Straight, Turn, Visit
from core.occupancy_grid import FREE, OCCUPIED, OccupancyGrid
from core.site import Event, Obstacle
from tests.support.base_rig import base_rig, hall, rig_on

TRIP = Visit((Destination.of_point(2.2, 1.0),))


def unknown_robot(floor=None, kind="jazzy", limits=None, options=None, **quirks):
    floor = floor or hall()
    bare = replace(floor.limits, unknown=(*SIZE_KEYS, *BATTERY_KEYS)).stating(**limits or {})
    options = {"given": {}, "site": replace(floor, limits=bare)} | (options or {})
    return base_rig(kind, floor, quirks=Quirks(**quirks), **options)


def failed(rig):
    return {check.name: check.detail for check in checks(rig.base.link) if not check.ok}


def arrives(rig, trip=TRIP):
    assert not failed(rig)
    ending, goal = rig.go(trip), trip.destinations[-1]
    assert ending.outcome == "done", ending
    assert rig.robot.body.collisions == 0
    return rig.robot.true_pose.distance_to(goal.x, goal.y) < 0.25


def refusal(rig, words):
    return rig.comes_true(lambda: words in rig.propose(TRIP).verdict.why)


def mask(left, bottom, right, top, value=OCCUPIED):
    cells = np.zeros((30, 70), np.int8)
    cells[round(10 * bottom) : round(10 * top), round(10 * left) : round(10 * right)] = value
    return OccupancyGrid(cells, 0.1, 0.0, 0.0)


class TestLaser:
    @pytest.mark.parametrize(
        ("fault", "words"),
        [("zeros", "sees nothing where"), ("nulls", "sees nothing where"), ("frozen", "repeats")],
    )
    def test_one_that_speaks_but_does_not_see_stops_the_robot(self, fault, words):
        with unknown_robot() as rig:
            rig.get_going(Straight(4.0))
            rig.robot.faults.laser = fault
            rig.until(lambda: rig.base.state().laser_trouble)
            rig.robot.fire(Event(obstacle=Obstacle(rig.robot.true_pose.x + 0.9, 1.0, 0.2)))
            assert words in rig.ending().text
            rig.come_to_rest()
            assert rig.robot.body.collisions == 0
            assert refusal(rig, words)
            assert words in failed(rig)["Laser"]

    def test_an_open_hall_with_nothing_in_range_drives(self):
        floor = replace(
            hall(),
            grid=OccupancyGrid(
                np.pad(np.zeros((198, 198), np.int8), 1, constant_values=OCCUPIED), 0.1, -9.0, -9.0
            ),
        )
        with unknown_robot(floor, laser_range_m=3.5) as rig:
            assert not len(rig.base.state().laser)
            assert arrives(rig)

    def test_its_own_posts_are_no_obstacle_but_what_is_new_inside_the_body_is(self):
        with unknown_robot(posts=True) as rig:
            assert arrives(rig)
            inside = rig.robot.true_pose.compose(Pose(0.14, 0.0))
            rig.robot.fire(Event(obstacle=Obstacle(inside.x, inside.y, 0.015)))
            assert rig.comes_true(lambda: "in my way" in rig.propose(Straight(1.0)).verdict.why)

    @pytest.mark.parametrize("replayed", ["shared", "always"])
    def test_a_static_transform_that_the_bridge_leaves_out(self, replayed):
        with unknown_robot(split_tf_static=replayed) as rig:
            state = rig.base.state()
            x, y = rig.robot.true_pose.to_parent(state.laser).T
            assert np.min(np.abs([x - 0.05, x - 6.95, y - 0.05, y - 2.95]), axis=0).max() < 0.05
            assert (rig.base.link.telemetry.measured_mount is None) == (replayed == "shared")
            assert arrives(rig)


class TestMotion:
    def test_with_no_twist_and_lost_cancels_it_is_at_rest_before_it_is_said_to_be(self):
        with unknown_robot(twist=False) as rig:
            robot, dispatcher = rig.robot, rig.dispatcher
            rig.start(Straight(5.0))
            rig.until(lambda: rig.base.state().speed > 0.35)
            robot.faults.cancels_lost = robot.faults.ignore_speed_limit = True
            dispatcher.stop("the test")
            rig.let_pass(1.0)
            assert robot.moving
            assert "still moving" in dispatcher.snapshot.worded(rig.ending().text)
            robot.faults.cancels_lost = False
            at_last_cancel = robot.true_pose
            rig.until(lambda: not dispatcher.snapshot.stop_pending)
            assert abs(robot.body.speed) < 0.02
            assert rig.come_to_rest().x - at_last_cancel.x < 0.3

    def test_a_goal_whose_cancels_are_lost_does_not_go_on_afterwards(self):
        with unknown_robot() as rig:
            rig.get_going(Straight(5.0))
            rig.robot.faults.cancels_lost, at_stop = True, rig.robot.true_pose
            rig.dispatcher.stop("the test")
            rig.let_pass(2.5)
            rig.robot.faults.cancels_lost = False
            assert rig.come_to_rest().x - at_stop.x < 0.3

    def test_a_controller_whose_turns_no_limit_binds_is_stopped(self):
        with unknown_robot(controller="rpp", smoother=False) as rig:
            ending = rig.go(Turn(3.0), slow=True)
            assert "I was turning at" in ending.text
            assert abs(rig.come_to_rest().yaw) < 2.6

    @pytest.mark.parametrize("controller", ["mppi", "rpp"])
    def test_a_controller_that_halts_early_for_an_obstacle_has_it_named(self, controller):
        with unknown_robot(controller=controller) as rig:
            rig.get_going(Straight(3.0))
            rig.robot.fire(Event(obstacle=Obstacle(2.6, 1.0, 0.15)))
            assert rig.ending().rule == "obstacle"

    def test_a_last_step_that_nav2_refuses_within_the_tolerance_is_done(self):
        with unknown_robot(options={"faults": {"no_room_ahead": True}}) as rig:
            assert arrives(rig)
            assert "came to rest" in rig.go(Straight(0.2)).text


class TestLocalisation:
    def test_without_amcl_it_drives_on_tf_and_the_laser_tells_when_it_is_lost(self):
        with unknown_robot(amcl=False) as rig:
            assert arrives(rig)
            rig.robot.carry_to(Pose(4.0, 2.0, 0.8))
            assert refusal(rig, "set my pose again")

    def test_an_old_figure_strands_nothing(self):
        with unknown_robot(options={"faults": {"amcl_deviation": 3.0}}) as rig:
            assert rig.comes_true(lambda: rig.propose(TRIP).token)
            assert rig.robot.faults.amcl_deviation < 1.5

    def test_a_localiser_that_is_a_little_out_is_corrected_by_the_laser(self):
        with unknown_robot() as rig:
            rig.robot.carry_to(Pose(1.1, 1.3, 0.05))
            rig.until(lambda: rig.base.state().pose.distance_to(1.1, 1.3) < 0.03)
            assert arrives(rig, Visit((Destination.of_point(3.0, 1.0),)))
            assert rig.robot.true_pose.distance_to(3.0, 1.0) < 0.1

    def test_another_map_is_refused_unless_the_laser_fits_the_sites(self):
        shifted = replace(hall().grid, origin_x=-1.5, origin_y=-0.9)
        with unknown_robot(map=shifted) as rig:
            assert refusal(rig, "the robot's map is not the site's")
            assert "give the site the map file" in failed(rig)["Map"]
        padded = np.pad(hall().grid.cells, ((0, 20), (0, 20)), constant_values=FREE)
        with unknown_robot(map=replace(hall().grid, cells=padded)) as rig:
            assert arrives(rig)


class TestMasks:
    def test_its_own_keepout_mask_is_driven_round(self):
        with unknown_robot(keepout_mask=mask(2.0, 0.0, 2.4, 1.3)) as rig:
            [zone] = rig.navigator.floor.zones
            assert (zone.forbidden, zone.area.bounds) == (True, (2.0, 0.0, 2.4, 1.3))
            assert refusal(rig, "is in the keepout area (the robot's own mask says so)")
            assert arrives(rig, Visit((Destination.of_point(3.2, 1.2),)))
            assert not FloorTruth(rig.navigator.floor).in_zone(
                [e[1:4] for e in list(rig.robot.track)]
            )

    def test_its_own_speed_mask_binds_and_is_put_back_afterwards(self):
        with unknown_robot(speed_mask=mask(0.0, 0.0, 3.0, 3.0, value=50)) as rig:
            assert arrives(rig)
            assert max(entry[4] for entry in list(rig.robot.track)) == pytest.approx(0.25)
            rig.let_pass(1.0)
            assert rig.robot.controller.top_speed == pytest.approx(0.25)


class TestBattery:
    def test_a_charge_of_1_with_no_voltage_is_asked_about_and_a_fall_to_it_is_a_stop(self):
        with unknown_robot(battery="percent", battery_volts=False) as rig:
            rig.robot.fire(Event(battery_v=10.35))
            assert rig.comes_true(lambda: rig.base.state().battery_percent == 25)
            rig.robot.fire(Event(battery_v=9.63))
            assert refusal(rig, "the battery is flat")
            with rig_on(rig.robot, rig.base.link.telemetry.site_floor) as later:
                assert "set base.ros.battery_full" in failed(later)["Battery"]
                assert refusal(later, "may be full or 1%")

    def test_a_full_one_at_1_of_1_drives(self):
        with unknown_robot() as first:
            first.robot.fire(Event(battery_v=12.6))
            assert first.comes_true(lambda: first.base.state().battery_percent == 100)
            with rig_on(first.robot, first.base.link.telemetry.site_floor) as rig:
                assert rig.propose(TRIP).token

    def test_with_none_it_drives_once_the_person_has_said_so(self):
        with unknown_robot(battery="none", options={"ready": False}) as rig:
            assert refusal(rig, "set base.ros.battery to none")
            assert rig.comes_true(lambda: failed(rig).keys() == {"Battery"})
        with unknown_robot(battery="none", options={"given": {"battery": "none"}}) as rig:
            assert "The battery is not watched." in rig.propose(TRIP).prompt.details
            assert arrives(rig)

    def test_bare_volts_are_not_taken_for_a_three_cell_pack(self):
        with unknown_robot(battery="volts_only") as rig:
            rig.robot.fire(Event(battery_v=7.9))
            assert refusal(rig, "reports 7.9 V but not its charge; set base.battery_limit_v")
            assert "is flat" not in rig.propose(TRIP).verdict.why
            assert failed(rig).keys() == {"Battery"}

    def test_one_that_reports_rarely_is_not_silent_in_between(self):
        ros = {"battery_interval": 1.5}
        with unknown_robot(limits={"max_age": 1.0}, options={"ros": ros}) as rig:
            rig.until(lambda: rig.base.link.telemetry.battery.interval_s)
            assert not rig.loop.run_until(lambda: rig.base.state().battery_age_s > 1.0, 2.0)


class TestDiscovery:
    def test_several_goal_and_progress_checkers(self):
        checkers = ("precise_goal_checker", "general_goal_checker")
        with unknown_robot(goal_checkers=checkers, progress_checkers=("one", "other")) as rig:
            assert arrives(rig)

    def test_a_namespace_and_names_of_its_own(self):
        topics = {
            "scan": "lidar/points",
            "odom": "wheels/odom",
            "battery": "power",
            "cmd_vel": "go",
        }
        frames = {"map": "world", "base": "chassis"}
        ros = {"namespace": "r2", "topics": topics, "frames": frames, "controller": "Pursue"}
        with unknown_robot(options={"ros": ros}) as rig:
            assert rig.base.link.settings.resolve(rig.base.link.settings.topics.cmd_vel) == "/r2/go"
            assert arrives(rig)

    def test_nothing_drives_on_a_guessed_size(self):
        with unknown_robot(tells_footprint=False) as rig:
            assert refusal(rig, "set base.width and base.length")
            assert failed(rig).keys() == {"Size"}

    def test_an_off_centre_footprint_binds_over_a_smaller_site(self):
        trailer = ((0.1, 0.15), (-0.7, 0.15), (-0.7, -0.15), (0.1, -0.15))
        small = {"width": 0.2, "length": 0.2}
        with unknown_robot(
            limits=small, footprint=trailer, options={"start": Pose(2.0, 0.5)}
        ) as rig:
            [size] = [check for check in checks(rig.base.link) if check.name == "Size"]
            assert "0.80 m long: Nav2's footprint binds over the site's 0.20 by 0.20" in size.detail
            assert "no room to turn" in rig.propose(Turn(1.5)).verdict.why
            assert rig.propose(Turn(-1.5)).token
