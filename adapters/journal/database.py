"""The journal's SQLite file: its tables, its version and how it is opened."""

import os
import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from adapters.paths import PRIVATE_FILE, home_dir, keep_private, make_home
from core.errors import JournalError
from core.names import folded

# Format 2 packs situations and floats more tightly. Rows of format 1 stay as they are.
FORMAT_VERSION = 2
BUSY_S = 5.0
_LOG_BYTES = 65_536  # what an empty log and its index need

_TABLES = (
    "CREATE TABLE arrays (digest TEXT PRIMARY KEY, packed BLOB NOT NULL)",
    "CREATE TABLE sites (id INTEGER PRIMARY KEY, digest TEXT UNIQUE NOT NULL, site TEXT NOT NULL)",
    """CREATE TABLE runs (
        id INTEGER PRIMARY KEY, started REAL NOT NULL, sayso_version TEXT NOT NULL,
        site_name TEXT NOT NULL, site INTEGER NOT NULL REFERENCES sites)""",
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs, time REAL NOT NULL,
        kind TEXT NOT NULL, level TEXT, text TEXT NOT NULL, searchable TEXT NOT NULL,
        data TEXT NOT NULL)""",
    "CREATE INDEX entries_by_run ON entries (run)",
    """CREATE TABLE decisions (
        entry INTEGER PRIMARY KEY REFERENCES entries, site INTEGER NOT NULL REFERENCES sites,
        robot TEXT NOT NULL, verdict TEXT NOT NULL, situation BLOB NOT NULL)""",
)


def journal_path() -> Path:
    return home_dir() / "journal.sqlite"


def searchable(text: str) -> str:
    """Without case or accents, which SQLite ignores only in ASCII."""
    return folded(storable(text))


def storable(text: str) -> str:
    """A lone surrogate, which a terminal or a JSON escape can produce, is not valid UTF-8."""
    return text.encode(errors="replace").decode()


@contextmanager
def journal_errors(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except (sqlite3.Error, OSError) as error:
        advice = ""
        if type(error) is sqlite3.DatabaseError:
            advice = " Move the file away, and Sayso will begin a new one."
        elif getattr(error, "sqlite_errorname", "").startswith(("SQLITE_FULL", "SQLITE_IOERR")):
            advice = " Check that the disk has room."
        raise JournalError(f"The journal {path} cannot be {verb}: {error}.{advice}") from error


@contextmanager
def transaction(database: sqlite3.Connection) -> Iterator[None]:
    """Takes the write lock at once, so another process's writing is waited for."""
    database.execute("BEGIN IMMEDIATE")
    with database:
        yield


def open_for_writing(path: Path) -> sqlite3.Connection:
    if path == journal_path():
        make_home()
    if not path.exists():
        path.touch(PRIVATE_FILE)  # it holds everything that was said
    keep_private(path)
    with closed_on_error(_connect(path)) as database:
        _version(database, path)
        _use_write_ahead_log(database)
        database.execute("PRAGMA synchronous = FULL")
        database.execute("PRAGMA fullfsync = ON")  # macOS's plain fsync stops at the drive's cache
        with transaction(database):
            if (version := _version(database, path)) < FORMAT_VERSION:
                for statement in () if version else _TABLES:
                    database.execute(statement)
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    return database


def open_for_reading(path: Path) -> sqlite3.Connection:
    nothing_yet = JournalError(f"There is no journal yet at {path}. Run Sayso first.")
    if not path.exists():
        raise nothing_yet
    # SQLite makes a log beside the file even to read it. Without a log, the file alone is whole.
    room = os.access(path.parent, os.W_OK) and shutil.disk_usage(path.parent).free > _LOG_BYTES
    frozen = not (room or _log_of(path).exists())
    with closed_on_error(_connect(path, "immutable=1" if frozen else "")) as database:
        database.execute("PRAGMA query_only = ON")
        if not _version(database, path):
            raise nothing_yet
    return database


def open_in_memory() -> sqlite3.Connection:
    database = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
    for statement in _TABLES:
        database.execute(statement)
    return database


def size_on_disk(path: Path) -> int:
    """In bytes, with what SQLite has not yet moved from its log into the file."""
    size = 0
    for file in (path, _log_of(path)):
        with suppress(OSError):
            size += file.stat().st_size
    return size


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _connect(path: Path, options: str = "") -> sqlite3.Connection:
    name = f"{path.absolute().as_uri()}?{options}" if options else path
    return sqlite3.connect(
        name, timeout=BUSY_S, isolation_level=None, check_same_thread=False, uri=bool(options)
    )


@contextmanager
def closed_on_error(database: sqlite3.Connection) -> Iterator[sqlite3.Connection]:
    with ExitStack() as stack:
        stack.callback(database.close)
        yield database
        stack.pop_all()


def _version(database: sqlite3.Connection, path: Path) -> int:
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise JournalError(
            f"The journal {path} was written by a newer Sayso (format {version}; this one reads "
            f"{FORMAT_VERSION}). Update Sayso, or set SAYSO_HOME to another folder."
        )
    return version


def _use_write_ahead_log(database: sqlite3.Connection) -> None:
    """SQLite does not wait for a lock here, so two first starts at once need a retry."""
    deadline = time.monotonic() + BUSY_S
    while True:
        try:
            database.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY") or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
