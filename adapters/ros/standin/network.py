"""The way between laptop and robot: a TCP relay that delays bytes, or holds them back."""

import asyncio
import itertools
import random
import socket
from contextlib import closing, suppress

from adapters.ros.standin.faults import Faults

LOOPBACK = "127.0.0.1"
_POLL_S = 0.01


class Network:
    def __init__(self, faults: Faults, seed: int) -> None:
        self.bridge_port: int | None = None
        self._faults = faults
        self._random = random.Random(seed)

    async def relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Serves one connection from the laptop."""
        with suppress(OSError, EOFError, asyncio.CancelledError), closing(writer):
            if self.bridge_port is None:
                return
            # As rosbridge does. asyncio does it only for the sockets that it makes itself.
            writer.get_extra_info("socket").setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self.bridge_port)
            with closing(far_writer):
                await self._carry((reader, far_writer), (far_reader, writer))

    async def _carry(self, *ways: tuple[asyncio.StreamReader, asyncio.StreamWriter]) -> None:
        try:
            async with asyncio.TaskGroup() as tasks:
                for source, sink in ways:
                    queue: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue()
                    tasks.create_task(self._take(source, queue, source is ways[0][0]))
                    tasks.create_task(self._deliver(queue, sink))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _take(
        self, source: asyncio.StreamReader, queue: asyncio.Queue[tuple[float, bytes]], outward: bool
    ) -> None:
        faults, data = self._faults, b"."
        while data:
            try:
                data = await source.read(1 << 16)
            except ConnectionError:
                # A reset discards what the laptop still held back. An orderly close does not.
                if faults.link_cut and not faults.tunnel:
                    raise
                data = b""  # what is already in the air still lands
            if faults.cut_at_next_goal and outward and _holds_a_goal(data):
                faults.link_cut, faults.cut_at_next_goal = True, False
            delay = faults.delay_s + self._random.uniform(-faults.jitter_s, faults.jitter_s)
            queue.put_nowait((asyncio.get_running_loop().time() + delay, data))

    async def _deliver(
        self, queue: asyncio.Queue[tuple[float, bytes]], sink: asyncio.StreamWriter
    ) -> None:
        while True:
            due, data = await queue.get()
            if (wait := due - asyncio.get_running_loop().time()) > 0:
                await asyncio.sleep(wait)
            while self._faults.link_cut:
                await asyncio.sleep(_POLL_S)
            if not data:
                raise EOFError
            with suppress(ConnectionError):  # the other way may still have something to deliver
                if not sink.is_closing():
                    sink.write(data)
                    await sink.drain()


def _holds_a_goal(frame: bytes) -> bool:
    """A client masks its frames, with four bytes that follow their length."""
    start = {126: 4, 127: 10}.get(frame[1] & 0x7F, 2) if len(frame) > 1 else 0
    mask, payload = frame[start : start + 4], frame[start + 4 : start + 100]
    text = bytes(a ^ b for a, b in zip(payload, itertools.cycle(mask)))
    return b"send_action_goal" in text or (b'"publish"' in text and b"goal_pose" in text)
