import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.legs import straight_leg
from core.base.route import Route
from core.base.state import LaserFit
from core.gate.base_gate import judge_base
from core.gate.verdict import Level, Reason, Verdict
from core.geometry import Pose
from core.limits import BATTERY_KEYS
from core.site import Place
from tests.support.floors import START, healthy, room, situation, straight

ALLOW, LIMIT, STOP = Level
FLOOR = room(places=[Place("dock", 5.0, 2.0, charger=True), Place("sofa", 3.0, 2.0)])
AWAY = straight(2.0)


def fired(rule, situation, floor=FLOOR):
    verdict = judge_base(situation, floor)
    assert {reason.rule for reason in verdict.reasons} <= {rule}
    return verdict


def test_a_healthy_robot_with_a_clear_way_is_allowed():
    assert judge_base(situation(), FLOOR) == Verdict()


@pytest.mark.parametrize("excess", [-0.001, 0.0, 0.001])
@pytest.mark.parametrize(
    ("sensor", "under_way", "limit"),
    [
        ("pose", False, 2.0),
        ("laser", False, 2.0),
        ("battery", False, 2.0),
        ("pose", True, 0.5),
        ("laser", True, 0.5),
        ("battery", True, 2.0),
    ],
)
def test_each_sensor_has_its_own_age(sensor, under_way, limit, excess):
    state = healthy(**{f"{sensor}_age_s": limit + excess})
    verdict = fired("state_age", situation(state, under_way=under_way))
    if excess <= 0:
        assert verdict.level == ALLOW
    else:
        text = f"the {sensor} has been silent for {limit:.1f} s (the limit is {limit:g} s)"
        numbers = {"age_s": limit + excess, "limit_s": limit}
        assert verdict.reasons == (Reason("state_age", STOP, text, numbers),)


def test_a_sensor_that_never_reported_is_named():
    verdict = fired("state_age", situation(healthy(laser_age_s=math.inf)))
    assert verdict.why == "no laser reading has arrived"


NOT_FINITE = st.sampled_from([math.nan, math.inf, -math.inf])
MEASURED = (
    "pose_age_s laser_age_s battery_age_s position_deviation heading_deviation speed turn_rate"
)


@pytest.mark.parametrize("field", [*MEASURED.split(), "x", "y", "yaw", "laser", "battery_mean"])
@pytest.mark.filterwarnings("ignore:invalid value")
@given(value=NOT_FINITE, under_way=st.booleans())
def test_any_input_that_is_not_finite_is_a_stop(field, value, under_way):
    given = situation(under_way=under_way)
    if field == "battery_mean":
        given = replace(given, battery_mean=value)
    elif field == "laser":
        given = replace(given, state=healthy(laser=np.array([[3.0, 0.0], [value, 1.0]])))
    elif field in ("x", "y", "yaw"):
        given = replace(given, state=healthy(replace(START, **{field: value})))
    else:
        given = replace(given, state=healthy(**{field: value}))
    verdict = judge_base(given, FLOOR)
    assert verdict.level == STOP
    assert verdict.reasons[0].rule in ("state_age", "localization")


def test_without_a_position_nothing_is_said_about_the_route():
    verdict = judge_base(situation(healthy(replace(START, x=math.inf))), FLOOR)
    assert verdict.why == "the pose reading is not a number"


def test_a_deviation_that_is_no_number_asks_for_the_pose():
    verdict = judge_base(situation(healthy(position_deviation=math.nan)), FLOOR)
    assert verdict.why == "I cannot tell how sure my position is; set my pose"


@pytest.mark.parametrize(("what", "unit"), [("position", "m"), ("heading", "rad")])
@pytest.mark.parametrize(("deviation", "level"), [(0.499, ALLOW), (0.5, ALLOW), (0.501, STOP)])
def test_localization(what, unit, deviation, level):
    verdict = fired("localization", situation(healthy(**{f"{what}_deviation": deviation})))
    assert verdict.level == level
    if level == STOP:
        assert f"my {what} is uncertain by 0.50 {unit}" in verdict.why
        assert verdict.reasons[0].numbers == {f"deviation_{unit}": 0.501, f"limit_{unit}": 0.5}


@pytest.mark.parametrize(
    ("before", "volts", "level"),
    [
        ("good", 11.401, ALLOW),
        ("good", 11.4, ALLOW),
        ("good", 11.399, LIMIT),
        ("good", 10.801, LIMIT),
        ("good", 10.8, LIMIT),
        ("good", 10.799, STOP),
        ("low", 10.8, LIMIT),
        ("low", 11.599, LIMIT),
        ("low", 11.6, ALLOW),
        ("low", 11.601, ALLOW),
        ("flat", 10.999, STOP),
        ("flat", 11.0, LIMIT),
        ("flat", 11.001, LIMIT),
        ("flat", 11.599, LIMIT),
        ("flat", 11.6, ALLOW),
    ],
)
def test_battery_thresholds_and_recovery(before, volts, level):
    verdict = fired("battery", situation(route=AWAY, battery_mean=volts, charge_before=before))
    assert verdict.level == level
    assert verdict.speed == (0.15 if level == LIMIT else None)


@pytest.mark.parametrize(("volts", "threshold"), [(11.0, 11.4), (10.0, 10.8)])
def test_the_battery_reason_has_its_numbers(volts, threshold):
    (reason,) = fired("battery", situation(route=AWAY, battery_mean=volts)).reasons
    expected = {"mean": volts, "threshold": threshold, "recovers_at": threshold + 0.2}
    assert reason.numbers == pytest.approx(expected)


