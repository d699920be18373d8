"""Wires the agent to a runtime, with the decider that the settings choose."""

from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, closing
from typing import TYPE_CHECKING

from adapters import extensions
from adapters.models.services import SERVICES, service_for, service_label
from adapters.settings import Settings
from core.agent.agent import Agent
from core.agent.decider import Decider
from core.agent.model.decider import ModelDecider
from core.agent.model.grammar_first import GrammarFirst
from core.agent.reflex import Reflex
from core.agent.utterance import MAX_CHARACTERS, Utterance
from core.dispatch.journal import Record
from core.language.interpreter import Interpreter

if TYPE_CHECKING:
    from app.runtime import Runtime


def decider_label(settings: Settings) -> str:
    if settings.decider == "offline":
        return "Offline interpreter"
    return service_label(settings) if settings.decider in SERVICES else settings.decider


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
        if decider is None and settings.decider in SERVICES:
            service = await stack.enter_async_context(aclosing(service_for(settings)))
            model = ModelDecider(service, settings.code_takes_steps)
            decider = GrammarFirst(Interpreter, model) if settings.grammar_first else model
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
