"""A real robot's link, watchdog and checklist, kept up to date."""

from html import escape

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from adapters.check import Check
from adapters.ros.checklist import checks
from adapters.ros.link import Link
from app.widgets.layouts import column, holder, named
from app.widgets.plain import plain_label, set_tone

_REFRESH_MS = 500


class RobotPanel(QWidget):
    def __init__(self, link: Link) -> None:
        super().__init__()
        self._link = link
        self._summary = plain_label(role="heading", wrap=True)
        self._rows: list[tuple[QLabel, QLabel]] = []

        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        self._grid.setHorizontalSpacing(12)
        rows = holder(column(self._grid, None, spacing=0))
        self._list = named(QScrollArea(widgetResizable=True), "Robot checklist")
        self._list.setFrameShape(QFrame.Shape.NoFrame)
        self._list.setWidget(rows)
        rows.setAutoFillBackground(False)
        self._list.viewport().setAutoFillBackground(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._summary)
        layout.addWidget(self._list)

        self._timer = QTimer(self, interval=_REFRESH_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.refresh()

    def shutdown(self) -> None:
        self._timer.stop()

    def refresh(self) -> None:
        # What needs attention comes first, since the list may be longer than the panel.
        found = sorted(checks(self._link), key=lambda check: (check.ok, not check.warning))
        self._summarise(found)
        while len(self._rows) < len(found):
            self._add_row()
        for number, row in enumerate(self._rows):
            for label in row:
                label.setVisible(number < len(found))
        for (mark, advice), check in zip(self._rows, found, strict=False):
            word, tone = _grade(check)
            mark.setText(word)
            set_tone(mark, tone)
            # One paragraph, since a column for the names leaves large text no room.
            advice.setText(f"<b>{escape(check.name)}.</b> {escape(check.detail)}")
        lines = (f"{check.name}, {_grade(check)[0]}" for check in found)
        self._list.setAccessibleDescription("; ".join(lines))

    def _summarise(self, found: list[Check]) -> None:
        failed = [check.name.lower() for check in found if not check.ok]
        watchdog = "on" if self._link.telemetry.watchdog else "absent"
        if not self._link.connected:
            text, tone = "No link to the robot", "stop"
        elif failed:
            text, tone = f"Not ready: {', '.join(failed)}", "stop"
        elif self._link.watch_only:
            text, tone = "Watching only: nothing is sent", "info"
        else:
            text, tone = f"Ready · watchdog {watchdog}", "allow"
        self._summary.setText(text)
        set_tone(self._summary, tone)

    def _add_row(self) -> None:
        row = plain_label(), QLabel(textFormat=Qt.TextFormat.RichText, wordWrap=True)
        row[1].setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        for place, label in enumerate(row):
            label.setAlignment(Qt.AlignmentFlag.AlignTop | Qt.AlignmentFlag.AlignLeft)
            self._grid.addWidget(label, len(self._rows), place)
        self._rows.append(row)


def _grade(check: Check) -> tuple[str, str]:
    if not check.ok:
        return "Fix", "stop"
    return ("Note", "limit") if check.warning else ("OK", "allow")
