"""A goal pointed to on the map is a proposal like any other."""

import math

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from core.language.interpreter import Interpreter


@pytest.fixture
def view(person):
    return person.window.sites.current.docks.map.view


def pixel(view, x, y):
    return view.mapFromScene(view.view_box.mapViewToScene(QPointF(x, y)))


def click(view, x, y):
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=pixel(view, x, y))


def asked_end(person):
    person.read_question()
    end = person.snapshot.question.prompt.preview.legs[-1].end
    return end.x, end.y, math.remainder(end.yaw, math.tau)


def said(person):
    messages = person.window.conversation.transcript.messages()
    return [text for kind, text in messages if kind == "person"]


def test_a_click_is_gated_asked_and_journalled_and_no_decider_hears_it(person, view, monkeypatch):
    monkeypatch.delattr(Interpreter, "begin")
    base = person.runtime.sim_base
    click(view, 4.4, 3.2)
    person.reads("gym corner", "refusal")
    click(view, 8.0, 1.0)
    assert asked_end(person)[:2] == pytest.approx((8.0, 1.0), abs=0.05)
    click(view, 1.65, 1.55)
    person.reads("Drive to the door, ")
    person.read_question()
    assert base.true_pose.distance_to(1.0, 1.5) == 0

    person.press("Ctrl+Return")
    person.reads("I arrived at the door", "done")
    assert base.true_pose.distance_to(1.6, 1.5) < 0.1
    heard = [e for e in person.runtime.journal.recent(50) if e.kind == "utterance"]
    assert [entry.data["source"] for entry in heard] == ["pointer"] * 3


def test_a_drag_pans_unless_it_is_for_a_heading(person, view):
    canvas = view.viewport()
    person.drag(canvas, pixel(view, 3, 1), pixel(view, 3, 2), shift=True)
    assert asked_end(person) == pytest.approx((3, 1, math.pi / 2), abs=0.05)
    person.press("Ctrl+Backspace")
    person.press("Ctrl+G")
    person.drag(canvas, pixel(view, 7, 2), pixel(view, 8, 1))
    assert asked_end(person) == pytest.approx((7, 2, -math.pi / 4), abs=0.05)

    centre = view.view_box.viewRect().center().x()
    person.drag(canvas, pixel(view, 7, 2), pixel(view, 5, 2))
    assert view.view_box.viewRect().center().x() > centre + 0.5
    assert len(said(person)) == 2


def test_a_stray_click_neither_swaps_a_question_nor_disturbs_a_trip(person, view):
    person.ask("go to the kitchen")
    click(view, 3, 1)
    person.press("Ctrl+Return")
    person.until(lambda: "Moving" in person.window.confirm.state.text())
    click(view, 3, 1)
    assert said(person) == ["go to the kitchen"]


def test_the_keys_alone_point_and_every_step_is_announced(person, view, monkeypatch):
    told = []
    monkeypatch.setattr("app.widgets.map.goal_view.announce", lambda _, text: told.append(text))
    for key in ("Ctrl+G", "Shift+Right", "Shift+Right", "Down", "PgUp", "PgUp", "Return"):
        person.press(key)
    assert asked_end(person) == pytest.approx((3.0, 1.4, math.radians(15)), abs=0.05)
    assert len(told) == 6
    assert told[-1] == "At (3.0, 1.4), 1.4 m from the door, facing 15°."

    for key in ("Ctrl+G", "Space", "Space", "Space"):
        person.press(key)
    assert told[-1] == "At the treadmill, in the gym corner (forbidden)."
    person.press("Backspace")
    person.press("Return")
    assert view.hint.isHidden()
    assert len(said(person)) == 1
    assert "Page Up and Down turn" in person.dialog("F1").pointing.text()
