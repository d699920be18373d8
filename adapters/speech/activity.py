"""Voice-activity detection. Given silence or noise, Whisper makes words up."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from adapters.speech.audio import RATE, Chunk, Samples
from adapters.speech.engine import faster_whisper

MARGIN_S = 0.2  # soft first and last sounds lie outside what the detector marks
_MIN_SPEECH_MS = 90
_MIN_PAUSE_MS = 100
_FRAME = RATE // 50
_LOUD_FRAMES = 6  # 0.12 s: longer than a key's click or the listening tick, shorter than a word
_LEAST_LEVEL = 0.25
_MAX_GAIN = 100.0

# Silero's model takes so many new samples at a time, after so many old ones.
_NEW, _OLD = 512, 64
FRAME_S = _NEW / RATE
_STARTS_ABOVE, _ENDS_BELOW = 0.5, 0.35


@dataclass(frozen=True, eq=False)
class Speech:
    """The part of a recording in which somebody talks."""

    samples: Samples  # from the first word to the last, with the margin, raised if quiet
    start_s: float
    pause_after_s: float
    talking_s: float  # without the pauses


def find_speech(samples: Samples) -> Speech | None:
    samples = _levelled(samples)
    spans = faster_whisper().vad.get_speech_timestamps(
        samples,
        min_speech_duration_ms=_MIN_SPEECH_MS,
        min_silence_duration_ms=_MIN_PAUSE_MS,
        speech_pad_ms=0,
    )
    if not spans:
        return None
    start, end, margin = spans[0]["start"], spans[-1]["end"], int(MARGIN_S * RATE)
    return Speech(
        np.array(samples[max(0, start - margin) : end + margin]),
        start / RATE,
        (len(samples) - end) / RATE,
        sum(span["end"] - span["start"] for span in spans) / RATE,
    )


class SpeechDetector:
    """For sound that is still arriving. faster-whisper's wrapper forgets its state at each call."""

    def __init__(self) -> None:
        self._session = faster_whisper().vad.get_vad_model().session
        self._h = self._c = np.zeros((1, 1, 128), np.float32)
        self._left: Samples = np.zeros(_OLD, np.float32)
        self._talking = False

    def frames(self, chunk: Chunk) -> Iterator[tuple[Chunk, bool]]:
        """Each frame of FRAME_S that is now complete, and whether somebody talks in it."""
        arrival, samples = chunk
        self._left = np.concatenate([self._left, samples])
        while len(self._left) >= _OLD + _NEW:
            window, self._left = self._left[: _OLD + _NEW], self._left[_NEW:]
            inputs = {"input": window[None], "h": self._h, "c": self._c}
            likelihood, self._h, self._c = self._session.run(None, inputs)
            self._talking = likelihood.item() > (_ENDS_BELOW if self._talking else _STARTS_ABOVE)
            yield (arrival - (len(self._left) - _OLD) / RATE, window[_OLD:]), self._talking


def _levelled(samples: Samples) -> Samples:
    """The detector and Whisper both lose the soft sounds of a quiet recording."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    if len(frames) < _LOUD_FRAMES:
        return samples
    level = float(np.sort(np.abs(frames).max(axis=1))[-_LOUD_FRAMES])
    return samples * np.float32(max(1.0, _LEAST_LEVEL / max(level, _LEAST_LEVEL / _MAX_GAIN)))
