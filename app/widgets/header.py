"""The site's name, which robots it has and how they stand, and the pointers for a newcomer."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from app.widgets.battery_gauge import BatteryGauge, Reading
from app.widgets.layouts import button, holder, row
from app.widgets.plain import plain_label

_LONGEST_NAME_EM = 16


class Header(QWidget):
    pointers_dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._name = plain_label("Sayso", "title")
        self._badges, self._pointers = row(spacing=6), row(spacing=0)
        self._pointer_box = holder(self._pointers)
        self._has_pointers = False
        self.hands_free = plain_label("Hands-free", "badge", tone="limit")
        self.hands_free.setToolTip("The microphone is listening for the wake phrase")
        self.outside = plain_label("Open to other assistants", "badge", tone="limit")
        self.blocked = plain_label("Way blocked: the job is waiting", "badge", tone="limit")
        self.battery = BatteryGauge()
        self._facts = row(
            self._name,
            self.hands_free,
            self._badges,
            self.battery,
            self.outside,
            self.blocked,
            spacing=10,
        )
        layout = row(self._facts, None, self._pointer_box)
        layout.setContentsMargins(4, 0, 0, 0)
        self.setLayout(layout)
        self.setMinimumWidth(1)  # the pointers give way, and never widen the window
        for badge in (self.hands_free, self.outside, self.blocked):
            self._facts.setAlignment(badge, Qt.AlignmentFlag.AlignVCenter)
            badge.hide()

    def show_site(self, name: str, badges: Sequence[tuple[str, str]]) -> None:
        """Each badge is its words and its tone."""
        metrics = self._name.fontMetrics()
        room = _LONGEST_NAME_EM * metrics.height()
        self._name.setText(metrics.elidedText(name, Qt.TextElideMode.ElideRight, room))
        while item := self._badges.takeAt(0):
            if isinstance(old := item.widget(), QLabel):
                old.hide()
                old.deleteLater()
        for words, tone in badges:
            badge = plain_label(words, "badge", tone=tone)
            self._badges.addWidget(badge, alignment=Qt.AlignmentFlag.AlignVCenter)
            badge.show()
        self._make_room()

    def show_battery(self, reading: Reading | None) -> None:
        self.battery.show_reading(reading)
        self._make_room()

    def show_hands_free(self, on: bool) -> None:
        self.hands_free.setVisible(on)
        self._make_room()

    def show_blocked(self, blocked: bool) -> None:
        if blocked == self.blocked.isHidden():
            self.blocked.setVisible(blocked)
            self._make_room()

    def show_pointers(self, pointers: Sequence[tuple[str, QAction]]) -> None:
        for old in self._pointer_box.findChildren(QPushButton):
            old.hide()
            old.deleteLater()
        for words, action in pointers:
            self._pointers.addWidget(button(words, action.trigger, "link"))
        dismiss = button("×", self.pointers_dismissed.emit, "link")
        dismiss.setAccessibleName("Hide these pointers")
        dismiss.setToolTip(dismiss.accessibleName())
        self._pointers.addWidget(dismiss)
        self._has_pointers = bool(pointers)
        self._make_room()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        for pointer in self._pointer_box.findChildren(QPushButton):
            pointer.ensurePolished()
        needed = self._facts.sizeHint().width() + self._pointer_box.sizeHint().width()
        self._pointer_box.setVisible(self._has_pointers and needed < self.width())
