import sqlite3
from contextlib import closing

import numpy as np
import pytest

from adapters.journal.database import journal_path
from adapters.journal.reader import JournalReader
from adapters.journal.store import SqliteJournal
from adapters.site.load import load_site
from app.cli import main
from core.dispatch.journal import Record
from tests.support.site_files import SITE, base_decision, write_site


@pytest.fixture
def sayso(capsys):
    return lambda *words: (main(list(map(str, words))), "".join(capsys.readouterr()))


@pytest.fixture
def site(tmp_path):
    """Three runs share its map and route. Each has words and a large scan of its own."""
    for run in (1, 2, 3):
        site = load_site(write_site(tmp_path, SITE.replace("Lab", f"Lab {run}"))).site
        scan = np.random.default_rng(run).uniform(2, 3, (10_000, 2))
        with closing(SqliteJournal(site)) as journal:
            journal.note(Record("utterance", f"secret {run}"))
            journal.write(base_decision(site.floor, laser=scan))
    return site


def runs_in(path=None):
    with closing(JournalReader(path)) as reader:
        return [run.id for run in reader.runs()]


def test_it_lists_the_runs_and_the_size(site, sayso):
    status, text = sayso("journal")
    assert (status, text.count(": 2 entries")) == (0, 3)
    assert text.endswith(f"takes {journal_path().stat().st_size / 1e3:.0f} kB.\n")


def test_deleting_frees_the_disk_and_leaves_the_rest_whole(site, sayso):
    size, last = journal_path().stat().st_size, sayso("export")
    assert "Deleted 2 runs." in sayso("journal", "--before", 3, "--delete")[1]
    assert (runs_in(), sayso("export"), sayso("replay")[0]) == ([3], last, 0)
    left = journal_path().read_bytes()
    assert len(left) < size / 2
    assert [words in left for words in (b"secret 1", b"Lab 2", b"secret 3")] == [False, False, True]


def test_an_archive_holds_its_runs_whole_and_no_others(site, sayso, tmp_path):
    archive, exports = tmp_path / "old.sqlite", [sayso("export", "--run", n) for n in (1, 2)]
    assert "Moved 2 runs" in sayso("journal", "--before", 3, "--archive", archive)[1]
    assert (runs_in(archive), runs_in()) == ([2, 1], [3])
    assert [sayso("export", "--run", n, "--journal", archive) for n in (1, 2)] == exports
    assert sayso("replay", "--journal", archive)[0] == 0
    with closing(sqlite3.connect(archive)) as raw:
        assert raw.execute("SELECT count(*) FROM arrays").fetchone() == (4,)  # map, route, scans


def test_nothing_goes_unless_it_is_plainly_asked_for_and_safe(site, sayso, tmp_path):
    for words in (
        ["--before", 3],
        ["--delete"],
        ["--before", 9, "--delete"],
        ["--before", 3, "--archive", tmp_path / "lab.yaml"],
        ["--before", 3, "--archive", tmp_path / "no folder" / "old.sqlite"],
    ):
        assert sayso("journal", *words)[0] == 2
    assert runs_in() == [3, 2, 1]
    assert load_site(tmp_path / "lab.yaml").site.name == "Lab 3"


def test_a_run_that_is_still_being_written_stays(site, sayso):
    with closing(SqliteJournal(site)) as running, closing(SqliteJournal(site)):
        assert "1 run still open stayed" in sayso("journal", "--before", 5, "--delete")[1]
        running.write(base_decision(site.floor))
    assert (runs_in(), sayso("replay", "--run", 4)[0]) == ([5, 4], 0)
