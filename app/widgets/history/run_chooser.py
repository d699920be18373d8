"""Which run the safety log shows: this one, an earlier one, or an export."""

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtGui import QFocusEvent, QMouseEvent
from PySide6.QtWidgets import QComboBox

from adapters.journal.exported import ExportReader
from adapters.journal.reader import JournalReader
from app.history_words import run_label
from core.errors import JournalError

_EXPORT = 0  # no run has this number


class Chooser(QComboBox):
    """Narrow, with a wide list."""

    def __init__(self, name: str, characters: int) -> None:
        super().__init__(minimumContentsLength=6)
        self.setAccessibleName(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.view().setMinimumWidth(self.fontMetrics().averageCharWidth() * characters)


class RunChooser(Chooser):
    failed = Signal(str)

    def __init__(self, journal: JournalReader, this_run: int) -> None:
        super().__init__("Run", 48)
        self._journal = journal
        self._export: ExportReader | None = None
        self.addItem("This run", this_run)

    @property
    def chosen(self) -> tuple[JournalReader, int]:
        if self._export and self.currentData() == _EXPORT:
            return self._export, self._export.run().id
        return self._journal, self.currentData()

    def show_export(self, export: ExportReader) -> None:
        """It takes the place of the one before."""
        self.close_export()
        self._export = export
        self.insertItem(1, export.path.name, _EXPORT)
        self.setCurrentIndex(1)

    def close_export(self) -> None:
        if self._export:
            self.setCurrentIndex(0)
            self.removeItem(self.findData(_EXPORT))
            self._export.close()
            self._export = None

    def list_runs(self) -> None:
        """Other processes may have added runs since the last look."""
        listed = {self.itemData(index) for index in range(self.count())}
        try:
            new = [run for run in self._journal.runs() if run.id not in listed]
        except JournalError as error:
            self.failed.emit(str(error))
            return
        with QSignalBlocker(self):
            for index, run in enumerate(new, start=2 if self._export else 1):
                self.insertItem(index, run_label(run), run.id)

    def forget_runs(self) -> None:
        """They are listed afresh at the next look."""
        self.setCurrentIndex(0)
        while self.count() > (2 if self._export else 1):
            self.removeItem(self.count() - 1)

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.list_runs()
        super().focusInEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.list_runs()
        super().mousePressEvent(event)
