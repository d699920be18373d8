import hashlib
from contextlib import closing
from functools import partial

import huggingface_hub
import pytest
import soxr
from hypothesis import given
from hypothesis import strategies as st

from adapters.settings import Settings
from adapters.speech import piper_store
from adapters.speech.audio import RATE, SpeechError
from adapters.speech.narrator import Narrator, phrases, speakable
from adapters.speech.phonemes import can_pronounce, phonemes
from adapters.speech.piper_voice import shared_voice
from adapters.speech.spoken_numbers import numbers_in_words
from tests.support.model_hub import MockHub
from tests.support.virtual_audio import eventually
from tests.support.voices import as_recorded, natural_voice, require, whisper


class Loudspeaker(list):
    hushes = 0

    def play(self, sound, words, hushes):
        self.append((words, len(sound.samples) / sound.rate))


def narrated(text, **settings):
    """What was played, as words and seconds, and the last report."""
    played, reports = Loudspeaker(), []
    with closing(Narrator(Settings(**settings), played, reports.append)) as narrator:
        narrator.say(text)
        eventually(lambda: reports)
    return played, reports[-1]


@pytest.fixture
def hub(tmp_path, monkeypatch):
    monkeypatch.setenv("SAYSO_CACHE", str(tmp_path / "cache"))
    for name in (piper_store.MODEL, piper_store.CONFIG):
        (tmp_path / name).write_text("not a voice")
    with closing(MockHub(tmp_path)) as hub:
        fetch = partial(huggingface_hub.hf_hub_download, endpoint=hub.url)
        monkeypatch.setattr(huggingface_hub, "hf_hub_download", fetch)
        yield hub


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("0.25", "zero point two five"),
        ("(-3, 40)", "( minus three , forty )"),
        ("B-112", "B- one hundred twelve"),
        ("12,005", "twelve thousand five"),
        ("the 2nd and 20th", "the second and twentieth"),
        ("at 9:05", "at nine oh five"),
        ("007", "zero zero seven"),
    ],
)
def test_numbers_are_read_as_words(text, words):
    assert numbers_in_words(text) == words


def test_the_phonemes_are_british_and_every_name_gets_some():
    assert phonemes("Forward, near the other robot.") == "fˈɔːwəd, nˈiə ðɪ ˈʌðə ɹˈəʊbˌɒt."
    assert phonemes("waypoint") == "wˈeɪpˌɔɪnt"
    assert phonemes("bay A, QZ") == "bˈeɪ ˈeɪ, kjˈuː zˈiː"
    assert phonemes("Küchelo") == "kˈʊtʃɛləʊ"
    assert can_pronounce("Zoë’s café – 50% “full”")
    assert not can_pronounce("Drive to 厨房?")


@given(st.text(max_size=40) | st.text("abcdefghijklmnopqrstuvwxyzXQ' 0123456789.,", max_size=40))
def test_any_text_gives_only_symbols_that_the_voice_has(text):
    assert set(phonemes(text)) <= natural_voice()._config["phoneme_id_map"].keys()


@given(st.lists(st.sampled_from(["to", "the", "kitchen,", "0.5", "on", "cube.", "x" * 11])))
def test_phrases_lose_no_word_and_the_first_is_short(words):
    parts = list(phrases(" ".join(words)))
    assert " ".join(parts).split() == words
    assert len("".join(parts[:1])) <= 32


@pytest.mark.parametrize(
    ("text", "heard"),
    [
        ("The battery is nearly empty.", "battery is nearly empty"),
        ("Put the red cube on the blue cylinder?", "red cube on the blue cylinder"),
        ("Drive to the kitchen, 19 m?", "kitchen 19 met"),
    ],
)
def test_whisper_understands_it(text, heard, monkeypatch):
    steady = {"noise_scale": 0, "length_scale": 1, "noise_w": 0}  # or each rendering differs
    monkeypatch.setitem(natural_voice()._config, "inference", steady)
    sound = natural_voice().render(speakable(text))
    clip = as_recorded(soxr.resample(sound.samples, sound.rate, RATE), None)
    assert heard in whisper().transcribe(clip, ()).text.lower().replace(",", "")


@pytest.mark.parametrize(("voice", "sounds"), [("", 2), ("system", 1)])
def test_either_voice_follows_the_rate(voice, sounds):
    natural_voice(), require("espeak-ng")
    slow, fast = (narrated("Done. I am here.", voice=voice, speech_rate=r)[0] for r in (0.6, 1.6))
    assert len(slow) == sounds
    assert slow[-1][1] > 1.3 * fast[-1][1]


def test_another_alphabet_goes_to_the_systems_voice():
    natural_voice(), require("espeak-ng")
    assert [words for words, _ in narrated("Done. Это кухня.")[0]] == ["Done. Это кухня."]


def test_it_is_never_fetched_unasked_and_only_the_pinned_files_are_kept(hub):
    require("espeak-ng")
    played, report = narrated("I am here.")
    assert (len(played), report, hub.requests) == (1, "", [])
    with pytest.raises(SpeechError, match="is not the file that Sayso was made for"):
        piper_store.fetch_voice()
    assert piper_store.voice_folder() is None


def test_the_systems_voice_stands_in_for_damaged_files(hub, monkeypatch):
    require("espeak-ng")
    digest = hashlib.sha256(b"not a voice").hexdigest()
    monkeypatch.setattr(piper_store, "_SHA256", dict.fromkeys(piper_store._SHA256, digest))
    with pytest.raises(SpeechError, match="damaged"):
        shared_voice(piper_store.fetch_voice())
    played, report = narrated("I am here.")
    assert played[0][1] > 0.3
    assert "The system's spoke instead" in report
