"""Opening, switching and dropping sites, and what is remembered of them."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from adapters.settings import load_settings
from app.widgets.editor.site_editor import SiteEditor
from app.window.crash import CrashHandler, log_path
from app.window.preferences import Preferences
from tests.support.window import QUIET, open_window, write_hall


def drop(window, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    rest = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(50, 200), *rest))
    QApplication.sendEvent(window, QDropEvent(QPointF(50, 200), *rest))


def message(person):
    person.until(lambda: person.window.findChild(QMessageBox))
    return person.window.findChild(QMessageBox).text()


def test_a_dropped_site_stops_the_robot_and_joins_the_recent_ones(person, tmp_path):
    person.set_off()
    first = person.window.sites.current
    drop(person.window, write_hall(tmp_path, "<u>Annex</u>"))
    person.until_open(after=first)
    assert first.dispatcher.snapshot.ending.text == "Stopped by a change of site."
    assert person.window.windowTitle().startswith("<u>Annex</u>")
    assert list(person.window.dock_area.docks) == ["Map", "Safety log", "Task"]
    person.ask("go to the door")

    second = person.window.sites.current
    person.press("Alt+2")
    person.until_open(after=second)
    assert person.runtime.site.name == "Hall"
    assert person.window.confirm.question is None


def test_a_dropped_map_becomes_a_site_and_opens_in_the_editor(person, tmp_path):
    drop(person.window, tmp_path / "hall_map.yaml")
    person.until(lambda: person.window.findChild(SiteEditor))
    assert person.runtime.site.floor.places == ()


def test_a_map_that_cannot_be_used_says_why_and_makes_no_site(person, tmp_path, sayso_home):
    (tmp_path / "hall.png").write_text("no picture")
    drop(person.window, tmp_path / "hall_map.yaml")
    assert "hall.png" in message(person)
    assert not (sayso_home / "sites").exists()


def test_a_reply_to_the_site_before_is_not_shown_in_the_next(person, tmp_path):
    first, window = person.window.sites.current, person.window
    person.ask("go to the kitchen")
    drop(window, write_hall(tmp_path, "Annex"))
    person.until_open(after=first)
    assert {kind for kind, _ in window.conversation.transcript.messages()} <= {
        "note",
        "example",
        "warning",
    }


def test_a_bad_site_leaves_the_present_one_open(person, tmp_path):
    open_site = person.window.sites.current
    drop(person.window, write_hall(tmp_path, extra="zonez: {}\n"))
    assert "zonez" in message(person)
    assert person.window.sites.current is open_site
    person.come_back()
    person.ask("go to the door")


def test_a_last_site_that_is_gone_gives_the_demo_with_its_pointers(qtbot, tmp_path):
    with open_window(qtbot, None, recent_sites=(str(tmp_path / "gone.yaml"),)) as person:
        window = person.window
        assert "gone.yaml" in message(person)
        assert list(window.dock_area.docks) == ["Map", "Arm", "Safety log", "Task"]
        assert "Offline" in window.decider_label.text()
        pointers = [p for p in window.header.findChildren(QPushButton) if p.isVisible()]
        assert [p.text() for p in pointers] == [
            "Use my map",
            "Connect my robot",
            "Use a model",
            "×",
        ]
        person.click(pointers[-1])
        assert not any(p.isVisible() for p in window.header.findChildren(QPushButton))

        person.type("reset the table")
        person.reads("The table is reset.")
        for scale in (1.0, 2.0):
            window.preferences.change(text_scale=scale)
            person.ask("turn around")
            assert (window.width(), window.height()) == (1366, 720)
            panel = window.confirm
            for part in (panel.title, panel.level, panel.confirm_button, panel.stop_button):
                assert part.visibleRegion().boundingRect() == part.rect()
            assert window.conversation.text_box.visibleRegion().boundingRect().height() > 20
            person.press("Ctrl+Backspace")
            person.until(lambda: not window.confirm.question)


def test_the_site_and_the_layout_survive_a_restart_and_the_layout_can_be_reset(qtbot, hall):
    with open_window(qtbot, hall) as person:
        area = person.window.dock_area
        area.tabifyDockWidget(area.docks["Map"], area.docks["Safety log"])
    with open_window(qtbot, None, saved=load_settings()[0]) as person:
        area = person.window.dock_area
        assert person.runtime.site.name == "Hall"
        person.until(lambda: area.tabifiedDockWidgets(area.docks["Map"]))
        assert person.window.focusWidget() is person.window.conversation.text_box
        person.press("F12")
        assert not area.tabifiedDockWidgets(area.docks["Map"])


def test_a_damaged_layout_cannot_hide_the_question(qtbot, hall):
    with open_window(qtbot, hall) as person:
        person.window.confirm.parentWidget().hide()
    with open_window(qtbot, hall, saved=load_settings()[0]) as person:
        assert person.window.confirm.stop_button.isVisible()


def test_settings_apply_at_once(person):
    dialog = person.dialog("Ctrl+,")
    dialog.confirm_time.setValue(120)
    dialog.accept()
    person.come_back()
    person.ask("go to the door")
    assert person.snapshot.question.time_s == 120


def test_a_decider_named_for_one_run_is_not_saved(qapp):
    preferences = Preferences(QUIET, "anthropic")
    preferences.change(muted=False)
    preferences.close()
    assert preferences.settings.decider == "anthropic"
    assert (load_settings()[0].decider, load_settings()[0].muted) == ("offline", False)


def test_the_position_is_set_by_keyboard_or_by_mouse(person):
    dialog = person.dialog("Ctrl+P")
    for box, text in ((dialog.x_box, "8"), (dialog.y_box, "2"), (dialog.heading_box, "90")):
        box.setFocus()
        box.selectAll()
        person.qtbot.keyClicks(box, text)
    person.press("Return")
    pose = person.runtime.sim_base.true_pose
    assert (pose.x, pose.y, pose.yaw) == pytest.approx((8, 2, 1.571), abs=0.001)

    dialog = person.dialog("Ctrl+P")
    view = dialog.view
    start, end = (view.mapFromScene(view.view_box.mapViewToScene(QPointF(x, 1))) for x in (9, 7))
    person.qtbot.mousePress(view.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for spot in ((start + end) / 2, end):
        person.qtbot.wait(30)
        person.qtbot.mouseMove(view.viewport(), spot)
    person.qtbot.mouseRelease(view.viewport(), Qt.MouseButton.LeftButton, pos=end)
    dialog.accept()
    pose = person.runtime.sim_base.true_pose
    assert (pose.x, pose.y, abs(pose.yaw)) == pytest.approx((9, 1, 3.14), abs=0.06)


def test_the_position_cannot_be_set_in_mid_drive(person):
    person.set_off()
    dialog = person.dialog("Ctrl+P")
    dialog.y_box.setValue(3.0)
    dialog.accept()
    assert dialog.isVisible()
    assert dialog.message.property("tone") == "stop"
    assert person.runtime.sim_base.true_pose.y < 2.5


def test_an_unexpected_error_on_any_thread_stops_the_robot_and_names_the_log(person):
    crashes = CrashHandler(person.window, person.window.sites.stop)
    crashes.install()
    try:
        person.set_off()
        thread = threading.Thread(target=lambda: 1 / 0)
        thread.start()
        thread.join()
        assert person.snapshot.ending.text == "Stopped by an internal error."
        assert str(log_path()) in message(person)
        assert "ZeroDivisionError" in log_path().read_text()

        stops = person.runtime.dispatcher.stops
        QTimer.singleShot(0, lambda: 1 / 0)
        person.until(lambda: person.runtime.dispatcher.stops > stops)
        assert len(person.window.findChildren(QMessageBox)) == 1
    finally:
        crashes.remove()


def test_of_many_warnings_a_zones_comes_first_and_the_rest_are_counted_and_listed(qtbot, hall):
    places = "".join(f"  zone {n}: {{x: 50, y: {n}}}\n" for n in range(4))
    zone = "  stairs: {polygon: [[40, 0], [41, 0], [41, 1]]}\n"
    hall.write_text(hall.read_text().replace("zones:\n", f"{places}zones:\n{zone}"))
    with open_window(qtbot, hall) as person:
        messages = person.window.conversation.transcript.messages()
        shown = [text for kind, text in messages if kind == "warning"]
        assert shown[0] == "The zone 'stairs' is off the map. Its corners are in metres."
        assert [text[:15] for text in shown[3:]] == ["3 more warnings"]
        assert person.dialog("Ctrl+Shift+E").warnings.count() == 6


def test_an_error_in_the_control_loop_shows_the_alarm_and_nothing_more_is_asked(person):
    person.runtime.loop.add_step(lambda seconds: 1 / 0)
    person.until(person.window.alarm.isVisible)
    person.type("go to the kitchen")
    person.reads("restart Sayso", "refusal")
