"""What the operator offers, completes, waits for and remembers."""

from dataclasses import replace

import numpy as np
import pytest

from core.arm.steps import Step
from core.dispatch import arm_plan
from core.dispatch.arm_execution import TrajectoryExecution
from core.errors import InputError
from core.gate.verdict import Level, Reason, Verdict
from core.tabletop import goals as g
from tests.support.arm_rig import BLUE, GREEN, RED

STACK = g.On(object=RED, support=BLUE)
PICK = Step("pick", RED)
RAISE = g.HandBy(dz=0.05)
NUDGE = g.At(object=RED, x=0.42, y=-0.2)


def unsettle(rig):
    rig.arm.push(GREEN, 0.6, -0.3)
    assert not rig.arm.state.settled


def test_the_question_says_simulated_and_shows_a_hand_only_if_it_is_sent(arm_rig):
    rig = arm_rig()
    unsettle(rig)
    offer, plan = rig.propose(STACK)
    assert rig.arm.state.settled
    assert offer.prompt.text.startswith("SIMULATED arm")
    assert (offer.prompt.preview.hand, plan.budget) == (None, 2 * 2 + 24)
    assert rig.propose(STACK, RAISE)[0].prompt.preview.hand is not None


def test_a_table_that_has_not_changed_is_not_thought_through_again(arm_rig, monkeypatch):
    _, plan = arm_rig().propose(STACK)
    monkeypatch.delattr(arm_plan, "plan_task")
    assert plan.judge().verdict.level == Level.ALLOW


def test_a_yes_is_refused_once_its_object_is_gone(arm_rig):
    rig = arm_rig()
    offer, _ = rig.propose(STACK)
    rig.arm.remove(RED)
    assert rig.confirm(offer).text == "I can't: the red cube is no longer on the table."


def test_a_task_awaits_its_first_action_only_until_that_begins(arm_rig):
    rig, awaiting = arm_rig(), []
    assert not rig.operator.awaits_first_action
    step = rig.begin(RAISE, RAISE).step
    assert rig.operator.awaits_first_action
    rig.watch(lambda _: awaiting.append(rig.operator.awaits_first_action))
    rig.act(step)
    assert {*awaiting, rig.operator.awaits_first_action} == {False}


def test_a_reset_between_tasks_is_no_stop(arm_rig):
    rig = arm_rig()
    rig.operator.reset()
    assert rig.dispatcher.stops == 0


def test_a_place_needs_both_an_object_and_a_target(arm_rig):
    rig = arm_rig()
    rig.begin(g.HandAt(x=0.5, y=0.0, z=0.3))
    for step in (Step("place", RED), Step("place", x=0.5, y=0.0)):
        with pytest.raises(InputError, match="A place needs"):
            rig.act(step)


def test_advice_waits_for_the_table_and_notes_what_was_moved_meanwhile(arm_rig):
    rig = arm_rig()
    rig.begin(g.At(object=GREEN, x=0.58, y=-0.02), RAISE)
    unsettle(rig)
    rig.finish()
    assert rig.arm.state.settled
    assert rig.operator.view.note == "The green cube was moved."


def test_the_last_action_allowed_is_measured_at_rest_and_ends_the_advice(arm_rig):
    rig = arm_rig()
    step = rig.begin(RAISE).step
    rig.finish().task.plan.budget = 1
    rested_at = []
    rig.when(
        lambda: rig.arm.state.tool[2] > 0.44 and rig.arm.state.settled,
        lambda: rested_at.append(rig.loop.time_s),
    )
    rig.when(lambda: rested_at and rig.loop.time_s > rested_at[0] + 0.25, lambda: unsettle(rig))
    report = rig.act(step)
    assert rig.scene[GREEN].spot == pytest.approx((0.6, -0.3), abs=0.001)
    assert (report.task.ending.outcome, report.advice) == ("done", None)


def test_a_task_that_cannot_go_on_says_why(arm_rig, monkeypatch):
    def full(_):
        raise InputError("There is no free spot.")

    rig = arm_rig()
    rig.begin(STACK)
    monkeypatch.setattr("core.tabletop.progress.Sequencer.next_step", full)
    assert rig.finish().task.ending.text.endswith("There is no free spot.")


