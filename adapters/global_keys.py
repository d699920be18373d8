"""The talk and stop keys while another program is in front. Confirm is never among them.

Except under Wayland, keys are only watched, so the program in front gets them too.
Nothing about other keys is kept.
"""

import math
import os
import re
import sys
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass
from importlib import import_module
from typing import Any

from core.errors import SaysoError

# Not Esc: other programs use it all day, and each press would end the robot's work.
DEFAULT_KEYS = {"talk": "F8", "stop_anywhere": "F9"}
REPEAT_GAP_S = 1.5  # a held key repeats within this; after it, its release was lost

_CHECK_S = 1.0
# Windows removes a hook, and macOS disables an event tap, that was once slow to answer. Its
# thread lives on and pynput is not told, so the listener is replaced after so many checks.
_RENEW_AFTER = 10 if sys.platform in ("win32", "darwin") else math.inf
_DESCRIPTIONS = {"stop_anywhere": "Stop the robots", "talk": "Talk to Sayso, while held"}
_MAC_MEDIA_KEY_EVENTS = 1 << 14  # NSSystemDefined
_INSTEAD = "Give 'sayso talk' and 'sayso stop' shortcuts in your desktop's settings."
_TYPING_KEYS = {"space", "enter", "tab", "backspace"}
_QT_NAMES = {
    "pgup": "page_up",
    "pgdown": "page_down",
    "return": "enter",
    "del": "delete",
    "ins": "insert",
    "print": "print_screen",
    "capslock": "caps_lock",
    "numlock": "num_lock",
    "scrolllock": "scroll_lock",
    "control": "ctrl",
    "media play": "media_play_pause",
    "toggle media play/pause": "media_play_pause",
    "media next": "media_next",
    "media previous": "media_previous",
    "volume up": "media_volume_up",
    "volume down": "media_volume_down",
    "volume mute": "media_volume_mute",
    # On a Mac, Qt calls the Command key Ctrl and the Control key Meta.
    **({"ctrl": "cmd", "meta": "ctrl"} if sys.platform == "darwin" else {"meta": "cmd"}),
}


@dataclass
class _Binding:
    key: object
    modifiers: frozenset[object]
    pressed: Callable[[bool], None]  # told whether this is a repeat
    released: Callable[[], None]
    pressed_at: float = -math.inf


def key_names(text: str) -> list[str]:
    """pynput's names for a key as Qt writes it, modifiers first: 'Ctrl+PgUp', 'Ctrl++'."""
    parts = [part.strip().lower() for part in re.split(r"\+(?=.)", text.strip())]
    return [_QT_NAMES.get(part, part) for part in parts if part != "num"]


def is_for_typing(text: str) -> bool:
    *modifiers, key = key_names(text) or [""]
    return set(modifiers) <= {"shift"} and (len(key) == 1 or key in _TYPING_KEYS)


def _listener_class(keyboard: Any) -> Any:
    if sys.platform != "darwin":
        return keyboard.Listener
    # macOS ends the app if the keyboard's layout, or a media key's event, is read off the main
    # thread. pynput does both, and needs the layout only for typing.
    overrides = {
        "_run": import_module("pynput._util.darwin").ListenerMixin._run,
        "_EVENTS": keyboard.Listener._EVENTS & ~_MAC_MEDIA_KEY_EVENTS,
    }
    return type("Listener", (keyboard.Listener,), overrides)


