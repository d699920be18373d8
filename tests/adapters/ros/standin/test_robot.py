import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from adapters.ros.standin.robot import StandIn
from core.site import Simulation
from tests.support.base_rig import DISTRIBUTIONS, START, hall
from tests.support.ros_types import misfits


@pytest.mark.parametrize("distribution", DISTRIBUTIONS)
def test_all_that_it_publishes_is_whole_by_ros_definitions(lockstep, distribution):
    with StandIn(hall(), Simulation(start=START), distribution, clock=lockstep) as robot:
        graph, seen = robot.graph, {}
        for topic in ("/tf", "/odom", "/scan", "/battery_state"):
            graph.listeners[topic].append(lambda msg, topic=topic: seen.update({topic: msg}))
        goal = {"controller_id": "", "path": {"poses": []}}
        robot.on_robot(graph.actions["/follow_path"].accept, goal)
        assert lockstep.comes_true(lambda: len(seen) == 4 and graph.latched["/amcl_pose"])
    latched = {topic: message for topic, message in graph.latched.items() if message}
    assert {"/map", "/tf_static", "/follow_path/_action/status"} <= latched.keys()
    for topic, message in (seen | latched).items():
        assert misfits(distribution, graph.types[topic], message, whole=True) == []


def test_a_web_page_cannot_reach_it():
    with StandIn(hall(), Simulation(start=START)) as robot, pytest.raises(InvalidStatus):
        connect(robot.settings.url, origin="https://example.org", proxy=None, open_timeout=None)
