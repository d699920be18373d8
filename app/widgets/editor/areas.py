"""The floor and the table, each as a plan that the map view can draw."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from app.widgets.editor import edits
from app.widgets.editor.edits import Group
from core.arm.robot_model import TableTop
from core.arm.robot_models import robot_model
from core.arm.scene import Spot
from core.geometry import Floats
from core.limits import BaseLimits
from core.occupancy_grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from core.site import Floor, Site

_TABLE_CELL_M = 0.002
_FOOT_RADIUS_M = 0.09


@dataclass(frozen=True)
class Area:
    title: str
    places: Group
    zones: Group
    groups: tuple[Group, ...]
    step_m: float  # of an arrow key; a drag snaps to half of it
    turned: bool  # the table is shown as its camera sees it, with the arm at the top

    def is_in(self, site: Site) -> bool:
        return bool(site.table if self.turned else site.floor)

    def to_view(self, points: object) -> Floats:
        array = np.reshape(np.asarray(points, float), (-1, 2))
        return array[:, ::-1] * (1, -1) if self.turned else array

    def from_view(self, across: float, up: float) -> Spot:
        return (-up, across) if self.turned else (across, up)

    def snapped(self, spot: Spot) -> Spot:
        grain = self.step_m / 2
        x, y = (round(round(value / grain) * grain, 3) for value in spot)
        return x, y

    def plan(self, site: Site) -> Floor:
        if site.floor and not self.turned:
            return site.floor
        places = (replace(place, x=place.y, y=-place.x) for place in self.places.of(site))
        zones = (
            replace(zone, polygon=tuple(map(tuple, self.to_view(zone.polygon).tolist())))
            for zone in self.zones.of(site)
        )
        return Floor(
            _table_grid(robot_model(site.table).table_top),
            BaseLimits(),
            tuple(places),
            tuple(zones),
        )


FLOOR = Area(
    "Floor", edits.PLACES, edits.ZONES, (edits.PLACES, edits.ZONES, edits.ROUTINES), 0.1, False
)
TABLE = Area(
    "Table",
    edits.TABLE_PLACES,
    edits.TABLE_ZONES,
    (edits.OBJECTS, edits.TABLE_PLACES, edits.TABLE_ZONES, edits.ARRANGEMENTS),
    0.01,
    True,
)


@cache
def _table_grid(top: TableTop) -> OccupancyGrid:
    """The table top as free cells with a rim, and the arm's foot as a wall."""
    left, bottom, cell = -top.half_width - 0.01, -top.front - 0.01, _TABLE_CELL_M
    across = np.arange(left, -left, cell) + cell / 2
    up = np.arange(bottom, _FOOT_RADIUS_M, cell)[:, None] + cell / 2
    outside = np.maximum(
        np.abs(across) - top.half_width, np.abs(up + top.middle[0]) - (top.front - top.back) / 2
    )
    solid = (outside < 2 * cell) | (np.hypot(across, up) < _FOOT_RADIUS_M)
    cells = np.select([outside < 0, solid], [FREE, OCCUPIED], UNKNOWN).astype(np.int8)
    return OccupancyGrid(cells, cell, left, bottom)
