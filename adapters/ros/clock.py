"""The time that a link or a stand-in lives in: that of the event loop which carries its frames."""

import asyncio
import threading
from collections.abc import Coroutine, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import Any, TypeVar

from roslibpy.comm.comm_asyncio import AsyncioRosBridgeClientFactory

T = TypeVar("T")

_starting = threading.Lock()


class Clock:
    """Ages are read from the loop that runs the timers, so the two cannot disagree."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self.loop = loop

    def __call__(self) -> float:
        """Safe from any thread. On an ordinary loop it is `time.monotonic()`."""
        return self.loop.time()

    def run(self, work: Coroutine[Any, Any, T]) -> T:
        """Blocks until the loop has done it. Not for the loop's own thread."""
        return asyncio.run_coroutine_threadsafe(work, self.loop).result()

    def sleep(self, seconds: float) -> None:
        self.run(asyncio.sleep(seconds))


def network_clock() -> Clock:
    """Of the loop that roslibpy runs on a thread of its own."""
    with _starting:  # two first callers at once would each start a loop, or get none
        return Clock(AsyncioRosBridgeClientFactory().manager.loop)


@contextmanager
def threaded_clock(name: str) -> Iterator[Clock]:
    """Of a new loop on a new thread. Both end with the block."""
    started: Future[Clock] = Future()
    ended = asyncio.Event()

    async def live() -> None:
        started.set_result(Clock(asyncio.get_running_loop()))
        await ended.wait()

    thread = threading.Thread(target=lambda: asyncio.run(live()), name=name, daemon=True)
    thread.start()
    clock = started.result()
    try:
        yield clock
    finally:
        clock.loop.call_soon_threadsafe(ended.set)
        thread.join()
