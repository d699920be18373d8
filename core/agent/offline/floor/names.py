"""A site's names, and where a sentence mentions them, exactly or nearly."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.agent.decider import Data
from core.agent.offline.floor.lexicon import CHARGER, KNOWN, LINKS, SYNONYMS, TRIMMINGS, VISIT
from core.agent.offline.fuzzy import LIKELY, SURE, closest, likeness
from core.agent.offline.quantities import read_angle, read_length, read_number, read_point
from core.text.words import PAUSE, Words, split_words, vocabulary

_MAX_SUGGESTIONS = 4
_MAX_WORDS = 12
_EXPECTED = 0.72
_SHORT = 6  # letters
_UNSPOKEN = vocabulary(f"the number {PAUSE}")
_BEFORE_A_NAME = vocabulary("to at via into towards from") | VISIT
# How a number or letter that ends a name can be written down.
_HOMOPHONES = {"won": "1", "to": "2", "too": "2", "for": "4", "ate": "8", "oh": "0"}
_HOMOPHONES |= {"bee": "b", "be": "b", "see": "c", "sea": "c", "dee": "d"}
_TITLES = {"dr": "doctor", "mr": "mister", "prof": "professor", "mom": "mum", "moms": "mums"}


@dataclass(frozen=True)
class Name:
    kind: Literal["place", "zone", "routine"]
    text: str
    point: tuple[float, float] | None = None


@dataclass(frozen=True)
class Mention:
    """Words that stand for a name. Unless it is `sure`, `names` are only suggestions."""

    heard: str
    names: tuple[Name, ...] = ()
    sure: bool = False

    @property
    def name(self) -> Name | None:
        return self.names[0] if self.sure and len(self.names) == 1 else None


def spelling(words: Words) -> str:
    """The same for "room one oh one" and "the Room 101"."""
    parts: list[str] = []
    at = 0
    while at < len(words):
        word, at = words[at], at + 1
        if word.isalpha() and (number := read_number(words, at - 1)) and number[0] % 1 == 0:
            word, at = f"{number[0]:.0f}", number[1]
        elif parts and word in _HOMOPHONES and (at == len(words) or word == "oh"):
            word = _HOMOPHONES[word]
        if parts and parts[-1].isdigit() and word.isdigit():
            parts[-1] += word
        elif word not in _UNSPOKEN:
            parts.append(_TITLES.get(word, word))
    return " ".join(parts)


class Gazetteer:
    def __init__(self, listing: Data) -> None:
        """`listing` is the result of list_places."""
        self.listing = listing
        self.chargers: tuple[Name, ...] = ()
        self._names: dict[str, tuple[Name, ...]] = {}
        for place in listing["places"]:
            name = Name("place", place["name"], (place["x"], place["y"]))
            self.chargers += (name,) * place["charger"]
            for text in (place["name"], *place["aliases"]):
                key = spelling(split_words(text))
                self._names[key] = tuple(dict.fromkeys((*self._names.get(key, ()), name)))
        others = [Name("routine", text) for text in listing["routines"]]
        for name in others + [Name("zone", zone["name"]) for zone in listing["zones"]]:
            self._names.setdefault(spelling(split_words(name.text)), (name,))
        self._names.pop("", None)
        self._own = dict(self._names)
        self._add_synonyms()
        self._joined = {key.replace(" ", ""): key for key in reversed(self._names)}
        longest = max((len(key.split()) for key in self._names), default=0)
        self._longest = min(longest + 3, _MAX_WORDS)

    def _add_synonyms(self) -> None:
        for group in SYNONYMS:
            names = tuple(dict.fromkeys(n for key in group for n in self._own.get(key, ())))
            if names:
                self._names = dict.fromkeys(group, names) | self._names
        if not self.chargers:
            self.chargers = tuple(
                name for key in CHARGER for name in self._own.get(key, ()) if "charg" in key
            )
        if self.chargers:
            self._names = dict.fromkeys(CHARGER, self.chargers) | self._names

    def find(self, words: Words) -> list[tuple[int, int, Mention]]:
        """The start and end of each mention, in order. The fullest and closest reading wins."""
        found = []
        taken: set[int] = set()
        for _, start, end, mention in sorted(self._readings(words), key=lambda r: r[0])[::-1]:
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                found.append((start, end, mention))
        return sorted(found, key=lambda reading: reading[0])

    def guess(self, words: Words) -> Mention:
        """For words that stand where a place should, and are no name: part of one, or like one."""
        heard = spelling(words)
        telling = [word for word in heard.split() if word not in TRIMMINGS]
        if partial := telling and self._having(telling):
            return Mention(heard, partial, sure="room" not in heard.split() or len(partial) > 1)
        if misheard := self._misheard(heard):
            return Mention(heard, misheard, sure=True)
        alike = [name for names in closest(heard, self._own, LIKELY) for name in names]
        sharing = [name for word in telling for name in self._having([word])]
        begun = [n for key, names in self._own.items() if key.startswith(heard) for n in names]
        names = tuple(dict.fromkeys(alike or sharing or begun or self._having(heard.split())))
        return Mention(heard, names[:_MAX_SUGGESTIONS])

    def _misheard(self, heard: str) -> tuple[Name, ...]:
        """Where a place is expected, a looser match will do if it begins alike."""
        stem = heard.removesuffix("room")  # which "ballroom" and "bathroom" have in common
        keys = [
            key
            for key in closest(
                heard, {key: key for key in self._own if key[0] == heard[:1]}, LIKELY
            )
            if likeness(stem, key.removesuffix("room") if stem != heard else key) >= _EXPECTED
            and len(key.split()) >= len(heard.split())
            and len(heard.split()[-1]) > 1
        ]
        return tuple(dict.fromkeys(name for key in keys for name in self._own[key]))

    def _having(self, words: list[str]) -> tuple[Name, ...]:
        found = [
            name
            for key, names in self._own.items()
            if all(any(likeness(word, part) >= SURE for part in key.split()) for word in words)
            for name in names
            if name.kind == "place"
        ]
        return tuple(dict.fromkeys(found))

    def _readings(self, words: Words) -> Iterator[tuple[tuple[float, ...], int, int, Mention]]:
        for start in range(len(words)):
            for end in range(start + 1, min(start + self._longest, len(words)) + 1):
                window = words[start:end]
                if window[0] in _UNSPOKEN or window[-1] in _UNSPOKEN:
                    continue
                plain = _is_plain(window)
                if plain and not _stands_as_name(words, start, end):
                    continue
                if window[-1] in _HOMOPHONES and not _ends_phrase(words, end):
                    continue
                heard = spelling(window)
                risky = len(heard) < _SHORT and not _is_expected(words, start)
                score, names = self._match(heard, exact=plain or risky or PAUSE in window)
                if names:
                    # Only a close match may swallow a word of the grammar at its edge.
                    edges = sum(word in KNOWN for word in {window[0], window[-1]})
                    telling = sum(word not in KNOWN for word in window)
                    if score >= SURE + 0.05 * edges:
                        rank = (telling, score, len(window))
                        yield rank, start, end, Mention(heard, names, sure=True)

    def _match(self, heard: str, exact: bool) -> tuple[float, tuple[Name, ...]]:
        joined = heard.replace(" ", "")
        if key := heard if heard in self._names else self._joined.get(joined):
            return 1.0, self._names[key]
        if exact or len(joined) < 3:
            return 0.0, ()
        near = process.extract(
            joined, self._joined.keys(), scorer=OSA.normalized_similarity, score_cutoff=0.5, limit=8
        )
        keys = closest(heard, {self._joined[hit[0]]: self._joined[hit[0]] for hit in near})
        # A whole word more than the name has is no mishearing: "ex bedroom", "kitchen b".
        keys = [key for key in keys if f" {key} " not in f" {heard} "]
        keys = [key for key in keys if key in self._own or len(key) > _SHORT]
        names = dict.fromkeys(n for key, named in self._names.items() if key in keys for n in named)
        return max((likeness(heard, key) for key in keys), default=0.0), tuple(names)


def _is_plain(window: Words) -> bool:
    """Only words of the grammar and numbers, like the names "no", "front" and "101"."""
    return all(word in KNOWN or read_number((word,), 0) for word in window)


def _is_expected(words: Words, start: int) -> bool:
    """Whether a name belongs here. Elsewhere a short word must be exact: "busy" is no "base"."""
    before = [word for word in words[max(start - 2, 0) : start] if word != "the"]
    return len(words) == 1 or (bool(before) and before[-1] in _BEFORE_A_NAME | {"then", "go"})


def _ends_phrase(words: Words, end: int) -> bool:
    return end == len(words) or words[end] in LINKS | {PAUSE, "please", "slowly"}


def _stands_as_name(words: Words, start: int, end: int) -> bool:
    if any(read(words, start) for read in (read_length, read_angle, read_point)):
        return False
    before = [word for word in words[max(start - 2, 0) : start] if word != "the"]
    if not before or before[-1] in ("and", "then", PAUSE):
        alone = start == 0 and end == len(words)
        return _ends_phrase(words, end) and (alone or words[start] not in KNOWN - {"a"})
    return before[-1] in _BEFORE_A_NAME and (_ends_phrase(words, end) or words[end] in KNOWN)
