"""Where on the table things may go, and what its parts are called."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from core.arm.scene import TABLE_X, TABLE_Y, SceneObject, Spot
from core.geometry import Floats
from core.site import Zone
from core.tabletop.goals import Region

MIDDLE = (0.5, 0.0)

# Between two objects: room for the fingers from any side, then only to set one down.
GAPS = (0.04, 0.015)
_EASY_REACH = (0.33, 0.74)  # spots that code chooses keep within this
_EDGE_M, _ZONE_M = 0.02, 0.03
_FRONT_X, _BACK_X, _SIDE_Y = 0.58, 0.42, 0.15
_INSIDE_M = 0.01
_ANOTHER_SPOT_M = 0.02

_GRID = np.stack(np.meshgrid(np.arange(25, 76), np.arange(-45, 46)), axis=-1).reshape(-1, 2) / 100


def side_of(item: SceneObject) -> str:
    return "off the table" if item.off_table else side_at(item.spot)


def side_at(spot: Spot) -> str:
    x, y = spot
    depth = "front" if x > _FRONT_X else "back" if x < _BACK_X else ""
    width = "right" if y > _SIDE_Y else "left" if y < -_SIDE_Y else ""
    return f"{depth} {width}".strip() or "middle"


def anchor(region: Region, start: Spot = MIDDLE) -> Spot:
    """The spot that a region stands for, for something that comes from `start`."""
    if region == "middle":
        return MIDDLE
    x, y = start
    corner = "_" in region
    if "front" in region or "back" in region:
        x = TABLE_X["front" in region] if corner else 0.66 if "front" in region else 0.35
    if "left" in region or "right" in region:
        y = (0.45 if corner else 0.32) * (1 if "right" in region else -1)
    return x, y


def in_region(region: Region, spots: Floats) -> NDArray[np.bool_]:
    x, y = spots.T
    tests = {
        "front": x > _FRONT_X + _INSIDE_M / 2,
        "back": x < _BACK_X - _INSIDE_M / 2,
        "left": y < -_SIDE_Y - _INSIDE_M,
        "right": y > _SIDE_Y + _INSIDE_M,
        "middle": np.hypot(x - MIDDLE[0], y - MIDDLE[1]) < _SIDE_Y,
    }
    return np.asarray(np.all([tests[word] for word in region.split("_")], axis=0))


def spots_around(centre: Spot) -> Floats:
    """The centre itself, then every centimetre of the table, nearest first."""
    order = np.argsort(np.hypot(*(_GRID - centre).T).round(6), kind="stable")
    return np.vstack([np.round(centre, 4), _GRID[order]])


def usable(spots: Floats, size: float, zones: Sequence[Zone]) -> NDArray[np.bool_]:
    """Whether an object would be well on the table there, in easy reach and out of the zones."""
    x, y = spots.T
    edge, reach = size / 2 + _EDGE_M, np.hypot(x, y)
    good = (x >= TABLE_X[0] + edge) & (x <= TABLE_X[1] - edge) & (np.abs(y) <= TABLE_Y[1] - edge)
    good &= (reach >= _EASY_REACH[0]) & (reach <= _EASY_REACH[1])
    for zone in zones:
        if zone.forbidden:
            good &= ~shapely.contains_xy(shapely.buffer(zone.area, size / 2 + _ZONE_M), x, y)
    return np.asarray(good)


def room_at(spots: Floats, size: float, others: Sequence[SceneObject]) -> Floats:
    """The gap that an object would leave to the nearest of the others, face to face."""
    if not others:
        return np.full(len(spots), np.inf)
    halves = np.array([(other.size + size) / 2 for other in others])
    gaps: Floats = (cdist(spots, [other.spot for other in others]) - halves).min(axis=1)
    return gaps + 1e-6


def free_spots(
    item: SceneObject,
    near: Spot,
    others: Sequence[SceneObject],
    zones: Sequence[Zone],
    region: Region | None = None,
    gaps: Sequence[float] = GAPS,
) -> Iterator[Spot]:
    """Distinct free spots, nearest first: all with the first of the gaps, then tighter ones."""
    spots = spots_around(near)
    if region:
        spots = spots[in_region(region, spots)]
    spots = spots[usable(spots, item.size, zones)]
    room = room_at(spots, item.size, [other for other in others if other.name != item.name])
    for gap in gaps:
        left = spots[room >= gap]
        while len(left):
            yield float(left[0, 0]), float(left[0, 1])
            left = left[np.hypot(*(left - left[0]).T) >= _ANOTHER_SPOT_M - 1e-6]
