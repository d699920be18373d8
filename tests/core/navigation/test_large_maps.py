"""A large map is prepared a tile at a time. Small tiles stand in for a large map here."""

import tracemalloc

import numpy as np
import pytest
from scipy import ndimage

from core import occupancy_grid as grids
from core.errors import InputError
from core.limits import BaseLimits
from core.navigation.costmap import CostMap
from core.navigation.search import RoadMap, road_map_of
from core.occupancy_grid import OCCUPIED, OccupancyGrid
from core.site import Floor, Zone


def hall(side):
    """With shelves and zones in its first 20 m, and open beyond."""
    cells = np.zeros((side, side), np.int8)
    cells[95:103, 20:300] = cells[150:390, 198:200] = OCCUPIED
    zones = (
        Zone("stairs", ((4.1, 9.2), (7.3, 9.4), (5.1, 12.2))),
        Zone("walkway", ((11.1, 1.2), (16.3, 1.2), (16.1, 17.2)), max_speed=0.2),
    )
    return Floor(OccupancyGrid(cells, 0.05, 0.0, 0.0), BaseLimits(), zones=zones)


def test_the_seams_change_no_cost_and_no_route(monkeypatch):
    floor = hall(400)
    whole = RoadMap(CostMap.of(floor))
    monkeypatch.setattr(grids, "_TILE_CELLS", 101)
    tiled = RoadMap(CostMap.of(floor))
    assert np.array_equal(tiled.costs.cost, whole.costs.cost)
    assert np.allclose(np.minimum(tiled.costs.room, 2), np.minimum(whole.costs.room, 2))
    assert sorted(tiled.centres.round(6).tolist()) == sorted(whole.centres.round(6).tolist())
    lengths = [
        np.linalg.norm(np.diff(roads.cheapest((20, 100), (380, 380)), axis=0), axis=1).sum()
        for roads in (whole, tiled)
    ]
    assert lengths[1] == pytest.approx(lengths[0], rel=0.01)


def test_a_cell_takes_25_bytes_at_most_so_the_largest_map_fits_in_1_5_gb(monkeypatch):
    monkeypatch.setattr(grids, "_TILE_CELLS", 300)
    monkeypatch.setattr("core.navigation.search._MAX_BLOCKS", 6000)  # to scale, as are the tiles
    floor = hall(1400)
    tracemalloc.start()
    try:
        road_map_of(floor)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak / floor.grid.cells.size < 25


def test_too_little_memory_is_one_message(monkeypatch):
    monkeypatch.setattr(ndimage, "distance_transform_edt", lambda _: np.empty(1 << 60, np.int8))
    with pytest.raises(InputError, match="not enough memory for a map of 400 × 400 cells"):
        road_map_of(hall(400))
