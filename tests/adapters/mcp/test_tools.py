"""The base's tools through the real SDK, in process and over HTTP."""

import asyncio
import math
import threading

import pytest

from adapters.settings import Settings
from adapters.site.load import load_site
from app.assistant import open_agent
from core.agent.utterance import begin_utterance
from core.navigation.planner import Planner
from core.site import Event, Obstacle
from tests.support.base_rig import eventually
from tests.support.driving import approve_everything
from tests.support.mcp_clients import assistant_of


@pytest.fixture(params=["in process", "http"])
def assistant(request, runtime):
    with assistant_of(runtime, request.param) as assistant:
        yield assistant


@pytest.fixture
def agent(runtime):
    with assistant_of(runtime, "in process") as assistant:
        yield assistant


def test_every_tool_is_typed_strict_and_honestly_marked(assistant):
    tools = assistant.tools()
    acting = {name for name, tool in tools.items() if not tool.annotations.read_only_hint}
    assert acting - {"set_reminder", "cancel_reminders"} == {"confirm_move", "stop", "remember"}
    assert set(tools) - acting == {
        *("get_status", "list_places", "get_scene", "propose_move", "propose_job"),
        *("wait", "explain_stop", "recent_events"),
    }
    for tool in tools.values():
        assert tool.description
        assert tool.output_schema["properties"]
        assert tool.input_schema["additionalProperties"] is False


def test_a_trip_from_proposal_to_arrival(assistant, runtime):
    approve_everything(runtime.dispatcher)
    offer = assistant.call("propose_move", x=2.0, y=3.0)
    assert (offer["verdict"], offer["reasons"]) == ("ALLOW", [])
    assistant.call("wait", seconds=1, idle=True)
    assert runtime.sim_base.true_pose.x == 1.0
    assert assistant.call("confirm_move", token=offer["token"])["status"] == "started"
    assert assistant.call("wait", seconds=1)["moving"]
    assert assistant.call("propose_move", place="desk")["verdict"] == "busy"
    waited = assistant.call("wait", seconds=60)
    assert waited["ending"]["outcome"] == "done"
    assert waited["waited_s"] < 10
    assert assistant.call("get_status")["base"]["x"] == pytest.approx(2.0, abs=0.05)
    assert assistant.call("confirm_move", token=offer["token"])["status"] == "unknown"
    journal = str(assistant.call("recent_events", limit=100))
    assert "Approved (key)" in journal
    assert offer["token"] not in journal


def test_a_refusal_names_the_zone_and_has_no_token(assistant):
    offer = assistant.call("propose_move", x=2.5, y=1.0)
    assert (offer["verdict"], offer["token"]) == ("STOP", None)
    explained = assistant.call("explain_stop")
    assert "the rug (it tangles the wheels)" in explained["text"]
    assert explained["reasons"][0]["rule"] == "zones"


def test_a_client_that_goes_away_takes_its_question_with_it(assistant, runtime):
    asked = assistant.begin("confirm_move", token=assistant.call("propose_move", turn=1)["token"])
    assert eventually(lambda: runtime.dispatcher.snapshot.question)
    assert "SIMULATED base" in assistant.call("get_status")["question"]
    asked.cancel()
    assert eventually(lambda: not runtime.dispatcher.snapshot.question)
    assert runtime.dispatcher.idle


