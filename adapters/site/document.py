"""From a Site back to the plain values of its file. Whatever is at its default is left out."""

import math
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import Any, get_origin

from adapters.site import schema
from adapters.site.entry import Entry, entries_in
from core.errors import InputError
from core.geometry import Pose
from core.limits import SIZE_KEYS, BaseLimits
from core.site import Pause, Repeat, Site, Waypoint

_DECIMALS = 4


def document_of(site: Site) -> dict[str, Any]:
    """All but where the map, the masks and the robot are."""
    document = _section(site, schema.SiteEntry, but=("routines", "arrangements"))
    if site.floor:
        document["base"] = _base(site.floor.limits)
        drawn = tuple(zone for zone in site.floor.zones if not zone.from_mask)
        document |= _section(replace(site.floor, zones=drawn), schema.SiteEntry)
        document["routines"] = {each.name: _plain(each.stops) for each in site.routines}
    if site.table:
        document["arrangements"] = {
            each.name: _by_name(each.objects, schema.ObjectEntry) for each in site.arrangements
        }
    return document


def _base(limits: BaseLimits) -> dict[str, Any]:
    """Defaults too, since a robot's profile may have others."""
    left_out = ("unknown", *limits.unknown, *(SIZE_KEYS if limits.footprint else ["footprint"]))
    stated = asdict(limits).items()
    return {key: _plain(its) for key, its in stated if its is not None and key not in left_out}


def _section(thing: object, entry: type[Entry], but: Iterable[str] = ()) -> dict[str, Any]:
    """An empty section stays, so that emptying one takes out its entries and not its key."""
    section = {}
    for key in entry.keys_of(type(thing)):
        value, kind = getattr(thing, key), entry.model_fields[key].annotation
        inner = next(entries_in(kind), None)
        if key in but or value is None:
            continue
        if inner and get_origin(kind) is dict:
            section[key] = _by_name(value, inner)
        elif isinstance(value, inner.describes if inner else ()) or not _is_default(thing, key):
            section[key] = _plain(value, inner)
    return section


def _is_default(thing: object, key: str) -> bool:
    return bool(getattr(thing, key) == getattr(type(thing), key, None))


def _by_name(things: Iterable[Any], entry: type[Entry]) -> dict[str, Any]:
    entries: dict[str, Any] = {}
    for thing in things:
        if thing.name in entries:
            raise InputError(f"The name '{thing.name}' is used twice.")
        entries[thing.name] = _section(thing, entry)
    return entries


def _plain(value: Any, entry: type[Entry] | None = None) -> Any:
    if isinstance(value, Pose):
        yaw = math.fmod(value.yaw, math.tau)  # more than a turn would be taken for degrees
        return {"x": _plain(value.x), "y": _plain(value.y), "yaw": _plain(yaw)}
    if isinstance(value, Waypoint) and value.yaw is not None:
        return _plain(Pose(value.x, value.y, value.yaw))
    if isinstance(value, Waypoint | Repeat):
        return {key: _plain(its) for key, its in vars(value).items() if its is not None}
    if isinstance(value, Pause):
        return {"wait": _plain(value.seconds)}
    if isinstance(value, tuple):
        return [_plain(item, entry) for item in value]
    if entry:
        return _section(value, entry)
    return value if isinstance(value, str | int) else round(float(value), _DECIMALS) + 0.0
