"""A sentence with its names and quantities tagged, and its idioms put plainly."""

import math
import re
from itertools import groupby, takewhile

from core.agent.offline.disfluency import without_filler
from core.agent.offline.floor.idioms import IDIOM_WORDS, IDIOMS
from core.agent.offline.floor.lexicon import KNOWN, VERBS
from core.agent.offline.floor.names import Gazetteer, Mention
from core.agent.offline.floor.steps import Point
from core.agent.offline.fuzzy import closest
from core.agent.offline.quantities import (
    Reading,
    read_angle,
    read_duration,
    read_length,
    read_number,
    read_point,
)
from core.text.words import PAUSE, Words, spoken, vocabulary

_TAG = re.compile(r"([A-Z]+)\d*")
_BEFORE_A_POINT = vocabulary(
    f"to at for towards coordinates coordinate coords position point location pose {PAUSE}"
)
_BEFORE_A_HEADING = vocabulary(f"facing heading yaw with a of {PAUSE}")
_CIRCLES = vocabulary("turn turns circle rotation revolution spin way")
_ORIGIN = re.compile(r"\bthe (map )?origin\b")
_MISTYPED = {
    word: word
    for word in vocabulary(
        "forward backward backwards slowly please drive navigate around rotate reverse return"
        " metres meters degrees battery continue towards clockwise where"
    )
}
_NOT_MISTYPED = (
    KNOWN
    | IDIOM_WORDS
    | vocabulary("better butter bottle matters motors ground drove wherever reserve")
)
_LOOSE_PAUSE = re.compile(
    r"(?<= to) ,|(?<= the) ,(?: oh(?= ))?|(?<= not) ,(?= (?:go|drive|move|head|turn) )|(?<= turn) ,"
    r"| ,(?= (?:by )?(?:LENGTH|ANGLE)\d+ (?:$|,|and|then))"
)


def tag_of(word: str) -> str:
    """NAME, POINT, LENGTH, ANGLE, TIME, NUM, an idiom's tag, or "" for an ordinary word."""
    tag = _TAG.fullmatch(word)
    return tag[1] if tag else ""


class Sentence:
    def __init__(self, words: Words, gazetteer: Gazetteer) -> None:
        self.gazetteer = gazetteer
        self.mentions: dict[str, Mention] = {}
        self.numbers: dict[str, float] = {}
        self.points: dict[str, Point] = {}
        self._heard: dict[str, str] = {}
        self._said = spoken(words)
        named = _ORIGIN.sub("x 0 y 0", " ".join(self._with_names(words))).split()
        line = f" {' '.join(self._with_quantities(tuple(map(_respelt, named))))} "
        for pattern, meaning in IDIOMS:
            line = re.sub(" +", " ", pattern.sub(meaning, line))
        line = _LOOSE_PAUSE.sub("", f" {' '.join(without_filler(tuple(line.split())))} ")
        self.words = tuple(word for word, _ in groupby(line.split()))

    def heard(self, words: Words) -> str:
        """These words as they were said, with tags and articles put back."""
        line = spoken(self._heard.get(w, w) for w in words if w in self._heard or not tag_of(w))
        said = re.search(re.sub(r"\bthe\b", r"\\w+", re.escape(line)), self._said)
        return said[0] if said else line

    def _tag(self, kind: str, words: Words) -> str:
        tag = f"{kind}{len(self._heard)}"
        self._heard[tag] = spoken(words)
        return tag

    def _with_names(self, words: Words) -> Words:
        tagged: list[str] = []
        at = 0
        for start, end, mention in self.gazetteer.find(words):
            tag = self._tag("NAME", words[start:end])
            self.mentions[tag] = mention
            tagged += [*words[at:start], tag]
            at = end
        return (*tagged, *words[at:])

    def _with_quantities(self, words: Words) -> Words:
        tagged: list[str] = []
        at = 0
        while at < len(words):
            expected = at == 0 or words[at - 1] in _BEFORE_A_POINT or words[at] in ("x", "y")
            if expected and not _is_label(words, at) and (point := read_point(words, at)):
                yaw, end = _read_heading(words, point[1]) or (None, point[1])
                tag = self._tag("POINT", words[at:end])
                self.points[tag] = Point(*point[0], yaw)
            elif _is_label(words, at) or _is_pronoun(words, at):
                tag, end = words[at], at + 1
            elif quantity := _read_quantity(words, at):
                kind, (value, end) = quantity
                tag = self._tag(kind, words[at:end])
                self.numbers[tag] = value
            else:
                tag, end = words[at], at + 1
            tagged.append(tag)
            at = end
        return tuple(tagged)


def _is_label(words: Words, at: int) -> bool:
    """The "point" of "the point 2, 3" is no decimal point."""
    if words[at] != "point" or not read_point(words, at + 1):
        return False
    return words[at - 1] == "the" or not words[at + 1].isalpha() or words[at + 2] == "point"


def _is_pronoun(words: Words, at: int) -> bool:
    return words[at] == "one" and words[at - 1 : at] in (("the",), ("little",), ("that",))


def _read_heading(words: Words, at: int) -> Reading | None:
    """Such as "facing 90 degrees"."""
    skipped = len(tuple(takewhile(_BEFORE_A_HEADING.__contains__, words[at:])))
    said = {"facing", "heading", "yaw"}.intersection(words[at : at + skipped])
    return read_angle(words, at + skipped) if said else None


def _respelt(word: str) -> str:
    if word in _NOT_MISTYPED or tag_of(word) or word.endswith(("ed", "ing")) or word[:-1] in VERBS:
        return word
    return next((w for w in closest(word, _MISTYPED) if w[0] == word[0] and len(word) > 4), word)


def _read_quantity(words: Words, at: int) -> tuple[str, Reading] | None:
    readers = {
        "LENGTH": read_length,
        "ANGLE": lambda words, at: read_angle(words, at) or _read_circles(words, at),
        "TIME": read_duration,
        "NUM": read_number,
    }
    return next(((kind, r) for kind, read in readers.items() if (r := read(words, at))), None)


def _read_circles(words: Words, at: int) -> Reading | None:
    """Such as "a quarter turn", "half way round", "a full circle" or "one eighty"."""
    for phrase, degrees in (
        ("a right angle", 90),
        ("one eighty", 180),
        ("three sixty", 360),
        ("all the way", 360),
    ):
        said = tuple(phrase.split())
        end = at + len(said)
        if words[at:end] == said and (said[0] != "all" or {"round", "around"} & {*words[end:][:1]}):
            return math.radians(degrees), end
    whole = words[at] in ("full", "complete", "whole")
    count, end = (1.0, at + 1) if whole else read_number(words, at) or (0.0, at)
    while count and words[end : end + 1] in (("of",), ("a",), ("full",)):
        end += 1
    return (count * math.tau, end + 1) if count and _CIRCLES & {*words[end : end + 1]} else None
