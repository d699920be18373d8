"""From words as they were said, typed or misheard to the readings that the rules allow."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby
from typing import Any

from core.agent.offline.disfluency import corrected, without_filler
from core.agent.offline.fuzzy import LIKELY, SURE, closest
from core.agent.offline.quantities import read_length, read_number
from core.agent.offline.table.asides import CUES
from core.agent.offline.table.chart import TOO_MUCH
from core.agent.offline.table.lexicon import NOUNS, SHAPES, Lexicon
from core.agent.offline.table.rules.sentences import ENGLISH
from core.errors import InputError
from core.text.words import PAUSE, Phrases, Words, spoken, trimmed, vocabulary

_MANNER = Phrases(
    "carefully | gently | slowly | neatly | nicely | quickly | softly | safely | precisely"
    "| very carefully | very gently | nice and gently | nice and neat | nice and slow | be careful"
    "| be gentle | for now | real quick | really | nice and slowly | nice and carefully"
    "| nice and easy | nice and tidy | take your time | no rush | steadily | delicately"
)
_SOUNDS_LIKE = {
    meant: vocabulary(heard)
    for meant, heard in {
        "red": "read rad bread rid",
        "blue": "blew glue blu",
        "white": "wide wight",
        "cube": "cue queue cubed cub coop kube q cute",
        "cubes": "cues queues cubs",
        "sphere": "spear fear severe spare",
        "ball": "bowl bull bawl paul",
        "block": "bloc blog lock",
        "can": "cam ken",
        "right": "write rite wright",
        "stack": "stuck stock stag sack stacked stacking",
        "put": "putt but foot cut",
        "place": "plays",
        "pick": "pic peak picked put",
        "next": "nest necks",
        "move": "moved",
        "swap": "swamp swab swat",
        "row": "roe",
        "close": "clothes closed",
        "to": "too two 2",
        "wait": "weight",
    }.items()
}
_VERBS = vocabulary("put place move pick grab take stack swap line lift set make build bring")
_LABELS = {
    "verb": _VERBS | vocabulary("open close unstack reverse raise lower slide push"),
    "preposition": vocabulary("on onto in into at to behind beside next between near under"),
    "heading": vocabulary("left right forward forwards backward backwards up down front back"),
    "article": vocabulary("the a that"),
    "form": vocabulary("row tower grid circle column"),
}
_BEFORE_A_SIDE = vocabulary("the my your cm centimetres centimeters inches bit back front")
_MOST_WORDS = 150
_LONGEST_GUESS = 30
_UNFINISHED = vocabulary("the my your of")
_NAME = ("color", "noun")
_STAMMER = re.compile(r"\b((?:\w+ )?(?:the|to|on|in|put|move))(?: (?:, )?\1\b)+")


class Ear:
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._readers = lexicon.readers()
        known = ENGLISH.vocabulary | lexicon.vocabulary
        self._spellings = [word for word in sorted(known) if len(word) > 2]
        self._own_spellings = [form for w in sorted(lexicon.vocabulary) for form in (w, f"{w}s")]
        self._meant = cache(self._nearest)

    def parse(self, name: str, words: Words) -> list[Any]:
        return ENGLISH.parse(name, words, self._readers)

    def understood(self, words: Words, name: str = "utterance") -> tuple[Words, list[Any]]:
        """The first wording that can be read, with its readings. The last one tried, with none."""
        if len(words) > _MOST_WORDS:
            raise InputError(TOO_MUCH)
        said = self._fluent(plain(words))
        fixed = self._fluent(without_filler(corrected(said, self._label)))
        self._check_correction(said, fixed)
        for wording in dict.fromkeys([said, fixed, self._respelt(said), self._respelt(fixed)]):
            if readings := self.parse(name, wording):
                return wording, readings
        for wording in self._misheard(self._respelt(fixed)):
            if readings := self.parse(name, wording):
                return wording, readings
        return fixed, []

    def unknown(self, words: Words) -> list[str]:
        return [word for word in words if not self._known(word)]

    def guesses(self, words: Words) -> Iterator[Words]:
        """Wordings near these, to be suggested and never acted on."""
        if len(words) > _LONGEST_GUESS:
            return
        known = self._fluent(trimmed(word for word in self._respelt(words) if self._known(word)))
        yield ("put", *known)
        yield known
        yield self._respelt(words, LIKELY)
        for at, word in enumerate(known):
            if read_number((word,), 0):
                yield (*known[: at + 1], "centimetres", *known[at + 1 :])
            elif word not in ("or", "not", "if"):
                yield trimmed((*known[:at], *known[at + 1 :]))

    def _fluent(self, words: Words) -> Words:
        """Without stammering, or a pause inside "the red cube"."""
        kept = [
            word
            for before, word, after in zip(("", *words), words, (*words[1:], ""), strict=False)
            if word != PAUSE
            or not (before in _UNFINISHED or (self._label(before), self._label(after)) == _NAME)
        ]
        return tuple(_STAMMER.sub(r"\1", " ".join(kept)).split())

    def _check_correction(self, said: Words, fixed: Words) -> None:
        """In "the red cube on the blue can, no, the green cube" either may be meant."""
        by_shape = without_filler(corrected(said, lambda w: self._label(w) + _shape(w)))
        if by_shape != fixed and len(by_shape) == len(fixed) and self.parse("sentence", by_shape):
            raise InputError(
                f"Do you mean “{spoken(by_shape)}” or “{spoken(fixed)}”? Say it again."
            )

    def _known(self, word: str) -> bool:
        return (
            word in ENGLISH.vocabulary
            or word in CUES
            or not word.isalpha()
            or self._lexicon.singular(word) in self._lexicon.vocabulary
            or bool(read_number((word,), 0) or read_length(("1", word), 0))
            or word in ("seconds", "second", "secs", "s", "hundred", "equals")
        )

    def _respelt(self, words: Words, least: float = SURE) -> Words:
        once = [word for word, _ in groupby(words)] if not any(map(str.isdigit, words)) else words
        return tuple(word if self._known(word) else self._meant(word, least) for word in once)

    def _nearest(self, word: str, least: float) -> str:
        stems = (word[:-3], word[:-4], f"{word[:-3]}e") if word.endswith("ing") else ()
        options = [
            *(stem for stem in stems if stem in self._spellings),
            *(meant for meant, heard in _SOUNDS_LIKE.items() if word in heard),
        ]
        for spellings in (self._own_spellings, self._spellings):
            near = closest(word, {w: w for w in spellings if _may_be(word, w)}, least)
            options += near if len({self._lexicon.singular(w) for w in near}) == 1 else []
        return options[0] if options else word

    def _misheard(self, words: Words) -> Iterator[Words]:
        """With one real word exchanged for another that sounds like it."""
        for at, word in enumerate(words[:_LONGEST_GUESS]):
            for meant, heard in _SOUNDS_LIKE.items():
                if word in heard:
                    yield (*words[:at], meant, *words[at + 1 :])

    def _label(self, word: str) -> str:
        if self._lexicon.is_color(word):
            return "color"
        if self._lexicon.singular(word) in NOUNS:
            return "noun"
        if read_number((word,), 0):
            return "number"
        if read_length(("1", word), 0):
            return "unit"
        if word in self._lexicon.names:
            return "name"
        return next((label for label, words in _LABELS.items() if word in words), word)


def _may_be(heard: str, word: str) -> bool:
    """A short word that begins otherwise is another word: "night" is not "light"."""
    begins_alike = heard[0] == word[0] or {heard[0], word[0]} <= set("cks")
    return abs(len(heard) - len(word)) <= 2 and (begins_alike or len(heard) > 5)


def _shape(word: str) -> str:
    return next((shape for shape, nouns in SHAPES.items() if word in nouns), "")


def plain(words: Words) -> Words:
    """Without filler. The "right" of "to the right now" is a side, and stays."""
    guarded: list[str] = []
    for at, word in enumerate(words):
        guarded.append(word)
        side = word == "right" and at > 0 and words[at - 1] in _BEFORE_A_SIDE
        if side and words[at + 1 : at + 2] in (("now",), ("away",)):
            guarded.append(PAUSE)
    said = without_filler(_MANNER.removed_from(tuple(guarded)))
    asks = said[:1] == ("can",) and said[1:2] in (("the",), ("both",), ("all",), ("everything",))
    return ("could", *said[1:]) if asks else said
