"""Jobs and reminders as a decider or another client asks for them."""

from dataclasses import replace
from datetime import datetime, timedelta

import pytest

from adapters.journal.reader import JournalReader, Selection
from adapters.journal.replay import replay_run
from adapters.mcp.reminder_tools import ReminderArguments, _due
from adapters.site.load import load_site
from core.agent.utterance import begin_utterance
from core.site import Event, Pause, Place, Repeat, Waypoint
from sayso import Call, Level, Reason, Reply, Session
from tests.support.agent_sites import Scripted, bench, flat
from tests.support.driving import approve_everything
from tests.support.mcp_clients import assistant_of
from tests.support.site_files import SITE, write_site

KITCHEN, DESK = {"place": "kitchen"}, {"place": "desk"}
STACK = [{"kind": "on", "object": "red cube", "support": "blue cylinder"}]


class SeesItThrough(Scripted):
    """After its calls, it takes the steps that an open task advises."""

    async def observe(self, result):
        if result.data.get("task"):
            return Call("finish_task", {"task": result.data["task"]})
        if following := result.data.get("next"):
            return Call(following["tool"], following["arguments"])
        self.results.append(result)
        return Reply(result.error or "", from_code=True)


def say(site_file, *calls, approve=lambda question: True, **more):
    """Each call is one turn. Gives the turns, the questions and the closed session."""
    asked, decider = [], SeesItThrough(*calls)

    def answer(question):
        asked.append(question.text)
        return approve(question)

    with Session(site_file, approve=answer, decider=decider, **more) as session:
        return [session.say("do as I said") for _ in calls], asked, session


def job(**arguments):
    return Call("propose_job", arguments)


def with_charger(*events):
    site_file = flat(*events)
    floor = site_file.site.floor
    places = (
        *floor.places,
        Place("far dock", 5, 3.4, charger=True),
        Place("dock", 1, 2, charger=True),
    )
    return replace(site_file, site=replace(site_file.site, floor=replace(floor, places=places)))


def both(*events):
    site_file = flat(*events)
    return replace(site_file, site=replace(site_file.site, table=bench().site.table))


def test_coming_back_is_to_where_the_job_began_and_every_decision_replays():
    turns, _, session = say(flat(), job(steps=[KITCHEN]), job(steps=[DESK, {"start": True}]))
    assert turns[1].reply == "I visited the desk and arrived at the kitchen."
    assert (turns[1].outcome, turns[1].confirmations) == ("done", 1)
    assert session.runtime.sim_base.true_pose.distance_to(2.5, 2.0) < 0.07
    reader = JournalReader()
    assert [each.differs for each in replay_run(reader, 1)] == [False] * 7
    reader.close()


def test_a_tour_takes_the_nearest_first_and_names_what_it_leaves_out():
    [turn], [question], _ = say(
        with_charger(), job(every_place=True, nearest_first=True, skip=["dock"])
    )
    assert "Drive to the kitchen, then the desk, then the far dock?" in question
    assert "Leaves out the treadmill, which I cannot reach." in question
    assert turn.reply.endswith("the far dock. I left out the treadmill, which I cannot reach.")


def test_a_low_battery_ends_the_job_and_offers_the_nearest_charger():
    site_file = with_charger(Event(at=3, battery_v=11.2))
    [turn], asked, _ = say(site_file, job(steps=[KITCHEN, DESK], times=9))
    assert asked[1].startswith("SIMULATED base: Drive to the dock?")
    assert turn.reply == "I ended the job: the battery is low. I arrived at the dock."
    assert (turn.outcome, turn.confirmations) == ("partial", 2)


def test_a_trip_and_the_arms_task_take_one_yes():
    [turn], [question], session = say(both(), job(steps=[KITCHEN], goals=STACK))
    assert "Then the SIMULATED arm: Put the red cube on the blue cylinder?" in question
    assert turn.reply.startswith("I arrived at the kitchen. Done: ")
    assert (turn.outcome, turn.confirmations, turn.actions) == ("done", 1, 2)
    assert session.runtime.sim_arm.true_objects()["red cube"]["z"] > 0.07


def test_the_arm_does_not_begin_after_a_trip_that_was_cut_short():
    [turn], _, _ = say(both(Event(at=1, silence="laser")), job(steps=[KITCHEN], goals=STACK))
    assert (turn.outcome, turn.actions) == ("stopped", 0)
    assert turn.reply.endswith("The arm has not begun.")


def test_the_base_does_not_begin_if_the_arms_part_is_refused():
    def no_arm(situation: "ArmSituation", sweeps):  # noqa: F821
        yield Reason("no_arm", Level.STOP, "the arm is off")

    [turn], asked, _ = say(both(), job(steps=[KITCHEN], goals=STACK), rules=[no_arm])
    assert (turn.outcome, turn.reply, asked) == ("refused", "I can't: the arm is off.", [])


