"""Writing a run to a file in slices, between which the window goes on taking keys."""

import time
from pathlib import Path

from PySide6.QtCore import QIODevice, QObject, QSaveFile, QTimer, Signal

from adapters.journal.export import export_run
from adapters.journal.reader import JournalReader, Run
from app.report.page import report_page
from core.errors import JournalError

_SLICE_S = 0.008
_OWNER_ONLY = QSaveFile.Permission.ReadOwner | QSaveFile.Permission.WriteOwner


class Exporter(QObject):
    """The file appears whole or not at all. Its ending says whether it is a page or JSON."""

    finished = Signal(str)  # a sentence for the person

    def __init__(self, reader: JournalReader, run: Run, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        as_page = path.suffix.lower() in (".html", ".htm")
        self._pieces = (report_page if as_page else export_run)(reader, run)
        self._path = path
        self._file = QSaveFile(str(path), self)
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._write_some)

    def start(self) -> None:
        if self._file.open(QIODevice.OpenModeFlag.WriteOnly):
            self._file.setPermissions(_OWNER_ONLY)  # it holds all that was said
            self._timer.start()
        else:
            self._finish(self._file.errorString())

    def cancel(self) -> None:
        self._timer.stop()
        self._file.cancelWriting()
        self.deleteLater()

    def _write_some(self) -> None:
        until = time.monotonic() + _SLICE_S
        try:
            for piece in self._pieces:
                self._file.write(piece.encode())
                if time.monotonic() > until:
                    return
        except JournalError as error:
            self._finish(str(error))
        else:
            self._finish(None if self._file.commit() else self._file.errorString())

    def _finish(self, fault: str | None) -> None:
        self.cancel()
        self.finished.emit(
            f"{self._path} could not be written: {fault}" if fault else f"Exported to {self._path}."
        )
