"""Things go wrong in live physics, and the task deals with what happened."""

import itertools
import math
from dataclasses import replace

import pytest

from benchmarks.arm_scenes import box
from core.arm.steps import Step
from core.gate.verdict import Level
from core.site import Event, Push
from core.tabletop import goals as g
from tests.support.arm_rig import BLUE, GREEN, RED, thing

STACK = g.On(object=RED, support=BLUE)
PICK = Step("pick", RED)
ASIDE = g.At(object=GREEN, x=0.6, y=-0.2)


def failures(rig):
    return [report.outcome.failure for report in rig.reports if report.outcome.failure]


def test_after_a_slip_only_that_object_may_be_touched(arm_rig):
    rig = arm_rig(events=[Event(drop=True)])
    rig.begin(STACK, ASIDE)
    report = rig.act(PICK)
    assert (report.outcome.status, report.outcome.failure) == ("failed", "slipped")
    assert (report.advice.step, report.advice.required) == (PICK, True)
    assert rig.operator.view.note == "The red cube slipped from the gripper."
    assert "recovery requires" in rig.act(Step("pick", GREEN)).outcome.text
    assert rig.see_through().task.ending.outcome == "done"


def test_the_ladder_changes_grasp_replans_twice_and_then_reports(arm_rig):
    rig = arm_rig()
    rig.watch(lambda _: rig.arm.fire(Event(drop=True)))
    steps, report = [rig.begin(STACK).step], None
    while steps[-1]:
        report = rig.act(steps[-1])
        steps.append(report.advice.step)
    attempts = [PICK, PICK, *[replace(PICK, other_grasp=True)] * 2]
    assert steps == [*attempts, Step("replan"), *attempts, Step("replan"), *attempts, None]
    ending = rig.finish().task.ending
    assert ending.outcome == "failed"
    assert "I gave up after 2 new plans" in ending.text


@pytest.mark.parametrize(("pushed", "at_s"), [(RED, 0.5), (BLUE, 2.9), (RED, 3.0)])
def test_a_push_in_mid_motion_is_followed(arm_rig, pushed, at_s):
    rig = arm_rig(events=[Event(at_s, push=Push(pushed, 0.55, 0.25))])
    assert rig.do(STACK).outcome == "done"
    assert len(failures(rig)) == 1
    assert rig.scene.support_of(RED).name == BLUE


def test_an_object_added_in_the_way_is_not_hit(arm_rig):
    rig = arm_rig([thing(RED, 0.45, -0.3)])
    rig.begin(g.At(object=RED, x=0.45, y=0.3))
    rig.act(PICK)
    rig.after(0.1, lambda: rig.arm.add("cube", "grey", 0.15, (0.5, 0.05)))
    assert ("collision", Level.STOP) in rig.act(Step("place")).outcome.verdict.gist
    assert rig.see_through().task.ending.outcome == "done"
    assert rig.scene["grey cube"].spot == pytest.approx((0.5, 0.05), abs=0.001)


def test_a_support_taken_away_at_the_last_moment_gets_no_release(arm_rig):
    rig = arm_rig()
    rig.begin(STACK)
    rig.act(PICK)

    def arrived():
        return math.dist(rig.arm.state.tool, (0.44, 0.12, 0.08)) < 0.003 and not rig.arm.moving

    rig.when(arrived, lambda: rig.arm.push(BLUE, 0.55, 0.25))
    assert rig.act(Step("place")).outcome.failure == "misplaced"
    assert rig.scene.held == RED


@pytest.mark.parametrize(
    ("lose", "told"),
    [
        (lambda arm: arm.push(RED, 0.5, 0.7), "The red cube fell off the table."),
        (lambda arm: arm.remove(RED), "The red cube was taken from the table."),
    ],
)
def test_no_retry_is_spent_on_what_left_the_table(arm_rig, lose, told):
    rig = arm_rig()
    rig.begin(STACK, ASIDE)
    rig.after(0.3, lambda: lose(rig.arm))
    assert rig.act(PICK).outcome.failure == "off_table"
    assert [goal.state for goal in rig.operator.view.goals] == ["failed", "current"]
    ending = rig.see_through().task.ending
    assert (ending.outcome, len(rig.reports)) == ("partial", 3)
    assert ending.text.endswith(told)


