"""Numbers in the wrong unit, and right ones that are merely large, from file to wheels."""

import json
from dataclasses import replace

import pytest

from adapters.site.load import load_site
from adapters.site.save import save_site
from app.cli import main
from tests.support.site_files import TABLE, write_map, write_site

ROOM = "map: room.yaml\nsimulation: {start: {x: 1, y: 1}}\n"
DESK = "places: {desk: {x: 2, y: 1}}\n"
ALL = "polygon: [[0, 0], [6, 0], [6, 4], [0, 4]]"


@pytest.fixture
def say(capsys):
    def run(site, *words):
        main(["say", *words, "--site", str(site), "--yes", "--json"])
        out, told = capsys.readouterr()
        return json.loads(out), told

    return run


def test_a_heading_in_degrees_is_not_turned_to(tmp_path, say):
    site = write_site(tmp_path, ROOM + "places: {desk: {x: 2, y: 1, yaw: 90}}")
    report, told = say(site, "go to the desk")
    assert "line 3: places.desk.yaw: yaw is in radians, and 90 is not plausible" in told
    assert report["turns"][0]["outcome"] == "done"
    assert report["base"]["yaw"] == pytest.approx(0, abs=0.2)


def test_a_slow_zone_in_centimetres_is_slow(tmp_path, say):
    site = write_site(tmp_path, f"{ROOM}{DESK}zones: {{hall: {{{ALL}, max_speed: 15}}}}")
    report, told = say(site, "go to the desk")
    assert "zones.hall.max_speed: max_speed is in metres per second" in told
    assert "the hall at 0.15 m/s" in told
    assert report["turns"][0]["motion_s"] > 0.9 / 0.15


@pytest.mark.parametrize(
    ("typed", "unit"),
    [
        ("width: 35", "metres"),
        ("max_speed: 40", "metres per second"),
        ("max_turn_rate: 60", "radians per second"),
        ("braking: 80", "metres per second squared"),
        ("max_age_moving: 500", "seconds"),
        ("max_heading_deviation: 30", "radians"),
        ("max_route_deviation: 30", "metres"),
        ("battery_stop_v: 22000, battery_limit_v: 23", "volts"),
        ("battery_stop_percent: 0.1, battery_limit_percent: 0.2", "percent"),
        ("stop_gap_ratio: 110", "multiples of the width"),
    ],
)
def test_a_limit_in_another_unit_opens_but_moves_nothing(tmp_path, say, typed, unit):
    report, told = say(write_site(tmp_path, f"{ROOM}base: {{{typed}}}"), "go forward 1 metre")
    key, (turn,) = typed.partition(":")[0], report["turns"]
    assert f"line 3: base.{key}: {key} is in {unit}, and" in told
    assert (turn["outcome"], turn["motion_s"]) == ("refused", 0)
    assert f"base.{key} is in {unit}" in turn["reply"]


def test_a_map_in_centimetres_opens_but_moves_nothing(tmp_path, say):
    site = write_site(tmp_path, "map: room.yaml")
    write_map(tmp_path, resolution=5)
    report, told = say(site, "go forward 1 metre")
    assert "room.yaml: resolution is in metres a cell" in told
    assert report["turns"][0]["outcome"] == "refused"


def test_what_was_typed_survives_a_save(tmp_path):
    text = (
        f"name: Lab\n{ROOM}base: {{max_speed: 40}}\nroutines: {{r: [{{x: 1, y: 1, yaw: -90}}]}}\n"
        + TABLE.replace("height: 0.2", "height: 20")
    )
    lab = load_site(write_site(tmp_path, text))
    assert (len(lab.warnings), lab.site.table.zones[0].height) == (3, 1.5)
    saved = save_site(lab, replace(lab.site, name="New"))
    assert (saved.content.decode(), saved.warnings) == (text.replace("Lab", "New"), lab.warnings)


def test_an_event_in_another_unit_does_not_fire(tmp_path):
    events = "[{obstacle: {x: 1, y: 1, radius: 20}}, {at: 2, lost: true}, {battery_v: 10500}]"
    lab = load_site(write_site(tmp_path, f"map: room.yaml\nsimulation: {{events: {events}}}"))
    assert ([event.at for event in lab.site.simulation.events], len(lab.warnings)) == ([2], 2)


def test_utm_coordinates_keep_their_centimetres(tmp_path, say):
    site = write_site(tmp_path, ROOM.replace("x: 1, y: 1", "x: 500122.45, y: 5400001.27"))
    write_map(tmp_path, origin=[500120.0, 5400000.0, 0])
    words = ["remember this spot as the gate", "go to 500123.45, 5400001.27", "remember that as r"]
    report, told = say(site, *words)
    saved = load_site(site).site
    (gate,), (stop,) = saved.floor.places, saved.routines[0].stops
    assert (gate.x, gate.y) == pytest.approx((500122.45, 5400001.27), abs=0.06)
    assert f"The point ({gate.x}, {gate.y})" in told
    assert "Drive to the point (500123.45, 5400001.27)?" in told
    assert (stop.x, stop.y) == (500123.45, 5400001.27)
    assert report["base"]["x"] == pytest.approx(500123.45, abs=0.1)
