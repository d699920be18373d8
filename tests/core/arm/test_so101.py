"""The SO-101's kinematics and jaw, against MuJoCo's model of it and its makers' figures."""

import math

import mujoco
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from adapters.mujoco_arm.model import arm_model, world_model
from core.arm.collision_checking import CollisionChecker
from core.arm.robot_model import pointing_down
from core.arm.scene import Scene, SceneObject
from core.arm.so101 import JAW, SO101
from core.arm.steps import Step
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation, Move
from core.gate.verdict import Level
from core.site import Table


def test_at_zero_the_fixed_jaw_is_where_its_makers_have_it():
    tip = SO101.tool_pose(np.zeros(5)) @ (0, JAW.fixed_y, 0, 1)
    assert tip[:3] == pytest.approx([0.3914, 0.0, 0.2265 + 0.0024], abs=5e-4)


@pytest.mark.parametrize(
    ("joint", "axis", "sign"), [(0, 1, -1), (1, 2, -1), (2, 2, -1), (3, 2, -1)]
)
def test_each_joint_turns_the_way_that_its_servo_counts(joint, axis, sign):
    moved = SO101.tool_points(np.array([np.zeros(5), 0.1 * np.eye(5)[joint]]))
    assert sign * (moved[1] - moved[0])[axis] > 0.01


def test_the_spheres_cover_every_solid_at_any_opening():
    model, rng = world_model(SO101, []), np.random.default_rng(0)
    data, checker = mujoco.MjData(model), CollisionChecker(SO101, Scene(), ())
    radii = np.concatenate([SO101.spheres[:, 4], *(f.spheres[:, 3] for f in SO101.gripper.fingers)])
    for opening in (0.0, 0.03, 0.07):
        joints = rng.uniform(SO101.lower, SO101.upper)
        data.qpos[:] = arm_model(SO101).qpos(joints, opening)
        mujoco.mj_kinematics(model, data)
        assert data.site_xpos[0] == pytest.approx(SO101.tool_pose(joints)[:3, 3])
        centres = checker.spheres(SO101.link_frames(joints[None]), opening)[0]
        for geom in np.flatnonzero(model.geom_dataid >= 0):
            mesh = model.geom_dataid[geom]
            corners = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            corners = corners @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
            assert (cdist(corners, centres) - radii).min(axis=1).max() < 0


def test_the_jaws_are_parallel_at_sixteen_millimetres():
    assert JAW.opening(0.0) == pytest.approx(0.0158)
    assert [JAW.opening(JAW.angle(gap)) for gap in (0, 0.03, 0.07)] == pytest.approx(
        [0, 0.03, 0.07]
    )
    assert SO101.gripper.middle(0.0158) == pytest.approx(0.0)
    assert SO101.gripper.middle(0.03) == pytest.approx(0.0071)


@pytest.mark.parametrize(("point", "yaw"), [((0.2, 0.0, 0.05), 0.3), ((0.13, -0.2, 0.015), -2.0)])
def test_the_closed_form_reaches_its_pose(point, yaw):
    pose = pointing_down(point, yaw)
    for posture in (SO101.upright_posture, SO101.nearest_posture):
        assert SO101.tool_pose(posture(pose)) == pytest.approx(pose, abs=1e-9)


def test_a_posture_with_the_elbow_up_is_found_again_from_its_pose():
    for joints in np.random.default_rng(0).uniform(-1, 1, (20, 5)) * (1.5, 0.3, 0.5, 1.2, 2.5):
        assert SO101.nearest_posture(SO101.tool_pose(joints)) == pytest.approx(joints)


def test_high_up_the_hand_leans_no_more_than_the_wrist_needs():
    pose = pointing_down((0.22, 0.05, 0.2), 0.0)
    joints = SO101.nearest_posture(pose)
    tool = SO101.tool_pose(joints)
    assert tool[:3, 3] == pytest.approx(pose[:3, 3])
    assert tool[0, 2] > math.sin(math.radians(20))
    assert SO101.upper[3] - 0.15 < joints[3] < SO101.upper[3]
    assert SO101.nearest_posture(pointing_down((0.6, 0.0, 0.1), 0.0)) is None
    assert SO101.upright_posture(pointing_down((0.32, 0.0, 0.015), 0.0)) is None


@pytest.mark.parametrize(("off", "around"), [(0.0, True), (0.004, False), (-0.004, False)])
def test_the_jaws_are_around_what_lies_in_the_middle_of_their_gap(off, around):
    pose = pointing_down((0.2, 0.0, 0.02), 0.0)
    x, y, _, _ = pose @ (0, SO101.gripper.middle(0.03) + off, 0, 1)
    scene = Scene((SceneObject("cube", "cube", "red", 0.03, (x, y, 0.015)),))
    checker = CollisionChecker(SO101, scene, (), straddled="cube", straddle_m=0.003)
    gap = checker.measure(SO101.upright_posture(pose)[None], 0.0).items[0, 0]
    assert (gap > 0) == around


@pytest.mark.parametrize(("first_mm", "level"), [(1.5, Level.LIMIT), (2.5, Level.STOP)])
def test_it_may_be_measured_clear_of_its_foot_a_moment_early(first_mm, level):
    way = np.linspace((0, -1.7, 1.5, 1.2, 0), (0, -1.7, 0.9, 1.2, 0), 600)
    gaps = CollisionChecker(SO101, Scene(), ()).measure(way, 0.03).own_foot
    joints = way[[np.abs(gaps - mm / 1000).argmin() for mm in (first_mm, -0.3, 10)]]
    move = Move(Step("move", x=0.2, y=0.0, z=0.1), "travel", Scene(), joints, np.full(3, 0.03))
    assert judge_arm(ArmSituation(0.0, (move,)), Table(arm="so101")).level == level
