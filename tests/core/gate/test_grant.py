import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.legs import straight_leg, turn_leg
from core.base.route import Route
from core.gate.base_situation import braking_run
from core.gate.grant import Grant, turn_rate_at
from core.gate.verdict import Level, Reason, Verdict
from core.geometry import Pose
from core.limits import BaseLimits
from tests.support.floors import door, room, straight

LIMITS = BaseLimits()
ROUTE = straight(4.0)


def limited(speed, *spans):
    return Reason("zones", Level.LIMIT, "", {}, speed, spans)


def grant(*reasons, route=ROUTE):
    return Grant.of(Verdict(reasons), route, 0.4, room())


def test_a_limit_without_spans_covers_the_route():
    granted = grant(Reason("other", Level.ALLOW, ""), limited(0.15))
    assert np.allclose([granted.caps, granted.speeds], 0.15)


def test_the_base_is_slow_before_the_stretch_begins_and_fast_again_after():
    granted = grant(limited(0.1, (80, 100)))
    assert np.flatnonzero(granted.caps == 0.1).tolist() == list(range(80, 100))
    slow = np.flatnonzero(np.isclose(granted.speeds, 0.1))
    # 0.3 s of reaction at full speed, and 5 cm for the pose at either end.
    assert (slow[0], slow[-1]) in ((74, 100), (74, 101))
    assert granted.speeds[[0, 60, 103]] == pytest.approx(0.4)
    assert granted.speeds[70] == pytest.approx(math.sqrt(0.1**2 + 0.8 * 0.1))


@given(st.lists(st.tuples(st.floats(0.01, 1), st.integers(0, 150), st.integers(1, 10)), max_size=5))
def test_speeds_never_exceed_a_cap_nor_fall_faster_than_the_base_can_brake(limits):
    granted = grant(*(limited(speed, (start, start + n)) for speed, start, n in limits))
    for speed, start, n in limits:
        assert (granted.caps[start : start + n] <= speed).all()
    assert (granted.speeds > 0).all()
    assert (granted.speeds <= granted.caps).all()
    assert (-np.diff(granted.speeds**2) <= 2 * LIMITS.braking * 0.025).all()


def test_how_long_a_route_takes():
    assert grant().seconds(ROUTE, LIMITS) == pytest.approx(11.0)
    turn = Route((turn_leg(Pose(1.0, 2.0, 1.0), -2.0),))
    assert grant(route=turn).seconds(turn, LIMITS) == pytest.approx(3.0)


def test_a_limit_also_slows_a_turn_on_the_spot():
    assert turn_rate_at(0.4, LIMITS) == 1.0
    assert turn_rate_at(0.09, LIMITS) == pytest.approx(0.09 / math.hypot(0.1, 0.15))


def test_how_long_a_limited_turn_and_a_bend_take():
    turn = Route((turn_leg(Pose(1.0, 2.0), 1.0),))
    seconds = 2 * 0.09 / 0.8 + math.hypot(0.1, 0.15) / 0.09
    assert grant(limited(0.09), route=turn).seconds(turn, LIMITS) == pytest.approx(seconds)
    leg = straight_leg(Pose(1.0, 2.0), 4.0)
    leg.poses[-1, 2] = 1.0
    bend, speeds = Route((leg,)), np.r_[0.1, np.full(len(leg.poses) - 1, 0.4)]
    assert Grant(speeds, speeds).seconds(bend, LIMITS) == pytest.approx(11.0)


@pytest.mark.parametrize("way", [1, -1], ids=["forward", "reverse"])
@pytest.mark.parametrize(("walls", "run"), [((), 0.25), (door(0.3, 4.0, depth=3.0), 0.15)])
def test_soft_brakes_end_a_leg_with_room_to_halt(way, walls, run):
    floor = room(*walls, braking=0.2)
    route = straight(way * 4.0, Pose(1.0, 2.0, 0.0 if way > 0 else math.pi))
    granted = Grant.of(Verdict(), route, 0.6, floor)
    assert braking_run(granted.speeds[-1], floor.limits) == pytest.approx(run, abs=0.051)
    assert (granted.speeds[0], granted.caps.min()) == (0.6, 0.6)


def test_soft_brakes_take_a_bend_slowly_and_a_turn_as_granted():
    floor, start = room(size=(20, 20), braking=0.2, width=0.3, length=0.4), Pose(10, 3)
    bend = Route((straight_leg(start, 6.0, curvature=0.5),))
    # 0.5 m straight on is 6 cm wide of the bend, and turned by 0.25 rad; 0.7 m is 0.21 m in all.
    speed = Grant.of(Verdict(), bend, 1.0, floor).speeds[40]
    assert braking_run(speed, floor.limits) == pytest.approx(0.7)
    assert Grant.of(Verdict(), Route((turn_leg(start, 3.0),)), 1.0, floor).speeds.min() == 1.0


def test_a_later_verdict_adds_limits_on_parts_of_the_route_and_lifts_none():
    granted = grant(limited(0.1, (80, 100)))
    known = (limited(0.1, (80, 100)), limited(0.05), Reason("", Level.STOP, ""))
    assert granted.limited_by(Verdict(known), ROUTE, room()) is granted
    later = granted.limited_by(Verdict((limited(0.2, (90, 120)),)), ROUTE, room())
    both = grant(limited(0.1, (80, 100)), limited(0.2, (90, 120)))
    assert np.allclose([later.caps, later.speeds], [both.caps, both.speeds])


def test_the_room_to_halt_in_leaves_the_margin_to_the_wall():
    floor = room(*door(0.52, 4.0, depth=3.0), resolution=0.02, braking=0.2)
    speed = Grant.of(Verdict(), ROUTE, 0.6, floor).speeds[-1]
    assert braking_run(speed, floor.limits) == pytest.approx(0.15)


def test_soft_brakes_bind_the_shortest_move_too():
    floor = room(braking=0.2)
    speed = Grant.of(Verdict(), straight(0.02), 0.6, floor).speeds[-1]
    assert braking_run(speed, floor.limits) < 0.26


def test_nothing_is_granted_beyond_the_top_speed_that_the_question_states():
    granted = grant(limited(0.1, (10, 13)), route=straight(0.3))
    assert granted.speeds.max() < 0.4
    assert granted.caps.max() == granted.speeds.max()


def test_no_cap_is_above_the_fastest_that_the_base_will_go():
    granted = grant(limited(0.1, (0, 10), (12, len(ROUTE.poses))))
    assert granted.caps.max() == granted.speeds.max() == pytest.approx(0.1)
    assert grant(limited(0.1, (0, 10))).caps[[0, -1]] == pytest.approx([0.1, 0.4])
