"""The SO-101's kinematics and jaw, against MuJoCo's model of it and its makers' figures."""

import math
from dataclasses import astuple

import mujoco
import numpy as np
import pytest
from scipy.spatial.distance import cdist

from adapters.mujoco_arm.model import arm_model, world_model
from core.arm import so101, so101_spheres
from core.arm.collision_checking import CollisionChecker
from core.arm.robot_model import pointing_down
from core.arm.scene import Scene, SceneObject
from core.arm.steps import Step
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation, Move
from core.gate.verdict import Level
from core.site import Table


def test_at_zero_the_fixed_jaw_is_where_its_makers_have_it():
    tip = so101.SO101.tool_pose(np.zeros(5)) @ (0, so101.JAW.fixed_y, 0, 1)
    assert tip[:3] == pytest.approx([0.3914, 0.0, 0.2265 + 0.0024], abs=5e-4)


@pytest.mark.parametrize(
    ("joint", "axis", "sign"), [(0, 1, -1), (1, 2, -1), (2, 2, -1), (3, 2, -1)]
)
def test_each_joint_turns_the_way_that_its_servo_counts(joint, axis, sign):
    moved = so101.SO101.tool_points(np.array([np.zeros(5), 0.1 * np.eye(5)[joint]]))
    assert sign * (moved[1] - moved[0])[axis] > 0.01


def test_the_spheres_cover_every_solid_at_any_opening():
    model, rng = world_model(so101.SO101, []), np.random.default_rng(0)
    data, checker = mujoco.MjData(model), CollisionChecker(so101.SO101, Scene(), ())
    radii = np.concatenate(
        [so101.SO101.spheres[:, 4], *(f.spheres[:, 3] for f in so101.SO101.gripper.fingers)]
    )
    for opening in (0.0, 0.03, 0.07):
        joints = rng.uniform(so101.SO101.lower, so101.SO101.upper)
        data.qpos[:] = arm_model(so101.SO101).qpos(joints, opening)
        mujoco.mj_kinematics(model, data)
        assert data.site_xpos[0] == pytest.approx(so101.SO101.tool_pose(joints)[:3, 3])
        centres = checker.spheres(so101.SO101.link_frames(joints[None]), opening)[0]
        for geom in np.flatnonzero(model.geom_dataid >= 0):
            mesh = model.geom_dataid[geom]
            corners = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
            corners = corners @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
            assert (cdist(corners, centres) - radii).min(axis=1).max() < 0


def test_the_jaws_are_parallel_at_sixteen_millimetres():
    assert so101.JAW.opening(0.0) == pytest.approx(0.0158)
    assert [so101.JAW.opening(so101.JAW.angle(gap)) for gap in (0, 0.03, 0.07)] == pytest.approx(
        [0, 0.03, 0.07]
    )
    assert so101.SO101.gripper.middle(0.0158) == pytest.approx(0.0)
    assert so101.SO101.gripper.middle(0.03) == pytest.approx(0.0071)


@pytest.mark.parametrize(("point", "yaw"), [((0.2, 0.0, 0.05), 0.3), ((0.13, -0.2, 0.015), -2.0)])
def test_the_closed_form_reaches_its_pose(point, yaw):
    pose = pointing_down(point, yaw)
    for posture in (so101.SO101.upright_posture, so101.SO101.nearest_posture):
        assert so101.SO101.tool_pose(posture(pose)) == pytest.approx(pose, abs=1e-9)


def test_a_posture_with_the_elbow_up_is_found_again_from_its_pose():
    for joints in np.random.default_rng(0).uniform(-1, 1, (20, 5)) * (1.5, 0.3, 0.5, 1.2, 2.5):
        assert so101.SO101.nearest_posture(so101.SO101.tool_pose(joints)) == pytest.approx(joints)


def test_high_up_the_hand_leans_no_more_than_the_wrist_needs():
    pose = pointing_down((0.22, 0.05, 0.2), 0.0)
    joints = so101.SO101.nearest_posture(pose)
    tool = so101.SO101.tool_pose(joints)
    assert tool[:3, 3] == pytest.approx(pose[:3, 3])
    assert tool[0, 2] > math.sin(math.radians(20))
    assert so101.SO101.upper[3] - 0.15 < joints[3] < so101.SO101.upper[3]
    assert so101.SO101.nearest_posture(pointing_down((0.6, 0.0, 0.1), 0.0)) is None
    assert so101.SO101.upright_posture(pointing_down((0.32, 0.0, 0.015), 0.0)) is None


