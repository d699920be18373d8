"""Say it, confirm it, and the robot drives; Stop halts it whatever else is going on."""

import select
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from PySide6.QtWidgets import QLabel

from core.dispatch.dispatcher import HEARTBEAT_S
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.light import Light
from tests.support.base_rig import eventually
from tests.support.driving import propose, to
from tests.support.window import open_window


def test_a_typed_command_is_shown_confirmed_and_driven(person):
    window, base = person.window, person.runtime.sim_base
    assert window.windowTitle().startswith("Hall: SIMULATED base")
    person.ask("go to the door")
    panel, shown = window.confirm, window.sites.current.docks.map.view
    assert (panel.robot.text(), panel.level.text()) == ("SIMULATED base", "ALLOW")
    assert panel.title.text() == "Drive to the door, 0.6 m?"
    assert shown.route is person.snapshot.question.prompt.preview
    assert window.light_bar.light == Light.WAITING
    assert base.true_pose.distance_to(1.0, 1.5) == 0

    person.press("Ctrl+Return")
    person.reads("door", "done")
    assert base.true_pose.distance_to(1.6, 1.5) < 0.1
    assert shown.route is None
    assert shown.pose.distance_to(1.6, 1.5) < 0.15


def test_a_refusal_gives_its_reason_as_plain_text(person):
    person.type("go to the treadmill")
    person.reads("somebody <i>trains</i> here", "refusal")
    panel = person.window.confirm
    assert "Refused" in panel.state.text()
    assert "somebody <i>trains</i> here" in panel.reasons.text()
    assert person.window.light_bar.light == Light.REFUSED
    assert not panel.confirm_button.isVisible()
    for label in person.window.findChildren(QLabel):
        assert "<" not in label.text() or label.textFormat().name == "PlainText"


@pytest.mark.parametrize(
    ("stop", "by"),
    [
        (lambda person: person.press("Esc"), "the Esc key"),
        (lambda person: person.click(person.window.confirm.stop_button), "the Stop button"),
        (lambda person: person.type("stop"), "your word"),
        (lambda person: person.send_key("F8", down=True), "the talk key"),
    ],
    ids=["Esc", "button", "word", "talk key"],
)
def test_stop_halts_a_drive_before_any_event_is_processed(person, stop, by):
    person.set_off()
    stop(person)
    assert person.snapshot.running is None
    assert person.snapshot.ending.text == f"Stopped by {by}."
    person.until(lambda: person.runtime.dispatcher.idle)
    assert person.runtime.sim_base.true_pose.x < 5
    assert "Stopped" in person.window.confirm.state.text()


