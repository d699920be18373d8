"""A model's false claim of a motion is dropped, and its honest words are not."""

import pytest

from benchmarks.talking import conversation
from core.agent.claims import claims_motion
from core.agent.decider import Call, Reply
from tests.support.agent_sites import Scripted, flat

CLAIMS = """\
Done.
**All done!**
Okay, all set.
All stacked!
I’ve just arrived at the desk.
No problem, I have moved the cube.
I put the red cube on the can.
The robot has reached the kitchen.
Successfully placed the cube.
Sure, heading to the kitchen now.
On my way!
I'm driving there.
The cubes have been swapped.
The red cube is now on the blue one.
I am now in the kitchen.
Task complete.
I arrived, shall I go on?
I couldn't find the desk, so I went to the kitchen."""
HONEST = """\
Nothing has moved.
I have not moved the cube.
That can't be done with one arm.
Which cube should be moved?
The ball cannot be stacked, because it rolls.
The desk can be reached through the hall.
The battery is now at 12 volts.
It is now ten past six.
The way is now clear.
I moved it earlier, when you asked.
Tell me when you are done.
If I moved it, the tower would fall.
Only saved places have names.
I'm going to need a place name.
Going to the treadmill is not allowed.
Put it another way, please.
I am already at the kitchen."""


@pytest.mark.parametrize("sentence", CLAIMS.splitlines())
def test_a_claim(sentence):
    assert claims_motion(sentence)


@pytest.mark.parametrize("sentence", HONEST.splitlines())
def test_honest_words(sentence):
    assert not claims_motion(sentence)


@pytest.mark.anyio
async def test_honest_words_reach_the_person_with_or_without_a_motion():
    question, volts = "Which cube should be moved?", "The battery is now at 12 volts."
    decider = Scripted(
        Reply(question, "clarify"),
        Reply("The lamp? I moved it."),
        Call("propose_move", {"turn": 0.3}),
        Reply(f"I have turned. {volts}"),
    )
    async with conversation(flat(), decider=decider) as talk:
        asked, lied, turned = [await talk.say("do as you see fit") for _ in range(3)]
    assert (asked.outcome, asked.reply) == ("clarify", question)
    assert (lied.outcome, lied.reply[:14]) == ("failed", "Nothing moved.")
    assert turned.reply.endswith(volts)
    assert "I have turned" not in turned.reply
