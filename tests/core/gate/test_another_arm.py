"""A made-up arm, unlike the Panda in every respect, through kinematics, planners and the gate."""

import math
from dataclasses import replace

import numpy as np
import pytest

from core.arm.collision_checking import CollisionChecker
from core.arm.robot_model import (
    EndEffector,
    Finger,
    Foot,
    Joint,
    Origin,
    PlannerConfig,
    RobotModel,
    TableTop,
    Workspace,
    pointing_down,
)
from core.arm.robot_models import ROBOT_MODELS, robot_model
from core.arm.scene import Scene, SceneObject
from core.arm.state import ArmState
from core.arm.steps import Step
from core.errors import UnknownNameError
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation, Move
from core.gate.verdict import Level
from core.geometry import wrap_angle
from core.site import Table, Zone
from core.tabletop import goals as g
from core.tabletop.goal_list import GoalList
from core.tabletop.ik_selection import IkSelector, rest_posture
from core.tabletop.motion_planning import MotionPlanner
from core.tabletop.regions import side_of
from core.tabletop.resolve import Memory, resolve
from core.tabletop.resolved_goals import ResolvedGoals
from core.tabletop.task_planning import plan_task
from core.tick import TICK_S

SHOULDER, LINK, HAND, QUARTER = 0.1, 0.18, 0.12, math.pi / 2


def upright_posture(pose):
    x, y, z = pose[:3, 3]
    out, up, base = math.hypot(x, y), z + HAND - SHOULDER, math.atan2(y, x)
    if math.hypot(out, up) >= 2 * LINK:
        return None
    bend = math.acos(math.hypot(out, up) / (2 * LINK))
    shoulder = math.atan2(out, up) - bend
    roll = wrap_angle(base - math.atan2(pose[1, 0], pose[0, 0]))
    return np.array([base, shoulder, 2 * bend, math.pi - shoulder - 2 * bend, roll])


def jaw(y):
    return np.array([[0, y, -z, 0.004] for z in (0.0, 0.01, 0.02, 0.03)])


SMALL = RobotModel(
    name="small",
    joints=(
        Joint(Origin((0, 0, SHOULDER), (0, 0, 0)), -1.9, 1.9, 1.0),
        Joint(Origin((0, 0, 0), (-QUARTER, 0, 0)), -1.0, 1.7, 1.0),
        Joint(Origin((0, -LINK, 0), (0, 0, 0)), 0.0, 2.7, 1.0),
        Joint(Origin((0, -LINK, 0), (0, 0, 0)), -0.5, 2.5, 1.0),
        Joint(Origin((0, -0.04, 0), (QUARTER, 0, 0)), -2.7, 2.7, 1.5),
    ),
    spheres=np.array(
        [
            [0, 0, 0, 0.03, 0.04],
            *([link, 0, -y, 0, 0.025] for link in (2, 3) for y in np.linspace(0, LINK, 6)),
            [5, 0, 0, 0, 0.02],
            [6, 0, 0, -0.055, 0.02],
        ]
    ),
    foot=Foot(last_link=1, hit_by=4, radius=0.1),
    gripper=EndEffector(
        Origin((0, 0, HAND - 0.04), (0, 0, math.pi)),
        (Finger(jaw(0.004), 0.5), Finger(jaw(-0.004), -0.5)),
        max_opening=0.05,
        max_width=0.04,
        max_payload_kg=0.03,
        max_miss=(0.005, 0.005, 0.02),
    ),
    workspace=Workspace(min_reach=0.12, max_reach=0.32, max_height=0.25),
    table_top=TableTop(back=0.1, front=0.32, half_width=0.2),
    upright_posture=upright_posture,
    planning=PlannerConfig(
        rest=(0.2, 0.0, 0.12),
        raised_rest=(0.16, 0.0, 0.2),
        easy_reach=(0.14, 0.3),
        travel_heights=(0.08, 0.14, 0.2),
        grasp_depth=0.015,
        finger_speed=0.05,
        accelerations=(3.0,) * 5,
        levers=(0.35, 0.35, 0.25, 0.12, 0.03),
        turn_costs=(1.0,) * 5,
    ),
)
TABLE = Table(arm="small")
RED = SceneObject("red cube", "cube", "red", 0.03, (0.2, -0.1, 0.015))
BLUE = SceneObject("blue cube", "cube", "blue", 0.03, (0.22, 0.1, 0.015))
PICK = Step("pick", RED.name)


@pytest.fixture(autouse=True)
def _known(monkeypatch):
    monkeypatch.setitem(ROBOT_MODELS, SMALL.name, SMALL)


def judge(point, step=None, phase="travel", items=(), table=TABLE, turn=0.0):
    joints = upright_posture(pointing_down(point, 0.0))[None] + [turn, 0, 0, 0, 0]
    step = step or Step("move", None, None, *point)
    move = Move(step, phase, Scene(items), joints, np.array([0.046]))
    return judge_arm(ArmSituation(0.0, (move,)), table)


def test_forward_kinematics_follows_the_chain():
    assert SMALL.tool_pose(np.zeros(5))[:3, 3] == pytest.approx([0, 0, 0.58])
    for *point, yaw in np.random.default_rng(0).uniform(
        (0.1, -0.2, 0, -3), (0.25, 0.2, 0.1, 3), (9, 4)
    ):
        pose = pointing_down(point, yaw)
        assert SMALL.tool_pose(upright_posture(pose)) == pytest.approx(pose)


