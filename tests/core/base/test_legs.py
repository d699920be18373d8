import math

import numpy as np
import pytest

from core.base.legs import angle_to, curve_leg, progress, retraced, straight_leg, turn_leg
from core.base.route import STEP_M, STEP_RAD
from core.geometry import Pose

START = Pose(1.0, 2.0, math.pi / 2)


@pytest.mark.parametrize(("angle", "steps"), [(0.0, 1), (0.12, 3), (-6.99, 140)])
def test_a_turn_takes_the_fewest_steps_that_are_short_enough(angle, steps):
    leg = turn_leg(START, angle)
    expected = np.linspace((1, 2, START.yaw), (1, 2, START.yaw + angle), steps + 1)
    assert leg.poses == pytest.approx(expected)


@pytest.mark.parametrize(
    ("metres", "kind", "steps"), [(0.0, "forward", 1), (0.99, "forward", 40), (-0.06, "reverse", 3)]
)
def test_a_straight_leg_does_too(metres, kind, steps):
    leg = straight_leg(START, metres)
    expected = np.linspace((1, 2, START.yaw), (1, 2 + metres, START.yaw), steps + 1)
    assert (leg.kind, leg.poses) == (kind, pytest.approx(expected))


def test_a_leg_that_bears_left_follows_a_circle():
    x, y, yaw = straight_leg(START, math.pi, curvature=0.5).poses.T
    assert np.hypot(x + 1, y - 2) == pytest.approx(2.0)
    assert (x[-1], y[-1], yaw[-1]) == pytest.approx((-1, 4, math.pi))


@pytest.mark.parametrize(("metres", "kind"), [(1.0, "reverse"), (-1.0, "forward")])
def test_a_leg_is_retraced_facing_the_same_way(metres, kind):
    back = retraced(straight_leg(START, metres))
    assert (back.kind, back.end) == (kind, START)


@pytest.mark.parametrize("way", [1, -1], ids=["left", "right"])
@pytest.mark.parametrize(("radius", "steps"), [(2.0, 320), (0.1, 80)])
def test_a_curve_faces_the_way_in_steps_that_are_short_in_metres_and_in_angle(way, radius, steps):
    angles = np.linspace(0, 3.99, 400)
    points = radius * np.stack([np.sin(angles), way * (1 - np.cos(angles))], axis=1)
    poses = curve_leg(points).poses
    dx, dy, turned = np.diff(poses, axis=0).T
    assert poses[[0, -1], :2] == pytest.approx(points[[0, -1]])
    assert poses[[0, -1], 2] == pytest.approx([0, way * 3.99], abs=0.01)
    assert np.hypot(dx, dy).max() <= STEP_M
    assert np.abs(turned).max() <= STEP_RAD
    assert len(turned) == steps


@pytest.mark.parametrize(("index", "y", "found"), [(4, 2.26, 10), (20, 2.0, 20), (4, 5.0, 43)])
def test_progress_never_runs_back_nor_far_ahead(index, y, found):
    assert progress(straight_leg(START, 4.0), index, Pose(1.1, y)) == found


def test_progress_along_a_slant():
    leg = straight_leg(Pose(1.0, 2.0, 0.7), 1.0)
    assert progress(leg, 0, Pose(*leg.poses[17])) == 17


@pytest.mark.parametrize("way", [1, -1])
def test_progress_in_a_turn_goes_by_the_heading_even_past_a_half_turn(way):
    leg = turn_leg(Pose(1.0, 2.0, way * 3.0), way * 1.0)
    assert progress(leg, 2, Pose(1.0, 2.0, way * (3.5 - math.tau))) == 10


def test_the_angle_to_a_heading_is_the_short_way_round():
    assert angle_to(Pose(0, 0, 3.0), -3.0) == pytest.approx(math.tau - 6)
