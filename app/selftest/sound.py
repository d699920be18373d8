"""Checks of hearing and speaking. Nothing is recorded or played."""

from contextlib import closing

import numpy as np

from adapters.site.load import load_site
from adapters.speech.audio import Sound, SpeechError
from adapters.speech.hotwords import hotwords_for
from adapters.speech.piper_store import voice_folder
from adapters.speech.piper_voice import shared_voice
from adapters.speech.portaudio import default_device, sound_system
from adapters.speech.system_voice import SystemVoice
from adapters.speech.wav import read_audio
from adapters.speech.whisper import WhisperRecogniser
from adapters.speech.whisper_store import model_folder
from app import resources
from app.selftest.expect import SkippedError, expect

_SENTENCE = "I am in the kitchen."
_SHORTEST_SENTENCE_S = 0.5
_QUIETEST_PEAK = 0.01


def hear() -> str:
    try:
        model_folder()
    except SpeechError as error:
        # An installer carries the model, so there its absence is a fault.
        expect(not resources.BUNDLED, "the speech model is missing from this installation")
        raise SkippedError(str(error)) from error
    hotwords = hotwords_for(load_site(resources.DEMO_SITE).site)
    text = WhisperRecogniser().transcribe(read_audio(resources.SPOKEN_COMMAND), hotwords).text
    expect("go to the kitchen" in text.lower(), f"'Go to the kitchen' was heard as '{text}'")
    return f"a recording was heard as '{text}'"


def speak() -> str:
    folder = voice_folder()
    expect(bool(folder) or not resources.BUNDLED, "the natural voice is missing")
    name = "the natural voice" if folder else "the system's voice"
    sound = shared_voice(folder).render(_SENTENCE) if folder else _by_the_system()
    seconds = len(sound.samples) / sound.rate
    expect(
        seconds > _SHORTEST_SENTENCE_S and np.abs(sound.samples).max() > _QUIETEST_PEAK,
        f"{name} gave only silence",
    )
    return f"{name} made {seconds:.1f} s of speech"


def _by_the_system() -> Sound:
    try:
        with closing(SystemVoice()) as voice:
            return voice.render(_SENTENCE)
    except SpeechError as error:
        raise SkippedError(f"there is no system voice: {error}") from error


def microphone() -> str:
    loaded = False
    try:
        with sound_system.use() as sounddevice:
            loaded = True
            return f"found '{default_device(sounddevice, 'input')['name']}'"
    except SpeechError as error:
        expect(loaded or not resources.BUNDLED, f"PortAudio could not be loaded: {error}")
        raise SkippedError(f"there is no microphone: {error}") from error
