"""What must be right before a real SO-101 moves. Checking only reads."""

import math
from collections.abc import Iterator
from contextlib import closing

from adapters.check import Check, checked
from adapters.feetech import registers as reg
from adapters.feetech.bus import Bus
from adapters.feetech.calibration import calibration_of
from adapters.feetech.link import alarms, find_servos
from adapters.feetech.settings import MOTORS, BusSettings
from adapters.hardware_extra import HardwareError

_TIMEOUT_S = 0.5


def checks(settings: BusSettings) -> Iterator[Check]:
    """It ends at the first that fails."""
    step = "Port"
    try:
        with closing(Bus(settings.port, _TIMEOUT_S)) as bus:
            yield Check(step, True, f"{settings.port} is open.")
            step = "Servos"
            servos = find_servos(bus)
        volts = min(memory[reg.DECIVOLTS] for memory in servos) / 10
        celsius = max(memory[reg.CELSIUS] for memory in servos)
        torque = "on" if any(memory[reg.TORQUE_ON] for memory in servos) else "off"
        well = f"all six answer, at {volts:g} V and at most {celsius} °C, with the torque {torque}"
        trouble = "; ".join(alarms(servos))
        yield checked(step, not trouble, trouble or well)
        step = "Calibration"
        calibration = calibration_of(settings, servos)
        angles = calibration.angles([memory[reg.POSITION] for memory in servos])
        now = (f"{name} {math.degrees(a):z.0f}°" for name, a in zip(MOTORS, angles, strict=True))
        yield Check(step, True, f"{calibration.path} matches the servos. Now: {', '.join(now)}.")
    except HardwareError as error:
        yield checked(step, False, str(error))
