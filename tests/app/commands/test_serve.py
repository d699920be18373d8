"""`sayso serve`, reached over HTTP, through `sayso mcp`, and by `sayso stop`."""

import json
import os
import re
import signal
import sys
from contextlib import closing

import pytest
from mcp import Client, StdioServerParameters

from adapters.local_socket import LocalServer
from adapters.mcp.http import HttpServer
from adapters.mcp.stdio_bridge import connect
from app.cli import main
from tests.support.base_rig import eventually
from tests.support.floors import room
from tests.support.mcp_clients import assistant_on
from tests.support.processes import ROOT, SAYSO, sayso
from tests.support.site_files import write_site


def bridge():
    command, *arguments = SAYSO
    return Client(
        StdioServerParameters(
            command=command, args=[*arguments, "mcp"], cwd=ROOT, env=dict(os.environ)
        )
    )


@pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")
def test_the_terminal_approves_and_sayso_stop_halts(tmp_path, monkeypatch, capsys):
    """And so does the closing of the terminal. The drives are slow, so that none ends first."""
    monkeypatch.setenv("SAYSO_MCP_TOKEN", "open sesame")
    with sayso("serve", "--site", write_site(tmp_path), "--port", 0, terminal=True) as process:
        process.shows("/mcp\n")
        url = re.search(r"http://\S+", process.output)[0]
        with assistant_on(connect(url, "open sesame")) as assistant:
            token = assistant.call("propose_move", place="desk", slow=True)["token"]
            asked = assistant.begin("confirm_move", token=token)
            process.shows("Go ahead?")
            assert "From another assistant. SIMULATED base: Drive to the desk?" in process.output
            process.type("y\n")
            assert asked.result().structured_content["status"] == "started"
            assert main(["stop"]) == 0
            assert assistant.call("wait", seconds=30)["ending"]["text"] == "Stopped by sayso stop."

            token = eventually(
                lambda: assistant.call("propose_move", place="101", slow=True)["token"]
            )
            asked = assistant.begin("confirm_move", token=token)
            process.shows("Go ahead?", 2)
            process.type("y\n")
            assert asked.result().structured_content["status"] == "started"
        process.popen.send_signal(signal.SIGHUP)
        assert process.exit_status() == 0
    assert main(["export"]) == 0
    entries = json.loads(capsys.readouterr().out)["entries"]
    assert [e["text"] for e in entries if e["kind"] == "outcome"][-1] == "Stopped by closing."


def test_the_stdio_bridge_finds_the_app_and_says_when_it_has_gone(tmp_path, monkeypatch):
    monkeypatch.delenv("SAYSO_MCP_TOKEN", raising=False)
    with assistant_on(bridge()) as assistant:
        assert {"propose_move", "propose_task", "stop"} < set(assistant.tools())
        assert "only their answer starts it" in assistant.instructions()
        assert "Sayso is not running. Open it" in assistant.error("get_status")
        with sayso("serve", "--site", write_site(tmp_path), "--port", 0) as process:
            process.shows("every question will be declined")
            assert "Bearer token: set SAYSO_MCP_TOKEN" in process.output
            assert "propose_move" in assistant.error("propose_task", goals=[])
            assert "dock, desk" in assistant.error("propose_move", place="attic")
            assert assistant.confirm(place="desk")["status"] == "declined"
        assert "Sayso is not running" in assistant.error("get_status")


@pytest.mark.parametrize("word", ["stop", "talk"])
def test_with_no_app_running(word, capsys):
    assert main([word]) == 1
    assert "no running Sayso" in capsys.readouterr().err


def test_progress_and_a_cancellation_pass_through_the_stdio_bridge(base_on, monkeypatch):
    monkeypatch.setattr("adapters.mcp.toolbox.PROGRESS_S", 0.02)
    runtime = base_on(room(), approving=False)
    with (
        closing(HttpServer(runtime.mcp_server(outside=True))) as http,
        closing(LocalServer({"mcp": lambda: http.address})) as local,
        assistant_on(bridge()) as assistant,
    ):
        http.start()
        local.start()
        token = assistant.call("propose_move", turn=1)["token"]
        asked, heard = assistant.begin_with_progress("confirm_move", token=token)
        assert eventually(lambda: "Waiting for the person" in heard)
        asked.cancel()
        assert eventually(lambda: not runtime.dispatcher.snapshot.question)
