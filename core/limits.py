"""The base's size and the gate's thresholds. A field is a key under `base` in a site file."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self, TypeAlias

import shapely

Polygon: TypeAlias = tuple[tuple[float, float], ...]

SIZE_KEYS = ("width", "length")
BATTERY_KEYS = ("battery_stop_v", "battery_limit_v")


@dataclass(frozen=True)
class BaseLimits:
    width: float = 0.20
    length: float = 0.30
    footprint: Polygon = ()  # in place of that rectangle: convex, anticlockwise, x ahead
    max_speed: float = 0.4
    max_turn_rate: float = 1.0
    limit_speed: float = 0.15
    braking: float = 0.8  # m/s², the least that the robot can be trusted to slow down by
    reaction_time: float = 0.3  # from a halt command until braking begins

    max_age: float = 2.0
    max_age_moving: float = 0.5

    max_position_deviation: float = 0.5
    max_heading_deviation: float = 0.5

    battery_stop_v: float = 10.8
    battery_limit_v: float = 11.4
    battery_recovery_v: float = 0.2
    # With both of these set, the battery is judged by charge and the volts are ignored.
    battery_stop_percent: float | None = None
    battery_limit_percent: float | None = None
    battery_recovery_percent: float = 3.0

    max_route_deviation: float = 0.3

    stop_gap_ratio: float = 1.1
    stop_gap_margin: float = 0.10
    limit_gap_ratio: float = 1.5
    limit_gap_margin: float = 0.30

    obstacle_distance: float = 0.30

    # No key of a site: those without a usable value, whose defaults mean nothing.
    unknown: tuple[str, ...] = ()

    def lacks(self, keys: Iterable[str]) -> bool:
        return any(key in self.unknown for key in keys)

    def stating(self, **values: Any) -> Self:
        """With these values, which then count as known."""
        known = {*values, *(BATTERY_KEYS if "battery_stop_percent" in values else ())}
        return replace(self, **values, unknown=tuple(k for k in self.unknown if k not in known))

    def with_footprint(self, corners: Polygon) -> Self:
        """A hollow in it counts as body. Routes are planned for its wider side, on both sides."""
        hull = shapely.orient_polygons(shapely.MultiPoint(corners).convex_hull)
        rear, right, front, left = hull.bounds
        footprint = tuple((x, y) for x, y in shapely.get_coordinates(hull)[:-1].tolist())
        width, length = round(2 * max(left, -right), 6), round(front - rear, 6)
        return self.stating(footprint=footprint, width=width, length=length)

    @cached_property
    def outline(self) -> Polygon:
        """The body's corners, about the point that it turns on."""
        x, y = self.length / 2, self.width / 2
        return self.footprint or ((x, y), (-x, y), (-x, -y), (x, -y))

    @cached_property
    def diagonal(self) -> float:
        """Across the circle that it sweeps in a turn on the spot."""
        return 2 * max(math.hypot(x, y) for x, y in self.outline)

    @property
    def stop_gap(self) -> float:
        return max(self.stop_gap_ratio * self.width, self.width + self.stop_gap_margin)

    @property
    def limit_gap(self) -> float:
        return max(self.limit_gap_ratio * self.width, self.width + self.limit_gap_margin)
