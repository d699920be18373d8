"""LeRobot's calibration file of an SO-101, which ties each servo's counts to its joint's angle."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from pydantic import TypeAdapter, ValidationError

from adapters.feetech.registers import COUNTS, HOMING_OFFSET, MAX_POSITION, MIN_POSITION, Memory
from adapters.feetech.settings import MOTORS, BusSettings
from adapters.hardware_extra import HardwareError
from core.arm.so101 import JAW, SO101
from core.geometry import Floats

RAD_PER_COUNT = math.tau / COUNTS
# Against the model's range of a joint. Real stops lie up to 10° further out at each end.
_SHORTER, _LONGER = math.radians(10), math.radians(40)
_AGAIN = "run lerobot-calibrate again"


@dataclass(frozen=True)
class Motor:
    id: int
    drive_mode: int
    homing_offset: int
    range_min: int
    range_max: int

    def is_in(self, memory: Memory) -> bool:
        """LeRobot stores these in the servo as well."""
        stored = memory[HOMING_OFFSET], memory[MIN_POSITION], memory[MAX_POSITION]
        return stored == (self.homing_offset, self.range_min, self.range_max)


FILE_FORMAT = TypeAdapter(dict[str, Motor])


class Calibration:
    """A joint's zero is the middle of its range. The jaw is shut at one end of its own."""

    def __init__(self, path: Path, motors: Sequence[Motor], trims: Sequence[float]) -> None:
        self.path = path
        self._ranges = np.array([(motor.range_min, motor.range_max) for motor in motors]).T
        mirrored = bool(motors[-1].drive_mode)  # LeRobot's degrees ignore it for the joints
        self._zeros = np.append(self._ranges[:, :-1].mean(axis=0), self._ranges[int(mirrored), -1])
        self._scales = RAD_PER_COUNT * np.array([1] * len(SO101.joints) + [-1 if mirrored else 1])
        self._offsets = np.append(np.zeros(len(SO101.joints)), JAW.angle(0.0)) + trims

    def angles(self, counts: Sequence[int]) -> Floats:
        """Of the joints, then the jaw."""
        angles: Floats = (np.array(counts) - self._zeros) * self._scales + self._offsets
        return angles

    def counts(self, angles: Floats) -> list[int]:
        exact = (angles - self._offsets) / self._scales + self._zeros
        return list(map(int, exact.round().clip(*self._ranges)))


def calibration_of(settings: BusSettings, servos: Sequence[Memory]) -> Calibration:
    """The file that the site names, or else whichever of LeRobot's belongs to these servos."""
    folder = _lerobot_folder()
    paths = [settings.calibration] if settings.calibration else sorted(folder.glob("so*/*.json"))
    if not paths:
        raise HardwareError(
            f"there is no calibration file in {folder}; run lerobot-calibrate, "
            "or name its file in table.arm.calibration"
        )
    for path in paths:
        try:
            motors = _read(path)
        except HardwareError:
            if len(paths) == 1:
                raise
            continue
        if all(map(Motor.is_in, motors, servos)):
            _check_ranges(motors)
            return Calibration(path, motors, [settings.trim.get(name, 0.0) for name in MOTORS])
    which = f"the file {paths[0]} is not" if len(paths) == 1 else f"no file in {folder} is"
    raise HardwareError(f"{which} the calibration that these servos hold; {_AGAIN}")


def _lerobot_folder() -> Path:
    from huggingface_hub.constants import HF_HOME

    home = Path(os.environ.get("HF_LEROBOT_HOME", Path(HF_HOME, "lerobot")))
    folder = Path(os.environ.get("HF_LEROBOT_CALIBRATION", home / "calibration"))
    return folder.expanduser() / "robots"


def _read(path: Path) -> list[Motor]:
    try:
        motors = FILE_FORMAT.validate_json(path.read_text("utf-8-sig"))
        return [motors[name] for name in MOTORS]
    except OSError as error:
        raise HardwareError(f"the file {path} cannot be read: {error.strerror}") from error
    except (UnicodeError, ValidationError, KeyError) as error:
        raise HardwareError(f"the file {path} is not LeRobot's calibration of an SO-101") from error


def _check_ranges(motors: Sequence[Motor]) -> None:
    """A joint that was not taken to both its stops has its zero in the wrong place."""
    for name, motor, joint in zip(MOTORS[:4], motors, SO101.joints, strict=False):
        swept, whole = (
            (motor.range_max - motor.range_min) * RAD_PER_COUNT,
            joint.upper - joint.lower,
        )
        if not whole - _SHORTER <= swept <= whole + _LONGER:
            raise HardwareError(
                f"the calibration gives the {name.replace('_', ' ')} {math.degrees(swept):.0f}° of "
                f"travel, and it has about {math.degrees(whole):.0f}°; {_AGAIN}, from stop to stop"
            )
    jaw = motors[-1].range_max - motors[-1].range_min
    if jaw * RAD_PER_COUNT < JAW.angle(SO101.gripper.max_opening) - JAW.angle(0.0):
        raise HardwareError(f"the calibration does not let the gripper open fully; {_AGAIN}")
