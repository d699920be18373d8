"""What Sayso sends fits ROS's own definitions. The real bridge drops a misfit without a word."""

import numpy as np
import pytest

from adapters.ros import outgoing
from adapters.ros.standin.interfaces import fill, shapes
from core.geometry import Pose
from tests.support.base_rig import DISTRIBUTIONS
from tests.support.ros_types import misfits

POSE = Pose(1.5, -2.0, 0.7)
FOR_ALL = [
    ("geometry_msgs/msg/PoseStamped", outgoing.pose_stamped(POSE, "map")),
    ("geometry_msgs/msg/PoseWithCovarianceStamped", outgoing.initial_pose(POSE, "map")),
    ("geometry_msgs/msg/Twist", outgoing.standstill(False, "base_link")),
    ("geometry_msgs/msg/TwistStamped", outgoing.standstill(True, "base_link")),
    ("rcl_interfaces/msg/Parameter", outgoing.parameters({"max_vel_x": 0.1})["parameters"][0]),
]
AFTER_FOXY = [
    ("nav2_msgs/action/FollowPath", outgoing.follow_path(np.eye(3), "map", "FollowPath", "")),
    ("nav2_msgs/action/Spin", outgoing.spin(-1.0, 1.0)),
    ("nav2_msgs/action/BackUp", outgoing.straight(0.5, 0.15)),
    ("nav2_msgs/action/DriveOnHeading", outgoing.straight(0.2, 0.15)),
    ("nav2_msgs/msg/SpeedLimit", outgoing.speed_limit(0.15)),
    ("nav2_msgs/msg/SpeedLimit", outgoing.speed_limit(None)),
]


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_every_message_fits_its_definition(distribution):
    for kind, message in FOR_ALL + ([] if distribution == "foxy" else AFTER_FOXY):
        assert misfits(distribution, kind, message) == []


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_the_stand_in_takes_exactly_the_defined_fields(distribution):
    """So every test on it, which ends with no complaint, has checked all that was sent."""
    for kind, shape in shapes(distribution).items():
        if "/action/" not in kind or distribution != "foxy":
            given = {"pose": {"covariance": [0.0] * 36}} if "Covariance" in kind else {}
            assert misfits(distribution, kind, fill(shape, given, kind), whole=True) == []


@pytest.mark.parametrize(
    ("distribution", "kind", "message", "why"),
    [
        ("jazzy", "std_msgs/msg/Header", {"seq": 1}, "seq is unknown"),
        ("jazzy", "std_msgs/msg/Header", {"stamp": {"sec": 1.5}}, "sec cannot be 1.5"),
        ("jazzy", "geometry_msgs/msg/PoseWithCovariance", {"covariance": [0.0]}, "not 36 long"),
        ("humble", "nav2_msgs/action/FollowPath", {"progress_checker_id": ""}, "is unknown"),
    ],
)
def test_the_check_finds_a_misfit(distribution, kind, message, why):
    [found] = misfits(distribution, kind, message)
    assert found.endswith(why)


@pytest.mark.parametrize("speed", [0.0, -0.1, float("nan")])
def test_a_limit_that_nav2_would_take_for_none_is_never_written(speed):
    with pytest.raises(ValueError, match="above zero"):
        outgoing.speed_limit(speed)
