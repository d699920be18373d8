"""Who may reach the tools over HTTP."""

import json
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import httpx2
import pytest

from adapters.mcp.http import HttpServer
from core.errors import InputError
from tests.support.base_rig import eventually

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


def test_the_token_is_generated_unless_it_is_set(runtime, monkeypatch):
    tools = runtime.mcp_server(outside=True)
    monkeypatch.delenv("SAYSO_MCP_TOKEN", raising=False)
    assert HttpServer(tools).token != HttpServer(tools).token
    monkeypatch.setenv("SAYSO_MCP_TOKEN", "chosen")
    assert HttpServer(tools).token == "chosen"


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
