"""The real application on a private X display, with a virtual microphone, worked by real keys."""

import contextlib
import subprocess
import sys
import tempfile
import threading
import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import pytest
from PySide6.QtCore import Qt, QTimer

from adapters.settings import save_settings
from app.commands import window as command
from core.dispatch.question import SETTLE_S
from tests.support.desktop import virtual_desktop
from tests.support.virtual_audio import eventually, virtual_room
from tests.support.voices import require

# A process of its own, so that a key's time does not depend on the application's GIL.
_KEYBOARD = """
import sys, time
from Xlib import X, XK, display
from Xlib.ext import xtest
screen = display.Display()
for line in sys.stdin:
    code = screen.keysym_to_keycode(XK.string_to_keysym(line.strip()))
    pressed = time.monotonic()
    for kind in (X.KeyPress, X.KeyRelease):
        xtest.fake_input(screen, kind, code)
    screen.sync()
    print(pressed, flush=True)
"""


@contextlib.contextmanager
def desk(settings):
    """A display with a window manager, a room with sound, and a fresh home. Yields the room."""
    require("openbox")
    with (
        tempfile.TemporaryDirectory() as home,
        pytest.MonkeyPatch.context() as patch,
        virtual_desktop(patch),
        virtual_room(patch) as room,
        subprocess.Popen(["openbox"], stderr=subprocess.DEVNULL) as manager,
    ):
        patch.setenv("SAYSO_HOME", home)
        patch.setenv("QT_QPA_PLATFORM", "xcb")
        patch.setenv("PYTHON_KEYRING_BACKEND", "keyring.backends.fail.Keyring")
        save_settings(settings)
        try:
            yield room
        finally:
            manager.terminate()


class Person:
    """Works from a thread of its own, and only reads the window's state."""

    def __init__(self, window, keyboard):
        self.window, self._keyboard = window, keyboard
        self.ticks = []  # each time that the UI thread ran the probe

    @property
    def open_site(self):
        return self.window.sites.current

    def until_open(self, after=None):
        eventually(
            lambda: self.open_site not in (None, after) and not self.window.sites.opening, 180
        )

    def xdotool(self, *words):
        subprocess.run(["xdotool", *map(str, words)], check=True)

    def press(self, *keys):
        self.xdotool("key", "--delay", 60, *keys)

    def timed_press(self, key):
        """When the key went down, on the monotonic clock."""
        print(key, file=self._keyboard.stdin, flush=True)
        return float(self._keyboard.stdout.readline())

    def write(self, text):
        self.press("ctrl+l", "ctrl+a")
        self.xdotool("type", "--delay", 5, text)
        eventually(lambda: self.window.conversation.text_box.text() == text)

    def confirm(self):
        eventually(lambda: self.window.confirm.question)
        time.sleep(SETTLE_S + 0.2)
        self.press("ctrl+Return")
        eventually(lambda: not self.window.confirm.question)

    def set_off(self, text):
        self.write(text)
        self.press("Return")
        self.confirm()
        eventually(lambda: self.open_site.dispatcher.snapshot.running)


def run_window(script, site=None, probe_ms=500, prepare=lambda window: None):
    """Runs `sayso` on this thread and `script(person)` on another. Returns what the script did."""
    results = []

    class Probed(command.MainWindow):
        def show(self):
            super().show()
            self.person = Person(self, keyboard)
            prepare(self)
            results.append(pool.submit(script, self.person))
            probe = QTimer(self, interval=probe_ms, timerType=Qt.TimerType.PreciseTimer)
            probe.timeout.connect(self.tick)
            probe.start()

        def tick(self):
            if probe_ms < 100:
                self.person.ticks.append(time.monotonic())
            if results[0].done():
                self.close()

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with (
        subprocess.Popen([sys.executable, "-c", _KEYBOARD], **pipes) as keyboard,
        ThreadPoolExecutor(1, "person") as pool,
        mock.patch.object(command, "MainWindow", Probed),
    ):
        command.run(Namespace(site=site, model=None, watch_only=False))
    return results[0].result()


@contextlib.contextmanager
def again_and_again(work):
    """Repeats `work` on another thread meanwhile."""
    done = threading.Event()

    def repeat():
        while not done.is_set():
            work()

    with ThreadPoolExecutor(1) as pool:
        repeating = pool.submit(repeat)
        try:
            yield
        finally:
            done.set()
        repeating.result()
