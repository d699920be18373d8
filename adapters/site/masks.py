"""A site's keepout and speed masks: from Nav2's files to zones."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TypeAlias

import numpy as np

from adapters.site.fingerprint import Fingerprint
from adapters.site.nav2_map import load_mask, map_fingerprints
from adapters.site.schema import SpeedScale
from core.errors import InputError
from core.navigation.masks import (
    MaskError,
    in_metres_a_second,
    keepout_zones,
    reaches,
    speed_zones,
    speeds_by_value,
)
from core.occupancy_grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid, memory_for
from core.site import Site, Zone

KEEPOUT, SPEED = MASK_KEYS = ("keepout_mask", "speed_mask")

_REASON = "the site's mask says so"
_STRAY_M2 = 0.25  # less is the map showing through, or the edge of a brush stroke


@dataclass(frozen=True, eq=False)
class Mask:
    path: Path
    scale: SpeedScale | None  # a keepout mask has none
    areas: tuple[Zone, ...] = field(repr=False)  # with their speeds in the scale's unit
    warnings: tuple[str, ...]
    files: tuple[Fingerprint, ...]

    @property
    def changed(self) -> bool:
        return any(file.changed for file in self.files)

    def zones(self, top_speed: float) -> tuple[Zone, ...]:
        unit = 1.0 if self.scale and self.scale.absolute else top_speed / 100
        return tuple(in_metres_a_second(self.areas, unit, top_speed))

    def summary(self, top_speed: float) -> str:
        zones = self.zones(top_speed)
        text = (
            f"{len(zones):,} {'slow' if self.scale else 'forbidden'} area{'s' * (len(zones) != 1)}"
        )
        if speeds := [f"{zone.max_speed:.3g}" for zone in zones if zone.max_speed]:
            text += f" at {' to '.join(dict.fromkeys((speeds[0], speeds[-1])))} m/s"
        return text


Masks: TypeAlias = Mapping[str, Mask]  # by their keys in the site


def noun_of(key: str) -> str:
    return key.replace("_", " ")


def read_mask(path: Path, grid: OccupancyGrid, scale: SpeedScale | None = None) -> Mask:
    """A speed mask with a `scale`, and a keepout mask without. `grid` is the site's map."""
    files = map_fingerprints(path)  # first, so that a change during the reading is noticed too
    mask, warnings = load_mask(path)
    try:
        with memory_for(mask):
            if scale:
                areas = speed_zones(mask, grid, scale.base, scale.multiplier, _REASON)
            else:
                areas = keepout_zones(mask, grid, _REASON)
            notes = [f"{path.name}: {note}." for note in _surprises(mask, grid, scale)]
    except MaskError as error:
        advice = "Remove specks, and paint with a hard-edged pencil"
        raise InputError(f"{path}: {error}. {advice}.") from error
    return Mask(path.absolute(), scale, tuple(areas), (*warnings, *notes), files)


def with_masks(site: Site, masks: Masks) -> Site:
    """With the zones of these masks after its own, and those of no other."""
    if not (floor := site.floor):
        return site
    zones = [zone for zone in floor.zones if not zone.from_mask]
    for key in sorted(masks):
        zones += masks[key].zones(floor.limits.max_speed)
    same = tuple(zones) == floor.zones
    return site if same else replace(site, floor=replace(floor, zones=tuple(zones)))


def mask_warnings(site: Site, masks: Masks) -> Iterator[str]:
    for mask in masks.values():
        yield from mask.warnings
        if site.floor and not mask.zones(site.floor.limits.max_speed):
            what = "slows the base nowhere" if mask.scale else "forbids nothing but the map's walls"
            keys = "origin, negate and thresholds"
            keys = f"mode, {keys}, and the site's base and multiplier" if mask.scale else keys
            yield f"{mask.path.name}: this mask {what}. Check its {keys}."


def _surprises(mask: OccupancyGrid, grid: OccupancyGrid, scale: SpeedScale | None) -> Iterator[str]:
    """Paint on the floor that does not do what it looks like."""
    values = mask.cells[reaches(mask, grid, grid.cells == FREE)]
    unknown = values == UNKNOWN
    if scale:
        zero = np.isin(values, np.flatnonzero(speeds_by_value(scale.base, scale.multiplier) <= 0))
        findings = {
            "has a speed of zero or less, which to Nav2 is no limit": zero & (values != FREE),
            "is unknown, and takes the slowest limit beside it. Greys need 'mode: scale'": unknown,
        }
    else:
        grey = (values != FREE) & (values != OCCUPIED)
        findings = {"is grey or transparent, and so not forbidden": grey}
    for finding, cells in findings.items():
        if (area := np.count_nonzero(cells) * mask.resolution**2) >= _STRAY_M2:
            yield f"{area:,.1f} m² of the floor {finding}"
