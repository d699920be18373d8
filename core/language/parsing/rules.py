"""The notation of the grammar. A rule is a category, what it means, and its patterns:

    category -> Meaning(key=value): pattern
        another pattern @0.5
            a line indented twice goes on with the one above

word         that word; `a/b/c` is any one of those words
<name>       a category. Its value is passed to the meaning under that name
<key=name>   the same, passed as `key`; added to a tuple for `key+`; dropped for `_`
( | ) [ ]    alternatives, and an optional part
,  ~         there is a pause here; there is none. Elsewhere a pause may fall anywhere
@cost        of the pattern. The cheapest reading is the likeliest

A meaning is a constant, or is called with the values and may return None to turn them down.
Without one, a rule has the value of its one part that has any, or else a tuple of them all.
"""

import ast
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, TypeAlias

_HEAD = re.compile(r"(\w+)(?: -> ([^:]+))?:(.*)")
_SYMBOL = re.compile(r"<[\w+=]+>|[\w/]+|\S")


class Part(NamedTuple):
    key: str
    category: str


Choice: TypeAlias = list[list["Symbol"]]
Symbol: TypeAlias = frozenset[str] | Part | str | Choice


@dataclass(frozen=True)
class Rule:
    pattern: Choice
    meaning: Callable[..., object] | None
    cost: float


class Grammar:
    def __init__(self, texts: Iterable[str], meanings: Mapping[str, Any]) -> None:
        self.rules: dict[str, list[Rule]] = defaultdict(list)
        self.vocabulary: set[str] = set()
        category, meaning = "", None
        for line in re.sub(r"\n {8}", " ", "\n".join(texts)).splitlines():
            if head := _HEAD.fullmatch(line):
                category, expression, line = head.groups()
                meaning = _meaning(expression, meanings) if expression else None
            if line.strip() and not line.startswith("#"):
                pattern, _, cost = line.replace(" /", "/").partition("@")
                symbols = _SYMBOL.findall(pattern)
                self.rules[category].append(Rule(_choice(iter(symbols)), meaning, float(cost or 0)))
                self.vocabulary.update(w for s in symbols if s[0].isalnum() for w in s.split("/"))


def _meaning(expression: str, meanings: Mapping[str, Any]) -> Callable[..., object]:
    def called(call: ast.Call) -> "partial[object]":
        keywords = {str(keyword.arg): value(keyword.value) for keyword in call.keywords}
        return partial(value(call.func), *map(value, call.args), **keywords)

    def value(node: ast.expr) -> Any:
        if isinstance(node, ast.Call):
            return called(node)()
        if isinstance(node, ast.Tuple):
            return tuple(map(value, node.elts))
        return meanings[node.id] if isinstance(node, ast.Name) else ast.literal_eval(node)

    tree = ast.parse(expression, mode="eval").body
    found = called(tree) if isinstance(tree, ast.Call) else value(tree)
    return found if callable(found) else lambda: found


def _choice(symbols: Iterator[str]) -> Choice:
    choice: Choice = [[]]
    for symbol in symbols:
        if symbol in ")]":
            break
        if symbol == "|":
            choice.append([])
        elif symbol in "([":
            choice[-1].append(_choice(symbols) + [[]] * (symbol == "["))
        elif symbol in ",~":
            choice[-1].append(symbol)
        elif symbol.startswith("<"):
            names = symbol[1:-1].split("=")
            choice[-1].append(Part(names[0], names[-1]))
        else:
            choice[-1].append(frozenset(symbol.split("/")))
    return choice
