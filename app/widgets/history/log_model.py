"""A run's entries as a table that holds only the pages in view."""

from datetime import datetime
from functools import lru_cache
from typing import TypeAlias

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QObject,
    QPersistentModelIndex,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor

from adapters.journal.reader import Entry, JournalReader, Selection
from app import theme
from app.history_words import allowed_step, entry_text, kind_label
from app.widgets.plain import plain_tooltip
from core.errors import JournalError
from core.gate.verdict import Level

Index: TypeAlias = QModelIndex | QPersistentModelIndex

_COLUMNS = ("Time", "Event", "What happened")
_PAGE_ROWS = 200
_PAGES_KEPT = 4
_LONGEST_TEXT = 400
_ROOT = QModelIndex()
_ROLES = _TEXT, _TIP, _INK = tuple(
    Qt.ItemDataRole[f"{name}Role"].value for name in ("Display", "ToolTip", "Foreground")
)


class LogModel(QAbstractTableModel):
    failed = Signal(str)

    def __init__(self, reader: JournalReader, selection: Selection, parent: QObject) -> None:
        super().__init__(parent)
        self.reader = reader
        self._page = lru_cache(_PAGES_KEPT)(self._read_page)
        self._step = lru_cache(_PAGE_ROWS)(self._read_step)
        self.selection = selection
        self._rows = self._counted_to = 0

    def select(self, reader: JournalReader, selection: Selection) -> None:
        self.beginResetModel()
        self.reader, self.selection, self._counted_to = reader, selection, 0
        self._step.cache_clear()
        self._page.cache_clear()
        self._rows = self._count_new()
        self.endResetModel()

    def catch_up(self) -> None:
        """Append what was written since the last look."""
        if added := self._count_new():
            self.beginInsertRows(_ROOT, self._rows, self._rows + added - 1)
            self._rows += added
            self._page.cache_clear()
            self.endInsertRows()

    def entry(self, row: int) -> Entry | None:
        number, position = divmod(row, _PAGE_ROWS)
        page = self._page(number)
        return page[position] if position < len(page) else None

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._rows

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(_COLUMNS)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> object:
        across = orientation == Qt.Orientation.Horizontal
        return _COLUMNS[section] if across and role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role not in _ROLES or not index.isValid() or not (entry := self.entry(index.row())):
            return None
        if role == _TEXT:
            return (_time, kind_label, self._one_line)[index.column()](entry)
        if role == _TIP:
            return plain_tooltip(self._one_line(entry))
        if role == _INK and index.column() < 2:
            level = "STOP" if entry.kind == "stop" else entry.level
            colours = theme.colours()
            return QColor(
                colours.of_level(Level[level]) if level and index.column() else colours.muted
            )
        return None

    def _count_new(self) -> int:
        try:
            count, self._counted_to = self.reader.count(self.selection, self._counted_to)
        except JournalError as error:
            self.failed.emit(str(error))
            return 0
        return count

    def _read_page(self, number: int) -> list[Entry]:
        try:
            return self.reader.page(self.selection, number * _PAGE_ROWS, _PAGE_ROWS)
        except JournalError as error:
            self.failed.emit(str(error))
            return []

    def _read_step(self, entry_id: int) -> str | None:
        try:
            return allowed_step(self.reader.decision(entry_id)[1])
        except JournalError:
            return None  # choosing the row says what is wrong with it

    def _one_line(self, entry: Entry) -> str:
        if entry.text == entry.level:
            moment = entry.data.get("moment", "motion")
            step = self._step(entry.id) if moment == "action" else None
            return step or f"No rule objects to the {moment}."
        text = entry_text(entry).removeprefix(f"{entry.level}: ")
        return " ".join(text[:_LONGEST_TEXT].split())


def _time(entry: Entry) -> str:
    return f"{datetime.fromtimestamp(entry.time):%H:%M:%S}"
