"""The loop of one turn: a decider chooses a call, code carries it through, and so on."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

from core.agent.decider import Call, Data, Deliberation, Reply, Result, Step, Tool, Tools
from core.agent.turn import Outcome
from core.agent.turn_record import ToolOutcome, TurnRecord
from core.agent.utterance import Utterance
from core.errors import SaysoError
from core.text.mood import is_question
from core.text.words import split_words

MAX_STEPS = 20  # in a row, without an action of the arm, whose task has a budget of its own
MAX_QUESTIONS = 12
MAX_REJECTIONS = 3
MAX_RESUMES = 3
CARRY_ON = "carry on"
_PATIENCE_S = (1.0, 3.0, 6.0, 10.0)  # before each look at a blocked way
_WAIT_S = 30.0
_RELATIVE_MOVES = {"forward", "turn", "resume"}
_UNSTARTED: dict[str, Outcome] = {"declined": "declined", "expired": "declined", "saved": "done"}


class _TurnOverError(Exception):
    """The person said no, or the base was stopped: the decider gets no further say."""


def _given(call: Call) -> set[str]:
    return {key for key, value in call.arguments.items() if value}


class TurnRunner:
    def __init__(
        self, utterance: Utterance, tools: Tools, record: TurnRecord, say: Callable[[str], None]
    ) -> None:
        self._utterance = utterance
        self._tools = tools
        self._record = record
        self._say = say
        self._task: str | None = None
        self._unreviewed = False  # the arm's work is done by geometry, and awaits the second check
        self._shortened = False  # the arm offered less than was asked
        self._replan: Call | None = None  # the proposal that recovery has asked for
        self._has_visited = False  # so a further trip is part of the same one
        self._steps = 0

    async def run(self, deliberation: Deliberation, offered: Sequence[Tool]) -> Reply:
        names = [tool.name for tool in offered]
        request = self._utterance.text
        try:
            reply = await self._pursue(deliberation, request, names)
            if self._only_asked(reply):
                self._say(self._record.settle(request, reply)[1])
                reply = await self._pursue(deliberation, CARRY_ON, names)
            return await self._reviewed(deliberation, reply, names)
        except _TurnOverError:
            return Reply(from_code=True)
        except SaysoError as error:
            await self._close_task()
            moved = "" if self._record.outcomes else " Nothing moved."
            return Reply(f"{error}{moved}", "cannot", from_code=True)

    def _only_asked(self, reply: Reply) -> bool:
        """The talk key halted a robot for what was only a question."""
        if not self._utterance.interrupted or self._record.outcomes or reply.kind != "answer":
            return False
        return reply.from_code or is_question(split_words(self._utterance.text))

    async def _pursue(self, deliberation: Deliberation, request: str, names: list[str]) -> Reply:
        step: Step = await deliberation.hear(request)
        while isinstance(step, Call):
            self._steps += 1
            if self._steps > MAX_STEPS:
                raise SaysoError(f"I gave up after {MAX_STEPS} steps that led nowhere.")
            if step.tool in names:
                result = await self._perform(step)
            else:
                result = Result(error=f"There is no such tool. Known: {', '.join(names)}.")
            step = await deliberation.observe(result)
        await self._close_task()
        return step

    async def _reviewed(self, deliberation: Deliberation, reply: Reply, names: list[str]) -> Reply:
        rejections = 0
        while self._unreviewed and not reply.left_out and self._all_done():
            missing = await deliberation.review(self._utterance.text, await self._final_scene())
            if missing is None:
                break
            if rejections == MAX_REJECTIONS:
                return Reply(left_out=f"A second check of the table disagrees: {missing}")
            rejections += 1
            note = f"A separate check of the final scene rejected the result: {missing}"
            reply = await self._pursue(deliberation, note, names)
        return reply

    def _all_done(self) -> bool:
        return all(each.outcome == "done" for each in self._record.outcomes)

    async def _final_scene(self) -> Data:
        return {
            "objects": (await self._ask("get_scene"))["objects"],
            "arm": (await self._ask("get_status"))["arm"],
            "places": (await self._ask("list_places"))["table_places"],
        }

    async def _perform(self, call: Call) -> Result:
        if call.remark:
            self._say(call.remark)
        if call.tool in ("propose_move", "propose_job", "propose_task"):
            return await self._propose(call)
        if call.tool == "remember":
            return await self._remember(call)
        result = await self._call(call)
        if result.data.get("moved"):
            self._record.actions += 1
            self._steps = 0
        if call.tool in ("arm_action", "finish_task") and (following := result.data.get("next")):
            self._replan = Call(following["tool"], following["arguments"])
        return result

    async def _remember(self, call: Call) -> Result:
        self._record.gated = False
        result = await self._with_question(call)
        if not result.error:
            self._not_started(result.data)
        return result

    async def _propose(self, call: Call) -> Result:
        record = self._record
        record.gated = True
        visits = call.tool == "propose_move" and not _RELATIVE_MOVES & _given(call)
        if visits and self._has_visited:
            call = replace(call, arguments={**call.arguments, "continues": True})
        result = await self._call(call)
        if result.error:
            return result
        proposal = {key: value for key, value in result.data.items() if key != "token"}
        self._unreviewed |= "goals" in _given(call)
        if proposal.get("already_done"):
            if not record.outcomes:
                record.outcomes.append(ToolOutcome("done", proposal["text"]))
            return Result({**proposal, "status": "done"})
        if not result.data["token"]:
            record.outcomes.append(ToolOutcome("refused", proposal["text"]))
            status = "busy" if proposal["verdict"] == "busy" else "refused"
            return Result({**proposal, "status": status})
        earlier = len(record.outcomes)
        answer = await self._confirm(result.data["token"])
        if answer["status"] != "started":
            return Result({**proposal, **answer})
        if call.tool != "propose_task":
            if not answer["task"]:
                self._has_visited |= visits
                ending = await self._drive(proposal["job"])
                return Result({**proposal, **answer, "text": ending.text, "ending": vars(ending)})
            if not await self._await_rest():  # the trips before the arm's task were cut short
                await self._offer_charger()
                raise _TurnOverError
        if replace(call, remark="") == self._replan and earlier and not self._shortened:
            del record.outcomes[earlier - 1]  # this task takes over the same goals
        self._task, self._replan = answer["task"], None
        self._shortened = bool(proposal.get("left_out"))
        return Result({**proposal, **answer})

    async def _confirm(self, token: str) -> Data:
        result = await self._with_question(Call("confirm_move", {"token": token}))
        if result.error:
            raise SaysoError(result.error)
        if result.data["status"] != "started":
            self._not_started(result.data)
        return result.data

    async def _with_question(self, call: Call) -> Result:
        if self._record.confirmations >= MAX_QUESTIONS:
            raise SaysoError(f"One command may ask {MAX_QUESTIONS} questions at most.")
        self._record.asking = True
        result = await self._call(call)
        self._record.asking = False
        return result

    def _not_started(self, answer: Data) -> None:
        outcome = _UNSTARTED.get(answer["status"], "refused")
        self._record.outcomes.append(ToolOutcome(outcome, answer["text"]))
        if outcome == "declined":
            raise _TurnOverError

    async def _drive(self, job: bool) -> ToolOutcome:
        """See the trip to its end, offering the rest after an obstacle, and a job the charger."""
        outcomes = self._record.outcomes
        await self._await_rest()
        for _ in range(MAX_RESUMES):
            if outcomes[-1].rule != "obstacle":
                break
            self._say(outcomes[-1].text)
            stopped = len(outcomes) - 1
            token = await self._await_clear_way()
            if token is None:
                outcomes.append(
                    ToolOutcome("stopped", 'The way is still blocked. Say "carry on" to retry.')
                )
            elif (await self._confirm(token))["status"] == "started":
                del outcomes[stopped]
                await self._await_rest()
        if outcomes[-1].outcome == "stopped":
            if job:
                await self._offer_charger()
            raise _TurnOverError
        return outcomes[-1]

    async def _offer_charger(self) -> None:
        """If it was the battery that ended the job."""
        if self._record.outcomes[-1].rule != "battery":
            return
        places, base = (
            (await self._ask("list_places"))["places"],
            (await self._ask("get_status"))["base"],
        )
        if chargers := [place for place in places if place["charger"]]:
            self._say(self._record.outcomes[-1].text)
            here = base["x"] or 0.0, base["y"] or 0.0
            nearest = min(chargers, key=lambda place: math.dist(here, (place["x"], place["y"])))
            await self._propose(Call("propose_move", {"place": nearest["name"]}))

    async def _await_rest(self) -> bool:
        """True where the arm's part of a job is next."""
        while not (await self._ask("wait", seconds=_WAIT_S))["arm_is_next"]:
            if not self._record.moving:
                return False
        return True

    async def _await_clear_way(self) -> str | None:
        for seconds in _PATIENCE_S:
            await self._ask("wait", seconds=seconds, idle=True)
            result = await self._call(Call("propose_move", {"resume": True}))
            if token := result.data.get("token"):
                return str(token)
        return None

    async def _close_task(self) -> None:
        if self._task and self._record.moving:
            await self._call(Call("finish_task", {"task": self._task, "give_up": True}))

    async def _ask(self, tool: str, **arguments: object) -> Data:
        result = await self._call(Call(tool, arguments))
        if result.error:
            raise SaysoError(result.error)
        return result.data

    async def _call(self, call: Call) -> Result:
        return await self._tools.call(call, self._utterance.stops)
