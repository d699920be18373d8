"""Plays sounds in order, and can be cut off at once from any thread."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable

import numpy as np
import soxr

from adapters.speech.audio import Report, Sound, SpeechError
from adapters.speech.portaudio import default_device, sound_system

LATE_ECHO_S = 0.75  # wireless loudspeakers lag by more than they report
_LATENCY_S = 0.08
_BLOCK_S = 0.02
_ROOM_ECHO_S = 0.05
_CLOSE_S = 2.0


class Speaker:
    def __init__(self, report: Report, clock: Callable[[], float] = time.monotonic) -> None:
        self.hushes = 0
        # The last words played without a break, and the time by which they have left the room.
        self.last_words = ""
        self.words_gone_at = -math.inf
        self._report, self._clock = report, clock
        self._changed = threading.Condition()
        self._queue: deque[tuple[Sound, str]] = deque()
        self._closed = self._playing = False
        self._thread = threading.Thread(target=self._run, name="speaker", daemon=True)
        self._thread.start()

    def play(self, sound: Sound, words: str = "", hushes: int | None = None) -> None:
        """Queue a sound, unless there was a hush since `hushes` was read. Never blocks."""
        with self._changed:
            if hushes in (None, self.hushes):
                self._queue.append((sound, words))
                self._changed.notify_all()

    def hush(self) -> None:
        with self._changed:
            self.hushes += 1
            self._queue.clear()
            self._changed.notify_all()

    def await_silence(self, hushes: int) -> None:
        """Until all that is queued has been played, or there was a hush since `hushes` was read."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._closed or self.hushes != hushes or not (self._queue or self._playing)
            )

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self.hush()
        self._thread.join(_CLOSE_S)

    def _run(self) -> None:
        failed = False
        while True:
            with self._changed:
                self._playing = False
                self._changed.notify_all()
                self._changed.wait_for(lambda: self._queue or self._closed)
                self._playing = True
                if self._closed:
                    return
                (sound, words), hushes = self._queue.popleft(), self.hushes
                if words:
                    lingering = self._clock() < self.words_gone_at + LATE_ECHO_S
                    self.last_words = f"{self.last_words} {words}" if lingering else words
                    self.words_gone_at = math.inf
            latency_s, problem = _LATENCY_S, ""
            try:
                latency_s = self._sound(sound, hushes, rescan=failed)
            except SpeechError as error:
                problem = f"No loudspeaker: {error}."
            if words:
                self.words_gone_at = self._clock() + latency_s + _ROOM_ECHO_S
            failed = bool(problem)
            self._report(problem)

    def _sound(self, sound: Sound, hushes: int, rescan: bool) -> float:
        """Play until the end or a hush. Returns the device's latency in seconds."""
        with sound_system.use(rescan) as sounddevice:
            rate = default_device(sounddevice, "output")["default_samplerate"]
            stream = sounddevice.OutputStream(rate, channels=1, dtype="float32", latency=_LATENCY_S)
            try:
                # Closing drops what is buffered, so silence pushes the sound's end out first.
                flush = int(2 * stream.latency * rate)
                samples = np.pad(soxr.resample(sound.samples, sound.rate, rate), (0, flush))
                block = int(_BLOCK_S * rate)
                stream.start()
                for start in range(0, len(samples), block):
                    if self.hushes != hushes:
                        break
                    stream.write(samples[start : start + block])
                return float(stream.latency)
            finally:
                stream.close()
