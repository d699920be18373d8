"""What a model's own words amount to."""

import re

from core.agent.decider import Reply
from core.agent.model.prompts import CANNOT, LEFT_OUT

# The surest form first. "No cube is amiss" is no verdict, and nor is "it would be YES if".
_VERDICTS = (
    re.compile(r"\b(YES|NO)\b(?=[*_ ]*([.,:;!\n—–-]|$))"),
    re.compile(r"(?:^|[.:!\n])\W*(yes|no)\b(?=[*_ ]*([.,:;!\n—–-]|$))", re.IGNORECASE),
    re.compile(r"(?:^|\n)\W*(YES|NO)\b"),
)


def reply_of(text: str) -> Reply:
    text, _, left_out = (part.strip() for part in text.partition(LEFT_OUT))
    left_out = f"I left out: {left_out}" if left_out else ""
    if text.startswith(CANNOT):
        return Reply(text.removeprefix(CANNOT).strip(), "cannot", left_out)
    return Reply(text, "clarify" if text.endswith("?") else "answer", left_out)


def objection_of(review: str) -> str | None:
    """None if its last verdict is yes, whatever reasoning came before."""
    found = next((all_ for form in _VERDICTS if (all_ := list(form.finditer(review)))), None)
    if not found:
        return review or "It gave no reason."
    verdict = found[-1]
    if verdict[1].lower() == "yes":
        return None
    after = re.sub(r"^\W+", "", review[verdict.end() :])
    return after or review[: verdict.start(1)].strip("*_ \n") or "It gave no reason."