def test_only_the_same_goals_take_over_a_tasks_history(arm_rig):
    rig = arm_rig()
    rig.begin(STACK)
    task = rig.finish(give_up=True).task
    task.progress.recovery.replans = 1
    task.keep_remainder()
    assert [rig.propose(goal)[1].history.replans for goal in (STACK, NUDGE)] == [1, 0]


def test_back_is_where_an_object_stood_before_it_was_picked_up(arm_rig):
    rig = arm_rig()
    rig.do(g.Held(object=RED))
    rig.do(g.HandBy(dy=-0.04))
    for meanwhile in (NUDGE, RAISE):
        rig.do(meanwhile)
        (goal,) = rig.propose(g.PutBack())[1].goal_list.goals
        assert (goal.object, goal.x, goal.y) == pytest.approx((RED, 0.42, -0.12), abs=0.001)


def test_an_object_added_since_the_work_began_has_no_place_to_go_back_to(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=RED))
    rig.finish().task.plan.history = arm_plan.History(rig.scene.without([RED]))
    rig.see_through()
    with pytest.raises(InputError, match="not moved anything"):
        rig.propose(g.PutBack())


def test_a_task_that_a_reset_cut_short_is_not_remembered(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=RED))
    rig.when(lambda: rig.scene.held, rig.operator.reset)
    rig.act(PICK)
    with pytest.raises(InputError, match="not moved anything"):
        rig.propose(g.PutBack())


def test_a_grip_is_recorded_where_it_closed_and_a_regrasp_is_counted(arm_rig):
    rig = arm_rig()
    rig.begin(g.At(object=RED, x=0.42, y=-0.12), RAISE)
    task = rig.act(PICK).task
    rig.act(Step("place", x=0.42, y=-0.12))
    assert task.progress.mandate(PICK, rig.finish().advice, rig.arm.state, 9).regrasps == 1
    rig.arm.push(RED, 0.35, -0.25)
    rig.after(0.1, lambda: rig.dispatcher.stop("the person"))
    rig.act(PICK)
    assert task.grasps[RED][:3, 3] == pytest.approx((0.42, -0.12, 0.03), abs=0.006)


class TestTrajectoryExecution:
    @pytest.fixture
    def execution(self, arm_rig):
        rig = arm_rig()
        rig.act(rig.begin(RAISE, RAISE).step)
        done = rig.finish().task._execution
        operator = rig.operator
        return TrajectoryExecution(operator.arm, operator.table, done._planned, done._mandate)

    def test_it_is_gated_at_once_and_then_at_every_other_tick(self, execution):
        assert execution._pace == 0
        assert [execution.judge() is not None for _ in range(4)] == [True, False, True, False]
        execution.over = True
        assert execution.judge() is None

    def test_a_limit_covers_its_first_and_last_row(self, execution):
        assert execution._speeds[0] == 0
        execution._speeds = np.array([0.1, 0.1, 0.5, 1.0])
        limit = Reason("zones", Level.LIMIT, "", {}, 0.25, ((1, 2),))
        assert execution._granted(Verdict((limit,))) == 0.5
        assert execution._granted(Verdict((replace(limit, spans=((3, 3),)),))) == 0.25

    def test_all_that_a_retry_can_mend_at_once_still_leaves_the_task_open(
        self, execution, monkeypatch
    ):
        rules = ("reach", "collision", "grasp", "stability")
        verdict = Verdict(tuple(Reason(rule, Level.STOP, "") for rule in rules))
        monkeypatch.setattr("core.dispatch.arm_execution.judge_arm", lambda *_: verdict)
        assert execution.judge() is None
        assert execution.objection.verdict is verdict


def test_a_goal_that_waits_its_turn_is_not_ticked_off_because_it_happens_to_hold(arm_rig):
    rig = arm_rig()
    rig.begin(g.Wait(seconds=1), g.Gripper(state="open"))
    assert [goal.state for goal in rig.operator.view.goals] == ["current", "waiting"]
