"""Schemas that any client takes, and arguments as clients and small models send them."""

import json
import re
from contextlib import closing
from pathlib import Path
from typing import get_args

import pytest
from hypothesis import given
from hypothesis import strategies as st
from jsonschema import Draft202012Validator

from adapters.mcp.arm_tools import ProposeArguments
from adapters.mcp.flat_schema import decoded, flattened
from adapters.mcp.stdio_bridge import StdioBridge
from adapters.site.load import load_site
from app.runtime import DEMO_SITE, Runtime
from core.tabletop.goals import Goal
from tests.support.mcp_clients import assistant_of

KINDS = {kind.model_fields["kind"].default: kind for kind in get_args(get_args(Goal)[0])}
TASK = flattened(ProposeArguments.model_json_schema())
SAMPLES = {
    **dict.fromkeys(["object", "support", "reference", "first", "second", "place", "name"], "7"),
    **dict.fromkeys(["x", "y", "z", "dx", "dy", "dz", "seconds", "distance", "spacing"], 0.5),
    "objects": ["red cube", "101"],
    "state": "open",
    "side": "front_left",
    "direction": "left",
    "pattern": "grid",
    "columns": 2,
    "any_order": True,
}
GOALS = [
    {"kind": name} | {field: SAMPLES[field] for field in kind.model_fields if field != "kind"}
    for name, kind in KINDS.items()
]


@pytest.fixture(scope="module")
def demo():
    with (
        closing(Runtime(load_site(DEMO_SITE))) as runtime,
        assistant_of(runtime, "in process") as assistant,
    ):
        yield assistant


def test_every_tool_has_a_flat_and_valid_schema(demo):
    for tool in demo.tools().values():
        Draft202012Validator.check_schema(tool.input_schema)
        text = json.dumps(tool.input_schema)
        assert not re.search(r'"(\$ref|\$defs|anyOf|oneOf|allOf|discriminator|const)"', text)
        assert all("type" in each for each in tool.input_schema["properties"].values())


@pytest.mark.anyio
async def test_the_bridge_offers_what_an_outside_client_gets_with_both_robots():
    with closing(Runtime(load_site(DEMO_SITE))) as runtime:
        assert await StdioBridge().list_tools() == await runtime.mcp_server(True).list_tools()


def test_a_goal_needs_its_kind_and_each_kind_is_described():
    goal, validator = TASK["properties"]["goals"]["items"], Draft202012Validator(TASK)
    validator.validate({"goals": [*GOALS, {"kind": "side", "objects": ["a"], "side": "other"}]})
    assert not validator.is_valid({"goals": [{"object": "red cube", "support": "can"}]})
    assert not validator.is_valid({"goals": [{"kind": "held", "thing": "red cube"}]})
    assert goal["properties"]["kind"] == {"type": "string", "enum": list(KINDS)}
    assert "beside(object, reference, direction?, distance?): The object" in goal["description"]


def test_the_docs_give_the_fields_of_every_goal():
    page = (Path(__file__).parents[3] / "docs/mcp.md").read_text(encoding="utf-8")
    rows = [line.split("|") for line in page.partition("## Goals")[2].splitlines()]
    cells = [[re.findall(r"`(\w+)`", cell) for cell in row[1:4]] for row in rows if len(row) > 4]
    assert cells[2:] == [
        [
            [name],
            [f for f, field in kind.model_fields.items() if field.is_required()],
            [f for f, field in kind.model_fields.items() if not field.is_required()][1:],
        ]
        for name, kind in KINDS.items()
    ]


@given(st.lists(st.sampled_from(GOALS), min_size=1, max_size=3), st.randoms())
def test_any_part_may_arrive_as_a_json_string(goals, random):
    def packed(value):
        if isinstance(value, dict):
            value = {key: packed(each) for key, each in value.items()}
        elif isinstance(value, list):
            value = [packed(each) for each in value]
        return value if isinstance(value, str) or random.random() < 0.5 else json.dumps(value)

    assert decoded({"goals": packed(goals)}, TASK) == {"goals": goals}


def test_loose_arguments_make_the_same_proposals(demo):
    loose = demo.call("propose_move", forward="0.3", slow="true", via=None, avoid="[]")
    assert loose["text"] == demo.call("propose_move", forward=0.3, slow=True)["text"]
    goals = json.dumps([{"kind": "hand_by", "dz": "0.05", "object": None}])
    assert demo.call("propose_task", goals=goals)["token"]
    assert "101" in demo.error("propose_move", place=101)


@pytest.mark.parametrize("bad", ["NaN", "nan", "Infinity", "-inf", "1e999", "null", "", None, [1]])
def test_what_is_no_finite_number_stays_an_error(demo, bad):
    assert "Bad arguments" in demo.error("propose_move", forward=bad)
    goals = [{"kind": "hand_by", "dx": bad, "dz": 0.05}]
    assert "dx" in demo.error("propose_task", goals=json.dumps(goals))


@pytest.mark.parametrize("extra", [{"approved": None}, {"approved": "true"}, {"object": "cube"}])
def test_an_unknown_argument_stays_an_error_at_any_depth(demo, extra):
    assert "Extra inputs" in demo.error("propose_move", turn="1", **extra)
    assert "Extra inputs" in demo.error("propose_task", goals=[{"kind": "put_down", **extra}])
