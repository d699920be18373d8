"""What an export is to be: a page or JSON, and whose."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtWidgets import QComboBox, QLineEdit, QPlainTextEdit, QWidget

from adapters.journal.reader import Run
from app.widgets.dialogs.dialog import Dialog, form
from app.widgets.dialogs.files import JSON_FILES, ask_to_save

_FORMATS = (
    ("A page to read and print", ".html", "Web pages (*.html)"),
    ("JSON, to open and check in Sayso", ".json", JSON_FILES),
)


class ExportDialog(Dialog):
    def __init__(self, parent: QWidget, run: Run, export: Callable[[Path, Run], object]) -> None:
        """`export` gets the file, whose ending gives the format, and the run with name and note."""
        super().__init__(parent, "Export the run")
        self._window, self._run, self._export = parent, run, export
        self.name = QLineEdit(run.name, placeholderText="optional", maxLength=200)
        self.name.selectAll()
        self.note = QPlainTextEdit(placeholderText="optional", tabChangesFocus=True)
        self.note.setPlainText(run.note)
        self.format = QComboBox()
        self.format.addItems([words for words, _, _ in _FORMATS])
        fields = form(("Your name", self.name), ("Note", self.note), ("As", self.format))
        self.lay_out(fields, (30, 16), "Export…")

    def accept(self) -> None:
        _, ending, kinds = _FORMATS[self.format.currentIndex()]
        name, note, export = self.name.text().strip(), self.note.toPlainText().strip(), self._export
        run = replace(self._run, name=name, note=note)
        suggested = Path.home() / f"sayso-run-{run.id}{ending}"
        super().accept()
        ask_to_save(self._window, "Export the run", suggested, kinds, lambda to: export(to, run))
