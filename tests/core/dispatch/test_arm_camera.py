"""Tasks through the simulated camera, and what a task does about things that it cannot see."""

import math
from contextlib import closing
from dataclasses import replace
from types import SimpleNamespace
from unittest import mock

import pytest

from adapters.cameras.simulated import SimulatedCamera, standard_mount
from adapters.journal.reader import JournalReader
from adapters.journal.replay import replay_run
from benchmarks.arm_scenes import box
from core.arm.panda import PANDA
from core.arm.steps import Step
from core.dispatch.arm_action import Action
from core.dispatch.arm_plan import selector
from core.perception.camera_perception import CameraPerception
from core.perception.depth_reader import DepthReader
from core.site import Event, Intruder, TableObject
from core.tabletop.goals import At, HandAt, Held, On
from core.tick import TICK_S
from tests.support.arm_rig import GREEN, RED, thing

ONE = (thing(RED, 0.42, -0.12),)
ASIDE = At(object=RED, x=0.45, y=0.1)


def replayed(rig):
    journal = rig.runtime.journal
    journal.recent(1)
    with closing(JournalReader(journal.path)) as reader:
        decisions = list(replay_run(reader, journal.run))
    assert not any(one.differs for one in decisions)
    return [one.then for one in decisions]


def edit_scene(rig, edit):
    """From now on, perception gives `edit` of the true scene."""
    true = rig.operator.arm.perception

    class Edited:
        @property
        def observation(self):
            return replace(true.observation, scene=edit(true.observation.scene))

    rig.operator.arm.perception = Edited()


def test_all_that_the_gate_is_told_follows_from_pixels_and_joint_angles(arm_rig, monkeypatch):
    inputs, advance, take = [], CameraPerception.advance, SimulatedCamera.take

    def recording(perception, seconds):
        inputs.append([perception._joints(), None])
        advance(perception, seconds)

    def taking(camera):
        inputs[-1][1] = take(camera)
        return inputs[-1][1]

    with monkeypatch.context() as patch:
        patch.setattr(CameraPerception, "advance", recording)
        patch.setattr(SimulatedCamera, "take", taking)
        secret = TableObject("name in the site", "cube", "red", 0.42, -0.12)
        rig = arm_rig([secret, thing(GREEN, 0.5, 0.05)], camera=True)
        assert rig.do(On(object=RED, support=GREEN)).outcome == "done"
    assert math.dist(rig.scene[secret.name].position, (0.5, 0.05, 0.075)) < 0.003

    # The same inputs again, with no simulator and no site behind them.
    now, lens = SimpleNamespace(), standard_mount(PANDA.table_top)
    camera, reader = (
        SimpleNamespace(take=lambda: now.frame, trouble=None),
        DepthReader(PANDA, lens, None),
    )
    again, scenes = CameraPerception(PANDA, camera, lens, reader, lambda: now.joints), set()
    for now.joints, now.frame in inputs:
        again.advance(TICK_S)
        scenes.add(again.observation.scene)
    told = [d.situation.moves[0].scene for d in replayed(rig)]
    assert len(told) >= 8
    assert scenes.issuperset(told)
    assert all(item.uncertainty > 0 for scene in told for item in scene.items)


def test_a_hand_in_the_path_stops_the_arm_and_that_replays(arm_rig):
    rig = arm_rig(ONE, camera=True, events=[Event(0.1, intruder=Intruder("hand", 0.42, -0.3))])
    rig.arm.push(RED, 0.42, -0.32)
    rig.wait(0.5)
    ending = rig.do(ASIDE)
    assert (ending.outcome, ending.rule) == ("stopped", "obstacle")
    assert rig.arm.state.tool[2] > 0.15
    assert replayed(rig)[-1].situation.obstacles


