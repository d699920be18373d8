"""One SO-101 on its bus: finding it, then goals out and readings in. Not thread-safe."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from adapters.feetech import registers as reg
from adapters.feetech.bus import Bus, SilenceError
from adapters.feetech.calibration import Calibration, calibration_of
from adapters.feetech.registers import Memory
from adapters.feetech.settings import IDS, BusSettings, servo_name
from adapters.hardware_extra import HardwareError
from core.geometry import Floats

MAX_CELSIUS = 60  # a servo cuts its own torque at 70
_GRIP_SHARE = 0.2  # of the servo's torque


@dataclass(frozen=True, eq=False)
class Reading:
    """Each has the joints, then the jaw."""

    angles: Floats
    goals: Floats  # where the torque is off, the angle
    powered: bool  # all have their torque on
    loads: Floats  # as shares of the full torque
    alarm: str | None  # a clause


def find_servos(bus: Bus) -> list[Memory]:
    """All that each of them holds. They are asked one by one, so that the missing can be named."""
    servos: list[Memory] = []
    for index, servo in enumerate(IDS):
        try:
            [memory] = bus.read([servo], reg.MODEL, reg.STATUS)
        except SilenceError as error:
            cause = "its cable" if servos else "that the arm has power"
            raise HardwareError(f"{servo_name(index)} does not answer; check {cause}") from error
        if memory[reg.MODEL] != reg.STS3215:
            raise HardwareError(f"{servo_name(index)} is not an STS3215")
        if memory[reg.MODE] or not memory[reg.GAIN]:
            raise HardwareError(f"{servo_name(index)} is not set up to hold a position")
        servos.append(memory)
    return servos


def alarms(servos: list[Memory]) -> Iterator[str]:
    for index, memory in enumerate(servos):
        if memory[reg.CELSIUS] >= MAX_CELSIUS:
            yield f"{servo_name(index)} is too hot, at {memory[reg.CELSIUS]} °C"
        for bit, words in reg.ALARMS.items():
            if memory[reg.STATUS] & bit:
                yield f"{servo_name(index)} {words}"


class Link:
    def __init__(self, settings: BusSettings, timeout_s: float) -> None:
        """It only reads, until it is given goals."""
        self._bus = Bus(settings.port, timeout_s)
        try:
            self._servos = servos = find_servos(self._bus)
            self._calibration: Calibration = calibration_of(settings, servos)
        except HardwareError:
            self._bus.close()
            raise
        gain = np.mean([memory[reg.GAIN] for memory in servos])
        self.lag_s = float(reg.DAMPING_NMS / (reg.NM_PER_GAIN * gain))
        # A grip is a stall, which must stay short of what makes the servo let go.
        letting_go = servos[-1][reg.OVERLOAD_PERCENT] / 100
        self._grip = round(reg.FULL * min(_GRIP_SHARE, 0.8 * letting_go))

    def exchange(self, goals: Floats | None) -> Reading:
        bus, calibration = self._bus, self._calibration
        if goals is not None:
            if self._servos[-1][reg.TORQUE_LIMIT] != self._grip:
                bus.write(reg.TORQUE_LIMIT, {IDS[-1]: self._grip})
            # The goals come first, or the torque would pull towards those that it had before.
            bus.write(reg.GOAL, dict(zip(IDS, calibration.counts(goals), strict=True)))
            if not all(self._each(reg.TORQUE_ON)):
                bus.write(reg.TORQUE_ON, dict.fromkeys(IDS, 1))
        self._servos = bus.read(IDS, reg.TORQUE_ON, reg.STATUS)
        angles, powered = calibration.angles(self._each(reg.POSITION)), self._each(reg.TORQUE_ON)
        return Reading(
            angles,
            np.where(powered, calibration.angles(self._each(reg.GOAL)), angles),
            all(powered),
            np.abs(self._each(reg.LOAD)) / reg.FULL,
            next(alarms(self._servos), None),
        )

    def close(self) -> None:
        self._bus.close()

    def _each(self, register: reg.Register) -> list[int]:
        return [memory[register] for memory in self._servos]
