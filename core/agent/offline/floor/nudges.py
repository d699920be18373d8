"""Clauses about moving from where the base stands: "forward half a metre", "turn around"."""

import math
from dataclasses import replace
from itertools import pairwise

from core.agent.offline.floor import lexicon
from core.agent.offline.floor.sentence import Sentence, tag_of
from core.agent.offline.floor.steps import Nudge
from core.text.words import Words, vocabulary

_BIT_M = 0.25
_BIT_RAD = math.radians(20)
_ROUND = vocabulary("around round")
_SMALL_MOVES = vocabulary("inch nudge edge")
_SPINS = vocabulary("spin twirl")
_IDLE = (
    lexicon.VERBS
    | lexicon.DIRECTIONS
    | lexicon.PARTICLES
    | _ROUND
    | vocabulary(
        "by for to in of through direction hand side line it once some towards step steps away"
    )
)


def read_nudges(words: Words, sentence: Sentence) -> tuple[list[Nudge], Words]:
    """The motions in a clause, if it is about any, and the words that they do not account for."""
    said = set(words)
    sizes = {tag_of(word): sentence.numbers[word] for word in words if word in sentence.numbers}
    spare = tuple(word for word in words if word not in _IDLE and not _is_size(word))
    aimed = any(pair[0] == "to" and tag_of(pair[1]) == "NUM" for pair in pairwise(words))
    if aimed or sum(word in sentence.numbers for word in words) > 1:
        return [], words
    if said & {"step", "steps"}:
        sizes.pop("NUM", None)
    ahead = _sign(said, lexicon.AHEAD, lexicon.ASTERN)
    side = _sign(said, lexicon.LEFT, lexicon.RIGHT)
    bit = "BIT" in said or bool(said & _SMALL_MOVES)
    turning = bool(said & lexicon.TURN) or "ANGLE" in sizes
    if turning and "LENGTH" not in sizes:
        return [_turn(said, sizes, side, bit)], spare
    length = sizes.get("LENGTH", sizes.get("NUM", _BIT_M if bit else None))
    if side and ahead and "straight" not in said:
        return [], words
    if side:
        if "LENGTH" not in sizes:
            return [_turn(said, sizes, side, bit)], spare
        return [Nudge(True, math.pi / 2, side), _signed(False, length, 1)], spare
    if ahead or "LENGTH" in sizes or (length and not spare):
        drive = _signed(False, length, ahead or (1 if said & lexicon.GO else None))
        return [replace(drive, unitless="NUM" in sizes)], spare
    return [], words


def _is_size(word: str) -> bool:
    return tag_of(word) in ("LENGTH", "ANGLE", "NUM", "BIT")


def _sign(said: set[str], positive: frozenset[str], negative: frozenset[str]) -> int | None:
    if said & negative and not said & (positive - {"straight"}):
        return -1
    return 1 if said & positive and not said & negative else None


def _turn(said: set[str], sizes: dict[str, float], side: int | None, bit: bool) -> Nudge:
    angle = sizes.get("ANGLE")
    if number := sizes.get("NUM"):  # "a quarter" is of a circle, "ninety" is degrees
        angle = number * math.tau if abs(number) < 1 else math.radians(number)
    if angle is None:
        if bit:
            angle = _BIT_RAD
        elif said & (_ROUND | lexicon.ASTERN):
            angle, side = math.pi, None if said & {"right"} and "to" not in said else side
        elif side:
            return Nudge(True, math.pi / 2, side, assumed=True)
        elif said & _SPINS:
            angle = math.tau
    either_way = angle is not None and math.isclose(math.remainder(angle, math.pi), 0, abs_tol=1e-9)
    return _signed(True, angle, side or (1 if either_way else None))


def _signed(turning: bool, size: float | None, sign: int | None) -> Nudge:
    if size is not None and size < 0:
        return Nudge(turning, -size, -1)
    return Nudge(turning, size, sign)
