"""An unexpected error, on any thread, stops the robots first and is explained afterwards."""

import logging
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from io import TextIOWrapper
from logging.handlers import RotatingFileHandler
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QWidget

from adapters.paths import home_dir, keep_private, make_home
from app.widgets.plain import show_message

_LOG_BYTES = 1_000_000


def log_path() -> Path:
    return home_dir() / "sayso.log"


class _PrivateLog(RotatingFileHandler):
    """It can quote what was said. Where it cannot be written, the journal says so for both."""

    def _open(self) -> TextIOWrapper:
        make_home()
        stream = super()._open()
        keep_private(Path(self.baseFilename))
        return stream

    def handleError(self, record: logging.LogRecord) -> None:
        if not isinstance(sys.exception(), OSError):
            super().handleError(record)

    def close(self) -> None:
        with suppress(OSError):
            super().close()


class CrashHandler(QObject):
    _caught = Signal(str)

    def __init__(self, window: QWidget, stop: Callable[[str], None]) -> None:
        """`stop` must be safe from any thread."""
        super().__init__(window)
        self._window, self._stop = window, stop
        self._showing = False
        self._log = _PrivateLog(log_path(), "a", _LOG_BYTES, 1, "utf-8", delay=True)
        self._log.setFormatter(logging.Formatter("%(asctime)s %(threadName)s %(message)s"))
        self._log.setLevel(logging.WARNING)
        self._hooks = sys.excepthook, threading.excepthook
        self._caught.connect(self._explain, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        for earlier in home_dir().glob(f"{log_path().name}*"):
            keep_private(earlier)
        logging.getLogger().addHandler(self._log)
        sys.excepthook = self._handle  # Qt's slots and QThreads report here too
        threading.excepthook = lambda thrown: self._handle(*thrown[:3])

    def remove(self) -> None:
        sys.excepthook, threading.excepthook = self._hooks
        logging.getLogger().removeHandler(self._log)
        self._log.close()

    def _handle(
        self, kind: type[BaseException], error: BaseException | None, trace: TracebackType | None
    ) -> None:
        try:
            self._stop("an internal error")
        finally:
            logging.getLogger(__name__).error("Unexpected error", exc_info=error)
            self._caught.emit(kind.__name__)

    def _explain(self, kind: str) -> None:
        """One dialog at a time, since a fault in a timer comes many times a second."""
        if self._showing:
            return
        self._showing = True
        text = (
            f"Sayso met an unexpected error ({kind}) and told the robots to stop. "
            f"Restart it before you go on.\n\nThe details are in {log_path()}"
        )
        show_message(self._window, "Unexpected error", text).finished.connect(self._dismissed)

    def _dismissed(self) -> None:
        self._showing = False
