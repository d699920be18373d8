"""Who may reach the tools over HTTP."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from adapters.mcp.http import HttpServer, lasting_token
from core.errors import InputError
from tests.support.base_rig import eventually
from tests.support.driving import approve_everything
from tests.support.mcp_clients import assistant_on

STOP = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "stop"}}


@pytest.fixture
def server(runtime):
    with closing(HttpServer(runtime.mcp_server(outside=True), token="open sesame")) as server:
        server.start()
        yield server


def post(server, body=STOP, **changes):
    headers = {
        "Authorization": "Bearer open sesame",
        "Accept": "application/json, text/event-stream",
        "Content-Type": "application/json",
        "MCP-Protocol-Version": "2025-11-25",
    }
    headers = {name: value for name, value in (headers | changes).items() if value}
    return httpx2.post(server.url, content=json.dumps(body), headers=headers, trust_env=False)


@pytest.mark.parametrize(
    ("changes", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost:6274"}, 200),
        ({"Authorization": None}, 401),
        ({"Authorization": "Bearer open"}, 401),
        ({"Authorization": "Basic open sesame"}, 401),
        ({"Authorization": "Bearer ópen".encode("latin-1")}, 401),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Host": "elsewhere.example"}, 421),
    ],
    ids=str,
)
def test_only_the_token_from_this_computer_gets_in(server, runtime, changes, status):
    assert post(server, **changes).status_code == status
    assert runtime.dispatcher.stops == (status == 200)


def test_a_request_past_the_limit(server, runtime):
    assert post(server, {**STOP, "padding": "x" * 256 * 1024}).status_code == 413
    assert not runtime.dispatcher.stops


def test_a_bare_nan_on_the_wire_gets_no_token(server):
    params = {"name": "propose_move", "arguments": {"x": float("nan"), "y": 3.0}}
    reply = post(server, {**STOP, "params": params}).json()
    assert "error" in reply or reply["result"]["isError"]


def test_a_port_that_is_taken(server, runtime):
    with pytest.raises(InputError, match=f"Port {server.port} cannot be used"):
        HttpServer(runtime.mcp_server(outside=True), server.port).start()


def test_the_token_lasts_until_it_is_renewed_or_set(monkeypatch):
    monkeypatch.delenv("SAYSO_MCP_TOKEN", raising=False)
    first = lasting_token()
    assert first == lasting_token() != lasting_token(renew=True) == lasting_token()
    monkeypatch.setenv("SAYSO_MCP_TOKEN", "chosen")
    assert lasting_token() == "chosen"


def call(name, request_id=1, **arguments):
    return {**STOP, "id": request_id, "params": {"name": name, "arguments": arguments}}


def cancellation(request_id):
    params = {"requestId": request_id}
    return {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": params}


def test_a_cancelled_confirmation_takes_its_question_with_it(server, runtime):
    dispatcher = runtime.dispatcher
    offer = post(server, call("propose_move", turn=1)).json()["result"]["structuredContent"]
    with ThreadPoolExecutor(1) as pool:
        asked = pool.submit(post, server, call("confirm_move", 7, token=offer["token"]))
        question = eventually(lambda: dispatcher.snapshot.question)
        for other in (8, "7", None, [7]):
            post(server, cancellation(other))
        assert post(server, cancellation(7), Authorization=None).status_code == 401
        assert dispatcher.snapshot.question
        assert post(server, cancellation(7)).status_code == 202
        assert asked.result().json()["error"]["message"] == "Request cancelled"
    dispatcher.answer(question.id, True, "key", question.opened_at + 1)
    assert eventually(lambda: any("went away" in e.text for e in runtime.journal.recent(5)))
    assert dispatcher.idle


def test_a_stop_counts_although_its_client_hangs_up_at_once(server, runtime):
    body = json.dumps(STOP)
    request = (
        f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n"
        "Authorization: Bearer open sesame\r\nAccept: application/json, text/event-stream\r\n"
        f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}"
    )
    for stops in range(1, 6):
        with socket.create_connection(("127.0.0.1", server.port)) as client:
            client.sendall(request.encode())
        assert eventually(lambda stops=stops: runtime.dispatcher.stops == stops)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
@pytest.mark.parametrize("ending", ["answered", "cancelled"])
def test_a_client_that_asks_for_progress_hears_of_its_open_question(
    server, runtime, monkeypatch, caplog, mode, ending
):
    monkeypatch.setattr("adapters.mcp.toolbox.PROGRESS_S", 0.02)
    http = httpx2.AsyncClient(headers={"Authorization": "Bearer open sesame"}, trust_env=False)
    client = Client(streamable_http_client(server.url, http_client=http), mode=mode)
    dispatcher = runtime.dispatcher
    with assistant_on(client) as assistant:
        token = assistant.call("propose_move", turn=1)["token"]
        asked, heard = assistant.begin_with_progress("confirm_move", token=token)
        assert eventually(lambda: heard.count("Waiting for the person") > 2)
        if ending == "answered":
            dispatcher.answer(dispatcher.snapshot.question.id, False, "key", 0.0)
            assert asked.result().structured_content["status"] == "declined"
        asked.cancel()
        assert eventually(lambda: not dispatcher.snapshot.question)
    assert not [r for r in caplog.records if r.name.startswith("uvicorn") and r.levelno >= 30]


def test_a_client_that_takes_no_stream_gets_json_although_it_asks_for_progress(server):
    request = call("get_status")
    request["params"]["_meta"] = {"progressToken": 1}
    assert post(server, request).headers["Content-Type"].startswith("text/event-stream")
    assert post(server, request, Accept="application/json").json()["result"]["structuredContent"]
    assert post(server, request, Origin="http://elsewhere.example").status_code == 403


def test_the_client_in_the_docs_drives_to_the_desk(server, runtime, monkeypatch, capsys):
    page = (Path(__file__).parents[3] / "docs/mcp.md").read_text(encoding="utf-8")
    program = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    monkeypatch.setenv("SAYSO_MCP_TOKEN", server.token)
    approve_everything(runtime.dispatcher)
    exec(program.replace("8765", str(server.port)), {})
    assert capsys.readouterr().out == "I arrived at the desk.\n"
