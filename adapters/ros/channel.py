"""A connection that is replaced whenever it is lost."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from adapters.ros.connection import LOST, TIMEOUT_S, Connection, connect
from adapters.ros.errors import LinkError

_RETRY_S = 0.25


class Channel:
    def __init__(self, url: str, timeout_s: float = TIMEOUT_S) -> None:
        self.failure = ""  # why the last connection ended, or could not be made
        self._url, self._timeout_s = url, timeout_s
        self._connection: Connection | None = None

    @property
    def connection(self) -> Connection | None:
        connection = self._connection
        return None if connection is None or connection.closed else connection

    def require(self) -> Connection:
        if connection := self.connection:
            return connection
        raise LinkError(LOST)

    def reconnect(self) -> None:
        if connection := self.connection:
            connection.abort()

    async def run(self, serve: Callable[[Connection], Coroutine[Any, Any, None]]) -> None:
        """Keep connected for ever, and run `serve` on each new connection."""
        while True:
            try:
                async with (
                    connect(self._url, self._timeout_s) as connection,
                    asyncio.TaskGroup() as tasks,
                ):
                    self._connection, self.failure = connection, ""
                    tasks.create_task(serve(connection))
                    tasks.create_task(connection.keep_alive())
            except* LinkError as errors:
                self.failure = str(errors.exceptions[0])
            await asyncio.sleep(_RETRY_S)
