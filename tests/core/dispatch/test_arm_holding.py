"""Held means held once the grip has settled, and a later loss is reported."""

import pytest

from core.dispatch import arm_operator
from core.site import Event
from core.tabletop import goals as g
from tests.support.arm_rig import RED, thing

BALL = "green sphere"
LOST = "I am no longer holding the red cube."


def notices(rig):
    return [entry.text for entry in rig.runtime.journal.recent(100) if entry.kind == "notice"]


@pytest.mark.parametrize("name", [BALL, "green cylinder"])
def test_a_small_object_is_held_and_stays_so(arm_rig, name):
    rig = arm_rig([thing(name, 0.45, 0.0, 0.015)])
    assert rig.do(g.Held(object=name)).outcome == "done"
    rig.wait(10)
    assert (rig.scene.held, notices(rig)) == (name, [])
    assert rig.scene[name].bottom > 0.07


def test_what_creeps_out_of_the_grip_is_never_done(arm_rig):
    rig = arm_rig([thing(BALL, 0.45, 0.0, 0.013)])
    assert rig.act(rig.begin(g.Held(object=BALL)).step).outcome.status == "ok"
    report = rig.finish()
    assert (report.task.ending, rig.scene.held) == (None, None)
    assert (report.task.note, report.advice.required) == ("The green sphere slipped.", True)


def test_a_load_that_is_still_creeping_is_only_partly_done(arm_rig, monkeypatch):
    monkeypatch.setattr(arm_operator, "_FIRM_M", arm_operator._FIRM_M / 2)
    rig = arm_rig([thing(BALL, 0.45, 0.0, 0.075)])  # it sinks by 0.15 mm a second
    ending = rig.do(g.Held(object=BALL))
    assert ending.outcome == "partial"
    assert ending.text.endswith("in the gripper. It is slipping out of the gripper.")


def test_a_loss_after_the_task_is_reported_once(arm_rig):
    rig = arm_rig()
    assert rig.do(g.Held(object=RED)).outcome == "done"
    rig.arm.fire(Event(drop=True))
    rig.wait(1)
    assert notices(rig) == [LOST]
    view = rig.operator.view
    assert (rig.dispatcher.snapshot.notice.text, view.note) == (LOST, LOST)
    assert "done" not in vars(view.goals[0]).values()


def test_neither_putting_down_nor_a_reset_is_a_loss(arm_rig):
    rig = arm_rig()
    for empty_the_gripper in (lambda: rig.do(g.PutDown()), rig.operator.reset):
        rig.do(g.Held(object=RED))
        empty_the_gripper()
        rig.wait(0.1)
        assert (rig.scene.held, notices(rig)) == (None, [])


def test_a_firm_grip_is_watched_for_half_a_second(arm_rig):
    rig = arm_rig()
    rig.act(rig.begin(g.Held(object=RED)).step)
    began = rig.loop.time_s
    assert rig.finish().task.ending.outcome == "done"
    assert rig.loop.time_s - began == pytest.approx(0.3 + 0.5)


def test_an_empty_hand_is_not_watched(arm_rig):
    rig = arm_rig([])
    rig.act(rig.begin(g.HandBy(dz=0.02)).step)
    began = rig.loop.time_s
    assert rig.finish().task.ending.outcome == "done"
    assert rig.loop.time_s - began == pytest.approx(0.3)


def test_what_is_still_held_when_its_task_expires_is_done(arm_rig):
    rig = arm_rig()
    rig.act(rig.begin(g.Held(object=RED)).step)
    rig.wait(61)
    assert rig.ending.text == "Done: the red cube is in the gripper."
