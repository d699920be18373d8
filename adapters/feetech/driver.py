"""A real SO-101 as an `ArmDriver`. Its servos are only ever told where to be in the next tick."""

import math
from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor, wait

import numpy as np

from adapters.feetech.bus import SilenceError
from adapters.feetech.calibration import RAD_PER_COUNT
from adapters.feetech.link import Link, Reading
from adapters.feetech.settings import BusSettings, servo_name
from adapters.feetech.tracking import Tracking
from adapters.hardware_extra import HardwareError
from core.arm.follower import SQUEEZE_M, Follower
from core.arm.interfaces import JointState, Trajectory
from core.arm.so101 import JAW, SO101

TIMEOUT_S = 0.05
_WITHIN_A_TICK_S = 0.008
_SILENT_S = 0.1  # a lost packet or two is no fault
_RETRY_S = 0.5
_FAULT_SHOWN_S = 1.0
_STILL_RAD, _STILL_TICKS = 2.5 * RAD_PER_COUNT, 5
_OVERLOAD, _OVERLOAD_TICKS = 0.7, 15
_WATCHING = "I am only watching the arm"


class So101Driver:
    """The bus has a thread of its own, so a port that hangs holds up no tick."""

    real = True

    def __init__(self, settings: BusSettings, watch_only: bool, lockstep: bool = False) -> None:
        """In `lockstep`, the arm's time is the control loop's, so each tick waits for the bus."""
        self._settings, self._watch_only, self._lockstep = settings, watch_only, lockstep
        self._worker = ThreadPoolExecutor(1, "servo bus")
        self._link: Link | None = None
        self._pending: Future[Reading] | None = None
        self._readings: deque[Reading] = deque(maxlen=_OVERLOAD_TICKS)
        self._follower = Follower(np.zeros(len(SO101.joints)), 0.0, lag_s=0.0)
        self._tracking: Tracking | None = None
        self._time_s = self._read_s = self._retry_s = 0.0
        self._lost: str | None = "the arm has not answered yet"
        self._strain: tuple[str, float] = "", -math.inf  # and when it was last so
        self._halted = False
        self.joint_state = JointState((0.0,) * len(SO101.joints), 0.0, True, 0.0, fault=self._lost)

    @property
    def moving(self) -> bool:
        return self._follower.busy or not self.joint_state.settled

    @property
    def stop_pending(self) -> str | None:
        if not self._halted:
            return None
        if self._lost:
            return "The arm does not answer. While it has power, it holds where it was last sent."
        return "The arm has not come to rest yet."

    def follow(self, trajectory: Trajectory, pace: float) -> float:
        if self.joint_state.fault or not self._link:
            return 0.0
        if not (self._tracking and self._tracking.trajectory is trajectory):
            goals = self._readings[-1].goals
            self._follower = Follower(
                trajectory.joints[0], JAW.opening(goals[-1]), self._link.lag_s
            )
            self._tracking = Tracking(trajectory, goals[:-1])
        return self._tracking.reached(self._follower.follow(trajectory, pace * self._tracking.pace))

    def halt(self) -> None:
        self._halted |= self.moving
        self._follower.halt()

    def advance(self, seconds: float) -> None:
        """A step of the control loop."""
        self._time_s += seconds
        if self._pending is None and self._time_s >= self._retry_s:
            self._pending = self._worker.submit(self._exchange, self._next_goals(seconds))
        if (
            self._pending
            and wait([self._pending], None if self._lockstep else _WITHIN_A_TICK_S).done
        ):
            answer, self._pending = self._pending, None
            try:
                self._take_in(answer.result())
            except SilenceError:
                pass
            except HardwareError as error:
                self._lose(str(error))
        if not self._lost and self._time_s - self._read_s > _SILENT_S:
            self._lose("the arm's servos do not answer")
        self.joint_state = self._measured()
        self._halted &= self.moving or self._lost is not None

    def close(self) -> None:
        self._worker.shutdown()
        self._disconnect()

    def _next_goals(self, seconds: float) -> np.ndarray | None:
        tracking, follower = self._tracking, self._follower
        if tracking and tracking.given_up:
            self._abandon()
            return np.append(tracking.easing, JAW.angle(follower.opening))
        if not (tracking and follower.busy):
            if tracking:
                tracking.rest()
            return None
        *joints, opening = follower.advance(seconds)
        return np.append(tracking.goals(np.array(joints), follower.joints), JAW.angle(opening))

    def _exchange(self, goals: np.ndarray | None) -> Reading:
        """On the bus's thread. An arm that was lost is identified afresh: it may be another."""
        if self._lost or not self._link:
            self._disconnect()
            self._link, goals = (
                Link(self._settings, TIMEOUT_S * (10 if self._lockstep else 1)),
                None,
            )
        return self._link.exchange(goals)

    def _disconnect(self) -> None:
        if link := self._link:
            self._link = None
            link.close()

    def _take_in(self, reading: Reading) -> None:
        self._readings.append(reading)
        self._read_s, self._lost = self._time_s, None
        tracking, strain = self._tracking, None
        loads = np.min([one.loads[:-1] for one in self._readings], axis=0)
        if len(self._readings) == _OVERLOAD_TICKS and loads.max() >= _OVERLOAD:
            strain = f"{servo_name(int(loads.argmax()))} is overloaded"
        if tracking and tracking.under_way:
            lagging = tracking.compare(reading.angles[:-1])
            if not reading.powered:
                strain = "the arm's servos have lost their power"
                self._abandon()
            elif lagging is not None:
                strain = f"{servo_name(lagging)} does not keep up, so something may be in its way"
            tracking.given_up = strain is not None
        if strain:
            self._strain = strain, self._time_s

    def _lose(self, why: str) -> None:
        self._halted |= self.moving
        self._lost, self._retry_s = why, self._time_s + _RETRY_S
        self._abandon()

    def _abandon(self) -> None:
        self._follower.abandon()
        self._tracking = None

    def _measured(self) -> JointState:
        age_s, (strain, strained_s) = self._time_s - self._read_s, self._strain
        if not self._readings:
            return JointState(self.joint_state.joints, 0.0, True, 0.0, fault=self._lost)
        reading = self._readings[-1]
        still = np.ptp([one.angles for one in self._readings][-_STILL_TICKS:], axis=0) <= _STILL_RAD
        opening = max(JAW.opening(reading.angles[-1]), 0.0)
        # A jaw that is closing lags behind its goal too.
        stalled = bool(still[-1]) or self.joint_state.squeezing
        faults = (
            self._lost,
            reading.alarm,
            strain if self._time_s - strained_s < _FAULT_SHOWN_S else None,
            _WATCHING if self._watch_only else None,
        )
        return JointState(
            tuple(reading.angles[:-1].tolist()),
            opening,
            self._lost is not None or bool(still.all() and not self._follower.busy),
            age_s,
            stalled and JAW.opening(reading.goals[-1]) < opening - SQUEEZE_M,
            next(filter(None, faults), None),
        )