class GlobalKeys:
    """Starts in the background. The callbacks run on the keyboard's own thread."""

    def __init__(
        self,
        keys: Mapping[str, str],
        *,
        talk_down: Callable[[], None],
        talk_up: Callable[[], None],
        stop: Callable[[], None],
        report: Callable[[str], None],
    ) -> None:
        self._keys = {**DEFAULT_KEYS, **keys}
        self._talk_down, self._talk_up, self._stop = talk_down, talk_up, stop
        self._report = report
        self._bindings: list[_Binding] = []
        self._modifiers: set[object] = set()
        self._held_modifiers: set[object] = set()
        self._listener: Any = None
        self._closed = threading.Event()
        self._thread = threading.Thread(target=self._run, name="system-wide keys", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closed.set()
        self._thread.join(_CHECK_S)

    def _run(self) -> None:
        if sys.platform == "linux" and (
            os.environ.get("WAYLAND_DISPLAY") or os.environ.get("XDG_SESSION_TYPE") == "wayland"
        ):
            watch, failure = self._watch_portal, "this Wayland desktop does not allow them"
        else:
            watch, failure = self._watch_keyboard, "this desktop does not allow them"
        try:
            watch()
        except SaysoError as error:
            self._unavailable(f"{error}. {_INSTEAD}")
        except Exception:  # noqa: BLE001 - the thread's top; each system fails in its own way
            self._unavailable(f"{failure}. {_INSTEAD}")

    def _watch_portal(self) -> None:
        from adapters.shortcuts_portal import ShortcutsPortal, trigger

        # The portal takes its keys away from other programs, so none may be one for typing.
        chosen = {action: self._keys[action] for action in _DESCRIPTIONS if self._keys[action]}
        wanted = {
            action: (_DESCRIPTIONS[action], trigger(key_names(text)))
            for action, text in chosen.items()
            if not is_for_typing(text)
        }
        with closing(ShortcutsPortal(self._closed.is_set)) as portal:
            bound = portal.bind(wanted)
            lacking = [text for action, text in chosen.items() if action not in bound]
            self._report(" ".join(f"{text} does not work outside this window." for text in lacking))
            for action, down in portal.events():
                if action == "talk":
                    self._talk_down() if down else self._talk_up()
                elif down:
                    self._stop()

    def _watch_keyboard(self) -> None:
        from pynput import keyboard

        self._listener = _listener_class(keyboard)(self._press, self._release)
        problems = self._bind(keyboard)
        self._listener.start()
        self._listener.wait()
        if sys.platform == "darwin" and not self._listener.IS_TRUSTED:
            self._unavailable(
                "allow Sayso under Privacy & Security, in Accessibility and Input Monitoring, "
                f"and start it again. Or: {_INSTEAD}"
            )
            return
        self._report(" ".join(problems))
        checks = 0
        while not self._closed.wait(_CHECK_S):
            alive = self._listener.is_alive()
            if not (alive or checks):
                raise SaysoError("the system has ended them")
            checks += 1
            if not alive or checks >= _RENEW_AFTER:
                self._renew(keyboard)
                checks = 0
        self._listener.stop()  # under X it ends only at the next key, so nothing waits for it

    def _renew(self, keyboard: Any) -> None:
        """The two overlap, so no press is missed. One that both see counts as a repeat."""
        old, new = self._listener, _listener_class(keyboard)(self._press, self._release)
        new.start()
        new.wait()
        self._listener = new
        old.stop()

    def _unavailable(self, why: str) -> None:
        if not self._closed.is_set():
            self._report(f"No system-wide keys: {why}")

    def _bind(self, keyboard: Any) -> list[str]:
        """Returns what could not be bound, in sentences."""
        problems = []
        names = ("ctrl", "alt", "shift", "cmd")
        self._modifiers = {self._listener.canonical(keyboard.Key[name]) for name in names}
        actions = {
            "stop_anywhere": (lambda repeat: repeat or self._stop(), lambda: None),
            "talk": (lambda _: self._talk_down(), self._talk_up),
        }
        for action, (pressed, released) in actions.items():
            if not (text := self._keys[action]):
                continue
            try:
                if action == "talk" and is_for_typing(text):
                    raise SaysoError("typing elsewhere would open the microphone")
                *modifiers, key = (self._key(keyboard, name) for name in key_names(text))
            except (SaysoError, ValueError) as error:
                problems.append(f"{text} does not work outside this window: {error}.")
            else:
                self._bindings.append(_Binding(key, frozenset(modifiers), pressed, released))
        return problems

    def _key(self, keyboard: Any, name: str) -> object:
        if len(name) == 1:
            return keyboard.KeyCode.from_char(name)
        if name not in keyboard.Key.__members__:
            raise SaysoError("the system has no name for that key")
        return self._listener.canonical(keyboard.Key[name])

    def _press(self, raw: object) -> None:
        key = self._listener.canonical(raw)
        if key in self._modifiers:
            self._held_modifiers.add(key)
        # Further modifiers do no harm: Stop must work with a finger still on Shift.
        fitting = [
            b for b in self._bindings if b.key == key and b.modifiers <= self._held_modifiers
        ]
        if fitting and not self._closed.is_set():
            binding = max(fitting, key=lambda binding: len(binding.modifiers))
            last, binding.pressed_at = binding.pressed_at, time.monotonic()
            binding.pressed(binding.pressed_at - last < REPEAT_GAP_S)

    def _release(self, raw: object) -> None:
        key = self._listener.canonical(raw)
        self._held_modifiers.discard(key)
        for binding in self._bindings:
            if binding.key == key and binding.pressed_at > -math.inf:
                binding.pressed_at = -math.inf
                binding.released()
