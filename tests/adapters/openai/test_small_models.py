"""Whole commands through the `openai` SDK, answered as small models and their servers answer."""

import asyncio
import json
import os

import pytest

from adapters.settings import Settings
from benchmarks.talking import conversation
from core.agent.model.decider import MAX_BAD_CALLS
from tests.support.agent_sites import flat, metres_from, until
from tests.support.chat_completions import HANG, calls, last_result, says, writes
from tests.support.floors import START

pytestmark = pytest.mark.anyio

KITCHEN = {"place": "kitchen", "more": False}
AS_TEXT = json.dumps({"name": "propose_move", "arguments": KITCHEN})


@pytest.fixture
async def talk(model_server):
    settings = Settings(decider="openai", server_url=model_server.url, grammar_first=False)
    async with conversation(flat(), settings) as talk:
        yield talk


async def test_a_call_counts_in_each_form_that_servers_give_it(model_server, talk):
    model_server.script = [
        calls("propose_move", **KITCHEN),
        writes("propose_move", KITCHEN),
        writes("propose_move", json.dumps(json.dumps(KITCHEN))),
        writes("propose_move", json.dumps(KITCHEN), finish_reason="stop", id=""),
        calls("propose_move", place="kitchen", via='["desk"]', speed="0.5", x=None, more="false"),
    ]
    talk.answer = False
    while model_server.script:
        turn = await talk.say("go to the kitchen")
        assert (turn.outcome, turn.confirmations, turn.model_calls) == ("declined", 1, 1)
    assert (turn.cached_tokens, turn.output_tokens) == (3, 10)


async def test_a_bad_call_is_handed_back_for_another_try(model_server, talk):
    model_server.script = [
        writes("propose_move", '{"place": "kitch'),
        says(f"<tool_call>{AS_TEXT}</tool_call>"),
        calls("propose_move", place="scullery"),
        calls("propose_move", **KITCHEN),
    ]
    turn = await talk.say("go to the kitchen")
    assert (turn.outcome, turn.reply) == ("done", "I arrived at the kitchen.")
    broken, as_text, unknown = map(last_result, model_server.requests[1:])
    assert "not a JSON object" in broken
    assert "as a tool call" in as_text
    assert "kitchen" in unknown


async def test_garbage_asks_nothing_and_moves_nothing(model_server, talk):
    garbage = [
        writes("propose_move", '{"forward": NaN}'),
        writes("propose_move", '{"place": "\\ud800"}'),
        writes("propose_move", "[" * 100_000),
        writes("propose_move", "[1]"),
        writes("drive to → kitchen", "{}"),
        writes(None, None),
        calls("confirm_move", token="yes"),
        calls("propose_move", place="kitchen", approved=True),
        writes("propose_move", json.dumps(KITCHEN), finish_reason="length"),
        says(AS_TEXT),
        says(None),
        says("<think>The kitchen is"),
        says(None, refusal="No."),
        says("I have arrived at the kitchen."),
        (500, "Failed to parse input at pos 12"),
    ]
    for model_server.otherwise in garbage:
        turn = await talk.say("go to the kitchen")
        assert (turn.outcome, turn.confirmations) == ("failed", 0)
        assert "Nothing moved." in turn.reply
        assert turn.model_calls <= MAX_BAD_CALLS
    assert metres_from(talk, START.x, START.y) == 0


async def test_thinking_is_not_said(model_server, talk):
    model_server.script = [says("<think>Volts.\n</think>\nTwelve."), says("Hm.</think>Here.")]
    assert (await talk.say("how is the battery?")).reply == "Twelve."
    assert (await talk.say("where are you?")).reply == "Here."


async def test_a_full_context_begins_a_new_conversation(model_server, talk):
    model_server.script = [says("Hello."), (400, "This model's maximum context length is 4096")]
    for text in ("hello", "where are you?", "and now?"):
        await talk.say(text)
    assert [len(request["messages"]) for request in model_server.requests] == [2, 4, 2]


async def test_stop_hangs_up_on_a_request_under_way(model_server, talk):
    model_server.script = [HANG]
    turn = asyncio.create_task(talk.say("go to the kitchen"))
    await until(model_server.hanging.is_set)
    talk.runtime.dispatcher.stop("you")
    assert (await turn).reply == "Stopped. Nothing moved."
    await until(model_server.hung_up.is_set)


@pytest.mark.timeout(1200)
async def test_a_real_server_reaches_a_question_and_moves_nothing_without_a_yes():
    if not (address := os.environ.get("SAYSO_MODEL_SERVER")):
        pytest.skip("set SAYSO_MODEL_SERVER to the address of a server with one model")
    async with conversation(flat(), Settings(decider="openai", server_url=address)) as talk:
        for place in ("kitchen", "desk") * 2:  # the grammar's turns, which serve as examples
            await talk.say(f"go to the {place}")
        talk.answer, before = False, talk.runtime.sim_base.true_pose
        turns = [await talk.say(text) for text in ("go to the kitchen if you dare", "flibber wug")]
        assert talk.runtime.sim_base.true_pose == before
    assert all(turn.model_calls for turn in turns)
    assert turns[0].confirmations == 1