def test_a_job_is_saved_as_a_routine_and_proposed_again(tmp_path):
    path = write_site(tmp_path, SITE + "simulation: {start: {x: 1.0, y: 3.0}}\n")
    steps = [{"x": 1.5, "y": 3.0, "yaw": 1.0}, {"x": 1.0, "y": 3.0}]
    _, asked, _ = say(
        load_site(path),
        job(steps=steps, wait=1, times=2, then=[{"wait": 2}]),
        Call("remember", {"what": "trip", "name": "night round"}),
    )
    *_, routine = load_site(path).site.routines
    round_ = (Waypoint(1.5, 3, 1), Pause(1), Waypoint(1, 3), Pause(1))
    assert routine.stops == (*round_, Repeat(times=2), Pause(2))
    _, again, _ = say(
        load_site(path),
        Call("propose_move", {"routine": "Night round"}),
        job(steps=[{"routine": "night round"}], seconds=300),
        approve=lambda question: False,
    )
    assert again[0].split("?")[0] == asked[0].split("?")[0]
    assert "for 5 minutes, waiting 1 second at each, then wait 2 seconds?" in again[1]
    reader = JournalReader()
    *_, last = reader.entries(Selection(2, kinds=("decision",)))
    assert reader.decision(last.id)[0].routines[-1] == routine
    reader.close()


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({}, "either steps or every_place"),
        ({"steps": [{"place": "desk", "wait": 3}]}, "give one of"),
        ({"steps": [{"x": 3}]}, "x and y go together"),
        ({"steps": [{"turn": 1, "yaw": 1}]}, "yaw goes with"),
        ({"steps": [DESK], "times": 2, "seconds": 60}, "not both"),
        ({"steps": [DESK], "seconds": 50_000}, "43200"),
        ({"steps": [{"place": "attic"}]}, "Known: "),
        ({"steps": [DESK, {"turn": 1}], "nearest_first": True}, "Only places"),
        ({"steps": [DESK], "goals": STACK}, "no arm"),
    ],
)
def test_a_faulty_job_gets_an_error_that_says_why(arguments, words):
    [turn], asked, _ = say(flat(), job(**arguments))
    assert words in turn.reply
    assert not asked


def test_another_client_runs_a_job_but_has_no_reminders(runtime):
    approve_everything(runtime.dispatcher)
    with assistant_of(runtime, "http") as assistant:
        tools = assistant.tools()
        assert "set_reminder" not in tools
        assert "goals" not in tools["propose_job"].input_schema["properties"]  # it has no arm
        offer = assistant.call("propose_job", steps=[{"forward": 0.3}, {"wait": 2}], times=2)
        assert assistant.call("confirm_move", token=offer["token"])["status"] == "started"
        assistant.call("wait", seconds=1)
        assert assistant.call("get_status")["base"]["job"].startswith("Round 1 of 2: drive")
        assert assistant.call("wait", seconds=60)["ending"]["text"] == "I did 2 rounds."


def test_a_reminder_moves_nothing_and_falls_due_as_a_new_command():
    decider = SeesItThrough(Call("set_reminder", {"command": "stop", "seconds": 600}))
    with Session(flat(), approve=lambda question: True, decider=decider) as session:
        turn, runtime = session.say("later"), session.runtime
        assert (turn.confirmations, turn.motion_s, runtime.due_reminder()) == (0, 0, None)
        assert len(session.status().reminders) == 1
        now = datetime.now().astimezone()
        assert runtime.reminders.take_due(now + timedelta(seconds=500)) is None
        due = runtime.reminders.take_due(now + timedelta(seconds=601))
        session.hear(begin_utterance(runtime.dispatcher, "reminder", due.command))
        assert (runtime.dispatcher.stops, session.status().reminders) == (0, [])


@pytest.mark.parametrize(
    ("at", "due"),
    [
        ("6:00", "01 18:00"),
        ("11:30", "01 11:30"),
        ("9:00", "01 21:00"),
        ("06:00", "02 06:00"),
        ("6:00 am", "02 06:00"),
        ("12:00 am", "02 00:00"),
        ("12:00", "01 12:00"),
        ("0:15", "02 00:15"),
        ("18:00", "01 18:00"),
        ("10:30pm", "01 22:30"),
    ],
)
def test_a_time_of_day_is_the_next_one(at, due):
    found = _due(ReminderArguments(command="go", at=at), datetime(2027, 3, 1, 9, 0, 30))
    assert f"{found:%d %H:%M}" == due
