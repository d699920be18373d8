"""The 50 Hz tick, paced in real time or run as fast as it can."""

import logging
import threading
import time
from collections.abc import Callable, Sequence

from core.dispatch.dispatcher import Dispatcher
from core.tick import TICK_S

_MAX_LAG_S = 0.2


class ControlLoop:
    """Until `start` is called, time passes only inside `run_until`, so seeded runs repeat."""

    def __init__(self, dispatcher: Dispatcher, steps: Sequence[Callable[[float], None]]) -> None:
        """Each step advances a simulator, or reads a robot, by the seconds that it is given."""
        self.time_s = 0.0
        self.motion_s = 0.0  # the part of time_s in which something was approved or moving
        self._dispatcher = dispatcher
        self._steps = steps
        self._ticking = threading.Lock()
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def add_step(self, step: Callable[[float], None]) -> None:
        """It runs in every tick, after the steps so far and before the gate."""
        self._steps = [*self._steps, step]

    def tick(self) -> None:
        with self._ticking:
            try:
                for step in self._steps:
                    step(TICK_S)
                self._dispatcher.supervise()
            except Exception:
                self._dispatcher.fail()
                raise
            except BaseException:  # such as Ctrl+C, after which Sayso itself is sound
                self._dispatcher.stop("an interruption")
                raise
            finally:
                self.time_s += TICK_S
            if not self._dispatcher.idle:
                self.motion_s += TICK_S

    def run_until(
        self, done: Callable[[], bool], seconds: float, gone: threading.Event | None = None
    ) -> bool:
        """Let up to `seconds` pass; whether `done` came true. Setting `gone` ends the wait."""
        end = self.time_s + seconds - TICK_S / 2
        while not done():
            if self.time_s >= end or self._closed.is_set() or (gone and gone.is_set()):
                return False
            if self._thread:
                self._closed.wait(TICK_S)
            else:
                self.tick()
        return True

    def start(self) -> None:
        """Tick in real time, on a thread of its own."""
        self._thread = threading.Thread(target=self._pace, name="control loop", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()

    def _pace(self) -> None:
        """Goes on after an error, so that the robots are still seen coming to rest."""
        due, logged = time.monotonic(), False
        try:
            while not self._closed.wait(max(0.0, due - time.monotonic())):
                try:
                    self.tick()
                except Exception:
                    if not logged:  # it may come again fifty times a second
                        logging.getLogger(__name__).exception("A tick of the control loop failed")
                    logged = True
                due = max(due + TICK_S, time.monotonic() - _MAX_LAG_S)
        finally:
            self._closed.set()
