"""The question put to the person, and what counts as an answer to it."""

from dataclasses import dataclass, replace
from typing import Literal, TypeAlias

from core.dispatch.plan import Prompt
from core.gate.verdict import Verdict

SETTLE_S = 0.5
DEFAULT_TIME_S = 30.0
MAX_TIME_S = 300.0

Answerer: TypeAlias = Literal["key", "button", "voice", "typed", "terminal", "script"]


@dataclass(frozen=True)
class Question:
    """Times are on the dispatcher's clock."""

    id: int
    prompt: Prompt
    verdict: Verdict
    outside: bool  # asked by another MCP client than the built-in agent
    opened_at: float
    time_s: float  # the full countdown
    deadline: float
    paused_at: float | None = None

    def seconds_left(self, now: float) -> float:
        return self.deadline - (now if self.paused_at is None else self.paused_at)

    def accepts_yes(self, by: Answerer, began_at: float) -> bool:
        if by == "script":
            return not self.prompt.real
        # Input that began so early was not meant for this question.
        return began_at - self.opened_at >= SETTLE_S

    def with_countdown(self, now: float, seconds: float, paused: bool) -> "Question":
        return replace(self, deadline=now + seconds, paused_at=now if paused else None)
