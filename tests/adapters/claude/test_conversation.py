import asyncio
import json
from dataclasses import replace
from typing import get_args

import pytest
from anthropic.types import StopReason

from adapters.settings import Settings
from benchmarks.talking import conversation
from core.agent.model.memory import MAX_CHARACTERS, MAX_TURNS
from core.agent.model.prompts import REVIEWER
from core.agent.turn_runner import MAX_REJECTIONS, MAX_STEPS
from core.site import Event
from tests.support.agent_sites import bench, flat, metres_from, until
from tests.support.floors import START
from tests.support.messages_api import HANG, calls, check_request, last_result, says, thinks

pytestmark = pytest.mark.anyio

DIRECT = Settings(decider="anthropic", grammar_first=False)
STACKED = [{"kind": "on", "object": "red cube", "support": "blue cylinder"}]


def to(place, **more):
    """With more to come, so that the model is shown how it ended."""
    return calls("propose_move", place=place, more=True, **more)


def unmoved(talk):
    return metres_from(talk, START.x, START.y) == 0


def arm_operator(*reviews):
    """A model that stacks, takes each step that is suggested, and reviews as given."""
    reviews = list(reviews)

    def answer(request):
        if request["system"] == REVIEWER:
            return says(reviews.pop(0))
        if request["messages"][-1]["content"][0]["type"] == "text":
            return calls("propose_task", goals=STACKED)
        result = last_result(request)
        if result.get("status") == "started":
            return calls("arm_action", task=result["task"], action="pick", object="red cube")
        if step := result.get("next"):
            return calls(step["tool"], **step["arguments"])
        return says("Done.")

    return answer


@pytest.mark.parametrize("decider", ["anthropic", "bedrock"])
async def test_a_proposal_drives_the_base_and_code_reports_the_ending(claude, decider):
    claude.script = [calls("list_places"), to("kitchen"), says("I drove to the moon.")]
    async with conversation(flat(), replace(DIRECT, decider=decider)) as talk:
        turn = await talk.say("go to the kitchen")
        assert metres_from(talk, 2.5, 2.0) < 0.1
    assert (turn.outcome, turn.reply) == ("done", "I arrived at the kitchen.")
    assert (turn.model_calls, turn.confirmations) == (3, 1)
    assert last_result(claude.requests[-1])["ending"]["outcome"] == "done"
    assert "sonnet" in claude.requests[0]["model"]


async def test_the_model_sees_neither_the_door_nor_a_token(claude):
    claude.script = [to("kitchen"), calls("confirm_move", token="x")]
    async with conversation(flat(), DIRECT) as talk:
        turn = await talk.say("go to the kitchen")
    assert "confirm_move" not in json.dumps(claude.requests[1])
    assert "Halt every robot" in json.dumps(claude.requests[1]["tools"])
    assert "token" not in last_result(claude.requests[1])
    assert "no such tool" in last_result(claude.requests[2])
    assert turn.confirmations == 1


@pytest.mark.parametrize(
    "reason", [r for r in get_args(StopReason) if r not in ("tool_use", "pause_turn")] + ["novel"]
)
async def test_a_call_is_run_only_when_the_model_stopped_for_it(claude, reason):
    claude.script = [to("kitchen", stop_reason=reason), says("Twelve volts.")]
    async with conversation(flat(), DIRECT) as talk:
        turn = await talk.say("go to the kitchen")
        assert (turn.outcome, turn.confirmations) == ("failed", 0)
        assert turn.reply.endswith("Nothing moved.")
        assert (await talk.say("how is the battery?")).reply == "Twelve volts."
        assert unmoved(talk)


async def test_a_paused_answer_is_sent_back_to_be_continued_but_not_for_ever(claude):
    claude.script = [says("Let me see.", "pause_turn"), to("kitchen")]
    async with conversation(flat(), DIRECT) as talk:
        assert (await talk.say("go to the kitchen")).outcome == "done"
        assert claude.requests[1]["messages"][-1]["role"] == "assistant"
        claude.otherwise = says("Hm.", "pause_turn")
        turn = await talk.say("go to the desk")
    assert (turn.outcome, turn.model_calls) == ("failed", 4)


async def test_a_full_context_window_begins_a_new_conversation(claude):
    claude.script = [says("Hello."), says("", "model_context_window_exceeded")]
    async with conversation(flat(), DIRECT) as talk:
        for text in ("hello", "where are you?", "and now?"):
            await talk.say(text)
    assert [len(request["messages"]) for request in claude.requests] == [1, 3, 1]


