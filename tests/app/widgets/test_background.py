import threading

import shiboken6
from PySide6.QtCore import QObject

from app.widgets.background import Background
from core.errors import SaysoError


def test_a_result_or_an_error_arrives_on_the_ui_thread(qtbot):
    parent, got = QObject(), []
    background = Background(parent)

    def keep(outcome):
        got.append((str(outcome), threading.current_thread() is threading.main_thread()))

    def fail():
        raise SaysoError("no")

    background.run(lambda: threading.current_thread().name, done=keep)
    background.run(fail, failed=keep)
    qtbot.waitUntil(lambda: len(got) == 2)
    assert sorted(got) == [("background", True), ("no", True)]


def test_work_that_outlasts_its_dialog_is_dropped_without_an_error(qtbot, monkeypatch):
    parent, gone, got = QObject(), threading.Event(), []
    monkeypatch.setattr(threading, "excepthook", got.append)
    background = Background(parent)
    background.run(gone.wait, got.append)
    shiboken6.delete(parent)
    gone.set()
    background.wait()
    qtbot.wait(1)
    assert got == []