def test_the_arm_goes_round_a_mug_and_will_not_put_anything_there(arm_rig):
    rig = arm_rig([thing(RED, 0.5, -0.2)], camera=True)
    rig.runtime.fire(Event(intruder=Intruder("mug", 0.5, 0.0)))
    rig.wait(0.3)
    assert "not recognise" in rig.propose(At(object=RED, x=0.5, y=0.0))[0].verdict.why
    heights = []
    rig.watch(lambda true: abs(true.tool[1]) < 0.06 and heights.append(true.scene[RED].bottom))
    rig.begin(At(object=RED, x=0.5, y=0.2))
    rig.act(Step("pick", RED))
    heights.clear()
    assert rig.act(Step("place", RED, x=0.5, y=0.2)).outcome.status == "ok"
    assert min(heights) > 0.095 + 0.02


@pytest.mark.parametrize("moving", [True, False])
def test_a_camera_fault_ends_the_task_and_bars_the_next(arm_rig, moving):
    rig = arm_rig(ONE, camera=True)
    advice = rig.begin(ASIDE)
    rig.runtime.fire(Event(camera="covered"))
    rig.wait(0.0 if moving else 0.2)
    rig.act(advice.step)
    assert (rig.ending.text, rig.ending.rule) == (
        "I stopped: the camera is covered, or it is too dark.",
        "health",
    )
    assert "covered" in rig.propose(ASIDE)[0].verdict.why


def test_nothing_is_done_by_a_camera_that_has_failed(arm_rig):
    rig = arm_rig(ONE, camera=True)
    rig.begin(ASIDE)
    rig.arm.push(RED, ASIDE.x, ASIDE.y)
    rig.wait(0.5)
    rig.runtime.fire(Event(camera="knocked"))
    assert rig.finish().task.ending.outcome == "stopped"


def test_after_a_reset_the_new_table_is_seen(arm_rig):
    rig = arm_rig(ONE, camera=True)
    rig.operator.reset(replace(rig.operator.table, objects=(thing(RED, 0.6, 0.2, size=0.07),)))
    assert [(i.name, round(i.size, 2)) for i in rig.operator.state.scene.items] == [(RED, 0.07)]


def looking(arm_rig, edit):
    """True poses are quicker, and can hide just what the test needs."""
    rig = arm_rig(ONE)
    rig.operator.table = replace(rig.operator.table, camera=SimpleNamespace())
    edit_scene(rig, lambda scene: edit(scene, rig.arm.state.tool))
    return rig


def hidden(scene):
    return replace(scene, items=(replace(scene[RED], hidden=True),))


def test_the_hand_moves_aside_until_the_result_is_in_view(arm_rig):
    rig = looking(arm_rig, lambda scene, tool: scene if tool[1] < -0.25 else hidden(scene))
    assert "The hand moves aside whenever I need to look." in rig.propose(ASIDE)[0].prompt.details
    assert rig.do(ASIDE).outcome == "done"
    assert rig.arm.state.tool[1] < -0.25


def test_what_cannot_be_seen_from_anywhere_is_not_done(arm_rig):
    ending = looking(arm_rig, lambda scene, _: hidden(scene)).do(ASIDE)
    assert ending.outcome == "partial"
    assert "I cannot see the red cube to check" in ending.text


def test_it_looks_for_what_has_vanished_before_it_gives_up(arm_rig):
    def behind_the_hand(scene, tool):
        return scene.without([RED]) if scene[RED].spot[0] < 0.4 and tool[2] < 0.39 else scene

    rig = looking(arm_rig, behind_the_hand)
    rig.after(0.5, lambda: rig.arm.push(RED, 0.35, -0.1))
    rig.begin(Held(object=RED))
    assert rig.act(Step("pick", RED)).advice.step == Step("pick", RED)
    assert rig.arm.state.tool[2] > 0.39


