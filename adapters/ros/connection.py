"""One WebSocket to rosbridge, used only on roslibpy's network thread.

It is built on roslibpy's protocol and not on its `Ros` class, which keeps whatever is sent while
offline and sends it on reconnection. A Connection never reopens, so nothing outlives it.
"""

import asyncio
import itertools
import logging
import math
import socket
import struct
import sys
import uuid
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

from roslibpy.comm import RosBridgeException
from roslibpy.comm.comm_asyncio import AsyncioRosBridgeClientFactory, AsyncioRosBridgeProtocol

from adapters.ros.errors import LinkError, MessageError
from adapters.ros.incoming import MAX_MESSAGE_CHARS, Fragments, Json, failure_text

TIMEOUT_S = 2.0
LOST = "the link to the robot was lost"
_PING_S = 0.5
# As tf2 itself subscribes. Older bridges ignore it.
_EVERY_LATCHED = {
    "history": "keep_last",
    "depth": 100,
    "reliability": "reliable",
    "durability": "transient_local",
}
_NO_LINGER = struct.pack("HH" if sys.platform == "win32" else "ii", 1, 0)
# What roslibpy raises for a frame that is not the JSON it expects.
_BAD_FRAME = (RosBridgeException, ValueError, LookupError, TypeError, AttributeError, RuntimeError)

_log = logging.getLogger(__name__)


@dataclass
class Goal:
    """A goal as far as it is known. `status` is a GoalStatus, once it has ended."""

    action: str
    connection: "Connection"
    robot_time: float = 0.0  # when it was sent, by the robot's clock
    sent_at: float = field(default_factory=lambda: asyncio.get_running_loop().time())
    delivered: bool = False  # to the bridge
    accepted: bool = False
    fed_back_at: float = math.inf
    status: int | None = None
    detail: str = ""


class _Protocol(AsyncioRosBridgeProtocol):  # type: ignore[misc]
    def onMessage(self, payload: bytes, isBinary: bool) -> None:
        self.factory.owner.receive(payload)

    def onPong(self, payload: bytes) -> None:
        self.factory.owner.answered(payload, None)

    def send_message(self, payload: bytes) -> None:
        # At once: roslibpy would leave it for later, when a Stop may have come between.
        if self.state == self.STATE_OPEN:
            self.sendMessage(payload, isBinary=False)


class _Factory(AsyncioRosBridgeClientFactory):  # type: ignore[misc]
    protocol = _Protocol
    compression = None

    def __init__(self, url: str, owner: "Connection") -> None:
        super().__init__(url, loop=asyncio.get_running_loop())
        self.owner = owner
        self.setProtocolOptions(openHandshakeTimeout=0, maxMessagePayloadSize=MAX_MESSAGE_CHARS)

    def ready(self, proto: _Protocol) -> None:
        self.owner.answered("open", None)

    def connection_lost(self, proto: _Protocol) -> None:
        self.owner.abort()


