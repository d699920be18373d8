"""The categories that no rule can list: numbers, yeses, new names, and remarks in any words."""

import re
from collections.abc import Callable, Iterator
from functools import partial

from core.language.lexicon import words as lists
from core.language.lexicon.names import NameIndex
from core.language.lexicon.numbers import read_number
from core.language.lexicon.site_words import SiteWords, unknown_phrases
from core.language.parsing.chart import Match, Reader
from core.language.parsing.lattice import Lattice
from core.language.semantics.dialogue import Meaning, Name, Unclear
from core.language.semantics.discourse import NOTED, Choose, Doubt, Remark
from core.language.semantics.referring import ONE, Description, Kind
from core.text.approval import is_agreement, is_refusal
from core.text.mood import is_negated, is_question
from core.text.words import PAUSE, Phrases, Words, split_words, spoken, vocabulary

_CONJUNCTIONS = vocabulary("and but so then because")
_CONTRACTED = re.compile(r"(\w+)['’]s\b")
_OBLIGING = vocabulary("should must need have are can")
_LEFT_HANGING = vocabulary("that to it not now anymore all")
_APOLOGIES = vocabulary("no sorry actually wait oops")
_LONGEST_ANSWER = 6
_CANNOT_TELL = 'I cannot tell. Ask "what can I say" for the questions that I know.'
_NO_ORDER = "I did not take that for an order, so nothing moves."
_ASKING_IF = Phrases("see if | check if | know if | wonder if | is too | are too | far too")


def open_classes(text: str, site: SiteWords, question: Unclear | None) -> dict[str, Reader]:
    remarks = _Remarks(text, site)
    return {
        "number": _number,
        "count": _count,
        "yes": partial(_wholly, is_agreement),
        "no": partial(_wholly, is_refusal),
        "choice": partial(_choice, question),
        "new_name": partial(_new_name, text),
        "phrase": lambda lattice, at: (
            Match(end, None) for end in unknown_phrases(lattice.words, at)
        ),
        "word": lambda lattice, at: [Match(at + 1, None)],
        "unknown_word": lambda lattice, at: (
            [Match(at + 1, None)] * (lattice.words[at] not in site.known)
        ),
        "any": _any,
        "statement": remarks.statement,
        "enquiry": remarks.enquiry,
        "purpose": remarks.purpose,
    }


def _number(lattice: Lattice, at: int) -> Iterator[Match]:
    words = lattice.words
    if reading := read_number(words, at):
        # "Point 2, 3" is more likely a point than two tenths.
        doubt = 0 if words[at] != "point" else 0.2 if words[at + 1].isalpha() else 1
        doubt += 3 * (
            words[at] == "one"
            and reading[1] == at + 1
            and words[max(at - 2, 0) : at][:1] == ("the",)
        )
        yield Match(reading[1], reading[0], doubt)
    for word, cost in lattice.options[at].items():
        if cost and (reading := read_number((word,), 0)):
            yield Match(at + 1, reading[0], cost)


def _count(lattice: Lattice, at: int) -> Iterator[Match]:
    for end, number, cost in _number(lattice, at):
        if number >= 1 and number % 1 == 0 and not cost:
            yield Match(end, int(number), 0.5 * (number == 1))  # "one" is more often a noun


def _wholly(test: Callable[[str], bool], lattice: Lattice, at: int) -> Iterator[Match]:
    for end in range(at + 1, min(at + _LONGEST_ANSWER, len(lattice.words)) + 1):
        if test(spoken(lattice.words[at:end])):
            yield Match(end, None)


def _choice(question: Unclear | None, lattice: Lattice, at: int) -> Iterator[Match]:
    """Words that only one of the open question's choices has."""
    choices = list(question.choices) if question else []
    index = NameIndex((text, Name("place", text)) for text in choices)
    for end in range(at + 1, min(at + 3, len(lattice.words)) + 1) if len(choices) > 1 else ():
        names, sure = index.guess(lattice.words[at:end])
        if sure and len(names) == 1:
            yield Match(end, Choose(choices.index(names[0].text) + 1))


def _new_name(text: str, lattice: Lattice, at: int) -> Iterator[Match]:
    """As it was typed, since a name keeps its spelling."""
    chunks, ends = (
        text.split(),
        list(_ends(lattice.words, at, lists.FUNCTION_WORDS & {"please", "thanks", "for"})),
    )
    for end in ends:
        for first in range(len(chunks)):
            for typed in (" ".join(chunks[first : first + n]) for n in range(1, end - at + 1)):
                if split_words(typed) == lattice.words[at:end] and first >= at // 2:
                    yield Match(end, typed.strip(" .,;!?\"“”'‘’"), 0.3 * (end - at))


