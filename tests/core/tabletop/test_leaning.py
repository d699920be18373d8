"""Behind a tall zone the wrist has no room above the object, so the hand leans."""

import math

import pytest

from benchmarks.arm_judge import Watcher
from benchmarks.arm_scenes import box
from core.tabletop import goals as g
from tests.support.arm_rig import RED, thing

VASE = box("vase", 0.469, 0.363, 0.04, 0.04, 0.221)
BEHIND, OPEN = (0.654, 0.345), (0.5, -0.1)


def put(rig, name, spot):
    watcher = Watcher(rig.arm.model, rig.scene.items, [VASE])
    rig.watch(watcher.see)
    ending = rig.do(g.At(object=name, x=spot[0], y=spot[1]))
    assert ending.outcome == "done", ending.text
    assert math.dist(rig.scene[name].position, (*spot, 0.025)) < 0.004
    assert watcher.zone_gap_m > 0.005
    return rig.operator.view.actions


@pytest.mark.parametrize("name", [RED, "red cylinder", "red sphere"])
@pytest.mark.parametrize(("start", "end"), [(BEHIND, OPEN), (OPEN, BEHIND)])
def test_from_and_to_a_spot_behind_a_tall_zone_in_one_grasp(arm_rig, name, start, end):
    assert put(arm_rig([thing(name, *start)], [VASE]), name, end) == 2


def test_what_is_held_upright_is_set_down_and_gripped_afresh(arm_rig):
    rig = arm_rig([thing(RED, *OPEN)], [VASE])
    rig.do(g.Held(object=RED))
    assert put(rig, RED, BEHIND) == 3


def test_where_no_lean_helps_the_zone_is_named(arm_rig):
    rig = arm_rig([thing(RED, *BEHIND)], [box("vase", 0.57, 0.345, 0.04, 0.2, 0.4)])
    verdict = rig.propose(g.Held(object=RED))[0].verdict
    assert verdict.why == "the arm would enter the vase zone to pick up the red cube"
