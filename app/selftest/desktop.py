"""Checks of the window and the system-wide keys."""

import os
import sys
from queue import SimpleQueue

from PySide6.QtCore import QTimer

from adapters.global_keys import GlobalKeys
from adapters.settings import Settings
from app.cli import has_display
from app.selftest.expect import SkippedError, expect
from app.window.application import make_application
from app.window.main_window import MainWindow
from app.window.preferences import Preferences

_POLL_MS = 50


def window() -> str:
    """Opens the demo and types a command. The runner ends it if no question ever comes."""
    if not (on_screen := has_display()):
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
    application = make_application()
    shown = MainWindow(Preferences(Settings(muted=True, global_keys=False), None))
    errors: list[BaseException] = []
    asked: list[str] = []
    sys.excepthook = lambda _kind, error, _trace: errors.append(error)  # Qt's slots report here

    def watch() -> None:
        if (question := shown.confirm.question) and shown.windowHandle().isExposed():
            asked.append(question.prompt.text)
        if asked or errors:
            shown.close()

    shown.sites.failed.connect(errors.append)
    shown.sites.opened.connect(lambda: shown.conversation.submitted.emit("go to the kitchen"))
    watcher = QTimer(shown, interval=_POLL_MS)
    watcher.timeout.connect(watch)
    watcher.start()
    shown.show()
    shown.sites.start(None)
    application.exec()
    if errors:
        raise errors[0]
    expect(asked, "the window was closed before it had asked its question")
    if not on_screen:
        raise SkippedError("there is no display. Off screen, the window works.")
    return f"it opened ({application.platformName()}), took a command and asked before moving"


def keys() -> str:
    if not has_display():
        raise SkippedError("there is no display")
    reports: SimpleQueue[str] = SimpleQueue()
    listener = GlobalKeys(
        {}, talk_down=lambda: None, talk_up=lambda: None, stop=lambda: None, report=reports.put
    )
    problem = reports.get()
    listener.close()
    if problem:
        raise SkippedError(problem)
    return "the talk and stop keys are watched system-wide"
