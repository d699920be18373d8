"""Whole turns, through the MCP tools, the gate and the simulators."""

import asyncio
import math
from dataclasses import replace

import pytest

from adapters.site.load import load_site
from app.resources import DEMO_SITE
from benchmarks.talking import conversation
from core.agent.decider import Call, Reply
from core.agent.turn_runner import MAX_QUESTIONS, MAX_RESUMES
from core.agent.utterance import MAX_CHARACTERS, begin_utterance
from core.language.examples import example_commands
from core.site import Event, Obstacle, Push
from tests.support.agent_sites import Scripted, bench, flat, metres_from, until
from tests.support.floors import START
from tests.support.offline_talk import Talk

pytestmark = pytest.mark.anyio

TO_THE_KITCHEN = Call("propose_move", {"place": "kitchen"})
STACK = "stack the red cube on the can"


def block_the_way(talk):
    pose = talk.runtime.sim_base.true_pose
    x, y = pose.x + 0.6 * math.cos(pose.yaw), pose.y + 0.6 * math.sin(pose.yaw)
    talk.runtime.fire(Event(obstacle=Obstacle(x, y, 0.08)))


async def test_one_question_covers_a_trip_with_several_stops():
    async with conversation(flat()) as talk:
        turn = await talk.say("go to the kitchen and then the desk")
        assert metres_from(talk, 2.5, 3.0) < 0.1
        kinds = [entry.kind for entry in talk.runtime.journal.recent(100)]
    assert (turn.outcome, turn.confirmations, turn.model_calls) == ("done", 1, 0)
    assert kinds.index("utterance") < kinds.index("question") < kinds.index("reply")


async def test_a_refusal_is_the_gates_and_can_be_asked_about():
    async with conversation(flat()) as talk:
        turn = await talk.say("go to the treadmill")
        assert (turn.outcome, turn.confirmations) == ("refused", 0)
        assert turn.report()["decisions"][0]["reasons"][0]["rule"] == "zones"
        assert "somebody trains here" in (await talk.say("why not?")).reply


async def test_a_no_ends_the_turn_before_the_decider_can_ask_again():
    decider = Scripted(TO_THE_KITCHEN, TO_THE_KITCHEN)
    async with conversation(flat(), decider=decider) as talk:
        talk.answer = False
        turn = await talk.say("go to the kitchen")
        assert metres_from(talk, START.x, START.y) == 0
    assert (turn.outcome, turn.confirmations, decider.results) == ("declined", 1, [])


async def test_after_a_stop_nothing_resumes_until_asked():
    async with conversation(flat()) as talk:
        talk.after_motion(1.0, lambda: talk.runtime.dispatcher.stop("you"))
        turn = await talk.say("go to the kitchen, then turn around")
        assert (turn.outcome, turn.confirmations) == ("stopped", 1)
        assert metres_from(talk, 2.5, 2.0) > 0.5
        assert (await talk.say("carry on")).outcome == "done"
        assert metres_from(talk, 2.5, 2.0) < 0.1


async def test_a_command_spoken_before_a_stop_is_void():
    async with conversation(flat()) as talk:
        utterance = begin_utterance(talk.runtime.dispatcher, "voice", "go to the kitchen")
        talk.runtime.dispatcher.stop("you")
        turn = await talk.agent.turn(utterance)
    assert (turn.outcome, turn.confirmations) == ("stopped", 0)


async def test_a_new_command_displaces_an_open_question():
    async with conversation(flat()) as talk:
        talk.answer = None
        first = asyncio.create_task(talk.say("go to the kitchen"))
        await until(lambda: talk.runtime.dispatcher.snapshot.question)
        talk.answer = True
        second = await talk.say("go to the desk")
        assert ((await first).outcome, second.outcome) == ("declined", "done")
        assert metres_from(talk, 2.5, 3.0) < 0.1


async def test_a_new_command_ends_a_turn_that_is_still_thinking():
    decider = Scripted(None, TO_THE_KITCHEN)
    async with conversation(flat(), decider=decider) as talk:
        first = asyncio.create_task(talk.say("go to the desk"))
        await until(lambda: len(decider.steps) == 1)
        second = await talk.say("go to the kitchen")
        assert ((await first).confirmations, second.outcome) == (0, "done")