def _ends(words: Words, at: int, before: frozenset[str] = _CONJUNCTIONS) -> Iterator[int]:
    """Where a clause that begins here may end: before one of these words, or at the next pause."""
    for end in range(at + 1, len(words) + 1):
        if end == len(words) or words[end] == PAUSE:
            yield end
            return
        if words[end] in before:
            yield end


def _any(lattice: Lattice, at: int) -> Iterator[Match]:
    """Some words of one clause. Only rules that move nothing may use it."""
    if lattice.words[at] not in _CONJUNCTIONS:
        for end in range(at + 1, next(_ends(lattice.words, at)) + 1):
            yield Match(end, None, 0.15 * (end - at))


class _Remarks:
    def __init__(self, text: str, site: SiteWords) -> None:
        self._readers = site.readers()
        self._contracted = {
            w for noun in _CONTRACTED.findall(text) for w in split_words(f"{noun}s")
        }

    def statement(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end in _ends(lattice.words, at):
            said = lattice.words[at:end]
            if not is_question(said) and self._states(said):
                yield self._remark(lattice, at, end)

    def enquiry(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end in _ends(lattice.words, at):
            if is_question(lattice.words[at:end]):
                yield self._remark(lattice, at, end)

    def purpose(self, lattice: Lattice, at: int) -> Iterator[Match]:
        for end in _ends(lattice.words, at):
            yield self._remark(lattice, at, end)
            if lattice.words[end : end + 1] != ("and",):
                return

    def _states(self, said: Words) -> bool:
        """It has a subject and a verb, or only exclaims. An order has neither."""
        first, rest = said[0], said[1:]
        if lists.INTERJECTIONS.issuperset(said):
            return len(said) > 1 or first not in lists.FUNCTION_WORDS | {"one", "last"}
        if first in lists.SUBJECTS | lists.SENTENCE_ADVERBS:
            return bool(rest)
        finite = (w in lists.FINITE_VERBS or w in self._contracted for w in said[1:5])
        if first in lists.DETERMINERS:
            return any(finite) or any(
                word in lists.FINITE_VERBS or word.endswith("ed") for word in rest[1:]
            )
        has_object = (
            rest[:1] and rest[0] in lists.DETERMINERS | lists.SUBJECTS | lists.FUNCTION_WORDS
        )
        named = first not in lists.FUNCTION_WORDS and (
            not has_object or rest[0] in lists.FINITE_VERBS
        )
        return (first in self._contracted and len(said) > 1) or (
            named and bool(lists.FINITE_VERBS & {*rest[:2]})
        )

    def _remark(self, lattice: Lattice, at: int, end: int) -> Match:
        said, mentions = lattice.words[at:end], tuple(self._mentions(lattice, at, end))
        words, negated = set(_ASKING_IF.removed_from(said)), is_negated(said)
        obliges = "you" in words and (negated or {"should", "must"} & words) and _OBLIGING & words
        about_it = {"it", "them", "they", "one", "ones", "rest", "others"} & words
        exclaims = lists.INTERJECTIONS.issuperset(said)
        corrects = (exclaims and negated) or _APOLOGIES.intersection(
            lattice.words[max(at - 2, 0) : at]
        )
        doubt: Doubt = "never"
        if words & lists.BINDING or obliges or any(word[-1].isdigit() for word in said):
            doubt = "always"
        elif mentions and (negated or words & lists.WISHING):
            doubt = "unless ruled out"  # which explains it
        elif (
            words & lists.SECOND_THOUGHTS
            or corrects
            or (negated and said[-1] in _LEFT_HANGING and "want" in words)
        ):
            doubt = "afterwards"
        elif mentions or words & lists.SPATIAL or (about_it and words & lists.WISHING - {"away"}):
            doubt = "for the arm"
        wishful = mentions and doubt.endswith(("always", "out")) and not negated
        reply = _CANNOT_TELL if is_question(said) else _NO_ORDER if wishful else NOTED
        return Match(end, Remark(spoken(said), doubt, mentions, reply), 3 + 0.3 * len(said))

    def _mentions(self, lattice: Lattice, at: int, end: int) -> Iterator[Meaning]:
        def plain(category: str, start: int) -> list[Match]:
            found = self._readers[category](lattice, start) if start < end else ()
            return [match for match in found if match.cost <= 1.5 and match.end <= end]

        colors: tuple[Kind, ...] = ()
        for start in range(at, end):
            yield from (match.value for match in plain("name", start)[-1:])
            nouns = [
                m.value
                for m in plain("noun", start)
                if m.value.text not in ("can", "cans") or colors
            ]
            attributes = tuple(match.value for match in plain("attribute", start))
            if nouns and (colors or nouns[-1].names is not None):
                yield Description(nouns[-1], colors)
            elif colors and not attributes:
                yield Description(ONE, colors)
            colors = colors + attributes if attributes else ()
        if colors:
            yield Description(ONE, colors)
