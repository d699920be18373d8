import numpy as np
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.navigation.masks import keepout_zones, speed_zones
from core.occupancy_grid import OccupancyGrid


@given(arrays(np.int8, (7, 9), elements=st.sampled_from([-1, 0, 60, 100]), fill=st.nothing()))
def test_the_zones_cover_exactly_the_masks_cells(cells):
    mask = OccupancyGrid(cells, 0.05, -1.0, 2.0)
    centres = shapely.points(mask.centres_of(*np.indices(cells.shape)))
    forbidden, speeds = np.zeros(cells.shape, bool), np.zeros(cells.shape)
    for zone in keepout_zones(mask, ""):
        forbidden |= shapely.intersects(zone.area, centres)
    for zone in speed_zones(mask, 1.0, -0.01, ""):
        speeds += zone.max_speed * shapely.intersects(zone.area, centres)
    assert (forbidden == (cells == 100)).all()
    assert (speeds == 0.4 * (cells == 60)).all()  # a speed of zero is no limit, as in Nav2


def test_a_mask_that_forbids_all_but_one_area_leaves_that_open():
    cells = np.pad(np.zeros((4, 4), np.int8), 2, constant_values=100)
    [zone] = keepout_zones(OccupancyGrid(cells, 1.0, 0.0, 0.0), "")
    assert (zone.name, zone.area.area) == ("keepout area", 48)
