"""The base's battery, as the gate grades it: a picture, a figure and a word."""

import math
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from app import theme
from app.widgets.announce import announce
from app.widgets.layouts import row
from app.widgets.plain import plain_label, set_tone

if TYPE_CHECKING:
    from core.dispatch.base_monitor import BaseMonitor

_TONES = {"good": "allow", "low": "limit", "flat": "stop"}
_LOW_SHARE, _LEAST_SHARE = 1 / 3, 0.08


class Reading(NamedTuple):
    text: str
    tone: str = ""
    share: float | None = None  # of a full battery


def battery_reading(base: "BaseMonitor") -> Reading:
    from core.gate.battery import battery_scale
    from core.limits import BATTERY_KEYS

    state, limits, mean = base.state, base.floor.limits, base.battery_mean
    if not state.battery_watched:
        return Reading("Battery not watched")
    if not (state.battery_age_s <= limits.max_age and math.isfinite(mean)):
        return Reading("Battery silent", "stop")
    scale = battery_scale(limits)
    if scale.unit == "%":
        figure, share = f"{mean:.0f}%", mean / 100
    elif limits.lacks(BATTERY_KEYS):
        return Reading(f"Battery {mean:.1f} V, limits not set", "limit")
    else:  # nothing says how many volts are full, so the thresholds set the scale
        figure = f"{mean:.1f} V"
        share = _LOW_SHARE * (mean - scale.stop) / max(scale.limit - scale.stop, 0.1)
    share = round(min(max(share, _LEAST_SHARE), 1.0), 2)
    return Reading(f"Battery {base.charge}, {figure}", _TONES[base.charge], share)


class BatteryGauge(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.words = plain_label(role="small")
        self._cell = _Cell()
        self.setLayout(row(self._cell, self.words, spacing=5))
        self.hide()

    def show_reading(self, reading: Reading | None) -> None:
        """None where there is no base."""
        before, self._cell.reading = self._cell.reading, reading
        self.setVisible(reading is not None)
        if reading:
            self.words.setText(reading.text)
            set_tone(self.words, "" if reading.tone == "allow" else reading.tone)
            self._cell.update()
            if before and before.tone != reading.tone:
                announce(self, reading.text)


class _Cell(QWidget):
    reading: Reading | None = None

    def sizeHint(self) -> QSize:
        em = self.fontMetrics().height()
        return QSize(round(1.7 * em), em)

    minimumSizeHint = sizeHint

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, em = theme.colours(), self.fontMetrics().height()
        body = QRectF(1, (self.height() - 0.76 * em) / 2, 1.45 * em, 0.76 * em)
        cap = QRectF(body.right() + 1, body.center().y() - 0.14 * em, 0.11 * em, 0.28 * em)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(colours.muted), 1.2))
            painter.drawRoundedRect(body, 3, 3)
            painter.fillRect(cap, QColor(colours.muted))
            if self.reading and self.reading.share:
                charge = body.adjusted(2, 2, -2, -2)
                charge.setWidth(charge.width() * self.reading.share)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(QColor(getattr(colours, self.reading.tone)))
                painter.drawRoundedRect(charge, 1.5, 1.5)
