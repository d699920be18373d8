import json

import pytest
import yaml

from adapters.site.load import load_site
from adapters.site.waypoints import read_waypoints
from adapters.site.yaml_file import read_yaml
from app.cli import main
from core.errors import InputError
from core.site import Routine, Waypoint
from tests.support.site_files import waypoints_text, write_site

POSES = [(0.5 + n / 4, 3.0, -3.0 + n / 2) for n in range(12)]


def read(folder, text):
    (path := folder / "night_round.yaml.yaml").write_text(text)
    return read_waypoints(read_yaml(path))


def test_they_keep_their_order_and_headings(tmp_path):
    routine = Routine("night round", tuple(Waypoint(*pose) for pose in POSES))
    assert read(tmp_path, waypoints_text(*POSES)) == (routine, ())


def test_a_file_whose_keys_were_sorted_as_text_is_followed_with_a_warning(tmp_path):
    routine, [warning] = read(tmp_path, yaml.safe_dump(yaml.safe_load(waypoints_text(*POSES))))
    assert routine.stops[2] == Waypoint(*POSES[10])
    assert "not in the order of their numbers" in warning


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("{a: {pose: [1, 2, 0], orientation: [0, 0, 0.707, 0.707]}}", "with w first"),
        ("{a: {pose: [1, 2, 0], orientation: [0, 0, 0, 0]}}", "quaternion of length 1"),
        ("{a: {pose: [1, 2, 0], orientation: [1]}}", "quaternion of length 1"),
        ("{a: {pose: [1,5, 2,5, 0], orientation: [1, 0, 0, 0]}}", "a.pose: expected three"),
        ("{a: {pose: [nan, 2, 0], orientation: [1, 0, 0, 0]}}", r"a.pose\[0\]"),
        ("{a: {pose: [1, 2, 0]}}", "a.orientation: this is required"),
        ("[{latitude: 38.1, longitude: -122.4}]", "expected waypoint0"),
        ("{}", "expected waypoint0"),
    ],
)
def test_a_fault_is_named(tmp_path, entry, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, f"waypoints: {entry}")


def test_check_prints_the_lines_for_a_site(tmp_path, capsys):
    (path := tmp_path / "no.yaml").write_text(waypoints_text((1, 3, 1.5708), (9, 1, 0)))
    assert main(["check", str(path)]) == 0
    site_file = load_site(write_site(tmp_path, f"map: room.yaml\n{capsys.readouterr().out}"))
    assert site_file.site.routines == (Routine("no", (Waypoint(1, 3, 1.5708), Waypoint(9, 1, 0))),)
    assert site_file.warnings[0].startswith("Stop 2 of the routine 'no' is off the map")
    with pytest.raises(InputError, match="these are waypoints, not a site"):
        load_site(path)


def test_the_base_drives_them_and_ends_facing_as_saved(tmp_path, capsys):
    (path := tmp_path / "tour.yaml").write_text(waypoints_text((2, 1, 0), (2, 2, -2.5)))
    main(["check", str(path)])
    site = f"map: room.yaml\nsimulation: {{start: {{x: 1, y: 1}}}}\n{capsys.readouterr().out}"
    assert (
        main(["say", "do the tour", "--site", str(write_site(tmp_path, site)), "--yes", "--json"])
        == 0
    )
    base = json.loads(capsys.readouterr().out)["base"]
    assert (base["x"], base["y"], base["yaw"]) == pytest.approx((2, 2, -2.5), abs=0.1)