@pytest.mark.parametrize(
    ("text", "outcome"), [("how is the battery?", "done"), ("I did not mean that", "answered")]
)
async def test_the_rest_is_offered_again_if_the_talk_key_was_only_for_a_question(text, outcome):
    async with conversation(flat()) as talk:
        begun = []
        dispatcher = talk.runtime.dispatcher
        talk.after_motion(1.0, lambda: begun.append(begin_utterance(dispatcher, "voice")))
        await talk.say("go to the kitchen")
        turn = await talk.agent.turn(replace(begun[0], text=text))
    assert (turn.outcome, turn.confirmations) == (outcome, outcome == "done")
    assert any("volts" in remark for remark in talk.remarks) == (outcome == "done")


async def test_after_an_obstacle_the_rest_is_a_new_question():
    async with conversation(flat()) as talk:
        talk.after_motion(0.6, lambda: block_the_way(talk))
        turn = await talk.say("go to 5, 2")
        assert metres_from(talk, 5.0, 2.0) < 0.1
        assert talk.runtime.sim_base.collisions == 0
    assert (turn.outcome, turn.confirmations) == ("done", 2)
    assert talk.remarks[0].startswith("I stopped")


async def test_the_rest_is_offered_three_times_at_most():
    async with conversation(flat()) as talk:

        def block_each_start(snapshot):
            if snapshot.question:
                talk.after_motion(0.5, lambda: block_the_way(talk))
            elif snapshot.refused:
                talk.runtime.clear_faults()

        talk.runtime.dispatcher.subscribe(block_each_start)
        turn = await talk.say("go to 5, 2")
    assert (turn.outcome, turn.confirmations) == ("stopped", 1 + MAX_RESUMES)


async def test_a_decider_cannot_ask_without_end():
    decider = Scripted(*[Call("propose_move", {"turn": 0.2})] * (MAX_QUESTIONS + 2))
    async with conversation(flat(), decider=decider) as talk:
        turn = await talk.say("wiggle")
    assert (turn.outcome, turn.confirmations) == ("partial", MAX_QUESTIONS)


async def test_a_claim_does_not_outweigh_a_refusal():
    decider = Scripted(Call("propose_move", {"place": "treadmill"}), Reply("I arrived. All good."))
    async with conversation(flat(), decider=decider) as talk:
        turn = await talk.say("go to the treadmill")
    assert turn.outcome == "refused"
    assert "arrived" not in turn.reply
    assert "All good" not in turn.reply


@pytest.mark.parametrize(
    ("text", "outcome"),
    [(" ", "no_speech"), ("go " * MAX_CHARACTERS, "refused")],
    ids=["no", "long"],
)
async def test_too_little_or_too_much_never_reaches_the_decider(text, outcome):
    async with conversation(flat(), decider=Scripted(TO_THE_KITCHEN)) as talk:
        turn = await talk.say(text)
    assert (turn.outcome, turn.confirmations) == (outcome, 0)


async def test_the_offline_decider_recovers_from_a_push_under_the_one_question():
    async with conversation(bench(Event(0.3, push=Push("red cube", 0.55, -0.2)))) as talk:
        turn = await talk.say(STACK)
        cube = talk.runtime.sim_arm.true_objects()["red cube"]
    assert (turn.outcome, turn.confirmations) == ("done", 1)
    assert (cube["x"], cube["y"], cube["z"]) == pytest.approx((0.45, 0.1, 0.075), abs=0.005)


async def test_the_arm_carries_on_after_a_stop_and_knows_when_nothing_is_left():
    async with conversation(bench()) as talk:
        talk.after_motion(1.0, lambda: talk.runtime.dispatcher.stop("you"))
        assert (await talk.say(STACK)).outcome == "stopped"
        assert (await talk.say("carry on")).outcome == "done"
        again = await talk.say(STACK)
    assert (again.outcome, again.confirmations) == ("done", 0)


def test_every_example_of_the_demo_is_understood():
    site = load_site(DEMO_SITE).site
    talk = Talk(site.floor.places, site.table)
    assert {talk.say(text).kind for text in example_commands(site)} == {"answer"}


async def test_a_long_answer_with_no_question_is_told_so():
    async with conversation(flat()) as talk:
        assert (await talk.say("yes, do it")).reply == "No question is waiting for an answer."
