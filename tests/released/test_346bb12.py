"""What release 346bb12 documented and stored goes on working. Its folder is never edited."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import asdict
from pathlib import Path

import pytest

from adapters.journal.database import FORMAT_VERSION, journal_path
from adapters.journal.reader import JournalReader, Selection
from adapters.journal.replay import replay_run
from adapters.settings import load_settings
from adapters.site.load import load_site
from app.cli import main
from app.runtime import Runtime
from core.site import Place, Routine
from tests.support.mcp_clients import assistant_of

RELEASE = Path(__file__).with_name("346bb12")


@pytest.fixture
def stored_home(sayso_home):
    shutil.copytree(RELEASE / "home", sayso_home)


@pytest.mark.skipif(sys.platform == "win32", reason="the program ends its server with a signal")
def test_a_program_that_follows_the_manual_runs_unchanged(monkeypatch, tmp_path):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, RELEASE / "program.py", Path(sys.executable).with_name("sayso")]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.stdout == "ok\n", done.stderr


def test_the_tools_keep_their_arguments_and_results():
    with (
        closing(Runtime(load_site(RELEASE / "site.yaml"))) as runtime,
        assistant_of(runtime, "http") as assistant,
    ):
        offered = assistant.tools()
    for name, was in json.loads((RELEASE / "tools.json").read_text()).items():
        takes, gives = offered[name].input_schema, offered[name].output_schema
        assert set(was["arguments"]) <= set(takes.get("properties", ())), name
        assert set(takes.get("required", ())) <= set(was["required"]), name
        assert set(was["results"]) <= set(gives["properties"]), name


def test_the_site_loads_with_what_was_remembered():
    site = load_site(RELEASE / "site.yaml").site
    assert site.routines == (Routine("night round", ("kitchen", "bedroom")),)
    assert site.floor.places[-1] == Place("nook", 2.6, 6.4)
    (castle,) = site.arrangements
    assert (castle.name, len(castle.objects)) == ("castle", 6)
    assert castle.objects[0].on_top_of == "green cube"


def test_every_setting_is_kept(stored_home):
    stored = json.loads((RELEASE / "home/settings.json").read_text())
    settings, complaint = load_settings()
    loaded = json.loads(json.dumps(asdict(settings)))
    assert (complaint, {key: loaded[key] for key in stored}) == (None, stored)


def test_the_journal_is_whole_before_and_after_it_takes_a_new_run(stored_home, capsys):
    def first_run():
        with closing(JournalReader()) as reader:
            assert len(list(reader.entries(Selection(1)))) == 94
            assert [each.differs for each in replay_run(reader, 1)] == [False] * 17
        capsys.readouterr()
        assert main(["export", "--run", "1"]) == 0
        return capsys.readouterr().out

    before = first_run()
    assert main(["say", "go to the sofa", "--yes", "--site", str(RELEASE / "site.yaml")]) == 0
    assert main(["replay", "--run", "2"]) == 0
    assert first_run() == before
    with closing(sqlite3.connect(journal_path())) as raw:
        assert raw.execute("PRAGMA user_version").fetchone() == (FORMAT_VERSION,)
