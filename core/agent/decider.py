"""Where the agent's loop meets whatever chooses the tools, and the tools themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol, TypeAlias

Data: TypeAlias = Mapping[str, Any]  # a JSON object


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    schema: Data


@dataclass(frozen=True)
class Call:
    tool: str
    arguments: Data = field(default_factory=dict)
    remark: str = ""  # what the person should hear first, written by code


@dataclass(frozen=True)
class Result:
    """A tool's structured output, or why the call was turned down.

    A proposal's output has no token. It has `status`, as `confirm_move` gives it, and a `text`
    that says what happened. Once started, the base's has its `ending` and the arm's its `task`.
    """

    data: Data = field(default_factory=dict)
    error: str | None = None


@dataclass(frozen=True)
class Reply:
    """A decider's last word. Where a motion was proposed, its measured ending outranks this."""

    text: str = ""
    kind: Literal["answer", "noted", "clarify", "cannot"] = "answer"  # noted: nothing was asked
    left_out: str = ""  # a sentence about any part of the request that was not done
    from_code: bool = False  # no model wrote it, so it needs no checking for false claims
    understood: bool = True  # false where a grammar could not give every word its meaning


Step: TypeAlias = Call | Reply


@dataclass
class Usage:
    model_calls: int = 0
    input_tokens: int = 0
    cached_tokens: int = 0
    output_tokens: int = 0


class Deliberation(Protocol):
    """One turn's choices, a step at a time. Any await may be cancelled or raise SaysoError."""

    async def hear(self, request: str) -> Step:
        """The first step for the person's request or, after a reply, for a note from the loop."""

    async def observe(self, result: Result) -> Step:
        """The next step, given what the last call returned."""

    async def review(self, request: str, scene: Data) -> str | None:
        """What the final scene lacks of the request, judged from those two alone."""
        return None

    def conclude(self, said: str) -> Usage:
        """The turn is over, however it ended, and the person was told this. What it used."""
        return Usage()


class Decider(Protocol):
    """Keeps the conversation's memory. Turns overlap when the person talks during a motion."""

    def begin(self, tools: Sequence[Tool]) -> Deliberation: ...


class Tools(Protocol):
    """The agent's only way to the robots."""

    async def list(self) -> Sequence[Tool]: ...

    async def call(self, call: Call, stops: int) -> Result:
        """`stops` is the count of Stops when the person began to speak."""
