"""A language model as the decider, whichever service it is behind."""

import json
import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from core.agent.decider import Call, Data, Reply, Result, Step, Tool, Usage
from core.agent.model.answers import objection_of, reply_of
from core.agent.model.chat import (
    AssistantMessage,
    ChatModel,
    ContextFullError,
    Message,
    ToolCall,
    UnusableAnswerError,
    UserMessage,
    new_call_id,
)
from core.agent.model.memory import Memory, Transcript
from core.agent.model.prompts import MORE, REVIEWER, SYSTEM
from core.agent.model.routine_steps import RoutineSteps
from core.errors import SaysoError

MAX_BAD_CALLS = 4  # in a row
_UNFINISHED_REQUESTS = 3
_FURTHER_PART = re.compile(
    r"\b(and|then|after\w*|before|also|next(?! to)|twice|times)\b|[,;.?!]\s+\S", re.IGNORECASE
)


class ModelDecider:
    def __init__(self, model: ChatModel, code_takes_steps: bool = False) -> None:
        self.model = model
        self.code_takes_steps = code_takes_steps
        self.memory = Memory()
        self.unfinished: deque[str] = deque(maxlen=_UNFINISHED_REQUESTS)  # their tasks fell short

    def begin(self, tools: Sequence[Tool]) -> "ModelTurn":
        return ModelTurn(self, tools)


class ModelTurn:
    def __init__(self, decider: ModelDecider, tools: Sequence[Tool]) -> None:
        self._decider = decider
        self._tools = [_with_more(tool) if _asks_the_person(tool.name) else tool for tool in tools]
        self._earlier = decider.memory.messages()
        self._transcript = Transcript()
        self._routine = RoutineSteps() if decider.code_takes_steps else None
        self._usage = Usage()
        self._request = ""
        self._more = True  # something is left to do or say once the last proposal has ended
        self._bad_calls = 0
        self._task_done: bool | None = None  # None if there was no task

    async def hear(self, request: str) -> Step:
        self._add_request(request)
        return await self._think()

    async def observe(self, result: Result) -> Step:
        self._follow_task(result)
        if self._routine:
            if step := self._routine.after(result):
                return step
            result = self._routine.for_the_model(result)
        self._add_result(result)
        if _is_settled(result.data) and not self._more:
            return Reply(from_code=True)  # code words the outcome, so a further call adds nothing
        return await self._think()

    def adopt(self, request: str, calls: Sequence[tuple[Call, Result | None]]) -> None:
        """Remember what another decider did, as if the model had."""
        self._add_request(request)
        left = sum(_asks_the_person(call.tool) for call, _ in calls)
        for call, result in calls:
            self._follow_task(result or Result())
            if _asks_the_person(call.tool):
                left -= 1
                made = ToolCall(new_call_id(), call.tool, {"more": left > 0, **call.arguments})
                self._transcript.add_answer(AssistantMessage(calls=(made,)))
                if result:
                    gist = {key: result.data.get(key) for key in ("status", "text")}
                    self._transcript.answer_call(result.error or _compact(gist), bool(result.error))

    async def review(self, request: str, scene: Data) -> str | None:
        facts: dict[str, object] = {"request": request, "final_scene": scene}
        if self._decider.unfinished:
            facts["interrupted_requests"] = list(self._decider.unfinished)
        return objection_of((await self._ask(REVIEWER, [UserMessage(_compact(facts))], ())).text)

    def conclude(self, said: str) -> Usage:
        self._decider.memory.keep(self._transcript, said)
        if self._task_done:
            self._decider.unfinished.clear()
        elif self._task_done is False:
            self._decider.unfinished.append(self._request)
        return self._usage

    async def _think(self) -> Step:
        while self._bad_calls < MAX_BAD_CALLS:
            messages = [*self._earlier, *self._transcript.messages]
            answer = await self._ask(SYSTEM, messages, self._tools)
            self._transcript.add_answer(answer)
            if not answer.calls:
                return reply_of(answer.text)
            if not (call := answer.calls[0]).fault:
                return self._to_run(call)
            self._add_result(Result(error=call.fault))
        self._transcript = Transcript()  # a small model would copy its own mistakes
        raise SaysoError(f"The model made {MAX_BAD_CALLS} calls in a row that could not be used.")

    def _to_run(self, call: ToolCall) -> Call:
        arguments = dict(call.arguments)
        if _asks_the_person(call.name):
            more = arguments.pop("more", None)
            unsaid = _FURTHER_PART.search(self._request) is not None
            self._more = unsaid if more is None else str(more).lower() != "false"
        return Call(call.name, arguments)

    async def _ask(
        self, system: str, messages: Sequence[Message], tools: Sequence[Tool]
    ) -> AssistantMessage:
        try:
            return await self._decider.model.answer(system, messages, tools, self._usage)
        except UnusableAnswerError as error:
            self._transcript = Transcript()
            if isinstance(error, ContextFullError):
                self._decider.memory.clear()
            raise

    def _add_request(self, request: str) -> None:
        self._request = self._request or request
        self._transcript.add_request(request)

    def _add_result(self, result: Result) -> None:
        self._bad_calls = self._bad_calls + 1 if result.error else 0
        self._transcript.answer_call(result.error or _compact(result.data), bool(result.error))

    def _follow_task(self, result: Result) -> None:
        if result.data.get("task") or result.data.get("outcome"):
            self._task_done = result.data.get("outcome") == "done"


def _asks_the_person(tool: str) -> bool:
    return tool.startswith("propose_") or tool == "remember"


def _with_more(tool: Tool) -> Tool:
    properties = {**tool.schema["properties"], "more": {"type": "boolean", "description": MORE}}
    required = [*tool.schema.get("required", ()), "more"]
    return replace(tool, schema={**tool.schema, "properties": properties, "required": required})


def _is_settled(data: Data) -> bool:
    """A proposal has ended, with no failure that the model might put right."""
    if "outcome" in data:  # of a task
        return bool(data["outcome"] == "done")
    if "verdict" in data and "ending" in data:  # of a trip
        return bool(data["ending"]["outcome"] == "done")
    return data.get("status") in ("done", "saved", "refused", "busy")


def _compact(data: Data) -> str:
    return json.dumps(data, separators=(",", ":"), ensure_ascii=False)
