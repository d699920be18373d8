"""The offline decider: it looks at the world, interprets the sentence and takes the steps."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from typing import TypeAlias

from core.agent.decider import Call, Data, Reply, Result, Step, Tool, Usage
from core.errors import SaysoError
from core.language.semantics.dialogue import DialogueState, World
from core.language.understanding import interpret

# Yields each tool call, is sent its result, and returns the last word. A Stop closes it.
Script: TypeAlias = Generator[Call, Result, Reply]


class Interpreter:
    def __init__(self) -> None:
        self.state = DialogueState()

    def begin(self, tools: Sequence[Tool]) -> "ScriptedTurn":
        return ScriptedTurn(self)

    def respond(self, text: str) -> Script:
        world = yield from look()
        meant, earlier = interpret(text, world, self.state), self.state
        self.state = state = meant.state
        if not meant.steps:
            return replace(meant.reply, understood=meant.understood)
        were, state.were = state.were, earlier.were  # until something has moved
        said, note, moved = [], meant.note, False
        for number, step in enumerate(meant.steps, 1):
            if not isinstance(step, Call):
                said.append(step((yield from look()) if moved else world))
                continue
            result = yield replace(step, remark=note)
            note, moved = "", True
            if result.data.get("task"):
                state.pending, state.were, state.moved = False, were, "arm"
                result = yield from _work_through(result.data, state)
            if result.error:
                return Reply(result.error, "cannot")
            if step.tool in ("explain_stop", "set_reminder", "cancel_reminders"):
                said.append(result.data["text"])
            elif step.tool == "wait":
                said += [f"I waited {step.arguments['seconds']:g} s."] * (len(meant.steps) == 1)
            elif not _went_well(result.data):
                return Reply(left_out="I left out the rest." * (number < len(meant.steps)))
        state.pending = False
        return Reply(" ".join(said))


def look() -> Generator[Call, Result, World]:
    seen = []
    for tool in ("get_status", "list_places", "get_scene"):
        result = yield Call(tool)
        if result.error:
            raise SaysoError(result.error)
        seen.append(result.data)
    status, places, scene = seen
    return World(status, places, scene["base"], scene["objects"])


def _work_through(task: Data, state: DialogueState) -> Generator[Call, Result, Result]:
    """Take each step of an approved task that code names, until there is none."""
    state.unfinished = task["goals"]
    result = yield Call("finish_task", {"task": task["task"]})
    while not result.error and (step := result.data.get("next")):
        result = yield Call(step["tool"], step["arguments"])
        if step["tool"] == "propose_task" and result.data.get("status") == "started":
            return (yield from _work_through(result.data, state))
    state.unfinished = () if _went_well(result.data) else state.unfinished
    return result


def _went_well(data: Data) -> bool:
    ending = data.get("ending") or data
    return ending.get("outcome") == "done" or data.get("status") in ("done", "saved")


class ScriptedTurn:
    """Steps through the script of one turn."""

    def __init__(self, interpreter: Interpreter) -> None:
        self._interpreter = interpreter
        self._script: Script

    async def hear(self, request: str) -> Step:
        self._script = self._interpreter.respond(request)
        return self._advance(None)

    async def observe(self, result: Result) -> Step:
        return self._advance(result)

    async def review(self, request: str, scene: Data) -> str | None:
        """Geometry has already checked the very goals that the grammar made of the request."""
        return None

    def conclude(self, said: str) -> Usage:
        return Usage()

    def _advance(self, result: Result | None) -> Step:
        try:
            return next(self._script) if result is None else self._script.send(result)
        except StopIteration as end:
            reply: Reply = end.value
            return replace(reply, from_code=True)
