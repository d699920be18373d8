import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from core.navigation.masks import (
    MaskError,
    in_metres_a_second,
    keepout_zones,
    reaches,
    speed_zones,
)
from core.occupancy_grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid


def grid(cells, resolution=1.0, x=0.0, y=0.0):
    return OccupancyGrid(np.array(cells, np.int8), resolution, x, y)


def cells_from(*values, shape=(7, 9)):
    return arrays(np.int8, shape, elements=st.sampled_from(values), fill=st.nothing())


def squares(of, chosen):
    centres, half = of.centres_of(*np.nonzero(chosen)), of.resolution / 2
    return shapely.box(*(centres - half).T, *(centres + half).T)


OPEN = grid(np.zeros((40, 40)), 100.0, -2000, -2000)


@given(cells_from(0, 30, 60, 99, 100), cells_from(0, 0, 100))
def test_the_zones_cover_exactly_the_masks_cells_on_the_floor(cells, walls):
    mask, floor = grid(cells, 0.05, -1.0, 2.0), walls == FREE
    room = grid(walls, 0.05, -1.0, 2.0)
    centres = shapely.points(mask.centres_of(*np.indices(cells.shape)))
    forbidden, speeds = np.zeros(cells.shape, bool), np.zeros(cells.shape)
    for zone in keepout_zones(mask, room, ""):
        assert shapely.Polygon(zone.polygon, zone.holes).is_valid
        forbidden |= shapely.intersects(zone.area, centres)
    for zone in speed_zones(mask, room, 1.0, -0.01, ""):
        speeds += zone.max_speed * shapely.intersects(zone.area, centres)
    assert (forbidden == (cells == 100))[floor].all()
    assert not forbidden[cells != 100].any()
    # A speed of zero is no limit, as in Nav2.
    assert speeds[floor] == pytest.approx(np.where(cells, 1 - cells / 100, 0)[floor])


@given(
    cells_from(0, 100, 100, 100),
    st.sampled_from([0.3, 1.0, 2.0, 2.7]),
    st.sampled_from([-30, -2.2, 0, 1, 3.45]),
    st.sampled_from([-1, 0, 0.65]),
)
def test_a_mask_may_have_its_own_origin_and_resolution(walls, resolution, x, y):
    room, mask = grid(walls), grid(np.zeros((5, 6)), resolution, x, y)
    floor = shapely.union_all(squares(room, walls == FREE))
    overlap = shapely.area(shapely.intersection(squares(mask, mask.cells == 0), floor))
    assert (reaches(mask, room, walls == FREE).ravel() == (overlap > 1e-9)).all()


def test_a_mask_that_forbids_all_but_one_area_leaves_that_open():
    cells = np.pad(np.zeros((4, 4)), 2, constant_values=100)
    [zone] = keepout_zones(grid(cells), OPEN, "")
    assert (zone.name, zone.area.area) == ("keepout area", 48)


def test_the_maps_own_walls_are_no_zones_and_break_none_up():
    room = np.pad(np.zeros((58, 58)), 1, constant_values=OCCUPIED)
    room[:, 30] = room[15:28, 15:28] = OCCUPIED
    room[50:55, 50:55] = UNKNOWN
    mask = room.copy()
    mask[10:40, 10:40] = mask[50:55, 50:55] = OCCUPIED
    painted, stairs = keepout_zones(grid(mask), grid(room), "")
    assert (painted.name, painted.area.area, len(painted.polygon)) == ("keepout area 1", 900, 4)
    assert stairs.bounds == (50, 50, 55, 55)
    assert not keepout_zones(grid(room), grid(room), "")


def test_an_unknown_cell_forbids_nothing_and_keeps_the_slowest_limit_beside_it():
    mask = grid([[75, -1, -1, 50, 0, -1, 0]])
    assert not keepout_zones(mask, OPEN, "")
    assert [(zone.max_speed, zone.bounds) for zone in speed_zones(mask, OPEN, 100, -1, "")] == [
        (25, (0, 0, 3, 1)),
        (50, (3, 0, 4, 1)),
    ]


def test_only_a_speed_between_zero_and_the_top_is_a_limit():
    zones = speed_zones(grid([[0, 1, 10, 11, 59, 60, 61]]), OPEN, -20, 2, "")
    assert [zone.max_speed for zone in in_metres_a_second(zones, 0.005, 0.5)] == [0.01, 0.49]


@pytest.mark.parametrize(("specks", "limit"), [(1001, "1,000 separate"), (5001, "20,000 corners")])
def test_a_speckled_mask_is_refused_by_its_limit(specks, limit):
    cells = np.zeros((160, 160))
    cells[::2, ::2].flat[:1000] = OCCUPIED
    assert len(keepout_zones(grid(cells), OPEN, "")) == 1000
    cells[::2, ::2].flat[:specks] = OCCUPIED
    with pytest.raises(MaskError, match=limit):
        keepout_zones(grid(cells), OPEN, "")
