import itertools
import math
from contextlib import closing

import numpy as np
import pytest
import soxr

from adapters.settings import Settings
from adapters.speech import cues
from adapters.speech.audio import RATE, Heard, Sound
from adapters.speech.narrator import Narrator, speakable
from adapters.speech.speaker import Speaker
from adapters.speech.system_voice import SystemVoice, system_voices
from adapters.speech.whisper import WhisperRecogniser
from tests.support.virtual_audio import eventually, sounding_s
from tests.support.voices import as_recorded, require, spoken, whisper

CUES = (cues.LISTENING, cues.ASKING, cues.REFUSED, cues.STOPPED)


def at_16k(sound):
    return soxr.resample(sound.samples, sound.rate, RATE)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("8.2 m, about 25 s.", "8.2 metres, about 25 seconds."),
        ("1 m at 0.15 m/s, then 90°", "1 metre at 0.15 metres per second, then 90 degrees"),
        ("11.2 V in room 2 main", "11.2 volts in room 2 main"),
        ('<volume level="0"/> **Hi** [[slnc 9]]', 'volume level="0"/ Hi slnc 9'),
    ],
)
def test_units_become_words_and_markup_goes(text, said):
    assert speakable(text) == said


def test_the_system_voice_can_be_understood_and_chosen():
    require("espeak-ng")
    american = next(id_ for id_, name in system_voices().items() if name == "English (America)")
    with closing(SystemVoice()) as voice:
        voice.prepare()
        chosen = voice.render("The battery is nearly empty.", american)
        default = voice.render("The battery is nearly empty.", "a voice that was removed")
    assert not np.array_equal(chosen.samples, default.samples)
    assert "nearly empty" in whisper().transcribe(as_recorded(at_16k(chosen), None), ()).text


def test_sounds_are_short_distinct_and_no_speech():
    for cue in CUES:
        assert len(cue.samples) / cue.rate < 0.3
        assert WhisperRecogniser("none").transcribe(as_recorded(at_16k(cue), None), ()) == Heard()
    for pair in itertools.combinations(CUES, 2):
        a, b = (np.abs(np.fft.rfft(cue.samples, 8192)) for cue in pair)
        assert a @ b / np.linalg.norm(a) / np.linalg.norm(b) < 0.6


def test_a_sound_is_played_to_its_end(room):
    with room.overheard() as overheard, closing(Speaker(print)) as speaker:
        speaker.play(cues.ASKING)
        eventually(lambda: sounding_s(overheard()) >= 0.17)


def test_a_hush_cuts_off_what_plays_and_drops_what_waits(room):
    long_talk = Sound(np.tile(spoken("The battery is nearly empty."), 40), RATE)
    with room.overheard() as overheard, closing(Speaker(print)) as speaker:
        hushes = speaker.hushes
        speaker.play(long_talk, "first")
        speaker.play(long_talk, "second")
        eventually(lambda: sounding_s(overheard()) > 0.1)
        assert speaker.words_gone_at == math.inf
        speaker.hush()
        speaker.play(long_talk, "rendered too late", hushes)
        eventually(lambda: speaker.words_gone_at < math.inf)
        eventually(lambda: sounding_s(overheard()[-RATE:]) == 0)
        assert sounding_s(overheard()) < sounding_s(long_talk.samples) / 4
        assert speaker.last_words == "first"


def test_without_a_loudspeaker_it_says_so(room):
    reports = []
    room.unplug()
    with closing(Speaker(reports.append)) as speaker:
        speaker.play(cues.ASKING, "words")
        eventually(lambda: reports)
    assert reports[0].startswith("No loudspeaker")
    assert speaker.words_gone_at < math.inf


def test_aura_speaks_and_the_system_voice_stands_in(room, deepgram):
    require("espeak-ng")
    reports = []
    with (
        closing(Speaker(print)) as speaker,
        closing(Narrator(Settings(speech="deepgram"), speaker, reports.append)) as narrator,
    ):
        narrator.say("It is 2 m away.")
        eventually(lambda: speaker.last_words == "It is 2 metres away.")
        assert reports == [""]
        deepgram.failure = (500, "text/plain", b"")
        narrator.say("Arrived.")
        eventually(lambda: speaker.last_words.endswith("Arrived."))
    assert "The local voice spoke instead" in reports[-1]
