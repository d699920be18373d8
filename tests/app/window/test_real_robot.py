"""The window on a stand-in ROS robot: REAL, the alarm, watch-only and rehearsal."""

from functools import partial

import pytest
from PySide6.QtTest import QTest

from adapters.ros.standin.quirks import Quirks
from adapters.ros.standin.robot import StandIn
from adapters.settings import load_settings
from adapters.site.load import load_site
from core.geometry import Pose
from core.site import Simulation
from tests.support.window import open_window, write_hall


@pytest.fixture
def robot(hall, lockstep):
    with StandIn(load_site(hall).site.floor, Simulation(Pose(3.0, 1.0)), clock=lockstep) as robot:
        yield robot


@pytest.fixture
def site(robot, tmp_path):
    return write_hall(tmp_path, extra=f"base:\n  ros: {{url: '{robot.settings.url}'}}\n")


@pytest.fixture
def open_site(qtbot, site, lockstep):
    return partial(open_window, qtbot, site, clock=lockstep)


def until_linked(person):
    person.until(lambda: person.runtime.navigator.base.ready)


def test_a_stop_that_cannot_be_sent_raises_the_alarm(open_site, robot):
    with open_site() as person:
        window = person.window
        until_linked(person)
        assert "REAL" in window.windowTitle()
        assert not window.commands.by_menu()["What if"]
        person.set_off()
        assert window.confirm.robot.text() == "REAL base"
        robot.faults.link_cut = True
        person.press("Esc")
        person.until(window.alarm.isVisible)
        person.until(lambda: person.runtime.navigator.base.alarm in window.alarm.text.text())
        panel = window.confirm
        person.until(lambda: "Stop has not reached the robot" in panel.details.text())
        person.reads("Stop asked for by the Esc key")
        assert person.snapshot.refusal.text == "Stopped by the Esc key."
        said = [text for _, text in window.conversation.transcript.messages()]
        assert "Stopped" not in " ".join([*said, panel.state.text(), panel.details.text()])
        robot.faults.link_cut = False
        person.until(window.alarm.isHidden)


def test_the_robots_checklist_is_in_front_until_a_job_begins(open_site):
    with open_site() as person:
        docks = person.window.dock_area.docks
        until_linked(person)
        assert docks["Task"].body.visibleRegion().isEmpty()
        person.ask_for_job(steps=[{"place": "door"}, {"start": True}])
        person.press("Ctrl+Return")
        person.until(lambda: not docks["Task"].body.visibleRegion().isEmpty())


def test_the_camera_is_off_until_asked_for_and_says_when_it_is_frozen(qtbot, hall, lockstep):
    ros = {"topics": {"camera": "eye/compressed"}}
    floor = load_site(hall).site.floor
    with StandIn(floor, Simulation(Pose(3.0, 1.0)), ros=ros, clock=lockstep) as robot:
        site = write_hall(
            hall.parent, extra=f"base: {{ros: {ros | {'url': robot.settings.url}}}}\n"
        )
        with open_window(qtbot, site, clock=lockstep) as person:
            camera = person.window.sites.current.docks.camera
            watchers = robot.graph.listeners["/eye/compressed"]
            until_linked(person)
            assert (camera.message.text(), watchers) == ("The camera is off.", [])
            person.press("Ctrl+6")
            person.until(lambda: camera.state.text() == "Live")
            assert camera.image.size().toTuple() == (320, 240)
            robot.faults.camera = "frozen"
            person.until(lambda: "Frozen" in camera.message.text())
            assert camera.message.isVisible()
            assert not camera.state.text()
            person.click(camera.switch)
            person.until(lambda: not watchers)
            assert camera.image.isNull()


def test_watch_only_moves_nothing_and_a_rehearsal_starts_where_the_robot_is(open_site, robot):
    with open_site(watch_only=True) as person:
        window = person.window
        until_linked(person)
        assert "Watch only" in window.windowTitle()
        person.type("go to the kitchen")
        person.reads("watch", "refusal")

        watching = window.sites.current
        person.press("Ctrl+Shift+R")
        person.until_open(after=watching)
        assert "SIMULATED base, Rehearsal" in window.windowTitle()
        assert person.runtime.sim_base.true_pose.distance_to(3.0, 1.0) < 0.1
        person.set_off()
        assert robot.true_pose.distance_to(3.0, 1.0) == 0

        rehearsing = window.sites.current
        person.press("Ctrl+Shift+R")
        person.until_open(after=rehearsing)
        assert "REAL base, Watch only" in window.windowTitle()


def test_a_site_reopens_in_the_mode_that_it_was_left_in(qtbot, open_site, lockstep):
    def restarted():
        return open_window(qtbot, None, saved=load_settings()[0], clock=lockstep)

    def switch(person, key):
        before = person.window.sites.current
        person.press(key)
        person.until_open(after=before)

    with open_site(watch_only=True):
        pass
    with restarted() as person:
        assert person.runtime.watch_only
        switch(person, "Ctrl+Shift+W")
        switch(person, "Ctrl+Shift+R")
    with restarted() as person:
        assert (person.runtime.real, person.runtime.watch_only) == (False, False)
        switch(person, "Ctrl+Shift+R")
        assert person.runtime.real
    assert load_settings()[0].watched_sites == load_settings()[0].rehearsed_sites == ()


def test_watching_only_the_window_never_says_that_it_stopped_the_robot(open_site):
    with open_site(watch_only=True) as person:
        until_linked(person)
        person.type("stop")
        person.reads("only watching, so Stop was not sent")
        person.press("Esc")
        panel = person.window.confirm
        person.until(lambda: "Esc key. Sayso is only watching" in panel.details.text())
        said = [text for _, text in person.window.conversation.transcript.messages()]
        said += [entry.text for entry in person.runtime.journal.recent(20)]
        assert "Stopped" not in " ".join([*said, panel.state.text(), panel.details.text()])


@pytest.mark.parametrize("own_site", [False, True])
def test_from_an_address_to_a_drive_and_a_stop(qtbot, hall, lockstep, own_site):
    quirks = Quirks(battery="none", tells_footprint=False)
    with (
        StandIn(
            load_site(hall).site.floor, Simulation(Pose(3.0, 1.0)), quirks=quirks, clock=lockstep
        ) as robot,
        open_window(qtbot, hall, clock=lockstep) as person,
    ):
        before, dialog = person.window.sites.current, person.dialog("Ctrl+R")
        dialog.keep_site.setChecked(own_site)
        QTest.keyClicks(dialog.address, robot.settings.url.removeprefix("ws://"))
        person.press("Return")
        person.until(lambda: dialog.answers and len(dialog.answers.fields) == 3)
        assert dialog.view.pose.distance_to(3.0, 1.0) < 0.1
        assert not dialog.save_button.isEnabled()
        width, length, battery = dialog.answers.fields.values()
        width.setValue(0.25)
        length.setValue(0.35)
        battery.setCurrentIndex(0)
        person.click(dialog.answers.use_button)
        person.until(dialog.save_button.isEnabled)
        person.click(dialog.save_button)

        person.until_open(after=before)
        saved = load_site(person.runtime.site_file.path)
        assert (saved.path == hall, bool(saved.site.floor.places)) == (own_site, own_site)
        assert (saved.site.floor.limits.width, saved.ros.battery) == (0.25, "none")
        person.read_question()
        assert "0.50 m" in person.snapshot.question.prompt.title
        assert not robot.moving
        person.press("Ctrl+Return")
        person.until(lambda: person.runtime.navigator.state.speed > 0.1)
        person.press("Esc")
        person.reads("Stop works: the robot came to rest after")
        assert not robot.moving
