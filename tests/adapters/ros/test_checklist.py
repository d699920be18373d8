"""Each thing that can be wrong with a robot is named, with what to do."""

import socket
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial

import pytest

from adapters.ros.base import RosBase
from adapters.ros.checklist import checks, inspect_robot
from adapters.ros.errors import LinkError
from adapters.ros.robot_map import fetch_map
from adapters.ros.settings import RosSettings
from adapters.ros.standin.robot import StandIn
from core.occupancy_grid import OCCUPIED, OccupancyGrid
from core.site import Event, Simulation
from tests.support.base_rig import DISTRIBUTIONS, START, hall

NAMES = [
    "Bridge",
    "Distribution",
    "Map",
    "Pose",
    "Laser",
    "Battery",
    "Size",
    "Controller",
    "Speed limit",
]


@pytest.fixture
def standin(lockstep):
    return partial(StandIn, hall(), Simulation(start=START), clock=lockstep)


@contextmanager
def unused_address():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield RosSettings(url=f"ws://127.0.0.1:{held.getsockname()[1]}")


def comes_to_say(settings, floor, name, words, ok):
    def said():
        return any((c.name, c.ok) == (name, ok) and words in c.detail for c in checks(base.link))

    with closing(RosBase(settings, floor, watch_only=True)) as base:
        assert base.link.clock.comes_true(said), checks(base.link)


@pytest.mark.parametrize("kind", DISTRIBUTIONS)
def test_a_sound_robot_passes_and_is_sent_nothing(standin, kind):
    with standin(kind, watchdog=True) as robot:
        found = inspect_robot(robot.settings, hall()).checks
    assert [check.name for check in found] == [*NAMES, "Watchdog"]
    assert all(check.ok for check in found)
    assert [c.name for c in found if c.warning] == (["Distribution"] if kind == "foxy" else [])
    assert found[1].detail.lower().startswith(kind)
    assert not {"advertise", "publish", "send_action_goal"} & {f["op"] for f in robot.bridge.frames}


def test_without_a_bridge_that_is_all_there_is_to_say(lockstep):
    with unused_address() as settings:
        [check] = inspect_robot(settings, hall()).checks
        with pytest.raises(LinkError, match=r"no map file.*nothing listens"):
            fetch_map(settings)
    assert not check.ok
    assert "nothing listens on that port" in check.detail
    assert "rosbridge_server is running" in check.detail


@pytest.mark.parametrize(
    ("wrong", "name", "advice"),
    [
        ({"topics": {"scan": "lidar"}}, "Laser", "set base.ros.topics.scan"),
        ({"topics": {"odom": "odometry"}}, "Pose", "set base.ros.topics.odom"),
        ({"topics": {"amcl_pose": "pose"}}, "Pose", "start AMCL"),
        ({"frames": {"base": "chassis"}}, "Pose", "set base.ros.frames"),
        ({"frames": {"base": "chassis"}}, "Laser", "TF does not join its frame 'laser'"),
        ({"battery": "volts"}, "Battery", "base.ros.battery"),
        ({"namespace": "robot2"}, "Controller", "/robot2/controller_server is not active"),
        ({"topics": {"speed_limit": "x"}}, "Speed limit", "set base.ros.topics.speed_limit"),
    ],
)
def test_a_wrong_name_in_the_site(standin, wrong, name, advice):
    with standin() as robot:
        settings = RosSettings.model_validate({"url": robot.settings.url} | wrong)
        comes_to_say(settings, hall(), name, advice, ok=False)


@pytest.mark.parametrize(
    ("event", "name", "advice", "ok"),
    [
        (Event(lost=True), "Pose", "set the robot's pose again", False),
        (Event(battery_v=10.5), "Battery", "charge it", False),
        (Event(battery_v=11.2), "Battery", "will go slowly", True),
    ],
)
def test_a_robot_in_trouble(standin, event, name, advice, ok):
    with standin() as robot:
        robot.fire(event)
        comes_to_say(robot.settings, hall(), name, advice, ok)


def test_the_map_can_come_from_the_robot_and_a_different_one_is_noticed(standin):
    ours = hall().grid
    far_off, in_plain_view = ours.cells.copy(), ours.cells.copy()
    far_off[10:50, 134] = in_plain_view[10:50, 70] = OCCUPIED
    with standin() as robot:
        assert (fetch_map(robot.settings).cells == ours.cells).all()
        for grid, words, laser_fits in [
            (OccupancyGrid(far_off, 0.05, 0.0, 0.0), "9% of the walls differ", True),
            (OccupancyGrid(in_plain_view, 0.05, 0.0, 0.0), "9% of the walls differ", False),
            (OccupancyGrid(ours.cells, 0.05, 1.0, 0.0), "from (1, 0)", False),
        ]:
            comes_to_say(robot.settings, replace(hall(), grid=grid), "Map", words, ok=laser_fits)


def test_a_bridge_that_hangs_is_named_and_not_the_sensors(standin, lockstep):
    with standin() as robot, closing(RosBase(robot.settings, hall())) as base:
        assert lockstep.comes_true(lambda: base.ready)
        for sensor in ("pose", "laser", "battery"):
            robot.fire(Event(silence=sensor))
        assert lockstep.comes_true(
            lambda: "restart rosbridge_server" in (base.cannot_drive(None) or "")
        )
        assert [(check.name, check.ok) for check in checks(base.link)] == [("Bridge", False)]
