"""Wires the agent to a runtime, with the decider that the settings choose."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, closing
from typing import TYPE_CHECKING

from adapters import extensions
from adapters.claude.models import MODELS, model_of
from adapters.settings import Settings
from core.agent.agent import Agent
from core.agent.decider import Decider
from core.agent.offline.interpreter import Interpreter
from core.agent.reflex import Reflex
from core.agent.utterance import MAX_CHARACTERS, Utterance
from core.dispatch.journal import Record

if TYPE_CHECKING:
    from app.runtime import Runtime


def decider_label(settings: Settings) -> str:
    if settings.decider == "offline":
        return "Offline interpreter"
    if settings.decider not in MODELS:
        return settings.decider
    service = "Claude on Bedrock" if settings.decider == "bedrock" else "Claude"
    return f"{service} ({model_of(settings)})"


@asynccontextmanager
async def open_agent(
    runtime: "Runtime",
    settings: Settings,
    say: Callable[[str], object] = lambda _: None,
    decider: Decider | None = None,
) -> AsyncIterator[Agent]:
    """`say` gets what is said in mid-turn. A `decider` stands in for the one in the settings."""
    from adapters.mcp.client import connect  # slow to import, so not on the UI thread

    async with AsyncExitStack() as stack:
        if decider is None and settings.decider in MODELS:
            from adapters.claude.decider import open_claude

            decider = await stack.enter_async_context(open_claude(settings))
        elif decider is None and settings.decider != "offline":
            decider = extensions.load("decider", settings.decider)()
        tools = await stack.enter_async_context(connect(runtime.mcp_server(outside=False)))
        agent = Agent(decider or Interpreter(), tools, runtime.dispatcher, runtime.journal, say)
        yield stack.enter_context(closing(agent))


def note_reflex(runtime: "Runtime", utterance: Utterance, reflex: Reflex) -> None:
    """Journal words that never reached the agent."""
    data = {"source": utterance.source, "reflex": reflex.kind}
    runtime.journal.note(Record("utterance", utterance.text[:MAX_CHARACTERS], data))
    if reflex.reply:
        runtime.journal.note(Record("reply", reflex.reply))
