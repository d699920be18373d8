"""Writing the journal. One thread does it, so that nobody else ever waits for the disk."""

import hashlib
import logging
import threading
import time
from collections import deque
from collections.abc import Mapping
from concurrent.futures import Future
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue

from adapters.journal.codec import Encoder, pack, pack_text, to_json
from adapters.journal.database import (
    BUSY_S,
    closed_on_error,
    journal_errors,
    journal_path,
    open_for_writing,
    searchable,
    storable,
    transaction,
)
from adapters.journal.open_runs import OpenRun
from adapters.journal.reader import Entry, JournalReader
from core.dispatch.journal import Record
from core.errors import JournalError
from core.site import Site
from core.version import __version__

_MAX_BACKLOG = 10_000  # notes kept for another try while the disk refuses them
_WAIT_S = 3 * BUSY_S


@dataclass(frozen=True)
class _Job:
    record: Record | None  # None only waits for the earlier ones
    site: Site
    written: Future[None] | None = None
    time: float = field(default_factory=time.time)


class SqliteJournal:
    """Begins a run. Other processes may write their own runs to the same file meanwhile."""

    def __init__(self, site: Site, path: Path | None = None, run: int | None = None) -> None:
        """With `run`, it goes on with that one instead, unless it has been removed."""
        self.path = path or journal_path()
        self._site = site
        self._encoder = Encoder()
        self._stored_site: tuple[Site, int] | None = None
        self._jobs: SimpleQueue[_Job | None] = SimpleQueue()
        self._backlog: deque[_Job] = deque()
        self._lost = 0
        self._closed = False
        with journal_errors(self.path, "written"):
            self._database = open_for_writing(self.path)
            with closed_on_error(self._database), transaction(self._database):
                kept = self._database.execute("SELECT id FROM runs WHERE id = ?", (run,)).fetchone()
                self.run: int = (
                    kept[0]
                    if kept
                    else self._insert(
                        "runs (started, sayso_version, site_name, site)",
                        (time.time(), __version__, storable(site.name), self._site_id(site)),
                    )
                )
                self._open_run = OpenRun(self.path, self.run)
        self._thread = threading.Thread(target=self._work, name="journal", daemon=True)
        self._thread.start()

    def write(self, record: Record) -> None:
        self._wait_for(record)

    def note(self, record: Record) -> None:
        if not self._closed:
            self._jobs.put(_Job(record, self._site))

    def site_changed(self, site: Site) -> None:
        """Later decisions are kept with this site. Never blocks."""
        self._site = site

    def recent(self, limit: int) -> list[Entry]:
        """This run's last entries, oldest first."""
        with suppress(JournalError):  # what did reach the disk is still worth reading
            self._wait_for(None)
        with closing(JournalReader(self.path)) as reader:
            return reader.latest(self.run, limit)

    def close(self) -> None:
        """Writes what is still queued."""
        self._closed = True
        self._jobs.put(None)
        self._thread.join(_WAIT_S)

    def _wait_for(self, record: Record | None) -> None:
        if self._closed:
            raise JournalError(f"The journal {self.path} is closed.")
        written: Future[None] = Future()
        self._jobs.put(_Job(record, self._site, written))
        try:
            written.result(_WAIT_S)
        except TimeoutError as error:
            raise JournalError(f"The journal {self.path} is not responding.") from error

    def _work(self) -> None:
        with closing(self._open_run), closing(self._database):
            while True:
                arrived = [self._jobs.get()]
                with suppress(Empty):
                    while len(arrived) < _MAX_BACKLOG:
                        arrived.append(self._jobs.get_nowait())
                jobs = [job for job in arrived if job]
                try:
                    self._commit([*self._backlog, *jobs])
                except JournalError as error:  # told with the next motion, which it refuses
                    self._failed(jobs, error)
                except Exception as error:
                    logging.exception("The journal could not be written")
                    self._failed(jobs, error)
                if len(jobs) < len(arrived):
                    break
        if unwritten := len(self._backlog) + self._lost:
            logging.warning("The last %d entries could not be written to %s.", unwritten, self.path)

    def _commit(self, jobs: list[_Job]) -> None:
        with journal_errors(self.path, "written"):
            self.path.stat()  # writing to a deleted file would succeed, and keep nothing
            with transaction(self._database):
                if self._lost:
                    text = f"{self._lost:,} entries were lost: the journal could not be written."
                    self._add(Record("notice", text), self._site, time.time())
                for job in jobs:
                    if job.record:
                        self._add(job.record, job.site, job.time)
        self._backlog.clear()
        self._lost = 0
        for job in jobs:
            if job.written:
                job.written.set_result(None)

    def _failed(self, jobs: list[_Job], error: Exception) -> None:
        self._stored_site = None  # it may have been rolled back
        self._backlog.extend(job for job in jobs if not job.written)
        # The disk's faults can pass. Any other would come again, and block all later records.
        kept = _MAX_BACKLOG if isinstance(error, JournalError) else 0
        while len(self._backlog) > kept:
            self._backlog.popleft()
            self._lost += 1
        for job in jobs:
            if job.written:
                job.written.set_exception(JournalError(str(error)))

    def _add(self, record: Record, site: Site, at: float) -> None:
        decision, text = record.decision, storable(record.text)
        level = decision.verdict.level.name if decision else None
        rules = [reason.rule for reason in decision.verdict.reasons] if decision else []
        entry = self._insert(
            "entries (run, time, kind, level, text, searchable, data)",
            (
                *(self.run, at, record.kind, level, text),
                searchable(" ".join([text, *rules])),
                _data_text(record.data),
            ),
        )
        if decision:
            self._insert(
                "decisions (entry, site, robot, verdict, situation)",
                (
                    *(entry, self._site_id(site), decision.robot),
                    self._encode(decision.verdict),
                    pack_text(self._encode(decision.situation)),
                ),
            )

    def _site_id(self, site: Site) -> int:
        if not self._stored_site or self._stored_site[0] is not site:
            text = self._encode(site)
            digest = hashlib.sha256(text.encode()).hexdigest()
            self._keep_once("sites", "site", digest, text)
            found = self._database.execute("SELECT id FROM sites WHERE digest = ?", (digest,))
            self._stored_site = site, found.fetchone()[0]
        return self._stored_site[1]

    def _encode(self, value: object) -> str:
        """Also stores the arrays in it that are new."""
        text = self._encoder.encode(value)
        while self._encoder.arrays:
            digest, array = self._encoder.arrays.popitem()
            self._keep_once("arrays", "packed", digest, pack(array))
        return text

    def _keep_once(self, table: str, column: str, digest: str, value: str | bytes) -> None:
        """A stored copy that differs is replaced, or its damage would spread to this run."""
        self._database.execute(
            f"INSERT INTO {table} (digest, {column}) VALUES (:digest, :value) ON CONFLICT (digest) "
            f"DO UPDATE SET {column} = :value WHERE {column} != :value",
            {"digest": digest, "value": value},
        )

    def _insert(self, columns: str, values: tuple[object, ...]) -> int:
        marks = ", ".join("?" * len(values))
        cursor = self._database.execute(f"INSERT INTO {columns} VALUES ({marks})", values)
        return cursor.lastrowid or 0


def _data_text(data: Mapping[str, object]) -> str:
    """A client's arguments are in here, and nothing in them may cost another record."""
    try:
        return to_json(dict(data))
    except (TypeError, ValueError, RecursionError) as error:
        return to_json({"not stored": str(error)})
