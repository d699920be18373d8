import sys
import threading
from contextlib import closing
from enum import Enum
from types import SimpleNamespace
from unittest import mock

import pytest

from adapters import global_keys
from adapters.global_keys import GlobalKeys, is_for_typing
from tests.support.desktop import virtual_desktop
from tests.support.virtual_audio import eventually


@pytest.fixture
def xdotool(monkeypatch):
    with virtual_desktop(monkeypatch) as xdotool:
        yield xdotool


class Watcher:
    def __init__(self, meanwhile=lambda: None, **keys):
        self.events, self.reports, self.threads = [], [], set()
        self.keys = GlobalKeys(
            keys,
            talk_down=lambda: self._note("down"),
            talk_up=lambda: self._note("up"),
            stop=lambda: self._note("stop"),
            report=self.reports.append,
        )
        self.asked_for = meanwhile()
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


@pytest.fixture
def listeners(monkeypatch):
    """Stand-ins, since only Windows and macOS let a listener go deaf while its thread lives."""
    made = []

    def listener(press, release):
        made.append(mock.Mock(press=press, canonical=lambda key: key))
        made[-1].is_alive.return_value = not listener.stillborn
        return made[-1]

    listener.made, listener.stillborn = made, False
    keyboard = SimpleNamespace(Key=Enum("Key", "ctrl alt shift cmd f8 f9"))
    listener.stop_key = keyboard.Key.f9
    monkeypatch.setitem(sys.modules, "pynput", SimpleNamespace(keyboard=keyboard))
    monkeypatch.setattr(global_keys, "_listener_class", lambda _: listener)
    monkeypatch.setattr(global_keys, "_CHECK_S", 0.01)
    monkeypatch.delenv("WAYLAND_DISPLAY", raising=False)
    monkeypatch.delenv("XDG_SESSION_TYPE", raising=False)
    return listener


def test_a_listener_that_may_have_gone_deaf_is_replaced(listeners, monkeypatch):
    monkeypatch.setattr(global_keys, "_RENEW_AFTER", 2)
    with closing(Watcher()) as watcher:
        eventually(lambda: listeners.made[0].stop.called)
        for listener in listeners.made[:2]:
            listener.press(listeners.stop_key)
    assert (watcher.events, watcher.reports) == (["stop"], [""])


def test_a_dead_listener_is_replaced_and_it_is_said_if_that_fails(listeners):
    with closing(Watcher()) as watcher:
        eventually(lambda: listeners.made[0].is_alive.call_count > 1)
        listeners.stillborn = True
        listeners.made[0].is_alive.return_value = False
        eventually(lambda: "the system has ended them" in watcher.reports[-1])
    assert len(listeners.made) == 2


@pytest.fixture
def portals(monkeypatch):
    pytest.importorskip("jeepney")
    from tests.support import shortcuts_portal

    with shortcuts_portal.wayland_session(monkeypatch):
        yield shortcuts_portal.Portal


def test_under_wayland_the_portal_gives_press_and_release_and_its_end_is_said(portals):
    with closing(portals()) as portal:
        watcher = Watcher(portal.answer, talk="Ctrl+PgDown")
        assert watcher.asked_for == {"talk": "CTRL+Page_Down", "stop_anywhere": "F9"}
        portal.tap("stop_anywhere")
        portal.tap("talk")
        eventually(lambda: "up" in watcher.events)
        assert (watcher.events, watcher.reports) == (["stop", "down", "up"], [""])
    eventually(lambda: "the desktop has ended them" in watcher.reports[-1])


@pytest.mark.parametrize(
    ("answer", "words"), [((1,), "did not grant them"), ((0, ["talk"]), "F9 does not work")]
)
def test_what_the_person_refuses_the_portal_is_said(portals, answer, words):
    with closing(portals()) as portal, closing(Watcher(lambda: portal.answer(*answer))) as watcher:
        assert words in watcher.reports[0]


def test_under_wayland_without_a_portal_it_offers_the_commands(portals):
    [report] = Watcher().reports
    assert "Wayland" in report
    assert "'sayso talk' and 'sayso stop'" in report
