"""What a person asks for by pointing. It needs no understanding, so no decider is asked."""

import math
from dataclasses import dataclass

from core.agent.decider import Call, Deliberation, Reply, Result, Step
from core.names import the
from core.site import Place


@dataclass(frozen=True)
class Pointed:
    text: str  # for the conversation and the journal
    call: Call


def go_to(goal: Place | tuple[float, float], yaw: float | None = None) -> Pointed:
    arguments: dict[str, object]
    if isinstance(goal, Place):
        where, arguments = the(goal.name), {"place": goal.name}
    else:
        x, y = (round(value, 2) + 0.0 for value in goal)
        where, arguments = "the marked spot", {"x": x, "y": y}
    if yaw is not None:
        where, arguments["yaw"] = f"{where}, facing {math.degrees(yaw):z.0f}°", yaw
    return Pointed(f"Go to {where}", Call("propose_move", arguments))


def put(name: str, target: str | tuple[float, float]) -> Pointed:
    """On the object of that name, or at that spot of the table."""
    goal: dict[str, object]
    if isinstance(target, str):
        where, goal = f"on {the(target)}", {"kind": "on", "support": target}
    else:
        x, y = (round(value, 2) + 0.0 for value in target)
        where, goal = "at the marked spot", {"kind": "at", "x": x, "y": y}
    call = Call("propose_task", {"goals": [goal | {"object": name}]})
    return Pointed(f"Put {the(name)} {where}", call)


class ReadyMade(Deliberation):
    """Makes one proposal and, for the arm, takes each step that code then names."""

    def __init__(self, call: Call) -> None:
        self._call = call

    async def hear(self, request: str) -> Step:
        return self._call

    async def observe(self, result: Result) -> Step:
        data = result.data
        if result.error:
            return Reply(result.error, "cannot", from_code=True)
        if step := data.get("next"):
            return Call(step["tool"], step["arguments"])
        if data.get("status") == "started" and data.get("task"):
            return Call("finish_task", {"task": data["task"]})  # which names the first step
        return Reply(from_code=True)