def test_a_load_whose_support_is_gone_is_set_down(arm_rig):
    rig = arm_rig()
    rig.begin(STACK)
    rig.act(PICK)
    rig.arm.remove(BLUE)
    assert rig.see_through().task.ending.outcome == "failed"
    assert rig.scene.on_table(RED)


def test_a_replan_that_needs_another_object_is_a_new_question(arm_rig):
    rig = arm_rig()
    rig.begin(STACK)
    rig.arm.push(GREEN, 0.44, 0.12)
    task = rig.see_through().task
    assert (task.actions, task.remainder.goals) == (0, (STACK,))
    offer, plan = rig.propose(*task.remainder.goals)
    assert "Park the green cube" in offer.prompt.text
    assert plan.history.replans == 1
    rig.confirm(offer)
    assert rig.see_through().task.ending.outcome == "done"


def test_a_tower_that_hems_in_a_pushed_object_is_taken_down_and_rebuilt(arm_rig):
    names = [f"red cube {n}" for n in range(5)]
    tower = [thing(upper, on=lower) for lower, upper in itertools.pairwise(names[:4])]
    rig = arm_rig([thing(names[0], 0.5, 0.0), *tower, thing(names[4], 0.6, 0.3)])
    rig.begin(g.Stack(objects=names))
    rig.arm.push(names[4], 0.57, 0.05)
    assert rig.see_through().task.ending.outcome == "done"
    assert failures(rig) == ["unreachable"] * 2
    assert [item.name for item in rig.scene.stack_of(names[0])] == names


def test_a_well_placed_object_is_regrasped_three_times_at_most(arm_rig):
    rig = arm_rig()
    rig.begin(g.At(object=RED, x=0.42, y=-0.12), ASIDE)
    for _ in range(3):
        assert rig.act(PICK).outcome.status == "ok"
        assert rig.act(Step("place", x=0.421, y=-0.12)).outcome.status == "ok"
    assert "picked up again too often" in rig.act(PICK).outcome.text
    rig.arm.push(RED, 0.35, -0.25)
    assert rig.act(PICK).outcome.status == "ok"


def test_a_push_after_the_last_action_is_not_called_done(arm_rig):
    rig = arm_rig()
    rig.begin(STACK)
    rig.act(PICK)
    rig.act(Step("place"))
    rig.after(0.1, lambda: rig.arm.push(RED, 0.35, -0.25))
    report = rig.finish()
    assert (report.task.ending, report.advice.step) == (None, PICK)


def test_a_fallen_cylinder_is_stood_up_again(arm_rig):
    rig = arm_rig()
    rig.begin(g.On(object=BLUE, support=GREEN))
    rig.knock_over(BLUE, 1.0)
    assert rig.see_through().task.ending.outcome == "done"
    assert rig.scene[BLUE].upright
    assert rig.scene.support_of(BLUE).name == GREEN


def test_a_fallen_cylinder_that_cannot_be_gripped_is_reported(arm_rig):
    rig = arm_rig([thing(BLUE, 0.45, -0.25)], [box("mug", 0.5, 0.2, 0.05, 0.05, 0.3)])
    rig.begin(g.At(object=BLUE, x=0.55, y=-0.2))
    rig.arm.push(BLUE, 0.5, 0.12)
    rig.knock_over(BLUE, 0.0)
    task = rig.see_through().task
    assert (task.ending.outcome, task.actions, failures(rig)) == ("failed", 0, ["unreachable"] * 3)
    assert "has fallen over where I cannot reach" in task.ending.text


def test_the_fingers_rise_clear_before_they_are_set_for_a_smaller_object(arm_rig):
    rig = arm_rig([thing(RED, 0.42, -0.12, 0.06), thing(GREEN, 0.55, 0.1, 0.02)])
    rig.begin(g.Held(object=RED))
    rig.when(lambda: rig.arm.state.tool[2] < 0.045, lambda: rig.dispatcher.stop("the person"))
    rig.act(PICK)
    assert rig.do(g.Held(object=GREEN)).outcome == "done"
    assert failures(rig) == []
    assert rig.scene[RED].spot == pytest.approx((0.42, -0.12), abs=0.001)
