"""A few lines laid over a view, which neither move it nor take its clicks."""

import math

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QLabel, QWidget

_MARGIN_PX = 6


class Hint(QLabel):
    def __init__(self, view: QWidget) -> None:
        super().__init__(view, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setProperty("role", "hint")
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._clear_of_y = math.inf
        view.installEventFilter(self)
        self.hide()

    def show_text(self, text: str, clear_of_y: float = math.inf) -> None:
        """At the top, unless that is where the person points."""
        self._clear_of_y = clear_of_y
        self.setText(text)
        self._fit()
        self.setVisible(bool(text))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._fit()
        return False

    def _fit(self) -> None:
        if view := self.parentWidget():
            self.ensurePolished()
            width = view.width() - 2 * _MARGIN_PX
            height = self.heightForWidth(width)
            in_the_way = self._clear_of_y < height + 2 * self.fontMetrics().height()
            top = view.height() - height - _MARGIN_PX if in_the_way else _MARGIN_PX
            self.setGeometry(_MARGIN_PX, top, width, height)
