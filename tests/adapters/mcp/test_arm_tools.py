"""The arm's tools, through the SDK's client."""

import asyncio

import pytest
from mcp import Client

from tests.support.arm_rig import BLUE, GREEN, RED

STACK = {"kind": "on", "object": RED, "support": BLUE}


@pytest.fixture
def rig(arm_rig):
    return arm_rig()


@pytest.fixture
def call(rig):
    """A tool's structured result, or its error's text."""
    server = rig.runtime.mcp_server(outside=False)

    async def call(tool, arguments):
        async with Client(server) as client:
            result = await client.call_tool(tool, arguments)
        return result.content[0].text if result.is_error else result.structured_content

    return lambda tool, **arguments: asyncio.run(call(tool, arguments))


def begin(call, *goals):
    return call("confirm_move", token=call("propose_task", goals=goals)["token"])["task"]


def follow(call, result):
    while (step := result["next"]) and step["tool"] != "propose_task":
        result = call(step["tool"], **step["arguments"])
    return result


def test_a_task_from_proposal_to_its_measured_end(call):
    task = begin(call, {"kind": "stack", "objects": [BLUE, RED]})
    assert call("propose_task", goals=[STACK])["verdict"] == "busy"
    picked = call("arm_action", task=task, action="pick", object=RED, why="It goes on top.")
    assert (picked["status"], picked["holding"], picked["outcome"]) == ("ok", RED, None)
    assert call("get_status")["arm"]["task_open"]
    result = follow(call, picked)
    assert result["outcome"] == "done"
    assert [(goal["goal"], goal["holds"]) for goal in result["goals"]] == [(STACK, True)]
    supports = {one["name"]: one["support"] for one in call("get_scene")["objects"]}
    assert supports == {RED: BLUE, GREEN: "table", BLUE: "table"}
    again = call("propose_task", goals=[STACK])
    assert (again["already_done"], again["token"]) == (True, None)


def test_a_replan_names_the_next_proposal(rig, call):
    task = begin(call, STACK)
    rig.arm.push(GREEN, 0.44, 0.12)
    step = follow(call, call("finish_task", task=task))["next"]
    assert (step["tool"], step["arguments"]) == ("propose_task", {"goals": [STACK]})


def test_bad_arguments_are_errors_that_say_what_is_wrong(rig, call):
    task = begin(call, STACK)
    for arguments, told in (
        ({"action": "pick"}, "pick needs object"),
        ({"action": "pick", "object": RED, "z": 0.1}, "does not take z"),
        ({"action": "pick", "object": "teapot"}, "Known: red cube"),
        ({"action": "place", "x": 0.4}, "either on, or x and y"),
        ({"action": "place", "on": BLUE, "x": 0.4, "y": 0.0}, "either on, or x and y"),
        ({"action": "move", "x": "NaN", "y": 0.0, "z": 0.2}, "Bad arguments"),
        ({"action": "throw"}, "Bad arguments"),
    ):
        assert told in call("arm_action", task=task, **arguments)
    assert "No task is open" in call("finish_task", task="guess")
    assert rig.operator.view.actions == 0
    call("stop")
    assert "Bad arguments" in call("propose_task", goals=[{**STACK, "force": True}])
    assert "Bad arguments" in call("propose_task", goals=[])


def test_a_request_that_comes_to_no_goal_gets_a_sentence(call):
    result = call("propose_task", goals=[{"kind": "unstack"}])
    assert result["text"] == "Nothing needs to move: the table is already as you asked."
