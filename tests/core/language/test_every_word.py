"""Words that must be neither dropped nor bent: limits, exceptions, corrections, descriptions."""

import asyncio
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.talking import conversation
from core.agent.decider import Call
from core.site import Place, Table, TableObject, Zone
from tests.support.agent_sites import Scripted, bench, flat, metres_from, until
from tests.support.offline_talk import BENCH, HOUSE, Talk, cases, places_named

# A row of yellows at the back, a square at the front right, a pair at the front left, a loner.
CROWD = Table(
    tuple(
        TableObject(f"{color} {number}", "cube", color, x, y)
        for color, spots in {
            "yellow": [(0.34, -0.3), (0.34, -0.2), (0.34, -0.1)],
            "blue": [(0.62, -0.28), (0.54, 0.18)],
            "red": [(0.62, -0.18), (0.64, 0.18), (0.64, 0.28)],
            "green": [(0.48, 0.0), (0.54, 0.28)],
        }.items()
        for number, (x, y) in enumerate(spots, 1)
    ),
    (Place("tray", 0.36, 0.33),),
)

OBEYED = """
go to the kitchen at 0.1 metres per second => kitchen speed 0.1
go to the bedroom but avoid the living room => bedroom avoid living room
go to the kitchen and the bedroom, skip the kitchen => bedroom
go to the kitchen / put the red cube on the green cube / undo that => put_back
go forward too meters => forward 2
"""

DECLINED = """
go to the charger in reverse => can't drive to a place in reverse
where is the fridge / come here => Where is "here"?
keep out of the living room => add a forbidden zone
stack the cubes / make it taller => I can't
build a pyramid => I can't
make the letter L => I can't
rotate the red cube 45 degrees => I can't
"""

WHILE_A_QUESTION_IS_OPEN = """
go to the kitchen / no, the fridge => fridge
go slowly to the kitchen and the bedroom / no, the fridge => kitchen+fridge slow
go to the kitchen / but avoid the lounge => kitchen avoid living room
put the red cube on the tray / no, the blue one => at_place blue cylinder tray
"""

DESCRIBED = """
There are two green cubes. Take the one on the left => held green 1
pick up the blue cube closest to me => held blue 1
take the nearest green cube / to you => held green 1
align the left green cube with the left blue one => at green 1 0.62 0
pick up the middle one of the three yellow cubes => held yellow 2
pick up the red cube second closest to the tray => held red 2
There is a group of four cubes. Take the only green one in that group => held green 2
pick up the one that stands alone => held green 1
take red 1 and slide it so it touches the east side of green 1 => beside red 1 green 1 right 0.005
find the leftmost red cube, lift it, placing it squarely on top of green 1 => on red 1 green 1
pick up the red cube that has a blue one to its left => held red 1
pick up the cube to the left of the leftmost red cube => held blue 1
pick up the leftmost yellow, no sorry, the rightmost yellow => held yellow 3
third yellow from the left, onto the lone green => on yellow 3 green 1
put the yellow ones on the tray except the middle one => at_place yellow 1+yellow 3 tray
the green cubes, I mean the one closer to me, put it on the tray => at_place green 2 tray
"""


@pytest.mark.parametrize(("said", "proposed"), cases(OBEYED))
def test_what_is_stated_is_proposed(said, proposed):
    assert Talk(HOUSE, BENCH).say(*said).asked == proposed


@pytest.mark.parametrize(("said", "words"), cases(DECLINED))
def test_what_cannot_be_done_is_not_proposed_and_the_reply_says_why(said, words):
    heard = Talk(HOUSE, BENCH).say(*said)
    assert heard.asked == ""
    assert words in heard.text


@pytest.mark.parametrize(("said", "proposed"), cases(WHILE_A_QUESTION_IS_OPEN))
def test_a_correction_changes_the_open_proposal(said, proposed):
    assert Talk(HOUSE, BENCH, approves=False).say(*said).asked == proposed


@pytest.mark.parametrize(("said", "proposed"), cases(DESCRIBED))
def test_descriptions_compose(said, proposed):
    assert Talk(table=CROWD).say(*said).asked == proposed


def test_nearest_is_asked_about_where_the_two_viewpoints_differ():
    heard = Talk(table=CROWD).say("take the nearest green cube")
    assert (heard.asked, heard.text) == ("", "Which one do you mean: green 1 or green 2?")


@pytest.mark.parametrize("name", ["rack 11-2", "rack 1-12"])
def test_an_exact_name_wins(name):
    assert Talk(places_named("rack 11-2", "rack 1-12")).say(f"go to {name}").asked == name


@pytest.mark.anyio
async def test_the_base_keeps_to_a_speed_and_away_from_a_place():
    async with conversation(flat()) as talk:
        turn = await talk.say("go to x 4, y 2 at 0.3 metres per second but avoid the kitchen")
        track = np.array(talk.runtime.sim_base.track)
    assert turn.outcome == "done"
    assert np.hypot(track[:, 1] - 2.5, track[:, 2] - 2.0).min() > 0.5
    assert (np.hypot(*np.diff(track[:, 1:3], axis=0).T) / np.diff(track[:, 0])).max() < 0.31


@pytest.mark.anyio
async def test_a_typed_agreement_or_a_what_keeps_the_question_and_a_correction_changes_it():
    async with conversation(flat()) as talk:
        talk.answer, dispatcher = None, talk.runtime.dispatcher
        first = asyncio.create_task(talk.say("go to the kitchen"))
        await until(lambda: dispatcher.snapshot.question)
        question = dispatcher.snapshot.question.id
        for text in ("yes that's right", "correct", "yes do that", "what?"):
            await talk.say(text)
            assert dispatcher.snapshot.question.id == question
        talk.answer = True
        assert (await talk.say("no, the desk")).outcome == "done"
        assert (await first).outcome == "declined"
        assert metres_from(talk, 2.5, 3.0) < 0.1


@pytest.mark.anyio
async def test_a_trip_is_remembered_whole_though_each_stop_was_its_own_question():
    stops = ["kitchen", "desk", "kitchen"]
    decider = Scripted(*(Call("propose_move", {"place": stop}) for stop in stops))
    async with conversation(flat(), decider=decider) as talk:
        assert (await talk.say("do the round")).confirmations == 3
        assert [stop.place.name for stop in talk.runtime.navigator.last_visit.destinations] == stops


@pytest.mark.anyio
async def test_a_zone_is_something_to_put_things_next_to():
    mug = Zone("mug", ((0.62, -0.42), (0.74, -0.42), (0.74, -0.3), (0.62, -0.3)), height=0.25)
    file = bench()
    file = replace(file, site=replace(file.site, table=replace(file.site.table, zones=(mug,))))
    async with conversation(file) as talk:
        turn = await talk.say("put the red cube next to the mug")
        cube = talk.runtime.sim_arm.true_objects()["red cube"]
    assert turn.outcome == "done"
    assert np.hypot(cube["x"] - 0.68, cube["y"] + 0.36) < 0.2
