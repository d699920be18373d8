"""The SDK's own client, in the server's process or over HTTP, for tests that do not await."""

from contextlib import ExitStack, closing, contextmanager
from functools import partial

from anyio.from_thread import start_blocking_portal
from mcp import Client

from adapters.mcp.http import HttpServer
from adapters.mcp.stdio_bridge import connect


class Assistant:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def instructions(self):
        return self._client.instructions

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def begin(self, tool, **arguments):
        """A future of the whole result. Cancelling it cancels the call."""
        return self._portal.start_task_soon(self._client.call_tool, tool, arguments)

    def begin_with_progress(self, tool, **arguments):
        """The same, and a list that gathers the messages of its progress."""
        heard = []

        async def note(progress, total, message):
            heard.append(message)

        call = partial(self._client.call_tool, tool, arguments, progress_callback=note)
        return self._portal.start_task_soon(call), heard

    def call(self, tool, **arguments):
        result = self.begin(tool, **arguments).result()
        assert not result.is_error, result.content
        return result.structured_content

    def error(self, tool, **arguments):
        result = self.begin(tool, **arguments).result()
        assert result.is_error, result.structured_content
        return result.content[0].text

    def confirm(self, **move):
        return self.call("confirm_move", token=self.call("propose_move", **move)["token"])


@contextmanager
def assistant_on(connection):
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(connection) as client:
        yield Assistant(portal, client)


@contextmanager
def assistant_of(runtime, transport):
    with ExitStack() as stack:
        server = runtime.mcp_server(outside=transport == "http")
        if transport == "http":
            http = stack.enter_context(closing(HttpServer(server)))
            http.start()
        connection = connect(http.url, http.token) if transport == "http" else Client(server)
        yield stack.enter_context(assistant_on(connection))
