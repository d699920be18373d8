"""Turns plain functions into MCP tools that are strict, journalled and cancellable."""

import asyncio
import inspect
import json
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeVar, get_type_hints

import anyio.to_thread
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult, TextContent, Tool, ToolAnnotations
from pydantic import BaseModel, ConfigDict, ValidationError

from adapters.mcp.flat_schema import decoded, flattened
from core.cancellation import cancelled_when
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Journal, Record
from core.dispatch.results import Caller
from core.errors import SaysoError, UnknownNameError
from core.version import __version__

STOPS_META = "sayso/stops"
MAX_REQUEST_BYTES = 256 * 1024
PROGRESS_S = 5.0
_JOURNALLED_CHARACTERS = 4000
_SECRET_ARGUMENTS = ("token", "task")

# reads: changes nothing. proposes: only issues a token. acts: can lead to motion or a saved file.
Effect = Literal["reads", "proposes", "acts", "stops"]


class Arguments(BaseModel):
    """The base of every tool's arguments."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, hide_input_in_errors=True)


@dataclass(frozen=True)
class Call:
    caller: Caller
    gone: threading.Event  # set when the client cancels or disconnects


Handler = TypeVar("Handler", bound=Callable[[Call, Any], BaseModel])


@dataclass(frozen=True)
class _Entry:
    tool: Tool
    arguments: type[Arguments]
    handler: Callable[[Call, Any], BaseModel]
    effect: Effect


class Toolbox(MCPServer[None]):
    """The MCP server. It validates for itself, as the SDK lets misspelt arguments and NaN pass."""

    def __init__(
        self, dispatcher: Dispatcher, journal: Journal, outside: bool, instructions: str
    ) -> None:
        super().__init__(
            "sayso",
            title="Sayso",
            version=__version__,
            instructions=instructions,
            log_level=None,
            subscriptions=False,
        )
        self._dispatcher = dispatcher
        self._journal = journal
        self._outside = outside
        self._entries: dict[str, _Entry] = {}

    def add(self, effect: Effect, unlisted: Sequence[str] = ()) -> Callable[[Handler], Handler]:
        """Register `def name(call: Call, arguments: SomeArguments) -> SomeModel`.

        Its docstring describes the tool. It runs on a worker thread, so it may block, and the
        text of a SaysoError that it raises reaches the client. `unlisted` arguments are of no use
        on this site, and would only lengthen a model's prompt.
        """

        def register(handler: Handler) -> Handler:
            hints = get_type_hints(handler)
            schema = flattened(hints["arguments"].model_json_schema())
            for name in unlisted:
                del schema["properties"][name]
            tool = Tool(
                name=handler.__name__,
                description=inspect.getdoc(handler),
                input_schema=schema,
                output_schema=hints["return"].model_json_schema(mode="serialization"),
                annotations=ToolAnnotations(
                    read_only_hint=effect in ("reads", "proposes"),
                    destructive_hint=effect == "acts",
                    idempotent_hint=effect in ("reads", "stops"),
                    open_world_hint=False,
                ),
            )
            self._entries[tool.name] = _Entry(tool, hints["arguments"], handler, effect)
            return handler

        return register

    async def list_tools(self) -> list[Tool]:
        return [entry.tool for entry in self._entries.values()]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[None, Any] | None = None
    ) -> CallToolResult:
        entry = self._entries.get(name)
        if entry is None:
            raise ToolError(str(UnknownNameError("tool", name[:100], self._entries)))
        call = Call(self._caller(context), threading.Event())
        if entry.effect == "stops":
            # Whatever its arguments, and never in a queue for a thread.
            result = entry.handler(call, entry.arguments())
        else:
            progress = asyncio.create_task(self._report_progress(context))
            try:
                result = await self._run(entry, call, arguments)
            finally:
                progress.cancel()
        text = result.model_dump_json(by_alias=True)
        content = TextContent(type="text", text=text)
        return CallToolResult(content=[content], structured_content=json.loads(text))

    async def _run(self, entry: _Entry, call: Call, arguments: dict[str, Any]) -> BaseModel:
        try:
            self._record(entry.tool.name, arguments)
            checked = entry.arguments.model_validate(decoded(arguments, entry.tool.input_schema))
            # The worker thread inherits this. An action is seen through, even with nobody waiting.
            with cancelled_when(lambda: entry.effect == "proposes" and call.gone.is_set()):
                return await anyio.to_thread.run_sync(
                    entry.handler, call, checked, abandon_on_cancel=True
                )
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
            known = ", ".join(entry.arguments.model_fields) or "none"
            raise ToolError(f"Bad arguments. {'; '.join(faults)}. Known: {known}.") from error
        except SaysoError as error:
            raise ToolError(str(error)) from error
        finally:
            call.gone.set()

    async def _report_progress(self, context: Context[None, Any] | None) -> None:
        """Many clients give up on a call that is silent for 60 s. A question may take 300."""
        waited_s = 0.0
        while context:
            await asyncio.sleep(PROGRESS_S)
            waited_s += PROGRESS_S
            doing = "Waiting for the person" if self._dispatcher.snapshot.question else "Working"
            await context.report_progress(waited_s, message=doing)

    def _record(self, name: str, arguments: dict[str, Any]) -> None:
        if len(json.dumps(arguments)) > MAX_REQUEST_BYTES:
            raise ToolError(f"A request may hold {MAX_REQUEST_BYTES // 1024} KB at most.")
        public = {key: value for key, value in arguments.items() if key not in _SECRET_ARGUMENTS}
        shown = json.dumps(public)[:_JOURNALLED_CHARACTERS]
        data = {"tool": name, "arguments": shown, "outside": self._outside}
        self._journal.note(Record("tool_call", f"{name} {shown[:200]}" if public else name, data))

    def _caller(self, context: Context[None, Any] | None) -> Caller:
        """A client may say that its work began earlier, before a Stop, but never later."""
        stops = self._dispatcher.stops
        meta: dict[str, Any] = dict(context.request_context.meta or {}) if context else {}
        claimed = meta.get(STOPS_META)
        return Caller(min(stops, claimed) if isinstance(claimed, int) else stops, self._outside)
