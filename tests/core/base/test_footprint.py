import numpy as np
import pytest
import shapely
from hypothesis import assume, given
from hypothesis import strategies as st

from core.base.footprint import body_distance
from core.base.self_report import SelfReport, safer_of
from core.limits import SIZE_KEYS, BaseLimits
from tests.support.floors import room

metres = st.integers(-100, 100).map(lambda centimetres: centimetres / 100)


@given(st.lists(st.tuples(metres, metres), min_size=3, max_size=8), metres, metres)
def test_the_distance_to_any_outline_is_never_overstated_and_at_most_2_percent_short(corners, x, y):
    hull = shapely.MultiPoint(corners).convex_hull
    assume(hull.area > 1e-3)
    point = shapely.Point(x, y)
    exact = hull.exterior.distance(point) * (-1 if hull.contains(point) else 1)
    [found] = body_distance(np.array([x]), np.array([y]), BaseLimits().with_footprint(corners))
    assert exact - 0.02 * abs(exact) - 1e-9 <= found <= exact + 1e-9


@pytest.mark.parametrize(
    ("site", "width", "length"),
    [
        ({"unknown": SIZE_KEYS}, 0.2, 0.5),
        ({"width": 0.6, "unknown": ("length",)}, 0.6, 0.5),
        ({"width": 0.1, "length": 0.4}, 0.2, 0.6),
        ({"width": 0.3, "length": 0.9}, 0.3, 0.9),
    ],
)
def test_the_body_covers_both_the_sites_and_the_robots(site, width, length):
    report = SelfReport(((0.1, 0.1), (-0.4, 0.1), (-0.4, -0.1), (0.1, -0.1)))
    limits = safer_of(room(**site), report).limits
    assert (limits.width, limits.length, limits.unknown) == (width, length, ())


def test_a_robot_that_allows_more_than_the_site_changes_nothing():
    floor = room()
    assert safer_of(floor, SelfReport((), 2.0, 2.0, 2.5, knows_its_charge=True)) is floor
