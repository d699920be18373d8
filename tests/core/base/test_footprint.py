import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from core.base.footprint import body_distance, outlines
from core.geometry import Pose
from core.limits import BaseLimits

metres = st.integers(-100, 100).map(lambda centimetres: centimetres / 100)


@given(st.lists(st.tuples(metres, metres), min_size=3, max_size=8), metres, metres)
def test_the_distance_to_any_outline_is_never_overstated_and_at_most_2_percent_short(corners, x, y):
    hull = shapely.MultiPoint(corners).convex_hull
    assume(hull.area > 1e-3)
    point = shapely.Point(x, y)
    exact = hull.exterior.distance(point) * (-1 if hull.contains(point) else 1)
    [found] = body_distance(np.array([x]), np.array([y]), BaseLimits().with_footprint(corners))
    assert exact - 0.02 * abs(exact) - 1e-9 <= found <= exact + 1e-9


def test_the_outline_turns_and_moves_with_the_pose():
    limits = BaseLimits().with_footprint(((0.6, 0.2), (-0.1, 0.3), (0.2, -0.1)))
    [body] = outlines(np.array([[1.0, 2.0, 0.7]]), limits)
    expected = Pose(1.0, 2.0, 0.7).to_parent(np.array(limits.outline))
    assert shapely.get_coordinates(body)[:-1] == pytest.approx(expected)
