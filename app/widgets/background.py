"""The window's one way to and from other threads."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from core.errors import SaysoError

Result = TypeVar("Result")


def _ignore(_: object) -> None:
    pass


class Background(QObject):
    """Nothing is delivered once it is closed, or its parent is deleted."""

    _posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads: list[threading.Thread] = []
        self.closed = False
        self._posted.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        work: Callable[[], Result],
        done: Callable[[Result], object] = _ignore,
        failed: Callable[[SaysoError], object] = _ignore,
    ) -> None:
        """`work` gets a thread of its own. The other two are called on the UI thread."""

        def attempt() -> None:
            try:
                self.post(done, work())
            except SaysoError as error:
                self.post(failed, error)

        thread = threading.Thread(target=attempt, name="background", daemon=True)
        thread.start()
        self._threads = [*filter(threading.Thread.is_alive, self._threads), thread]

    def post(self, call: Callable[..., object], *arguments: object) -> None:
        """Call it on the UI thread: later, even from there. Safe from any thread."""
        with suppress(RuntimeError):  # deleted with its parent
            self._posted.emit(partial(call, *arguments))

    def wait(self) -> None:
        for thread in self._threads:
            thread.join()

    def close(self) -> None:
        self.closed = True

    def _deliver(self, call: Callable[[], object]) -> None:
        if not self.closed:
            call()