class Connection:
    def __init__(self, url: str, timeout_s: float) -> None:
        self.closed = False
        self._timeout_s = timeout_s
        self._clock = asyncio.get_running_loop().time
        self._factory = _Factory(url, self)
        self._protocol: Any = None
        self._transport: asyncio.Transport | None = None
        self._ids = itertools.count()
        self._waiting: dict[str | bytes, asyncio.Future[Any]] = {}
        self._advertised: set[str] = set()
        self._fragments = Fragments()
        self._round_trips: deque[float] = deque(maxlen=5)

    @property
    def transit_s(self) -> float:
        """How long the quickest recent frames took one way."""
        return min(self._round_trips, default=0.0) / 2

    async def open(self) -> None:
        factory = self._factory
        opened = self._expect("open")
        self._transport, self._protocol = await asyncio.get_running_loop().create_connection(
            factory, factory.host, factory.port, ssl=factory.isSecure or None
        )
        # Once closed, the system would otherwise go on trying to deliver a goal.
        self._transport.get_extra_info("socket").setsockopt(
            socket.SOL_SOCKET, socket.SO_LINGER, _NO_LINGER
        )
        self._protocol.register_message_handlers("fragment", self._join)
        await opened
        if self.closed:
            raise LinkError("what answers there is not a rosbridge")

    def abort(self) -> None:
        """Close at once, and discard what has not been delivered."""
        self.closed = True
        if self._transport:
            self._transport.abort()
        for key in list(self._waiting):
            self.answered(key, None)

    async def ping(self) -> None:
        """Returns once the bridge has received all that was sent before."""
        key, began = str(next(self._ids)).encode(), self._clock()
        await self._exchange(key, lambda: self._protocol.sendPing(key), "the robot")
        self._round_trips.append(self._clock() - began)

    async def keep_alive(self) -> None:
        """Raises once the link is dead, which TCP alone takes minutes to notice."""
        while True:
            await asyncio.wait([self._expect("closed")], timeout=_PING_S)
            await self.ping()

    def subscribe(self, topic: str, kind: str, receive: Callable[[Any], None]) -> None:
        """Subscribing again makes the bridge match the publishers' QoS afresh."""
        self.unsubscribe(topic)
        self._factory.on(topic, receive)
        frame: Json = {"op": "subscribe", "id": topic, "topic": topic, "type": kind}
        self._send(frame | {"qos": _EVERY_LATCHED} if topic.endswith("tf_static") else frame)

    def subscribes_to(self, topic: str) -> bool:
        return bool(self._factory.listeners(topic))

    def unsubscribe(self, topic: str) -> None:
        if self.subscribes_to(topic):
            self._factory.remove_all_listeners(topic)
            self._send({"op": "unsubscribe", "id": topic, "topic": topic})

    def advertise(self, topic: str, kind: str) -> None:
        """Do this well ahead: a new publisher's first messages can be lost."""
        if topic not in self._advertised:
            self._advertised.add(topic)
            self._send({"op": "advertise", "id": topic, "topic": topic, "type": kind})

    def publish(self, topic: str, message: Json) -> None:
        self._send({"op": "publish", "topic": topic, "msg": message})

    async def call(self, service: str, arguments: Json) -> Json | None:
        """The reply, or None if the bridge says that the call failed."""
        key = f"call:{next(self._ids)}"
        frame = {"op": "call_service", "id": key, "service": service, "args": arguments}

        def send() -> None:
            self._protocol.send_ros_service_request(
                frame,
                lambda reply: self.answered(key, dict(reply)),
                lambda _: self.answered(key, None),
            )

        reply: Json | None = await self._exchange(key, send, service)
        return reply

    def send_goal(self, action: str, kind: str, arguments: Json) -> Goal:
        goal = Goal(action, self)

        def fed_back(_: object) -> None:  # no frame announces acceptance, but this implies it
            goal.accepted, goal.fed_back_at = True, self._clock()

        def ended(result: Json) -> None:
            goal.status, goal.detail = result["status"].value, failure_text(result["values"])

        # The bridge keeps one table of goals for all its clients.
        frame = {"op": "send_action_goal", "id": f"goal:{uuid.uuid4().hex}", "action": action}
        frame_body = {"action_type": kind, "args": arguments, "feedback": True}
        self._protocol.send_ros_action_goal(frame | frame_body, ended, fed_back, ended)
        self.note_delivery(goal)
        return goal

    def note_delivery(self, goal: Goal) -> None:
        """Of a goal that has just been sent: a ping follows it down the same stream."""
        key = str(next(self._ids)).encode()
        self._expect(key).add_done_callback(lambda _: setattr(goal, "delivered", not self.closed))
        self._protocol.sendPing(key)

    def receive(self, payload: bytes) -> None:
        try:
            self._protocol.on_message(payload)
        except (MessageError, *_BAD_FRAME) as error:
            _log.debug("Dropped a frame from the bridge: %r", error)

    def answered(self, key: str | bytes, reply: Json | None) -> None:
        future = self._waiting.pop(key, None)
        if future and not future.done():
            future.set_result(reply)

    def _expect(self, key: str | bytes) -> asyncio.Future[Any]:
        self._waiting[key] = future = asyncio.get_running_loop().create_future()
        return future

    async def _exchange(self, key: str | bytes, send: Callable[[], None], who: str) -> Any:
        if self.closed:
            raise LinkError(LOST)
        answer = self._expect(key)
        send()
        await asyncio.wait([answer], timeout=self._timeout_s)
        if self.closed:
            raise LinkError(LOST)
        if not answer.done():
            del self._waiting[key]
            raise LinkError(f"{who} did not answer within {self._timeout_s:g} s")
        return answer.result()

    def _send(self, frame: Json) -> None:
        if not self.closed:
            self._protocol.send_ros_message(frame)

    def _join(self, fragment: Json) -> None:
        if whole := self._fragments.add(dict(fragment)):
            self._protocol.on_message(whole.encode())


@asynccontextmanager
async def connect(url: str, timeout_s: float = TIMEOUT_S) -> AsyncIterator[Connection]:
    connection = Connection(url, timeout_s)
    try:
        try:
            async with asyncio.timeout(TIMEOUT_S):
                await connection.open()
        except TimeoutError:
            raise LinkError("nothing answers there") from None
        except ConnectionRefusedError:
            raise LinkError("nothing listens on that port") from None
        except (OSError, UnicodeError) as error:
            raise LinkError(str(error)) from None
        await connection.ping()
        yield connection
    finally:
        connection.abort()
