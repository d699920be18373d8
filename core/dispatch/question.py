"""The question put to the person, and what counts as an answer to it."""

import math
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
    held_until: float = -math.inf  # it is being spoken, and the countdown waits no longer than this

    def seconds_left(self, now: float) -> float:
        counted_to = max(now, self.held_until) if self.paused_at is None else self.paused_at
        return self.deadline - counted_to

    def accepts_yes(self, by: Answerer, began_at: float) -> bool:
        if by == "script":
            return not self.prompt.real
        # Input that began so early was not meant for this question.
        return began_at - self.opened_at >= SETTLE_S

    def with_countdown(self, now: float, seconds: float, paused: bool) -> "Question":
        start = max(now, self.held_until)
        return replace(self, deadline=start + seconds, paused_at=start if paused else None)
