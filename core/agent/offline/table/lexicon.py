"""The words that depend on the table at hand: its objects, places and arrangements."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import TypeAlias

from core.agent.offline.quantities import (
    Reading,
    read_duration,
    read_length,
    read_number,
    read_point,
)
from core.agent.offline.table.asides import aside_readers
from core.agent.offline.table.chart import Match, Reader
from core.agent.offline.table.meaning import AtPoint, Described, Kind, Listed, NamedPlace
from core.arm.scene import SceneObject
from core.site import Place
from core.text.words import PAUSE, Words, split_words, spoken, vocabulary

COLORS = vocabulary(
    "red green blue yellow orange purple violet pink cyan magenta brown white grey black gold "
    "silver teal turquoise beige navy lime maroon indigo olive"
)
SHAPES = {
    "cube": vocabulary("cube block box brick square die dice cuboid"),
    "cylinder": vocabulary("cylinder can tube tin drum barrel puck pillar peg canister roller"),
    "sphere": vocabulary("sphere ball orb marble globe"),
}
_ANY_SHAPE = vocabulary("one thing object item piece shape guy toy stuff")
NOUNS = _ANY_SHAPE.union(*SHAPES.values())
_SHAPE_ADJECTIVES = {
    "round": ("sphere", "cylinder"),
    "spherical": ("sphere",),
    "cylindrical": ("cylinder",),
    "cubic": ("cube",),
    "square": ("cube",),
}
_SHADES = vocabulary("light dark pale bright")
_SAME = {"gray": "grey", "golden": "gold", "center": "centre"}
# Part of a name, these do not point at its object on their own.
_LITTLE_WORDS = vocabulary("the a an of and on in to at it with for from left right top back front")

_Names: TypeAlias = frozenset[str]


def _key(word: str) -> str:
    """The same for "gray" and "grey", and for "two" and "2"."""
    number = read_number((word,), 0)
    return f"{number[0]:g}" if number else _SAME.get(word, word)


def _keys(text: str) -> Words:
    return tuple(_key(word) for word in split_words(text) if word != PAUSE)


class Lexicon:
    def __init__(
        self, items: Sequence[SceneObject], places: Sequence[Place], arrangements: Sequence[str]
    ) -> None:
        self._items = items
        self._names = {item.name: _keys(item.name) for item in items}
        self._own = {i.name: {*_keys(i.name), *_keys(i.color)} for i in items}
        self._labelled = {  # "b" for "block B"
            last: tuple(name for name, keys in self._names.items() if keys[-1:] == (last,))
            for *_, last in filter(None, self._names.values())
            if len(last) == 1 and last.isalpha()
        }
        self._own_words = set().union(*self._own.values())
        self._colors = COLORS | {w for item in items for w in _keys(item.color)} - _SHADES
        self._places = {
            _keys(name): NamedPlace(place.name)
            for place in places
            for name in (*place.aliases, place.name)
        }
        self._arrangements = {_keys(name): name for name in arrangements}
        named = [*self._names.values(), *self._places, *self._arrangements]
        self.names = {word for name in named for word in name if word.isalpha()} - _LITTLE_WORDS
        self.vocabulary = self.names | self._colors | NOUNS | _SHADES | {*_SHAPE_ADJECTIVES, "non"}

    def readers(self) -> dict[str, Reader]:
        return {
            "kind": self._kinds,
            "colors": self._colors_of_one_noun,
            "place": lambda words, at: _named(self._places, words, at),
            "arrangement": lambda words, at: _named(self._arrangements, words, at),
            "length": _quantity(read_length),
            "duration": _quantity(read_duration),
            "number": _quantity(read_number),
            "count": _count,
            "point": _point,
            "anything": lambda words, at: [Match(len(words), None)] if at < len(words) else [],
            **aside_readers(self._kinds),
        }

    def singular(self, word: str) -> str:
        """The word as the lexicon has it, if it has it."""
        forms = (_key(word) if word != "one" else word, word.removesuffix("s"), word[:-2])
        known = [f for f in forms[: 3 if word.endswith("es") else 2] if f in self.vocabulary]
        return known[0] if known else _key(word)

    def is_color(self, word: str) -> bool:
        return self.singular(word) in self._colors

    def names_an_object(self, words: Words) -> bool:
        """By its name, or by its colour and shape."""
        kinds = (match.value for at in range(len(words)) for match in self._kinds(words, at))
        return any(
            _keys(kind.text) in self._names.values()
            or (kind.names and not kind.bare and " " in kind.text)
            for kind in kinds
        )

    def _kinds(self, words: Words, at: int) -> Iterator[Match]:
        for name, keys in self._names.items():
            said = words[at : at + len(keys)]
            unfinished = self._noun_at(words, at + len(keys))
            if keys and tuple(map(_key, said)) == keys:
                yield Match(at + len(keys), Kind(spoken(said), (name,)), 3 if unfinished else -0.5)
        if words[at : at + 1] == ("non",):
            for end, kind, cost in self._kinds(words, at + 1):
                rest = self._in_order(frozenset(self._names) - set(kind.names))
                yield Match(end, replace(kind, text=f"non-{kind.text}", names=rest), cost)
        if words[at : at + 1] and (labelled := self._labelled.get(_key(words[at]))):
            yield Match(at + 1, Kind(words[at], labelled), 2)
        fitting = everything = frozenset(self._names)
        similar: _Names = frozenset()
        has_noun = has_color = plural = False
        for end, word in enumerate(words[at:], at + 1):
            base = self.singular(word)
            fits = self._fitting(base, words[end : end + 1])
            is_noun, is_color = self._noun_at(words, end - 1), base in self._colors
            if fits is None or (has_noun and (is_color or base in SHAPES)):
                return
            if not fitting & fits and (has_noun or (has_color and is_color)):
                return
            fitting &= fits
            similar = similar or (frozenset() if fits == everything else fits)
            has_noun, has_color = has_noun or is_noun, has_color or is_color
            plural = plural or word == "stuff" or base not in (word, _key(word))
            # "The red ball" is never the red thing and then the ball.
            if has_noun or not (self._noun_at(words, end) or base in _SHADES):
                bare = not has_noun or base == "one"
                names, near = self._in_order(fitting), self._in_order(similar)
                yield Match(end, Kind(spoken(words[at:end]), names, plural, bare, near))

    def _noun_at(self, words: Words, at: int) -> bool:
        if at >= len(words) or words[at : at + 2] in (("can", "go"), ("can", "be"), ("can", "you")):
            return False
        if words[at] == "square" and self._noun_at(words, at + 1):
            return False
        return self.singular(words[at]) in NOUNS

    def _fitting(self, word: str, following: Words) -> _Names | None:
        """The objects that a word is true of. None if it describes none, here or elsewhere."""
        if word in _ANY_SHAPE:
            return frozenset(self._names)
        shapes = [shape for shape, nouns in SHAPES.items() if word in nouns]
        shapes += _SHAPE_ADJECTIVES.get(word, ())
        if word == "round" and following in (("one",), ("thing",), ("object",)):
            shapes = ["sphere"] if any(i.shape == "sphere" for i in self._items) else shapes
        own = word in self._own_words and word not in _LITTLE_WORDS and word.isalpha()
        if not (shapes or own or word in self._colors or word in _SHADES):
            return None
        return frozenset(
            i.name for i in self._items if i.shape in shapes or word in self._own[i.name]
        )

    def _colors_of_one_noun(self, words: Words, at: int) -> Iterator[Match]:
        """Such as "red, green and blue cubes", or only "red green blue"."""
        colors: list[int] = []
        end = at
        while end < len(words) and (self.is_color(words[end]) or colors):
            if self.is_color(words[end]):
                colors.append(end)
            elif words[end] not in (PAUSE, "and", "the", "then"):
                break
            end += 1
        if len(colors) > 1 and colors[-1] == end - 1 and self._noun_at(words, end):
            noun = self.singular(words[end])
            parts = tuple(
                Described(next(self._kinds((words[i], form), 0)).value, (at, end + 1))
                for i in colors
                for form in [noun if noun == words[end] else f"{noun}s"]
            )
            yield Match(end + 1, Listed(parts), -1)
        elif len(colors) > 1 and colors == list(range(at, at + len(colors))):
            kinds = [(i, next(self._kinds(words[i : i + 1], 0)).value) for i in colors]
            yield Match(colors[-1] + 1, Listed(tuple(Described(k, (i, i + 1)) for i, k in kinds)))

    def _in_order(self, names: _Names) -> tuple[str, ...]:
        return tuple(name for name in self._names if name in names)


def _named(names: Mapping[Words, object], words: Words, at: int) -> Iterator[Match]:
    for keys, value in names.items():
        for form in {keys, keys[1:] if keys[:1] == ("the",) else keys}:
            if form and tuple(map(_key, words[at : at + len(form)])) == form:
                yield Match(at + len(form), value, -0.5)


def _quantity(read: Callable[[Words, int], Reading | None]) -> Reader:
    def reader(words: Words, at: int) -> Iterator[Match]:
        if reading := read(words, at):
            yield Match(reading[1], reading[0])

    return reader


def _count(words: Words, at: int) -> Iterator[Match]:
    if (number := read_number(words, at)) and number[0] >= 1 and float(number[0]).is_integer():
        yield Match(number[1], int(number[0]))


def _point(words: Words, at: int) -> Iterator[Match]:
    if point := read_point(words, at):
        yield Match(point[1], AtPoint(*point[0]))