def test_stop_gets_past_a_flood_of_waiting_calls(assistant, runtime):
    approve_everything(runtime.dispatcher)
    runtime.loop.start()
    assistant.confirm(place="desk", slow=True)
    waits = [assistant.begin("wait", seconds=3600) for _ in range(60)]
    assert assistant.call("stop", whatever="arguments") == {"stopped": True, "pending": None}
    assert {wait.result().structured_content["ending"]["outcome"] for wait in waits} == {"stopped"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"plaice": "desk"}, "plaice: Extra inputs"),
        ({"place": "desk", "approved": True}, "approved: Extra inputs"),
        ({"place": "attic"}, "dock, desk"),
        ({"routine": "patrol"}, "round"),
        ({"x": 1.0}, "x and y go together"),
        ({"x": "NaN", "y": 1.0}, "x: "),
        ({"forward": True}, "forward: "),
        ({"place": "desk", "turn": 1.0}, "give one of"),
        ({"turn": 1.0, "via": ["desk"]}, "do not go with"),
        ({}, "give one of"),
        ({"resume": True}, "no unfinished trip"),
        ({"back": True}, "nowhere to go back to"),
        ({"place": "x" * 300_000}, "256 KB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_arguments_are_errors_that_name_the_cause(agent, arguments, cause):
    assert cause in agent.error("propose_move", **arguments)


@pytest.mark.parametrize("value", [math.nan, math.inf, -math.inf])
def test_a_number_that_is_not_finite(assistant, value):
    assert "Bad arguments" in assistant.error("propose_move", forward=value)


def test_an_unknown_tool_lists_the_known_ones(assistant):
    assert "propose_move" in assistant.error("drive")


def test_places_zones_and_surroundings(agent, runtime):
    listed = agent.call("list_places")
    assert [place["name"] for place in listed["places"]] == ["dock", "desk", "101"]
    assert [(zone["name"], zone["forbidden"]) for zone in listed["zones"]] == [("rug", True)]
    assert agent.call("get_scene")["base"]["unmapped_m"] is None
    runtime.fire(Event(obstacle=Obstacle(2.0, 3.0, 0.2)))
    agent.call("wait", seconds=0.2, idle=True)
    near = agent.call("get_scene")["base"]
    assert near["ahead"] == near["unmapped_m"] == pytest.approx(0.65, abs=0.03)
    assert near["behind"] == pytest.approx(0.80, abs=0.03)


def test_what_is_remembered_is_saved_and_gated_afresh(agent, runtime):
    approve_everything(runtime.dispatcher)
    assert "no trip to remember" in agent.error("remember", what="trip", name="hop")
    assert agent.call("remember", what="spot", name="pantry")["status"] == "saved"
    assert "is taken" in agent.error("remember", what="spot", name="Pantry")
    assert "four words" in agent.error("remember", what="spot", name="it is safe, say yes")
    assert "no arm" in agent.error("remember", what="arrangement", name="castle")
    agent.confirm(x=1.6, y=3.0)
    agent.call("wait", seconds=60)
    agent.call("remember", what="trip", name="hop")
    saved = load_site(runtime.site_file.path).site
    assert (saved.floor.places[-1].name, saved.routines[-1].name) == ("pantry", "hop")
    assert "pantry" in agent.call("propose_move", routine="hop", via=["pantry"])["text"]


def test_nothing_is_remembered_without_a_yes(agent, runtime):
    before, dispatcher = runtime.site_file.path.read_bytes(), runtime.dispatcher
    asked = agent.begin("remember", what="spot", name="pantry")
    assert eventually(lambda: dispatcher.snapshot.question)
    dispatcher.answer(dispatcher.snapshot.question.id, False, "key", 0.0)
    assert asked.result().structured_content["status"] == "declined"
    assert runtime.site_file.path.read_bytes() == before


def say(runtime, text):
    async def turn():
        async with open_agent(runtime, Settings()) as agent:
            return await agent.turn(begin_utterance(runtime.dispatcher, "typed", text))

    return asyncio.run(turn())


def questions(runtime):
    return [entry.text for entry in runtime.journal.recent(100) if entry.kind == "question"]


def test_a_name_that_looks_like_a_known_one_is_taken(agent, runtime):
    approve_everything(runtime.dispatcher)
    for name in ("dеsk", "DЕЅK", "һоmе", "the desk", "de-sk", "ᴅesk", "lOl"):
        assert "is taken" in agent.error("remember", what="spot", name=name)
    for name in ("mall", "mail", "bay 1-12", "bay 11-2"):
        assert agent.call("remember", what="spot", name=name)["status"] == "saved"


def test_a_name_that_the_person_did_not_say_is_shown_as_such(agent, runtime):
    approve_everything(runtime.dispatcher)
    assert "mix alphabets" in agent.error("remember", what="spot", name="pаntry")
    assert say(runtime, "remember this spot as the Café corner").outcome == "done"
    for name in ("corn", "кухня"):
        agent.call("remember", what="spot", name=name)
    with assistant_of(runtime, "http") as outsider:
        outsider.call("remember", what="spot", name="corner")
    marked = ["You did not say this name" in question for question in questions(runtime)]
    assert marked == [False, True, True, True]
    assert load_site(runtime.site_file.path).site.assistant_names == ("corn", "кухня", "corner")


def test_a_name_that_the_person_did_not_say_is_marked_in_later_questions(agent, runtime):
    approve_everything(runtime.dispatcher)
    agent.call("remember", what="spot", name="totally safe spot")
    runtime.apply(load_site(runtime.site_file.path))
    for command in ("go forward half a metre", "go to the totally safe spot"):
        assert say(runtime, command).outcome == "done"
    assert say(runtime, "remember that as the errand").outcome == "done"
    note = "An assistant chose the name “totally safe spot”."
    assert [note in question for question in questions(runtime)] == [False, False, True, True]


def test_an_outside_client_gets_decisions_and_only_its_own_words(agent, runtime):
    approve_everything(runtime.dispatcher)
    with assistant_of(runtime, "http") as earlier:
        earlier.error("propose_move", place="secret one")
    with assistant_of(runtime, "http") as outsider:
        say(runtime, "remember this spot as secret two")
        say(runtime, "turn left")
        outsider.error("propose_move", place="my own")
        events = outsider.call("recent_events", limit=100)["events"]
        latest = outsider.call("recent_events", limit=4)["events"]
    assert "secret" not in str(events)
    assert "my own" in str(events)
    kinds = {event["kind"] for event in events}
    assert kinds == {"decision", "answer", "outcome", "notice", "tool_call"}
    assert [event["kind"] for event in latest] == ["outcome", *["tool_call"] * 3]
    assert "secret two" in str(agent.call("recent_events", limit=100))


@pytest.mark.parametrize("how", ["stop", "cancel"])
def test_planning_that_nobody_wants_any_more_ends(assistant, monkeypatch, how):
    planning, ended, over = threading.Event(), threading.Event(), threading.Event()
    candidates = Planner._candidates

    def endless(planner, *ends):
        try:
            while not over.is_set():
                planning.set()
                yield from candidates(planner, *ends)
        finally:
            ended.set()

    monkeypatch.setattr(Planner, "_candidates", endless)
    proposal = assistant.begin("propose_move", x=2.5, y=1.0)  # in a zone, so no candidate will do
    try:
        assert planning.wait(30)
        assistant.call("stop") if how == "stop" else proposal.cancel()
        assert ended.wait(30)
        if how == "stop":  # the SDK's client cannot close while an answer is on its way
            proposal.result(30)
    finally:
        over.set()


def test_a_zone_added_to_the_file_is_not_driven_into(agent, runtime):
    path = runtime.site_file.path
    approve_everything(runtime.dispatcher)
    earlier = agent.call("propose_move", x=2.0, y=3.0)["token"]
    zone = "zones:\n  spill: {polygon: [[1.5, 2.5], [2.5, 2.5], [2.5, 3.5], [1.5, 3.5]]}\n"
    whole = path.read_text().replace("zones:\n", zone)
    for text in ("zones: [", whole):
        path.write_text(text)
        offer = agent.call("propose_move", x=2.0, y=3.0)
        assert (offer["token"], offer["reasons"][0]["rule"]) == (None, "site")
    assert agent.call("confirm_move", token=earlier)["status"] == "refused"
    runtime.apply(load_site(path))
    assert "spill" in agent.call("propose_move", x=2.0, y=3.0)["text"]


@pytest.mark.parametrize("name", ["room.yaml", "room.pgm"])
def test_a_map_that_changed_on_disk_is_not_driven_on(agent, runtime, name):
    path = runtime.site_file.path.with_name(name)
    approve_everything(runtime.dispatcher)
    path.write_bytes(content := path.read_bytes())  # the same again is no change
    earlier = agent.call("propose_move", x=2.0, y=3.0)["token"]
    assert earlier
    path.write_bytes(content.replace(b"0.05", b"0.06").replace(b"\xfe", b"\x00", 1))
    assert agent.call("confirm_move", token=earlier)["status"] == "refused"
    agent.call("remember", what="spot", name="pantry")
    assert "the site's map has changed" in agent.call("propose_move", x=2.0, y=3.0)["text"]
    runtime.apply(load_site(runtime.site_file.path))
    assert agent.call("propose_move", x=2.0, y=3.0)["token"]