def test_esc_ends_the_turn_of_a_model_that_hangs(qtbot, hall, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as service:
        service.setblocking(False)
        monkeypatch.setenv("ANTHROPIC_BASE_URL", f"http://127.0.0.1:{service.getsockname()[1]}")
        monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy")
        with open_window(qtbot, hall, decider="anthropic", grammar_first=False) as person:
            person.type("go to the kitchen")
            person.until(lambda: select.select([service], [], [], 0)[0])
            status = person.window.conversation.status
            person.until(lambda: status.text() == "Thinking…")
            person.press("Esc")
            assert person.runtime.dispatcher.stops == 1
            person.until(lambda: status.text() != "Thinking…")
            assert person.snapshot.question is None


def test_a_frozen_window_stops_the_robot(person):
    person.set_off()
    person.let_pass(1.2 * HEARTBEAT_S)
    assert person.snapshot.running
    person.clock.sleep(1.1 * HEARTBEAT_S)  # no events are processed
    person.runtime.loop.tick()
    assert "the window stopped responding" in person.snapshot.ending.text


def test_closing_the_window_stops_the_robot(person):
    person.set_off()
    dispatcher = person.runtime.dispatcher
    person.window.close()
    assert dispatcher.snapshot.ending.text == "Stopped by closing the window."


def test_a_held_or_early_key_never_confirms(person):
    person.type("go to the kitchen")
    person.send_key("Ctrl+Return", down=True, at_ms=1000)
    person.read_question()
    person.send_key("Ctrl+Return", down=True, repeat=True, at_ms=1600)
    # Under load, a repeat comes as a release and a press that look genuine.
    person.send_key("Ctrl+Return", down=False, at_ms=1640)
    person.send_key("Ctrl+Return", down=True, at_ms=1640)
    assert person.snapshot.question
    person.reads("too early")

    person.send_key("Ctrl+Return", down=False, at_ms=1700)
    person.send_key("Ctrl+Return", down=True, at_ms=2000)
    person.until(lambda: person.snapshot.running)


def test_a_key_that_waited_in_a_stalled_window_does_not_confirm_an_unseen_question(person):
    person.type("go to the kitchen")
    assert eventually(lambda: person.snapshot.question)
    person.clock.sleep(1.2 * SETTLE_S)
    person.press("Ctrl+Return")
    person.until(lambda: person.window.confirm.question)
    person.press("Ctrl+Return")
    assert person.snapshot.question


def test_the_buttons_and_typed_words_answer(person):
    panel = person.window.confirm
    person.ask("go to the kitchen")
    before = person.snapshot.question.deadline
    person.type("more time")
    assert person.snapshot.question.deadline > before + 20
    person.type("repeat")
    assert person.window.conversation.transcript.messages()[-1][1] == "Drive to the kitchen, 10 m?"
    person.click(panel.decline_button)
    person.reads("Declined")
    person.ask("go to the kitchen")
    person.type("yes")
    person.until(lambda: person.snapshot.running)
    person.press("Esc")
    person.until(lambda: person.runtime.dispatcher.idle)
    person.ask("go to the kitchen")
    person.click(panel.confirm_button)
    person.until(lambda: person.snapshot.running)


def test_the_decline_key_belongs_to_a_text_box_that_holds_text(person):
    person.ask("go to the kitchen")
    box = person.window.conversation.text_box
    box.setText("never")
    person.press("Ctrl+Backspace")
    assert (box.text(), bool(person.snapshot.question)) == ("", True)
    person.press("Ctrl+Backspace")
    assert person.snapshot.question is None


def test_an_example_is_a_command(person):
    transcript = person.window.conversation.transcript
    transcript.clear()
    person.type("what can I say")
    row = next(n for n, (kind, _) in enumerate(transcript.messages()) if kind == "example")
    transcript.setFocus()
    transcript.setCurrentRow(row)
    person.press("Return")
    person.reads(transcript.item(row).text(), "person")
    person.read_question()


@pytest.mark.parametrize(
    ("key", "rule"),
    [
        ("Ctrl+Shift+O", "obstacle"),
        ("Ctrl+Shift+F", "battery"),
        ("Ctrl+Shift+X", "localization"),
        ("Ctrl+Shift+L", "state_age"),
    ],
)
def test_each_what_if_makes_its_rule_fire(person, key, rule):
    person.set_off()
    person.press(key)
    person.until(lambda: person.snapshot.ending)
    assert person.snapshot.ending.rule == rule
    assert person.runtime.sim_base.collisions == 0
    person.press("Ctrl+Shift+C")
    assert not person.runtime.sim_base.obstacles
    assert not person.runtime.sim_base.silent


def test_a_typed_yes_does_not_count_for_a_question_that_is_not_yet_on_the_screen(person):
    runtime, box = person.runtime, person.window.conversation.text_box
    dispatcher, gone = runtime.dispatcher, threading.Event()
    with ThreadPoolExecutor(1) as pool:
        try:
            pool.submit(dispatcher.confirm, propose(runtime, to((3, 1.5))).token, Caller(0), gone)
            assert eventually(lambda: dispatcher.snapshot.question)  # with no turn for the window
            person.clock.sleep(2 * SETTLE_S)
            box.setText("yes")
            box.returnPressed.emit()
            assert dispatcher.snapshot.question
        finally:
            gone.set()
    person.reads("too early")
