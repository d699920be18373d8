"""The driver's joints and perception's scene, as one state."""

import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.arm.arm import Arm
from core.arm.interfaces import JointState, Observation
from core.arm.panda import PANDA
from core.arm.scene import Scene, SceneObject
from core.arm.state import ArmState
from core.site import Zone

STRAIGHT_UP = JointState((0.0,) * 7, 0.04, settled=True, age_s=0.0)
SEEN = Observation(Scene((SceneObject("a", "cube", "red", 0.05, (0.5, 0, 0.025)),)), True, 0.0)


def arm_with(measured=STRAIGHT_UP, seen=SEEN):
    driver, perception = SimpleNamespace(joint_state=measured), SimpleNamespace(observation=seen)
    return Arm(PANDA, driver, perception, kinematics=None, physics=None)


def test_the_joints_are_the_drivers_and_the_scene_is_perceptions():
    state = arm_with().state
    assert (state.joints, state.opening, state.scene) == ((0.0,) * 7, 0.04, SEEN.scene)
    assert state.tool == pytest.approx((0.088, 0.0, 0.8226))
    assert state.tool_pose[:3, 3] == pytest.approx(state.tool)
    assert state == ArmState.at(PANDA, STRAIGHT_UP.joints, 0.04, SEEN.scene)


@pytest.mark.parametrize("worse", [0.2, math.inf, -0.01, math.nan])
@pytest.mark.parametrize("better", [0.0, 0.1])
def test_the_worse_age_counts_whichever_part_has_it(worse, better):
    for first, second in ((worse, better), (better, worse)):
        arm = arm_with(replace(STRAIGHT_UP, age_s=first), replace(SEEN, age_s=second))
        assert arm.state.age_s == pytest.approx(worse, nan_ok=True)


def test_it_is_settled_only_if_both_are():
    assert not arm_with(measured=replace(STRAIGHT_UP, settled=False)).state.settled
    assert not arm_with(seen=replace(SEEN, settled=False)).state.settled


def test_the_faults_of_both_parts_and_the_obstacles_reach_the_state():
    mug = Zone("obstacle", ((0.4, 0.0), (0.5, 0.0), (0.5, 0.1)), height=0.1)
    seen = replace(SEEN, obstacles=(mug,), fault="the camera is covered")
    state = arm_with(replace(STRAIGHT_UP, fault="a joint is hot"), seen).state
    assert (state.faults, state.obstacles) == (("a joint is hot", "the camera is covered"), (mug,))


def test_the_state_is_the_same_object_until_a_part_changes():
    arm = arm_with()
    first = arm.state
    arm.driver.joint_state = replace(STRAIGHT_UP)
    assert arm.state is first
    arm.perception.observation = replace(SEEN, scene=Scene())
    assert arm.state.scene == Scene()
    arm.driver.joint_state = replace(STRAIGHT_UP, opening=0.0)
    assert arm.state.opening == 0


def test_a_tick_between_the_two_readings_does_not_mix_them():
    arm, observations = arm_with(), [replace(SEEN, scene=Scene()), SEEN]

    class Overtaken:
        @property
        def observation(self):
            arm.driver.joint_state = replace(STRAIGHT_UP, opening=0.0)
            return observations.pop()

    arm.perception = Overtaken()
    state = arm.state
    assert (state.opening, state.scene) == (0.0, Scene())
