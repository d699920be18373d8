import sys
import threading
from contextlib import closing

import pytest

from adapters.global_keys import GlobalKeys, is_for_typing
from tests.support.desktop import virtual_desktop
from tests.support.virtual_audio import eventually


@pytest.fixture
def xdotool(monkeypatch):
    with virtual_desktop(monkeypatch) as xdotool:
        yield xdotool


class Watcher:
    def __init__(self, **keys):
        self.events, self.reports, self.threads = [], [], set()
        self.keys = GlobalKeys(
            keys,
            talk_down=lambda: self._note("down"),
            talk_up=lambda: self._note("up"),
            stop=lambda: self._note("stop"),
            report=self.reports.append,
        )
        eventually(lambda: self.reports)

    def _note(self, event):
        self.threads.add(threading.current_thread())
        self.events.append(event)

    def settle(self, xdotool, stop_key, talk_key):
        """X confirms no start of a recording, so press a key until it is seen."""
        eventually(lambda: xdotool("key", stop_key) or self.events)
        xdotool("key", talk_key)  # keys keep their order, so none is left on its way after this
        eventually(lambda: "up" in self.events)
        self.events.clear()

    def close(self):
        self.keys.close()


def test_talk_and_stop_are_seen_off_the_main_thread_and_no_other_key_is(xdotool):
    with closing(Watcher()) as watcher:
        watcher.settle(xdotool, "F9", "F8")
        xdotool("key", "Escape", "ctrl+Return", "y", "F7")
        xdotool("keydown", "F9", "sleep", "0.9", "keyup", "F9", "key", "shift+F9", "F8")
        eventually(lambda: "up" in watcher.events)
    assert watcher.events == ["stop", "stop", "down", "up"]
    assert threading.main_thread() not in watcher.threads


def test_keys_can_be_rebound_to_a_remote_or_a_chord(xdotool):
    with closing(Watcher(talk="PgDown", stop_anywhere="Ctrl+Alt+S")) as watcher:
        watcher.settle(xdotool, "ctrl+alt+s", "Next")
        xdotool("key", "F8", "F9", "s", "ctrl+s", "ctrl+alt+s", "Next")
        eventually(lambda: "up" in watcher.events)
    assert watcher.events == ["stop", "down", "up"]


def test_typing_elsewhere_never_opens_the_microphone(xdotool):
    with closing(Watcher(talk="Space")) as watcher:
        # Between any two presses of F9 that were seen, a space was seen too.
        eventually(lambda: xdotool("key", "space", "F9") or watcher.events.count("stop") > 1)
    assert set(watcher.events) == {"stop"}
    assert "Space does not work outside this window" in watcher.reports[0]


def test_which_keys_are_for_typing():
    assert all(map(is_for_typing, ["B", ".", "+", "Shift+A", "Return"]))
    assert not any(map(is_for_typing, ["F8", "Ctrl+Space", "Ctrl++", "PgUp", ""]))


@pytest.mark.skipif(sys.platform != "linux", reason="Wayland is Linux's")
def test_under_wayland_it_offers_the_commands(monkeypatch):
    monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-of-this-test")
    [report] = Watcher().reports
    assert "Wayland" in report
    assert "'sayso talk' and 'sayso stop'" in report
