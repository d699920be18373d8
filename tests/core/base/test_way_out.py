import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from core.base.legs import straight_leg, turn_leg
from core.base.route import Route
from core.base.route_clearance import route_clearance
from core.base.way_out import _depths
from core.geometry import Pose
from tests.support.floors import box_zone, room, straight

LEFT_OF_IT = room(size=(8, 20), zones=[box_zone(3, -5, 7, 25)])


def leaves(route, floor=LEFT_OF_IT):
    [(_, contact)] = route_clearance(route, floor).zones
    return contact.leaves_by > 0


@pytest.mark.parametrize("x", [2.9, 3.05, 4.0], ids=["nose in", "centre in", "wholly in"])
@pytest.mark.parametrize(("deeper", "allowed"), [(0.009, True), (0.011, False)])
def test_it_goes_no_deeper_first(x, deeper, allowed):
    first = straight_leg(Pose(x, 2), deeper)
    assert leaves(Route((first, straight_leg(first.end, -2.0)))) == allowed


@pytest.mark.parametrize(("x", "allowed"), [(2.95, False), (3.05, False), (3.11, True)])
def test_only_a_body_that_is_wholly_inside_may_turn_first(x, allowed):
    turn = turn_leg(Pose(x, 2, math.pi / 2), math.pi / 2)
    assert leaves(Route((turn, straight_leg(turn.end, 1.0)))) == allowed


@pytest.mark.parametrize(
    ("x", "metres", "allowed"),
    [(4.5, 2.51, True), (4.5, 2.56, False), (3.05, 1.9, True), (3.05, 2.8, False)],
)
def test_a_slanting_way_may_be_only_so_long(x, metres, allowed):
    slant = math.pi / 2 + math.asin((x - 3) / metres)
    assert leaves(straight(15.0 if x < 4 else 3.5, Pose(x, 2.1, slant))) == allowed


@pytest.mark.parametrize("x", [3.05, 3.4])
def test_the_far_side_is_no_way_out(x):
    assert not leaves(straight(2.0, Pose(x, 2)), room(zones=[box_zone(3, -5, 4, 9)]))


def test_unless_a_wall_bars_the_near_one():
    floor = room((2.9, 0, 3.1, 4), zones=[box_zone(3, -5, 5, 9)])
    assert leaves(straight(3.0, Pose(3.4, 2)), floor)


def test_from_deep_in_a_wall_there_is_no_way_to_measure():
    floor = room((2, 0, 5, 4), zones=[box_zone(3, -5, 7, 9)])
    assert not leaves(straight(-2.0, Pose(3.6, 2)), floor)


@pytest.mark.parametrize(("wall", "allowed"), [(3.0, True), (2.6, True), (2.55, False)])
def test_the_far_side_is_the_way_out_if_there_is_no_room_to_stand_on_the_near_one(wall, allowed):
    floor = room((0, 0, wall, 4), zones=[box_zone(3, -5, 4, 9)])
    assert leaves(straight(2.0, Pose(3.4, 2)), floor) == allowed


@pytest.mark.parametrize(("far_side", "allowed"), [(4.1, False), (4.3, True)])
def test_a_hole_too_small_to_stand_in_does_not_count_beside_a_much_longer_way(far_side, allowed):
    hole = ((2.9, 1.9), (3.0, 1.9), (3.0, 2.1), (2.9, 2.1))
    zone = replace(box_zone(0, -5, far_side, 9), holes=(hole,))
    assert leaves(straight(2.0, Pose(3.4, 2)), room(zones=[zone])) == allowed


@pytest.mark.parametrize(("closer", "allowed"), [(0.015, True), (0.025, False)])
def test_a_base_that_is_only_near_a_zone_may_not_touch_it(closer, allowed):
    first = straight_leg(Pose(2.83, 2), closer)
    assert leaves(Route((first, straight_leg(first.end, -1.0)))) == allowed


def test_a_narrow_zone_under_the_side_of_the_body_has_a_depth():
    clear = shapely.box(-1, -1, 1, 1).difference(shapely.box(0.1, -1, 0.2, 1))
    assert _depths(np.array([shapely.box(0, 0, 0.4, 0.2)]), clear) == pytest.approx([0.05])


def test_once_one_corner_has_swung_out_the_next_may_not_swing_in():
    start = Pose(2.84, 2, -math.atan2(0.1, 0.15))  # a corner is 2 cm in, and the nose would be out
    turn = turn_leg(start, math.pi / 2 - start.yaw + 0.3)
    assert not leaves(Route((turn, straight_leg(turn.end, 1.0))))
    assert leaves(Route((straight_leg(start, -1.0),)))
