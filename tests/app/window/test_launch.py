"""Starting up: the `sayso` command as a process, and what is typed before a site is open."""

import signal
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from operator import methodcaller

import pytest

from adapters.local_socket import send
from adapters.settings import save_settings, settings_path
from app.commands.window import serve_other_processes
from app.resources import DEMO_SITE
from tests.support.virtual_audio import eventually
from tests.support.window import QUIET, open_window

SAYSO = [sys.executable, "-m", "app"]


def test_a_second_launch_and_the_stop_command_reach_the_first(hall):
    save_settings(QUIET)
    size = settings_path().stat().st_size
    first = subprocess.Popen([*SAYSO, "--site", hall])
    try:
        # The open site is stored as a recent one. Windows replaces no file that is being read.
        eventually(lambda: settings_path().stat().st_size > size, 120)
        second = subprocess.run(SAYSO, capture_output=True, text=True, timeout=120, check=True)
        assert "already running" in second.stderr
        flagged = subprocess.run([*SAYSO, "--watch-only"], capture_output=True, text=True)
        assert (flagged.returncode, "--watch-only had no effect" in flagged.stderr) == (2, True)
        assert send("stop") == send("mcp") == ""
    finally:
        first.send_signal(getattr(signal, "SIGHUP", signal.SIGTERM))
        status = first.wait(60)
    assert status == 0 or sys.platform == "win32"
    exported = subprocess.check_output([*SAYSO, "export"], text=True)
    assert "Stopped by the stop command." in exported


def test_a_bad_site_on_the_command_line_is_one_message_and_status_2(tmp_path):
    done = subprocess.run([*SAYSO, "--site", tmp_path / "no.yaml"], capture_output=True, text=True)
    assert done.returncode == 2
    assert "no.yaml" in done.stderr
    assert "Traceback" not in done.stderr


def test_nothing_slow_is_imported_before_the_window_shows():
    code = "import sys, app.cli, app.commands.window; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
    assert not loaded & {"numpy", "scipy", "pyqtgraph", "mcp", "mujoco", "anthropic", "openai"}


def test_say_imports_nothing_that_a_site_with_only_a_base_does_not_use(hall):
    code = "import sys, app.cli; app.cli.main(sys.argv[1:]); print(*sys.modules)"
    words = ["say", "go to the door", "--yes", "--site", hall]
    printed = subprocess.check_output([sys.executable, "-c", code, *words], text=True)
    assert printed.startswith("I arrived at the door.")
    unused = {"PySide6", "mujoco", "roslibpy", "onnxruntime", "keyring", "scipy.optimize"}
    assert not set(printed.split()) & {*unused, "PIL.TiffImagePlugin"}


def test_the_last_command_typed_while_the_site_opens_is_asked_about(qtbot):
    def type_early(person):
        person.type("go to the desk")
        person.type("go to the kitchen")
        assert person.window.conversation.status.text() == "In a moment: go to the kitchen"

    with open_window(qtbot, DEMO_SITE, meanwhile=type_early) as person:
        person.read_question()
        assert person.snapshot.question.prompt.title == "Drive to the kitchen?"
        assert _typed(person) == ["go to the kitchen"]
        person.until(lambda: person.window.sites.current.docks.arm.view.shown)


def _stop_command(person):
    with closing(serve_other_processes(person.window)):
        assert send("stop") == ""


@pytest.mark.parametrize("stop", [methodcaller("press", "Esc"), _stop_command])
def test_a_stop_drops_a_command_that_waits_for_the_site(qtbot, hall, stop):
    def type_and_stop(person):
        person.type("go to the kitchen")
        stop(person)

    with open_window(qtbot, hall, meanwhile=type_and_stop) as person:
        assert _typed(person) == []


def test_a_command_for_a_site_that_fails_to_open_does_not_go_to_the_demo(qtbot, hall):
    hall.write_text("version: 1\nname: [")
    saved = replace(QUIET, recent_sites=(str(hall),))
    with open_window(qtbot, None, saved=saved, meanwhile=lambda p: p.type("turn left")) as person:
        assert person.window.sites.current.is_demo
        assert _typed(person) == []


def _typed(person):
    messages = person.window.conversation.transcript.messages()
    return [text for kind, text in messages if kind == "person"]
