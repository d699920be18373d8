"""An export opened again: a journal of one run, in memory. The file is only read."""

import base64
import json
import sqlite3
import zlib
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any, Literal

import numpy as np
from pydantic import AwareDatetime, BaseModel, FailFast, Field, ValidationError

from adapters.journal.codec import DAMAGE, pack, pack_text
from adapters.journal.database import closed_on_error, open_in_memory, searchable, storable
from adapters.journal.export import EXPORT_VERSION
from adapters.journal.reader import JournalReader, Run
from core.dispatch.journal import EntryKind, RobotKind
from core.errors import InputError
from core.occupancy_grid import MAX_CELLS

MAX_BYTES = 500_000_000

_Id = Annotated[int, Field(ge=1, lt=2**63)]
_Time = Annotated[
    AwareDatetime, Field(gt=datetime(1971, 1, 1, tzinfo=UTC), lt=datetime(3000, 1, 1, tzinfo=UTC))
]


class _Run(BaseModel):
    id: _Id
    started: _Time
    sayso_version: str
    site_name: str
    site: _Id
    name: str = ""
    note: str = ""


class _Decision(BaseModel):
    robot: RobotKind
    site: _Id
    verdict: Literal["ALLOW", "LIMIT", "STOP"]
    reasons: list[dict[str, Any]]
    situation: bytes


class _Entry(BaseModel):
    id: _Id
    time: _Time
    kind: EntryKind
    text: str
    data: dict[str, Any]
    decision: _Decision | None = None


class _Map(BaseModel):
    id: str
    width: Annotated[int, Field(ge=1)]
    height: Annotated[int, Field(ge=1)]
    encoding: Literal["base64 zlib int8"]
    cells: str


class _Export(BaseModel):
    run: _Run
    entries: Annotated[list[_Entry], FailFast()]
    sites: Annotated[list[dict[str, Any]], FailFast()]
    maps: Annotated[list[_Map], FailFast()]


class ExportReader(JournalReader):
    """Slow to make, and raises InputError for a file that is not a whole export."""

    noun = "export"

    def __init__(self, path: Path) -> None:
        export = _read(path)
        with closed_on_error(open_in_memory()) as database:
            try:
                _fill(database, export)
            except (*DAMAGE, OverflowError, sqlite3.Error) as error:
                raise InputError(f"{path}: this export is damaged: {error!r}.") from error
        about: dict[str, Any] = dict(export.run, started=export.run.started.timestamp())
        self._run = Run(**about)
        super().__init__(path, database)

    def runs(self) -> list[Run]:
        return [self._run]


def _read(path: Path) -> _Export:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise InputError(f"{path}: it is larger than the limit of {MAX_BYTES // 10**6} MB.")
    try:
        values = json.loads(content, object_hook=_packed)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: {_why_unreadable(error)}.") from error
    if not (isinstance(values, dict) and values.keys() >= {"version", "run"}):
        raise InputError(f"{path}: this is not an export. 'sayso export' writes one.")
    if values["version"] != EXPORT_VERSION:
        cause = f"this Sayso reads exports of version {EXPORT_VERSION}"
        raise InputError(f"{path}: {cause}. A newer file needs a newer Sayso.")
    try:
        return _Export.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        raise InputError(f"{path}: this export is damaged: {field}: {fault['msg']}.") from error


def _packed(values: dict[str, Any]) -> dict[str, Any]:
    """At once, as scans and routes are large. Being Python, it also lets other threads run."""
    if values.keys() >= {"robot", "situation"}:
        values["situation"] = pack_text(json.dumps(values["situation"]))
    return values


def _why_unreadable(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        text = error.doc.strip()
        if not text:
            return "the file is empty"
        if text.startswith("<"):
            return "this is a page to read. Export the run as JSON to open it again"
        if text.startswith("{"):
            return f"this export is cut short or damaged, at line {error.lineno}"
    return "this is not an export. 'sayso export' writes one"


def _fill(database: sqlite3.Connection, export: _Export) -> None:
    for each in export.maps:
        database.execute("INSERT INTO arrays VALUES (?, ?)", (each.id, _packed_map(each)))
    for site in export.sites:
        number = site.pop("id")
        if floor := site["floor"]:
            floor["grid"]["cells"] = {"$array": floor["grid"].pop("map")}
        database.execute("INSERT INTO sites VALUES (?, ?, ?)", (number, number, json.dumps(site)))
    for entry in export.entries:
        decision, text = entry.decision, storable(entry.text)
        rules = [reason["rule"] for reason in decision.reasons] if decision else []
        database.execute(
            "INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(entry.id, export.run.id, entry.time.timestamp(), entry.kind),
                *(decision and decision.verdict, text, searchable(" ".join([text, *rules]))),
                json.dumps(entry.data),
            ),
        )
        if decision:
            verdict = json.dumps({"reasons": decision.reasons})
            database.execute(
                "INSERT INTO decisions VALUES (?, ?, ?, ?, ?)",
                (entry.id, decision.site, decision.robot, verdict, decision.situation),
            )


def _packed_map(stored: _Map) -> bytes:
    count = stored.width * stored.height
    if count > MAX_CELLS:
        raise ValueError(f"a map is larger than the limit of {MAX_CELLS:,} cells")
    inflater = zlib.decompressobj()
    cells = inflater.decompress(base64.b64decode(stored.cells), count + 1)
    return pack(np.frombuffer(cells, np.int8).reshape(stored.height, stored.width))
