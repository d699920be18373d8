"""Turns raw events of the talk key into one beginning and one end for each utterance.

One press can arrive twice, from the window and from the system-wide listener, in either order.
A held key repeats, under load with false releases in between, and a release can be lost.
"""

import math
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, TypeAlias

from adapters.global_keys import REPEAT_GAP_S
from adapters.speech.audio import MAX_SPEECH_S

RELEASE_S = 0.1  # a release counts once no repeat follows; the last sound arrives meanwhile
_TAP_S = 0.35
_COMMAND_REPEAT_S = 0.75  # a desktop repeats a held shortcut after 0.5 s, and each start-up varies
_TWIN_S = 1.0  # how late the second report of a press may come

Source: TypeAlias = Literal["window", "system"]


class End(Enum):
    RELEASED = auto()
    CUT_SHORT = auto()  # the person may not have finished
    TOO_LONG = auto()
    ABANDONED = auto()  # it is not even transcribed


@dataclass
class _Key:
    """The key as one source reports it."""

    press: int = 0  # the latest; twins share the number
    began_at: float = -math.inf
    repeated_at: float = -math.inf
    released_at: float = -math.inf  # infinite while it is held
    unmatched: bool = False  # the other source has not reported this press


class TalkKey:
    """Safe from any thread. `begin` and `end` are called in turn, and must not block."""

    def __init__(
        self,
        begin: Callable[[], None],
        end: Callable[[End], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.toggles = False
        self.taps = False  # a tap listens on, until `pause` or the next press
        self._commanded_at = -math.inf
        self._begin, self._end, self._clock = begin, end, clock
        self._lock = threading.RLock()
        self._keys: dict[Source, _Key] = {"window": _Key(), "system": _Key()}
        self._presses = 0
        self._began_at: float | None = None
        self._held_by: int | None = None  # the press whose release ends the utterance
        self._ends_at = math.inf

    @property
    def ending(self) -> bool:
        """Released, but not for long enough to be sure."""
        return self._ends_at < math.inf

    def down(self, source: Source) -> None:
        with self._lock:
            now, key = self._clock(), self._keys[source]
            repeat = self._is_held(key, now)
            key.repeated_at, key.released_at = now, math.inf
            if not repeat:
                key.began_at = now
                if other := self._twin(source, now):
                    key.press, key.unmatched, other.unmatched = other.press, False, False
                else:
                    self._presses += 1
                    key.press, key.unmatched = self._presses, True
                    self._pressed(key.press)
            elif key.press == self._held_by and (source == "system" or not self._system_let_go()):
                self._ends_at = math.inf

    def up(self, source: Source) -> None:
        with self._lock:
            key = self._keys[source]
            if key.released_at < math.inf:
                return
            key.released_at = self._clock()
            if key.press != self._held_by or self._began_at is None:
                return
            if self.taps and key.released_at - self._began_at < _TAP_S:
                self._held_by = None
            else:
                self._ends_at = min(self._ends_at, key.released_at + RELEASE_S)

    def focus_lost(self) -> None:
        """The window will not see the release."""
        with self._lock:
            key = self._keys["window"]
            lost = key.released_at == math.inf and key.press == self._held_by
            key.released_at = -math.inf
            if lost and not (self._keys["system"].press == key.press or self.ending):
                self.finish(End.CUT_SHORT)

    def toggle(self) -> None:
        with self._lock:
            if self._began_at is None or self.ending:
                self.finish(End.RELEASED)
                self._start(None)
            else:
                self._held_by, self._ends_at = None, self._clock() + RELEASE_S

    def command(self) -> None:
        """`sayso talk`. Where a held shortcut repeats it, the utterance lasts while it does."""
        with self._lock:
            before, self._commanded_at = self._commanded_at, self._clock()
            if self._commanded_at - before >= _COMMAND_REPEAT_S:
                self.toggle()
            elif self._began_at is not None and self._held_by is None:
                self._ends_at = self._commanded_at + _COMMAND_REPEAT_S

    def pause(self) -> None:
        """The person has fallen silent, which ends an utterance that no key is held for."""
        with self._lock:
            if self._held_by is None and not self.ending:
                self.finish(End.RELEASED)

    def tick(self) -> None:
        """Call often while an utterance lasts."""
        with self._lock:
            now = self._clock()
            if now >= self._ends_at:
                self.finish(End.RELEASED)
            elif self._began_at is not None and now - self._began_at >= MAX_SPEECH_S:
                self.finish(End.TOO_LONG)

    def finish(self, how: End) -> None:
        """End the utterance now, if there is one."""
        with self._lock:
            if self._began_at is not None:
                self._began_at, self._held_by, self._ends_at = None, None, math.inf
                self._end(how)

    def _twin(self, source: Source, now: float) -> _Key | None:
        """The other source's key, if it has already reported this press."""
        other = self._keys["system" if source == "window" else "window"]
        held, recent = self._is_held(other, now), now - other.began_at < _TWIN_S
        # A window that gains the focus under a held key takes the next repeat for a press.
        refocused = source == "window" and held
        return other if refocused or (other.unmatched and (held or recent)) else None

    def _pressed(self, press: int) -> None:
        if self.toggles:
            self.toggle()
        elif self._began_at is not None and self._held_by is None and not self.ending:
            self._held_by = press  # begun by the button; the key takes over
        else:
            self.finish(End.RELEASED if self.ending else End.CUT_SHORT)
            self._start(press)

    def _start(self, held_by: int | None) -> None:
        self._began_at, self._held_by = self._clock(), held_by
        self._begin()

    def _system_let_go(self) -> bool:
        """Then any further repeats are only a busy window catching up."""
        key = self._keys["system"]
        return key.press == self._held_by and key.released_at < math.inf

    @staticmethod
    def _is_held(key: _Key, now: float) -> bool:
        if key.released_at == math.inf:
            return now - key.repeated_at < REPEAT_GAP_S
        return now - key.released_at < RELEASE_S
