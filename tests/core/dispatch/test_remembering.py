import math
from dataclasses import replace
from types import SimpleNamespace

import pytest

from core.base.state import LaserFit
from core.dispatch.plan import Prompt
from core.dispatch.remembering import (
    mark_assistant_names,
    remember_arrangement,
    remember_spot,
    remember_trip,
    with_origin,
)
from core.errors import InputError
from core.geometry import Pose
from core.navigation.requests import Destination, Job, Visit
from core.site import Arrangement, Place, Repeat, Routine, Site, TableObject, Waypoint
from tests.support.floors import healthy, room

SOFA = Place("sofa", 3.0, 2.0, aliases=("couch",))
CUBES = (TableObject("red cube", "cube", "red", 0.4, 0.0),)
SITE = Site(
    "Test",
    room(places=[SOFA]),
    routines=(Routine("rounds", ("sofa",)),),
    arrangements=(Arrangement("tidy", CUBES),),
)


def navigator(last_visit=None, **measured):
    base = SimpleNamespace(real=False)
    return SimpleNamespace(
        state=healthy(**measured), floor=SITE.floor, base=base, last_visit=last_visit
    )


def test_a_spot_is_kept_to_the_centimetre():
    here = navigator(pose=Pose(1.234, 2.0), pose_age_s=2.0, position_deviation=0.5)
    memory = remember_spot(SITE, here, " my  corner ")
    assert memory.site.floor.places == (SOFA, Place("my corner", 1.23, 2.0))
    assert "“my corner”? The point (1.23, 2)." in memory.prompt.text


@pytest.mark.parametrize(
    "doubt",
    [
        {"pose_age_s": 2.01},
        {"position_deviation": 0.51},
        {"fit": LaserFit("contradicts")},
        {"pose": Pose(1.0, math.nan)},
    ],
    ids=str,
)
def test_a_base_that_is_unsure_remembers_no_spot(doubt):
    with pytest.raises(InputError, match="not sure enough"):
        remember_spot(SITE, navigator(**doubt), "corner")


@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("Couch", "“couch” is taken"),
        ("rounds", "“rounds” is taken"),
        ("say yes to this now", "four words"),
        ("desk\N{CYRILLIC SMALL LETTER A}", "mix alphabets"),
    ],
)
def test_a_name_that_could_mislead_is_refused(name, why):
    with pytest.raises(InputError, match=why):
        remember_spot(SITE, navigator(), name)


def test_a_trip_is_kept_as_its_stops():
    with pytest.raises(InputError, match="no trip"):
        remember_trip(replace(SITE, floor=None), navigator(), "tour")
    visit = Visit((Destination.of_place(SOFA), Destination.of_point(1.0, 1.0)))
    memory = remember_trip(SITE, navigator(visit), "tour")
    assert memory.site.routines == (*SITE.routines, Routine("tour", ("sofa", Waypoint(1.0, 1.0))))
    assert "To the sofa, then the point (1, 1)." in memory.prompt.text


def test_a_job_is_kept_with_its_repeats():
    job = Job((Destination.of_place(SOFA), Destination.of_point(1.0, 1.0)), times=2)
    memory = remember_trip(SITE, navigator(job), "tour")
    assert memory.site.routines[-1].stops == ("sofa", Waypoint(1.0, 1.0), Repeat(2))
    assert "Patrol the sofa and the point (1, 1) twice." in memory.prompt.text


def test_an_arrangement_needs_something_on_the_table():
    with pytest.raises(InputError, match="nothing on the table"):
        remember_arrangement(SITE, (), "bare", real=False)
    memory = remember_arrangement(SITE, CUBES, "neat", real=False)
    assert memory.site.arrangements == (*SITE.arrangements, Arrangement("neat", CUBES))


@pytest.mark.parametrize(
    ("heard", "owns_up"),
    [(["go home", "Call it Nook."], False), (["call it the nooks"], True), ([], True)],
)
def test_the_question_owns_up_to_a_name_that_the_person_did_not_say(heard, owns_up):
    site = replace(SITE, assistant_names=("Nook", "rounds"))
    memory = with_origin(remember_spot(site, navigator(), "nook"), "nook", heard)
    assert memory.site.assistant_names == ("rounds", "nook")[: 1 + owns_up]
    assert ("You did not say this name" in memory.prompt.text) == owns_up


@pytest.mark.parametrize(
    ("title", "notes"),
    [
        ("Drive to the nooks?", ()),
        ("Drive to the nook?", ("An assistant chose the name “nook”.",)),
        ("Drive to the nook, then the den?", ("An assistant chose the names “nook” and “den”.",)),
    ],
)
def test_each_later_question_says_which_names_an_assistant_chose(title, notes):
    site = replace(SITE, assistant_names=("nook", "den"))
    marked = mark_assistant_names(Prompt("base", False, title, ("It is far.",)), site)
    assert marked.details == (*notes, "It is far.")
