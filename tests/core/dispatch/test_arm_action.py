"""What one action does to its task, and what it reports."""

import pytest

from core.arm.steps import Step
from core.site import Event
from core.tabletop import goals as g
from core.tick import TICK_S
from tests.support.arm_rig import BLUE, GREEN, RED

PICK = Step("pick", RED)
RAISE = g.HandBy(dz=0.05)


def test_a_rounded_target_is_the_approved_one_and_the_action_is_shown(arm_rig):
    rig = arm_rig()
    step = rig.begin(RAISE).step
    report = rig.act(Step("move", x=step.x, y=step.y + 0.0025, z=step.z))
    assert (report.outcome.status, report.outcome.moved) == ("ok", True)
    assert rig.arm.state.tool[1] == pytest.approx(step.y, abs=0.001)
    assert (rig.arm.state.settled, rig.arm.moving) == (True, False)
    assert rig.loop.time_s < 1.5
    view = rig.operator.view
    assert (view.action[:13], view.why, view.actions) == ("Move the hand", "a test", 1)


def test_a_pick_is_one_action_with_the_grasp_asked_for(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=RED))
    report = rig.act(Step("pick", RED, other_grasp=True))
    assert report.outcome.text == f"That worked: {Step('pick', RED, other_grasp=True).text}."
    assert report.task.actions == 1
    assert report.task.grasps[RED][:3, 3] == pytest.approx((0.42, -0.12, 0.03), abs=0.006)


def test_each_action_gives_the_task_another_minute(arm_rig):
    rig, now = arm_rig(), [0.0]
    rig.dispatcher.clock = lambda: now[0]
    rig.begin(g.Gripper(state="closed"), RAISE)
    now[0] = 60.0
    rig.act(Step("close_gripper"))
    now[0] = 120.0
    assert rig.finish().advice.step.action == "move"


def test_a_long_action_is_not_idleness(arm_rig):
    rig, now = arm_rig(), [0.0]
    rig.dispatcher.clock = lambda: now[0]
    step = rig.begin(RAISE).step
    rig.after(TICK_S, lambda: now.insert(0, 100.0))
    assert rig.act(step).outcome.status == "ok"


def test_a_wait_lasts_its_time_and_stop_cuts_it_short(arm_rig):
    rig = arm_rig()
    step = rig.begin(g.Wait(seconds=1), g.Wait(seconds=20)).step
    began = rig.loop.time_s
    step = rig.act(step).advice.step
    assert rig.loop.time_s - began == pytest.approx(1.0, abs=0.15)
    rig.after(0.2, lambda: rig.dispatcher.stop("the person"))
    assert rig.act(step).outcome.status == "stopped"
    assert rig.loop.time_s - began < 2


def test_after_a_stop_no_later_phase_is_planned_or_journalled(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=RED))
    rig.after(0.1, lambda: rig.dispatcher.stop("the person"))
    outcome = rig.act(PICK).outcome
    assert (outcome.status, outcome.moved) == ("stopped", True)
    entries = rig.runtime.journal.recent(100)
    assert sum(entry.data.get("moment") == "action" for entry in entries) == 1


def test_a_failure_is_reported_once_the_table_is_at_rest(arm_rig):
    rig = arm_rig(events=[Event(drop=True)])
    rig.begin(g.Held(object=RED))
    outcome = rig.act(PICK).outcome
    assert (outcome.status, outcome.text) == ("failed", "The red cube slipped from the gripper.")
    assert rig.arm.state.settled


def test_an_action_with_no_time_of_its_own_takes_none(arm_rig):
    rig = arm_rig()
    rig.begin(g.Gripper(state="closed"))
    began = rig.loop.time_s
    rig.act(Step("close_gripper"))
    assert rig.loop.time_s - began < 1.2


@pytest.mark.parametrize("refused", [False, True])
def test_the_scene_is_reviewed_only_at_rest(arm_rig, monkeypatch, refused):
    rig, settled = arm_rig(), []
    step = rig.begin(g.Held(object=RED) if refused else RAISE).step
    progress = rig.finish().task.progress
    review = progress.review

    def watched(state, *rest):
        settled.append(state.settled)
        return review(state, *rest)

    monkeypatch.setattr(progress, "review", watched)
    rig.after(0.1, lambda: rig.arm.push(RED, 0.55, 0.25))
    rig.act(step)
    assert settled
    assert all(settled)


def test_a_step_that_never_began_does_not_keep_the_task_alive(arm_rig):
    rig, now = arm_rig(), [0.0]
    rig.dispatcher.clock = lambda: now[0]
    rig.begin(g.Held(object=BLUE))
    rig.arm.push(BLUE, 0.74, 0.44)
    now[0] = 50.0
    task = rig.act(Step("pick", BLUE)).task
    now[0] = 61.0
    assert task.expiry()


def test_a_push_in_mid_reach_is_a_disturbance(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=RED))
    rig.after(0.2, lambda: rig.arm.push(RED, 0.55, 0.25))
    outcome = rig.act(PICK).outcome
    assert (outcome.status, outcome.failure) == ("failed", "disturbed")
    assert outcome.text == "The red cube has moved."


def test_the_advised_step_that_cannot_start_is_refused_and_counted(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=BLUE))
    rig.arm.push(BLUE, 0.74, 0.44)
    report = rig.act(Step("pick", BLUE))
    outcome = report.outcome
    assert (outcome.status, outcome.failure, outcome.moved) == ("refused", "unreachable", False)
    assert outcome.text == "I can't: no posture of the arm can pick up the blue cylinder."
    assert report.task.actions == 0


def test_finishing_early_only_says_what_is_left(arm_rig):
    rig = arm_rig()
    rig.begin(g.Held(object=GREEN))
    began, report = rig.loop.time_s, rig.finish()
    assert (report.outcome.text, report.task.ending) == ("Not every goal holds yet.", None)
    assert rig.loop.time_s == began
    report = rig.finish(give_up=True)
    assert report.outcome.text.endswith("The task was given up.")
    assert (report.advice, rig.operator.task_open) == (None, False)


def test_a_task_that_nobody_takes_up_ends_too(arm_rig):
    rig, now = arm_rig(), [0.0]
    rig.dispatcher.clock = lambda: now[0]
    rig.confirm(rig.propose(RAISE)[0])
    now[0] = 61.0
    rig.wait(TICK_S)
    assert not rig.operator.task_open
