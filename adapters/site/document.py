"""From a Site back to the plain values of its file. Whatever is at its default is left out."""

import math
from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any

from core.errors import InputError
from core.geometry import Pose
from core.limits import SIZE_KEYS
from core.site import Place, Site, TableObject, Zone

_DECIMALS = 4


def document_of(site: Site) -> dict[str, Any]:
    """All that can be changed from inside Sayso."""
    document: dict[str, Any] = {"name": site.name}
    if floor := site.floor:
        limits = floor.limits
        left_out = ("unknown", *limits.unknown, *(SIZE_KEYS if limits.footprint else ["footprint"]))
        document["base"] = {
            key: _plain(value)
            for key, value in asdict(limits).items()
            if value is not None and key not in left_out
        }
        document["places"] = _by_name(floor.places)
        document["zones"] = _by_name(floor.zones)
        document["routines"] = {routine.name: _plain(routine.stops) for routine in site.routines}
        start = site.simulation.start
        document["simulation"] = {"start": _plain(start)} if start else {}
    if table := site.table:
        document["table"] = {
            "objects": _by_name(table.objects),
            "places": _by_name(table.places),
            "zones": _by_name(table.zones),
        }
        document["arrangements"] = {a.name: _by_name(a.objects) for a in site.arrangements}
    return document


def _by_name(things: Iterable[Place | Zone | TableObject]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for thing in things:
        if thing.name in entries:
            raise InputError(f"The name '{thing.name}' is used twice.")
        entries[thing.name] = {
            field.name: _plain(value)
            for field in fields(thing)
            if field.name != "name" and (value := getattr(thing, field.name)) != field.default
        }
    return entries


def _plain(value: Any) -> Any:
    if isinstance(value, Pose):
        yaw = math.fmod(value.yaw, math.tau)  # more than a turn would be taken for degrees
        return {"x": _plain(value.x), "y": _plain(value.y), "yaw": _plain(yaw)}
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return value if isinstance(value, str | bool) else round(float(value), _DECIMALS) + 0.0
