"""Ends a call whose HTTP client has hung up or cancelled it, so that its question goes too.

A stateless server has no session in which the SDK could find the call that a
`notifications/cancelled` names, and the SDK heeds a hang-up only for the newest protocol.
"""

import json
from dataclasses import dataclass, field
from typing import Any

import anyio
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_CANCELLED = {"code": -32800, "message": "Request cancelled"}


@dataclass(eq=False)
class _Exchange:
    id: object = None  # once it is known to be a request that may be cancelled
    body: bytes = b""
    answered: bool = False
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)


class Cancelling:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._open: set[_Exchange] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        exchange = _Exchange()

        async def watch_for_hang_up() -> None:
            await receive()  # after the body, only the disconnect is left to come
            exchange.scope.cancel()

        async def receive_body() -> Message:
            message = await receive()
            exchange.body += message.get("body", b"")
            if not message.get("more_body") and self._take_note(exchange):
                watchers.start_soon(watch_for_hang_up)
            return message

        async def send_answer(message: Message) -> None:
            exchange.answered = True
            await send(message)

        self._open.add(exchange)
        try:
            async with anyio.create_task_group() as watchers:
                with exchange.scope:
                    await self._app(scope, receive_body, send_answer)
                watchers.cancel_scope.cancel()
        finally:
            self._open.remove(exchange)
        if not exchange.answered:
            reply = JSONResponse({"jsonrpc": "2.0", "id": exchange.id, "error": _CANCELLED})
            await reply(scope, receive, send)

    def _take_note(self, exchange: _Exchange) -> bool:
        """Whether a hang-up ends this exchange. A Stop counts even if nobody awaits its result."""
        match _parsed(exchange.body):
            case {
                "method": "notifications/cancelled",
                "params": {"requestId": str() | int() as key},
            }:
                # Clients cannot be told apart. If two use one id, ending both is the safe error.
                for other in self._open:
                    if other.id == key:
                        other.scope.cancel()
            case {"method": "tools/call", "params": {"name": "stop"}}:
                return False
            case {"id": str() | int() as key}:
                exchange.id = key
        return True


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body)
    except (ValueError, RecursionError):
        return None  # the SDK tells the client what is wrong with it