def test_each_look_is_from_somewhere_else(arm_rig):
    rig = looking(arm_rig, lambda scene, _: hidden(scene))
    plan = rig.propose(ASIDE)[1]
    assert plan.lookouts[0] == plan.withdrawal
    assert [math.atan2(one.y, one.x) for one in plan.lookouts] == pytest.approx(
        [0, 0.9, -0.9], abs=0.01
    )
    looked, task = [], SimpleNamespace(ending=None)
    x, y, z = rig.operator.state.tool
    lookouts = [Step("move", x=x, y=y + 0.05, z=z), Step("move", x=x, y=y + 0.019, z=z)]
    lookouts.append(Step("move", x=x, y=y + 0.021, z=z))
    with mock.patch.object(Action, "withdraw", lambda action: looked.append(action._step)):
        rig.operator._look(task, lookouts, lambda _: [RED])
    assert looked == [lookouts[0], lookouts[2]]


def test_the_planners_keep_further_from_an_obstacle_than_the_gate_demands(arm_rig):
    rig, mug = arm_rig(ONE), box("obstacle", 0.5, 0.0, 0.04, 0.04, 0.1)
    state = replace(rig.operator.state, obstacles=(mug,))
    [zone] = selector(rig.operator.arm, rig.operator.table, state).zones
    assert (*zone.bounds, zone.height) == pytest.approx((0.435, -0.065, 0.565, 0.065, 0.125))


@pytest.mark.parametrize(("reached", "give_up"), [(True, False), (True, True), (False, False)])
def test_the_hand_goes_back_only_at_an_end_that_was_reached(arm_rig, reached, give_up):
    rig = looking(arm_rig, lambda scene, tool: scene if tool[1] > 0.2 else hidden(scene))
    rig.begin(At(object=RED, x=0.42, y=-0.2))
    report = rig.act(Step("pick", RED))
    rig.act(report.advice.step)
    if not reached:
        rig.arm.push(RED, 0.6, -0.2)
    task = rig.finish(give_up).task
    assert task.actions == 2
    assert (rig.arm.state.tool[1] > 0.2) == (reached and not give_up)


def test_it_looks_for_what_has_vanished_between_actions(arm_rig):
    vanished = []
    rig = looking(arm_rig, lambda s, tool: s.without([RED]) if vanished and tool[2] < 0.39 else s)
    rig.begin(At(object=RED, x=0.42, y=-0.2))
    rig.act(rig.act(Step("pick", RED)).advice.step)
    rig.arm.push(RED, 0.6, -0.2)
    vanished.append(RED)
    assert rig.finish().advice.step == Step("pick", RED)


def test_a_goal_about_the_hand_leaves_it_where_it_was_told(arm_rig):
    assert arm_rig(ONE).propose(ASIDE, HandAt(x=0.5, y=0.0, z=0.3))[1].withdrawal is None


def test_without_a_camera_a_reset_takes_no_time(arm_rig):
    rig = arm_rig(ONE)
    rig.operator.reset()
    assert rig.loop.time_s == 0


@pytest.mark.parametrize("camera", [None, SimpleNamespace()])
@pytest.mark.parametrize("goal", [ASIDE, Held(object=RED), HandAt(x=0.5, y=0.0, z=0.3)])
def test_the_question_names_the_moves_that_are_no_goals(arm_rig, goal, camera):
    rig = arm_rig(ONE)
    rig.operator.table = replace(rig.operator.table, camera=camera)
    text = rig.propose(goal)[0].prompt.text
    assert ("moves clear" in text) == (goal is ASIDE)
    assert ("need to look" in text) == bool(camera and not isinstance(goal, HandAt))


@pytest.mark.parametrize(("uncertainty", "mislaid"), [(0.008, []), (0.0081, [RED])])
def test_only_what_the_goals_need_is_looked_for(arm_rig, uncertainty, mislaid):
    rig = arm_rig([*ONE, thing(GREEN, 0.6, 0.2)])
    rig.begin(At(object=RED, x=0.5, y=0.0))
    task = rig.dispatcher.motion(rig.key)
    items = (replace(item, uncertainty=uncertainty, hidden=True) for item in rig.scene.items)
    scene = replace(rig.scene, items=tuple(items))
    assert (task.mislaid(scene), task.unseen(scene)) == (mislaid, [RED])
