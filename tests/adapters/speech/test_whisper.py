import subprocess
import sys

import numpy as np
import pytest
import soundfile

from adapters.speech.audio import RATE, Heard
from adapters.speech.hotwords import CONTROL_WORDS, hotwords_for
from adapters.speech.wav import read_audio
from adapters.speech.whisper import WhisperRecogniser, _once
from app.resources import SPOKEN_COMMAND
from core.site import Place, Site, Table, TableObject, Zone
from core.text.approval import is_spoken_approval
from core.text.words import split_words
from core.text.words import spoken as line
from tests.support.voices import as_recorded, noise, silence, spoken, whisper

HOTWORDS = (*CONTROL_WORDS, "kitchen", "wardrobe", "dock", "red cube")


def words(heard):
    return line(split_words(heard.text))


def test_a_command_is_heard_through_noise():
    samples = as_recorded(spoken("Take me to the wardrobe."), np.random.default_rng(0), snr_db=15)
    assert words(whisper().transcribe(samples, HOTWORDS)) == "take me to the wardrobe"


def test_speech_longer_than_the_short_window_is_heard_to_its_end():
    first, last = spoken("Go to the kitchen."), spoken("After that, visit the wardrobe.")
    heard = words(whisper().transcribe(np.concatenate([first, silence(9), last]), HOTWORDS))
    assert "kitchen" in heard
    assert heard.endswith("wardrobe")


@pytest.mark.parametrize("level", [0, 0.003, 0.2])
@pytest.mark.parametrize("seconds", [0, 0.01, 3])
def test_silence_and_noise_are_no_speech_and_need_no_model(level, seconds):
    samples = level * noise(3 * RATE, np.random.default_rng(1))[: int(seconds * RATE)]
    assert WhisperRecogniser("no such model").transcribe(samples, HOTWORDS) == Heard()


def test_real_people_saying_stop_go_yes_and_no(shared):
    sure_yeses, misheard = 0, []
    for path in sorted((shared / "speech").glob("*.wav")):
        heard = whisper().transcribe(read_audio(path), HOTWORDS)
        if words(heard) != path.name.partition("_")[0]:
            misheard.append(words(heard))
        sure_yeses += words(heard) == "yes" and not heard.doubtful
    assert sure_yeses >= 3
    assert len(misheard) <= 2  # the arithmetic differs from one processor to another
    assert "yes" not in misheard


def approves(heard):
    return is_spoken_approval(heard.text) and not heard.doubtful


@pytest.mark.parametrize("text", ["Go ahead.", "Confirm.", "Yes, do it."])
def test_a_long_answer_is_a_sure_approval(text):
    assert approves(whisper().transcribe(as_recorded(spoken(text), None), HOTWORDS))


@pytest.mark.parametrize("text", ["Guess.", "Go to bed.", "Don't go ahead.", "Yes, but wait."])
def test_what_only_sounds_like_an_approval_is_none(text):
    heard = whisper().transcribe(as_recorded(spoken(text), None), HOTWORDS)
    assert heard.text
    assert not approves(heard)


def test_an_approval_that_is_heard_only_because_it_was_expected_is_doubted():
    heard = whisper().transcribe(as_recorded(spoken("Conform.", "slt"), None), ("Confirm",))
    assert (words(heard), heard.doubtful) == ("confirm", True)


@pytest.mark.parametrize("click", [0, 0.9])
@pytest.mark.parametrize("peak_dbfs", [-30, -42])
def test_a_quiet_recording_gives_the_same_words_even_after_a_loud_click(peak_dbfs, click, tmp_path):
    voice = read_audio(SPOKEN_COMMAND)
    quiet = as_recorded(voice * 10 ** (peak_dbfs / 20) / np.abs(voice).max(), None)
    quiet[100:200] = click
    soundfile.write(tmp_path / "quiet.wav", quiet, RATE, "PCM_16")
    heard = whisper().transcribe(read_audio(tmp_path / "quiet.wav"), HOTWORDS)
    assert words(heard) == "go to the kitchen"


def test_a_sentence_written_twice_counts_once():
    assert _once("Turn right, 45 degrees. Turn right, 45 degrees.") == "Turn right, 45 degrees."
    assert _once("Turn right a bit. Turn left a bit.") == "Turn right a bit. Turn left a bit."


def test_a_thousand_names_do_not_crowd_out_the_speech():
    hotwords = (*HOTWORDS, *(f"Büro {number}" for number in range(1000)))
    heard = whisper().transcribe(as_recorded(spoken("Go to the kitchen."), None), hotwords)
    assert words(heard) == "go to the kitchen"


def test_pyav_is_never_loaded(tmp_path):
    whisper()
    soundfile.write(tmp_path / "clip.wav", spoken("Go to the kitchen."), RATE)
    script = """if True:
        import sys
        from adapters.speech.wav import read_audio
        from adapters.speech.whisper import WhisperRecogniser
        print(WhisperRecogniser().transcribe(read_audio(sys.argv[1]), ()).text)
        assert "av.audio" not in sys.modules
    """
    output = subprocess.check_output([sys.executable, "-c", script, tmp_path / "clip.wav"])
    assert b"kitchen" in output


def test_hotwords_put_control_words_and_names_before_aliases():
    table = Table(
        (TableObject("red cube", "cube", "red"),),
        (Place("tray", 0, 0, aliases=("bin", "stop")),),
        (Zone("mug", ()),),
    )
    assert hotwords_for(Site("", table=table)) == (*CONTROL_WORDS, "tray", "red cube", "bin", "mug")
