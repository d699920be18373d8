"""Numbers that were typed in another unit, such as degrees or centimetres.

The site still opens. Each is set aside with a warning, and no move relies on it.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from adapters.site.yaml_file import Location, YamlFile
from core.limits import BaseLimits

MAX_BASE_SIZE_M = 10.0
MAX_SPEED = 5.0
MAX_ZONE_SPEED = 3.0
MAX_ZONE_HEIGHT_M = 3.0
_MAX_RESOLUTION_M = 1.0
_ANY = "*"


@dataclass(frozen=True)
class _Range:
    unit: str
    most: float
    least: float = 0.0  # zero itself is the schema's to judge
    signed: bool = False
    consequence: str = "The base does not move"

    def fault(self, key: str, number: float) -> str | None:
        size = abs(number) if self.signed else number
        if not (self.most < size < math.inf or 0 < size < self.least):
            return None
        bound = f"at most {self.most:.3g}" if size > self.most else f"at least {self.least:g}"
        return f"{key} is in {self.unit}, and {number:g} is not plausible ({bound})"


_MARGIN = _Range("metres", 3.0)
_VOLTS = _Range("volts", 100.0)
_PERCENT = _Range("percent", 100.0, least=1.0)
_RATIO = _Range("multiples of the width", 10.0)
_ZONE_SPEED = _Range("metres per second", MAX_ZONE_SPEED)
_BASE = {
    "width": _Range("metres", MAX_BASE_SIZE_M),
    "length": _Range("metres", MAX_BASE_SIZE_M),
    "max_speed": _Range("metres per second", MAX_SPEED),
    "max_turn_rate": _Range("radians per second", 6.3),
    "limit_speed": _ZONE_SPEED,
    "braking": _Range("metres per second squared", 10.0),
    "reaction_time": _Range("seconds", 5.0),
    "max_age": _Range("seconds", 60.0),
    "max_age_moving": _Range("seconds", 10.0),
    "max_position_deviation": _MARGIN,
    "max_heading_deviation": _Range("radians", 3.15),
    "battery_stop_v": _VOLTS,
    "battery_limit_v": _VOLTS,
    "battery_recovery_v": _Range("volts", 10.0),
    "battery_stop_percent": _PERCENT,
    "battery_limit_percent": _PERCENT,
    "max_route_deviation": _MARGIN,
    "stop_gap_ratio": _RATIO,
    "stop_gap_margin": _MARGIN,
    "limit_gap_ratio": _RATIO,
    "limit_gap_margin": _MARGIN,
    "obstacle_distance": _Range("metres", 5.0),
}
_EVENTS = ("simulation", "events")
_IGNORED, _NO_EVENT = "It is ignored", "The event is left out"

# The schema marks its keys with these.
HEADING = _Range("radians", 6.3, signed=True, consequence=_IGNORED)  # a full turn, rounded up
VOLTS = replace(_VOLTS, consequence=_IGNORED)
EVENT_VOLTS = replace(_VOLTS, consequence=_NO_EVENT)
EVENT_RADIUS = _Range("metres", 5.0, consequence=_NO_EVENT)
ZONE_SPEED = replace(_ZONE_SPEED, consequence="The zone is passed at a crawl")
ZONE_HEIGHT = _Range("metres", MAX_ZONE_HEIGHT_M, consequence="The zone has its full height")


@dataclass(frozen=True)
class Doubt:
    at: Location
    fault: str
    warning: str


def set_aside(file: YamlFile, schema: type[BaseModel]) -> tuple[dict[str, Any], list[Doubt]]:
    """The file's values without those that are not plausible, and what is wrong with these."""
    values, doubts = file.root.value, []
    base = [(("base", key), span) for key, span in _BASE.items()]
    for pattern, span in (*base, *_ranges(schema)):
        for at, number in _numbers(file.root.value, pattern):
            if fault := span.fault(pattern[-1], number):
                warning = file.error(at, f"{fault}. {span.consequence} until it is corrected")
                doubts.append(Doubt(at, fault, str(warning)))
                # Without a speed a zone would be forbidden. This is slow whatever was meant.
                crawl = min(BaseLimits.limit_speed, number / 100) if span is ZONE_SPEED else None
                if pattern[:2] != _EVENTS:
                    values = _replaced(values, at, crawl)
    return values, doubts


def doubted_events(doubts: Sequence[Doubt]) -> set[str | int]:
    """Their positions in the list."""
    return {doubt.at[2] for doubt in doubts if doubt.at[:2] == _EVENTS}


def resolution_doubt(resolution: float) -> str | None:
    return _Range("metres a cell", _MAX_RESOLUTION_M).fault("resolution", resolution)


def _ranges(kind: Any, at: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], _Range]]:
    """Each that is marked within this type, and where it stands in a file."""
    if isinstance(kind, _Range):
        yield at, kind
    elif isinstance(kind, type) and issubclass(kind, BaseModel):
        for key, field in kind.model_fields.items():
            yield from _ranges(field.rebuild_annotation(), (*at, key))
    for inner in get_args(kind):
        yield from _ranges(inner, (*at, _ANY) if get_origin(kind) in (dict, tuple) else at)


def _numbers(value: Any, pattern: Sequence[str]) -> Iterator[tuple[Location, float]]:
    if not pattern:
        try:
            number = float(value)
        except (TypeError, ValueError):
            return  # the schema says what is wrong with it
        yield (), number
    elif isinstance(value, dict | list):
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            if pattern[0] in (_ANY, step):
                yield from (((step, *at), n) for at, n in _numbers(inner, pattern[1:]))


def _replaced(value: Any, at: Location, new: float | None) -> Any:
    """A copy, since an alias shares its value with the anchor."""
    if not at:
        return new
    copy = value.copy()
    copy[at[0]] = _replaced(value[at[0]], at[1:], new)
    return copy
