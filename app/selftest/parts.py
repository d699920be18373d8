"""Checks of what the demo never loads: an installer could lack it unnoticed."""

import asyncio
import importlib
import pkgutil
from contextlib import closing

import adapters
import app
import core
from adapters.mcp.http import HttpServer
from adapters.mcp.stdio_bridge import connect
from adapters.site.load import load_site
from app.resources import DEMO_SITE
from app.runtime import Runtime
from app.selftest.expect import expect

_LOADED_LATE = (
    "anthropic.resources.messages",
    "botocore.session",
    "ctranslate2.specs",
    "openai.resources.chat.chat",
    "openai.resources.models",
)


def modules() -> str:
    names = [
        found.name
        for package in (core, adapters, app)
        for found in pkgutil.walk_packages(package.__path__, f"{package.__name__}.")
    ]
    expect(__name__ in names, "Sayso's own modules cannot be listed")
    for name in (*names, *_LOADED_LATE):
        importlib.import_module(name)
    return f"all {len(names)} load, with the libraries for the model services, Deepgram and ROS"


def mcp() -> str:
    async def ask(server: HttpServer) -> int:
        async with connect(server.url, server.token) as client:
            status = await client.call_tool("get_status", {})
            expect(not status.is_error, f"get_status failed: {status.content}")
            return len((await client.list_tools()).tools)

    with (
        closing(Runtime(load_site(DEMO_SITE))) as runtime,
        closing(HttpServer(runtime.mcp_server(outside=True))) as server,
    ):
        server.start()
        return f"a client on this computer was offered {asyncio.run(ask(server))} tools over HTTP"
