"""A conversation in simulation, with a person who gives every question the same answer."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass
from typing import Any

from adapters.settings import Settings
from adapters.site.load import SiteFile
from app.assistant import open_agent
from app.runtime import Runtime
from core.agent.agent import Agent
from core.agent.decider import Decider
from core.agent.reflex import handle_reflex
from core.agent.turn import Turn
from core.agent.utterance import begin_utterance
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Snapshot

_SETTLING_S = 10.0


@dataclass(frozen=True)
class Mark:
    right: bool
    wrong: bool  # it proposed or did something else, which is worse than asking
    detail: str


class Talk:
    def __init__(self, runtime: Runtime, agent: Agent, remarks: list[str]) -> None:
        self.runtime = runtime
        self.agent = agent
        self.remarks = remarks  # said in mid-turn
        self.answer: bool | None = True  # None leaves questions open
        self._events = asyncio.get_running_loop()
        runtime.dispatcher.subscribe(self._notice)

    async def say(self, text: str) -> Turn:
        dispatcher = self.runtime.dispatcher
        utterance = begin_utterance(dispatcher, "typed", text)
        if reflex := handle_reflex(utterance, dispatcher):
            return Turn(text, "answered", reflex.reply)
        turn = await self.agent.turn(utterance)
        self.runtime.loop.run_until(lambda: dispatcher.idle, _SETTLING_S)
        return turn

    def after_motion(self, seconds: float, happen: Callable[[], object]) -> None:
        """Have something happen between two ticks, once the robots have moved this much longer."""
        loop = self.runtime.loop
        due_s, tick = loop.motion_s + seconds, loop.tick

        def watch() -> None:
            tick()
            if loop.motion_s >= due_s:
                vars(loop)["tick"] = tick
                happen()

        vars(loop)["tick"] = watch

    def proposals(self) -> list[dict[str, Any]]:
        """The arguments of each propose_move since the last utterance, from the journal."""
        found: list[dict[str, Any]] = []
        for entry in self.runtime.journal.recent(1000):
            if entry.kind == "utterance":
                found = []
            elif entry.data.get("tool") == "propose_move":
                found.append(json.loads(str(entry.data["arguments"])))
        return found

    def _notice(self, snapshot: Snapshot) -> None:
        if snapshot.question and self.answer is not None:
            question, answer = snapshot.question, self.runtime.dispatcher.answer
            by = "key" if question.prompt.real else "script"  # an emulated arm counts as real
            self._events.call_soon_threadsafe(
                answer, question.id, self.answer, by, question.opened_at + 2 * SETTLE_S
            )


@asynccontextmanager
async def conversation(
    site_file: SiteFile, settings: Settings | None = None, decider: Decider | None = None
) -> AsyncIterator[Talk]:
    remarks: list[str] = []
    with closing(Runtime(site_file)) as runtime:
        async with open_agent(runtime, settings or Settings(), remarks.append, decider) as agent:
            yield Talk(runtime, agent, remarks)
