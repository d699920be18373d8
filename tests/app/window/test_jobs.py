"""A job, its reminders and its battery, as the window shows them."""

from datetime import datetime, timedelta

import pytest
from PySide6.QtWidgets import QMessageBox, QScrollArea

from app.widgets.conversation.transcript import MOST_MESSAGES
from core.dispatch.reminders import Reminder
from core.site import Event, Obstacle
from tests.support.window import open_window, write_hall

TABLE = "table: {objects: {red cube: {shape: cube, color: red, x: 0.45, y: -0.15}}}\n"


def remind(person, command, in_s):
    due = datetime.now().astimezone() + timedelta(seconds=in_s)
    person.runtime.reminders.add(reminder := Reminder(due, command))
    return reminder


def test_a_job_is_followed_on_the_checklist_and_the_map_through_a_blocked_way(person):
    window, docks = person.window, person.window.sites.current.docks
    panel, view, task = window.confirm, docks.map.view, docks.task
    person.ask_for_job(steps=[{"x": 2.5, "y": 1.5}, {"place": "door"}], times=2)
    whole = view.route
    person.press("Ctrl+Return")
    person.until(lambda: "Round 1 of 2" in task.action.text())
    assert "left." in task.action.text()
    assert person.task_rows() == ["▶  Drive to the point (2.5, 1.5)", "○  Drive to the door"]
    assert view.other_routes is whole
    assert view.route is person.runtime.navigator.last_trip.trip.route

    person.runtime.fire(Event(obstacle=Obstacle(2.1, 1.5, 0.1)))
    person.until(lambda: "Way blocked" in panel.state.text())
    person.until(lambda: "waiting for the way to clear" in task.action.text())
    assert person.snapshot.running
    assert window.header.blocked.isVisible()
    assert window.light_bar.accessibleDescription() == "Way blocked"
    assert "then goes on" in panel.findChild(QScrollArea).accessibleDescription()

    person.runtime.clear_faults()
    person.until(lambda: "Way blocked" not in panel.state.text())
    assert "Way clear" in panel.state.text()
    person.until(lambda: "Moving" in panel.state.text())
    person.until(lambda: person.task_rows()[0].startswith("✓"))
    assert window.header.blocked.isHidden()
    assert 0 < task.meter.value() < 50
    person.until(lambda: view.route.legs[-1].stop == "the door")
    person.press("Esc")
    person.until(lambda: person.task_rows()[1] == "✕  Drive to the door")
    assert view.route is view.other_routes is None


def test_one_question_and_one_checklist_cover_both_robots(qtbot, tmp_path):
    with open_window(qtbot, write_hall(tmp_path, extra=TABLE)) as person:
        panel = person.window.confirm
        person.ask_for_job(
            steps=[{"place": "door"}], goals=[{"kind": "gripper", "state": "closed"}]
        )
        assert (panel.robot.text(), panel.next_robot.text()) == ("SIMULATED base", "SIMULATED arm")
        assert panel.title.text().startswith("Drive to the door, ")
        assert panel.title.text().endswith(", then close the gripper?")
        person.press("Ctrl+Return")
        person.until(
            lambda: person.task_rows()[:2] == ["▶  Drive to the door", "○  Close the gripper"]
        )
        person.reads("Done", "done")
        person.until(lambda: [row[0] for row in person.task_rows()[:2]] == ["✓", "✓"])

        person.ask("open the gripper")
        person.press("Ctrl+Return")
        person.until(lambda: "Open" in person.task_rows()[0])


def test_a_long_jobs_question_needs_no_scrolling(person):
    panel, usual = person.window.confirm, person.window.confirm.width()
    stops = [{"x": 1.5 + 0.25 * n, "y": 0.75 + n % 2} for n in range(30)]
    person.ask_for_job(steps=stops, times=3, wait=10, then=[{"place": "door"}])
    assert panel.title.text().startswith("Patrol 30 places 3 times, ending at the door, about")
    assert len(panel.details.text()) > 700
    assert panel.findChild(QScrollArea).verticalScrollBar().maximum() == 0
    assert panel.confirm_button.visibleRegion().boundingRect() == panel.confirm_button.rect()
    assert panel.width() > usual
    person.press("Ctrl+Backspace")
    person.until(lambda: abs(panel.width() - usual) <= 2)


def test_the_conversation_keeps_only_its_latest_messages(person):
    transcript = person.window.conversation.transcript
    for number in range(2 * MOST_MESSAGES):
        transcript.add("reply", str(number))
    assert [int(text) for _, text in transcript.messages()] == [*range(MOST_MESSAGES, number + 1)]


def test_a_reminder_waits_its_turn_and_then_asks(person):
    person.ask("go to the kitchen")
    remind(person, "go to the door", -2)
    remind(person, "go ahead", -1)
    person.let_pass(1.0)
    assert person.snapshot.question.prompt.title == "Drive to the kitchen?"
    person.press("Ctrl+Backspace")
    person.reads("Reminder: go to the door", "reminder")
    person.read_question()
    assert person.snapshot.question.prompt.title == "Drive to the door?"
    assert len(person.runtime.reminders.waiting) == 1
    assert person.runtime.sim_base.true_pose.distance_to(1.0, 1.5) == 0
    sources = [entry.data.get("source") for entry in person.runtime.journal.recent(50)]
    assert sources.count("reminder") == 1


def test_reminders_are_not_dropped_in_silence(person, hall):
    window, reminder = person.window, remind(person, "go to the door", 3600)
    person.until(lambda: person.task_rows() == [f"Reminder: {reminder.text}"])
    box = person.dialog("Ctrl+Q")
    assert reminder.text in box.text()
    person.press("Esc")
    person.until(lambda: not window.findChild(QMessageBox))

    before = window.sites.current
    window.sites.open(hall)
    person.until_open(after=before)
    person.reads(f"I will not ask about {reminder.text}", "warning")

    remind(person, "go to the door", 3600)
    person.click(next(b for b in person.dialog("Ctrl+Q").buttons() if b.text() == "Quit"))
    assert window.isHidden()


@pytest.mark.parametrize(
    ("event", "words"),
    [
        (Event(battery_v=11.1), "Battery low, 11."),
        (Event(battery_v=10.0), "Battery flat, 10."),
        (Event(silence="battery"), "Battery silent"),
    ],
)
def test_the_battery_gauge_has_words(person, event, words):
    gauge = person.window.header.battery
    assert gauge.isVisible()
    assert gauge.words.text().startswith("Battery good, 12.")
    person.runtime.fire(event)
    person.until(lambda: gauge.words.text().startswith(words))
