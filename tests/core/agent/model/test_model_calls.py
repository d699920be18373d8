"""When the model is called at all: after the grammar, after an outcome, and for the arm's steps."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from adapters.settings import Settings
from adapters.site.load import SiteFile, load_site
from app.resources import DEMO_SITE
from benchmarks.talking import conversation
from core.agent.model.prompts import REVIEWER, SYSTEM
from core.site import Event, Site, Table, TableObject
from tests.support.agent_sites import bench, flat, metres_from
from tests.support.chat_completions import calls, last_result, says

pytestmark = pytest.mark.anyio

STACKED = [{"kind": "on", "object": "red cube", "support": "blue cylinder"}]


@pytest.fixture
def shared_out(model_server):
    return Settings(decider="openai", server_url=model_server.url)


@pytest.fixture
def model_only(shared_out):
    return replace(shared_out, grammar_first=False)


def as_suggested(request):
    """A model that takes the step that it is shown, and accepts the result."""
    if request["messages"][0]["content"] == REVIEWER:
        return says("Each object is where it should be.\nYES")
    step = last_result(request)["next"]
    return calls(step["tool"], **step["arguments"])


async def test_what_the_grammar_understands_costs_no_call(model_server, shared_out):
    async with conversation(flat(), shared_out) as talk:
        said = ("go to the kitchen", "where are you?", "go to the treadmill", "go back")
        said += ("don't go to the desk", "thanks")
        outcomes = [(await talk.say(text)).outcome for text in said]
    assert outcomes == ["done", "answered", "refused", "done", "answered", "answered"]
    assert not model_server.headers


@pytest.mark.parametrize("text", ["I am starving", "go to where one cooks", "fahr in die Küche"])
async def test_the_model_gets_the_rest(model_server, shared_out, text):
    model_server.script = [calls("propose_move", place="kitchen", more=False)]
    async with conversation(flat(), shared_out) as talk:
        turn = await talk.say(text)
    assert (turn.reply, turn.model_calls) == ("I arrived at the kitchen.", 1)
    assert model_server.requests[0]["messages"][1:] == [{"role": "user", "content": text}]


async def test_the_model_knows_what_the_grammar_did(model_server, shared_out):
    model_server.script = [says("A red cube.")]
    async with conversation(bench(), shared_out) as talk:
        stacked = await talk.say("put the red cube on the blue cylinder")
        await talk.say("which thing did you just bother?")
    _, request, call, _, told, _ = model_server.requests[0]["messages"]
    assert request["content"] == stacked.heard
    assert json.loads(call["tool_calls"][0]["function"]["arguments"])["goals"] == STACKED
    assert told["content"] == stacked.reply


async def test_the_answer_to_the_models_question_is_the_models(model_server, shared_out):
    model_server.script = [says("Where should I dance?"), says("I cannot dance there.")]
    async with conversation(flat(), shared_out) as talk:
        turns = [await talk.say(text) for text in ("dance a jig", "the desk", "go to the desk")]
    assert [(t.model_calls, t.confirmations) for t in turns] == [(1, 0), (1, 0), (0, 1)]


async def test_the_grammar_does_not_repeat_its_own_move_after_the_models(model_server, shared_out):
    model_server.otherwise = calls("propose_move", turn=-1.0, more=False)
    async with conversation(flat(), shared_out) as talk:
        for text in ("go forward 20 centimetres", "do a pirouette of sorts", "again"):
            await talk.say(text)
        assert talk.proposals() == [{"turn": -1.0}]


async def test_after_the_model_had_the_arm_a_bare_direction_is_not_for_the_base(
    model_server, shared_out
):
    model_server.otherwise = calls("propose_task", goals=[{"kind": "hand_by", "dz": 0.05}])
    async with conversation(load_site(DEMO_SITE), shared_out) as talk:
        talk.answer = False
        await talk.say("wave hello in your fashion")
        assert (await talk.say("forward 10 centimetres")).model_calls == 1
        assert not talk.proposals()


@pytest.mark.parametrize(
    ("text", "place", "more", "model_calls"),
    [
        ("go to the kitchen", "kitchen", {}, 1),
        ("go to the treadmill", "treadmill", {}, 1),
        ("go to the kitchen, and hurry", "kitchen", {"more": False}, 1),
        ("go to the kitchen and say what is near", "kitchen", {}, 2),
        ("inspect the kitchen", "kitchen", {"more": True}, 2),
    ],
)
async def test_no_call_follows_the_last_outcome(
    model_server, model_only, text, place, more, model_calls
):
    model_server.script = [calls("propose_move", place=place, **more), says("A desk is near.")]
    async with conversation(flat(), model_only) as talk:
        turn = await talk.say(text)
        assert (metres_from(talk, 2.5, 2.0) < 0.1) == (place == "kitchen")
    assert turn.model_calls == model_calls
    assert turn.reply.endswith("A desk is near.") == (model_calls == 2)


async def test_a_tower_of_six_takes_three_calls(model_server, model_only):
    colors = ("red", "green", "blue", "yellow", "orange", "purple")
    cubes = tuple(
        TableObject(f"{color} cube", "cube", color, 0.4 + 0.15 * (at % 2), 0.15 * (at // 2 - 1))
        for at, color in enumerate(colors)
    )
    tower = [{"kind": "stack", "objects": [cube.name for cube in cubes]}]
    model_server.script = [calls("get_scene"), calls("propose_task", goals=tower, more=False)]
    model_server.otherwise = as_suggested
    site_file = SiteFile(Site("Cubes", None, Table(cubes)), Path("cubes"))
    async with conversation(site_file, replace(model_only, code_takes_steps=True)) as talk:
        turn = await talk.say("stack all six cubes")
        heights = [each["z"] for each in talk.runtime.sim_arm.true_objects().values()]
    assert heights == pytest.approx([0.025 + 0.05 * level for level in range(6)], abs=0.004)
    assert (turn.outcome, turn.actions, turn.model_calls) == ("done", 10, 3)


async def test_the_model_is_called_after_a_failure_and_code_then_goes_on(model_server, model_only):
    model_server.script = [calls("propose_task", goals=STACKED, more=False)]
    model_server.otherwise = as_suggested
    settings = replace(model_only, code_takes_steps=True)
    async with conversation(bench(Event(0.0, drop=True)), settings) as talk:
        turn = await talk.say("stack the red cube on the can")
    assert (turn.outcome, turn.model_calls) == ("done", 3)
    assert last_result(model_server.requests[1])["failure"]


@pytest.mark.parametrize("first", ["put the red cube on the can", "crown the can with the cube"])
async def test_the_check_of_a_resumed_task_is_given_the_request_that_began_it(
    model_server, shared_out, first
):
    def operate(request):
        if request["messages"][-1]["role"] == "user" and "tools" in request:
            return calls("propose_task", goals=STACKED, more=False)
        return as_suggested(request)

    model_server.otherwise = operate
    async with conversation(bench(), replace(shared_out, code_takes_steps=True)) as talk:
        talk.after_motion(0.5, lambda: talk.runtime.dispatcher.stop("you"))
        assert (await talk.say(first)).outcome == "stopped"
        assert (await talk.say("see it through, old chum")).outcome == "done"
        resumed = json.loads(model_server.requests[-1]["messages"][-1]["content"])
        await talk.say("crown the can with the cube")
        later = json.loads(model_server.requests[-1]["messages"][-1]["content"])
    assert resumed["interrupted_requests"] == [first]
    assert later.keys() == {"request", "final_scene"}


async def test_there_and_back_as_the_prompt_advises_ends_where_it_began(model_server, model_only):
    steps = json.dumps([{"place": "desk"}, {"start": True}])
    model_server.script = [
        calls("propose_move", place="kitchen", more=False),
        calls("propose_job", steps=steps, more=False),
    ]
    async with conversation(flat(), model_only) as talk:
        await talk.say("go to the kitchen")
        turn = await talk.say("go to the desk, then come back")
        assert metres_from(talk, 2.5, 2.0) < 0.1
    assert (turn.outcome, turn.confirmations, turn.model_calls) == ("done", 1, 1)


async def test_the_prompt_names_only_tools_that_are_offered(model_server, model_only):
    async with conversation(load_site(DEMO_SITE), model_only) as talk:
        await talk.say("hello")
    offered = {tool["function"]["name"] for tool in model_server.requests[0]["tools"]}
    named = set(re.findall(r"\b(?:propose|get|set|arm|finish)_\w+", SYSTEM))
    assert {"propose_job", "set_reminder"} < named <= offered
