"""Offers the running app's tools on standard input and output, for clients that only speak that."""

import json
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any, cast

import anyio.to_thread
import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, Tool

from adapters.local_socket import send
from adapters.mcp.server import build_server
from adapters.mcp.workplace import Workplace
from core.errors import SaysoError
from core.version import __version__


def app_address() -> dict[str, str]:
    """The running app's `url` and `token`."""
    reply = send("mcp")
    if reply is None:
        raise SaysoError("Sayso is not running. Open it, or run 'sayso serve'.")
    if not reply:
        raise SaysoError("Outside access is off. Turn it on in Sayso's window.")
    return dict(json.loads(reply))


@asynccontextmanager
async def connect(url: str, token: str) -> AsyncIterator[Client]:
    # A question may stay open for minutes. No proxy must see the token.
    http = httpx2.AsyncClient(
        headers={"Authorization": f"Bearer {token}"},
        timeout=httpx2.Timeout(5, read=None),
        trust_env=False,
    )
    async with http, Client(streamable_http_client(url, http_client=http)) as client:
        yield client


class _AnySite:
    """Stands in for a site with both robots. Tools look into their site only when called."""

    def __getattr__(self, name: str) -> "_AnySite":
        return self


class StdioBridge(MCPServer[None]):
    """Looks the app up for every call, so it outlives a restart or a change of site.

    It offers every tool whatever is open, since clients list them once, at their own start.
    """

    def __init__(self) -> None:
        self._catalogue = build_server(cast(Workplace, _AnySite()), outside=True)
        super().__init__(
            "sayso",
            title="Sayso",
            version=__version__,
            instructions=self._catalogue.instructions,
            log_level=None,
            subscriptions=False,
        )

    async def list_tools(self) -> list[Tool]:
        return await self._catalogue.list_tools()

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult:
        try:
            address = await anyio.to_thread.run_sync(app_address)
        except SaysoError as error:
            raise ToolError(str(error)) from error
        async with connect(**address) as client:
            progress = context.report_progress if context else None
            return await client.call_tool(name, arguments, progress_callback=progress)
