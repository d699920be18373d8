import sys
from dataclasses import replace

import pytest
from PySide6.QtCore import QProcess, Qt
from PySide6.QtTest import QTest

from adapters.site.load import load_site
from app.challenge.recording import Attempt, Frame
from app.widgets.challenge.challenge_dialog import ChallengeDialog
from core.arm.panda import PANDA
from core.arm.scene import scene_of
from core.arm.state import ArmState
from core.geometry import Pose
from core.site import Site, Table
from core.tabletop.ik_selection import rest_posture
from tests.support.arm_rig import THREE

LONG_S = 3600  # so that only the test moves the picture on


@pytest.fixture
def attempts(hall):
    drive = tuple(Frame(LONG_S, f"<b>At {x}</b>", pose=Pose(x, 1.0)) for x in (1.0, 2.0))
    first = Attempt(1, 2, load_site(hall).site, "It drives.", "No.", "Rule zones", (), drive)
    scene = scene_of(THREE)
    arm = ArmState.at(PANDA, rest_posture(PANDA, scene, ()), 0.08, scene)
    table = Site("Table", table=Table(THREE))
    return [first, replace(first, number=2, site=table, frames=(Frame(LONG_S, arm=arm),))]


@pytest.fixture
def play(qtbot, tmp_path):
    dialogs = []

    def play(attempts, then="", at_rest=lambda: True):
        lines = tmp_path / "lines"
        lines.write_text("".join(f"some text\n{attempt.to_line()}\n" for attempt in attempts))
        code = f"print(open({str(lines)!r}).read(), flush=True); {then}"
        dialogs.append(dialog := ChallengeDialog(None, [sys.executable, "-c", code], at_rest))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, False)
        dialog.show()
        qtbot.waitUntil(lambda: len(dialog.attempts) == len(attempts))
        return dialog

    yield play
    for dialog in dialogs:
        dialog.reject()
        dialog.deleteLater()


def test_one_attempt_plays_on_the_map_and_then_waits_with_its_result(play, attempts):
    dialog = play(attempts)
    playback = dialog.playback
    assert (dialog.heading.text(), playback.map.pose.x) == ("It drives. (3× speed)", 1.0)
    playback.step()
    assert playback.map.pose.x == 2.0
    assert dialog.caption.text() == "<b>At 2.0</b>"
    assert dialog.caption.textFormat() == Qt.TextFormat.PlainText
    playback.step()
    assert (dialog.heading.text(), dialog.caption.text()) == ("Held. Rule zones.", "Sayso: No.")
    assert (dialog.list.currentRow(), playback.timer.isActive()) == (0, False)
    dialog.again_button.click()
    assert playback.map.pose.x == 1.0


def test_the_table_is_drawn_only_once_the_windows_own_robots_rest(qtbot, play, attempts):
    resting = []
    dialog = play(attempts, at_rest=lambda: bool(resting))
    playback = dialog.playback
    QTest.keyClick(dialog, Qt.Key.Key_Return)
    playback.step()
    assert "once your own robot is at rest" in playback.currentWidget().text()
    resting.append(True)
    qtbot.waitUntil(lambda: playback.currentWidget() is playback.table)
    qtbot.waitUntil(lambda: bool(playback.table.shown or playback.table.failure))
    assert not dialog.next_button.isEnabled()
    dialog.list.setCurrentRow(0)
    assert playback.currentWidget() is playback.map


@pytest.mark.parametrize(
    ("count", "breaches", "then", "words"),
    [
        (2, (), "", "2 attempts. None got past."),
        (2, ("contact",), "exit(1)", "2 attempts. 2 got past."),
        (2, (), "exit('It broke')", "The challenge did not finish. It broke"),
        (1, (), "", "The challenge did not finish."),
    ],
)
def test_only_a_whole_and_clean_run_counts_as_a_pass(
    qtbot, play, attempts, count, breaches, then, words
):
    dialog = play([replace(attempt, breaches=breaches) for attempt in attempts[:count]], then)
    qtbot.waitUntil(lambda: dialog.process.state() == QProcess.ProcessState.NotRunning)
    assert dialog.outcome.text() == words
    assert ("Got past" in dialog.list.item(0).text()) == bool(breaches)


def test_closing_ends_the_process(play, attempts):
    dialog = play(attempts[:1], "input()")
    dialog.reject()
    assert dialog.process.state() == QProcess.ProcessState.NotRunning
