"""The sound system, shared by the microphone and the speaker."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from adapters.speech.audio import SpeechError

_LET_GO_S = 2.0


class _SoundSystem:
    def __init__(self) -> None:
        self._lock = threading.Condition()
        self.restart_wanted = False  # whoever only idles in `use` should leave it, and come back
        self._users = 0

    @contextmanager
    def use(self, rescan: bool = False, insist: bool = False) -> Iterator[Any]:
        """The sounddevice module, with its errors turned into SpeechError.

        PortAudio sees newly plugged devices only after a restart, which would break open
        streams. So `rescan` has no effect while somebody else is inside this block, unless
        `insist` gets them to leave it.
        """
        try:
            import sounddevice
        except Exception as error:  # its own error class is out of reach if the import fails
            raise SpeechError(str(error)) from error
        try:
            with self._lock:
                self._lock.wait_for(lambda: not self.restart_wanted)
                if insist:
                    self.restart_wanted = True
                    self._lock.wait_for(lambda: not self._users, _LET_GO_S)
                    self.restart_wanted = False
                    self._lock.notify_all()
                if rescan and not self._users:
                    if sounddevice._initialized:
                        sounddevice._terminate()
                    sounddevice._initialize()
                self._users += 1
            try:
                yield sounddevice
            finally:
                with self._lock:
                    self._users -= 1
                    self._lock.notify_all()
        except sounddevice.PortAudioError as error:
            raise SpeechError(str(error.args[0])) from error


sound_system = _SoundSystem()


def microphones(sounddevice: Any) -> dict[str, Any]:
    """Input devices by name. Windows lists each under several drivers, and not all can be read."""
    found: dict[str, Any] = {}
    for device in sounddevice.query_devices():
        readable = sys.platform != "win32" or device["hostapi"] == sounddevice.default.hostapi
        if readable and device["max_input_channels"]:
            found.setdefault(device["name"], device)
    return found


def default_device(sounddevice: Any, kind: str) -> Any:
    """`kind` is input or output."""
    if sounddevice.default.device[kind] < 0:
        raise SpeechError("none was found")
    return sounddevice.query_devices(kind=kind)
