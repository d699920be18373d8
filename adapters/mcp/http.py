"""Serves the tools to other programs on this computer, over Streamable HTTP."""

import json
import os
import secrets
import socket
import threading
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

import uvicorn
from mcp.server import MCPServer
from starlette.applications import Starlette
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.routing import Mount
from starlette.types import ASGIApp, Receive, Scope, Send

from adapters.keys import get_key, set_key
from adapters.mcp.cancelling import Cancelling
from adapters.mcp.toolbox import MAX_REQUEST_BYTES
from core.errors import InputError

_HOST = "127.0.0.1"
_TOKEN_BYTES = 24


def lasting_token(renew: bool = False) -> str:
    """The same each time, so that a pasted configuration keeps working. It may block."""
    if chosen := os.environ.get("SAYSO_MCP_TOKEN"):
        return chosen
    if renew or not (token := get_key("mcp")):
        set_key("mcp", token := secrets.token_urlsafe(_TOKEN_BYTES))
    return token


class HttpServer:
    def __init__(self, server: MCPServer, port: int = 0, token: str | None = None) -> None:
        """Port 0 takes any free one. With no token, it has one that lasts as long as it does."""
        self.token = token or secrets.token_urlsafe(_TOKEN_BYTES)
        self.port = port
        config = uvicorn.Config(
            _app(server, self.token),
            log_config=None,
            access_log=False,
            proxy_headers=False,
            lifespan="on",
            ws="none",
            timeout_graceful_shutdown=1,
        )
        self._uvicorn = uvicorn.Server(config)
        self._thread: threading.Thread | None = None

    @property
    def url(self) -> str:
        return f"http://{_HOST}:{self.port}/mcp"

    @property
    def address(self) -> str:
        """What `sayso mcp` is told through the local socket."""
        return json.dumps({"url": self.url, "token": self.token})

    def client_config(self) -> str:
        """For a client that speaks HTTP, in the form that most of them read."""
        headers = {"Authorization": f"Bearer {self.token}"}
        entry = {"type": "http", "url": self.url, "headers": headers}
        return json.dumps({"mcpServers": {"sayso": entry}}, indent=2)

    def start(self) -> None:
        try:
            listener = socket.create_server((_HOST, self.port))
        except OSError as error:
            raise InputError(f"Port {self.port} cannot be used: {error.strerror}.") from error
        self.port = listener.getsockname()[1]
        self._thread = threading.Thread(
            target=self._uvicorn.run, args=([listener],), name="MCP over HTTP", daemon=True
        )
        self._thread.start()
        while self._thread.is_alive() and not self._uvicorn.started:
            time.sleep(0.005)

    def close(self) -> None:
        self._uvicorn.should_exit = True
        if self._thread:
            self._thread.join()


def _app(server: MCPServer, token: str) -> ASGIApp:
    """Replies are plain JSON, which has no room for progress. Who asks for that gets a stream."""
    # Given a loopback host, the SDK refuses foreign Host and Origin headers.
    plain, streaming = (
        server.streamable_http_app(
            stateless_http=True,
            json_response=json_response,
            max_request_body_size=MAX_REQUEST_BYTES,
            host=_HOST,
        )
        for json_response in (True, False)
    )

    def app_for(scope: Scope, request: Any) -> ASGIApp:
        match request:
            case {"params": {"name": name, "_meta": {"progressToken": _}}} if name != "stop":
                if "text/event-stream" in Headers(scope=scope).get("accept", ""):
                    return streaming
        return plain

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with plain.router.lifespan_context(app), streaming.router.lifespan_context(app):
            yield

    return _Doorkeeper(Starlette(routes=[Mount("", Cancelling(app_for))], lifespan=lifespan), token)


class _Doorkeeper:
    """Demands the token. The SDK's own check advertises OAuth."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app = app
        self._token = token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        app = self._app
        if scope["type"] == "http" and not self._admits(Headers(scope=scope)):
            app = PlainTextResponse("Wrong or missing token.", 401, {"WWW-Authenticate": "Bearer"})
        await app(scope, receive, send)

    def _admits(self, headers: Headers) -> bool:
        scheme, _, token = headers.get("authorization", "").partition(" ")
        return scheme.lower() == "bearer" and secrets.compare_digest(token.encode(), self._token)
