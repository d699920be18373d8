"""A robot's camera, for a person to look at. Nothing that moves the robot depends on it.

It has a thread and a socket of its own, and uses nothing of roslibpy, whose one thread reads the
laser and sends Stop. What it cannot avoid sharing, the network and the bridge, it spares by
asking for few pictures, and for fewer the larger they are.
"""

import asyncio
import json
import math
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from functools import partial

from PIL import Image
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.frames import CloseCode

from adapters.ros.clock import threaded_clock
from adapters.ros.connection import TIMEOUT_S
from adapters.ros.errors import MessageError
from adapters.ros.incoming import Fragments, Json
from adapters.ros.pictures import USE_COMPRESSED, read_picture
from adapters.ros.side_work import SideWork

MOST_BYTES_PER_S = 500_000
MAX_MESSAGE_BYTES = 2_000_000  # parsing one holds the GIL
_SHORTEST_INTERVAL_S, _FIRST_INTERVAL_S = 0.2, 2.0
_HEADROOM = 1.25  # so that the bridge is not told of each small change of size
_FROZEN_S = 2.0
_RETRY_S = 3.0


@dataclass(frozen=True)
class CameraView:
    picture: Image.Image | None = None  # the newest
    trouble: str = ""  # why it is not live


class _TooLargeError(Exception):
    pass


class Camera:
    """Connects in the background, and goes on trying until it is closed."""

    def __init__(self, url: str, topic: str) -> None:
        self._url, self._topic = url, topic
        self._picture: Image.Image | None = None
        self._link_trouble = "Connecting…"
        self._unreadable = ""
        self._last_data: object = None
        self._changed_at = self._frozen_at = -math.inf
        self._interval_s = _FIRST_INTERVAL_S
        self._decoding = SideWork()
        self._parts = ExitStack()
        self._clock = clock = self._parts.enter_context(threaded_clock("camera"))
        self._parts.callback(asyncio.run_coroutine_threadsafe(self._run(), clock.loop).cancel)

    @property
    def view(self) -> CameraView:
        """Safe from any thread."""
        picture, now = self._picture, self._clock()
        if trouble := self._link_trouble or self._unreadable:
            return CameraView(picture, trouble)
        if picture is None:
            return CameraView(None, f"No picture has come on {self._topic}.")
        if now > self._frozen_at:
            return CameraView(
                picture, f"Frozen: no new picture for {now - self._changed_at:.0f} s."
            )
        return CameraView(picture)

    def close(self) -> None:
        """Waits for its thread."""
        self._parts.close()

    async def _run(self) -> None:
        with suppress(_TooLargeError):
            while True:
                await self._connect_once()
                self._link_trouble = "No link to the camera. Trying again."
                await asyncio.sleep(_RETRY_S)
        self._link_trouble = f"The pictures are too large to share the link. {USE_COMPRESSED}"

    async def _connect_once(self) -> None:
        # A pong queues behind the pictures, so a link that falls behind is dropped with them.
        opening = connect(
            self._url,
            proxy=None,
            compression=None,
            open_timeout=TIMEOUT_S,
            ping_interval=1.0,
            ping_timeout=TIMEOUT_S,
            close_timeout=0,
            max_size=MAX_MESSAGE_BYTES,
        )
        try:
            async with opening as socket:
                self._link_trouble = ""
                await self._watch(socket)
        except ConnectionClosed as closed:
            if closed.sent and closed.sent.code == CloseCode.MESSAGE_TOO_BIG:
                raise _TooLargeError from None
        except (OSError, UnicodeError, WebSocketException):
            pass

    async def _watch(self, socket: ClientConnection) -> None:
        first: tuple[Json, int] | None = None
        receiving = asyncio.create_task(self._receive(socket))
        try:
            while first is None:  # the bridge silently refuses a topic that does not exist yet
                await self._subscribe(socket, _FIRST_INTERVAL_S)
                if (await asyncio.wait([receiving], timeout=_RETRY_S))[0]:
                    first = receiving.result()
        finally:
            receiving.cancel()
        message, size = first
        while True:
            if (data := message.get("data")) != self._last_data:
                self._last_data = data
                self._decoding.offer(partial(_decoded, message), self._show)
            needed_s = size / MOST_BYTES_PER_S
            wanted_s = max(_HEADROOM * needed_s, _SHORTEST_INTERVAL_S)
            if not needed_s <= self._interval_s <= 2 * wanted_s:
                await self._subscribe(socket, wanted_s)
            message, size = await self._receive(socket)

    async def _subscribe(self, socket: ClientConnection, interval_s: float) -> None:
        """Under the same id, this changes the pace. With no type, the bridge uses the topic's."""
        self._interval_s = interval_s
        frame = {"op": "subscribe", "id": "camera", "topic": self._topic}
        # With a queue, the bridge keeps the newest and encodes it off the laser's thread.
        pace = {"throttle_rate": math.ceil(1000 * interval_s), "queue_length": 1}
        await socket.send(json.dumps(frame | pace))

    async def _receive(self, socket: ClientConnection) -> tuple[Json, int]:
        """The next message, and how much it took to send."""
        fragments, size = Fragments(), 0
        while True:
            text = await socket.recv()
            if (size := size + len(text)) > MAX_MESSAGE_BYTES:
                raise _TooLargeError
            with suppress(MessageError, ValueError, LookupError, TypeError, RecursionError):
                frame = json.loads(text)
                if frame["op"] == "fragment":
                    if (whole := fragments.add(frame)) is None:
                        continue
                    frame = json.loads(whole)
                return dict(frame["msg"]), size
            size = 0

    def _show(self, decoded: Image.Image | str) -> None:
        if isinstance(decoded, str):
            self._unreadable = decoded
        else:
            self._changed_at = now = self._clock()
            self._frozen_at = now + self._interval_s + _FROZEN_S
            self._picture, self._unreadable = decoded, ""


def _decoded(message: Json) -> Image.Image | str:
    try:
        return read_picture(message)
    except MessageError as error:
        return str(error)
