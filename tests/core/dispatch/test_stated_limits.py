"""A speed, or something to avoid, that the person states for one trip."""

from dataclasses import replace

import numpy as np
import pytest
import shapely

from core.errors import UnknownNameError
from core.navigation.avoiding import zones_named
from core.site import Place
from tests.support.driving import come_to_rest, drive, propose, set_off, to
from tests.support.floors import box_zone, room

SOFA = Place("sofa", 3.0, 2.0, aliases=("couch",))
RUG = box_zone(2.5, 1.5, 3.5, 2.5, "rug", max_speed=0.39)
FLOOR = room(size=(6.0, 4.0), places=[SOFA], zones=[RUG])


def avoiding(name, goal):
    return replace(to(goal), avoid=tuple(zones_named([name], FLOOR)))


@pytest.mark.parametrize(
    ("speed", "slow", "top"), [(0.1, False, 0.1), (0.3, True, 0.15), (9.0, False, 0.4)]
)
def test_the_lowest_of_the_speeds_binds_and_is_shown(base_on, speed, slow, top):
    runtime = base_on(FLOOR)
    offer = set_off(runtime, replace(to((2.0, 2.0), slow=slow), speed=speed))
    assert f"at up to {top:g} m/s" in offer.prompt.text
    assert come_to_rest(runtime).outcome == "done"
    track = np.array(runtime.sim_base.track)
    speeds = np.hypot(*np.diff(track[:, 1:3], axis=0).T) / np.diff(track[:, 0])
    assert speeds.max() == pytest.approx(top, rel=0.1)


@pytest.mark.parametrize(
    ("name", "shown", "area"),
    [("Couch", "sofa", shapely.Point(3.0, 2.0).buffer(1.0)), ("rug", "rug", RUG.area)],
)
def test_the_route_keeps_out_of_what_is_avoided_for_that_trip_alone(base_on, name, shown, area):
    runtime = base_on(FLOOR)
    prompt = propose(runtime, avoiding(name, (5.0, 2.0))).prompt
    assert f"Avoids the {shown}, as you asked." in prompt.text
    assert shapely.LineString(prompt.preview.poses[:, :2]).distance(area) > FLOOR.limits.width / 2
    plain = propose(runtime, to((5.0, 2.0))).prompt
    assert shapely.LineString(plain.preview.poses[:, :2]).intersects(area)


def test_a_goal_within_what_is_avoided_is_refused(base_on):
    offer = propose(base_on(FLOOR), avoiding("sofa", (3.5, 2.0)))
    assert (offer.token, offer.verdict.why) == (None, "I find no way that keeps clear of the sofa")


@pytest.mark.parametrize(("apart", "radius"), [(0.6, 0.5), (1.4, 0.7), (2.4, 1.0)])
def test_a_place_reaches_halfway_to_the_next(apart, radius):
    floor = replace(FLOOR, places=(SOFA, Place("lamp", 3.0 + apart, 2.0)))
    (zone,) = zones_named(["sofa"], floor)
    assert zone.bounds[2] == pytest.approx(3.0 + radius)


def test_an_unknown_name_lists_the_zones_and_places():
    with pytest.raises(UnknownNameError, match=r"rug.*sofa"):
        avoiding("stairs", (5.0, 2.0))


def test_a_trip_that_continues_the_last_is_remembered_with_it(base_on):
    runtime = base_on(FLOOR)
    remembered = []
    for x, continues in ((1.2, True), (1.4, True), (1.6, False)):
        drive(runtime, replace(to((x, 2.0)), continues=continues))
        remembered.append([stop.x for stop in runtime.navigator.last_visit.destinations])
    assert remembered == [[1.2], [1.2, 1.4], [1.6]]
