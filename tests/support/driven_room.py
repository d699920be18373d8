"""A room as in virtual_audio, but on the test's clock, so that no load can drop a sound.

It takes the place of the sounddevice module, and is the clock too. Time passes only once the
microphone's thread has read all that there is, and the loudspeaker's has written all that it can.
"""

import contextlib
import sys
import threading
from types import SimpleNamespace

import numpy as np
import soxr

from adapters.speech import microphone
from adapters.speech.audio import RATE
from tests.support.clocks import DrivenClock

_DEVICE = {"index": 0, "name": "room", "default_samplerate": 48_000, "max_input_channels": 1}
_HANG_S = 120


class _Sound:
    """What is still to be heard of it."""

    def __init__(self, samples=()):
        self.left = np.asarray(samples, np.float32)

    def take(self, count):
        taken, self.left = self.left[:count], self.left[count:]
        return np.pad(taken, (0, count - len(taken)))

    def poll(self):
        """As the process that plays it in a real room."""
        return None if len(self.left) else 0


def _mixed(sounds, count):
    return sum((sound.take(count) for sound in sounds), np.zeros(count, np.float32))


class _Stream(_Sound):
    def __init__(self, room, rate, latency, **_):
        super().__init__()
        self.latency, self._room, self._changed = latency, room, room.changed
        self._buffer = latency * rate
        self.waiting = False  # for time to pass

    def start(self):
        with self._changed:
            self._room.streams.append(self)

    def close(self):
        with self._changed:
            self._room.streams.remove(self)
            self._changed.notify_all()


class _Input(_Stream):
    @property
    def read_available(self):
        with self._changed:
            self.waiting = not len(self.left)
            self._changed.notify_all()
            return len(self.left)

    def read(self, count):
        with self._changed:
            return self.take(count)[:, None], False


class _Output(_Stream):
    def write(self, samples):
        with self._changed:
            self.left = np.concatenate([self.left, samples])
            while len(self.left) > self._buffer and not self._room.left:
                self.waiting = True
                self._changed.notify_all()
                self._changed.wait()


class DrivenRoom(DrivenClock):
    step_s = 0.05
    PortAudioError = OSError
    _initialized = False
    restarts = 0

    def __init__(self):
        super().__init__()
        self.default = SimpleNamespace(device={"input": 0, "output": 0})
        self.changed = threading.Condition()
        self.streams, self.left = [], False
        self._talkers, self._overhearers = [], []
        self._on_its_way = _Sound()  # from the loudspeaker
        self.echo = 1.0  # how much of the loudspeaker the microphone gets

    @property
    def recording(self):
        return any(isinstance(stream, _Input) for stream in list(self.streams))

    @property
    def playing(self):
        return any(isinstance(stream, _Output) for stream in list(self.streams))

    def sleep(self, seconds):
        count = round(seconds * _DEVICE["default_samplerate"])
        with self.changed:
            assert self.changed.wait_for(lambda: all(s.waiting for s in self.streams), _HANG_S)
            played = _mixed([s for s in self.streams if isinstance(s, _Output)], count)
            self._on_its_way.left = np.concatenate([self._on_its_way.left, self.echo * played])
            self._talkers = [talker for talker in self._talkers if talker.poll() is None]
            heard = _mixed([*self._talkers, self._on_its_way], count)
            for sounded in self._overhearers:
                sounded.append(heard[:: _DEVICE["default_samplerate"] // RATE])
            super().sleep(seconds)
            for stream in self.streams:
                stream.waiting = False
                if isinstance(stream, _Input):
                    stream.left = heard
            self.changed.notify_all()
            assert self.changed.wait_for(lambda: all(s.waiting for s in self.streams), _HANG_S)

    def start_playing(self, samples):
        """A person talks."""
        self._talkers.append(_Sound(soxr.resample(samples, RATE, _DEVICE["default_samplerate"])))
        return self._talkers[-1]

    @contextlib.contextmanager
    def overheard(self):
        """Yields a function that gives all that has sounded in the room since."""
        sounded = [np.zeros(0, np.float32)]
        self._overhearers.append(sounded)
        yield lambda: np.concatenate(sounded)

    def lag(self, seconds):
        """The loudspeaker plays so much later than it says."""
        self._on_its_way = _Sound(np.zeros(round(seconds * _DEVICE["default_samplerate"])))

    def unplug(self):
        self.default.device = {"input": -1, "output": -1}

    def leave(self):
        """No more time will pass, so nothing may wait for it."""
        with self.changed:
            self.left = True
            self.changed.notify_all()

    # What Sayso uses of sounddevice.

    def _initialize(self):
        assert not self.streams
        self.restarts += 1

    def query_devices(self, kind):
        return _DEVICE

    def InputStream(self, rate, **named):
        return _Input(self, rate, **named)

    def OutputStream(self, rate, **named):
        return _Output(self, rate, **named)


@contextlib.contextmanager
def driven_room(monkeypatch):
    room = DrivenRoom()
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "sounddevice", room)
        patch.setattr(microphone, "_POLL_S", 0.005)  # each step of time waits for it
        try:
            yield room
        finally:
            room.leave()
