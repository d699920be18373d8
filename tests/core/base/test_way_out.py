import math

import pytest

from core.base.legs import straight_leg, turn_leg
from core.base.route import Route
from core.base.route_clearance import route_clearance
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
    [(4.5, 2.3, True), (4.5, 2.7, False), (3.05, 1.9, True), (3.05, 2.8, False)],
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