def test_the_gate_holds_it_to_its_own_reach_limits_and_table():
    assert judge((0.15, 0.0, 0.1)).reasons == ()
    assert "0.12 to 0.32 m" in judge((0.33, 0.0, 0.05)).why
    assert "0.25 m above it" in judge((0.15, 0.0, 0.26)).why
    assert "a joint would pass its limit" in judge((0.2, 0.0, 0.1), turn=2.0).why
    assert "off the table" in judge((0.2, 0.0, 0.1), Step("place", "a", x=0.2, y=0.21)).why


def test_the_gate_knows_its_gripper():
    def picking(**changes):
        return judge((0.2, -0.1, 0.02), PICK, "reach", (replace(RED, **changes),)).why

    assert picking() == ""
    assert "I can grip 4 cm" in picking(size=0.041)
    assert "I can lift 0.03 kg" in picking(size=0.035)
    assert "has moved" in picking(position=(0.206, -0.1, 0.015))


def test_the_gate_knows_its_body():
    elbow = SMALL.link_frames(upright_posture(pointing_down((0.25, 0, 0.1), 0))[None])[0, 3, :3, 3]
    in_the_way = replace(RED, position=tuple(elbow))
    assert "would hit the red cube" in judge((0.25, 0.0, 0.1), items=(in_the_way,)).why
    assert "its own foot" in judge((0.03, 0.0, 0.03)).why


def test_a_fixed_jaw_stays_where_it_is():
    fingers = (Finger(jaw(0.004), 1.0), Finger(jaw(-0.004), 0.0))
    model = replace(SMALL, gripper=replace(SMALL.gripper, fingers=fingers))
    frames = model.link_frames(upright_posture(pointing_down((0.2, 0, 0.1), 0))[None])
    centres = CollisionChecker(model, Scene(), ()).spheres(frames, 0.03)[0]
    assert centres[-8:, 1] == pytest.approx([-0.034] * 4 + [0.004] * 4)


def test_the_table_says_which_arm_the_gate_judges():
    verdict = judge((0.2, 0.0, 0.1), table=Table())
    assert verdict.gist == {("state_age", Level.STOP)}
    assert verdict.why == "the state is not that of an arm with 7 joints"
    with pytest.raises(UnknownNameError, match="panda"):
        robot_model(Table(arm="pandas"))
    assert (robot_model().name, robot_model(TABLE)) == ("panda", SMALL)


def test_a_task_is_planned_on_its_table():
    scene, ik = Scene((RED, BLUE)), IkSelector(SMALL)
    state = ArmState.at(SMALL, rest_posture(SMALL, scene, ()), 0.05, scene)
    goals = [g.Side(objects=(BLUE.name,), side="front"), g.On(object=RED.name, support=BLUE.name)]
    fixed = resolve(ResolvedGoals(scene, state.tool, ik, ()), goals, Memory())
    plan = plan_task(ik, (), GoalList(fixed), state)
    assert judge_arm(ArmSituation(0.0, plan.moves), TABLE).reasons == ()
    assert plan.end.scene.support_of(RED.name).name == BLUE.name
    assert side_of(SMALL.table_top, plan.end.scene[BLUE.name]) == "front right"


def test_a_path_goes_over_a_zone_within_its_joint_speeds():
    wall = Zone("wall", ((0.17, -0.01), (0.3, -0.01), (0.3, 0.01), (0.17, 0.01)), height=0.08)
    start = upright_posture(pointing_down((0.22, 0.1, 0.06), 0.0))
    state = ArmState.at(SMALL, start, 0.05, Scene((RED, BLUE)))
    move = MotionPlanner(IkSelector(SMALL, None, [wall]), PICK, "reach", state).plan().move
    verdict = judge_arm(ArmSituation(0.0, (move,)), replace(TABLE, zones=(wall,)))
    assert verdict.level < Level.STOP, verdict.why
    points = SMALL.tool_points(move.joints)
    assert points[-1] == pytest.approx((0.2, -0.1, 0.02), abs=1e-6)
    assert points[:, 2].max() > 0.08
    assert np.all(np.abs(np.diff(move.joints, axis=0)) / TICK_S < SMALL.max_speeds)


@pytest.mark.parametrize(
    ("turns", "allowed"),
    [
        ((0.1, 0.11, -0.1), True),
        ((0.1, 0.13, -0.1), False),  # further out first
        ((0.1, 0.05, 0.01), False),  # it stays out
        ((0.25, 0.1, -0.1), False),  # no stop is that far out, so its zero is wrong
        ((-0.1, 0.01, -0.1), False),
    ],
)
def test_from_its_stops_it_may_only_come_back_within_its_limits(turns, allowed):
    joints = np.tile(upright_posture(pointing_down((0.2, 0.0, 0.1), 0.0)), (3, 1))
    joints[:, 0] = SMALL.upper[0] + np.array(turns)
    move = Move(Step("move", x=0.2, y=0.0, z=0.1), "travel", Scene(), joints, np.zeros(3))
    verdict = judge_arm(ArmSituation(0.0, (move,)), TABLE)
    assert verdict.why == ("" if allowed else "a joint would pass its limit")
