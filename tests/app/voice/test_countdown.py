"""A question's countdown, with the real narrator and loudspeaker in a driven room."""

import threading
from contextlib import closing

import numpy as np
import pytest

from adapters.settings import Settings
from adapters.speech.audio import RATE, Sound
from adapters.speech.narrator import Narrator
from adapters.speech.speaker import Speaker
from adapters.speech.system_voice import SystemVoice
from app.voice.announcer import Announcer
from core.dispatch.plan import Prompt
from core.dispatch.results import Caller
from tests.support.driven_room import driven_room
from tests.support.floors import room as floor
from tests.support.virtual_audio import eventually


@pytest.mark.parametrize("cut_short", [False, True])
def test_it_starts_when_the_speech_ends(base_on, monkeypatch, cut_short):
    two_seconds = Sound(np.full(2 * RATE, 0.1, np.float32), RATE)
    monkeypatch.setattr(SystemVoice, "render", lambda *_: two_seconds)
    monkeypatch.setattr(SystemVoice, "prepare", lambda _: None)
    dispatcher = base_on(floor(), approving=False).dispatcher
    with (
        driven_room(monkeypatch) as room,
        closing(Speaker(print, room)) as speaker,
        closing(Narrator(Settings(voice="system"), speaker, print)) as narrator,
        closing(Announcer(dispatcher, speaker, narrator)) as announcer,
    ):
        dispatcher.clock, began = room, room()
        asked = Prompt("base", False, "Go?"), Caller(dispatcher.stops), threading.Event()
        threading.Thread(target=dispatcher.ask, args=asked, daemon=True).start()

        def held():
            return dispatcher.snapshot.question and dispatcher.snapshot.question.held_until > room()

        eventually(held)
        while held():
            eventually(lambda: room.playing or not held())
            room.sleep(room.step_s)
            if cut_short and room() > began + 1:
                announcer.hush()
        assert room() - began == pytest.approx(1 if cut_short else 4.6, abs=0.6)
        assert dispatcher.snapshot.question.seconds_left(room() + 1) == pytest.approx(29, abs=0.2)
        dispatcher.stop("the test")
        room.leave()
