import pytest

from adapters.ros.standin.robot import StandIn
from core.navigation.requests import Straight
from core.site import Simulation
from tests.support.base_rig import START, hall, rig_on


@pytest.mark.parametrize("kind", ["foxy", "jazzy"])
def test_a_limit_left_by_a_sayso_that_died_is_lifted_at_the_next_connection(lockstep, kind):
    with StandIn(hall(), Simulation(start=START), kind, clock=lockstep) as robot:
        own_speed, own = (
            robot.controller.top_speed,
            robot.smoother and {**robot.smoother.parameters},
        )
        with rig_on(robot, hall()) as rig:
            rig.start(Straight(0.8), slow=True)
            rig.until(lambda: robot.body.speed > 0.1)
            robot.faults.link_cut = True
            rig.come_to_rest()
        assert robot.controller.top_speed == pytest.approx(0.15)
        robot.faults.link_cut = False
        with rig_on(robot, hall()) as rig:
            assert lockstep.comes_true(lambda: robot.controller.top_speed == own_speed)
            assert lockstep.comes_true(lambda: not own or robot.smoother.parameters == own)
            assert rig.navigator.floor.limits.max_speed == min(own_speed, 0.4)


def test_limits_that_the_person_has_since_changed_are_left_alone(lockstep):
    with StandIn(hall(), Simulation(start=START), clock=lockstep) as robot:
        with rig_on(robot, hall()) as rig:
            rig.get_going(Straight(0.8))
            robot.faults.link_cut = True
            rig.come_to_rest()
        robot.smoother.parameters["max_velocity"] = [0.2, 0.0, 0.5]
        robot.faults.link_cut = False
        with rig_on(robot, hall()):
            assert lockstep.comes_true(lambda: robot.controller.top_speed == 0.5)
    assert robot.smoother.parameters["max_velocity"] == [0.2, 0.0, 0.5]
