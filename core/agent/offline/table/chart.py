"""A parser for rules written as patterns. It finds every reading of a whole sentence.

word        that word; `a/b/c` is any one of those words
<name>      a rule or a reader. Its value is passed to the builder under that name
<key=name>  the same, passed as `key`, or not at all if that is `_`
( | ) [ ]   alternatives, and an optional part
, ~         there is a pause here; there is none. Elsewhere a pause may fall anywhere
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

from core.errors import InputError
from core.text.words import PAUSE, Words

TOO_MUCH = "That is more than I can follow at once. Could you say it in parts?"

_READINGS_KEPT = 6  # for each rule over each stretch of words
_MOST_STEPS = 150_000
_SYMBOL = re.compile(r"<[\w=]+>|[\w/]+|\S")


class Match(NamedTuple):
    end: int
    value: Any
    cost: float = 0.0  # the cheapest reading is the likeliest


Reader: TypeAlias = Callable[[Words, int], Iterable[Match]]


@dataclass(frozen=True)
class Rule:
    """Without a builder, its value is that of its one part that has a value.

    A builder turns a reading down by returning None.
    """

    name: str
    pattern: str
    build: Callable[..., object] | None = None
    cost: float = 0.0


def meanings(name: str, patterns: Mapping[Any, str]) -> list[Rule]:
    """Rules whose values are the keys."""

    def constant(value: object) -> Callable[[], object]:
        return lambda: value

    return [Rule(name, pattern, constant(value)) for value, pattern in patterns.items()]


def chain(first: object, rest: tuple[object, ...] = ()) -> tuple[object, ...]:
    """The builder for a rule that repeats."""
    return (first, *rest)


class _Part(NamedTuple):
    key: str
    name: str


_Choice: TypeAlias = list[list["_Node"]]
_Node: TypeAlias = frozenset[str] | _Part | str | _Choice


def _compile(symbols: Iterator[str]) -> _Choice:
    choice: _Choice = [[]]
    for symbol in symbols:
        if symbol in ")]":
            break
        if symbol == "|":
            choice.append([])
        elif symbol in "([":
            choice[-1].append(_compile(symbols) + [[]] * (symbol == "["))
        elif symbol in ",~":
            choice[-1].append(symbol)
        elif symbol.startswith("<"):
            names = symbol[1:-1].split("=")
            choice[-1].append(_Part(names[0], names[-1]))
        else:
            choice[-1].append(frozenset(symbol.split("/")))
    return choice


class Language:
    def __init__(self, rules: Iterable[Rule]) -> None:
        self.rules: dict[str, list[tuple[Rule, _Choice]]] = defaultdict(list)
        self.vocabulary: set[str] = set()
        for rule in rules:
            symbols = _SYMBOL.findall(rule.pattern)
            self.rules[rule.name].append((rule, _compile(iter(symbols))))
            self.vocabulary.update(w for s in symbols if s[0].isalnum() for w in s.split("/"))

    def parse(self, name: str, words: Words, readers: Mapping[str, Reader]) -> list[Any]:
        """The readings of all the words as `name`, likeliest first."""
        matches = _Chart(self, words, readers).matches(name, 0)
        return [match.value for match in matches if match.end == len(words)]


def _with(parts: dict[str, Any], key: str, value: object) -> dict[str, Any]:
    return parts if value is None or key == "_" else {**parts, key: value}


class _Chart:
    def __init__(self, language: Language, words: Words, readers: Mapping[str, Reader]) -> None:
        self._rules = language.rules
        self._words = words
        self._readers = readers
        self._known: dict[tuple[str, int], list[Match]] = {}
        self._steps = 0

    def matches(self, name: str, at: int) -> list[Match]:
        if (name, at) not in self._known:
            self._known[name, at] = self._find(name, at)
        return self._known[name, at]

    def _find(self, name: str, at: int) -> list[Match]:
        if name == "here":
            return [Match(at, at)]
        if name in self._readers:
            return list(self._readers[name](self._words, self._past_pause(at)))
        found = []
        for rule, choice in self._rules[name]:
            for end, parts, cost in self._extend(choice, Match(at, {})):
                value = rule.build(**parts) if rule.build else next(iter(parts.values()), None)
                if value is not None or not rule.build:
                    found.append(Match(end, value, cost + rule.cost))
        best: dict[int, list[Match]] = defaultdict(list)
        for match in sorted(found, key=lambda match: match.cost):
            kept = best[match.end]
            if len(kept) < _READINGS_KEPT and all(match.value != other.value for other in kept):
                kept.append(match)
        return [match for kept in best.values() for match in kept]

    def _extend(self, node: _Node, so_far: Match) -> list[Match]:
        """Each way to go on through `node`. A value here is the parts found so far."""
        at, parts, cost = so_far
        if isinstance(node, frozenset):
            at = self._past_pause(at)
            found = at < len(self._words) and self._words[at] in node
            return [Match(at + 1, parts, cost)] if found else []
        if isinstance(node, str):
            return [so_far] if (self._past_pause(at) > at) == (node == PAUSE) else []
        if isinstance(node, _Part):
            matches = self.matches(node.name, at)
            self._steps += len(matches)
            if self._steps > _MOST_STEPS:
                raise InputError(TOO_MUCH)
            return [
                Match(end, _with(parts, node.key, value), cost + extra)
                for end, value, extra in matches
            ]
        ways = []
        for sequence in node:
            partial = [so_far]
            for step in sequence:
                partial = [longer for way in partial for longer in self._extend(step, way)]
                if not partial:
                    break
            ways += partial
        return ways

    def _past_pause(self, at: int) -> int:
        return at + (self._words[at : at + 1] == (PAUSE,))
