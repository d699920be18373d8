"""A clock that the test drives, for a stand-in and the links to it, over real sockets.

They share one event loop, which runs only while somebody waits for it, on that one's thread. Its
time jumps to the next timer once every byte sent has been read and acted on. So a busy machine
makes a test slower, and changes nothing in it.
"""

import asyncio
import selectors
import socket
import threading
import time
from contextlib import suppress

from adapters.ros.clock import Clock

_HANG_S = 200
_POLL_S = 0.1


def polled(condition, let_pass, seconds):
    """What the condition gave once it held, or False if the seconds passed first."""
    for _ in range(round(seconds / _POLL_S)):
        if found := condition():
            return found
        let_pass(_POLL_S)
    return False


class Lockstep(Clock):
    def __init__(self):
        super().__init__(_Loop())
        self._turn = threading.Lock()

    def run(self, work):
        with self._turn:
            return self.loop.finish(work)

    def comes_true(self, condition, seconds=15.0):
        return polled(condition, self.sleep, seconds)

    def close(self):
        async def end_all():
            while tasks := asyncio.all_tasks() - {asyncio.current_task()}:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

        self.run(end_all())
        self.loop.close()


class _End(socket.socket):
    """One end of a connection, which counts its bytes."""

    sent = received = 0
    ended = False  # it is closed, or has heard that the other end is

    def send(self, data):
        self.sent += (count := super().send(data))
        return count

    def sendmsg(self, buffers):
        self.sent += (count := super().sendmsg(buffers))
        return count

    def recv(self, most):
        self.received += len(data := super().recv(most))
        self.ended = not data
        return data

    def close(self):
        self.ended = True
        super().close()

    def awaits(self, other):
        """Whether bytes, or the news that there will be no more, are on their way here."""
        return other is None or other.sent > self.received or other.fileno() < 0


class _Selector(selectors.DefaultSelector):
    def __init__(self, on_quiet):
        super().__init__()
        self.ends = {}  # by their own address and their peer's
        self.hangs_at = 0.0  # asyncio would swallow pytest's own timeout
        self._on_quiet = on_quiet

    def select(self, timeout=None):
        assert time.monotonic() < self.hangs_at, "it never ends"
        if (events := super().select(0)) or timeout == 0:
            return events
        if self._under_way():
            events = super().select(_HANG_S)
            assert events, "what was sent never came: are both ends on this clock?"
        else:
            self._on_quiet(timeout)
        return events

    def _under_way(self):
        return any(key.events & selectors.EVENT_WRITE for key in self.get_map().values()) or any(
            not end.ended and end.awaits(self.ends.get((there, here)))
            for (here, there), end in self.ends.items()
        )


class _Loop(asyncio.SelectorEventLoop):
    def __init__(self):
        self._now, self._awaited = 1000.0, None
        self._sockets = _Selector(self._on_quiet)
        super().__init__(self._sockets)

    def time(self):
        return self._now

    def finish(self, work):
        self._awaited = self.create_task(work)
        self._sockets.hangs_at = time.monotonic() + _HANG_S
        self.run_forever()
        return self._awaited.result()

    def run_in_executor(self, executor, function, *arguments):
        """At once, since time cannot wait for another thread."""

        async def call():
            return function(*arguments)

        return self.create_task(call())

    def _on_quiet(self, next_timer_s):
        if self._awaited.done():
            self.stop()
        else:
            assert next_timer_s is not None, "it waits for something that nothing will do"
            self._now += next_timer_s

    def _make_socket_transport(self, sock, *arguments, **named):
        end = _End(sock.family, sock.type, sock.proto, sock.detach())
        end.setblocking(False)
        with suppress(OSError):  # reset already
            self._sockets.ends[end.getsockname(), end.getpeername()] = end
        return super()._make_socket_transport(end, *arguments, **named)
