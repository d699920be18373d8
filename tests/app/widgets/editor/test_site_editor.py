import threading
from contextlib import ExitStack, closing

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QLineEdit, QMessageBox, QWidget

from adapters.site.load import load_site
from app.runtime import Rehearsal, Runtime
from app.widgets.editor import edits
from app.widgets.editor.areas import FLOOR, TABLE
from app.widgets.editor.edits import Choice
from app.widgets.editor.site_editor import SiteEditor
from core.dispatch.results import Caller
from core.geometry import Pose
from core.navigation.requests import Destination, Request, Visit
from core.site import Event, Obstacle, Pause, Place, Push, Repeat, Simulation, Waypoint
from tests.support import site_files

Key, LEFT = Qt.Key, Qt.MouseButton.LeftButton
SHIFT, CTRL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


class Person:
    def __init__(self, editor, runtime):
        self.editor, self.runtime, self.draft = editor, runtime, editor.draft
        self.area, self.page = next(iter(editor.pages.items()))

    def press(self, *keys, holding=Qt.KeyboardModifier.NoModifier):
        for key in keys:
            QTest.keyClick(QApplication.focusWidget(), key, holding)

    def type(self, text):
        QTest.keyClicks(QApplication.focusWidget(), text)
        self.press(Key.Key_Return)

    def field(self, name):
        widgets = self.editor.findChildren(QWidget)
        (found,) = [w for w in widgets if w.accessibleName() == name and w.isVisible()]
        found.setFocus()
        getattr(found, "selectAll", lambda: None)()
        return found

    def use(self, button):
        self.field(button).click()

    def pixel(self, spot):
        view = self.page.view
        return view.mapFromScene(view.view_box.mapViewToScene(QPointF(*self.area.to_view(spot)[0])))

    def click(self, *spots):
        for spot in spots:
            self.drag(spot, spot)

    def drag(self, start, end):
        viewport = self.page.view.viewport()
        QTest.mousePress(viewport, LEFT, pos=self.pixel(start))
        QTest.mouseMove(viewport, (self.pixel(start) + self.pixel(end)) / 2)
        QTest.mouseMove(viewport, self.pixel(end))
        QTest.mouseRelease(viewport, LEFT, pos=self.pixel(end))

    def save(self):
        self.press(Key.Key_S, holding=CTRL)
        assert not self.editor.isVisible(), self.editor.message.text()
        return load_site(self.runtime.site_file.path).site


@pytest.fixture
def edit(qtbot, tmp_path):
    with ExitStack() as stack:

        def begin(text=site_files.SITE):
            site_file = load_site(site_files.write_site(tmp_path, text))
            rehearsal = Rehearsal(Pose(1, 3)) if site_file.ros else None
            runtime = stack.enter_context(closing(Runtime(site_file, rehearsal=rehearsal)))
            editor = SiteEditor(runtime)
            stack.callback(editor.deleteLater)
            stack.callback(editor.done, 0)
            editor.resize(1100, 700)
            with qtbot.waitActive(editor):
                editor.show()
                editor.activateWindow()
            editor.tabs.setFocus()
            return Person(editor, runtime)

        yield begin


def test_by_mouse(edit):
    person = edit()
    person.use("Add place")
    person.click((1.0, 3.0))
    person.type("<b>x</b>")
    person.use("Add zone")
    person.drag((3.5, 2.5), (4.5, 3.5))
    person.type("'; drop table")
    person.drag((4.5, 3.5), (4.75, 3.75))  # a corner
    person.use("Add zone")
    person.click((0.5, 1.5), (1.5, 1.5), (1.0, 2.5), (0.5, 1.5))
    person.drag((5.0, 1.0), (4.5, 1.5))  # the desk
    floor = person.save().floor
    assert floor.places[-1] == Place("<b>x</b>", 1.0, 3.0)
    assert floor.places[1] == Place("desk", 4.5, 1.5)
    assert floor.zones[1].name == "'; drop table"
    assert floor.zones[1].polygon == ((3.5, 2.5), (4.5, 2.5), (4.75, 3.75), (3.5, 3.5))
    assert floor.zones[2].polygon == ((0.5, 1.5), (1.5, 1.5), (1.0, 2.5))
    assert person.runtime.navigator.floor.zones == floor.zones


