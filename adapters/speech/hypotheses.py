"""Choosing among the ways that a recording may be heard."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.text.approval import is_spoken_approval
from core.text.words import split_words, spoken

_NAME_LOG_ODDS = 1.5  # one of the site's names makes a hypothesis four and a half times likelier
_MIN_APPROVING_SHARE = 0.8
_MAX_RIVAL_SHARE = 0.01  # near misses such as "come from" and "goat head" leave rivals only 0.02
_ENDINGS = re.compile(r"(?<=\w\w)(ed|ing)\b|\?")


class Hypothesis(NamedTuple):
    text: str
    tokens: int
    log_prob: float


def likeliest(hypotheses: Sequence[Hypothesis], names: Sequence[str]) -> Hypothesis:
    """The best, unless a close second has a name for one like word: "dock" for "dark".

    A looser exchange would hear "the fridge" in "the garage".
    """
    best = max(hypotheses, key=lambda hypothesis: hypothesis.log_prob)
    known = {_line(name) for name in names}

    def merit(hypothesis: Hypothesis) -> float:
        line = _line(hypothesis.text)
        return hypothesis.log_prob + _NAME_LOG_ODDS * sum(name in line for name in known)

    return max((other for other in hypotheses if _nearly(best.text, other.text)), key=merit)


def approval_among(hypotheses: Sequence[Hypothesis]) -> Hypothesis | None:
    """The likeliest spoken approval, if approvals hold most of the probability, and rivals none.

    Its probability is that of them all: how it is spelt and punctuated is no doubt.
    """
    approving, rival = share_of(hypotheses, is_spoken_approval), share_of(hypotheses, _is_rival)
    if approving <= _MIN_APPROVING_SHARE or rival >= _MAX_RIVAL_SHARE:
        return None
    approvals = [hypothesis for hypothesis in hypotheses if is_spoken_approval(hypothesis.text)]
    best = max(approvals, key=lambda hypothesis: hypothesis.log_prob)
    return best._replace(log_prob=_together(approvals))


def share_of(hypotheses: Sequence[Hypothesis], holds: Callable[[str], bool]) -> float:
    """The part of their probability that lies with texts for which it holds."""
    chosen = [hypothesis for hypothesis in hypotheses if holds(hypothesis.text)]
    return float(np.exp(_together(chosen) - _together(hypotheses))) if chosen else 0.0


def _is_rival(text: str) -> bool:
    """It has other words. "Going ahead" and "I confirmed" neither approve nor suggest any."""
    return not is_spoken_approval(_ENDINGS.sub("", text))


def _together(hypotheses: Sequence[Hypothesis]) -> float:
    return float(np.logaddexp.reduce([hypothesis.log_prob for hypothesis in hypotheses]))


def _nearly(text: str, other: str) -> bool:
    words, others = _line(text).split(), _line(other).split()
    initials_agree = [word[0] for word in words] == [word[0] for word in others]
    return initials_agree and sum(a != b for a, b in zip(words, others, strict=True)) <= 1


def _line(text: str) -> str:
    return f" {spoken(split_words(text))} "
