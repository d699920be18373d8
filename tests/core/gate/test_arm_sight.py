"""What a camera adds to the arm's gate: uncertainty, obstacles and faults."""

import math
from dataclasses import replace

import numpy as np
import pytest

from core.arm.collision_checking import CollisionChecker
from core.arm.panda import PANDA
from core.arm.scene import Scene
from core.arm.state import ArmState
from core.gate import arm_rules as rules
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation
from core.gate.verdict import Level
from core.site import Table, Zone
from tests.support.arm_moves import BLUE, HOVER, PICK, RED, at, holding, judge, level, move

ALLOW, LIMIT, STOP = Level
E = 1e-5
LOW = (0.5, 0.0, 0.03)


def wall(y):
    return Zone("obstacle", ((0.4, y), (0.6, y), (0.6, y + 0.1), (0.4, y + 0.1)), height=0.15)


def wall_at(gap, point=LOW):
    """So far from the hand when that is at this point."""
    there = move(point)
    gaps = CollisionChecker(PANDA, Scene(), [wall(point[1] + 0.14)]).measure(there.joints, 0.066)
    return wall(point[1] + 0.14 - gaps.zones.min() + gap)


@pytest.mark.parametrize(
    ("gap", "expected"),
    [
        (rules.OBSTACLE_STOP_M - E, STOP),
        (rules.OBSTACLE_STOP_M + E, LIMIT),
        (rules.OBSTACLE_NEAR_M - E, LIMIT),
        (rules.OBSTACLE_NEAR_M + E, ALLOW),
    ],
)
def test_an_obstacle_is_kept_clear_of_along_the_whole_way(gap, expected):
    there_and_back = move((0.5, -0.2, 0.03), LOW, (0.5, -0.2, 0.03))
    assert level("obstacle", judge(there_and_back, obstacles=(wall_at(gap),))) == expected


@pytest.mark.parametrize(("gap", "expected"), [(0.005, LIMIT), (-0.005, STOP)])
def test_the_arm_may_back_away_from_an_obstacle_but_not_from_inside_its_outline(gap, expected):
    assert judge(move(LOW, (0.5, -0.2, 0.03)), obstacles=(wall_at(gap),)).level == expected


def test_the_load_is_kept_clear_of_an_obstacle_too():
    carried = holding(0.5, 0.0, 0.2, phase="lift", step=PICK)
    below = replace(wall(-0.05), height=0.165)
    assert level("obstacle", judge(carried, obstacles=(below,))) == STOP
    assert level("obstacle", judge(replace(carried, scene=Scene()), obstacles=(below,))) == LIMIT


def test_an_obstacle_or_an_uncertainty_that_is_not_a_number_stops():
    assert level("state_age", judge(HOVER, obstacles=(wall(math.nan),))) == STOP
    unsure = Scene((replace(RED, uncertainty=math.nan),))
    assert level("state_age", judge(replace(HOVER, scene=unsure))) == STOP


def test_a_fault_stops_and_is_named_instead_of_the_age_that_follows_from_it():
    state = ArmState.at(PANDA, HOVER.joints[0], 0.08, Scene())
    state = replace(state, age_s=3.0, faults=("the camera is covered",))
    verdict = judge_arm(ArmSituation.of(state, (HOVER,)), Table())
    assert (verdict.level, verdict.reasons[0].rule) == (STOP, "health")
    assert verdict.why == "the camera is covered"


@pytest.mark.parametrize("shape", ["cube", "cylinder", "sphere"])
def test_uncertainty_covers_every_spot_that_the_object_may_be_at(shape):
    item, joints = replace(at(RED, 0.5, 0.085, 0.025), shape=shape), move(LOW).joints

    def gap(one):
        return CollisionChecker(PANDA, Scene((one,)), []).measure(joints, 0.066).items.min()

    turns = np.linspace(0, math.tau, 12)
    spots = [at(item, 0.5 + 0.01 * math.cos(a), 0.085 + 0.01 * math.sin(a), 0.025) for a in turns]
    worst = min(map(gap, spots))
    assert worst - 0.005 < gap(replace(item, uncertainty=0.01)) <= worst + E < gap(item)


def test_an_uncertain_neighbour_stops_a_move_that_would_clear_a_certain_one():
    near = at(BLUE, 0.5, 0.09, 0.025)
    for uncertainty, expected in ((0.0, ALLOW), (0.02, STOP)):
        scene = Scene((replace(near, uncertainty=uncertainty),))
        assert level("collision", judge(move((0.5, 0, 0.2), LOW, scene=scene))) == expected


@pytest.mark.parametrize(("more", "expected"), [(0.0, ALLOW), (E, STOP)])
def test_nothing_is_gripped_or_built_on_whose_place_is_too_uncertain(more, expected):
    uncertainty = rules.MAX_UNCERTAINTY_M + more
    scene = Scene((replace(RED, uncertainty=uncertainty),))
    assert level("grasp", judge(move(LOW, step=PICK, phase="reach", scene=scene))) == expected
    on_top = holding(0.5, 0.25, 0.0755, replace(BLUE, uncertainty=uncertainty))
    assert level("stability", judge(on_top)) == expected


def test_the_thresholds_are_the_manuals():
    assert (rules.MAX_UNCERTAINTY_M, rules.OBSTACLE_STOP_M) == (0.008, 0.02)


def test_an_obstacle_whose_height_is_not_a_number_stops():
    assert level("state_age", judge(HOVER, obstacles=(replace(wall(0), height=math.nan),))) == STOP


def test_uncertainty_widens_only_the_object_that_has_it_and_never_raises_it():
    joints = move((0.5, 0.0, 0.065)).joints

    def gaps(*items):
        return CollisionChecker(PANDA, Scene(items), []).measure(joints, 0.02).items[0]

    assert gaps(replace(RED, uncertainty=0.01), BLUE) == pytest.approx(gaps(RED, BLUE))
    far, unsure = at(RED, 0.65, 0.0, 0.025), replace(at(RED, 0.65, 0.0, 0.025), uncertainty=0.13)
    assert gaps(unsure, BLUE)[0] == pytest.approx(gaps(RED)[0], abs=0.002)
    assert gaps(unsure, BLUE)[0] < gaps(far, BLUE)[0]
