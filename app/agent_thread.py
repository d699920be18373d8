"""The agent and its MCP client, on a thread of their own."""

import asyncio
import logging
from typing import TYPE_CHECKING

from PySide6.QtCore import QThread, Signal

from adapters.settings import Settings
from app.assistant import decider_label, open_agent
from core.agent.agent import Agent
from core.agent.turn import Turn
from core.agent.utterance import Utterance

if TYPE_CHECKING:
    from app.runtime import Runtime

_log = logging.getLogger(__name__)


class AgentThread(QThread):
    """Every utterance gets one `replied`. Those submitted before `start` wait for it."""

    replied = Signal(Turn)
    said = Signal(str)  # in mid-turn
    thinking = Signal(bool)  # whether any turn is under way

    def __init__(self, runtime: "Runtime", settings: Settings) -> None:
        super().__init__()
        self.setObjectName("agent")
        self.label = decider_label(settings)
        self._runtime = runtime
        self._settings = settings
        self._loop = asyncio.new_event_loop()
        self._inbox: asyncio.Queue[Utterance | None] = asyncio.Queue()
        self._turns = 0

    def submit(self, utterance: Utterance) -> None:
        self._post(utterance)

    def close(self) -> None:
        """End any turn, stopping a robot that it has set moving, and wait for the thread."""
        self._post(None)
        self.wait()
        self._loop.close()

    def run(self) -> None:
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            try:
                runner.run(self._serve())
            except Exception as error:  # noqa: BLE001 (the top of this thread)
                _log.exception("The agent failed")
                runner.run(self._apologise(error))

    def _post(self, utterance: Utterance | None) -> None:
        if not self._loop.is_closed():
            self._loop.call_soon_threadsafe(self._inbox.put_nowait, utterance)

    async def _serve(self) -> None:
        async with (
            open_agent(self._runtime, self._settings, self.said.emit) as agent,
            asyncio.TaskGroup() as group,
        ):
            turns: list[asyncio.Task[None]] = []
            while utterance := await self._inbox.get():
                turns = [turn for turn in turns if not turn.done()]
                turns.append(group.create_task(self._take_turn(agent, utterance)))
            for turn in turns:
                turn.cancel()

    async def _take_turn(self, agent: Agent, utterance: Utterance) -> None:
        self._turns += 1
        self.thinking.emit(True)
        try:
            turn = await agent.turn(utterance)
        except Exception as error:  # noqa: BLE001 (a bug must not end the conversation)
            _log.exception("A turn failed")
            turn = _fault(utterance, error)
        self._turns -= 1
        self.replied.emit(turn)
        self.thinking.emit(self._turns > 0)

    async def _apologise(self, error: Exception) -> None:
        while utterance := await self._inbox.get():
            self.replied.emit(_fault(utterance, error))
            self.thinking.emit(False)


def _fault(utterance: Utterance, error: Exception) -> Turn:
    return Turn(utterance.text, "failed", f"Sayso hit an internal error: {error!r}")
