"""The Arm and Task docks, on the real physics and renderer."""

import pytest
from PySide6.QtCore import QPoint

from adapters.mujoco_arm.view import picture
from adapters.mujoco_arm.view.camera import Camera
from adapters.mujoco_arm.view.gl import RenderError
from core.site import Event
from tests.support.window import open_window

BENCH = """\
table:
  objects:
    red cube: {shape: cube, color: red, x: 0.45, y: -0.15}
    <b>can</b>: {shape: cylinder, color: blue, x: 0.55, y: 0.15}
"""


@pytest.fixture
def bench(tmp_path):
    (path := tmp_path / "bench.yaml").write_text(BENCH)
    return path


@pytest.fixture
def person(qtbot, bench):
    with open_window(qtbot, bench) as person:
        person.view = person.window.sites.current.docks.arm.view
        person.until(lambda: person.view.shown)
        yield person


def scene(person):
    return person.runtime.arm.state.scene


def pixel(view, x, y):
    return QPoint(*map(round, view.camera.project((x, y, 0.025), *view.size().toTuple())))


def test_a_task_is_previewed_followed_and_found_again_in_the_log(person):
    view, docks = person.view, person.window.dock_area.docks
    assert list(docks) == ["Arm", "Safety log", "Task"]
    assert person.task_rows()[2] == "<b>can</b> 0.550 0.150 0.025"
    person.ask("put the red cube on the blue cylinder")
    person.until(lambda: view.shown.ghosts.items)
    assert view.shown.ghosts.items[0].position == pytest.approx((0.55, 0.15, 0.075), abs=0.002)

    before = view.image
    person.press("Ctrl+Return")
    person.until(lambda: "Why: " in docks["Task"].body.action.text())
    person.until(lambda: any("red cube (held)" in row for row in person.task_rows()))
    assert not view.shown.ghosts.items
    person.reads("Done", "done")
    person.until(lambda: person.task_rows()[0].startswith("✓"))
    assert view.image != before

    log = docks["Safety log"].body
    texts = [log.model.index(row, 2).data() for row in range(log.model.rowCount())]
    log.table.selectRow(texts.index("Grip: pick up the red cube"))
    assert "May touch: red cube" in log.details.toPlainText()
    person.until(lambda: view.shown.state.scene["red cube"].bottom < 0.01)
    assert view.shown.state.tool == pytest.approx((0.45, -0.15, 0.03), abs=0.01)
    log.back_to_now()
    person.until(lambda: view.shown.state.scene["red cube"].bottom > 0.04)


def test_the_view_and_the_table_by_keyboard(person):
    view = person.view
    for key in ("Ctrl+2", "Left", "Up", "+"):
        person.press(key)
    assert view.camera.azimuth != Camera().azimuth
    assert view.camera.distance < Camera().distance
    person.until(lambda: view.shown.camera == view.camera)
    person.press("Home")
    assert view.camera == Camera()

    person.press("Ctrl+Shift+K")
    person.reads("Choose an object first")
    person.press("Space")
    person.press("Shift+Right")
    assert scene(person)["red cube"].spot == pytest.approx((0.45, -0.10), abs=0.002)
    person.press("Del")
    person.reads("Removed the red cube.")
    person.dialog("Ctrl+Shift+A").colour.setCurrentText("pink")
    person.press("Return")
    person.reads("Added the pink cube.")
    assert scene(person).names == ["<b>can</b>", "pink cube"]

    person.come_back()
    person.press("F4")
    person.reads("The table is reset.")
    assert scene(person).names == ["red cube", "<b>can</b>"]
    layouts = list(person.runtime.arm.layouts.items())
    assert len(layouts) >= 4
    person.press("Shift+F4")
    person.reads(f"Layout: {layouts[1][0]}.")
    assert scene(person).names == [one.name for one in layouts[1][1].objects]


def test_the_mouse_pushes_an_object_during_a_task_and_orbits_beside_one(person):
    view = person.view

    person.ask("pick up the red cube")
    person.press("Ctrl+Return")
    person.until(lambda: person.snapshot.running)
    person.drag(view, pixel(view, 0.55, 0.15), pixel(view, 0.65, 0.3), shift=True)
    assert scene(person)["<b>can</b>"].spot == pytest.approx((0.65, 0.3), abs=0.01)
    assert view.camera == Camera()
    person.drag(view, QPoint(5, 5), QPoint(60, 5))
    assert view.camera.azimuth < Camera().azimuth


def test_a_dragged_object_is_a_proposal_and_the_arm_moves_it_only_on_a_yes(person):
    view, before = person.view, scene(person)["red cube"].spot
    person.drag(view, pixel(view, *before), pixel(view, 0.45, 0.0))
    person.read_question()
    ghost = person.snapshot.question.prompt.preview.items[0]
    assert ghost.spot == pytest.approx((0.45, 0.0), abs=0.011)
    assert scene(person)["red cube"].spot == pytest.approx(before, abs=0.001)

    person.drag(view, pixel(view, *before), pixel(view, 0.55, 0.15))
    person.reads("Put the red cube on the <b>can</b>", "person")
    person.reads("Withdrawn")
    person.read_question()
    person.press("Ctrl+Return")
    person.reads("Done", "done")
    assert scene(person).support_of("red cube").name == "<b>can</b>"


def test_the_keys_carry_an_object_to_a_spot_or_onto_another(person):
    def proposed(*keys):
        for key in keys:
            person.press(key)
        person.read_question()
        ghost = person.snapshot.question.prompt.preview.items[0]
        person.press("Ctrl+Backspace")
        return ghost.position

    person.press("Ctrl+Shift+N")
    keys = "Ctrl+Shift+M", "Right", "Right", "Down", "Return"
    assert proposed(*keys) == pytest.approx((0.47, -0.11, 0.025), abs=0.002)
    keys = "Return", "Left", "Backspace", "Return", "Space", "Return"
    assert proposed(*keys) == pytest.approx((0.55, 0.15, 0.075), abs=0.002)
    said = person.window.conversation.transcript.messages()
    assert sum(kind == "person" for kind, _ in said) == 2
    assert scene(person)["red cube"].spot == pytest.approx((0.45, -0.15), abs=0.001)


def test_when_rendering_fails_the_reason_is_shown_and_the_arm_still_works(
    qtbot, bench, monkeypatch
):
    def refuse(*_):
        raise RenderError("OpenGL could not start.")

    monkeypatch.setattr(picture, "_draw", refuse)
    with open_window(qtbot, bench) as person:
        view = person.window.sites.current.docks.arm.view
        person.until(lambda: view.failure)
        assert "OpenGL could not start." in view.accessibleDescription()
        person.ask("close the gripper")
        person.press("Ctrl+Return")
        person.reads("Done", "done")


def test_a_loss_after_the_task_is_told_in_the_conversation(person):
    person.ask("pick up the red cube")
    person.press("Ctrl+Return")
    person.reads("Done", "done")
    person.runtime.fire(Event(drop=True))
    person.reads("I am no longer holding the red cube.", "warning")


def test_a_load_is_knocked_out_now_or_never(person):
    arm = person.runtime.sim_arm
    person.press("Ctrl+Shift+D")
    person.reads("The gripper holds nothing")
    person.ask("pick up the red cube")
    person.press("Ctrl+Return")
    person.until(lambda: person.snapshot.ending)
    assert (arm.state.scene.held, person.runtime.arm.view.actions) == ("red cube", 1)
    person.press("Ctrl+Shift+D")
    person.reads("no longer holding the red cube")
