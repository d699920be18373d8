"""What a site says about a real SO-101."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

# LeRobot's names, in the order of the servos' ids, from 1.
MotorName = Literal[
    "shoulder_pan", "shoulder_lift", "elbow_flex", "wrist_flex", "wrist_roll", "gripper"
]
MOTORS: tuple[MotorName, ...] = get_args(MotorName)
IDS = range(1, len(MOTORS) + 1)
EMULATED = "emulated"


@dataclass(frozen=True)
class BusSettings:
    port: str
    calibration: Path | None = None
    trim: Mapping[MotorName, float] = field(default_factory=dict)  # added to the angles read

    @property
    def emulated(self) -> bool:
        return self.port == EMULATED


def servo_name(index: int) -> str:
    return f"the {MOTORS[index].replace('_', ' ')} servo"
