import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from adapters.simulated_base.body import Body
from adapters.simulated_base.sensors import Laser
from core.base.scan_match import Scan, match_scan
from core.geometry import Pose, wrap_angle
from core.site import Obstacle
from tests.support.floors import room

WALLS = (0, 0, 8, 0.1), (0, 3.9, 8, 4), (0, 0, 0.1, 4), (7.9, 0, 8, 4), (4, 2.8, 5, 4)
FLOOR = room(*WALLS)
TRUE = Pose(2.0, 1.5, 0.3)


def scan_from(pose, obstacles=(), dark=lambda bearings: False, reach=8.0):
    body = Body(FLOOR, pose)
    body.obstacles = tuple(obstacles)
    laser = Laser(body, np.random.default_rng(0))
    ranges = laser.ranges()
    ranges[(ranges > reach) | dark(laser.angles)] = math.nan
    return Scan(np.zeros(2), laser.angles, ranges, reach)


@given(st.floats(-0.2, 0.2), st.floats(-0.2, 0.2), st.floats(-0.1, 0.1))
def test_a_pose_as_far_out_as_amcls_is_corrected(x, y, yaw):
    finding, pose = match_scan(scan_from(TRUE), TRUE.compose(Pose(x, y, yaw)), FLOOR.grid)
    assert finding == "fits"
    assert pose.distance_to(TRUE.x, TRUE.y) < 0.03
    assert abs(wrap_angle(pose.yaw - TRUE.yaw)) < 0.02


def test_people_standing_round_the_robot_do_not_make_it_lost():
    crowd = [Obstacle(2 + 0.8 * math.cos(a), 1.5 + 0.8 * math.sin(a), 0.2) for a in range(6)]
    finding, pose = match_scan(scan_from(TRUE, crowd), TRUE, FLOOR.grid)
    assert finding == "fits"
    assert pose.distance_to(TRUE.x, TRUE.y) < 0.03


@pytest.mark.parametrize("really", [Pose(6.5, 3.0, 1.0), Pose(2.0, 1.5, 1.3)])
def test_a_robot_that_is_elsewhere_contradicts_the_map(really):
    assert match_scan(scan_from(really), TRUE, FLOOR.grid) == ("contradicts", TRUE)


@pytest.mark.parametrize(
    ("dark", "finding"),
    [
        (lambda bearings: True, "blind"),
        (lambda bearings: abs(bearings) < 1.0, "blind"),
        (lambda bearings: abs(bearings) > 1.6, "fits"),  # masked off behind
        (lambda bearings: np.arange(len(bearings)) % 2 == 0, "fits"),
    ],
)
def test_walls_that_should_be_seen(dark, finding):
    assert match_scan(scan_from(TRUE, dark=dark), TRUE, FLOOR.grid)[0] == finding


def test_with_no_wall_in_range_the_scan_says_nothing():
    box = [Obstacle(2.7, 1.5, 0.1)]
    assert match_scan(scan_from(TRUE, box, reach=1.2), TRUE, FLOOR.grid) == ("unclear", TRUE)
