import math

import numpy as np
import pytest
import shapely

from core.base.travel_distance import distance_to_leave
from tests.support.floors import door, room

BODY = {"width": 0.12, "length": 0.16}  # its corners reach 0.1 m


def metres(x, left, right, *walls, size=(8, 1), resolution=0.05):
    """From the middle of a corridor, out of a band across it."""
    floor = room(*walls, size=size, resolution=resolution, **BODY)
    return distance_to_leave(np.array([x, size[1] / 2]), shapely.box(left, -9, right, 9), floor)


@pytest.mark.parametrize(("left", "right", "way"), [(-9, 6.88, 3.0), (2.12, 5.83, 1.95)])
def test_it_is_the_shorter_way_until_the_whole_body_is_out(left, right, way):
    assert metres(4.0, left, right) == pytest.approx(way)


def test_on_a_fine_map_a_short_way_is_measured_in_steps_of_two_centimetres():
    assert metres(1.0, -9, 1.385, size=(2, 1), resolution=0.01) == pytest.approx(0.5)


def test_even_a_thin_wall_shuts_the_base_in():
    assert metres(1.01, -9, 1.5, (1.5, 0, 1.55, 1), size=(3, 1)) == math.inf


@pytest.mark.parametrize(("x", "measured"), [(1.76, True), (1.66, False)])
def test_a_pose_that_is_a_little_way_into_a_wall_is_measured_from_beside_it(x, measured):
    assert (metres(x, -9, 2.5, (0, 0, 2, 1)) > 0) == measured


def test_a_stretch_where_the_body_does_not_fit_counts_tenfold():
    def through(gap):
        return metres(2.52, -9, 3.4, *door(gap, depth=0.1), size=(4, 4))

    assert through(0.3) == pytest.approx(1.0)
    assert through(0.2) == pytest.approx(0.8 + 10 * 0.2)
