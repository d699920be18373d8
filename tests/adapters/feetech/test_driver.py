"""The real SDK on the emulated bus, in front of the physics."""

import math
from contextlib import closing

import numpy as np
import pytest

from adapters.feetech import registers as reg
from adapters.feetech.driver import So101Driver
from benchmarks.arm_safety import cut_trial
from core.arm.interfaces import Trajectory
from core.arm.steps import Step
from core.tabletop.goals import HandAt, On
from core.tick import TICK_S
from tests.support.arm_rig import GREEN, RED, thing
from tests.support.virtual_audio import eventually

CUBES = thing(RED, 0.2, -0.1, 0.03), thing(GREEN, 0.23, 0.1, 0.03)
RAISED = HandAt(x=0.22, y=0.1, z=0.1)


@pytest.fixture
def rig(arm_rig):
    return arm_rig(CUBES, emulated=True)


def test_it_unfolds_and_stacks_with_its_zeros_out(rig):
    assert not rig.arm.model.within_limits(np.array(rig.operator.state.joints))
    assert not any(servo[reg.TORQUE_ON] for servo in rig.bus.servos)
    assert rig.do(On(object=RED, support=GREEN)).outcome == "done"
    assert [report.outcome.status for report in rig.reports] == ["ok", "ok"]
    assert math.dist(rig.scene[RED].position, (0.23, 0.1, 0.045)) < 0.006
    rig.driver.close()
    assert all(servo[reg.TORQUE_ON] for servo in rig.bus.servos)


@pytest.mark.parametrize("torque_off", [False, True])
def test_a_pulled_cable_drops_nothing_where_cutting_the_torque_would(rig, torque_off):
    trial = cut_trial(rig, lambda: rig.scene[RED].bottom > 0.04, control=torque_off)
    assert (trial["carrying"], trial["stopped"], trial["dropped"]) == (True, True, torque_off)
    assert rig.ending.text == "I stopped: the arm's cable is unplugged."
    assert "does not answer" in rig.dispatcher.snapshot.stop_pending
    rig.bus.plug_in()
    rig.wait(1.0)
    assert (rig.operator.state.faults, rig.dispatcher.snapshot.stop_pending) == ((), None)
    assert rig.dispatcher.idle


def weaken(servo):
    servo[reg.TORQUE_LIMIT] = 20


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        (weaken, "the shoulder pan servo does not keep up"),
        (lambda servo: servo.__setitem__(reg.CELSIUS, 61), "pan servo is too hot, at 61 °C"),
        (lambda servo: servo.__setitem__(reg.STATUS, 32), "pan servo is overloaded"),
    ],
)
def test_a_servo_in_trouble_stops_the_arm_which_keeps_its_height(rig, fault, words):
    rig.after(1.0, lambda: fault(rig.bus.servos[0]))
    ending = rig.do(HandAt(x=0.15, y=0.2, z=0.1))
    assert (ending.outcome, ending.rule) == ("stopped", "health")
    assert words in ending.text
    rig.wait(0.5)
    assert not rig.driver.moving
    assert rig.arm.state.tool[2] > 0.06


def test_a_joint_that_strains_without_lagging_is_overloaded(rig, monkeypatch):
    rig.begin(RAISED)
    monkeypatch.setattr(type(rig.arm), "torques", np.array([0, 0, 2.2, 0, 0, 0]))
    rig.act(Step("move", x=RAISED.x, y=RAISED.y, z=RAISED.z))
    assert rig.ending.text == "I stopped: the elbow flex servo is overloaded."


def test_servos_that_fall_silent_stop_it(rig, monkeypatch):
    rig.driver._link._bus._timeout_s = rig.driver._link._bus._port.ser.timeout = 0.2
    rig.after(0.5, lambda: setattr(rig.bus, "answering", False))
    monkeypatch.setattr("adapters.feetech.driver._RETRY_S", 99)
    assert rig.do(RAISED).text == "I stopped: the arm's servos do not answer."


def test_watching_sends_nothing_even_when_told_to_follow(rig):
    rig.driver.close()
    with closing(So101Driver(rig.bus.settings, watch_only=True)) as driver:

        def watching():
            driver.advance(TICK_S / 100)
            return driver.joint_state.fault == "I am only watching the arm"

        eventually(watching)
        start = np.array(driver.joint_state.joints)
        for _ in range(5):
            assert driver.follow(Trajectory(np.linspace(start, 0 * start, 50)), 1.0) == 0
            driver.advance(TICK_S)
    assert not any(servo[reg.TORQUE_ON] for servo in rig.bus.servos)
