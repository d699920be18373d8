"""The site's name, which robots it has and how they stand, and the pointers for a newcomer."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QLabel, QPushButton, QSizePolicy, QWidget

from app.widgets.battery_gauge import BatteryGauge, Reading
from app.widgets.layouts import button, column, holder, row
from app.widgets.plain import plain_label

_LONGEST_NAME_EM = 16
_GAP_PX = 10


class Header(QWidget):
    pointers_dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._site = "Sayso"
        self._name = plain_label(self._site, "title")
        self._badges, self._pointers = row(spacing=6), row(spacing=0)
        self._pointer_box = holder(self._pointers)
        self._has_pointers = False
        self.hands_free = plain_label("Hands-free", "badge", tone="limit")
        self.hands_free.setToolTip("The microphone is listening for the wake phrase")
        self.outside = plain_label("Open to other assistants", "badge", tone="limit")
        self.blocked = plain_label("Way blocked: the job is waiting", "badge", tone="limit")
        self.battery = BatteryGauge()
        self._facts = row(self._badges, self.battery, spacing=10)
        self._states = holder(row(self.hands_free, self.outside, self.blocked, spacing=10))
        self._first_line = row(self._name, self._facts, self._states, None, self._pointer_box)
        self._first_line.setSpacing(_GAP_PX)
        self._second_line = row(None)
        layout = column(self._first_line, self._second_line, spacing=0)
        layout.setContentsMargins(4, 0, 0, 0)
        self.setLayout(layout)
        self.setMinimumWidth(1)  # the name and the pointers give way, and never widen the window
        for badge in (self.hands_free, self.outside, self.blocked):
            badge.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
            badge.hide()

    def show_site(self, name: str, badges: Sequence[tuple[str, str]]) -> None:
        """Each badge is its words and its tone."""
        self._site = name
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

    def show_hands_free(self, on: bool) -> None:
        self.hands_free.setVisible(on)

    def show_blocked(self, blocked: bool) -> None:
        self.blocked.setVisible(blocked)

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

    def event(self, event: QEvent) -> bool:
        handled = super().event(event)
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._make_room()
        return handled

    def _make_room(self) -> None:
        """First the pointers go, then the states take a second line, then the name is cut short."""
        for pointer in self._pointer_box.findChildren(QPushButton):
            pointer.ensurePolished()
        metrics, states = self._name.fontMetrics(), self._states.sizeHint().width()
        room = self.width() - self._facts.sizeHint().width() - 4 * _GAP_PX
        name = min(metrics.horizontalAdvance(self._site) + 2, _LONGEST_NAME_EM * metrics.height())
        needed = name + states + self._pointer_box.sizeHint().width()
        self._pointer_box.setVisible(self._has_pointers and needed < room)
        line, place = (self._first_line, 2) if name + states < room else (self._second_line, 0)
        if line.indexOf(self._states) < 0:
            line.insertWidget(place, self._states)
        elided = metrics.elidedText(self._site, Qt.TextElideMode.ElideRight, min(name, room))
        self._name.setText(elided)
