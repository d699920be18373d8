import json
import shutil
from dataclasses import replace

import pytest

from adapters.site.load import load_site
from adapters.site.masks import KEEPOUT, SPEED, read_mask
from adapters.site.save import save_site
from adapters.site.schema import SpeedScale
from app.cli import main
from core.errors import InputError
from core.site import Place
from tests.support.site_files import SCALE, SITE, write_mask, write_site

BOTH = "keepout_mask: keepout.yaml  # from the robot\nspeed_mask: speed.yaml\n"
SCALED = "keepout_mask: keepout.yaml\nspeed_mask: {file: speed.yaml, base: 80, multiplier: -1}\n"


@pytest.fixture
def lab(tmp_path):
    folder = tmp_path / "robot" / "lab"
    write_mask(folder / "keepout.yaml", (4.5, 2.8, 5.5, 3.6, 0))
    write_mask(folder / "speed.yaml", (3.5, 0, 4.5, 4, 127), **SCALE)
    return folder


def opened(folder, keys=BOTH):
    return load_site(write_site(folder, SITE + keys))


def masked(site_file):
    return [(z.bounds, z.max_speed) for z in site_file.site.floor.zones if z.from_mask]


@pytest.mark.parametrize(
    ("grey", "values", "forbidden"),
    [
        (89, {}, True),
        (90, {}, False),
        (0, {"occupied_thresh": 1.0}, True),
        (255, {"negate": 1, "paper": 0}, True),
        (0, SCALE, True),
        (3, SCALE, False),
        (100, {"mode": "raw", "paper": 0}, True),
        (101, {"mode": "raw", "paper": 0}, False),
    ],
)
def test_what_nav2_makes_lethal_is_forbidden(lab, grey, values, forbidden):
    write_mask(lab / "keepout.yaml", (1, 1, 2, 3, grey), **values)
    site_file = opened(lab, "keepout_mask: keepout.yaml")
    assert masked(site_file) == [((1, 1, 2, 3), None)] * forbidden
    assert any("2.0 m² of the floor is grey" in w for w in site_file.warnings) != forbidden


def test_a_mask_lies_where_its_own_origin_and_resolution_say(lab):
    write_mask(lab / "keepout.yaml", (1, 1, 2, 3, 0), resolution=0.2, origin=[0.33, -0.5, 1.0])
    site_file = opened(lab, "keepout_mask: keepout.yaml")
    assert masked(site_file) == [((1.33, 0.5, 2.33, 2.5), None)]
    assert "yaw of 1 is ignored" in site_file.warnings[0]


@pytest.mark.parametrize(
    ("grey", "values", "scale", "speed"),
    [
        (191, SCALE, "", 0.3),
        (205, SCALE, "", 0.32),
        (191, SCALE | {"negate": 1, "paper": 0}, "", 0.1),
        (127, {"mode": "scale", "free_thresh": 0.2, "occupied_thresh": 0.6}, "", 0.1),
        (30, {"mode": "raw", "paper": 0}, "base: 0, multiplier: 1", 0.12),
        (127, SCALE, "base: 0.05, multiplier: 0.002, absolute: true", 0.15),
        (0, {}, "multiplier: -0.5", 0.2),
        (0, SCALE, "", None),
        (127, SCALE, "multiplier: 1", None),
        (127, SCALE, "base: 0, multiplier: 0.01, absolute: true", None),
        (127, {}, "", None),
    ],
)
def test_speeds_are_those_of_nav2s_filter(lab, grey, values, scale, speed):
    write_mask(lab / "speed.yaml", (1, 1, 2, 3, grey), **values)
    site_file = opened(lab, f"speed_mask: {{file: speed.yaml, {scale}}}")
    assert masked(site_file) == ([((1, 1, 2, 3), speed)] if speed else [])
    assert any("slows the base nowhere" in w for w in site_file.warnings) == (not speed)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("keepout_mask: gone.yaml", "keepout_mask: there is no file 'gone.yaml'"),
        ("speed_mask: speed.pgm", "name the speed mask's YAML file"),
        ("```yaml\nspeed_mask: speed.yaml\n```", "Remove the lines of ```"),
        ("keepout: keepout.yaml", "Did you mean 'keepout_mask'"),
        ("speed_mask: {file: speed.yaml, multipler: 1}", "Did you mean 'multiplier'"),
        ("speed_mask: {base: 50}", "speed_mask.file: this is required"),
        ("speed_mask: {file: speed.yaml, absolute: true}", "give both base and multiplier"),
        ("speed_mask: {file: speed.yaml, base: .nan}", "speed_mask.base"),
    ],
)
def test_a_wrong_key_stops_the_site_from_opening(lab, keys, message):
    with pytest.raises(InputError, match=message):
        opened(lab, keys)


