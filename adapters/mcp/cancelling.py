"""Ends a call whose HTTP client has hung up or cancelled it, so that its question goes too.

A stateless server has no session in which the SDK could find the call that a
`notifications/cancelled` names, and the SDK heeds a hang-up only for the newest protocol.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import anyio
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from adapters.mcp.toolbox import MAX_REQUEST_BYTES

_CANCELLED = {"code": -32800, "message": "Request cancelled"}


@dataclass(eq=False)
class _Exchange:
    id: object = None  # if it is a request that may be cancelled
    last_sent: Message | None = None
    scope: anyio.CancelScope = field(default_factory=anyio.CancelScope)


class Cancelling:
    def __init__(self, app_for: Callable[[Scope, Any], ASGIApp]) -> None:
        """`app_for` chooses who answers, given the JSON in a request's body."""
        self._app_for = app_for
        self._open: set[_Exchange] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        exchange, unread = _Exchange(), [await _whole_body(receive)]
        request = _parsed(unread[0].get("body", b""))

        async def watch_for_hang_up() -> None:
            await receive()  # after the body, only the disconnect is left to come
            exchange.scope.cancel()

        async def receive_again() -> Message:
            return unread.pop() if unread else await receive()

        async def send_answer(message: Message) -> None:
            await send(message)
            exchange.last_sent = message

        self._open.add(exchange)
        try:
            async with anyio.create_task_group() as watchers:
                if self._take_note(exchange, request):
                    watchers.start_soon(watch_for_hang_up)
                with exchange.scope:
                    await self._app_for(scope, request)(scope, receive_again, send_answer)
                watchers.cancel_scope.cancel()
        finally:
            self._open.remove(exchange)
        if (last := exchange.last_sent) is None:
            reply = JSONResponse({"jsonrpc": "2.0", "id": exchange.id, "error": _CANCELLED})
            await reply(scope, receive, send)
        elif last["type"] == "http.response.start" or last.get("more_body"):
            await send({"type": "http.response.body"})

    def _take_note(self, exchange: _Exchange, request: Any) -> bool:
        """Whether a hang-up ends this exchange. A Stop counts even if nobody awaits its result."""
        match request:
            case {
                "method": "notifications/cancelled",
                "params": {"requestId": str() | int() as key},
            }:
                # Clients cannot be told apart. If two use one id, ending both is the safe error.
                for other in self._open:
                    if other.id == key:
                        other.scope.cancel()
            case {"method": "tools/call", "params": {"name": "stop"}}:
                pass
            case {"id": str() | int() as key}:
                exchange.id = key
        return exchange.id is not None


async def _whole_body(receive: Receive) -> Message:
    """As one message. It is cut short past the limit, where the SDK turns the request down."""
    message = await receive()
    while message.get("more_body") and len(message["body"]) <= MAX_REQUEST_BYTES:
        body, message = message["body"], await receive()
        message["body"] = body + message.get("body", b"")
    return message


def _parsed(body: bytes) -> Any:
    try:
        return json.loads(body) if len(body) <= MAX_REQUEST_BYTES else None
    except (ValueError, RecursionError):
        return None  # the SDK tells the client what is wrong with it
