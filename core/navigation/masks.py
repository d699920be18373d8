"""Nav2's costmap filter masks, as zones."""

import numpy as np
import shapely
from numpy.typing import NDArray

from core.limits import Polygon
from core.occupancy_grid import OCCUPIED, OccupancyGrid
from core.site import Zone


def keepout_zones(mask: OccupancyGrid, reason: str) -> list[Zone]:
    """To Nav2 a lesser value is only a cost, and not a barrier."""
    areas = _areas(mask, mask.cells == OCCUPIED)
    return [
        Zone(name, shell, reason, holes=holes) for name, shell, holes in _named("keepout", areas)
    ]


def speed_zones(mask: OccupancyGrid, base: float, multiplier: float, reason: str) -> list[Zone]:
    """A cell's speed is `base` + `multiplier` × its value, in m/s. Zero means no limit."""
    areas: list[shapely.Polygon] = []
    speeds: list[float] = []
    for value in np.unique(mask.cells[mask.cells > 0]).tolist():
        if (speed := round(base + multiplier * value, 3)) > 0:
            found = _areas(mask, mask.cells == value)
            areas, speeds = areas + found, speeds + [speed] * len(found)
    return [
        Zone(name, shell, reason, speed, holes=holes)
        for (name, shell, holes), speed in zip(_named("slow", areas), speeds, strict=True)
    ]


def _named(
    kind: str, areas: list[shapely.Polygon]
) -> list[tuple[str, Polygon, tuple[Polygon, ...]]]:
    return [
        (
            f"{kind} area {number}" if len(areas) > 1 else f"{kind} area",
            _corners(area.exterior),
            tuple(map(_corners, area.interiors)),
        )
        for number, area in enumerate(areas, 1)
    ]


def _corners(ring: shapely.LinearRing) -> Polygon:
    return tuple((round(x, 4), round(y, 4)) for x, y in ring.coords[:-1])


def _areas(mask: OccupancyGrid, chosen: NDArray[np.bool_]) -> list[shapely.Polygon]:
    """The connected areas of the chosen cells, joined from their runs along each row."""
    rows, edges = np.nonzero(np.diff(chosen, prepend=False, append=False, axis=1))
    runs = shapely.box(edges[::2], rows[::2], edges[1::2], rows[::2] + 1)
    joined = shapely.simplify(shapely.union_all(runs), 0)
    origin = np.array([mask.origin_x, mask.origin_y])
    return list(
        shapely.get_parts(shapely.transform(joined, lambda p: p * mask.resolution + origin))
    )
