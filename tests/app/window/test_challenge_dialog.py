import sys

import pytest
from PySide6.QtCore import QProcess

from app.widgets.dialogs.challenge_dialog import ChallengeDialog


def play(code):
    return ChallengeDialog(None, [sys.executable, "-c", code])


@pytest.mark.parametrize(("status", "words"), [(0, "Nothing got past"), (1, "did not pass")])
def test_lines_are_shown_as_text_and_only_a_clean_end_counts_as_a_pass(qtbot, status, words):
    dialog = play(f"print('<b>Küche</b>'); raise SystemExit({status})")
    qtbot.waitUntil(lambda: words in dialog.outcome.text())
    assert dialog.lines.toPlainText() == "<b>Küche</b>\n"


def test_lines_come_as_they_are_printed_and_closing_ends_the_process(qtbot):
    dialog = play("print('first'); input()")
    qtbot.waitUntil(lambda: "first" in dialog.lines.toPlainText())
    dialog.reject()
    assert dialog.process.state() == QProcess.ProcessState.NotRunning
