"""Takes utterances and gives turns. A Stop, or the person's next command, cuts a turn short."""

import asyncio
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace

from core.agent.decider import Decider, Reply, Tool, Tools
from core.agent.pointing import ReadyMade
from core.agent.turn import Outcome, Turn
from core.agent.turn_record import ToolOutcome, TurnRecord
from core.agent.turn_runner import TurnRunner
from core.agent.under_way import without_claims_of_rest
from core.agent.utterance import MAX_CHARACTERS, Utterance
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Journal, Record
from core.dispatch.results import Snapshot

_BRAKING_S = 1.5
_ABOUT_TOKENS = re.compile(r"[^.]*\b(confirm_move|tokens?)\b[^.]*\.?")


@dataclass(eq=False)
class _Work:
    stops: int
    record: TurnRecord
    task: "asyncio.Task[Reply]"


class Agent:
    """Reads the dispatcher and passes on the person's commands. It moves robots only by `tools`."""

    def __init__(
        self,
        decider: Decider,
        tools: Tools,
        dispatcher: Dispatcher,
        journal: Journal,
        say: Callable[[str], object],
    ) -> None:
        """`say` is given what the person should hear before a turn is over."""
        self._decider = decider
        self._tools = tools
        self._dispatcher = dispatcher
        self._journal = journal
        self._say = say
        self._offered: list[Tool] = []
        self._working: tuple[_Work, ...] = ()
        dispatcher.subscribe(self._see)

    def close(self) -> None:
        self._dispatcher.unsubscribe(self._see)

    async def turn(self, utterance: Utterance) -> Turn:
        """May be called while another turn is under way."""
        text = utterance.text.strip()
        if not text:
            return Turn("", "no_speech", "I heard no speech.")
        heard = text[:MAX_CHARACTERS]
        self._journal.note(Record("utterance", heard, {"source": utterance.source}))
        if len(text) > MAX_CHARACTERS:
            turn = Turn(heard, "refused", f"A command may have {MAX_CHARACTERS:,} characters.")
        else:
            turn = await self._work(replace(utterance, text=text))
        data = {key: value for key, value in vars(turn).items() if isinstance(value, int)}
        self._journal.note(Record("reply", turn.reply, {"outcome": turn.outcome, **data}))
        return turn

    async def _work(self, utterance: Utterance) -> Turn:
        self._offered = self._offered or [
            replace(tool, description=_ABOUT_TOKENS.sub("", tool.description).strip())
            for tool in await self._tools.list()
            if tool.name != "confirm_move"
        ]
        if utterance.stops != self._dispatcher.stops:
            return Turn(utterance.text, "stopped", "Stop came after that, so I did nothing.")
        self._make_way()
        record = TurnRecord(self._dispatcher.snapshot)
        call = utterance.call
        deliberation = ReadyMade(call) if call else self._decider.begin(self._offered)
        runner = TurnRunner(utterance, self._tools, record, self._tell)
        task = asyncio.create_task(runner.run(deliberation, self._offered))
        work = _Work(utterance.stops, record, task)
        self._working += (work,)
        self._cancel_if_stopped(work)
        try:
            await asyncio.wait([task])
        finally:
            task.cancel()
            self._dispatcher.await_rest(0)  # a Stop on another thread may be ending the motion
            if record.moving:
                self._dispatcher.stop("the end of the command that asked for it")
            self._working = tuple(other for other in self._working if other is not work)
        reply = self._cut_short(work) if task.cancelled() else task.result()
        outcome, said = record.settle(utterance.text, reply)
        if outcome in ("stopped", "failed", "partial") and record.outcomes:
            said = (await self._after_braking()).worded(said)
        elif not self._dispatcher.idle:
            truth = self._dispatcher.snapshot.stop_pending or "A robot is still moving."
            said = without_claims_of_rest(said, truth)
        counts = record.confirmations, record.actions
        usage = vars(deliberation.conclude(said))
        return Turn(utterance.text, outcome, said, tuple(record.decisions), *counts, **usage)

    async def _after_braking(self) -> Snapshot:
        """One reply, "stopped", is better than two, if the robot is at rest within moments."""
        with suppress(TimeoutError):
            async with asyncio.timeout(_BRAKING_S):
                while self._dispatcher.snapshot.stop_pending:
                    await asyncio.sleep(_BRAKING_S / 30)
        return self._dispatcher.snapshot

    def _make_way(self) -> None:
        """A new command ends every turn but the one whose robot is moving."""
        self._dispatcher.displace_question()
        for work in self._working:
            if not work.record.moving:
                work.task.cancel()

    def _cut_short(self, work: _Work) -> Reply:
        record = work.record
        last = record.outcomes[-1] if record.outcomes else None
        if work.stops == self._dispatcher.stops:
            record.outcomes.append(ToolOutcome("declined", "Withdrawn for a new command."))
        elif last is None:
            outcome: Outcome = "declined" if record.asking else "stopped"
            record.outcomes.append(ToolOutcome(outcome, "Stopped. Nothing moved."))
        elif last.outcome != "stopped" or last.rule:
            record.outcomes.append(ToolOutcome("stopped", "Stopped."))
        return Reply()

    def _tell(self, text: str) -> None:
        self._journal.note(Record("reply", text))
        self._say(text)

    def _see(self, snapshot: Snapshot) -> None:
        for work in self._working:
            work.record.see(snapshot)
            self._cancel_if_stopped(work)

    def _cancel_if_stopped(self, work: _Work) -> None:
        if work.stops != self._dispatcher.stops:
            work.task.get_loop().call_soon_threadsafe(work.task.cancel)