@pytest.mark.parametrize(
    ("before", "percent", "level"),
    [("good", 25, ALLOW), ("good", 24.9, LIMIT), ("good", 9.9, STOP), ("flat", 12.9, STOP)],
)
def test_battery_in_percent(before, percent, level):
    floor = room(battery_stop_percent=10, battery_limit_percent=25)
    verdict = fired("battery", situation(battery_mean=percent, charge_before=before), floor)
    assert verdict.level == level
    assert level == ALLOW or f"{percent:.1f} %" in verdict.why


@pytest.mark.parametrize("given", ["battery_stop_percent", "battery_limit_percent"])
def test_one_threshold_in_percent_leaves_the_volts_in_force(given):
    assert fired("battery", situation(battery_mean=10.0), room(**{given: 5})).level == STOP


@pytest.mark.parametrize(("distance", "level"), [(4.0, LIMIT), (3.66, LIMIT), (3.64, STOP)])
def test_a_flat_robot_may_still_go_to_the_charger(distance, level):
    assert fired("battery", situation(route=straight(distance), battery_mean=10.0)).level == level


def test_a_flat_robot_may_not_run_errands_on_the_way_to_the_charger():
    first = straight_leg(START, 2.0)
    last = replace(straight_leg(first.end, 2.0), stop="the dock")
    direct, errand = Route((first, last)), Route((replace(first, stop="the sofa"), last))
    assert fired("battery", situation(route=direct, battery_mean=10.0)).level == LIMIT
    assert fired("battery", situation(route=errand, battery_mean=10.0)).level == STOP


def test_every_reason_is_reported_strictest_first():
    state = healthy(Pose(1.0, 2.0), laser_age_s=9.0, position_deviation=2.0)
    verdict = judge_base(replace(situation(state, battery_mean=11.0), route=None), FLOOR)
    assert [(r.rule, r.level) for r in verdict.reasons] == [
        ("state_age", STOP),
        ("localization", STOP),
        ("plan", STOP),
        ("battery", LIMIT),
    ]
    assert "battery" not in verdict.why


def test_a_flat_robot_without_a_route_is_refused_for_both():
    verdict = judge_base(replace(situation(battery_mean=10.0), route=None), FLOOR)
    assert verdict.gist == {("battery", STOP), ("plan", STOP)}


class TestLaserAndLocaliserTogether:
    @pytest.mark.parametrize(
        ("finding", "most"), [("unchecked", 0.5), ("unclear", 0.75), ("fits", 1.5)]
    )
    @pytest.mark.parametrize("field", ["position_deviation", "heading_deviation"])
    def test_the_better_the_fit_the_more_the_localiser_may_overstate(self, finding, most, field):
        for figure, level in ((most, ALLOW), (most + 0.01, STOP)):
            state = healthy(fit=LaserFit(finding), **{field: figure})
            assert fired("localization", situation(state)).level == level

    @pytest.mark.parametrize("field", ["offset_m", "offset_rad"])
    @pytest.mark.parametrize("other_map", [False, True])
    def test_a_scan_that_fits_elsewhere(self, field, other_map):
        def why(offset):
            state = healthy(fit=LaserFit("fits", **{field: offset}), other_map=other_map)
            return fired("localization", situation(state)).why

        assert why(0.5) == ""
        assert why(0.51).endswith("give the site the robot's map" if other_map else "pose again")

    @pytest.mark.parametrize(
        ("finding", "other_map", "words"),
        [("contradicts", False, "does not fit the map"), ("unclear", True, "not the site's")],
    )
    def test_a_scan_that_does_not_fit(self, finding, other_map, words):
        state = healthy(fit=LaserFit(finding), other_map=other_map)
        [reason] = fired("localization", situation(state)).reasons
        assert (reason.level, words in reason.text) == (STOP, True)

    def test_scans_that_do_not_count_are_as_good_as_silence_even_at_rest(self):
        state = healthy(laser_trouble="repeats the same scan", laser_age_s=0.5)
        assert fired("state_age", situation(state)).level == ALLOW
        [reason] = fired("state_age", situation(replace(state, laser_age_s=0.51))).reasons
        assert (reason.text, reason.numbers["limit_s"]) == ("the laser repeats the same scan", 0.5)


def test_a_battery_that_is_not_watched_or_has_no_thresholds_is_not_graded():
    unwatched = healthy(battery_watched=False, battery_age_s=math.inf)
    assert judge_base(situation(unwatched, battery_mean=math.nan), FLOOR) == Verdict()
    assert judge_base(situation(battery_mean=7.4), room(unknown=BATTERY_KEYS)) == Verdict()


@pytest.mark.parametrize("marked", [False, True])
def test_a_flat_robot_says_what_to_set_if_no_place_is_the_charger(marked):
    floor = FLOOR if marked else replace(FLOOR, places=FLOOR.places[1:])
    why = judge_base(situation(route=straight(1.0), battery_mean=10.0), floor).why
    assert "only go to the charger" in why
    assert why.endswith("set charger: true on its place") != marked


def test_a_negative_deviation_counts_by_its_size():
    assert fired("localization", situation(healthy(heading_deviation=-0.6))).level == STOP
