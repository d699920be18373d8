"""A top-down chart parser. It finds the cheapest readings that account for every word."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple, TypeAlias

from core.errors import InputError
from core.language.parsing.lattice import Lattice
from core.language.parsing.rules import Grammar, Part, Rule, Symbol
from core.text.words import PAUSE

TOO_MUCH = "That is more than I can follow at once. Could you say it in parts?"

_BEAM = 16  # readings kept for each category over each stretch of words
_BEAM_WIDTH = 6.0  # and how much dearer than the cheapest they may be
_MOST_STEPS = 200_000


class Match(NamedTuple):
    end: int
    value: Any
    cost: float = 0.0


# A category that is matched by code, from a position: numbers, and the site's own names.
Reader: TypeAlias = Callable[[Lattice, int], Iterable[Match]]
_Parts: TypeAlias = tuple[tuple[str, Any], ...]
_Edge: TypeAlias = tuple[int, _Parts, float]


class Chart:
    def __init__(self, grammar: Grammar, lattice: Lattice, readers: Mapping[str, Reader]) -> None:
        self._rules = grammar.rules
        self._lattice = lattice
        self._readers = readers
        self._known: dict[tuple[str, int], list[Match]] = {}
        self._steps = 0

    def readings(self, category: str) -> list[Match]:
        """Of the whole sentence, the cheapest first."""
        end, starts = len(self._lattice.words), self._lattice.starts
        try:
            matches = [m for m in self.matches(category, 0) if end in starts[m.end]]
        except RecursionError:
            raise InputError(TOO_MUCH) from None
        return _best(Match(end, m.value, m.cost + starts[m.end][end]) for m in matches)

    def matches(self, category: str, at: int) -> list[Match]:
        if (category, at) not in self._known:
            self._known[category, at] = _best(self._find(category, at))
        return self._known[category, at]

    def _find(self, category: str, at: int) -> Iterable[Match]:
        if reader := self._readers.get(category):
            for start, skipped in self._lattice.starts[at].items():
                if self._lattice.words[start : start + 1] not in ((), (PAUSE,)):
                    for end, value, cost in reader(self._lattice, start):
                        yield Match(end, value, skipped + cost)
        for rule in self._rules.get(category, ()):
            for end, parts, cost in self._extend(rule.pattern, [(at, (), rule.cost)]):
                value = _value(rule, parts)
                if value is not None or not rule.meaning:
                    yield Match(end, value, cost)

    def _extend(self, symbol: Symbol, edges: list[_Edge]) -> list[_Edge]:
        """Each way to go on through the symbol."""
        lattice = self._lattice
        if isinstance(symbol, frozenset):
            return [
                (end, parts, cost + more)
                for at, parts, cost in edges
                for word, end, more in lattice.following[at]
                if word in symbol
            ]
        if symbol == PAUSE:
            return [(to, p, c + more) for at, p, c in edges for to, more in lattice.pause_after(at)]
        if isinstance(symbol, str):
            return [edge for edge in edges if lattice.runs_on_at(edge[0])]
        longer: list[_Edge] = []
        if isinstance(symbol, Part):
            for at, parts, cost in edges:
                for end, value, more in self.matches(symbol.category, at):
                    kept = () if value is None or symbol.key == "_" else ((symbol.key, value),)
                    longer.append((end, parts + kept, cost + more))
            self._steps += len(longer)
            if self._steps > _MOST_STEPS:
                raise InputError(TOO_MUCH)
            return longer
        for sequence in symbol:
            partial = edges
            for step in sequence:
                if not (partial := self._extend(step, partial)):
                    break
            longer += partial
        return longer


def _value(rule: Rule, parts: _Parts) -> object:
    if rule.meaning is None:
        if len(parts) < 2:
            return parts[0][1] if parts else None
        return tuple(each for _, value in parts for each in as_tuple(value))
    arguments: dict[str, Any] = {}
    for key, value in parts:
        if key.endswith("+"):
            key, value = key[:-1], arguments.get(key[:-1], ()) + as_tuple(value)
        arguments[key] = value
    return rule.meaning(**arguments)


def as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else () if value is None else (value,)


def _best(matches: Iterable[Match]) -> list[Match]:
    by_end: dict[int, list[Match]] = defaultdict(list)
    for match in sorted(matches, key=lambda match: match.cost):
        kept = by_end[match.end]
        near = not kept or (len(kept) < _BEAM and match.cost <= kept[0].cost + _BEAM_WIDTH)
        if near and all(match.value != other.value for other in kept):
            kept.append(match)
    return [match for kept in by_end.values() for match in kept]
