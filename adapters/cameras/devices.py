"""Real cameras. Their libraries are imported only when one is opened."""

import threading
import time
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from typing import Protocol

import numpy as np

from adapters.hardware_extra import HardwareError, library
from core.geometry import Floats
from core.perception.camera import Frame
from core.site import TableCamera

_WIDTH, _HEIGHT = 1280, 720
_PERIOD_S = 0.09  # no more frames than this are passed on
_RETRY_S = 1.0
_WAIT_MS = 2000


class Device(Protocol):
    @property
    def matrix(self) -> Floats | None:
        """Its focal lengths and centre, if it knows them."""

    def read(self) -> Frame:
        """Blocks until the next frame."""

    def close(self) -> None: ...


class Webcam:
    matrix = None
    _LATENCY_S = 0.08  # usual over USB; it cannot be asked

    def __init__(self, number: str | None) -> None:
        cv2, self._name = library("cv2"), f"webcam {number or 0}"
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        self._capture = capture = cv2.VideoCapture(int(number or 0))
        if not capture.isOpened():
            raise HardwareError(f"{self._name} is not plugged in, or another program is using it")
        capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))  # or USB 2 is too slow
        capture.set(cv2.CAP_PROP_FRAME_WIDTH, _WIDTH)
        capture.set(cv2.CAP_PROP_FRAME_HEIGHT, _HEIGHT)
        capture.set(cv2.CAP_PROP_AUTOFOCUS, 0)  # focusing changes the focal length

    def read(self) -> Frame:
        got, picture = self._capture.read()
        if not got:
            raise HardwareError(f"{self._name} has stopped sending pictures")
        return Frame(picture[..., ::-1], None, self._LATENCY_S)

    def close(self) -> None:
        self._capture.release()


class RealSense:
    """Of the D400 family. Its depth is aligned to its colour picture."""

    _LATENCY_S = 0.06

    def __init__(self, serial: str | None) -> None:
        rs = library("pyrealsense2")
        config = rs.config()
        if serial:
            config.enable_device(serial)
        config.enable_stream(rs.stream.color, _WIDTH, _HEIGHT, rs.format.rgb8, 15)
        config.enable_stream(rs.stream.depth, 848, 480, rs.format.z16, 15)
        try:
            context = rs.context()
            if not len(context.query_devices()):
                raise HardwareError("no RealSense is plugged in")
            self._pipeline, self._align = rs.pipeline(context), rs.align(rs.stream.color)
            stream = self._pipeline.start(config).get_stream(rs.stream.color)
        except RuntimeError as error:
            raise HardwareError(
                f"the RealSense does not start ({error}); it needs USB 3"
            ) from error
        lens = stream.as_video_stream_profile().get_intrinsics()
        self.matrix = np.array([[lens.fx, 0, lens.ppx], [0, lens.fy, lens.ppy], [0, 0, 1]])

    def read(self) -> Frame:
        try:
            frames = self._align.process(self._pipeline.wait_for_frames(_WAIT_MS))
            color, depth = frames.get_color_frame(), frames.get_depth_frame()
            metres = np.asarray(depth.get_data()) * np.float32(depth.get_units())
            return Frame(np.array(color.get_data()), metres, self._LATENCY_S)
        except RuntimeError as error:
            raise HardwareError("the RealSense has stopped sending pictures") from error

    def close(self) -> None:
        self._pipeline.stop()


def open_device(camera: TableCamera) -> Device:
    return (RealSense if camera.source == "realsense" else Webcam)(camera.device)


class LiveCamera:
    """Reads a device on a thread of its own, and opens it again whenever it has been lost."""

    def __init__(self, camera: TableCamera, prepare: Callable[[Frame], Frame]) -> None:
        self.trouble: str | None = None
        self.matrix: Floats | None = None
        self.whole: Frame | None = None  # the latest, as the device gave it
        self._settings, self._prepare = camera, prepare
        self._newest: tuple[float, Frame] | None = None
        self._taken_at = 0.0
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="table camera", daemon=True)
        self._thread.start()

    def take(self) -> Frame | None:
        newest = self._newest
        if newest is None or newest[0] == self._taken_at:
            return None
        self._taken_at, frame = newest
        return replace(frame, age_s=frame.age_s + time.monotonic() - self._taken_at)

    def close(self) -> None:
        self._closed.set()
        self._thread.join(2 * _WAIT_MS / 1000)

    def _run(self) -> None:
        while True:
            try:
                with closing(open_device(self._settings)) as device:
                    self.matrix = device.matrix
                    self._stream(device)
            except HardwareError as error:
                self.trouble, self.whole = str(error), None
            if self._closed.wait(_RETRY_S):
                return

    def _stream(self, device: Device) -> None:
        """Every frame is read, or old ones would queue up in the driver."""
        while not self._closed.is_set():
            self.whole, now = device.read(), time.monotonic()
            if self._newest is None or now - self._newest[0] >= _PERIOD_S:
                self._newest, self.trouble = (now, self._prepare(self.whole)), None
