"""The libraries for real cameras and servos, which an installation from source may lack."""

import importlib
import sys
from types import ModuleType

from core.errors import SaysoError

MODULES = ("cv2", "scservo_sdk", *(["pyrealsense2"] if sys.platform != "darwin" else []))


class HardwareError(SaysoError):
    """Its text is a clause, such as "webcam 0 is not plugged in"."""


def library(name: str) -> ModuleType:
    if name not in MODULES:
        raise HardwareError("a RealSense does not work on macOS; use a webcam")
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise HardwareError(
            f"this needs Sayso's 'hardware' extra, which scripts/add-hardware installs ({error})"
        ) from error
