import math

import numpy as np
import pytest
import shapely
from hypothesis import given, settings
from hypothesis import strategies as st

from core.base.walls import room_in, walls_of
from core.geometry import Pose
from core.occupancy_grid import FREE, OCCUPIED, UNKNOWN, OccupancyGrid
from tests.support.floors import room


@settings(max_examples=25)
@given(st.integers(0, 2**32), st.sampled_from([0.02, 0.05, 0.1]))
def test_the_distance_is_to_the_true_edges_of_the_cells(seed, size):
    random = np.random.default_rng(seed)
    cells = random.choice([FREE, FREE, FREE, OCCUPIED, UNKNOWN], (6, 9)).astype(np.int8)
    grid = OccupancyGrid(np.pad(cells, ((3, 2), (1, 4)), constant_values=UNKNOWN), size, 5.0, -3.0)
    centres = grid.centres_of(*np.nonzero(grid.cells == FREE))
    squares = shapely.box(*(centres - size / 2).T, *(centres + size / 2).T)
    floor = shapely.union_all(squares, grid_size=1e-6)
    points = (5.0, -3.0) + random.uniform(-1, 15, (40, 2)) * size
    exact = shapely.distance(shapely.points(points), floor.boundary)
    found = walls_of(grid).distance(points)
    assert ((found > 0) == shapely.contains_xy(floor, *points.T)).all()
    assert (exact - 1e-5 <= np.abs(found)).all()
    assert (np.abs(found) <= np.hypot(exact, 0.013) + 1e-5).all()


def test_a_map_is_cut_down_to_its_floor_and_a_border():
    cells = np.pad(np.full((2, 3), FREE, np.int8), ((4, 5), (6, 7)), constant_values=OCCUPIED)
    grid = walls_of(OccupancyGrid(cells, 0.5, 1.0, 2.0)).grid
    assert (grid.width, grid.height, grid.origin_x, grid.origin_y) == (5, 4, 3.5, 3.5)


def test_a_map_without_floor_is_all_wall():
    walls = walls_of(OccupancyGrid(np.full((4, 4), OCCUPIED, np.int8), 0.5, 0.0, 0.0))
    assert (walls.grid.width, walls.grid.origin_x, len(walls.outline)) == (3, -0.5, 0)
    assert walls.distance(np.array([[1.0, 1.0]])) < 0


def test_room_is_from_a_cells_centre():
    assert room_in(room((0, 0, 1, 4), resolution=0.5).grid)[3, 1:4].tolist() == [-0.25, 0.25, 0.75]
    assert (room_in(room(resolution=0.5).grid) == math.inf).all()


@pytest.mark.parametrize("axis", [0, 1])
@pytest.mark.parametrize(("viewer", "face", "normal"), [(1.0, 2.0, -1.0), (3.0, 2.05, 1.0)])
def test_of_a_thin_wall_the_face_towards_the_viewer_counts(axis, viewer, face, normal):
    wall = (0, 2, 4, 2.05) if axis else (2, 0, 2.05, 4)
    order = slice(None, None, -1 if axis else 1)
    point, seen_from = np.array([[2.025, 1.5][order]]), np.array([viewer, 1.5][order])
    [near], [facing] = walls_of(room(wall, size=(4, 4)).grid).faces_near(point, seen_from)
    assert near[order] == pytest.approx((face, 1.5), abs=0.02)
    assert facing[order].tolist() == [normal, 0.0]


def test_a_wall_seen_from_behind_has_no_face():
    [near], [normal] = walls_of(room().grid).faces_near(np.array([[0.1, 2]]), np.array([-1, 2]))
    assert (near.tolist(), normal.tolist()) == ([0, 0], [0, 0])


def test_returns_that_no_wall_explains():
    laser = np.array([[0.879, 0.0], [0.881, 0.0], [math.nan, 0.0], [1.5, 0.0]])
    found = walls_of(room().grid).unmapped(Pose(1.0, 2.0, math.pi), laser)
    assert found == pytest.approx(np.array([[0.121, 2.0]]))


def test_returns_from_an_unknown_position_are_nowhere():
    assert not len(walls_of(room().grid).unmapped(Pose(math.nan, 2.0), np.array([[1.0, 0.0]])))
