import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.legs import straight_leg, turn_leg
from core.base.route import Route
from core.base.route_clearance import _tight, first_too_near, measure_walls, route_clearance
from core.base.walls import walls_of
from core.geometry import Pose
from core.limits import BaseLimits
from tests.support.floors import START, box_zone, door, room, straight

PILLAR = (3.0, 1.5, 3.5, 2.5)
LOPSIDED = ((0.6, 0.2), (-0.1, 0.2), (-0.1, -0.1), (0.6, -0.1))


@settings(max_examples=60)
@given(st.floats(1.8, 2.95), st.floats(1, 3), st.floats(-4, 4), st.sampled_from([1, -1]))
def test_the_distance_to_a_wall_is_the_whole_bodys(x, y, yaw, way):
    floor, pose = room(PILLAR), Pose(x, y, yaw)
    limits = floor.limits.with_footprint(tuple((way * a, b) for a, b in LOPSIDED))
    body = shapely.Polygon(pose.to_parent(np.array(limits.outline)))
    exact = min(
        body.distance(shapely.box(*PILLAR)), body.distance(shapely.box(0, 0, 8, 4).boundary)
    )
    [found] = measure_walls(np.array([[x, y, yaw]]), walls_of(floor.grid), limits)[1]
    assert found == pytest.approx(exact, abs=0.02) or min(found, exact) > 0.2 or found < exact == 0


def test_the_gap_is_from_wall_to_wall_beside_the_body_wherever_it_is_between_them():
    measured = route_clearance(straight(start=Pose(1.01, 2.05)), room(*door(0.4)))
    beside = np.flatnonzero(np.isfinite(measured.gap))
    assert measured.gap[beside].tolist() == [0.4] * len(beside)
    assert (beside[0], beside[-1]) == (74, 89)
    assert measured.room[beside] == pytest.approx(0.05)


def test_a_centre_in_a_wall_is_half_a_width_worse():
    floor = room(PILLAR)
    [to_wall] = measure_walls(np.array([[3.2, 2.0, 0.0]]), walls_of(floor.grid), floor.limits)[1]
    assert to_wall == pytest.approx(-0.3)


def test_room_counts_forbidden_zones_as_far_off_as_any_margin_reaches():
    zones = [box_zone(2, 2.63, 3, 3), box_zone(2, 1, 3, 2, max_speed=0.1), box_zone(4, 2.65, 5, 3)]
    measured = route_clearance(straight(), room(zones=zones))
    assert [zone for zone, _ in measured.to_zones] == zones[:2]
    assert measured.room[[0, 60]] == pytest.approx([math.inf, 0.53])
    assert (measured.passable, measured.entered) == (True, [])
    assert [measured.keeps_off_zones(margin) for margin in (0.52, 0.54)] == [True, False]


def test_a_route_is_impassable_for_a_zone_or_a_wall():
    zone = box_zone(2, 1, 3, 3)
    measured = route_clearance(straight(), room(zones=[zone]))
    assert (measured.passable, measured.entered) == (False, [zone])
    assert not route_clearance(straight(), room(PILLAR)).passable


@pytest.mark.parametrize(
    ("distances", "first"),
    [
        ([0.5, 0.25, 0.3], None),
        ([0.5, 0.3, 0.24, 0.1], 2),
        ([0.125, 0.2, 0.116, 0.3], None),
        ([0.125, 0.125 - 0.01, 0.3], None),
        ([0.125, 0.114, 0.3], 1),
        ([0.125, 0.3, 0.2], 2),
    ],
)
def test_a_base_may_leave_a_zones_side_but_not_close_in_nor_come_back(distances, first):
    assert first_too_near(np.array(distances), 0.25) == first


def test_a_route_knows_its_legs():
    turn = turn_leg(START, 0.1)
    drive = straight_leg(turn.end, 0.05)
    route = Route((turn, drive))
    assert [route.leg_at(index) for index in (2, 3)] == [(turn, slice(0, 3)), (drive, slice(3, 6))]
    assert route.distances == pytest.approx([0, 0, 0, 0, 0.025, 0.05])
    assert drive.distances == pytest.approx([0, 0.025, 0.05])


@pytest.mark.parametrize("way", [1, -1])
def test_a_wall_at_the_far_end_of_a_long_body_is_seen(way):
    body = tuple((way * x, y) for x, y in ((1.5, 0.1), (-0.1, 0.1), (-0.1, -0.1), (1.5, -0.1)))
    limits = BaseLimits(limit_gap_margin=0.1).with_footprint(body)
    poses = np.array([[4 + way * 2.485, 2.0, 0.0]])
    assert measure_walls(poses, walls_of(room().grid), limits)[1] == pytest.approx([0.015])


def test_a_gap_is_seen_from_hard_by_one_side_of_it():
    floor = room(*door(0.5, depth=1.0))
    gap, _ = measure_walls(np.array([[3.5, 2.14, 0.0]]), walls_of(floor.grid), floor.limits)
    assert gap.tolist() == [0.5]


def test_a_wall_is_seen_where_only_the_end_of_a_short_route_is_near_it():
    assert route_clearance(straight(-0.7), room()).room[-1] == pytest.approx(0.15)


@pytest.mark.parametrize(
    ("gaps", "rooms", "leaves_by"),
    [
        ([0.25, 0.25 - 3 * 0.01], [1, 1], 2),
        ([0.25, 0.219], [1, 1], 0),
        ([1, 0.271], [0.01, 1], 2),
        ([1, 0.269], [0.01, 1], 0),
        ([1, 1], [0.01, 0.0], 2),
        ([1, 1], [0.01, -0.001], 0),
        ([0.25, 1], [1, 0.011], 2),
        ([0.25, 1], [1, 0.009], 0),
    ],
)
def test_the_way_out_of_a_tight_spot_may_be_only_a_little_worse(gaps, rooms, leaves_by):
    tight = _tight(np.array([*gaps, 0.3]), np.array([*rooms, 0.02]), BaseLimits())
    assert (tight.at.tolist(), tight.leaves_by) == ([True, True, False], leaves_by)


@pytest.mark.parametrize(("walls", "gap"), [(door(0.2), 0.2), ([PILLAR], math.inf)])
def test_a_squeeze_is_a_gap_unless_the_centre_meets_the_wall(walls, gap):
    measured = route_clearance(straight(), room(*walls))
    assert measured.squeeze_from(measured.tight.first_entry(0)) == gap


def test_a_route_keeps_off_zones_only_if_it_keeps_off_each():
    zones = [box_zone(2, 2.2, 3, 3), box_zone(2, 1, 3, 1.6)]
    assert not route_clearance(straight(), room(zones=zones)).keeps_off_zones(0.2)
