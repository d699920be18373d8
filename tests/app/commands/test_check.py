import json

from adapters.ros.standin.robot import StandIn
from adapters.site.load import load_site
from app.cli import main
from tests.support.site_files import SITE, TABLE, write_map, write_site

ROOM = {"width": 120, "height": 80, "resolution": 0.05, "free": 9204, "occupied": 396, "unknown": 0}


def check(capsys, *words):
    status = main(["check", *map(str, words)])
    return status, *capsys.readouterr()


def test_a_map(tmp_path, capsys):
    status, out, _ = check(capsys, write_map(tmp_path), "--json")
    assert (status, json.loads(out)) == (0, {"map": ROOM, "warnings": []})


def test_a_site_with_a_warning_still_passes(tmp_path, capsys):
    path = write_site(tmp_path, SITE.replace("x: 5.0, y: 1.0", "x: 2.5, y: 1.0") + TABLE)
    status, out, _ = check(capsys, path)
    assert status == 0
    assert "places: dock, desk, 101" in out
    assert "objects: red cube, blue cube" in out
    assert "Warning: The place 'desk' is in the forbidden zone 'rug'." in out
    assert json.loads(check(capsys, path, "--json")[1])["map"] == ROOM


def test_a_site_without_a_base_has_no_map(tmp_path, capsys):
    assert json.loads(check(capsys, write_site(tmp_path, TABLE), "--json")[1])["map"] is None


def test_bad_input_is_one_message_and_status_2(tmp_path, capsys):
    status, out, err = check(capsys, write_site(tmp_path, SITE.replace("zones:", "zoens:")))
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "lab.yaml, line 19: zoens: unknown key. Did you mean 'zones'?" in err


def test_a_real_robot_passes_unmoved_and_fails_once_it_is_gone(lockstep, tmp_path, capsys):
    site = load_site(write_site(tmp_path)).site
    with StandIn(site.floor, site.simulation, "jazzy", clock=lockstep) as robot:
        base = f"base: {{ros: {{url: '{robot.settings.url}'}}}}\n"
        before = robot.true_pose
        status, out, _ = check(capsys, write_site(tmp_path, base), "--json")
        assert (status, json.loads(out)["map"]) == (0, ROOM), out
        assert json.loads(out)["robot"]
        assert robot.true_pose == before
    status, out, _ = check(capsys, write_site(tmp_path, f"map: room.yaml\n{base}"))
    assert status == 1
    assert "FAILED" in out


def test_an_address_prints_a_site_that_passes(lockstep, tmp_path, capsys):
    site = load_site(write_site(tmp_path)).site
    with StandIn(
        site.floor, site.simulation, ros={"topics": {"scan": "lidar"}}, clock=lockstep
    ) as robot:
        status, out, _ = check(capsys, robot.settings.url)
        assert status == 0, out
        assert "#   ok      Size: 0.20 m wide and 0.30 m long, by Nav2's footprint." in out
        printed = write_site(tmp_path, out)
        assert load_site(printed).ros.topics.scan == "/lidar"
        assert check(capsys, printed)[0] == 0
    assert not {"advertise", "publish", "send_action_goal"} & {f["op"] for f in robot.bridge.frames}
    status, out, _ = check(capsys, robot.settings.url)
    assert (status, "FAILED  Bridge" in out) == (1, True)
    assert check(capsys, "http://robot:9090")[0] == 2
