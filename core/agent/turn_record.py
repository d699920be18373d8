"""What a turn really did, and the outcome and reply that follow from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from core.agent.claims import claims_motion
from core.agent.decider import Reply
from core.agent.turn import Outcome
from core.dispatch.results import Snapshot
from core.gate.verdict import Verdict
from core.text.mood import is_question
from core.text.words import split_words

_ORDER = re.compile(
    r"\b(go|drive|head|move|turn|come|return|stack|put|place|pick|swap)\b", re.IGNORECASE
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_UNBACKED = "Nothing moved. The model said otherwise, but it had proposed no motion."


@dataclass(frozen=True)
class ToolOutcome:
    """How one proposal ended, in code's words."""

    outcome: Outcome
    text: str
    rule: str | None = None


class TurnRecord:
    """Fed by the dispatcher's snapshots, which it only reads, and by the tools' results."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.outcomes: list[ToolOutcome] = []
        self.decisions: list[Verdict] = []
        self.confirmations = 0
        self.actions = 0
        self.gated = False  # a proposal has been made, so verdicts are this turn's
        self.asking = False  # so the next question, and the motion after it, are this turn's
        self.moving = False
        self._last = snapshot

    def see(self, snapshot: Snapshot) -> None:
        """Called under the dispatcher's lock, on any thread."""
        last, self._last = self._last, snapshot
        verdict, ending = snapshot.verdict, snapshot.ending
        fresh = self.gated and verdict is not last.verdict
        if verdict and fresh and (not self.decisions or verdict.gist != self.decisions[-1].gist):
            self.decisions.append(verdict)
        if self.asking and snapshot.question and not last.question:
            self.confirmations += 1
        if self.asking and snapshot.running and not last.running:
            self.asking, self.moving = False, True
        elif self.moving and ending and not snapshot.running:
            self.outcomes.append(ToolOutcome(ending.outcome, ending.text, ending.rule))
            self.moving = False

    def settle(self, request: str, reply: Reply) -> tuple[Outcome, str]:
        """The turn's outcome, and what the person is told."""
        if not self.outcomes:
            outcome, text = _without_motion(request, reply)
            return outcome, _joined([text, reply.left_out])
        outcome = _overall([each.outcome for each in self.outcomes])
        if outcome == "done" and (reply.left_out or reply.kind in ("clarify", "cannot")):
            outcome = "partial"
        measured = _joined([each.text for each in self.outcomes])
        added = [
            sentence
            for sentence in _SENTENCE_END.split(reply.text)
            if sentence not in measured
            and (reply.from_code or _may_follow(sentence, outcome, reply))
        ]
        return outcome, _joined([measured, *added, reply.left_out])


def _overall(outcomes: Sequence[Outcome]) -> Outcome:
    if outcomes[-1] == "stopped" or len(set(outcomes)) == 1:
        return outcomes[-1]
    if {"done", "partial"} & set(outcomes):
        return "partial"
    return next((o for o in outcomes if o in ("failed", "stopped")), outcomes[-1])


def _may_follow(sentence: str, outcome: Outcome, reply: Reply) -> bool:
    """A model may add an answer to a success, and otherwise only a question."""
    if claims_motion(sentence):
        return False
    owns_up = outcome == "partial" and reply.kind == "cannot"
    return outcome == "done" or owns_up or sentence.endswith("?")


def _without_motion(request: str, reply: Reply) -> tuple[Outcome, str]:
    text = reply.text
    if not (reply.from_code or is_question(split_words(request))):
        if any(map(claims_motion, _SENTENCE_END.split(text))):
            return "failed", _UNBACKED
        if text and reply.kind == "answer" and _ORDER.search(request):
            text = f"Nothing moved. {text}"
    if not text:
        return "failed", "" if reply.left_out else "The model gave no answer. Nothing moved."
    if reply.kind == "cannot":
        return "failed", text
    return "clarify" if reply.kind == "clarify" else "answered", text


def _joined(sentences: Sequence[str]) -> str:
    return " ".join(filter(None, sentences)).strip()