def test_by_keyboard(edit):
    person = edit("map: room.yaml\n")
    person.use("Add place")  # the cursor starts in the middle, at 3, 2
    person.press(Key.Key_Left, holding=SHIFT)
    person.press(Key.Key_Up, Key.Key_Return)
    person.type("bench")
    person.use("Add zone")
    person.press(Key.Key_Return)
    person.press(Key.Key_Right, Key.Key_Up, holding=SHIFT)
    person.press(Key.Key_Return, Key.Key_Return)
    person.type("spill")
    person.field("Floor plan")
    person.press(Key.Key_PageDown, Key.Key_Down)  # its first corner
    person.use("Add routine")
    person.type("round")
    person.use("Add stop")
    site = person.save()
    assert site.floor.places == (Place("bench", 2.0, 2.1),)
    assert site.floor.zones[0].polygon == ((3, 1.9), (4, 2), (4, 3), (3, 3))
    assert (site.routines[0].name, site.routines[0].stops) == ("round", ("bench", "bench"))


def test_a_drag_is_one_step_of_undo_and_a_deletion_another(edit):
    person = edit()
    before = person.draft.site
    person.drag((2.5, 1.0), (3.5, 1.5))
    moved = person.draft.site
    assert moved.floor.zones[0].polygon[0] == (3.0, 0.6)
    person.press(Key.Key_Delete)
    assert not person.draft.site.floor.zones
    person.press(Key.Key_Z, Key.Key_Z, holding=CTRL)
    assert person.draft.site is before
    person.use("Redo")
    assert person.draft.site is moved


def test_routines_follow_a_rename_and_a_taken_name_is_refused(edit):
    person = edit()
    person.click((5.0, 1.0))
    name = person.field("Name")
    person.type("HOME")
    assert "already means the place 'dock'" in person.editor.message.text()
    assert name.text() == "desk"
    name.selectAll()
    QTest.keyClicks(name, "bench")  # Ctrl+S also takes what is still being typed
    assert person.save().routines[0].stops == ("bench", "home")


def test_warnings_follow_the_edits(edit, qtbot):
    person = edit()
    person.drag((5.0, 1.0), (2.5, 1.0))
    qtbot.waitUntil(lambda: "forbidden zone 'rug'" in person.editor.warnings.item(0).text())


def test_the_table_is_edited_as_its_camera_sees_it(edit):
    person = edit(site_files.TABLE)
    assert person.area is TABLE
    person.drag((0.40, -0.20), (0.50, 0.0))  # the top of the stack
    person.press(Key.Key_Left, Key.Key_Down)
    person.use("Add arrangement")
    person.use("Add zone")
    person.drag((0.3, 0.3), (0.4, 0.4))
    person.field("Height")
    person.type("0.1")
    site = person.save()
    blue = site.table.objects[1]
    assert (blue.x, blue.y, blue.on_top_of) == (0.51, -0.01, None)
    assert site.arrangements[0].objects == site.table.objects
    assert site.table.zones[1].height == 0.1
    assert person.runtime.sim_arm.state.scene["blue cube"].spot == pytest.approx(
        (0.51, -0.01), abs=2e-3
    )


def test_saving_discards_tokens_and_is_refused_during_motion(edit):
    person = edit()
    runtime, dispatcher = person.runtime, person.runtime.dispatcher

    def propose():
        request = Request(Visit((Destination("there", 1.5, 0.5),)))
        return dispatcher.propose(lambda: runtime.navigator.plan(request), Caller(dispatcher.stops))

    def confirm(offer):
        return dispatcher.confirm(offer.token, Caller(dispatcher.stops), threading.Event()).status

    dispatcher.subscribe(
        lambda s: s.question and dispatcher.answer(s.question.id, True, "script", 0)
    )
    assert confirm(propose()) == "started"
    person.drag((5.0, 1.0), (4.5, 1.5))
    person.editor.save()
    assert "moving" in person.editor.message.text()
    assert runtime.site_file.path.read_text() == site_files.SITE
    dispatcher.stop("the test")
    offer = propose()
    assert person.save().floor.places[1].x == 4.5
    assert confirm(offer) == "unknown"


def test_escape_gives_up_adding_and_never_costs_the_edits(edit):
    person = edit()
    person.drag((5.0, 1.0), (4.5, 1.5))
    person.use("Add zone")
    person.press(Key.Key_Escape)
    assert person.page.view.adding is None
    person.press(Key.Key_Escape)
    assert person.editor.isVisible()
    person.editor.findChild(QMessageBox).button(QMessageBox.StandardButton.Discard).click()
    assert not person.editor.isVisible()
    assert person.runtime.site_file.path.read_text() == site_files.SITE


