"""Keeps a picture up to date: quick frames while things move, then one fine one."""

import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QObject, QSize, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from adapters.mujoco_arm.view.gl import RenderError
from adapters.mujoco_arm.view.picture import render_frame, warm_up
from adapters.mujoco_arm.view.renderer import Pixels
from adapters.mujoco_arm.view.shot import Shot

_MOVING_MS, _RESTING_MS = 30, 100
_AT_REST_S = 0.25


def image_of(pixels: Pixels) -> QImage:
    height, width, _ = pixels.shape
    borrowed = QImage(pixels.data, width, height, 3 * width, QImage.Format.Format_RGB888)
    return borrowed.convertedTo(QImage.Format.Format_RGB32)


@dataclass(frozen=True)
class Wish:
    shot: Shot
    size: QSize  # in the screen's own pixels


class Frames(QObject):
    """One frame is in the making at a time, and none while the picture would stay the same."""

    drawn = Signal(QImage, object)  # and the Shot that it shows
    failed = Signal(str)
    _finished = Signal(object)

    def __init__(self, wish: Callable[[], Wish | None], parent: QObject) -> None:
        """`wish` gives None while nobody could see the picture. Nothing is drawn until `start`."""
        super().__init__(parent)
        self._wish = wish
        self._asked: Wish | None = None
        self._changed_at = 0.0
        self._drawing = self._overdue = self._fine = False
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._timer = QTimer(self, interval=_RESTING_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.refresh)

    def start(self) -> None:
        self._timer.start()

    def stop(self) -> None:
        self._timer.stop()

    def refresh(self) -> None:
        self._overdue = self._drawing
        if self._drawing or not self._timer.isActive() or not (wish := self._wish()):
            return
        if self._asked is None:
            warm_up(wish.shot)
        now, moving = time.monotonic(), wish != self._asked
        if moving:
            self._changed_at = now
        elif self._fine or now - self._changed_at < _AT_REST_S:
            return
        self._asked, self._drawing, self._fine = wish, True, not moving
        interval = _MOVING_MS if moving else _RESTING_MS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)
        frame = render_frame(wish.shot, wish.size.width(), wish.size.height(), moving=moving)
        frame.add_done_callback(self._hand_over)

    def _hand_over(self, frame: Future[Pixels]) -> None:
        with suppress(RuntimeError):  # the view was closed meanwhile
            self._finished.emit(frame)

    def _deliver(self, frame: Future[Pixels]) -> None:
        assert self._asked
        try:
            self.drawn.emit(image_of(frame.result()), self._asked.shot)
        except RenderError as error:
            self.stop()
            self.failed.emit(str(error))
        self._drawing = False
        if self._overdue:
            self.refresh()
