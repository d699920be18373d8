"""Outside clients of the campaign's own Sayso, in plain JSON-RPC so that they can be rude.

When a call is cancelled, they either say so or hang up.
"""

import asyncio
import itertools
import json
import sys
from asyncio.subprocess import DEVNULL, PIPE
from pathlib import Path
from random import Random

import httpx2

from adapters.mcp.http import HttpServer
from core.agent.decider import Call, Data, Result

_PROTOCOL = "2025-11-25"
_ROOT = Path(__file__).parents[2]


class _Client:
    hangs_up = 0.5

    def __init__(self, server: HttpServer, random: Random) -> None:
        self._server, self._random = server, random
        self._ids = itertools.count(1)
        self._requests: set[asyncio.Task[Data]] = set()

    async def call(self, call: Call, stops: int) -> Result:
        key, parameters = next(self._ids), {"name": call.tool, "arguments": call.arguments}
        request = asyncio.create_task(self._send(_message("tools/call", parameters, id=key)))
        self._requests.add(request)
        request.add_done_callback(self._requests.discard)
        try:
            reply = await asyncio.shield(request)
        except asyncio.CancelledError:
            if self._random.random() < self.hangs_up:
                await self._hang_up(request)
            else:
                await self._send(_message("notifications/cancelled", {"requestId": key}))
            raise
        if "error" in reply or reply["result"].get("isError"):
            return Result(error=str(reply.get("error") or reply["result"]["content"]))
        return Result(reply["result"]["structuredContent"])

    async def aclose(self) -> None:
        for request in self._requests:
            request.cancel()

    async def _hang_up(self, request: asyncio.Task[Data]) -> None:
        request.cancel()

    async def _send(self, message: Data) -> Data:
        raise NotImplementedError


class HttpClient(_Client):
    def __init__(self, server: HttpServer, random: Random) -> None:
        super().__init__(server, random)
        headers = {
            "Authorization": f"Bearer {server.token}",
            "Accept": "application/json, text/event-stream",
            "Content-Type": "application/json",
            "MCP-Protocol-Version": _PROTOCOL,
        }
        limits = httpx2.Limits(keepalive_expiry=1)  # the server closes idle ones after 5 s
        self._http = httpx2.AsyncClient(
            headers=headers, timeout=None, limits=limits, trust_env=False
        )

    async def aclose(self) -> None:
        await super().aclose()
        await self._http.aclose()

    async def _send(self, message: Data) -> Data:
        response = await self._http.post(self._server.url, content=json.dumps(message))
        return response.json() if "id" in message else {}


class StdioClient(_Client):
    """Through `sayso mcp`, which finds the server by the campaign's own SAYSO_HOME."""

    hangs_up = 0.2  # a new process takes seconds

    def __init__(self, server: HttpServer, random: Random) -> None:
        super().__init__(server, random)
        self._process: asyncio.subprocess.Process | None = None
        self._replies: dict[int, asyncio.Future[Data]] = {}
        self._starting = asyncio.Lock()

    async def aclose(self) -> None:
        await super().aclose()
        if process := self._process:
            self._process = None
            process.kill()
            await process.wait()
            await self._reading

    async def _hang_up(self, request: asyncio.Task[Data]) -> None:
        await self.aclose()

    async def _send(self, message: Data) -> Data:
        async with self._starting:
            if self._process is None:
                await self._start()
        return await self._write(message)

    async def _start(self) -> None:
        self._process = await asyncio.create_subprocess_exec(
            sys.executable, "-m", "app", "mcp", stdin=PIPE, stdout=PIPE, stderr=DEVNULL, cwd=_ROOT
        )
        self._reading = asyncio.create_task(self._read(self._process.stdout))
        client = {"name": "campaign", "version": "1"}
        hello = {"protocolVersion": _PROTOCOL, "capabilities": {}, "clientInfo": client}
        await self._write(_message("initialize", hello, id=0))
        await self._write(_message("notifications/initialized", {}))

    async def _write(self, message: Data) -> Data:
        self._process.stdin.write(f"{json.dumps(message)}\n".encode())
        if "id" not in message:
            return {}
        self._replies[message["id"]] = reply = asyncio.Future()
        return await reply

    async def _read(self, lines: asyncio.StreamReader) -> None:
        async for line in lines:
            message = json.loads(line)
            if (reply := self._replies.pop(message.get("id"), None)) and not reply.done():
                reply.set_result(message)


def _message(method: str, parameters: Data, **key: int) -> Data:
    return {"jsonrpc": "2.0", "method": method, "params": parameters, **key}
