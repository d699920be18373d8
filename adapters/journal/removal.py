"""Archiving and deleting old runs. Only a person's own command or click leads here."""

import json
import sqlite3
from contextlib import ExitStack, closing, suppress
from pathlib import Path

from adapters.journal.codec import DAMAGE, arrays_in, unpack_text
from adapters.journal.database import journal_errors, open_for_writing, size_on_disk, transaction
from adapters.journal.open_runs import is_open
from adapters.journal.reader import JournalReader
from core.errors import InputError

_AMONG = "IN (SELECT value FROM json_each(?))"
_SITES_IN_USE = "SELECT site FROM runs UNION SELECT site FROM decisions"


def size_text(journal: Path) -> str:
    megabytes = size_on_disk(journal) / 1e6
    if megabytes < 1:
        return f"{megabytes * 1000:.0f} kB"
    return f"{megabytes:.1f} MB" if megabytes < 1000 else f"{megabytes / 1000:.1f} GB"


def remove_runs(journal: Path, before: int, archive: Path | None = None) -> str:
    """Take out the runs before that one, into `archive` if given. Returns what was done.

    A run that some Sayso is still writing stays.
    """
    with closing(JournalReader(journal)) as reader:
        reader.run(before)  # it must exist, so the latest run stays and no number is used again
        earlier = [run.id for run in reader.runs() if run.id < before]
    with journal_errors(journal, "changed"):
        runs = [run for run in earlier if not is_open(journal, run)]
    kept = f" {_count(len(earlier) - len(runs))} still open stayed." if runs != earlier else ""
    if not runs:
        raise InputError(f"There is no finished run before run {before}.")
    if archive:
        _copy(journal, runs, archive)
    done = f"Moved {_count(len(runs))} to {archive}" if archive else f"Deleted {_count(len(runs))}"
    with journal_errors(journal, "changed"), closing(open_for_writing(journal)) as database:
        _delete(database, runs)
        try:
            database.execute("VACUUM")
            database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        except sqlite3.OperationalError as error:
            return f"{done}.{kept} The file could not shrink ({error}); new runs will use the room."
    return f"{done}.{kept} The journal now takes {size_text(journal)}."


def _count(runs: int) -> str:
    return "1 run" if runs == 1 else f"{runs:,} runs"


def _copy(journal: Path, runs: list[int], archive: Path) -> None:
    """The archive is a journal of its own, and is whole on disk before anything is deleted."""
    with journal_errors(archive, "written"), ExitStack() as on_failure:
        if archive.exists():
            raise InputError(f"{archive} exists already. Choose a new name for the archive.")
        on_failure.callback(archive.unlink, missing_ok=True)
        with closing(open_for_writing(archive)) as database:
            database.execute("PRAGMA journal_mode = DELETE")  # so that it is one file
            database.execute("ATTACH ? AS source", (str(journal),))

            def take(table: str, condition: str, *lists: list[int] | list[str]) -> None:
                query = f"INSERT INTO main.{table} SELECT * FROM source.{table} WHERE {condition}"
                database.execute(query, [json.dumps(values) for values in lists])

            database.execute("BEGIN")  # not IMMEDIATE, which would lock the source too
            with database:
                take("runs", f"id {_AMONG}", runs)
                take("entries", f"run {_AMONG}", runs)
                take("decisions", "entry IN (SELECT id FROM main.entries)")
                take("sites", f"id IN ({_SITES_IN_USE})")
                take("arrays", f"digest {_AMONG}", list(_arrays_in_use(database)))
        on_failure.pop_all()


def _delete(database: sqlite3.Connection, runs: list[int]) -> None:
    """In short turns, since a Sayso that is running must wait for each."""
    for run in runs:
        with transaction(database):
            of_run = "SELECT id FROM entries WHERE run = ?"
            database.execute(f"DELETE FROM decisions WHERE entry IN ({of_run})", (run,))
            database.execute("DELETE FROM entries WHERE run = ?", (run,))
            database.execute("DELETE FROM runs WHERE id = ?", (run,))
    (last,) = database.execute("SELECT coalesce(max(entry), 0) FROM decisions").fetchone()
    database.execute(f"DELETE FROM sites WHERE id NOT IN ({_SITES_IN_USE})")
    used = _arrays_in_use(database)
    with transaction(database):
        used |= _arrays_in_use(database, after=last)
        database.execute(f"DELETE FROM arrays WHERE digest NOT {_AMONG}", (json.dumps([*used]),))


def _arrays_in_use(database: sqlite3.Connection, after: int = 0) -> set[str]:
    """By the sites, and by the decisions past that entry."""
    query = "SELECT site FROM sites UNION ALL SELECT situation FROM decisions WHERE entry > ?"
    used: set[str] = set()
    for (stored,) in database.execute(query, (after,)):
        with suppress(*DAMAGE):  # what cannot be read needs no arrays
            used.update(arrays_in(unpack_text(stored)))
    return used
