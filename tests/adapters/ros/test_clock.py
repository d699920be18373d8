import subprocess
import sys
import time

import pytest

from adapters.ros.clock import network_clock
from adapters.ros.order import ORDER_LAPSES_S
from adapters.ros.standin.hardware import CYCLE_S
from core.navigation.requests import Straight
from tests.support.base_rig import base_rig
from tests.support.processes import ROOT

FIRST_CALLERS = """
import sys, threading
from concurrent.futures import ThreadPoolExecutor
from adapters.ros.clock import network_clock

sys.setswitchinterval(1e-6)
together = threading.Barrier(16)
with ThreadPoolExecutor(16) as pool:
    loops = set(pool.map(lambda _: (together.wait(), network_clock().loop)[1], range(16)))
print(len(loops), None in loops)
"""


def test_threads_that_ask_at_once_share_one_network_loop():
    output = subprocess.check_output([sys.executable, "-c", FIRST_CALLERS], cwd=ROOT, text=True)
    assert output.split() == ["1", "False"]


def test_by_default_it_is_the_steady_wall_clock():
    clock = network_clock()
    assert time.monotonic() <= clock() <= time.monotonic()


def test_in_lockstep_a_stalled_machine_changes_nothing():
    def track(stall_s):
        with base_rig("jazzy") as rig:
            rig.get_going(Straight(0.8))
            time.sleep(stall_s)
            assert rig.ending().outcome == "done"
            return list(rig.robot.track)

    assert track(stall_s=0) == track(stall_s=1.1 * ORDER_LAPSES_S)


def test_in_lockstep_a_delay_on_the_way_takes_its_time():
    with base_rig("jazzy", faults={"delay_s": 0.15}) as rig:
        assert rig.base.link.telemetry.transit_s == pytest.approx(0.15)
        assert 0.149 < rig.base.state().pose_age_s < 0.151 + CYCLE_S
        assert rig.go(Straight(0.5)).outcome == "done"
