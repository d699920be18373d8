"""The `sayso` command as a process."""

import signal
import subprocess
import sys

from adapters.local_socket import send
from adapters.settings import load_settings, save_settings
from tests.support.virtual_audio import eventually
from tests.support.window import QUIET

SAYSO = [sys.executable, "-m", "app"]


def test_a_second_launch_and_the_stop_command_reach_the_first(hall):
    save_settings(QUIET)
    first = subprocess.Popen([*SAYSO, "--site", hall])
    try:
        eventually(lambda: load_settings()[0].recent_sites, 120)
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
