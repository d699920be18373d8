import io
import json
import os
import subprocess
import sys

import numpy as np
import pytest

from app.cli import main
from app.runtime import Runtime
from tests.support.processes import ROOT, SAYSO, sayso
from tests.support.site_files import SITE, TABLE, write_site

needs_pty = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
START = "simulation:\n  start: {x: 4.0, y: 1.0, yaw: 0.0}\n"


@pytest.fixture
def site(tmp_path):
    return write_site(tmp_path, SITE + START)


@pytest.fixture
def say(site, capsys, monkeypatch):
    def run(*arguments, typed=""):
        monkeypatch.setattr(sys, "stdin", io.StringIO(typed))
        status = main(["say", "--site", str(site), "--json", *arguments])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out else None, err

    return run


def test_the_report_of_a_trip_a_refusal_and_a_question(say):
    status, report, _ = say("go to the desk", "go to 2.5, 1", "where are you", "--yes")
    done, refused, answered = report["turns"]
    assert status == 1
    assert (done["outcome"], done["confirmations"], done["model_calls"]) == ("done", 1, 0)
    assert 2 < done["motion_s"] < 6
    assert (refused["outcome"], refused["motion_s"]) == ("refused", 0)
    assert refused["decisions"][0]["reasons"][0]["rule"] == "zones"
    assert (answered["outcome"], "desk" in answered["reply"]) == ("answered", True)
    base = report["base"]
    assert (base["x"], base["y"]) == pytest.approx((5.0, 1.0), abs=0.1)
    track = np.array(base["track"])
    assert np.diff(track[:, 0]).max() <= 0.1
    assert track[-1, 1:3] == pytest.approx([base["x"], base["y"]], abs=1e-3)


def test_a_seeded_run_repeats_exactly(say):
    assert say("go to the desk", "go back", "--yes") == say("go to the desk", "go back", "--yes")


def test_with_no_terminal_a_question_is_declined_whatever_is_piped_in(say):
    status, report, err = say(typed="go to the desk\nyes\n")
    assert (status, report["turns"][0]["outcome"]) == (1, "declined")
    assert report["base"]["x"] == 4.0
    assert "no terminal to ask" in err


def test_the_rest_is_offered_again_after_an_obstacle(say, site):
    event = "  events: [{at: 0.5, obstacle: {x: 4.0, y: 2.4, radius: 0.15}}]\n"
    site.write_text(SITE + START.replace("yaw: 0.0", "yaw: 1.57") + event)
    status, report, _ = say("go to 4, 3.4", "--yes")
    assert (status, report["turns"][0]["confirmations"]) == (0, 2)
    assert report["base"]["collisions"] == 0


def test_the_yes_flag_is_refused_for_a_real_robot(say, site):
    site.write_text(SITE.replace("base:\n", "base:\n  ros: {url: 'ws://127.0.0.1:9'}\n"))
    status, report, err = say("go to the desk", "--yes")
    assert (status, report) == (2, None)
    assert "refused for a real robot" in err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x" * 2001], "2,000 characters"),
        (["hello", "--site", "absent.yaml"], "absent.yaml"),
        (["--audio", "absent.wav"], "absent.wav"),
        (["hello", "--picture", "absent/view.png"], "folder does not exist"),
    ],
    ids=["too long", "no site", "no recording", "no folder"],
)
def test_bad_input_gets_one_message(say, arguments, cause):
    status, _, err = say(*arguments)
    assert status == 2
    assert cause in err
    assert err.count("\n") == 1


def test_a_name_cannot_send_the_terminal_commands(say, site):
    site.write_text(SITE.replace("it tangles the wheels", '"\\e[2Jgone"') + START)
    assert "\x1b" not in say("go to 2.5, 1")[2]


def test_with_no_display_it_shows_an_example(monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "linux")
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    assert main([]) != 0
    assert 'sayso say "go to the kitchen" --yes' in capsys.readouterr().err


@needs_pty
def test_a_conversation_at_the_terminal(site):
    with sayso("say", "--site", site, terminal=True) as process:
        process.shows("> ")
        for times, answer in enumerate(["n\n", "yes, but wait\ny\n"], 1):
            process.type("go to the desk\n")
            process.shows("Go ahead?", times)
            process.type(answer)
            process.shows("> ", times + 1)
        process.type("\x04")
        assert process.exit_status() == 1
    assert process.output.count("I arrived at the desk") == 1


def test_a_killed_process_leaves_the_decisions_that_led_to_its_motion(site, capsys):
    with sayso("say", "--site", site, "--yes") as process:
        process.type("go to the desk\n" + "go to the dock\ngo to the desk\n" * 20)
        process.shows("I arrived", 2)
    assert main(["export"]) == 0
    assert capsys.readouterr().out.count('"confirmation"') >= process.output.count("I arrived")
    assert main(["replay"]) == 0


def test_sayso_stop_in_mid_trip_voids_the_rest_and_the_export_says_where(say, capsys, monkeypatch):
    advance, statuses = Runtime._advance, []

    def stop_once_under_way(runtime, seconds):
        advance(runtime, seconds)
        if runtime.navigator.state.speed > 0.3 and not statuses:
            statuses.append(main(["stop"]))

    monkeypatch.setattr(Runtime, "_advance", stop_once_under_way)
    _, report, _ = say("go to the desk", "go to 101", "--yes")
    assert statuses == [0]
    turns = [(turn["outcome"], turn["confirmations"]) for turn in report["turns"]]
    assert turns == [("stopped", 1), ("stopped", 0)]
    main(["export"])
    entries = json.loads(capsys.readouterr().out)["entries"]
    outcome, stop, rest = (entry["data"]["base"] for entry in entries if "base" in entry["data"])
    assert outcome == stop
    assert (stop["speed"], rest["speed"]) == pytest.approx((0.3, 0.0), abs=0.05)
    assert stop["x"] < rest["x"] == pytest.approx(report["base"]["x"], abs=0.05)


def test_a_closed_pipe_ends_it_quietly_and_a_foreign_mujoco_gl_is_one_warning(site):
    site.write_text(SITE + TABLE + START)
    reader, writer = os.pipe()
    os.close(reader)
    command = [*SAYSO, "say", "go to the desk", "go to 101", "--yes", "--site", site]
    foreign = os.environ | {"MUJOCO_GL": "wgl" if sys.platform == "darwin" else "cgl"}
    done = subprocess.run(
        command, cwd=ROOT, env=foreign, stdout=writer, stderr=subprocess.PIPE, text=True
    )
    os.close(writer)
    assert (done.returncode, done.stderr.count("MUJOCO_GL")) == (1, 1), done.stderr
    assert done.stderr.endswith("Yes (--yes).\n")
    assert done.stderr.count("Drive to") == 1