async def test_of_two_calls_at_once_one_is_run_and_both_are_answered(claude):
    both = {"content": to("kitchen")["content"] + to("desk")["content"], "stop_reason": "tool_use"}
    claude.script = [both]
    async with conversation(flat(), DIRECT) as talk:
        assert (await talk.say("go")).confirmations == 1
    results = claude.requests[1]["messages"][-1]["content"]
    assert [result["is_error"] for result in results] == [False, True]


async def test_thinking_goes_back_within_its_turn_and_no_further(claude):
    claude.script = [thinks("Which way?", to("kitchen"))]
    async with conversation(flat(), DIRECT) as talk:
        await talk.say("go to the kitchen")
        await talk.say("thanks")
    assert ["Which way?" in json.dumps(r) for r in claude.requests] == [False, True, False]


async def test_stop_hangs_up_on_a_request_under_way(claude):
    claude.script = [HANG]
    async with conversation(flat(), DIRECT) as talk:
        turn = asyncio.create_task(talk.say("go to the kitchen"))
        await until(claude.hanging.is_set)
        talk.runtime.dispatcher.stop("you")
        assert ((await turn).outcome, (await turn).reply) == ("stopped", "Stopped. Nothing moved.")
        await until(claude.hung_up.is_set)
        assert (await talk.say("thanks")).outcome == "failed"  # "Done." is a false claim


@pytest.mark.parametrize("when", ["driving", "asking", "declined"])
async def test_a_call_that_was_cut_short_is_still_answered(claude, when):
    claude.script = [to("kitchen"), says("You stopped me.")]
    async with conversation(flat(), DIRECT) as talk:
        dispatcher = talk.runtime.dispatcher
        talk.answer = {"driving": True, "asking": None, "declined": False}[when]
        talk.after_motion(1.0, lambda: dispatcher.stop("you"))
        going = asyncio.create_task(talk.say("go to the kitchen"))
        if when == "asking":
            await until(lambda: dispatcher.snapshot.question)
            dispatcher.stop("you")
        turn = await going
        assert turn.outcome == ("stopped" if when == "driving" else "declined")
        assert turn.model_calls == 1
        await talk.say("why was that?")
    _, call, result, told, _ = claude.requests[1]["messages"]
    assert result["content"][0]["tool_use_id"] == call["content"][0]["id"]
    assert told["content"][0]["text"] == turn.reply


async def test_tools_prompt_and_earlier_steps_come_from_the_cache(claude):
    claude.script = [calls("get_status"), says("Here."), says("Twelve volts.")]
    async with conversation(flat(), DIRECT) as talk:
        first = await talk.say("where are you?")
        second = await talk.say("how is the battery?")
    assert first.cached_tokens > 1000
    assert second.cached_tokens > 20 * second.input_tokens


@pytest.mark.parametrize("padding", [0, 1900])
async def test_memory_is_bounded_and_mostly_cached(claude, padding):
    claude.otherwise = says("Noted." + " Yes." * padding)
    async with conversation(flat(), DIRECT) as talk:
        turns = [await talk.say(f"remark {number}") for number in range(2 * MAX_TURNS)]
    histories = [request["messages"] for request in claude.requests]
    assert max(map(len, histories)) <= 2 * MAX_TURNS + 1
    assert max(len(json.dumps(history)) for history in histories) < MAX_CHARACTERS + 200
    assert histories[-1][-3]["content"][0]["text"] == f"remark {2 * MAX_TURNS - 2}"
    read_afresh = [turn for turn in turns[1:] if turn.input_tokens > 100 + 1.5 * padding]
    assert len(read_afresh) <= len(turns) / 3


async def test_a_model_that_gets_nowhere_runs_out_of_steps(claude):
    claude.otherwise = lambda _: calls("get_status")
    async with conversation(flat(), DIRECT) as talk:
        turn = await talk.say("go to the kitchen")
        assert (turn.outcome, turn.model_calls) == ("failed", MAX_STEPS + 1)
        claude.otherwise = says("Here.")
        assert (await talk.say("where are you?")).reply == "Here."


