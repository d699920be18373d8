"""The safety log: this run, a past one or an export, filtered, searched and explained."""

from __future__ import annotations

import textwrap
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast, get_args

from PySide6.QtCore import QEvent, QObject, Qt, QTimer, Signal
from PySide6.QtGui import QAction, QFocusEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSplitter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from adapters.journal.exported import ExportReader
from adapters.journal.reader import JournalReader, Run, Selection
from adapters.journal.removal import remove_runs, size_text
from app.history_words import details
from app.widgets.background import Background
from app.widgets.dialogs.files import JSON_FILES, ask_to_open
from app.widgets.history.export_dialog import ExportDialog
from app.widgets.history.exporter import Exporter
from app.widgets.history.log_model import LogModel
from app.widgets.history.old_runs_dialog import OldRunsDialog
from app.widgets.history.run_chooser import Chooser, RunChooser
from app.widgets.layouts import button, row
from app.widgets.plain import plain_label
from core.dispatch.journal import EntryKind
from core.errors import JournalError, SaysoError

if TYPE_CHECKING:
    from app.runtime import Runtime

_POLL_MS = 250
_TYPING_PAUSE_MS = 150
_ONE_ROW_EM = 26  # any narrower, and the controls take two
_LONGEST_ABOUT = 160
_TABBED = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
_NO_TOOLS = tuple(kind for kind in get_args(EntryKind) if kind != "tool_call")
FILTERS: dict[str, tuple[tuple[EntryKind, ...], tuple[str, ...]]] = {
    "Events": (_NO_TOOLS, ()),
    "Refusals and stops": (("stop",), ("STOP",)),
    "Slowed down": ((), ("LIMIT",)),
    "Verdicts": (("decision",), ()),
    "Approvals": (("question", "answer"), ()),
    "Conversation": (("utterance", "reply"), ()),
    "Outcomes": (("outcome",), ()),
    "Tool calls": (("tool_call",), ()),
    "Everything": ((), ()),
}


