"""A run as strict JSON, written an entry at a time so that its length costs no memory."""

import base64
import json
import zlib
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

import numpy as np

from adapters.journal.reader import Entry, JournalReader, Run, Selection

EXPORT_VERSION = 1


def export_run(reader: JournalReader, run: Run) -> Iterator[str]:
    """Pieces of one JSON document, in ASCII."""
    about = {
        "id": run.id,
        "started": _iso(run.started),
        "sayso_version": run.sayso_version,
        "site_name": run.site_name,
        "site": run.site,
        "name": run.name,
        "note": run.note,
    }
    yield f'{{"version": {EXPORT_VERSION},\n"run": {json.dumps(about)},\n"entries": ['
    sites = {run.site}
    for number, entry in enumerate(reader.entries(Selection(run.id))):
        values = _entry(reader, entry)
        if "decision" in values:
            sites.add(values["decision"]["site"])
        yield f"{',' if number else ''}\n{_strict(values)}"
    yield '\n],\n"sites": ['
    maps: dict[str, str] = {}
    for number, site_id in enumerate(sorted(sites)):
        site = {"id": site_id, **reader.site_values(site_id)}
        if floor := site["floor"]:
            digest = floor["grid"].pop("cells")["$array"]
            floor["grid"]["map"] = digest
            maps[digest] = maps.get(digest) or _map(reader, digest)
        yield f"{',' if number else ''}\n{_strict(site)}"
    yield '\n],\n"maps": [\n' + ",\n".join(maps.values()) + "\n]}\n"


def _entry(reader: JournalReader, entry: Entry) -> dict[str, Any]:
    values = {
        "id": entry.id,
        "time": _iso(entry.time),
        "kind": entry.kind,
        "text": entry.text,
        "data": entry.data,
    }
    if entry.level:
        stored = reader.stored_decision(entry.id)
        values["decision"] = {
            "robot": stored.robot,
            "site": stored.site,
            "verdict": entry.level,
            "reasons": stored.verdict["reasons"],
            "situation": _with_arrays(reader, stored.situation),
        }
    return values


def _map(reader: JournalReader, digest: str) -> str:
    cells = reader.array(digest).astype(np.int8, copy=False)
    height, width = cells.shape
    packed = base64.b64encode(zlib.compress(cells.tobytes())).decode()
    about = {"id": digest, "width": width, "height": height, "encoding": "base64 zlib int8"}
    return json.dumps({**about, "cells": packed})


def _with_arrays(reader: JournalReader, value: Any) -> Any:
    if isinstance(value, dict):
        if value.keys() == {"$array"}:
            return reader.array(value["$array"]).tolist()
        return {key: _with_arrays(reader, inner) for key, inner in value.items()}
    return [_with_arrays(reader, inner) for inner in value] if isinstance(value, list) else value


def _strict(value: Any) -> str:
    """JSON has no NaN or infinity, and a dead sensor gives both: they become text."""
    return json.dumps(json.loads(json.dumps(value), parse_constant=str), allow_nan=False)


def _iso(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")
