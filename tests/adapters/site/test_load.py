import json
import textwrap
from dataclasses import fields

import pytest
import yaml

from adapters.site.document import document_of
from adapters.site.load import load_site
from benchmarks.file_fuzz import fuzz
from core.errors import InputError
from core.geometry import Pose
from core.limits import BaseLimits
from core.site import Event, Obstacle, Place, Push, Routine
from tests.support.site_files import SITE, TABLE, write_site

MAP = "map: room.yaml\n"
TRIANGLE = "[[1, 1], [2, 1], [2, 2]]"
CUBE = "shape: cube, color: red"


def load(folder, text):
    return load_site(write_site(folder, text))


def test_a_site_with_both_robots(tmp_path):
    events = """\
        simulation:
          start: {x: 1, y: 3}
          events:
            - {at: 2, obstacle: {x: 1, y: 2, radius: 0.2}}
            - {at: 3, push: {object: Red  Cube, x: 0.5, y: 0}}
            - {at: 4, battery_v: 0}
        """
    loaded = load(tmp_path, SITE + TABLE + textwrap.dedent(events))
    site = loaded.site
    assert (site.name, loaded.warnings, loaded.ros) == ("Lab", (), None)
    assert site.floor.places[0] == Place("dock", 0.5, 0.5, None, ("home",), True)
    assert site.floor.zones[0].forbidden
    assert site.routines == (Routine("round", ("desk", "home")),)
    assert site.table.objects[1].on_top_of == "red cube"
    assert site.simulation.start == Pose(1, 3, 0)
    assert site.simulation.events == (
        Event(2, obstacle=Obstacle(1, 2, 0.2)),
        Event(3, push=Push("red cube", 0.5, 0)),
        Event(4, battery_v=0),
    )


def test_the_least_that_is_a_site(tmp_path):
    assert load(tmp_path, MAP + "zones:\nplaces:\n").site.floor.limits == BaseLimits()
    site = load(tmp_path, "table:\n").site
    assert (site.name, site.floor, site.table.objects) == ("lab", None, ())


def test_every_limit_is_a_key_under_base(tmp_path):
    values = {field.name: 2.5 for field in fields(BaseLimits) if field.default != ()}
    assert load(tmp_path, f"{MAP}base: {json.dumps(values)}").site.floor.limits == BaseLimits(
        **values
    )


def test_a_profile_gives_defaults_that_the_site_overrides(tmp_path):
    base = "base: {width: 0.25, ros: {url: 'ws://127.0.0.1:9', profile: turtlebot3_burger}}"
    loaded = load(tmp_path, MAP + base)
    assert loaded.ros.url == "ws://127.0.0.1:9"
    assert (loaded.site.floor.limits.width, loaded.site.floor.limits.max_speed) == (0.25, 0.22)


@pytest.mark.parametrize(
    "name", ["101", "no", "007", "1.10", "null", "12:30", "2024-01-02", "<b>x</b>", "Küche", "厨房"]
)
def test_a_name_is_text_as_typed(tmp_path, name):
    text = f"{MAP}places:\n  {name}: {{x: 1, y: 1, aliases: [off, 1e3]}}"
    (place,) = load(tmp_path, text).site.floor.places
    assert (place.name, place.aliases) == (name, ("off", "1e3"))