class SafetyLog(QWidget):
    decision_chosen = Signal(object)  # (Site, Decision), or None to show the present again
    export_opened = Signal()

    def __init__(self, runtime: Runtime) -> None:
        super().__init__()
        self._reader = JournalReader(runtime.journal.path)
        self._exporter: Exporter | None = None
        self._signed: Run | None = None  # the last export from this journal, for its name and note
        self.model = LogModel(self._reader, Selection(runtime.journal.run), self)
        self.search = QLineEdit(placeholderText="Search", clearButtonEnabled=True, maxLength=200)
        self.search.setAccessibleName("Search the safety log")
        self.filter = Chooser("Kind of entry", 24)
        self.filter.addItems(list(FILTERS))
        self.runs = RunChooser(self._reader, runtime.journal.run)
        self.export_button = QPushButton("Export")
        self.export_button.setAccessibleName("Export this run")
        self.size_button = button(size_text(self._reader.path), self.show_old_runs, "link")
        self.size_button.setAccessibleName("The journal's size: archive or delete old runs")
        self.size_button.setToolTip(self.size_button.accessibleName())
        self._background = Background(self)
        self.table = _log_table(self.model)
        self.table.installEventFilter(self)
        self.details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.details.setAccessibleName("Rules and numbers of the chosen entry")
        selectable = Qt.TextInteractionFlag.TextSelectableByKeyboard
        self.details.setTextInteractionFlags(self.details.textInteractionFlags() | selectable)
        self.status = plain_label("", "muted", wrap=True)
        self.now_button = button("Back to now", self.back_to_now, "link")  # for the dock's caption
        self.now_button.setParent(self)
        self._lay_out()

        self._typing = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        self._typing.timeout.connect(self._select)
        self._poll = QTimer(self, interval=_POLL_MS)
        self._poll.timeout.connect(self._catch_up)
        self.search.textChanged.connect(lambda: self._typing.start())
        self.filter.currentIndexChanged.connect(self._select)
        self.runs.currentIndexChanged.connect(self._select)
        self.table.selectionModel().selectionChanged.connect(self._explain)
        self.export_button.clicked.connect(self._choose_export)
        self.table.activated.connect(lambda index: self.table.selectRow(index.row()))
        self.model.failed.connect(self._say)
        self.runs.failed.connect(self._say)
        self._actions = [
            self._action("log_search", "Search the safety log", "Alt+Shift+L", self._focus_search),
            self._action("log_now", "Back to now", "Alt+Shift+N", self.back_to_now),
            self._action("log_export", "Export the run…", "Alt+Shift+X", self._choose_export),
            self._action("log_open", "Open an export…", "Alt+Shift+I", self._choose_file),
            self._action("log_old_runs", "Old runs…", "Alt+Shift+O", self.show_old_runs),
        ]
        self._select()
        self._poll.start()

    def actions(self) -> list[QAction]:
        return self._actions

    def back_to_now(self) -> None:
        if self.now_button.hasFocus():
            self.table.setFocus()
        self.runs.setCurrentIndex(0)
        self.table.clearSelection()
        self.decision_chosen.emit(None)
        self.table.scrollToBottom()

    def export_to(self, reader: JournalReader, path: Path, run: Run) -> None:
        """The whole of the run, whatever the filter."""
        if self._still_exporting():
            return
        if reader is self._reader:
            self._signed = run
        self._exporter = Exporter(reader, run, path, self)
        self._exporter.finished.connect(self._exported)
        self._say("Exporting…")
        self._exporter.start()

    def open_export(self, path: Path) -> None:
        self._say(f"Opening {path.name}…")
        self._background.run(
            lambda: ExportReader(path), self._show_export, lambda error: self._say(str(error))
        )

    def show_old_runs(self) -> None:
        try:
            dialog = OldRunsDialog(self.window(), self._reader.path, self._reader.runs())
        except JournalError as error:
            self._say(str(error))
        else:
            dialog.chosen.connect(self._remove_runs)
            dialog.show()

    def shutdown(self) -> None:
        self._poll.stop()
        self._typing.stop()
        if self._exporter:
            self._exporter.cancel()
        self._background.close()
        self.runs.close_export()
        self.model.failed.disconnect()
        self._reader.close()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.FocusIn and cast(QFocusEvent, event).reason() in _TABBED:
            self._point_at_latest()
        return False

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._size_columns()

    def resizeEvent(self, event: QResizeEvent) -> None:
        narrow, way = self.width() < _ONE_ROW_EM * self.fontMetrics().height(), QBoxLayout.Direction
        self._controls.setDirection(way.TopToBottom if narrow else way.LeftToRight)

    def _lay_out(self) -> None:
        self._controls = controls = QBoxLayout(QBoxLayout.Direction.LeftToRight)
        controls.addLayout(row(self.search, self.filter, spacing=6), 1)
        controls.addLayout(runs := row(self.runs, self.export_button, self.size_button, spacing=6))
        runs.setStretch(0, 1)
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        for pane in (self.table, self.details):
            split.addWidget(pane)
        split.setSizes([1000, 1000])
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addLayout(controls)
        layout.addWidget(split, 1)
        layout.addWidget(self.status)
        self._size_columns()

    def _size_columns(self) -> None:
        """From the font: sizing by contents would read rows that are not in view."""
        metrics = self.fontMetrics()
        self.table.verticalHeader().setDefaultSectionSize(round(metrics.height() * 1.4))
        self.table.setMinimumHeight(3 * metrics.height())
        self.details.setMinimumHeight(7 * metrics.height())
        for column, widest in enumerate(("00:00:00", "Outcome")):
            self.table.setColumnWidth(column, metrics.horizontalAdvance(widest + "00"))

    def _action(self, name: str, text: str, key: str, slot: Callable[[], None]) -> QAction:
        action = QAction(text, self)
        action.setObjectName(name)
        action.setShortcut(key)
        action.triggered.connect(slot)
        return action

    def _point_at_latest(self) -> None:
        """The keyboard starts at the newest entry, without opening it."""
        selection = self.table.selectionModel()
        if not selection.hasSelection():
            latest = self.model.index(self.model.rowCount() - 1, 0)
            selection.setCurrentIndex(latest, selection.SelectionFlag.NoUpdate)

    def _focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _select(self) -> None:
        kinds, levels = FILTERS[self.filter.currentText()]
        reader, run = self.runs.chosen
        self.model.select(reader, Selection(run, self.search.text(), kinds, levels))
        self.table.scrollToBottom()
        self._explain()

    def _catch_up(self) -> None:
        bar, rows = self.table.verticalScrollBar(), self.model.rowCount()
        following = bar.value() == bar.maximum() and self.details.isHidden()
        self.model.catch_up()
        self.size_button.setText(size_text(self._reader.path))
        if self.model.rowCount() > rows:
            if following:
                self.table.scrollToBottom()
            if not rows:
                self._say("")

    def _explain(self) -> None:
        rows = self.table.selectionModel().selectedRows()
        entry = self.model.entry(rows[0].row()) if rows else None
        past_run = self.runs.currentIndex() > 0
        if self.model.rowCount():
            self._say(_about_export(self.model.reader))
        elif past_run or self.search.text() or self.filter.currentIndex():
            self._say("No entry matches.")
        else:
            self._say("Commands and verdicts will be listed here.")
        chosen = None
        if entry:
            try:
                chosen = self.model.reader.decision(entry.id) if entry.level else None
            except JournalError as error:
                self._say(str(error))
            self.details.setPlainText(details(entry, chosen[1] if chosen else None))
            # Once the details have taken their share of the height.
            QTimer.singleShot(0, self, lambda: self.table.scrollTo(self.table.currentIndex()))
        self.details.setVisible(entry is not None)
        self.now_button.setVisible(past_run or entry is not None)
        self.decision_chosen.emit(chosen)

    def _say(self, text: str) -> None:
        self.status.setText(text)
        self.status.setVisible(bool(text))

    def _still_exporting(self) -> bool:
        if self._exporter:
            self._say("Wait until the export has ended.")
        return self._exporter is not None

    def _choose_export(self) -> None:
        reader, number = self.runs.chosen
        try:
            run = reader.run(number)
        except SaysoError as error:  # it may have been removed since it was listed
            self._say(str(error))
            return
        if reader is self._reader and (last := self._signed):
            run = replace(run, name=last.name, note=last.note if last.id == run.id else "")
        window = self.window()
        dialog = window.findChild(ExportDialog)
        dialog = dialog or ExportDialog(window, run, partial(self.export_to, reader))
        dialog.show()
        dialog.activateWindow()

    def _choose_file(self) -> None:
        reader = self.model.reader
        folder = Path.home() if reader is self._reader else reader.path.parent
        ask_to_open(self, "Open an export", folder, self.open_export, JSON_FILES)

    def _show_export(self, export: ExportReader) -> None:
        if self._still_exporting():
            export.close()
        else:
            self.runs.show_export(export)
            self.export_opened.emit()

    def _remove_runs(self, before: int, archive: Path | None) -> None:
        if self._still_exporting():
            return
        self.back_to_now()
        self._say("Archiving…" if archive else "Deleting…")
        self._background.run(
            lambda: remove_runs(self._reader.path, before, archive),
            self._removed,
            lambda error: self._say(str(error)),
        )

    def _removed(self, sentence: str) -> None:
        self.runs.forget_runs()
        self._say(sentence)

    def _exported(self, sentence: str) -> None:
        self._exporter = None
        self._say(sentence)


def _about_export(reader: JournalReader) -> str:
    if not isinstance(reader, ExportReader):
        return ""
    run = reader.run()
    about = f"{reader.path.name}: {run.site_name}{f', by {run.name}' * bool(run.name)}. {run.note}"
    return textwrap.shorten(about, _LONGEST_ABOUT, placeholder="…")


def _log_table(model: LogModel) -> QTableView:
    table = QTableView(showGrid=False, wordWrap=False)
    table.setAccessibleName("Safety log")
    table.setModel(model)
    table.setTabKeyNavigation(False)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    table.verticalHeader().hide()
    table.horizontalHeader().hide()
    table.horizontalHeader().setStretchLastSection(True)
    return table
