"""The strip across the window that shows, from across the room, what the robots are doing."""

import math
import time

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app import theme
from app.state_words import is_held, state_words
from core.dispatch.results import Snapshot
from core.light import Light

_BREATH_S = 2.4
_FRAME_MS = 60
_DASH_PX, _GAP_PX = 36, 12


class LightBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.light = Light.LISTENING
        self._held = False
        self._breathing = QTimer(self, interval=_FRAME_MS)
        self._breathing.timeout.connect(self.update)
        self.setFixedHeight(8)
        self.setAccessibleName("Light bar")

    def show_snapshot(self, snapshot: Snapshot) -> None:
        self.setAccessibleDescription(words := state_words(snapshot))
        self.setToolTip(words)
        light, held = snapshot.light, is_held(snapshot)
        if (light, held) == (self.light, self._held):
            return
        self.light, self._held = light, held
        if light == Light.WAITING:
            self._breathing.start()
        else:
            self._breathing.stop()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        breath = 0.65 + 0.35 * math.cos(time.monotonic() * math.tau / _BREATH_S)
        name, opacity = {
            Light.LISTENING: (theme.colours().info, 0.4),
            Light.WAITING: ("#1fb866", breath),
            Light.MOVING: ("#1fb866", 1.0),
            Light.LIMITED: ("#f58a0b", 1.0),
            Light.REFUSED: ("#ee3344", 1.0),
        }[self.light]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setOpacity(opacity)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(name))
            length = _DASH_PX if self._held else self.width()  # broken, as nothing may move
            for left in range(0, self.width(), length + _GAP_PX):
                painter.drawRoundedRect(left, 0, length, self.height(), 4, 4)
