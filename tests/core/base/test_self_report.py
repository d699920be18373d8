import pytest

from core.base.self_report import SelfReport, safer_of
from core.limits import BATTERY_KEYS, SIZE_KEYS, BaseLimits
from tests.support.floors import box_zone, room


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
    assert safer_of(floor, None) is floor


def test_a_robot_that_allows_less_is_believed():
    limits = safer_of(room(), SelfReport((), 0.3, 0.7, 0.5)).limits
    assert limits == BaseLimits(max_speed=0.3, max_turn_rate=0.7, braking=0.5)


@pytest.mark.parametrize(("half_width", "width"), [(0.104, 0.2), (0.106, 0.212)])
def test_a_few_millimetres_more_are_the_same_body(half_width, width):
    report = SelfReport(((0.1, half_width), (-0.1, 0.0), (0.1, -half_width)))
    assert safer_of(room(), report).limits.width == width


def test_a_size_that_the_site_lacks_adds_no_more_than_a_millimetre():
    report = SelfReport(((0.4, 0.1), (0.0, 0.1), (0.0, -0.1), (0.4, -0.1)))
    assert safer_of(room(unknown=SIZE_KEYS), report).limits.length == 0.4005


@pytest.mark.parametrize(("knows", "percents"), [(True, (10, 20)), (False, (None, None))])
def test_a_battery_without_thresholds_is_graded_by_its_charge_if_it_knows_it(knows, percents):
    limits = safer_of(room(unknown=BATTERY_KEYS), SelfReport(knows_its_charge=knows)).limits
    assert (limits.battery_stop_percent, limits.battery_limit_percent) == percents
    assert limits.lacks(BATTERY_KEYS) != knows


def test_the_robots_zones_join_the_sites():
    ours, its = box_zone(1, 1, 2, 2), box_zone(3, 1, 4, 2, "keepout")
    assert safer_of(room(zones=[ours]), SelfReport(zones=(its,))).zones == (ours, its)
