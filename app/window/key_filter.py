"""The keys that no widget, menu or dialog may swallow or fake: Stop, Talk, Confirm, Decline."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QDialog, QKeySequenceEdit, QLineEdit, QMenuBar, QWidget

from app.widgets.keys import used_for_typing
from app.window.actions import Actions

_PRESS, _RELEASE = QEvent.Type.KeyPress, QEvent.Type.KeyRelease
_OVERRIDE = QEvent.Type.ShortcutOverride
_KEY_EVENTS = frozenset({_PRESS, _RELEASE, _OVERRIDE})
_OWN = ("stop", "talk", "confirm", "decline")
# Under load a held key arrives as releases and presses that are not marked as repeats.
_SAME_HOLD_MS = 60


def _sequence(event: QKeyEvent) -> QKeySequence:
    """The number pad's keys count as the others."""
    code = Qt.Key.Key_Return if event.key() == Qt.Key.Key_Enter else event.key()
    return QKeySequence((event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier).value | code)


def _in_a_menu_or_dialog() -> bool:
    return (
        QApplication.activePopupWidget() is not None
        or isinstance(QApplication.focusWidget(), QMenuBar)
        or isinstance(QApplication.activeWindow(), QDialog)
    )


@dataclass
class _Hold:
    key: int = 0
    began_at: float = 0.0
    released_ms: int | None = None  # on the window system's clock, which a busy app cannot skew


class KeyFilter(QObject):
    """Sees every key event of the application before any widget does."""

    stop_pressed = Signal(str, bool)  # the key's name, and whether it also closes something
    talk_pressed = Signal()
    talk_released = Signal()
    confirm_pressed = Signal(float)  # when the key first went down
    decline_pressed = Signal()

    def __init__(self, window: QWidget, actions: Actions, clock: Callable[[], float]) -> None:
        super().__init__(window)
        self._window, self._actions, self._clock = window, actions, clock
        self._hold = _Hold()
        self._talk_key: int | None = None
        self._just_stopped = False

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind not in _KEY_EVENTS or not isinstance(watched, QWidget):
            return False
        key = cast(QKeyEvent, event)
        if kind == _RELEASE:
            return self._released(key)
        bound = self._bound_to(key, watched)
        if kind == _OVERRIDE:
            # Accepted, it comes back here as a key press. Ignored, the menu's shortcut fires,
            # which for these four would skip the checks below.
            own = bound in _OWN or self._actions.with_key(_sequence(key)) in _OWN
            if own or bound:
                event.setAccepted(own)
            return own or bound is not None
        self._note_press(key)
        return self._pressed(bound, key)

    def _bound_to(self, event: QKeyEvent, target: QWidget) -> str | None:
        if event.key() == Qt.Key.Key_Escape:
            return "stop"
        pressed = _sequence(event)
        bound = self._actions.with_key(pressed)
        if bound in (None, "stop"):
            return bound
        focus = QApplication.focusWidget() or target
        if isinstance(focus, QKeySequenceEdit):
            return None
        in_window = self._window.isAncestorOf(target) or target is self._window
        holds_text = isinstance(focus, QLineEdit) and bool(focus.text())
        if bound == "talk":
            return None if used_for_typing(pressed) and (holds_text or not in_window) else bound
        if bound == "decline" and holds_text and event.key() == Qt.Key.Key_Backspace:
            return None
        if bound == "confirm" and used_for_typing(pressed):
            return None  # only a settings file edited by hand can ask for this
        return bound if in_window else None

    def _note_press(self, event: QKeyEvent) -> None:
        hold = self._hold
        bounced = (
            hold.released_ms is not None
            and event.timestamp() > 0
            and 0 <= event.timestamp() - hold.released_ms < _SAME_HOLD_MS
        )
        if event.key() != hold.key or not (bounced or event.isAutoRepeat()):
            self._hold = _Hold(event.key(), self._clock())

    def _pressed(self, bound: str | None, event: QKeyEvent) -> bool:
        if bound == "stop":
            self._stop(event)
            return event.key() != Qt.Key.Key_Escape  # which goes on to close a menu or dialog
        if bound == "talk":
            self._talk_key = event.key()
            self.talk_pressed.emit()
        elif bound == "confirm" and not event.isAutoRepeat():
            self.confirm_pressed.emit(self._hold.began_at)
        elif bound == "decline" and not event.isAutoRepeat():
            self.decline_pressed.emit()
        return bound in _OWN

    def _stop(self, event: QKeyEvent) -> None:
        """Once a press, although Qt hands an unwanted key on to each parent in turn."""
        if not (self._just_stopped or event.isAutoRepeat()):
            self._just_stopped = True
            QTimer.singleShot(0, self, self._rearm_stop)
            closes = event.key() == Qt.Key.Key_Escape and _in_a_menu_or_dialog()
            self.stop_pressed.emit(QKeySequence(event.key()).toString(), closes)

    def _rearm_stop(self) -> None:
        self._just_stopped = False

    def _released(self, event: QKeyEvent) -> bool:
        self._rearm_stop()
        if event.key() == self._hold.key:
            self._hold.released_ms = event.timestamp()
        if event.key() != self._talk_key:
            return False
        self._talk_key = None
        self.talk_released.emit()
        return True