def test_a_mask_that_cannot_be_used_stops_the_site_from_opening(lab):
    (lab / "keepout.pgm").write_bytes((lab / "keepout.pgm").read_bytes()[:200])
    with pytest.raises(InputError, match=r"keepout.yaml, line 1: image: keepout.pgm is damaged"):
        opened(lab)
    write_mask(lab / "keepout.yaml", resolution=2)
    with pytest.raises(InputError, match=r"keepout.yaml, line 2: .* metres a cell"):
        opened(lab)
    specks = [
        (x / 10, y / 10, x / 10 + 0.05, y / 10 + 0.05, 0) for x in range(50) for y in range(30)
    ]
    write_mask(lab / "keepout.yaml", *specks)
    with pytest.raises(InputError, match=r"keepout.yaml: .* limit of 1,000 separate areas"):
        opened(lab)
    with pytest.raises(InputError, match="speed_mask: this is for a base"):
        load_site(write_site(lab, "table:\nspeed_mask: speed.yaml"))


def test_an_edit_keeps_the_masks_and_writes_none_of_their_zones(lab):
    site_file = opened(lab)
    floor = site_file.site.floor
    limits, places = replace(floor.limits, max_speed=0.8), (*floor.places, Place("door", 1, 1))
    floor = replace(floor, limits=limits, places=places)
    saved = save_site(site_file, replace(site_file.site, floor=floor))
    assert saved.content.decode().endswith(BOTH)
    assert b"area" not in saved.content
    assert masked(saved) == masked(load_site(saved.path))
    assert [speed for _, speed in masked(saved)] == [None, 0.4]


@pytest.mark.parametrize("keys", [BOTH, SCALED])
def test_save_as_takes_the_masks_along(lab, tmp_path, keys):
    site_file = opened(lab, keys)
    near = save_site(site_file, site_file.site, lab.parent / "other" / "near.yaml")
    assert b"keepout_mask: keepout_mask/keepout.yaml" in near.content
    far = save_site(near, near.site, tmp_path / "far" / "away" / "far.yaml")
    shutil.rmtree(lab.parent)
    again = save_site(far, far.site, tmp_path / "yet" / "further" / "lab.yaml")
    assert masked(load_site(again.path)) == masked(site_file)
    write_mask(again.masks[SPEED].path)
    assert (far.changed_on_disk(), again.changed_on_disk()) == (None, "speed mask")


def test_a_change_on_disk_is_noticed_also_after_saving(lab, tmp_path):
    site_file = opened(lab)
    assert site_file.changed_on_disk() is None
    write_mask(lab / "keepout.yaml", (1, 1, 2, 2, 0))
    assert site_file.changed_on_disk() == "keepout mask"
    for path in (None, tmp_path / "far" / "away" / "lab.yaml"):
        assert save_site(site_file, site_file.site, path).changed_on_disk() == "keepout mask"


@pytest.mark.parametrize("keys", ["", "speed_mask:\n", BOTH, SCALED])
@pytest.mark.parametrize("scale", [SpeedScale(), SpeedScale(multiplier=-0.5)])
def test_other_masks_are_saved_as_they_were_read(lab, tmp_path, keys, scale):
    site_file = opened(lab, keys)
    path = write_mask(tmp_path / "downloads" / "speed.yaml", (1, 1, 2, 3, 127), **SCALE)
    masks = {SPEED: read_mask(path, site_file.site.floor.grid, scale)}
    saved = save_site(site_file, site_file.site, masks=masks)
    shutil.rmtree(path.parent)
    assert KEEPOUT not in saved.content.decode()
    speed = 0.2 if scale.multiplier == -1 else 0.3
    assert masked(saved) == masked(load_site(saved.path)) == [((1, 1, 2, 3), speed)]


def test_the_masks_bind_and_replay_without_their_files(lab, capsys):
    path = opened(lab).path
    main(["say", "go to 101", "go to the desk", "--site", str(path), "--yes", "--json"])
    report = json.loads(capsys.readouterr().out)
    refused, done = report["turns"]
    assert "is in the keepout area (the site's mask says so)" in refused["reply"]
    assert (refused["outcome"], done["outcome"]) == ("refused", "done")
    times = [t for t, x, *_ in report["base"]["track"] if 3.5 <= x <= 4.5]
    assert times[-1] - times[0] > 0.95 / 0.2
    shutil.rmtree(lab)
    assert main(["replay"]) == 0


def test_the_public_masks_give_their_painted_areas(shared, tmp_path, capsys):
    names = {"map": "depot", KEEPOUT: "depot_keepout", SPEED: "depot_speed"}
    lines = (f"{key}: {shared / 'maps' / 'depot' / name}.yaml\n" for key, name in names.items())
    assert main(["check", str(write_site(tmp_path, "".join(lines)))]) == 0
    printed = capsys.readouterr().out
    assert "keepout mask: depot_keepout.yaml, 5 forbidden areas" in printed
    assert "speed mask: depot_speed.yaml, 2 slow areas at 0.2 to 0.3 m/s" in printed
