"""From a virtual microphone, through Whisper, to the wheels."""

import threading
from contextlib import closing
from functools import partial

import huggingface_hub
import numpy as np
import pytest
import shapely

from adapters.speech.audio import Heard
from app.voice.speech_thread import SpeechThread
from core.dispatch.plan import Prompt
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from core.text.approval import is_spoken_approval
from tests.support.driven_room import driven_room
from tests.support.model_hub import MockHub
from tests.support.virtual_audio import eventually
from tests.support.voice_rig import is_hearing
from tests.support.voices import as_recorded, silence, spoken, whisper
from tests.support.window import open_window


def test_speech_drives_round_the_play_mat_and_the_treadmill_is_refused(qtbot, shared, monkeypatch):
    whisper()
    with (
        driven_room(monkeypatch) as room,
        open_window(qtbot, shared / "sites" / "house.yaml", speech_model="", clock=room) as person,
    ):
        person.until(lambda: person.window.sites.current.conversation.voice.ready)
        levels = []
        person.window.conversation.meter.valueChanged.connect(levels.append)

        def say(text):
            clip = as_recorded(spoken(text), None)
            person.send_key("F8", down=True)
            playing = room.start_playing(clip)
            person.until(lambda: playing.poll() is not None)
            person.send_key("F8", down=False)

        say("Go to the treadmill.")
        person.reads("somebody trains and works here", "refusal")
        assert max(levels) > 20

        say("Go to the kitchen.")
        person.read_question()
        route = person.snapshot.question.prompt.preview
        mat = next(zone for zone in person.runtime.site.floor.zones if zone.name == "play mat")
        assert shapely.LineString(route.poses[:, :2]).distance(mat.area) > 0.1
        assert np.allclose(route.poses[-1, :2], (7.5, -3.5), atol=0.05)
        person.press("Ctrl+Return")
        person.until(lambda: person.runtime.navigator.state.speed > 0.1)
        person.press("Esc")
        assert person.snapshot.ending.text == "Stopped by the Esc key."


def test_hands_free_is_shown_and_approves_only_what_was_ordered_hands_free(
    qtbot, hall, monkeypatch
):
    whisper()
    with (
        driven_room(monkeypatch) as room,
        open_window(qtbot, hall, speech_model="", clock=room) as person,
    ):
        voice, box = person.window.sites.current.conversation.voice, person.window.conversation
        assert not person.window.header.hands_free.isVisible()
        person.press("Ctrl+Shift+H")
        assert person.window.header.hands_free.isVisible()

        def until(condition):
            """Time stands still while Whisper works."""
            person.until(lambda: eventually(lambda: not is_hearing(voice)) or condition())

        def say(*sentences):
            talker = room.start_playing(np.concatenate([*map(spoken, sentences), silence(1.2)]))
            until(lambda: talker.poll() is not None)

        until(lambda: "Hey Sayso" in box.text_box.placeholderText())
        person.ask("go to the door")
        say("Hey Sayso.", "Go ahead.")
        person.reads("Answer with a key")
        say("The password is swordfish.", "Hey Sayso.", "Go to the kitchen.")
        until(lambda: box.text_box.placeholderText() == "Answer now…")
        say("Go ahead.")
        until(lambda: person.runtime.navigator.state.speed > 0.1)
        say("Stop.")
        assert person.snapshot.ending.text == "Stopped by your word."
        journal = " ".join(entry.text for entry in person.runtime.journal.recent(100))
        assert "kitchen" in journal
        assert "password" not in journal


def test_the_speech_model_is_downloaded_only_when_the_person_asks(
    qtbot, hall, monkeypatch, tmp_path
):
    monkeypatch.setenv("SAYSO_CACHE", str(tmp_path / "cache"))
    with closing(MockHub(tmp_path / "no models")) as hub:
        fetch = partial(huggingface_hub.hf_hub_download, endpoint=hub.url)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
        with (
            driven_room(monkeypatch) as room,
            open_window(qtbot, hall, speech_model="somebody/whisper", clock=room) as person,
        ):
            panel = person.window.conversation
            person.until(panel.download_button.isVisible)
            assert "somebody/whisper from Hugging Face" in panel.status.text()
            person.press("F8")
            person.reads("No speech heard")
            person.until(panel.download_button.isVisible)
            assert not hub.requests

            person.click(panel.download_button)
            person.until(lambda: "could not be fetched" in panel.status.text())
            assert hub.requests
            person.until(panel.download_button.isVisible)


def test_the_confirm_dock_gives_the_words_to_say(person):
    person.ask("go to the kitchen")
    words = person.window.confirm.words_to_say
    assert words.isVisible()
    assert is_spoken_approval(words.text().partition("say")[2])


@pytest.mark.parametrize("shown_before_the_key", [False, True])
def test_a_spoken_answer_is_only_for_a_question_that_has_been_on_the_screen(
    person, monkeypatch, shown_before_the_key
):
    monkeypatch.setattr(SpeechThread, "_hear", lambda *_: Heard("Go ahead."))
    dispatcher, voice = person.runtime.dispatcher, person.window.sites.current.conversation.voice
    asked = Prompt("base", False, "Remember?"), Caller(dispatcher.stops), threading.Event()
    threading.Thread(target=dispatcher.ask, args=asked, daemon=True).start()
    eventually(lambda: person.snapshot.question)
    person.clock.sleep(SETTLE_S + 0.05)  # with the window stalled
    if shown_before_the_key:
        person.until(lambda: person.window.confirm.question)
    voice.toggle()
    person.read_question()
    voice.toggle()
    person.reads("That came too early")
    assert person.snapshot.question

    voice.toggle()
    voice.toggle()
    person.until(lambda: not person.snapshot.question)
    assert "Approved (voice)" in [entry.text for entry in person.runtime.journal.recent(5)]
