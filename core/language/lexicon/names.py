"""The one way that names are matched: exactly, as they are spoken, or as they are misheard."""

from collections.abc import Iterable, Iterator

import jellyfish
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.language.lexicon.numbers import read_number
from core.language.semantics.dialogue import Name
from core.text.words import PAUSE, Words, split_words, vocabulary

_SURE = 0.8  # close enough to act on, since the question will name what was understood
_EXPECTED = 0.7  # the same where only a name can stand, if it begins alike
_LIKELY = 0.6  # close enough to suggest
_TIE = 0.05
_UNVOICED = str.maketrans("BJ", "PX", "H")  # "fritch" sounds like "fridge"
_UNSPOKEN = vocabulary(f"the number dash hyphen {PAUSE}")
_GENERIC = vocabulary("area room spot place station zone location point waypoint good old usual")
_SAME = {"dr": "doctor", "mr": "mister", "prof": "professor", "mom": "mum", "moms": "mums"}
_SAME |= {"gray": "grey", "center": "centre", "oh": "0"}
# How a number or letter that ends a name can be written down.
_ENDINGS = {"won": "1", "to": "2", "too": "2", "for": "4", "ate": "8"}
_ENDINGS |= {"bee": "b", "be": "b", "see": "c", "sea": "c", "dee": "d"}

Names = tuple[Name, ...]


def spelling(words: Words) -> Words:
    """The same for "the Room Twenty One" and "room 21"."""
    parts: list[str] = []
    at = 0
    while at < len(words):
        word, at = words[at], at + 1
        if word.isalpha() and (number := read_number(words, at - 1)) and number[0] % 1 == 0:
            word, at = f"{number[0]:.0f}", number[1]
        if word not in _UNSPOKEN:
            parts.append(_SAME.get(word, word))
    return tuple(parts)


class NameIndex:
    def __init__(self, entries: Iterable[tuple[str, Name]]) -> None:
        """Each entry is a name or an alias, with what it names."""
        self._exact: dict[Words, Names] = {}
        self._joined: dict[str, Names] = {}
        for text, name in entries:
            if key := spelling(split_words(text)):
                self._exact[key] = _distinct([*self._exact.get(key, ()), name])
                self._joined["".join(key)] = _distinct([*self._joined.get("".join(key), ()), name])
        self._own = {" ".join(key): names for key, names in self._exact.items()}
        self.words = {word for key in self._exact for word in key}
        self.longest = max(map(len, self._exact), default=0)

    def add_synonyms(self, texts: Iterable[str], names: Names = ()) -> None:
        """They all mean `names`, or else what any of them names. A name of the site's own wins."""
        keys = [spelling(split_words(text)) for text in texts]
        if names := names or _distinct(n for key in keys for n in self._exact.get(key, ())):
            self._joined = {"".join(key): names for key in keys} | self._joined
            self.longest = max(self.longest, *map(len, keys))

    def match(self, words: Words, loosely: bool) -> tuple[Names, float]:
        """What these words name, and at what cost. Several names are an ambiguity."""
        key = spelling(words)
        if names := self._exact.get(key):
            return names, -0.5
        if names := self._joined.get("".join(key)):
            return names, 0.0
        if len(key) > 1 and key[-1] in _ENDINGS:
            return self._joined.get("".join((*key[:-1], _ENDINGS[key[-1]])), ()), 1.5
        heard = " ".join(key)
        if not loosely or len(heard) < 5:
            return (), 0.0
        # A whole word more than the name has is no mishearing: "ex bedroom", "kitchen b".
        keys = [k for k in self._closest(heard, _SURE) if f" {k} " not in f" {heard} "]
        return self._named(keys), 1.5

    def guess(self, words: Words) -> tuple[Names, bool]:
        """For words that stand where a name should: what they may mean, and whether surely."""
        key = spelling(words)
        heard, telling = " ".join(key), [word for word in key if word not in _GENERIC]
        if telling and (partial := self._having(telling)):
            return partial, "room" not in key or len(partial) > 1
        near = self._closest(heard, _LIKELY)
        if misheard := [k for k in near if _is_misheard(heard, k)]:
            return self._named(misheard), True
        sharing = _distinct(name for word in telling for name in self._having([word]))
        begun = self._named(k for k in self._own if k.startswith(heard))
        return self._named(near) or sharing or begun, False

    def _named(self, keys: Iterable[str]) -> Names:
        return _distinct(name for key in keys for name in self._own[key])

    def _having(self, words: list[str]) -> Names:
        alike = [{w for w in self.words if _likeness(word, w) >= _SURE} for word in words]
        return self._named(k for k in self._own if all(a.intersection(k.split()) for a in alike))

    def _closest(self, heard: str, least: float) -> list[str]:
        near = process.extract(
            heard, list(self._own), scorer=OSA.normalized_similarity, score_cutoff=0.25, limit=8
        )
        scores = {key: likeness(heard, key) for key, _, _ in near}
        bar = max(least, max(scores.values(), default=0.0) - _TIE)
        return [key for key in self._own if scores.get(key, 0) >= bar]


def misspelt_for(word: str, known: Iterable[str]) -> Iterator[str]:
    """The known words that are one slip of the finger away."""
    for other in known:
        if other[0] == word[0] and OSA.distance(word, other, score_cutoff=1) == 1:
            yield other


def likeness(heard: str, name: str) -> float:
    """From 0 to 1, by spelling and by sound. Spaces do not count, and digits must agree."""
    whole = _likeness(heard.replace(" ", ""), name.replace(" ", ""))
    heard_words, name_words = heard.split(), name.split()
    if whole == 1 or len(heard_words) != len(name_words):
        return whole
    # A shared word must not hide one that differs: "east corridor" is not "west corridor".
    worst = min(map(_likeness, heard_words, name_words), default=0.0)
    return min(whole, max(worst + 0.1, _LIKELY))


def _likeness(heard: str, name: str) -> float:
    if heard == name:
        return 1.0
    if [c for c in heard if c.isdigit()] != [c for c in name if c.isdigit()]:
        return 0.0
    sound, other = jellyfish.metaphone(heard), jellyfish.metaphone(name)
    if len(sound) > 2:
        sound, other = sound.translate(_UNVOICED), other.translate(_UNVOICED)
    alike = len(sound) > 1 and sound == other
    spelt = min(OSA.normalized_similarity(heard, name) + alike * 0.3, 1 - 1.2 * _TIE)
    shuffled = len(sound) > 2 and len(heard) > 5 and sorted(sound) == sorted(other)  # "chicken"
    return max(spelt, _LIKELY * shuffled)


def _is_misheard(heard: str, key: str) -> bool:
    if heard.endswith("room"):  # which "ballroom" and "bathroom" have in common
        alike = likeness(heard.removesuffix("room"), key.removesuffix("room"))
    else:
        alike = likeness(heard, key)
    odd = [pair for pair in zip(heard.split(), key.split(), strict=False) if pair[0] != pair[1]]
    if len(odd) == 1 < len(key.split()) == len(heard.split()) and odd[0][0].isalpha():
        one, other = (jellyfish.metaphone(word).replace("W", "") for word in odd[0])
        alike = _SURE if len(one) > 1 and set(one) == set(other) else alike  # "balcony drawer"
    whole = len(key.split()) >= len(heard.split()) and len(heard.split()[-1]) > 1
    return whole and key[0] == heard[0] and alike >= _EXPECTED


def _distinct(names: Iterable[Name]) -> Names:
    return tuple(dict.fromkeys(names))
