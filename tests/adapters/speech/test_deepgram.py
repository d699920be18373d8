import numpy as np
import pytest

from adapters.settings import Settings
from adapters.speech import deepgram as deepgram_module
from adapters.speech.audio import RATE, Heard, SpeechError
from adapters.speech.deepgram import Deepgram
from adapters.speech.listener import Listener
from tests.support.deepgram import KEY
from tests.support.voices import noise, silence, spoken, whisper

CHOSEN = Settings(speech="deepgram")
FAILURES = {
    "no credit": (402, "application/json", b'{"err_code": "ASR_PAYMENT_REQUIRED"}'),
    "too many requests": (429, "application/json", b"{}"),
    "error 503": (503, "text/plain", b"Service Unavailable"),
    "holds no": (200, "text/html; charset=utf-8", b"<p>Sign in to this network</p>"),
    "in time": "hang",
}


def test_nova_gets_the_speech_and_as_many_names_as_it_takes(deepgram):
    names = ["café & bar", *(f"Büro {number}" for number in range(1000))]
    heard = Listener(CHOSEN, print).transcribe(spoken("Go to the kitchen."), names)
    assert heard == Heard("Go to the wardrobe.")
    [(_, options, _)] = deepgram.requests
    assert options["keyterm"] == names[: len(options["keyterm"])]
    assert len(options["keyterm"]) > 40
    assert options["mip_opt_out"] == ["true"]


def test_low_confidence_is_doubt(deepgram):
    deepgram.transcript, deepgram.confidence = "Yes.", 0.6
    assert Deepgram().transcribe(silence(1), ()) == Heard("Yes.", doubtful=True)


def test_nothing_is_sent_unless_it_was_chosen_and_somebody_spoke(deepgram):
    Listener(CHOSEN, print).transcribe(0.05 * noise(RATE, np.random.default_rng(0)), ())
    listener = Listener(Settings(), print)
    whisper()
    listener.transcribe(spoken("Go to the kitchen."), ())
    assert not deepgram.requests


def test_aura_gives_samples(deepgram):
    sound = Deepgram().render("Drive to the café?")
    assert len(sound.samples) / sound.rate == 0.5
    assert sound.samples.max() == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("cause", FAILURES)
def test_each_failure_is_named(deepgram, monkeypatch, cause):
    if cause == "in time":
        monkeypatch.setattr(deepgram_module, "_TIMEOUT_S", 0.1)
    deepgram.failure = FAILURES[cause]
    with pytest.raises(SpeechError, match=cause):
        Deepgram().transcribe(silence(1), ())
    with pytest.raises(SpeechError, match=cause):
        Deepgram().render("Hello.")


@pytest.mark.parametrize(
    ("key", "cause"), [("wrong", "not accept the key"), ("", "no key"), ("“wrong”", "characters")]
)
def test_the_same_speech_goes_to_the_local_engine_and_it_is_said(deepgram, monkeypatch, key, cause):
    reports = []
    listener = Listener(CHOSEN, reports.append)
    whisper()
    monkeypatch.setenv("DEEPGRAM_API_KEY", key)
    assert "kitchen" in listener.transcribe(spoken("Go to the kitchen."), ()).text
    assert cause in reports[-1]
    assert "local engine" in reports[-1]
    assert "wrong" not in reports[-1]
    monkeypatch.setenv("DEEPGRAM_API_KEY", KEY)
    assert "wardrobe" in listener.transcribe(spoken("Go to the kitchen."), ()).text
    assert reports[-1] == ""


def test_the_time_limit_is_for_the_whole_request(deepgram, monkeypatch):
    service = Deepgram()
    monkeypatch.setattr(deepgram_module, "_TIMEOUT_S", 0.2)
    deepgram.failure = "trickle"
    with pytest.raises(SpeechError, match="in time"):
        service.transcribe(silence(1), ())