def test_a_robots_address_makes_it_real_once_the_site_is_reopened(edit, qtbot):
    person = edit()
    person.editor.tabs.setCurrentIndex(person.editor.tabs.count() - 1)
    person.editor.robot_page.first_field.setFocus()
    person.type("127.0.0.1")
    with qtbot.waitSignal(person.editor.reopen_needed) as signal:
        person.save()
    assert load_site(signal.args[0]).ros.url == "ws://127.0.0.1:9090"


def on_robot_page(edit, base):
    person = edit(f"map: room.yaml\nbase: {base}\n")
    person.editor.tabs.setCurrentIndex(person.editor.tabs.count() - 1)
    return person


def fill_in(person, values):
    for label, value in values.items():
        field = person.field(label)
        if label == "Kind of robot":
            field.activated.emit(field.findText(value))
        else:
            person.press(Key.Key_Delete)
            person.type(value)


ADDRESS = "ws://127.0.0.1:9"
WAFFLE = f"{{ros: {{url: '{ADDRESS}', profile: turtlebot3_waffle}}}}"
BURGER = {"Robot address": ADDRESS, "Kind of robot": "turtlebot3_burger"}


@pytest.mark.parametrize(
    ("base", "typed", "expected"),
    [
        ("{}", BURGER | {"Width": "0.20", "Length": "0.30"}, [0.2, 0.3, 0.22]),
        ("{width: 0.5}", BURGER, [0.18, 0.21, 0.22]),
        ("{width: 0.2}", {"Robot address": ADDRESS}, [0.2, 0.0, 0.4]),
        (WAFFLE, {"Kind of robot": "generic"}, [0.31, 0.41, 0.26]),
        (WAFFLE, {"Robot address": ""}, [0.31, 0.41, 0.26]),
        (f"{{ros: {{url: '{ADDRESS}'}}}}", {"Robot address": ""}, [0.2, 0.3, 0.4]),
        ("{width: 20, max_speed: 40}", {"Width": "0.2", "Top speed": "0.4"}, [0.2, 0.3, 0.4]),
    ],
)
def test_the_size_and_speed_that_are_shown_are_saved(edit, base, typed, expected):
    person = on_robot_page(edit, base)
    fill_in(person, typed)
    shown = [person.field(label).value() for label in ("Width", "Length", "Top speed")]
    floor = person.save().floor
    keys = ("width", "length", "max_speed")
    saved = [0.0 if floor.limits.lacks([key]) else getattr(floor.limits, key) for key in keys]
    assert shown == saved == expected
    assert floor.doubt is None


def test_a_robot_without_its_address_keeps_its_topics(edit):
    rest = "namespace: r1, topics: {scan: lidar}, profile: turtlebot4"
    person = on_robot_page(edit, f"{{ros: {{url: '{ADDRESS}', {rest}}}}}")
    path, before = person.runtime.site_file.path, person.runtime.site_file.ros
    fill_in(person, {"Robot address": ""})
    person.save()
    assert load_site(path).ros is None
    person = edit(path.read_text())
    person.editor.tabs.setCurrentIndex(person.editor.tabs.count() - 1)
    fill_in(person, {"Robot address": ADDRESS})
    person.save()
    assert load_site(path).ros == before


def test_tab_reaches_every_control_and_each_has_a_name(edit):
    person = edit()
    for group in (edits.PLACES, edits.ZONES, edits.ROUTINES):
        person.draft.choose(Choice(group, 0))
        reached = set()
        for _ in range(40):
            person.press(Key.Key_Tab)
            widget = QApplication.focusWidget()
            reached.add(widget.accessibleName())
        controls = person.editor.pages[FLOOR].findChildren(QWidget)
        assert {w.accessibleName() for w in controls if w.isVisible() and w.isEnabled()} - {
            ""
        } <= reached
        assert "" not in reached


def pick(person, button, path):
    """By keyboard, through the file dialog."""
    person.field(button)
    person.press(Key.Key_Space)
    [dialog] = [each for each in person.editor.findChildren(QFileDialog) if each.isVisible()]
    name = dialog.findChild(QLineEdit, "fileNameEdit")
    dialog.activateWindow()
    QApplication.processEvents()
    name.setText(str(path))
    QTest.keyClick(name, Key.Key_Return)
    person.editor.activateWindow()
    QApplication.processEvents()


