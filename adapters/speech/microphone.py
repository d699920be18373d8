"""The microphone. By default its stream stays open, so that no first syllable is lost."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import soxr

from adapters.speech.audio import RATE, Chunk, Report, Samples, SpeechError
from adapters.speech.portaudio import default_device, microphones, sound_system

PRE_ROLL_S = 0.3  # people start to talk as they press the key, not after
_LATENCY_S = 0.1
_POLL_S = 0.02
_DEAD_AFTER_S = 2.0
_FIRST_RETRY_S = 0.5
_LAST_RETRY_S = 8.0
_METER_RANGE_DB = 60.0


class Recording:
    """Filled by the microphone's thread; readable from any other meanwhile."""

    def __init__(self, chunks: Iterable[Chunk] = ()) -> None:
        self.chunks = list(chunks)
        self.has_gaps = False
        self.began_late = False  # the device had to be opened first

    @property
    def level(self) -> float:
        """The present loudness for a meter, 0 to 1."""
        peak = max((float(np.abs(chunk).max()) for _, chunk in self.chunks[-3:]), default=0.0)
        return float(np.clip(1 + 20 * math.log10(peak + 1e-9) / _METER_RANGE_DB, 0, 1))

    @property
    def began_at(self) -> float:
        """A chunk can arrive late but never early, so the promptest one dates them all."""
        arrivals, parts = zip(*self.chunks[:], strict=True)
        return float(np.min(np.array(arrivals) - np.cumsum([len(part) for part in parts]) / RATE))

    def samples(self, since: float = -math.inf) -> Samples:
        """What was captured after the moment `since`."""
        if not self.chunks:
            return np.zeros(0, np.float32)
        samples: Samples = np.concatenate([part for _, part in self.chunks[:]])
        return samples[int(np.clip((since - self.began_at) * RATE, 0, len(samples))) :]


class Microphone:
    """Keeps trying to open the device called `name`, or else the system's default."""

    def __init__(
        self, name: str, report: Report, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.working = False
        self._on_demand = False
        self._stream_to: Callable[[Chunk | None], None] | None = None
        self._clock = clock
        self._name = name
        self._report = report
        self._lock = threading.Lock()
        self._pre_roll: deque[Chunk] = deque()
        self._recording: Recording | None = None
        self._closed = False
        self._retry = threading.Event()
        self._thread = threading.Thread(target=self._run, name="microphone", daemon=True)
        self._thread.start()

    def record(self) -> Recording:
        with self._lock:
            self._recording = Recording(self._pre_roll)
            self._recording.has_gaps = not self.working
            self._recording.began_late = not self._pre_roll and self._on_demand
            self._pre_roll.clear()
            self._retry.set()
            return self._recording

    def choose(self, name: str) -> None:
        self._name = name
        self._retry.set()

    def open_on_demand(self, on_demand: bool) -> None:
        """Close the device between recordings, once it has been found to work."""
        self._on_demand = on_demand
        self._retry.set()

    def stream_to(self, take: Callable[[Chunk | None], None] | None) -> None:
        """`take` is given all sound as it arrives, and None where some was lost."""
        self._stream_to = take
        self._retry.set()

    def stop_recording(self) -> None:
        with self._lock:
            self._recording = None

    def close(self) -> None:
        self._closed = True
        self._retry.set()
        self._thread.join(_DEAD_AFTER_S)

    def _run(self) -> None:
        pause_s, rescan = _FIRST_RETRY_S, False
        while not self._closed:
            try:
                with sound_system.use(rescan) as sounddevice:
                    self._listen(sounddevice)
                rescan = False
                self._rest()
            except SpeechError as error:
                pause_s = _FIRST_RETRY_S if self.working else min(2 * pause_s, _LAST_RETRY_S)
                why = "it was unplugged" if self.working else error
                self._lose()
                self._report(f"No microphone: {why}. You can still type.")
                self._retry.clear()
                if not self._closed:
                    self._retry.wait(pause_s)
                rescan = True

    @property
    def _unwanted(self) -> bool:
        return self.working and self._on_demand and not (self._recording or self._stream_to)

    def _rest(self) -> None:
        with self._lock:
            self._pre_roll.clear()
            unwanted, name = self._unwanted, self._name
        if not unwanted:
            self._lose()
        while self._unwanted and name == self._name and not self._closed:
            self._retry.wait()
            self._retry.clear()

    @staticmethod
    def _device(sounddevice: Any, name: str) -> Any:
        if not name:
            return default_device(sounddevice, "input")
        if device := microphones(sounddevice).get(name):
            return device
        raise SpeechError(f"'{name}' is not plugged in")

    def _listen(self, sounddevice: Any) -> None:
        name = self._name
        device = self._device(sounddevice, name)
        rate = device["default_samplerate"]
        resampler = soxr.ResampleStream(rate, RATE, 1)
        stream = sounddevice.InputStream(
            rate, device=device["index"], channels=1, dtype="float32", latency=_LATENCY_S
        )
        try:
            stream.start()
            heard_at = self._clock()
            while not (self._closed or self._unwanted) and name == self._name:
                if sound_system.restart_wanted and not self._recording:
                    return
                # Only what is there is read: on an unplugged device a longer read never returns.
                if frames := stream.read_available:
                    block, overflowed = stream.read(frames)
                    heard_at = self._clock()
                    self._keep((heard_at, resampler.resample_chunk(block[:, 0])), overflowed)
                elif self._clock() - heard_at > _DEAD_AFTER_S:
                    raise SpeechError("it has stopped sending sound")
                time.sleep(_POLL_S)
        finally:
            stream.close()

    def _keep(self, chunk: Chunk, after_gap: bool) -> None:
        if not self.working:
            self.working = True
            self._report("")
        arrival, samples = chunk
        if not len(samples):
            return
        if take := self._stream_to:
            if after_gap:
                take(None)
            take(chunk)
        with self._lock:
            if self._recording:
                self._recording.chunks.append(chunk)
                self._recording.has_gaps |= after_gap
                return
            self._pre_roll.append((arrival, samples[-int(PRE_ROLL_S * RATE) :]))
            while self._pre_roll[0][0] < arrival - PRE_ROLL_S:
                self._pre_roll.popleft()

    def _lose(self) -> None:
        if take := self._stream_to:
            take(None)
        with self._lock:
            self.working = False
            self._pre_roll.clear()
            if self._recording:
                self._recording.has_gaps = True