@pytest.mark.parametrize(
    ("text", "outcome", "reply"),
    [
        ("Which desk?", "clarify", "Which desk?"),
        ("CANNOT: I have no wings.", "failed", "I have no wings."),
        ("I have arrived at the desk.", "failed", "Nothing moved. The model said otherwise"),
        ("", "failed", "The model gave no answer."),
    ],
)
async def test_a_last_word_without_a_motion(claude, text, outcome, reply):
    claude.script = [says(text)]
    async with conversation(flat(), DIRECT) as talk:
        turn = await talk.say("go to the desk")
        await talk.say("why?")
    assert turn.outcome == outcome
    assert turn.reply.startswith(reply)


async def test_a_part_left_out_makes_the_turn_partial(claude):
    claude.script = [to("kitchen"), says("Done.\nLEFT OUT: the song.")]
    async with conversation(flat(), DIRECT) as talk:
        turn = await talk.say("go to the kitchen and sing")
    assert turn.outcome == "partial"
    assert turn.reply == "I arrived at the kitchen. I left out: the song."


async def test_the_arm_takes_one_decision_for_each_action_and_is_checked_apart(claude):
    claude.otherwise = arm_operator("YES")
    async with conversation(bench(Event(0.0, drop=True)), DIRECT) as talk:
        turn = await talk.say("stack the red cube on the can")
        assert talk.runtime.sim_arm.true_objects()["red cube"]["z"] == pytest.approx(
            0.075, abs=2e-3
        )
    *decisions, review = claude.requests
    scenes = [result for result in map(last_result, decisions[1:]) if result.get("moved")]
    assert (turn.outcome, turn.confirmations) == ("done", 1)
    assert len(scenes) == turn.actions > 2
    assert all(scene["objects"] for scene in scenes)
    assert any(scene["failure"] and scene["next"]["required"] for scene in scenes)
    assert turn.cached_tokens > 3 * turn.input_tokens
    (message,) = review["messages"]
    assert "tools" not in review
    assert json.loads(message["content"][0]["text"]).keys() == {"request", "final_scene"}
    claude.requests.pop()
    claude.check_schemas()


@pytest.mark.parametrize(("rejections", "outcome"), [(1, "done"), (MAX_REJECTIONS + 1, "partial")])
async def test_a_rejection_goes_back_to_the_agent_three_times_at_most(claude, rejections, outcome):
    claude.otherwise = arm_operator(*["NO. The ball is missing."] * rejections, "YES")
    async with conversation(bench(), DIRECT) as talk:
        turn = await talk.say("stack the red cube on the can")
    notes = json.dumps(claude.requests[-2]).count("rejected the result: The ball is missing.")
    assert (turn.outcome, notes) == (outcome, min(rejections, MAX_REJECTIONS))
    assert ("The ball is missing." in turn.reply) == (outcome == "partial")
    assert turn.reply.count("blue cylinder") == 1


@pytest.mark.parametrize("ending", [says("All stacked!"), 529])
async def test_a_task_that_the_model_abandons_is_closed_and_not_done(claude, ending):
    claude.script, claude.otherwise = [calls("propose_task", goals=STACKED)], ending
    async with conversation(bench(), DIRECT) as talk:
        turn = await talk.say("stack the red cube on the can")
        assert talk.runtime.dispatcher.snapshot.running is None
    assert turn.outcome == "failed"
    assert "All stacked" not in turn.reply


@pytest.mark.parametrize(
    "messages",
    [
        [("assistant", "Hello.")],
        [("user", " ")],
        [("user", "Go."), ("assistant", "Off I")],
        [("user", "Go."), ("assistant", to("desk")["content"]), ("user", "Stop.")],
        [("user", [{"type": "tool_result", "tool_use_id": "toolu_x", "content": "{}"}])],
        [("user", [{"type": "text", "text": "Go.", "cache_control": {"type": "ephemeral"}}] * 5)],
    ],
)
def test_the_stand_in_turns_down_what_the_api_does(messages):
    request = {"max_tokens": 1, "messages": [{"role": r, "content": c} for r, c in messages]}
    with pytest.raises(AssertionError):
        check_request(request)


async def test_a_turn_that_the_grammar_took_is_a_valid_part_of_the_conversation(claude):
    async with conversation(flat(), replace(DIRECT, grammar_first=True)) as talk:
        for talk.answer in (True, False):
            assert (await talk.say("turn left")).model_calls == 0
        await talk.say("compose a sonnet about it")
    (request,) = claude.requests
    assert json.dumps(request["messages"]).count("propose_move") == 2
