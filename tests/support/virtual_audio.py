"""A private PulseAudio whose microphone hears its loudspeaker: the worst room there is."""

import contextlib
import os
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np

from adapters.speech.audio import RATE, SpeechError
from adapters.speech.portaudio import sound_system
from tests.support.voices import require

_RAW = ["--raw", "--format=float32le", f"--rate={RATE}", "--channels=1", "--latency-msec=40"]


class Room:
    """In real time. Where a dropped sound would change the outcome, use driven_room."""

    step_s, sleep = 0.01, staticmethod(time.sleep)

    def __init__(self, folder):
        self.folder = Path(folder)
        (self.folder / "asound.conf").write_text(
            "pcm.!default { type pulse }\nctl.!default { type pulse }\npcm.headset { type pulse }\n"
        )
        self.env = {
            "PULSE_SERVER": f"unix:{self.folder}/socket",
            "PULSE_COOKIE": f"{self.folder}/cookie",
            "ALSA_CONFIG_PATH": f"{self.folder}/asound.conf",
        }
        self._server, self._loudspeaker = None, "room"

    def plug_in(self):
        socket = self.folder / "socket"
        socket.unlink(missing_ok=True)
        private = dict.fromkeys(("HOME", "PULSE_RUNTIME_PATH", "XDG_CONFIG_HOME"), str(self.folder))
        self._server = subprocess.Popen(
            [
                *("pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no"),
                *("-L", "module-null-sink sink_name=room norewinds=1 rate=48000"),
                *("-L", f"module-native-protocol-unix socket={socket} auth-anonymous=1"),
            ],
            env={**os.environ, **private},
            stderr=subprocess.DEVNULL,
        )
        eventually(socket.exists)

    def unplug(self):
        self._server.terminate()
        self._server.wait()

    def wear_headset(self):
        """From now on the microphone hears only the person, and `overheard` only the app."""
        self._loudspeaker = "headset"
        for command in (
            "load-module module-null-sink sink_name=headset norewinds=1 rate=48000",
            "set-default-source room.monitor",
            "set-default-sink headset",
        ):
            subprocess.check_output(["pactl", *command.split()], env={**os.environ, **self.env})

    def start_playing(self, samples):
        """A person talks. Returns the process, which ends when they have finished."""
        with tempfile.TemporaryFile() as clip:
            clip.write(np.asarray(samples, "<f4").tobytes())
            clip.seek(0)
            return subprocess.Popen(
                ["paplay", "-d", "room", *_RAW], stdin=clip, env={**os.environ, **self.env}
            )

    @contextlib.contextmanager
    def overheard(self):
        """Yields a function that gives all that has sounded in the room since."""
        path = self.folder / "overheard.raw"
        with path.open("wb") as file:
            recorder = subprocess.Popen(
                ["parec", "-d", f"{self._loudspeaker}.monitor", *_RAW],
                stdout=file,
                env={**os.environ, **self.env},
            )
        try:
            eventually(lambda: path.stat().st_size)
            yield lambda: np.fromfile(path, "<f4")
        finally:
            recorder.terminate()
            recorder.wait()


def rescan():
    with contextlib.suppress(SpeechError), sound_system.use(rescan=True):
        pass


@contextlib.contextmanager
def virtual_room(monkeypatch):
    require("pulseaudio", "paplay", "parec")
    # A socket's path must be short, which pytest's folders are not.
    with tempfile.TemporaryDirectory() as folder, monkeypatch.context() as patch:
        room = Room(folder)
        for name, value in room.env.items():
            patch.setenv(name, value)
        room.plug_in()
        rescan()
        try:
            yield room
        finally:
            room.unplug()
    rescan()


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "it never came true"
        time.sleep(0.01)


def sounding_s(samples):
    """For how long, in steps of 10 ms, something can be heard."""
    steps = samples[: len(samples) // 160 * 160].reshape(-1, 160)
    return np.count_nonzero(np.abs(steps).max(axis=1, initial=0) > 0.01) / 100
