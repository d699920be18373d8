"""What a robot says of itself. Where the site says otherwise, the safer value binds."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import shapely

from core.limits import BATTERY_KEYS, SIZE_KEYS, BaseLimits, Polygon
from core.site import Floor, Zone

# For a battery that reports its charge, where the site sets no thresholds.
_FLAT_PERCENT, _LOW_PERCENT = 10.0, 20.0
_SAME_SIZE_M = 0.005
_NO_SIZE_M = 1e-3


@dataclass(frozen=True, eq=False)
class SelfReport:
    footprint: Polygon = ()
    max_speed: float = math.inf
    max_turn_rate: float = math.inf
    braking: float = math.inf
    knows_its_charge: bool = False
    zones: tuple[Zone, ...] = ()


@lru_cache(maxsize=4)
def safer_of(floor: Floor, report: SelfReport | None) -> Floor:
    """The floor that the gate judges by."""
    if report is None:
        return floor
    limits = replace(
        _larger_body(floor.limits, report.footprint),
        max_speed=min(floor.limits.max_speed, report.max_speed),
        max_turn_rate=min(floor.limits.max_turn_rate, report.max_turn_rate),
        braking=min(floor.limits.braking, report.braking),
    )
    if report.knows_its_charge and limits.lacks(BATTERY_KEYS):
        limits = limits.stating(
            battery_stop_percent=_FLAT_PERCENT, battery_limit_percent=_LOW_PERCENT
        )
    if limits == floor.limits and not report.zones:
        return floor
    return replace(floor, limits=limits, zones=(*floor.zones, *report.zones))


def _larger_body(limits: BaseLimits, reported: Polygon) -> BaseLimits:
    if not reported:
        return limits
    stated = limits.stating(**{key: _NO_SIZE_M for key in SIZE_KEYS if key in limits.unknown})
    if shapely.Polygon(stated.outline).buffer(_SAME_SIZE_M).covers(shapely.Polygon(reported)):
        return stated
    return stated.with_footprint((*stated.outline, *reported))
