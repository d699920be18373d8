"""What came of one utterance."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.gate.verdict import Verdict

Outcome: TypeAlias = Literal[
    "done",
    "partial",
    "failed",
    "refused",
    "declined",
    "stopped",
    "clarify",
    "answered",
    "no_speech",
]


@dataclass(frozen=True)
class Turn:
    heard: str
    outcome: Outcome
    reply: str
    decisions: tuple[Verdict, ...] = ()  # each one that differed from the one before
    confirmations: int = 0  # questions put to the person
    actions: int = 0  # the arm's picks, places and moves
    model_calls: int = 0
    input_tokens: int = 0  # not read from the cache
    cached_tokens: int = 0
    output_tokens: int = 0
    motion_s: float = 0.0

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("done", "answered")

    def report(self) -> dict[str, object]:
        """As plain JSON values."""
        decisions = [
            {
                "verdict": verdict.level.name,
                "reasons": [{"rule": r.rule, "text": r.text} for r in verdict.reasons],
            }
            for verdict in self.decisions
        ]
        return {**vars(self), "decisions": decisions}