@pytest.mark.parametrize(("off", "around"), [(0.0, True), (0.004, False), (-0.004, False)])
def test_the_jaws_are_around_what_lies_in_the_middle_of_their_gap(off, around):
    pose = pointing_down((0.2, 0.0, 0.02), 0.0)
    x, y, _, _ = pose @ (0, so101.SO101.gripper.middle(0.03) + off, 0, 1)
    scene = Scene((SceneObject("cube", "cube", "red", 0.03, (x, y, 0.015)),))
    checker = CollisionChecker(so101.SO101, scene, (), straddled="cube", straddle_m=0.003)
    gap = checker.measure(so101.SO101.upright_posture(pose)[None], 0.0).items[0, 0]
    assert (gap > 0) == around


@pytest.mark.parametrize(("first_mm", "level"), [(1.5, Level.LIMIT), (2.5, Level.STOP)])
def test_it_may_be_measured_clear_of_its_foot_a_moment_early(first_mm, level):
    way = np.linspace((0, -1.7, 1.5, 1.2, 0), (0, -1.7, 0.9, 1.2, 0), 600)
    gaps = CollisionChecker(so101.SO101, Scene(), ()).measure(way, 0.03).own_foot
    joints = way[[np.abs(gaps - mm / 1000).argmin() for mm in (first_mm, -0.3, 10)]]
    move = Move(Step("move", x=0.2, y=0.0, z=0.1), "travel", Scene(), joints, np.full(3, 0.03))
    assert judge_arm(ArmSituation(0.0, (move,)), Table(arm="so101")).level == level


def test_the_limits_are_its_makers_and_the_manuals():
    arm = so101.SO101
    assert np.degrees(arm.lower) == pytest.approx([-110, -100, -96.8, -95, -157.2], abs=0.05)
    assert np.degrees(arm.upper) == pytest.approx([110, 100, 96.8, 95, 162.8], abs=0.05)
    assert (*arm.max_speeds, *arm.table_top.bounds) == (*[1.5] * 5, 0.1, -0.27, 0.34, 0.27)
    assert astuple(arm.workspace) == (0.12, 0.32, 0.25)
    hand = arm.gripper
    assert (hand.max_opening, hand.max_width, hand.max_payload_kg) == (0.07, 0.05, 0.2)
    assert hand.max_miss == (0.01, 0.008, 0.02)
    assert so101.JAW.hinge == (0.0202, -0.0747)


def test_each_sphere_belongs_to_one_part_and_only_the_jaws_move():
    arm, spheres = so101.SO101, so101_spheres.SPHERES
    fixed, jaw = arm.gripper.fingers
    assert np.array_equal(
        np.vstack([arm.spheres[:, 1:], fixed.spheres, jaw.spheres]), spheres[:, 1:]
    )
    assert set(arm.spheres[:, 0]) == {0, 1, 2, 3, 4, arm.tool_frame}
    assert not fixed.shifts(np.array([0.05])).any()
    assert np.abs(jaw.shifts(np.array([0.0158]))).max() < 1e-9
    assert np.abs(spheres[:, 1:]).max(axis=0) == pytest.approx(
        [0.1361, 0.1181, 0.0911, 0.0496], abs=1e-4
    )


@pytest.mark.parametrize(("off", "stops"), [(0.007, False), (0.009, True), (-0.009, True)])
def test_a_miss_is_measured_from_the_middle_of_the_gap(off, stops):
    pose = pointing_down((0.2, 0.0, 0.02), 0.0)
    x, y, _, _ = pose @ (0, so101.SO101.gripper.middle(0.046) + off, 0, 1)
    scene = Scene((SceneObject("cube", "cube", "red", 0.03, (x, y, 0.015)),))
    joints = so101.SO101.upright_posture(pose)[None]
    move = Move(Step("pick", "cube"), "grip", scene, joints, np.array([0.046]))
    assert ("has moved" in judge_arm(ArmSituation(0.0, (move,)), Table(arm="so101")).why) == stops
