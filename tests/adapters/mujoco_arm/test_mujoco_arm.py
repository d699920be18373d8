"""The core's geometry against MuJoCo's, and the live table."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely

from adapters.mujoco_arm.arm import SimulatedDriver
from adapters.mujoco_arm.ik import solver_for
from adapters.mujoco_arm.simulator import ArmSimulator
from benchmarks.arm_judge import Watcher
from benchmarks.arm_scenes import box
from core.arm.collision_checking import FAR, CollisionChecker
from core.arm.interfaces import Trajectory
from core.arm.panda import PANDA
from core.arm.robot_model import pointing_down
from core.arm.scene import MAX_OBJECTS, Scene
from core.arm.state import ArmState
from core.errors import InputError
from core.geometry import path_lengths
from core.site import Table, Zone
from core.tabletop import time_parameterisation as timing
from core.tick import TICK_S
from tests.support.arm_rig import BLUE, GREEN, RED, THREE


def postures(count, seed=0):
    return np.random.default_rng(seed).uniform(PANDA.lower, PANDA.upper, (count, 7))


def run(arm, seconds):
    for _ in range(round(seconds / TICK_S)):
        arm.advance(TICK_S)


def test_the_solver_reaches_a_full_pose_or_says_that_it_cannot():
    solver, seed = solver_for(PANDA), PANDA.upright_posture(pointing_down((0.5, 0.0, 0.2), 0.0))
    wanted = PANDA.tool_pose(seed + np.random.default_rng(0).uniform(-0.3, 0.3, 7))
    assert PANDA.tool_pose(solver.solve(wanted, seed)) == pytest.approx(wanted, abs=5e-4)
    assert solver.solve(pointing_down((1.2, 0.0, 0.2), 0.0), seed) is None


def test_the_gate_never_finds_more_room_than_the_true_meshes_leave():
    zones, rng, near = [box("post", 0.35, 0.0, 0.1, 0.15, 0.6)], np.random.default_rng(0), 0
    watcher, around = Watcher(PANDA, [], zones), CollisionChecker(PANDA, Scene(), zones)
    state = ArmState.at(PANDA, (0.0,) * 7, 0.0, Scene())
    watcher.see(state)
    anywhere = postures(400)
    for joints in anywhere[around.measure(anywhere, 0.08).table > 0]:
        opening, watcher.zone_gap_m = rng.uniform(0, 0.08), FAR
        watcher.see(replace(state, joints=tuple(joints), opening=opening))
        gap = around.measure(joints[None], opening).zones[0, 0]
        assert gap <= max(watcher.zone_gap_m, 0) + 0.001
        assert gap >= watcher.zone_gap_m - 0.02 or watcher.zone_gap_m < 0
        near += 0 < watcher.zone_gap_m < FAR
    assert near > 30


def test_the_distance_to_a_hollow_zone_is_that_of_the_nearest_sphere():
    ell = Zone("L", ((0.2, -0.4), (0.7, -0.4), (0.7, 0.4), (0.6, 0.4), (0.6, -0.3), (0.2, -0.3)))
    around, joints = CollisionChecker(PANDA, Scene(), [ell]), postures(60)
    centres = around.spheres(PANDA.link_frames(joints), 0.04)
    plain = shapely.distance(ell.area, shapely.points(centres[..., :2])) - around._zone_radii
    expected = np.clip(plain.min(axis=1), 0, FAR)
    assert np.maximum(around.measure(joints, 0.04).zones[:, 0], 0) == pytest.approx(expected)
    assert np.any((expected > 0) & (expected < FAR))


@pytest.mark.parametrize("seed", range(3))
def test_timing_keeps_to_the_joint_and_tool_limits(seed):
    start, corner, end = postures(3, seed)
    along = np.linspace(0, 1, 200)[:, None]
    path = (1 - along) ** 2 * start + 2 * along * (1 - along) * corner + along**2 * end
    rows = timing.parameterise(PANDA, timing.resampled(path), 0.6)
    assert rows[[0, -1]] == pytest.approx(path[[0, -1]])
    assert np.all(np.abs(np.diff(rows, axis=0)) / TICK_S < PANDA.max_speeds)
    assert np.diff(path_lengths(PANDA.tool_points(rows))).max() / TICK_S < 0.62


def test_the_arm_brakes_unless_it_is_told_to_go_on():
    arm = ArmSimulator(Table())
    start = np.array(arm.state.joints)
    swing = Trajectory(
        timing.parameterise(PANDA, timing.resampled(np.array([start, start + np.eye(7)[0] * 2])))
    )
    for _ in range(20):
        SimulatedDriver(arm).follow(swing, 1.0)
        arm.advance(TICK_S)
    left_at = arm.state.joints[0]
    run(arm, 1.0)
    assert not arm.moving
    assert 0 < arm.state.joints[0] - left_at < 0.25


def test_a_still_table_costs_no_physics_until_it_is_disturbed():
    arm = ArmSimulator(Table(THREE))
    run(arm, 3.0)
    asleep = arm.state
    run(arm, 1.0)
    assert arm.state is asleep
    arm.push(RED, 0.5, 0.6)
    run(arm, 1.0)
    assert arm.state.scene[RED].off_table


def test_objects_come_and_go_and_the_others_stay():
    arm = ArmSimulator(Table(THREE))
    arm.push(RED, 0.58, -0.02)
    assert arm.add("cube", "red").name == "red cube 2"
    arm.remove(BLUE)
    run(arm, 0.5)
    assert arm.state.scene.names == [RED, GREEN, "red cube 2"]
    assert arm.state.scene.support_of(RED).name == GREEN


def test_bad_changes_are_refused_and_change_nothing():
    arm = ArmSimulator(Table(THREE))
    for change in (
        lambda: arm.add("cube", "red", name="Red Cube"),
        lambda: arm.add("cube", "red", size=math.nan),
        lambda: arm.push(RED, math.inf, 0.0),
        lambda: arm.remove("teapot"),
    ):
        with pytest.raises(InputError):
            change()
    assert arm.state.scene.names == [RED, GREEN, BLUE]
    for _ in range(MAX_OBJECTS - 3):
        arm.add("sphere", "white")
    with pytest.raises(InputError, match="20 objects at most"):
        arm.add("cube", "red")
