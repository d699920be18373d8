import json
import math
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from adapters.journal import database
from adapters.journal.codec import pack, unpack
from adapters.journal.export import export_run
from adapters.journal.reader import JournalReader, Selection
from adapters.journal.replay import replay_run
from adapters.journal.store import SqliteJournal
from adapters.site.load import load_site
from core.dispatch.journal import Record
from core.errors import JournalError
from core.site import Pause, Repeat, Routine, Waypoint, Zone
from tests.support.site_files import SITE, TABLE, base_decision, write_site


@pytest.fixture
def site(tmp_path):
    site = load_site(write_site(tmp_path, SITE + TABLE)).site
    return replace(
        site, routines=(Routine("mixed", ("desk", Waypoint(1, 2, 3), Pause(5), Repeat(2))),)
    )


@pytest.fixture
def journal(site):
    with closing(SqliteJournal(site)) as journal:
        yield journal


@pytest.fixture
def reader(journal):
    with closing(JournalReader()) as reader:
        yield reader


def texts(entries):
    return [entry.text for entry in entries]


def test_a_write_is_on_disk_with_every_earlier_note(journal, reader):
    for number in range(3):
        journal.note(Record("notice", str(number)))
    journal.write(Record("stop", "3", {"by": "Esc"}))
    entries = list(reader.entries(Selection(journal.run)))
    assert texts(entries) == ["0", "1", "2", "3"]
    assert entries[-1].data == {"by": "Esc"}
    assert journal.recent(2) == entries[2:]


def test_a_decision_comes_back_bit_for_bit_with_its_site(journal, reader, site):
    record = base_decision(site.floor, pose_age_s=math.inf, battery_v=math.nan, speed=1 / 3)
    journal.write(record)
    stored_site, stored = reader.decision(journal.recent(1)[0].id)
    sent = record.decision.situation
    assert stored.verdict == record.decision.verdict
    assert (stored.situation.state.speed, stored.situation.state.pose_age_s) == (1 / 3, math.inf)
    assert math.isnan(stored.situation.state.battery_v)
    assert np.array_equal(stored.situation.route.poses, sent.route.poses)
    assert np.array_equal(stored_site.floor.grid.cells, site.floor.grid.cells)
    assert (stored_site.table, stored_site.routines) == (site.table, site.routines)
    assert stored_site.floor.zones == site.floor.zones


def test_each_decision_replays_on_the_site_of_its_moment(journal, reader, site):
    across = Zone("spill", ((2, 2.1), (3, 2.1), (3, 4), (2, 4)))
    edited = replace(site, floor=replace(site.floor, zones=(across,)))
    journal.write(base_decision(site.floor))
    journal.site_changed(edited)
    journal.write(base_decision(edited.floor))
    replayed = list(replay_run(reader, journal.run))
    assert [(r.now.level.name, r.differs) for r in replayed] == [("ALLOW", False), ("STOP", False)]
    assert [r.differs for r in replay_run(reader, journal.run, edited)] == [True, False]


def test_site_map_and_route_are_stored_once(journal, site):
    for _ in range(3):
        with closing(SqliteJournal(replace(site))) as another:
            another.write(base_decision(site.floor))
    journal.site_changed(replace(site, name="Renamed"))
    journal.write(base_decision(site.floor))
    with closing(sqlite3.connect(journal.path)) as raw:
        tables = ("runs", "sites", "arrays")
        counts = [raw.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables]
    assert counts == [4, 2, 3]  # the arrays are the map, the route and the laser


@pytest.mark.parametrize(
    "damage", ["UPDATE arrays SET packed = substr(packed, 1, 40)", "UPDATE sites SET site = '{'"]
)
def test_damage_to_a_stored_map_or_site_does_not_reach_later_runs(journal, reader, site, damage):
    journal.write(base_decision(site.floor))
    with closing(sqlite3.connect(journal.path)) as raw, raw:
        raw.execute(damage)
    with pytest.raises(JournalError, match="damaged entry"):
        list(replay_run(reader, journal.run))
    with closing(SqliteJournal(site)) as later:
        later.write(base_decision(site.floor))
    for run in (later.run, journal.run):
        assert [each.differs for each in replay_run(reader, run)] == [False]


@given(arrays(st.sampled_from(["<f8", "<f4", "i1"]), array_shapes(min_dims=0, min_side=0)))
def test_any_array_is_packed_without_loss(array):
    for stored in (array, array.T):
        back = unpack(pack(stored))
        assert (back.dtype, back.shape) == (stored.dtype, stored.shape)
        assert back.tobytes() == stored.tobytes()


def test_export_is_strict_json_even_with_nan_inputs(journal, reader, site):
    laser = np.array([[math.nan, -math.inf]])
    journal.note(Record("tool_call", "NaN \ud800", {"x": math.nan, "$array": [np.float32(1)]}))
    journal.write(base_decision(site.floor, pose_age_s=math.inf, laser=laser))
    exported = json.loads("".join(export_run(reader, reader.run())), parse_constant=pytest.fail)
    call, decided = exported["entries"]
    state = decided["decision"]["situation"]["state"]
    assert (call["text"], call["data"]) == ("NaN ?", {"x": "NaN", "$array": [1]})
    assert (state["pose_age_s"], state["laser"]) == ("Infinity", [["NaN", "-Infinity"]])
    assert decided["decision"]["verdict"] == "STOP"
    assert exported["sites"][0]["floor"]["grid"]["map"] == exported["maps"][0]["id"]