@pytest.mark.parametrize(
    "saved",
    [
        SITE.replace("\n", "\r\n").encode(),
        SITE.encode("utf-8-sig"),
        SITE.encode("utf-16"),
        SITE.replace("\n\n", "\n\t\n").replace("  # Along", "\t# Along") + " \t",
        SITE.replace("\n\n", "\n\t\n").replace("\n", "\r\n").encode("utf-16"),
        f"---\n{SITE}...\n",
        f"{SITE}---\n",
        SITE.replace("0.40", "4e-1").replace("0.20", "'.2'"),
        SITE.replace("[home]", "home").replace("true", "Yes"),
        SITE.replace("[2.0, 2.0]", "{x: 2, y: 2}"),
        SITE.replace("room.yaml", r".\room.yaml"),
        SITE.replace("desk: {", "desk: &d {").replace("    x: 5.0  #", "    <<: *d  #"),
        json.dumps(yaml.safe_load(SITE)),
    ],
    ids=lambda _: "",
)
def test_other_ways_to_save_or_type_it_mean_the_same(tmp_path, saved):
    assert document_of(load(tmp_path, saved).site) == document_of(load(tmp_path, SITE).site)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("- a", "key: value"),
        ("name:\N{NO-BREAK SPACE}x\nmap: room.yaml", "no-break space"),
        ("name: x", "needs a 'map'"),
        ("map: gone.yaml", "line 1: map: there is no file 'gone.yaml'"),
        ("map: room.pgm", "not its image"),
        ("image: a.pgm\nresolution: 1", "a Nav2 map, not a site"),
        (MAP + "version: 2\nlifts: 1", "version: .*newer Sayso"),
        (MAP + "zone: {}", "line 2: zone: unknown key. Did you mean 'zones'"),
        (MAP + "base: {widht: 1}", "base.widht: .*'width'"),
        (MAP + "base: {width: -1}", "base.width: must be greater"),
        (MAP + "base: {max_age: 0}", "base.max_age: must be greater than 0"),
        (MAP + "base: {max_speed: inf}", "base.max_speed: must be a finite"),
        (MAP + "base: {battery_stop_v: 22}", "must not be above battery_limit_v"),
        (MAP + "base: {battery_stop_percent: 10}", "both"),
        (MAP + "base:\n  ros:", "base.ros.url: this is required"),
        (MAP + "base: {ros: {ulr: 'ws://a'}}", "base.ros.ulr: .*'url'"),
        (MAP + "base: {ros: {url: 'ws://a', topics: {scn: a}}}", "topics.scn: .*'scan'"),
        (MAP + "places:\n  a: {x: 1}", "line 3: places.a.y: this is required"),
        (MAP + "places:\n  a:", "places.a: expected 'key: value'"),
        (MAP + "places: {a: {x: 1,5, y: 2}}", "decimal point"),
        (MAP + "places: {a: {x:1, y: 2}}", "space after the colon"),
        (MAP + "places: {a: {x: 1 m, y: 2}}", "places.a.x: .*no unit, but found '1 m'"),
        (MAP + "places: {a: {x: true, y: 2}}", "places.a.x: expected a number"),
        (MAP + "places: {' ': {x: 1, y: 2}}", "cannot be empty"),
        (MAP + 'places: {"\\e[2J": {x: 1, y: 2}}', r"\\x1b\[2J: .*control characters"),
        (MAP + "zones: {}\nzones: {}", "line 3: duplicate: 'zones'"),
        (MAP + "places: {Café: {x: 1, y: 1}, c afe: {x: 2, y: 2}}", "duplicate name: 'c afe'"),
        (MAP + "places: {a: {x: 1, y: 1}, b: {x: 2, y: 2, aliases: [A]}}", "b.aliases: duplicate"),
        (MAP + "zones: {z: {polygon: [[0, 0], [1, 1]]}}", "three corners"),
        (MAP + "zones: {z: {polygon: [[0, 0], [1, 1], [2, 2]]}}", "one line"),
        (MAP + "zones: {z: {polygon: [[0, 0], [1,5, 1], [2, 2]]}}", r"polygon\[1\]: a corner"),
        (MAP + f"zones: {{z: {{polygon: {TRIANGLE}, max_speed: 0}}}}", "z.max_speed: must be"),
        (MAP + "routines: {r: []}", "routines.r: expected a list of stops"),
        (MAP + "simulation: {events: [{at: 1}]}", "exactly one of"),
        (MAP + "simulation: {events: [{drop: true}]}", "for an arm"),
        (MAP + "places:\n\ta: 1", "line 3: not valid YAML.*not tabs"),
        (MAP + "name: a: b", "line 2: not valid YAML.*colon"),
        (MAP + "---\nzones: {}", "second document"),
        (MAP + "places: &a {b: *a}", "no '&a' stands before"),
        ((MAP + "name: Küche").encode("cp1252"), "line 2: .*'ü' in Windows-1252.*UTF-8"),
        ((MAP + "\r\n# turned by 90°").encode("cp1252"), "line 3: the byte 0xB0 .'°'"),
        (MAP + "name: Küche\nzones: \x0c\x07", "line 3: the character U.000C"),
        ("map: “room.yaml”", "line 1: map: .*“ .U.201C, left double quotation mark"),
        (MAP + "name: “a: b”", "line 2: not valid YAML.*U.201C"),
        (MAP + "places:\n  a: {x: 1, y: 1, yaw: −1.57}", "line 3: .*U.2212, minus sign.*Type '-'"),
        (MAP + "zones: {z: {polygon: [[0, 0], [1, –1], [2, 2]]}}", "U.2013, en dash"),
        (MAP + "places: {a: {x: 1, y: 1, yaw: 90°}}", "a.yaw: .*degree sign.*radians"),
        (TABLE.replace("x: 0.40,", "size: 5, x: 0.40,"), "size: a size is in metres"),
        ("table:\nplaces: {a: {x: 1, y: 1}}", "put it under 'table'"),
        (f"table: {{objects: {{a: {{{CUBE}}}}}}}", "either x and y, or on_top_of"),
        (f"table: {{objects: {{a: {{{CUBE}, x: 2, y: 0}}}}}}", "objects.a: it is off the table"),
        (f"table: {{objects: {{a: {{{CUBE}, on_top_of: a}}}}}}", "circle"),
        (f"{TABLE}arrangements: {{x: {{a: {{{CUBE}, on_top_of: a}}}}}}", "x.a: .*circle"),
        (TABLE.replace("of: red cube", "of: red cub"), "on_top_of: .*Did you mean 'red cube'"),
        (TABLE.replace("on_top_of: red cube", "x: 0.42, y: -0.2"), "overlaps 'red cube'"),
        (TABLE.replace("cube, color", "cone, color"), "shape: must be 'cube', 'cylinder' or"),
    ],
)
def test_errors_name_file_field_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"lab.yaml.*{message}") as caught:
        load(tmp_path, text)
    assert str(caught.value).isprintable()


