import base64
import json
import sqlite3
import zlib
from contextlib import closing

import numpy as np
import pytest

from adapters.journal.database import journal_path
from app.cli import main
from tests.support.site_files import SITE, TABLE, write_site


@pytest.fixture
def sayso(capsys):
    def run(*words):
        status = main(list(map(str, words)))
        return status, "".join(capsys.readouterr())

    return run


@pytest.fixture
def driven(tmp_path, sayso):
    assert sayso("say", "go to the desk", "--yes", "--site", write_site(tmp_path))[0] == 0


@pytest.mark.parametrize("command", ["export", "replay"])
def test_without_a_journal_there_is_a_message_and_none_is_made(sayso, command):
    status, text = sayso(command)
    assert status == 2
    assert "no journal yet" in text
    assert not journal_path().exists()


def test_export_tells_the_whole_story_of_the_chosen_run(driven, sayso, tmp_path):
    sayso("say", "where are you", "--site", tmp_path / "lab.yaml")
    assert json.loads(sayso("export")[1])["run"]["id"] == 2
    assert sayso("export", "--run", 9) == (
        2,
        "sayso: There is no run 9. The journal holds 1 to 2.\n",
    )
    exported = json.loads(sayso("export", "--run", 1)[1])
    kinds = {entry["kind"] for entry in exported["entries"]}
    assert kinds >= {"utterance", "tool_call", "decision", "question", "answer", "outcome"}
    (stored,) = exported["maps"]
    cells = np.frombuffer(zlib.decompress(base64.b64decode(stored["cells"])), np.int8)
    assert not cells.reshape(stored["height"], stored["width"])[1:-1, 1:-1].any()


def test_replay_agrees_and_notices_a_verdict_that_the_gate_would_not_give(driven, sayso):
    status, text = sayso("replay")
    assert status == 0
    assert "differ: 0" in text
    reason = {"rule": "zones", "level": "STOP", "text": "forged"}
    forged = json.dumps({"reasons": [reason | {"numbers": {}, "speed": None, "spans": []}]})
    with closing(sqlite3.connect(journal_path())) as raw, raw:
        raw.execute("UPDATE decisions SET verdict = ?", (forged,))
    status, text = sayso("replay")
    assert status == 1
    assert "was STOP: forged [zones]" in text
    assert "  the rule zones changed\n" in text
    assert text.endswith("Rules that changed: zones.\n")
    assert sayso("export")[0] == 0


def test_replay_goes_on_past_a_damaged_decision(driven, sayso):
    with closing(sqlite3.connect(journal_path())) as raw, raw:
        (total,) = raw.execute("SELECT count(*) FROM decisions").fetchone()
        first = "SELECT min(entry) FROM decisions"
        raw.execute(f"UPDATE decisions SET situation = x'00' WHERE entry = ({first})")
    status, text = sayso("replay")
    assert status == 2
    assert f"Decisions replayed: {total - 1}." in text
    assert "could not be read: 1." in text


@pytest.mark.parametrize(
    ("other", "now"),
    [
        (SITE.replace("2.0]", "3.9]"), "[zones"),
        (SITE.replace("base:", "base:\n  battery_limit_v: 13"), "[battery"),
        (TABLE, "has no base"),
    ],
    ids=["zone", "limit", "robot"],
)
def test_replay_on_another_site_shows_what_would_change(driven, sayso, tmp_path, other, now):
    status, text = sayso("replay", "--site", write_site(tmp_path, other))
    assert status == 1
    assert now in text


def test_the_arms_decisions_replay_too(sayso, tmp_path):
    site = write_site(tmp_path, TABLE)
    assert sayso("say", "put the blue cube on the tray", "--yes", "--site", site)[0] == 0
    entries = json.loads(sayso("export")[1], parse_constant=pytest.fail)["entries"]
    assert {entry["decision"]["robot"] for entry in entries if "decision" in entry} == {"arm"}
    assert sayso("replay")[0] == 0
    over_the_tray = TABLE.replace("-0.4]", "0.4]").replace("-0.3]", "0.2]").replace("[0.6", "[0.4")
    assert sayso("replay", "--site", write_site(tmp_path, over_the_tray))[0] == 1


def test_replay_shows_a_changed_speed(sayso, tmp_path):
    slow = SITE.replace(
        "zones:", "zones:\n  all: {polygon: [[0, 0], [6, 0], [6, 4], [0, 4]], max_speed: 0.3}"
    )
    sayso("say", "go to the desk", "--yes", "--site", write_site(tmp_path, slow))
    text = sayso("replay", "--site", write_site(tmp_path, slow.replace("0.3}", "0.2}")))[1]
    assert "[zones, 0.3 m/s]" in text
    assert "[zones, 0.2 m/s]" in text
