"""The window worked by words. Typed ones take the way that spoken ones do."""

from adapters.speech.audio import Heard
from app.resources import DEMO_SITE
from app.voice.speech_thread import SpeechThread
from tests.support.window import open_window, write_hall


def test_the_view_the_text_and_the_sound_change_and_the_question_stays(person):
    window = person.window
    box = window.sites.current.docks.map.view.view_box
    person.ask("go to the kitchen")
    question, whole = person.snapshot.question, box.viewRect().width()
    person.type("zoom in")
    assert box.viewRect().width() < 0.9 * whole
    person.type("show the safety log")
    assert window.dock_area.docks["Safety log"].isAncestorOf(person.focus())
    person.type("zoom the arm out")
    person.reads("This site has no arm.")
    for _ in range(2):
        person.type("mute")
        assert window.preferences.settings.muted
    person.type("make the text bigger")
    person.reads("Text is at 125%.")
    person.type("details")
    person.reads(question.prompt.text)
    person.type("open the demo")
    person.reads("Answer the question first.")
    assert person.snapshot.question.id == question.id


def test_what_is_left_and_what_happened(person, monkeypatch):
    person.type("what's left?")
    person.reads("Nothing is left to do.")
    person.set_off()
    person.type("what is left")
    person.reads("About 10 m to the kitchen.")
    person.type("what happened")
    person.reads("under way: Drive to the kitchen, 10 m.")
    person.type("open the demo")
    person.reads("A robot is moving.")
    assert person.snapshot.running

    monkeypatch.setattr(SpeechThread, "_hear", lambda *_: Heard("Zoom out."))
    voice = person.window.sites.current.conversation.voice
    voice.toggle()
    voice.toggle()
    person.read_question()  # the talk key stopped it, so the rest is proposed
    assert "kitchen" in person.snapshot.question.prompt.line
    person.press("Ctrl+Backspace")
    person.reads("Declined")

    person.ask_for_job(steps=[{"x": 8.0, "y": 1.0}, {"place": "door"}], wait=30)
    person.press("Ctrl+Return")
    person.until(lambda: person.snapshot.running and person.runtime.navigator.job)
    person.type("how much longer")
    person.reads("left. Still to do: drive to the marked spot, then")


def test_a_recent_site_opens_by_name_and_nothing_moves(qtbot, tmp_path):
    shed = write_hall(tmp_path, "Shed").rename(tmp_path / "Tool_shed.yaml")
    hall = write_hall(tmp_path).rename(tmp_path / "hall_site.yaml")
    with open_window(qtbot, hall, recent_sites=(str(shed),)) as person:
        person.type("open the attic site")
        person.reads("1, hall site; 2, tool shed.")
        for words, name in (("open the tool shed site", "Shed"), ("open the last site", "Hall")):
            before = person.window.sites.current
            person.type(words)
            person.until_open(after=before)
            assert person.runtime.site.name == name
            assert person.runtime.dispatcher.idle
            assert not person.snapshot.question


def test_a_place_comes_before_the_windows_words(qtbot, hall):
    hall.write_text(hall.read_text().replace("door:", "bigger text:"))
    with open_window(qtbot, hall) as person:
        person.type("bigger text")
        person.read_question()
        assert person.window.preferences.settings.text_scale == 1


def test_the_arms_view_and_what_is_left_of_its_task(qtbot):
    with open_window(qtbot, DEMO_SITE) as person:
        person.ask("put the red cube in the middle")
        person.press("Ctrl+Return")
        person.until(lambda: person.runtime.arm.task_open)
        person.press("Esc")
        person.type("what is left")
        person.reads("Nothing is under way. Still to do: put the red cube in the middle.")
        zoomed = []
        person.window.commands["arm_out"].triggered.connect(lambda: zoomed.append(True))
        person.type("show the arm")
        person.type("zoom out")
        assert zoomed
