"""Slow sums, kept off the network thread so that a Stop never waits behind them."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

T = TypeVar("T")


class SideWork:
    """One job at a time. Of those that come meanwhile only the newest is done, so none piles up."""

    def __init__(self) -> None:
        self._next: tuple[Callable[[], Any], Callable[[Any], None]] | None = None
        self._task: asyncio.Task[None] | None = None

    def offer(self, job: Callable[[], T], use: Callable[[T], None]) -> None:
        """`use` gets the result, back on the network thread."""
        self._next = job, use
        if self._task is None or self._task.done():
            self._task = asyncio.create_task(self._work())

    def discard(self) -> None:
        if self._task:
            self._task.cancel()
        self._next = self._task = None

    async def finish(self) -> None:
        """Raises what a job raised."""
        task = self._task
        if task and not task.done():
            await task

    async def _work(self) -> None:
        while self._next:
            (job, use), self._next = self._next, None
            use(await asyncio.to_thread(job))
