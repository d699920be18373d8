"""The categories that depend on the site: its places, zones and objects, by name and by kind."""

from collections.abc import Iterable, Iterator
from functools import partial

from core.agent.decider import Data
from core.language.lexicon import words as lists
from core.language.lexicon.names import NameIndex, misspelt_for, spelling
from core.language.parsing.chart import Match, Reader
from core.language.parsing.lattice import Lattice
from core.language.semantics.dialogue import Name, World
from core.language.semantics.driving import Place
from core.language.semantics.referring import Kind, Landmark
from core.text.words import PAUSE, Words, split_words, spoken, vocabulary

_LONGEST_UNKNOWN = 4
_NOT_KINDS = lists.FUNCTION_WORDS | lists.SPATIAL | vocabulary("big small large little tall short")


class SiteWords:
    def __init__(self, world: World, grammar_words: set[str]) -> None:
        listing, objects = world.places, world.objects
        routines = ((name, Name("routine", name)) for name in listing["routines"])
        self._floor = NameIndex([*_entries(listing["places"], listing["zones"]), *routines])
        for group in lists.SYNONYMS:
            self._floor.add_synonyms(group.split("|"))
        chargers = [place for place in listing["places"] if place["charger"]]
        self._floor.add_synonyms(lists.CHARGER, tuple(name for _, name in _entries(chargers, ())))
        self._table = NameIndex(_entries(listing["table_places"], listing["table_zones"]))
        self._arrangements = NameIndex((n, Name("arrangement", n)) for n in listing["arrangements"])
        self._objects = NameIndex((o["name"], Name("object", o["name"])) for o in objects)
        self._nouns, self._adjectives = _kinds(objects) if world.status["arm"] else ({}, {})
        self._grammar_words = grammar_words
        own = {*self._nouns, *self._adjectives, *self._table.words}
        self._spellings = sorted(own | {word for word in grammar_words if len(word) > 4})
        self.known = grammar_words | own | self._floor.words | self._arrangements.words

    def variants(self, word: str) -> dict[str, float]:
        """What else a word may be meant for: its sound-alikes, its stem, or a known spelling."""
        found = {meant: 2.0 for meant, heard in lists.SOUNDS_LIKE.items() if word in heard.split()}
        if word.endswith("ing"):
            found |= dict.fromkeys([word[:-3], word[:-4], f"{word[:-3]}e"], 0.8)
        elif word not in self.known and len(word) > 3 and not word.endswith("ed"):
            slips = misspelt_for(word, self._spellings)
            found |= {meant: 2.5 for meant in slips if word != f"{meant}s"}
        return {meant: cost for meant, cost in found.items() if meant in self.known or cost > 1}

    def readers(self) -> dict[str, Reader]:
        return {
            "name": self._places,
            "unknown_name": self._unknown_places,
            "table_name": self._landmarks,
            "arrangement": self._saved,
            "noun": self._nouns_at,
            "attribute": partial(_looked_up, self._adjectives),
        }

    def _matches(
        self, index: NameIndex, words: Words, at: int
    ) -> Iterator[tuple[int, tuple[Name, ...], float]]:
        for end in range(at + 1, min(at + index.longest + 3, len(words)) + 1):
            window = words[at:end]
            if window[-1] in (PAUSE, "the") or window[0] == "the":
                continue
            edges = {window[0], window[-1]}
            plain = len(window) == 1 and window[0] in self._grammar_words
            loosely = not (plain or PAUSE in window or edges & lists.FUNCTION_WORDS)
            names, cost = index.match(window, loosely)
            if names:
                yield end, names, cost + 0.6 * plain + (PAUSE in window)

    def _places(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end, names, cost in self._matches(self._floor, lattice.words, at):
            yield Match(end, Place(spoken(lattice.words[at:end]), names), cost)

    def _unknown_places(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end in unknown_phrases(lattice.words, at):
            said = lattice.words[at:end]
            if spelling(said) and not self._floor.match(said, loosely=False)[0]:
                names, sure = self._floor.guess(said)
                yield Match(end, Place(spoken(said), names, sure), 2.6 if sure else 4.0)

    def _landmarks(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end, names, cost in self._matches(self._table, lattice.words, at):
            if len({name.text for name in names}) == 1:
                yield Match(end, Landmark(names[0]), cost)

    def _saved(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end, names, cost in self._matches(self._arrangements, lattice.words, at):
            yield Match(end, names[0].text, cost)

    def _nouns_at(self, lattice: Lattice, at: int) -> Iterator[Match]:
        """An object's whole name is a noun too, unless it is no more than its colour and shape."""
        yield from _looked_up(self._nouns, lattice, at)
        for end, names, cost in self._matches(self._objects, lattice.words, at):
            said = lattice.words[at:end]
            kinds = [self._nouns.get(word) or self._adjectives.get(word) for word in said]
            fitting = [set(kind.names or ()) for kind in kinds if kind and kind.text != "one"]
            exact = tuple(name.text for name in names)
            if len(fitting) < len(said) and cost <= 0:
                yield Match(end, Kind(spoken(said), exact), -0.5)
            elif len(fitting) == len(said) and len(alike := set.intersection(*fitting)) > 1:
                yield Match(end, Kind(spoken(said), tuple(sorted(alike)), exact=exact[0]), -0.5)


def unknown_phrases(words: Words, at: int) -> Iterator[int]:
    """The end of each short noun phrase that may begin here."""
    for end in range(at + 1, min(at + _LONGEST_UNKNOWN, len(words)) + 1):
        word = words[end - 1]
        leads = end == at + 1 and word in ("back", "left", "right") and words[at - 1] == "the"
        if word == PAUSE or (word in lists.FUNCTION_WORDS and not leads):
            return
        if not leads:
            yield end


def _looked_up(kinds: dict[str, Kind], lattice: Lattice, at: int) -> Iterator[Match]:
    for word, cost in lattice.options[at].items():
        if word in kinds:
            yield Match(at + 1, kinds[word], cost + 2 * (len(word) == 1))


def _entries(places: Iterable[Data], zones: Iterable[Data]) -> Iterator[tuple[str, Name]]:
    for place in places:
        name = Name("place", place["name"], (place["x"], place["y"]))
        yield from ((text, name) for text in (place["name"], *place["aliases"]))
    for zone in zones:
        left, low, right, high = zone["bounds"]
        yield zone["name"], Name("zone", zone["name"], ((left + right) / 2, (low + high) / 2))


def _kinds(objects: Iterable[Data]) -> tuple[dict[str, Kind], dict[str, Kind]]:
    """The nouns and the adjectives, each with the objects that it fits."""
    own = {o["name"]: spelling(split_words(f"{o['color']} {o['name']}")) for o in objects}
    shapes = {o["name"]: o["shape"] for o in objects}

    def fitting(word: str, shape: str = "") -> tuple[str, ...]:
        return tuple(name for name in own if word in own[name] or shapes[name] == shape)

    labels = {w for words in own.values() for w in words if w.isalpha()} - _NOT_KINDS
    nouns = {w: Kind(w, fitting(w)) for w in labels & {words[-1] for words in own.values()}}
    for shape, group in lists.SHAPES.items():
        nouns |= {word: Kind(word, fitting(word, shape) if shape else None) for word in group}
    colors = lists.COLORS | {word for o in objects for word in split_words(o["color"])}
    adjectives = {word: Kind(word, fitting(word)) for word in (labels - nouns.keys()) | colors}
    for shape, group in lists.SHAPE_ADJECTIVES.items():
        adjectives |= {word: Kind(word, fitting(word, shape)) for word in group}
    for word, kind in [*nouns.items(), *((c, adjectives[c]) for c in colors)]:
        plural = f"{word}{'es' if word.endswith('x') else 's'}"
        nouns.setdefault(plural, Kind(plural, kind.names, plural=True))
    return nouns, adjectives