def test_a_missing_file_and_a_folder(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        load_site(tmp_path / "gone.yaml")
    with pytest.raises(InputError, match="not a file"):
        load_site(tmp_path)


def _places(count):
    return MAP + "places:\n" + "".join(f"  p{n}: {{x: 1, y: 1}}\n" for n in range(count))


def _zones(count):
    return MAP + "zones:\n" + "".join(f"  z{n}: {{polygon: {TRIANGLE}}}\n" for n in range(count))


def _corners(count):
    return MAP + f"zones: {{z: {{polygon: {[[n, n * n] for n in range(count)]}}}}}"


def _objects(count):
    spots = (f"x: {0.3 + n % 5 / 10}, y: {n // 5 / 10}" for n in range(count))
    return "table:\n  objects:\n" + "".join(
        f"    o{n}: {{{CUBE}, {s}}}\n" for n, s in enumerate(spots)
    )


def _bytes(count):
    return MAP.ljust(count, "#")


@pytest.mark.parametrize(
    ("make", "limit", "named"),
    [
        (_places, 1000, "1,000"),
        (_zones, 200, "200"),
        (_corners, 500, "500"),
        (_objects, 20, "20"),
        (_bytes, 1_000_000, "1 MB"),
    ],
)
def test_each_limit_is_reached_and_then_named(tmp_path, make, limit, named):
    assert load(tmp_path, make(limit)).site.name == "lab"
    with pytest.raises(InputError, match=f"limit of {named}"):
        load(tmp_path, make(limit + 1))


@pytest.mark.parametrize(
    "text",
    [
        "simulation: {events: [a, b, c]}",
        "routines: {a, b, c}",
        "places: {p: {x: 1, y: 1, aliases: [[], [], []]}}",
    ],
)
def test_faults_after_the_first_are_not_gathered(tmp_path, text):
    with pytest.raises(InputError) as error:
        load_site(write_site(tmp_path, MAP + text))
    assert error.value.__cause__.error_count() == 1


def test_aliases_and_nesting_are_bounded(tmp_path):
    bomb = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(90))
    with pytest.raises(InputError, match=r"aliases expanded.*1 MB"):
        load(tmp_path, bomb)
    with pytest.raises(InputError, match="nested deeper"):
        load(tmp_path, "a: " + "[a, " * 200_000)


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("places: {a: {x: 0.02, y: 1}}", "The place 'a' is in a wall."),
        ("places: {a: {x: 0.1, y: 1}}", "too close to a wall"),
        ("places: {a: {x: 9, y: 1}}", "The place 'a' is off the map."),
        ("simulation: {start: {x: 0.02, y: 1}}", "start is in a wall."),
        (f"places: {{a: {{x: 1.8, y: 1.2}}}}\nzones: {{z: {{polygon: {TRIANGLE}}}}}", "zone 'z'"),
        ("zones: {z: {polygon: [[1, 1], [2, 2], [2, 1], [1, 2]]}}", "edges of the zone 'z' cross"),
        ("zones: {z: {polygon: [[8, 8], [9, 8], [9, 9]]}}", "zone 'z' is off the map"),
        ("routines: {r: [attic]}", "stops at 'attic', which is no place"),
        ("table: {places: {a: {x: 1, y: 1}}}", "off the table"),
        (TABLE.replace("x: 0.40, y: -0.20", "x: 0.65, y: -0.35"), "'red cube' is in the forbidden"),
    ],
)
def test_warnings(tmp_path, text, warning):
    assert warning in load(tmp_path, MAP + text).warnings[0]


def test_damaged_files_give_only_clear_errors(tmp_path):
    outcomes = fuzz(tmp_path, seed=1, rounds=600)
    assert outcomes.keys() == {"loaded", "refused"}


def test_a_footprint_takes_the_place_of_width_and_length(tmp_path):
    corners = "footprint: [[0.1, 0.2], [-0.6, 0.2], [-0.3, 0], [-0.6, -0.1], [0.1, -0.1]]"
    limits = load(tmp_path, f"{MAP}base: {{{corners}}}").site.floor.limits
    assert (limits.width, limits.length, len(limits.outline)) == (0.4, 0.7, 4)
    for wrong, why in [
        (f"{corners}, width: 0.3", "either this, or width and length"),
        ("footprint: [[10, 20], [-60, 20], [0, -10]]", "in metres"),
        ("footprint: [[1, 1], [2, 1], [2, 2]]", "point that the robot turns on"),
    ]:
        with pytest.raises(InputError, match=why):
            load(tmp_path, f"{MAP}base: {{{wrong}}}")


@pytest.mark.parametrize(("flag", "warned"), [("", True), (", charger: true", False)])
def test_a_charger_that_is_not_marked_as_one_is_warned_of(tmp_path, flag, warned):
    warnings = load(tmp_path, f"{MAP}places: {{charger: {{x: 1, y: 1{flag}}}}}").warnings
    assert any("lacks 'charger: true'" in warning for warning in warnings) == warned
