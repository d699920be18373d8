"""Finds text and controls that a window cuts off."""

from PySide6.QtCore import QPoint, QRect, QSize
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QScrollArea,
    QTabBar,
    QWidget,
)

SCREEN = QSize(1366, 720)  # what a title bar leaves of 1366 x 768
_SLACK_PX = 2


def clipped(window):
    """In words. What lies further down a scrolling page is not cut off; what lies beside it is."""
    for _ in range(4):  # a layout asks its parent's for room, and that one its own
        QApplication.processEvents()
    found = []
    if window.size().boundedTo(SCREEN) != window.size():
        found.append(f"'{window.windowTitle()}' is {window.width()} x {window.height()}")
    kinds = QLabel | QAbstractButton | QComboBox | QLineEdit | QAbstractSpinBox
    for widget in window.findChildren(QWidget):
        if not (isinstance(widget, kinds) and widget.isVisible() and widget.window() is window):
            continue
        if isinstance(widget.parent(), QAbstractSpinBox | QComboBox | QLineEdit | QTabBar):
            continue
        if not _behind_a_tab(widget) and (_too_small(widget) or _overhangs(widget)):
            text = widget.text() if hasattr(widget, "text") else ""
            found.append(f"{type(widget).__name__} '{text[:40] or widget.accessibleName()}'")
    return found


def _behind_a_tab(widget):
    """Qt parks such a dock far off the window."""
    while not widget.isWindow():
        if widget.inherits("QDockWidget") and widget.geometry().right() < 0:
            return True
        widget = widget.parentWidget()
    return False


def _too_small(widget):
    needed = widget.minimumSizeHint()
    if isinstance(widget, QLabel):
        if not widget.text():
            return False
        if widget.wordWrap():
            needed.setHeight(widget.heightForWidth(widget.width()))
    if isinstance(widget, QComboBox):
        needed.setWidth(widget.fontMetrics().horizontalAdvance(widget.currentText()) + 38)
    return max(needed.width() - widget.width(), needed.height() - widget.height()) > _SLACK_PX


def _overhangs(widget):
    outer, scrolls = widget, False
    while not outer.isWindow():
        outer = outer.parentWidget()
        scrolls |= isinstance(outer.parent(), QScrollArea)
        place = QRect(widget.mapTo(outer, QPoint()), widget.size())
        beside = max(-place.left(), place.right() - outer.width())
        below = 0 if scrolls else max(-place.top(), place.bottom() - outer.height())
        if max(beside, below) > _SLACK_PX:
            return True
    return False
