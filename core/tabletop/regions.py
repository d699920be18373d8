"""Where on the table things may go, and what its parts are called."""

from collections.abc import Iterator, Sequence
from functools import cache

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from core.arm.robot_model import RobotModel, TableTop
from core.arm.scene import SceneObject, Spot
from core.geometry import Floats
from core.site import Zone
from core.tabletop.goals import Region

AT_PLACE_M = 0.09  # an object this near to a named place counts as there
# Between two objects: room for the fingers from any side, then only to set one down.
GAPS = (0.04, 0.015)
_EDGE_M, _ZONE_M = 0.02, 0.03
_INSIDE_M = 0.01
_ANOTHER_SPOT_M = 0.02
# Shares of the table's depth from the back, and of its half width from the middle.
_FRONT, _BACK, _SIDE = 0.66, 0.34, 1 / 3  # where each region begins
_AT_FRONT, _AT_BACK, _AT_SIDE = 0.82, 0.2, 0.71  # where something goes that is sent there
_ACROSS = 0.44  # "the other side" is at least this far from the middle


def side_of(top: TableTop, item: SceneObject) -> str:
    return "off the table" if item.off_table else side_at(top, item.spot)


def side_at(top: TableTop, spot: Spot) -> str:
    x, y = spot
    depth = "front" if x > _x(top, _FRONT) else "back" if x < _x(top, _BACK) else ""
    width = "right" if y > _y(top, _SIDE) else "left" if y < -_y(top, _SIDE) else ""
    return f"{depth} {width}".strip() or "middle"


def anchor(top: TableTop, region: Region, start: Spot | None = None) -> Spot:
    """The spot that a region stands for, for something that comes from `start`."""
    if region == "middle":
        return top.middle
    x, y = start or top.middle
    front, back, side = (1.0, 0.0, 1.0) if "_" in region else (_AT_FRONT, _AT_BACK, _AT_SIDE)
    if "front" in region or "back" in region:
        x = _x(top, front if "front" in region else back)
    if "left" in region or "right" in region:
        y = _y(top, side if "right" in region else -side)
    return x, y


def across(top: TableTop, start: Spot) -> tuple[Region, Spot]:
    """The other side of the table, left to right, and the spot there."""
    x, y = start
    away = max(abs(y), _y(top, _ACROSS))
    return ("left", (x, -away)) if y > 0 else ("right", (x, away))


def in_region(top: TableTop, region: Region, spots: Floats) -> NDArray[np.bool_]:
    (x, y), side = spots.T, _y(top, _SIDE)
    tests = {
        "front": x > _x(top, _FRONT) + _INSIDE_M / 2,
        "back": x < _x(top, _BACK) - _INSIDE_M / 2,
        "left": y < -side - _INSIDE_M,
        "right": y > side + _INSIDE_M,
        "middle": np.hypot(x - top.middle[0], y) < side,
    }
    return np.asarray(np.all([tests[word] for word in region.split("_")], axis=0))


def spots_around(top: TableTop, centre: Spot) -> Floats:
    """The centre itself, then every centimetre of the table, nearest first."""
    grid = _grid(top)
    order = np.argsort(np.hypot(*(grid - centre).T).round(6), kind="stable")
    return np.vstack([np.round(centre, 4), grid[order]])


def usable(
    model: RobotModel, spots: Floats, size: float, zones: Sequence[Zone]
) -> NDArray[np.bool_]:
    """Whether an object would be well on the table there, in easy reach and out of the zones."""
    x, y = spots.T
    edge, reach = size / 2 + _EDGE_M, np.hypot(x, y)
    top, (nearest, furthest) = model.table_top, model.planning.easy_reach
    good = (x >= top.back + edge) & (x <= top.front - edge) & (np.abs(y) <= top.half_width - edge)
    good &= (reach >= nearest) & (reach <= furthest)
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
    model: RobotModel,
    item: SceneObject,
    near: Spot,
    others: Sequence[SceneObject],
    zones: Sequence[Zone],
    region: Region | None = None,
    gaps: Sequence[float] = GAPS,
) -> Iterator[Spot]:
    """Distinct free spots, nearest first: all with the first of the gaps, then tighter ones."""
    spots = spots_around(model.table_top, near)
    if region:
        spots = spots[in_region(model.table_top, region, spots)]
    spots = spots[usable(model, spots, item.size, zones)]
    room = room_at(spots, item.size, [other for other in others if other.name != item.name])
    for gap in gaps:
        left = spots[room >= gap]
        while len(left):
            yield float(left[0, 0]), float(left[0, 1])
            left = left[np.hypot(*(left - left[0]).T) >= _ANOTHER_SPOT_M - 1e-6]


def _x(top: TableTop, share: float) -> float:
    return round(top.back + share * (top.front - top.back), 2)


def _y(top: TableTop, share: float) -> float:
    return round(share * top.half_width, 2)


@cache
def _grid(top: TableTop) -> Floats:
    back, left, front, right = (round(100 * edge) for edge in top.bounds)
    centimetres = np.meshgrid(np.arange(back, front + 1), np.arange(left, right + 1))
    return np.stack(centimetres, axis=-1).reshape(-1, 2) / 100
