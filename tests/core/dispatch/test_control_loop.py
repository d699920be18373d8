import threading
import time
from types import SimpleNamespace

import pytest

from core.dispatch import control_loop
from core.dispatch.control_loop import ControlLoop
from core.dispatch.dispatcher import Dispatcher
from tests.support.driving import propose, set_off, to
from tests.support.floors import room


def test_unpaced_time_passes_only_while_somebody_waits(base_on):
    runtime = base_on(room())
    loop = runtime.loop
    assert loop.run_until(lambda: True, 5)
    assert loop.time_s == 0
    assert not loop.run_until(lambda: False, 1)
    assert (loop.time_s, loop.motion_s) == pytest.approx((1, 0))
    set_off(runtime, to((5, 2)))
    loop.run_until(lambda: False, 2)
    assert (loop.time_s, loop.motion_s) == pytest.approx((3, 2))


def test_a_wait_ends_when_its_caller_goes_or_the_loop_closes(base_on):
    loop, gone = base_on(room()).loop, threading.Event()
    gone.set()
    assert not loop.run_until(lambda: False, 1e9, gone)
    loop.close()
    assert not loop.run_until(lambda: False, 1e9)
    assert loop.time_s == 0


def test_paced_it_ticks_by_itself_and_only_on_its_own_thread(base_on):
    threads = set()
    loop = ControlLoop(base_on(room()).dispatcher, [lambda dt: threads.add(threading.get_ident())])
    loop.start()
    assert loop.run_until(lambda: loop.time_s > 0.1, 10)
    loop.close()
    assert len(threads) == 1
    assert threading.get_ident() not in threads


def test_an_error_in_a_tick_stops_the_robots(base_on):
    runtime = base_on(room())
    set_off(runtime, to((5, 2)))
    with pytest.raises(ZeroDivisionError):
        ControlLoop(runtime.dispatcher, [lambda dt: 1 / 0]).tick()
    assert runtime.dispatcher.snapshot.ending.text == "Stopped by an internal error."


def test_paced_a_failing_tick_halts_alarms_and_refuses_and_the_loop_goes_on(base_on, caplog):
    runtime, failures = base_on(room()), [OSError("a fault")] * 3
    loop, dispatcher = runtime.loop, runtime.dispatcher
    set_off(runtime, to((5, 2)))
    loop.run_until(lambda: runtime.navigator.state.speed > 0.1, 5)

    def step(seconds):
        if failures:
            raise failures.pop()

    loop.add_step(step)
    loop.start()
    assert loop.run_until(lambda: dispatcher.idle and not failures, 10)
    assert (dispatcher.stops, len(caplog.records)) == (1, 1)
    assert "internal error" in dispatcher.snapshot.alarm
    offer = propose(runtime, to((2, 2)))
    assert (offer.token, offer.verdict.reasons[0].rule) == (None, "fault")


def test_an_interrupted_tick_is_a_stop_and_no_fault(base_on):
    def interrupt(seconds):
        raise KeyboardInterrupt

    runtime = base_on(room())
    set_off(runtime, to((5, 2)))
    with pytest.raises(KeyboardInterrupt):
        ControlLoop(runtime.dispatcher, [interrupt]).tick()
    assert runtime.dispatcher.snapshot.ending.outcome == "stopped"
    assert propose(runtime, to((2, 2))).token


def test_it_ticks_fifty_times_in_a_second_also_for_a_step_added_later():
    loop, steps = ControlLoop(Dispatcher([], None), []), []
    loop.add_step(steps.append)
    loop.run_until(lambda: False, 1.0)
    assert steps == [0.02] * 50


class Wall:
    """A clock that moves only while the loop waits, or a tick is slow."""

    def __init__(self, slow_ticks):
        self.now, self.ticks_at, self._slow_ticks = 100.0, [], slow_ticks
        self.closed = False

    def wait(self, seconds):
        self.now += seconds
        return len(self.ticks_at) >= 40

    def set(self):
        self.closed = True

    def step(self, seconds):
        self.ticks_at.append(self.now - 100.0)
        self.now += self._slow_ticks.get(len(self.ticks_at), 0.0)


@pytest.mark.parametrize(("stall_s", "lost_s"), [(0.0, 0.0), (0.1, 0.0), (1.0, 0.78)])
def test_paced_it_keeps_time_and_catches_up_a_fifth_of_a_second(monkeypatch, stall_s, lost_s):
    wall = Wall({3: stall_s})
    monkeypatch.setattr(control_loop, "time", SimpleNamespace(monotonic=lambda: wall.now))
    loop = ControlLoop(Dispatcher([], None), [wall.step])
    loop._closed = wall
    loop._pace()
    assert wall.ticks_at[:3] == pytest.approx([0.0, 0.02, 0.04])
    assert wall.ticks_at[-1] == pytest.approx(39 * 0.02 + lost_s)
    assert wall.ticks_at == sorted(wall.ticks_at)
    assert wall.closed


def test_closing_waits_for_the_tick_under_way():
    ticking, ticks = threading.Event(), []

    def slow(seconds):
        ticking.set()
        time.sleep(0.05)
        ticks.append(threading.current_thread())

    loop = ControlLoop(Dispatcher([], None), [slow])
    loop.start()
    ticking.wait(10)
    loop.close()
    assert ticks[0].daemon
    assert not ticks[0].is_alive()


def test_every_tick_ends_with_the_gate():
    calls = []
    dispatcher = SimpleNamespace(supervise=lambda: calls.append("gate"), idle=True)
    ControlLoop(dispatcher, [lambda dt: calls.append("step")]).tick()
    assert calls == ["step", "gate"]
