import math

import numpy as np
import pytest

from adapters.simulated_base.follower import Follower
from core.base.legs import straight_leg
from core.geometry import Pose
from core.limits import BaseLimits

OFF_M, TICK_S = 0.03, 0.02


@pytest.mark.parametrize("distance", [3.0, -3.0])
@pytest.mark.parametrize(
    ("rear", "front"), [(-0.15, 0.15), (-0.75, 0.75), (-0.4, 1.2), (-1.2, 0.4)]
)
def test_steering_back_to_the_route_swings_no_end_out_past_it(rear, front, distance):
    """A wall may lie just beyond the route, and a noisy pose is enough to make the base steer."""
    corners = ((rear, -0.1), (front, -0.1), (front, 0.1), (rear, 0.1))
    leg = straight_leg(Pose(0, 0, 0), distance)
    follower = Follower(leg, BaseLimits(length=front - rear, footprint=corners))
    pose, ends = Pose(0, OFF_M, 0), []
    for _ in range(2000):
        speed, rate = follower.command(pose, np.full(len(leg.poses), 0.3))
        pose = pose.compose(Pose(speed * TICK_S, 0, rate * TICK_S))
        ends += [pose.y + x * math.sin(pose.yaw) for x in (rear, front)]
    assert follower.finished
    assert abs(pose.y) < OFF_M / 5
    assert min(ends) > -0.005
    assert max(ends) < 2 * OFF_M
