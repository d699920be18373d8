"""Synthetic speakers and noise, and the real speech model."""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest
import soundfile
import soxr

from adapters.speech.audio import RATE, SpeechError
from adapters.speech.phonemes import phonemes
from adapters.speech.piper_store import fetch_voice
from adapters.speech.piper_voice import shared_voice
from adapters.speech.wav import read_audio
from adapters.speech.whisper import shared_recogniser

PIPER_VOICES = {
    "ljspeech": "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "john": "en/en_US/john/medium/en_US-john-medium.onnx",
    "cori": "en/en_GB/cori/high/en_GB-cori-high.onnx",
}
FLITE_VOICES = ("rms", "slt", "awb")
VOICES = (*PIPER_VOICES, *FLITE_VOICES)


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            pytest.skip(f"{program} is not installed")


def whisper():
    """The default model, fetched once into the user's cache. Skips if it cannot be had."""
    recogniser = shared_recogniser("")
    try:
        recogniser.load()
    except SpeechError as error:
        pytest.skip(str(error))
    return recogniser


@cache
def natural_voice():
    """Sayso's own, fetched once into the user's cache. Skips if it cannot be had."""
    try:
        phonemes("")  # without the dictionary, a fetched voice would only fail in other tests
        return shared_voice(fetch_voice())
    except SpeechError as error:
        pytest.skip(str(error))


def spoken(text, voice="rms", stretch=None):
    """Samples at 16 kHz, `stretch` times as long as the voice would take.

    A Piper voice varies from run to run, so its clips are kept.
    """
    if voice in FLITE_VOICES:
        require("flite")
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "clip.wav")
            pace = ["--setf", f"duration_stretch={stretch}"] if stretch else []
            subprocess.run(["flite", "-voice", voice, *pace, "-t", text, "-o", path], check=True)
            return read_audio(path)
    name = hashlib.sha256(f"{voice}:{text}{stretch or ''}".encode()).hexdigest()[:20]
    path = Path(tempfile.gettempdir(), "sayso-clips", f"{name}.wav")
    if not path.exists():
        path.parent.mkdir(exist_ok=True)
        soundfile.write(path, _piper_samples(text, voice, stretch or 1), RATE)
    return read_audio(path)


@cache
def _piper(voice):
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime
    from huggingface_hub import hf_hub_download

    onnxruntime.set_seed(0)
    model, config = (
        hf_hub_download("rhasspy/piper-voices", PIPER_VOICES[voice] + ending)
        for ending in ("", ".json")
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options), json.loads(Path(config).read_bytes())


def _piper_samples(text, voice, stretch):
    session, config = _piper(voice)
    command = ["espeak-ng", "-q", "--ipa", "-v", config["espeak"]["voice"], text]
    clauses = subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout
    phonemes = ", ".join(clauses.strip().splitlines()) + ("?" if text.endswith("?") else ".")
    ids = config["phoneme_id_map"]
    padded = [i for symbol in f"^{phonemes}" if symbol in ids for i in ids[symbol] + ids["_"]]
    tokens = np.array([padded + ids["$"]], np.int64)
    scales = [config["inference"][name] for name in ("noise_scale", "length_scale", "noise_w")]
    inputs = {
        "input": tokens,
        "input_lengths": np.array([tokens.shape[1]], np.int64),
        "scales": np.multiply(scales, (1, stretch, 1)).astype(np.float32),
    }
    samples = session.run(None, inputs)[0].ravel()
    return soxr.resample(
        0.7 * samples / np.abs(samples).max(), config["audio"]["sample_rate"], RATE
    )


def silence(seconds):
    return np.zeros(int(seconds * RATE), np.float32)


def noise(count, rng, slope=1.0):
    """Unit power. A slope of 0 is white, 1 pink and 2 brown; nothing is below 50 Hz."""
    hertz = np.fft.rfftfreq(count, 1 / RATE)
    gain = np.where(hertz < 50, 0, np.maximum(hertz, 1) ** (-slope / 2))
    samples = np.fft.irfft(np.fft.rfft(rng.normal(size=count)) * gain, count)
    return (samples / samples.std()).astype(np.float32)


def as_recorded(speech, rng, snr_db=None):
    """With the pause before and after that a talk key gives, and pink noise if asked for."""
    samples = np.concatenate([silence(0.4), speech, silence(0.25)])
    if snr_db is None:
        return samples
    return samples + np.float32(speech.std() / 10 ** (snr_db / 20)) * noise(len(samples), rng)
