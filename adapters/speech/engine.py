"""ONNX Runtime and faster-whisper, imported on first use and without PyAV."""

import importlib.util
import os
import sys
from types import ModuleType
from typing import Any


def onnxruntime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports its use to Microsoft
    import onnxruntime as package

    return package


def faster_whisper() -> Any:
    """It imports PyAV only to decode files. Installers leave PyAV out for its GPL codecs."""
    onnxruntime()  # it detects speech
    if "av" not in sys.modules and importlib.util.find_spec("av") is None:
        sys.modules["av"] = ModuleType("av")
    import faster_whisper as package

    return package
