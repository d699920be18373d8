"""The journal's size, and the person's way to archive or delete old runs."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from adapters.journal.reader import Run
from adapters.journal.removal import size_text
from app.history_words import run_label
from app.widgets.dialogs.dialog import Dialog, form
from app.widgets.dialogs.files import ask_to_save
from app.widgets.layouts import button, column, row
from app.widgets.plain import plain_label


class OldRunsDialog(Dialog):
    chosen = Signal(int, object)  # the first run to keep; the archive's Path, or None to delete

    def __init__(self, parent: QWidget, journal: Path, runs: Sequence[Run]) -> None:
        """`runs` has the latest first."""
        super().__init__(parent, "Old runs")
        self.first_kept = QComboBox(minimumContentsLength=24)
        self.first_kept.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        for run in runs[:-1]:
            self.first_kept.addItem(run_label(run), run.id)
        self.archive_button = button("Archive…", self._choose_archive)
        self.delete_button = button("Delete", lambda: self.remove(None))
        self.sure = QCheckBox("I want to delete them for good")
        self.sure.toggled.connect(self.delete_button.setEnabled)
        self.delete_button.setEnabled(False)
        for control in (self.first_kept, self.archive_button, self.sure):
            control.setEnabled(len(runs) > 1)
        about = (
            f"The journal takes {size_text(journal)}, and nothing leaves it by itself. "
            "Archived runs move to a file that can still be exported and replayed."
        )
        body = column(
            plain_label(about, wrap=True),
            form(("Remove the runs before", self.first_kept)),
            row(self.archive_button, None, self.sure, self.delete_button),
            None,
            spacing=12,
        )
        self.lay_out(body, (36, 13))

    def remove(self, archive: Path | None) -> None:
        self.chosen.emit(self.first_kept.currentData(), archive)
        self.accept()

    def _choose_archive(self) -> None:
        suggested = Path.home() / f"sayso-runs-before-{self.first_kept.currentData()}.sqlite"
        ask_to_save(self, "Archive the runs", suggested, "Journals (*.sqlite)", self.remove)
