"""The whole app as a process, behind another program's window, with a person who only talks."""

import contextlib
import os
import subprocess
import sys
import time

from adapters.journal.reader import JournalReader, Selection
from adapters.settings import Settings, load_settings, save_settings
from core.dispatch.question import MAX_TIME_S
from tests.support.desktop import virtual_desktop
from tests.support.virtual_audio import eventually, virtual_room
from tests.support.voices import as_recorded, require, spoken

SAYSO = [sys.executable, "-m", "app"]
PATIENCE_S = 120
_OTHER_PROGRAM = """
from PySide6.QtWidgets import QApplication, QTextEdit
application = QApplication([])
editor = QTextEdit(windowTitle="Notes")
editor.show()
application.exec()
"""


class Bystander:
    """Knows what the app did from its journal."""

    def __init__(self, xdotool, room, journal):
        self.xdotool, self.room, self._journal = xdotool, room, journal
        self._read = 0

    def entries(self):
        return self._journal.page(Selection(self._journal.run().id), 0, 10_000)

    def logged(self, words, seconds=PATIENCE_S):
        """Waits for the next entry that holds these words."""

        def found():
            time.sleep(0.1)
            return [e for e in self.entries() if e.id > self._read and words in e.text]

        try:
            eventually(found, seconds)
        except AssertionError:
            raise AssertionError([words, *(entry.text for entry in self.entries())]) from None
        entry = found()[0]
        self._read = entry.id
        return entry

    def wait_until_listened_to(self):
        """Nothing tells another process when the keys, microphone and model are all ready."""
        for _ in range(15):
            self.say("Where are you?")
            with contextlib.suppress(AssertionError):
                return self.logged("Where are you", seconds=10)
        raise AssertionError("it never listened")

    def approve(self, text):
        """Again when asked to: Sayso rightly doubts a recording in which load has left a gap."""

        def answers():
            time.sleep(0.1)
            return sum("reflex" in entry.data for entry in self.entries())

        for _ in range(5):
            before = answers()
            self.say(text)
            eventually(lambda before=before: answers() > before)
            if any(e.id > self._read and "Approved" in e.text for e in self.entries()):
                break
        self.logged("Approved (voice)", seconds=1)

    def say(self, text, voice="rms"):
        clip = as_recorded(spoken(text, voice), None)
        self.xdotool("keydown", "F8", "sleep", "0.2")
        self.room.start_playing(clip).wait()
        self.xdotool("keyup", "F8")


@contextlib.contextmanager
def _program(*command):
    with subprocess.Popen(command, env=os.environ | {"QT_QPA_PLATFORM": "xcb"}) as process:
        try:
            yield
        finally:
            process.terminate()


@contextlib.contextmanager
def app_in_the_background(monkeypatch, site, **settings):
    require("openbox", "espeak-ng")
    save_settings(Settings(confirm_time_s=MAX_TIME_S, **settings))
    with (
        virtual_room(monkeypatch) as room,
        virtual_desktop(monkeypatch) as xdotool,
        _program("openbox", "--sm-disable"),
        _program(*SAYSO, "--site", site),
    ):
        eventually(lambda: load_settings()[0].recent_sites, PATIENCE_S)
        with (
            _program(sys.executable, "-c", _OTHER_PROGRAM),
            contextlib.closing(JournalReader()) as journal,
        ):
            xdotool("search", "--sync", "--onlyvisible", "--name", "^Notes$", "windowactivate")
            yield Bystander(xdotool, room, journal)
            assert xdotool("getactivewindow", "getwindowname") == "Notes"
