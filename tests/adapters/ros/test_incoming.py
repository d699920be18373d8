"""What the real bridge sent is read rightly, and damaged frames do no harm."""

import json
import math

import numpy as np
import pytest

from adapters.ros import incoming
from adapters.ros.battery import Battery
from adapters.ros.errors import MessageError
from adapters.ros.incoming import Fragments, parse
from adapters.ros.robot_map import read_map
from benchmarks.rosbridge_fuzz import fuzz


@pytest.fixture(params=["1.3.1", "2.0.8", "2.7.1", "3.3.1"])
def recorded(request, shared):
    """The last message of each topic."""
    text = (shared / "rosbridge" / f"rosbridge-{request.param}.jsonl").read_text()
    lines = [json.loads(line) for line in text.splitlines()]
    frames = [line.get("frame", {}) for line in lines if line["dir"] == "recv"]
    return {frame["topic"]: frame["msg"] for frame in frames if "msg" in frame}


def test_recorded_messages(recorded):
    scan = parse(incoming.LaserScan, recorded["/scan"])  # 1.2, three nulls and a zero
    assert np.allclose(scan.beams()[1], [1.2, *[math.nan] * 4], equal_nan=True)
    battery = parse(incoming.BatteryState, recorded["/battery_state"])
    assert battery.voltage == pytest.approx(11.9)
    assert battery.percentage is None
    grid = read_map(recorded["/map"])
    assert (grid.resolution, grid.cells.tolist()) == (0.05, [[0, 100, -1, 0]] * 2)
    with pytest.raises(MessageError, match=r"covariance\.7"):  # a bare NaN
        parse(incoming.Localisation, recorded["/amcl_pose"])


def test_position_deviation_is_along_the_worse_axis_however_it_lies():
    covariance = [0.0] * 36
    covariance[0] = covariance[1] = covariance[6] = covariance[7] = 0.18
    covariance[35] = 0.04
    estimate = parse(incoming.Localisation, {"pose": {"covariance": covariance}})
    assert estimate.deviations() == pytest.approx((0.6, 0.2))


@pytest.mark.parametrize(
    ("reported", "volts", "full", "percent"),
    [
        ([0.42], 12.0, None, 42),
        ([87.0], 12.0, None, 87),
        ([1.0], 12.6, None, 100),
        ([0.99, 1.0], None, None, 100),
        ([25.0, 1.0], None, None, 1),
        ([25.0, 0.5], 12.0, None, 0.5),
        ([25.0, 0.0], None, None, 0),
        ([1.0], None, 100, 1),
        ([1.0], None, None, math.nan),
        ([1.0], 0.0, None, math.nan),
        ([0.0], 12.0, None, math.nan),  # a driver that leaves the field alone
        ([-1.0], 12.0, None, math.nan),
    ],
)
def test_charge_may_be_a_fraction_or_a_percentage(reported, volts, full, percent):
    header, battery = {"stamp": {"sec": 0, "nanosec": 0}, "frame_id": ""}, Battery()
    for charge in reported:
        message = {"header": header, "voltage": volts, "percentage": charge}
        battery.read_state(parse(incoming.BatteryState, message), full)
    assert battery.percent == pytest.approx(percent, nan_ok=True)


def test_fragments_join_in_any_order_and_an_unfinished_message_is_dropped():
    fragments = Fragments()
    parts = [("a", 0, "lost"), ("b", 1, "tail"), ("b", 0, "head")]
    joined = [fragments.add({"id": i, "num": n, "total": 2, "data": d}) for i, n, d in parts]
    assert joined == [None, None, "headtail"]


def test_a_robots_error_text_is_short_and_has_no_control_characters():
    text = incoming.failure_text({"error_code": 999, "error_msg": "\x1b[2J" + "x" * 5000})
    assert text.isprintable()
    assert len(text) <= 200


def test_damaged_frames_are_used_or_dropped():
    outcomes = fuzz(seed=1, rounds=1500)
    assert not [outcome for outcome in outcomes if "Traceback" in outcome]
    assert min(outcomes["gate says ALLOW"], outcomes["gate says STOP"]) > 50
