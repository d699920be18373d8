import math

import numpy as np
import pytest

from core.base.legs import turn_leg
from core.base.route import Route
from core.gate.base_situation import (
    braking_run,
    fastest_point,
    over_speed,
    over_turn_rate,
    speed_for_run,
    stopping_distance,
    sweep,
)
from core.geometry import Pose
from core.limits import BaseLimits
from tests.support.floors import START, healthy, situation, straight

LIMITS = BaseLimits()


@pytest.mark.parametrize("sign", [1, -1])
def test_backwards_counts_as_forwards_does(sign):
    assert [over_speed(sign * speed, 0.0) for speed in (0.019, 0.02, 0.021)] == [False, False, True]
    assert [over_turn_rate(sign * rate, 0.0) for rate in (0.05, 0.051)] == [False, True]
    assert stopping_distance(sign * 0.4, LIMITS) == pytest.approx(0.22)


@pytest.mark.parametrize("sign", [1, -1])
def test_the_sweep_ends_where_the_base_would_brake_to(sign):
    heading_off = situation(healthy(Pose(1.0, 2.0, math.pi / 2), speed=sign * 0.4))
    braking = sweep(heading_off, straight(), 0.0, LIMITS)[-5:]
    expected = [(1.0, 2.0 + sign * metres, math.pi / 2) for metres in np.linspace(0, 0.14, 5)]
    assert braking == pytest.approx(np.array(expected))


@pytest.mark.parametrize("sign", [1, -1])
def test_a_turn_on_the_spot_brakes_as_its_corners_do(sign):
    limits = BaseLimits(width=0.6, length=0.8)
    turning, turn = healthy(turn_rate=sign * 1.6), Route((turn_leg(START, 0.0),))
    braking = sweep(situation(turning, turn), turn, 0.0, limits)[2:]
    assert braking[:, 2] == pytest.approx(sign * np.linspace(0, 0.96, 11))
    assert sweep(situation(turning), straight(), 0.0, limits)[-1, 2] == 0.0


@pytest.mark.parametrize("sign", [1, -1])
def test_the_fastest_point_is_a_corner(sign):
    state = healthy(speed=-0.1 * sign, turn_rate=0.5 * sign)
    assert fastest_point(state, BaseLimits(width=1.2, length=1.6)) == pytest.approx(0.6)


@pytest.mark.parametrize("speed", [1.0, -1.0])
def test_a_long_braking_run_is_swept_in_short_steps(speed):
    braking = sweep(situation(healthy(speed=speed)), straight(), 0.0, LIMITS)[2:]
    assert braking[:, 0] == pytest.approx(1.0 + speed * np.linspace(0, 0.725, 16))


def test_the_speed_for_a_braking_run():
    assert speed_for_run(np.array([braking_run(0.7, LIMITS)]), LIMITS) == pytest.approx([0.7])