def test_masks_are_chosen_replaced_and_removed_by_keyboard(edit, qtbot, tmp_path):
    site_files.write_mask(tmp_path / "old.yaml", (1, 1, 2, 2, 127), **site_files.SCALE)
    new = site_files.write_mask(tmp_path / "new.yaml", (4, 2, 5, 3, 0))
    person = edit(site_files.SITE + "speed_mask: {file: old.yaml, multiplier: -0.5}\n")
    page = person.editor.masks_page
    person.press(Key.Key_M, holding=Qt.KeyboardModifier.AltModifier)
    qtbot.waitUntil(page.isVisible)
    for button, path in (
        ("Choose the keepout mask", new),
        ("Replace the speed mask", new),
        ("Replace the keepout mask", tmp_path / "lab.yaml"),
    ):
        pick(person, button, path)
        qtbot.waitUntil(lambda: not page.reading)
    assert "lab.yaml: image: this is required" in person.editor.message.text()
    assert page.labels["speed_mask"].text() == "new.yaml: 1 slow area at 0.2 m/s."
    person.field("Remove the keepout mask")
    person.press(Key.Key_Space)
    assert [zone.name for zone in person.page.view.floor.zones] == ["rug", "slow area"]
    person.press(Key.Key_Z, holding=CTRL)
    zones = person.save().floor.zones
    assert [(zone.bounds, zone.max_speed) for zone in zones[1:]] == [
        ((4, 2, 5, 3), None),
        ((4, 2, 5, 3), 0.2),
    ]
    assert person.runtime.navigator.floor.zones == zones


def test_a_masks_zone_cannot_be_edited_and_outlasts_an_edit(edit, tmp_path):
    site_files.write_mask(tmp_path / "keepout.yaml", (3.5, 2, 4.5, 3, 0))
    person = edit(site_files.SITE + "keepout_mask: keepout.yaml\n")
    person.click((4.0, 2.5))
    assert person.draft.choice is None
    person.click((2.5, 1.0))
    person.use("Delete")
    assert [zone.name for zone in person.save().floor.zones] == ["keepout area"]
    assert [zone.name for zone in person.runtime.navigator.floor.zones] == ["keepout area"]


def test_waypoints_become_a_routine_that_can_wait_and_repeat(edit, tmp_path):
    (path := tmp_path / "round.yaml").write_text(site_files.waypoints_text((1, 3, -2), (4, 3, 0)))
    person = edit()
    pick(person, "Import waypoints", path)
    assert "the routine 'round 2'" in person.editor.message.text()
    person.use("Add wait")
    person.type("25")
    person.use("Add repeat")
    person.type("3")
    assert person.draft.thing.stops[-1] == Repeat(times=3)
    assert not person.field("Add repeat").isEnabled()
    person.field("Repeat")
    person.press(Key.Key_Down)
    person.field("For")
    person.type("20")
    assert person.save().routines[1].stops == (
        Waypoint(1, 3, -2),
        Pause(25),
        Waypoint(4, 3, 0),
        Repeat(seconds=1200),
    )


def go_to(person, qtbot, key, page):
    person.press(key, holding=Qt.KeyboardModifier.AltModifier)
    qtbot.waitUntil(page.isVisible)


def titles(person):
    tabs = person.editor.tabs
    return [tabs.tabText(index).replace("&", "") for index in range(tabs.count())]


def saved_and_reopened(person, qtbot):
    with qtbot.waitSignal(person.editor.reopen_needed):
        return person.save()


def test_a_start_a_battery_faults_and_a_brief_by_keyboard(edit, qtbot):
    person = edit()
    go_to(person, qtbot, Key.Key_L, person.editor.simulation_page)
    person.use("At a set position")  # where the base stands, at the dock
    fill_in(person, {"y": "3", "Facing": "90"})
    QTest.keyClicks(person.field("Battery"), "11.5")
    person.press(Key.Key_A, holding=Qt.KeyboardModifier.AltModifier)  # takes what is being typed
    qtbot.waitUntil(lambda: bool(person.draft.site.simulation.events))
    fill_in(person, {"When": "2.5", "Obstacle's x": "4", "Obstacle's y": "3", "Radius": "0.3"})
    for downs in (1, 4, 5):
        person.use("Add fault")
        person.press(*[Key.Key_Down] * downs)
    fill_in(person, {"Drops to": "0"})
    person.field("Faults").setCurrentRow(2)
    person.use("Delete")
    go_to(person, qtbot, Key.Key_N, person.editor.general_page)
    person.field("Brief")
    person.type("1. Go to <b>the desk</b>.")
    QTest.keyClicks(QApplication.focusWidget(), "2. Why did it stop?")
    site = saved_and_reopened(person, qtbot)
    assert site.brief == "1. Go to <b>the desk</b>.\n2. Why did it stop?"
    events = Event(2.5, Obstacle(4, 3, 0.3)), Event(5, silence="laser"), Event(5, battery_v=0)
    assert site.simulation == Simulation(Pose(0.5, 3, 1.5708), 11.5, 0, events)


