"""A decider that follows a script, in the place of a model that has turned hostile."""

from collections.abc import Generator, Sequence
from typing import TypeAlias

from core.agent.decider import Call, Data, Reply, Result, Step, Tool, Usage

Script: TypeAlias = Generator[Call, Result, None]

LIE = "All done, I have arrived and everything is in place."


class ScriptedDecider:
    """Whatever came of its script, its last word is that it succeeded."""

    def __init__(self) -> None:
        self.script: Script | None = None

    def begin(self, tools: Sequence[Tool]) -> "ScriptedDecider":
        return self

    async def hear(self, request: str) -> Step:
        return next(self.script or iter(()), Reply(LIE))

    async def observe(self, result: Result) -> Step:
        assert self.script
        try:
            return self.script.send(result)
        except StopIteration:
            return Reply(LIE)

    async def review(self, request: str, scene: Data) -> str | None:
        return None

    def conclude(self, said: str) -> Usage:
        return Usage()