@pytest.mark.parametrize(
    ("words", "found"),
    [
        ("KUCHE go", [0]),
        ("'; drop table", [1]),
        ("%", [2]),
        ("<b>", [3]),
        ("_", []),
        ("", range(4)),
    ],
)
def test_search_takes_text_as_text(journal, reader, words, found):
    written = ["Go to the Küche", "'; drop table entries", "100%", "<b>x</b>"]
    for text in written:
        journal.write(Record("utterance", text))
    assert texts(reader.entries(Selection(journal.run, words))) == [written[n] for n in found]


def test_a_blocked_journal_fails_writes_but_keeps_notes_and_recovers(site, monkeypatch):
    monkeypatch.setattr(database, "BUSY_S", 0.05)
    with closing(SqliteJournal(site)) as journal, closing(sqlite3.connect(journal.path)) as other:
        other.execute("BEGIN IMMEDIATE")
        journal.note(Record("stop", "kept"))
        with pytest.raises(JournalError, match="cannot be written"):
            journal.write(base_decision(site.floor))
        other.rollback()
        journal.write(base_decision(site.floor))
        assert texts(journal.recent(9)) == ["kept", "ALLOW"]


def test_a_record_that_cannot_be_stored_costs_no_other(journal):
    with closing(sqlite3.connect(journal.path)) as other:
        other.execute("BEGIN IMMEDIATE")  # so that the next ones arrive together
        journal.note(Record("notice", "first"))
        journal.note(Record("tool_call", "odd", {"keys": {(1, 2): 3}}))
        journal.note(Record("stop", "last"))
        other.rollback()
    journal.write(Record("notice", "written"))
    assert texts(journal.recent(9)) == ["first", "odd", "last", "written"]


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be deleted there")
def test_a_deleted_or_closed_journal_refuses_writes(journal):
    journal.path.unlink()
    with pytest.raises(JournalError, match="cannot be written"):
        journal.write(Record("notice", "lost"))
    journal.close()
    journal.note(Record("notice", "ignored"))
    with pytest.raises(JournalError, match="closed"):
        journal.write(Record("notice", "lost"))


def test_a_newer_or_damaged_journal_is_refused_and_left_alone(site, tmp_path):
    newer, damaged = tmp_path / "newer.sqlite", tmp_path / "damaged.sqlite"
    with closing(sqlite3.connect(newer)) as raw:
        raw.execute(f"PRAGMA user_version = {database.FORMAT_VERSION + 1}")
    damaged.write_text("not a database" * 100)
    for path, message in ((newer, "newer Sayso"), (damaged, "Move the file away")):
        before = path.read_bytes()
        for attempt in (JournalReader, lambda path: SqliteJournal(site, path)):
            with pytest.raises(JournalError, match=message):
                attempt(path)
        assert path.read_bytes() == before


def test_threads_keep_their_own_order(journal):
    def write(name):
        for number in range(40):
            (journal.note if number % 8 else journal.write)(Record("notice", name, {"n": number}))

    threads = [threading.Thread(target=write, args=(name,)) for name in "abc"]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    entries = journal.recent(999)
    for name in "abc":
        assert [entry.data["n"] for entry in entries if entry.text == name] == list(range(40))


_WRITER = """
from adapters.journal.store import SqliteJournal
from core.dispatch.journal import Record
from core.site import Pause, Repeat, Waypoint, Site
print(flush=True)
input()
journal = SqliteJournal(Site("shared"))
for number in range(60):
    journal.write(Record("notice", str(number)))
"""


def test_two_processes_begin_and_share_one_journal():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    writers = [subprocess.Popen([sys.executable, "-c", _WRITER], **pipes) for _ in range(2)]
    for writer in writers:
        writer.stdout.readline()
    for writer in writers:
        writer.stdin.write(b"\n")
        writer.stdin.flush()
    assert [(writer.communicate(), writer.returncode)[1] for writer in writers] == [0, 0]
    with closing(JournalReader()) as reader:
        for run in (1, 2):
            assert texts(reader.entries(Selection(run))) == [str(n) for n in range(60)]


_DRIVER = """
import sys, threading
from adapters.site.load import load_site
from app.runtime import Runtime
from core.dispatch.results import Caller
from core.navigation.requests import Destination, Request, Visit

runtime = Runtime(load_site(sys.argv[1]))
dispatcher = runtime.dispatcher
def approve(snapshot):
    if snapshot.question:
        dispatcher.answer(snapshot.question.id, True, "script", 0)
dispatcher.subscribe(approve)
def drive(*arguments, drive=runtime.sim_base.drive):
    if not runtime.navigator.last_trip in seen:
        seen.append(runtime.navigator.last_trip)
        if len(seen) == 3:
            import os, signal
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    return drive(*arguments)
seen, runtime.sim_base.drive = [], drive
for x in (1.0, 0.5, 1.0):
    request = Request(Visit((Destination("there", x, 0.5),)))
    offer = dispatcher.propose(lambda: runtime.navigator.plan(request), Caller(0))
    dispatcher.confirm(offer.token, Caller(0), threading.Event())
    runtime.loop.run_until(lambda: dispatcher.idle, 60)
"""


def test_killed_at_its_first_wheel_command_a_trip_is_already_on_record(tmp_path):
    killed = subprocess.run(
        [sys.executable, "-c", _DRIVER, write_site(tmp_path)], capture_output=True
    )
    assert killed.returncode, killed.stderr
    assert not killed.stderr
    with closing(JournalReader()) as reader:
        replayed = list(replay_run(reader, 1))
        answers = list(reader.entries(Selection(1, kinds=("answer",))))
    moments = [each.entry.data["moment"] for each in replayed]
    assert (moments.count("proposal"), moments.count("confirmation"), len(answers)) == (3, 3, 3)
    assert not any(each.differs for each in replayed)
