"""Whole turns that begin while a robot moves."""

from dataclasses import replace

import pytest

from benchmarks.talking import conversation
from core.agent.decider import Reply
from core.agent.reflex import handle_reflex
from core.agent.utterance import begin_utterance
from tests.support.agent_sites import Scripted, bench, flat, metres_from
from tests.support.driving import approve_everything, set_off, to

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("site", "command", "refusal"),
    [
        (flat, "go to the kitchen", "don't go to the kitchen"),
        (bench, "pick up the red cube", "I don't want you to touch the red cube"),
    ],
)
async def test_a_typed_refusal_stops_the_robot(site, command, refusal):
    async with conversation(site()) as talk:
        dispatcher = talk.runtime.dispatcher
        talk.after_motion(
            0.5, lambda: handle_reflex(begin_utterance(dispatcher, "typed", refusal), dispatcher)
        )
        turn = await talk.say(command)
        assert (turn.outcome, dispatcher.idle) == ("stopped", True)
        assert "your word" in turn.reply


@pytest.mark.parametrize(
    "text", ["don't go to the kitchen", "not the kitchen", "I don't want you to go there"]
)
async def test_what_was_refused_aloud_is_not_offered_again(text):
    async with conversation(flat()) as talk:
        begun, dispatcher = [], talk.runtime.dispatcher
        talk.after_motion(1.0, lambda: begun.append(begin_utterance(dispatcher, "voice")))
        await talk.say("go to the kitchen")
        turn = await talk.agent.turn(replace(begun[0], text=text))
        assert turn.confirmations == 0
        assert metres_from(talk, 2.5, 2.0) > 0.5


@pytest.mark.parametrize(
    ("reply", "said"),
    [
        ("All right, I am staying where I am.", "A robot is still moving."),
        ("Noted. I am not moving for that.", "Noted. A robot is still moving."),
        ("All right. Nothing moves.", "All right. A robot is still moving."),
        ("Sure. I've stopped.", "Sure. A robot is still moving."),
        ("The battery is at 12.4 volts.", "The battery is at 12.4 volts."),
    ],
)
async def test_no_reply_claims_rest_while_a_robot_moves(reply, said):
    async with conversation(flat(), decider=Scripted(Reply(reply), Reply(reply))) as talk:
        dispatcher = talk.runtime.dispatcher
        assert (await talk.say("hello")).reply == reply
        talk.answer = None
        approve_everything(dispatcher)
        set_off(talk.runtime, to((2.5, 2.0)))
        turn = await talk.agent.turn(begin_utterance(dispatcher, "typed", "hello"))
        assert (turn.reply, dispatcher.idle) == (said, False)
