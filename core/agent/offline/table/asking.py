"""Questions back to the person, with a wording to try, and what the answers mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.agent.offline.table import meaning as m
from core.agent.offline.table.context import Context, Gap, Unclear, in_words, names_of
from core.agent.offline.table.hearing import Ear, plain
from core.agent.offline.table.references import find
from core.text.words import PAUSE, Phrases, Words, split_words, spoken, trimmed

_AGREEMENT = Phrases(
    "yes | yeah | yep | yup | sure | ok | okay | correct | exactly | that is right | that is it"
    "| do that | do it | go ahead | please | that one | thanks | i did | i do | ,"
)
_PREAMBLE = Phrases("i mean | i meant | i said | no , | yes , | use")
_ANY = Phrases(
    "any one | any of them | either | whichever | does not matter | do not care | you choose"
    "| you pick | you decide"
)
_ORDINALS = {
    "first": 0,
    "former": 0,
    "second": 1,
    "third": 2,
    "fourth": 3,
    "last": -1,
    "latter": -1,
}
_A_STACK = "the stack with "


@dataclass(frozen=True)
class Asked:
    """An open question about some words. Without a gap, it only takes a yes."""

    words: Words
    gap: Gap | None = None

    @property
    def suggestion(self) -> Words:
        return self._filled(split_words(self.gap.example)) if self.gap else self.words

    def completed_by(self, answer: Words, ear: Ear, context: Context) -> Words:
        """The whole request, now that this was said. Empty if it was no answer."""
        gap = self.gap
        if answer and not _AGREEMENT.removed_from(answer):
            # A yes does not choose between several, so the question comes again.
            return self.words if gap and len(gap.choices) > 1 else self.suggestion
        if gap is None:
            return ()
        answer = plain(_PREAMBLE.removed_from(answer))
        said = _where(answer, ear) if gap.wants == "where" else _things(answer, gap, ear, context)
        return self._filled(said) if said else ()

    def _filled(self, answer: Words) -> Words:
        start, end = self.gap.span if self.gap else (0, 0)
        start += start < end and self.words[start] == PAUSE
        return trimmed((*self.words[:start], *answer, *self.words[end:]))


def written(words: Words) -> str:
    return " ".join(words).replace(f" {PAUSE}", PAUSE)


def _where(answer: Words, ear: Ear) -> Words:
    for attempt in (answer, ("to", *answer)):
        wording, readings = ear.understood(attempt, "where")
        if readings:
            return wording
    return ()


def _things(answer: Words, gap: Gap, ear: Ear, context: Context) -> Words:
    """The full names of the choices that the answer picks."""
    if answer == ("any",) or _ANY.found_in(answer):
        return split_words(gap.example)
    ordinal = _ORDINALS.get(spoken(word for word in answer if word not in ("the", "one")))
    if ordinal is not None and ordinal < len(gap.choices):
        return _naming([gap.choices[ordinal]], gap)
    answer, readings = ear.understood(answer, "things")
    for things in readings:
        if isinstance(things, m.Pronoun) and things.plural:
            return _naming(gap.choices, gap)
        try:
            return _naming(names_of(find(_among(things, gap.choices), context)), gap)
        except Unclear:
            continue
    return answer if readings else ()


def _among(things: m.Things, choices: tuple[str, ...]) -> m.Things:
    """So that "the left one" is the leftmost of the choices, and "red" the red one of them."""
    if isinstance(things, m.Listed):
        return m.Listed(tuple(_among(part, choices) for part in things.parts))
    if isinstance(things, m.Described) and set(things.kind.names or choices) & set(choices):
        return replace(things, tests=(m.Kind("", choices), *things.tests))
    return things


def _naming(names: Sequence[str], gap: Gap) -> Words:
    return split_words(_A_STACK * gap.example.startswith(_A_STACK) + in_words(names))
