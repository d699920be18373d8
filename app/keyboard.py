"""Lines typed at a terminal, each with the state of things when its first key was typed."""

import os
import select
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from core.agent.utterance import Utterance

if sys.platform == "win32":
    import msvcrt
else:
    import termios

_POLL_S = 0.05
_CHUNK_BYTES = 4096
_LOCAL_MODES = 3  # in what tcgetattr returns


class Keyboard:
    """It reads the descriptor: a thread blocked in sys.stdin would hold its lock at exit."""

    def __init__(self, begin: Callable[[], Utterance], heard: Callable[[Utterance], None]) -> None:
        self._begin, self._heard = begin, heard
        self._descriptor = sys.stdin.fileno()
        self._lock = threading.Lock()
        self._typed = b""
        self._begun: Utterance | None = None
        self._ended = False

    @property
    def hung_up(self) -> bool:
        return not os.isatty(self._descriptor)

    def read_until(self, done: threading.Event) -> bool:
        """False if the input ended first."""
        with suppress(OSError):
            while not self._ended:
                if done.is_set():
                    return True
                if sys.platform == "win32":
                    self._read() if msvcrt.kbhit() else done.wait(_POLL_S)
                elif select.select([self._descriptor], [], [], _POLL_S)[0]:
                    with self._lock:
                        self._read_what_waits()
        return False

    @contextmanager
    def caught_up(self) -> Iterator[None]:
        """Whatever has been typed, with Enter or not yet, began before this block."""
        with self._lock:
            if sys.platform != "win32":
                with suppress(OSError, termios.error):
                    self._read_what_waits()
                    # A terminal keeps an unfinished line to itself, except while line mode is off.
                    usual = termios.tcgetattr(self._descriptor)
                    by_key = [*usual]
                    by_key[_LOCAL_MODES] &= ~termios.ICANON
                    termios.tcsetattr(self._descriptor, termios.TCSANOW, by_key)
                    try:
                        self._read_what_waits()
                    finally:
                        termios.tcsetattr(self._descriptor, termios.TCSANOW, usual)
            yield

    def _read_what_waits(self) -> None:
        while not self._ended and select.select([self._descriptor], [], [], 0)[0]:
            self._read()

    def _read(self) -> None:
        chunk = os.read(self._descriptor, _CHUNK_BYTES)
        self._ended = not chunk
        for piece in chunk.splitlines(keepends=True):
            self._typed += piece
            self._begun = begun = self._begun or self._begin()
            if piece.endswith((b"\n", b"\r")):
                text = self._typed.decode(sys.stdin.encoding, "replace").strip()
                self._typed, self._begun = b"", None
                if text:
                    self._heard(replace(begun, text=text))
