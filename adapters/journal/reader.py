"""Reading the journal a page at a time, also while it is being written."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from shapely.errors import ShapelyError

from adapters.journal.codec import DAMAGE, Array, Decoder, unpack, unpack_text
from adapters.journal.database import journal_errors, journal_path, open_for_reading, searchable
from core.dispatch.journal import Decision, EntryKind, RobotKind
from core.errors import InputError, JournalError
from core.gate.arm_situation import ArmSituation
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Verdict
from core.site import Site

_SITUATIONS: dict[RobotKind, type[object]] = {"base": BaseSituation, "arm": ArmSituation}
# What working with a decision raises, if its values can be read and make no sense.
UNUSABLE = (*DAMAGE, ArithmeticError, ShapelyError)
_PAGE = 500
_ENTRY = "SELECT id, time, kind, text, data, level FROM entries"


@dataclass(frozen=True)
class Run:
    id: int
    started: float  # seconds since 1970
    sayso_version: str
    site_name: str
    site: int  # as it was at the start
    name: str = ""  # of whoever exports it
    note: str = ""


@dataclass(frozen=True)
class Entry:
    id: int
    time: float  # seconds since 1970
    kind: EntryKind
    text: str
    data: dict[str, Any]
    level: str | None = None  # the verdict, for a decision


@dataclass(frozen=True)
class StoredDecision:
    """As plain values, with arrays by reference."""

    site: int
    robot: RobotKind
    verdict: dict[str, Any]
    situation: dict[str, Any]


@dataclass(frozen=True)
class Selection:
    """A run's entries that hold every word and, if any are named, have a kind or a level."""

    run: int
    words: str = ""
    kinds: tuple[EntryKind, ...] = ()
    levels: tuple[str, ...] = ()

    def where(self) -> tuple[str, list[object]]:
        words = searchable(self.words).split()[:20]
        terms = ["run = ?", *["instr(searchable, ?)"] * len(words)]
        if self.kinds or self.levels:
            kinds, levels = (", ".join("?" * len(names)) for names in (self.kinds, self.levels))
            terms.append(f"(kind IN ({kinds}) OR level IN ({levels}))")
        return "WHERE " + " AND ".join(terms), [self.run, *words, *self.kinds, *self.levels]


class JournalReader:
    """For one thread at a time."""

    noun = "journal"

    def __init__(
        self, path: Path | None = None, database: sqlite3.Connection | None = None
    ) -> None:
        self.path = path or journal_path()
        with journal_errors(self.path, "read"):
            self._database = database or open_for_reading(self.path)
        self._decoder = Decoder(self.array)
        self._last_site: tuple[int, Site] | None = None

    def close(self) -> None:
        self._database.close()

    def runs(self) -> list[Run]:
        """The latest first."""
        query = "SELECT id, started, sayso_version, site_name, site FROM runs ORDER BY id DESC"
        return [Run(*row) for row in self._rows(query)]

    def run(self, number: int | None = None) -> Run:
        """That run, or the latest."""
        runs = self.runs()
        if not runs:
            raise JournalError(f"The journal {self.path} holds no run yet.")
        for run in runs:
            if number in (None, run.id):
                return run
        held = f"{runs[-1].id} to {runs[0].id}"
        raise InputError(f"There is no run {number}. The {self.noun} holds {held}.")

    def entry_counts(self) -> dict[int, int]:
        """By run."""
        return dict(self._rows("SELECT run, count(*) FROM entries GROUP BY run"))

    def count(self, selection: Selection, after: int = 0) -> tuple[int, int]:
        """How many entries past the id `after` are selected, and the `after` for next time."""
        where, values = selection.where()
        query = f"SELECT count(*), (SELECT max(id) FROM entries) FROM entries {where} AND id > ?"
        count, last = self._rows(query, [*values, after])[0]
        return count, last or 0

    def page(self, selection: Selection, offset: int, limit: int, after: int = 0) -> list[Entry]:
        where, values = selection.where()
        query = f"{_ENTRY} {where} AND id > ? ORDER BY id LIMIT ? OFFSET ?"
        return self._entries(query, [*values, after, limit, offset])

    def entries(self, selection: Selection) -> Iterator[Entry]:
        after = 0
        while page := self.page(selection, 0, _PAGE, after):
            yield from page
            after = page[-1].id

    def latest(self, run: int, limit: int) -> list[Entry]:
        query = f"{_ENTRY} WHERE run = ? ORDER BY id DESC LIMIT ?"
        return self._entries(query, [run, max(limit, 0)])[::-1]

    def stored_decision(self, entry: int) -> StoredDecision:
        query = "SELECT site, robot, verdict, situation FROM decisions WHERE entry = ?"
        with self.intact():
            site, robot, verdict, situation = self._rows(query, [entry])[0]
            values = json.loads(unpack_text(situation))
            return StoredDecision(site, robot, json.loads(verdict), values)

    def decision(self, entry: int) -> tuple[Site, Decision]:
        """A decision as the gate made it, with the site of that moment."""
        stored = self.stored_decision(entry)
        with self.intact():
            verdict = self._decoder.decode(stored.verdict, Verdict)
            situation = self._decoder.decode(stored.situation, _SITUATIONS[stored.robot])
            if not self._last_site or self._last_site[0] != stored.site:
                site = self._decoder.decode(self.site_values(stored.site), Site)
                self._last_site = stored.site, site
        return self._last_site[1], Decision(stored.robot, verdict, situation)

    def site_values(self, site: int) -> dict[str, Any]:
        with self.intact():
            text = self._rows("SELECT site FROM sites WHERE id = ?", [site])[0][0]
            return dict(json.loads(text))

    def array(self, digest: str) -> Array:
        with self.intact():
            return unpack(self._rows("SELECT packed FROM arrays WHERE digest = ?", [digest])[0][0])

    def _entries(self, query: str, values: Sequence[object]) -> list[Entry]:
        with self.intact():
            return [
                Entry(number, time, kind, text, json.loads(data), level)
                for number, time, kind, text, data, level in self._rows(query, values)
            ]

    def _rows(self, query: str, values: Sequence[object] = ()) -> list[Any]:
        with journal_errors(self.path, "read"):
            return self._database.execute(query, values).fetchall()

    @contextmanager
    def intact(self) -> Iterator[None]:
        """For work on stored values, whose failure means that they are damaged."""
        try:
            yield
        except UNUSABLE as error:
            cause = f"has a damaged entry: {error!r}"
            raise JournalError(f"The {self.noun} {self.path} {cause}") from error