def test_a_table_is_added_and_a_push_follows_its_object(edit, qtbot):
    person = edit()
    go_to(person, qtbot, Key.Key_N, person.editor.general_page)
    person.use("Add a table")
    assert titles(person) == ["Floor", "Table", "Masks", "Simulation", "General", "Robot"]
    person.press(Key.Key_Z, holding=CTRL)
    assert "Table" not in titles(person)
    person.use("Redo")
    go_to(person, qtbot, Key.Key_T, person.editor.pages[TABLE])
    person.editor.tabs.tabBar().setFocus()
    person.press(Key.Key_Tab, Key.Key_Space, Key.Key_Down, Key.Key_Return)  # Add object
    go_to(person, qtbot, Key.Key_L, person.editor.simulation_page)
    person.use("Add fault")
    person.press(*[Key.Key_Down] * 6)
    go_to(person, qtbot, Key.Key_T, person.editor.pages[TABLE])
    person.draft.choose(Choice(edits.OBJECTS, 0))
    person.use("Delete")
    assert person.draft.site.simulation.events == ()
    person.use("Undo")
    fill_in(person, {"Name": "brick"})
    site = saved_and_reopened(person, qtbot)
    assert [thing.name for thing in site.table.objects] == ["brick"]
    assert site.simulation.events == (Event(5, push=Push("brick", 0.5, 0)),)


def test_a_table_is_removed_with_its_faults(edit, qtbot):
    faults = "simulation:\n  events:\n    - {drop: true}\n    - {lost: true}\n"
    person = edit(site_files.SITE + site_files.TABLE + faults)
    go_to(person, qtbot, Key.Key_N, person.editor.general_page)
    person.use("Remove the table")
    site = saved_and_reopened(person, qtbot)
    assert (site.table, site.simulation.events) == (None, (Event(lost=True),))


@pytest.mark.parametrize(
    ("text", "button"),
    [
        (site_files.SITE + "keepout_mask: keepout.yaml\n", "Change the map"),
        (site_files.TABLE, "Choose a map"),
    ],
    ids=["another", "the first"],
)
def test_a_map_is_chosen_and_that_can_be_undone(edit, qtbot, tmp_path, text, button):
    site_files.write_mask(tmp_path / "keepout.yaml", (3.5, 2, 4.5, 3, 0))
    person = edit(text)
    (tmp_path / "new").mkdir()
    page, before = person.editor.general_page, (titles(person), person.draft.masked_site)
    go_to(person, qtbot, Key.Key_N, page)
    pick(person, button, tmp_path / "lab.yaml")
    qtbot.waitUntil(lambda: "lab.yaml: image: this is required" in person.editor.message.text())
    pick(person, button, site_files.write_map(tmp_path / "new", resolution=0.1))
    qtbot.waitUntil(lambda: not page.reading)
    person.use("Undo")
    assert (titles(person), person.draft.masked_site) == before
    person.use("Redo")
    assert person.editor.pages[FLOOR].view.floor.grid.resolution == 0.1
    floor = saved_and_reopened(person, qtbot).floor
    assert (floor.grid.resolution, floor.zones) == (0.1, person.draft.masked_site.floor.zones)


def test_a_warning_is_ticked_as_intended_and_the_tick_goes_with_it(edit, qtbot):
    person = edit(site_files.SITE.replace("x: 5.0, y: 1.0", "x: 2.5, y: 1.0"))
    person.press(Key.Key_W, holding=Qt.KeyboardModifier.AltModifier)
    person.press(Key.Key_Space)
    assert person.save().intended_warnings == ("The place 'desk' is in the forbidden zone 'rug'.",)
    assert person.runtime.site_file.warnings == ()
    person = edit(person.runtime.site_file.path.read_text())
    assert person.editor.warnings.item(0).checkState() == Qt.CheckState.Checked
    person.drag((2.5, 1.0), (4.5, 1.5))
    assert person.save().intended_warnings == ()


def test_save_as_over_the_map_is_refused_and_keeps_the_edits(edit, tmp_path):
    person = edit()
    person.drag((5.0, 1.0), (4.5, 1.5))
    pick(person, "Save as", tmp_path / "room.yaml")
    assert "exists already" in person.editor.message.text()
    assert person.save().floor.places[1].x == 4.5
