"""Talk around an order that asks for nothing: a remark before or after it, or its purpose."""

import re
from collections.abc import Callable, Iterator

from core.agent.offline.disfluency import CORRECTION
from core.agent.offline.mood import is_enquiry, is_negated
from core.agent.offline.table.chart import Match, Reader
from core.agent.offline.table.meaning import Described, Handle, Kind
from core.text.words import PAUSE, Words, spoken, vocabulary

_SUBJECTS = vocabulary("i we he she they my our")
_OPENINGS = vocabulary("the that this these those it there you your everything everyone someone")
_FINITE = vocabulary(
    "is are was were has have had looks look seems seem keeps keep fell rolled got did does will"
)
_EXCLAIMED = re.compile(
    r"((not|too|so|very|much|wrong|new|next|first|last|one|another|quick|easy|good|great|nice|final"
    r"|lovely|brilliant|awesome|perfect|right|well|hmm|oops|ok|okay|all|for|the|a|my|our|as) )*"
    r"(job|task|thing|one|plan|idea|step|test|challenge|demo|class|work|done|far|much|quite|bad"
    r"|good|great|lovely|brilliant|awesome|perfect|right|wrong|fun|everyone|kids|warm up|start)"
    r"|time (to|for) .*|(tidy|clean) up time|watch this"
)
# With one of these, a statement may be a wish, a condition, a quotation or a change of mind.
_WISHING = vocabulary(
    "should must need needs want wants wanted would could supposed meant mean belong belongs go"
    " goes going be rather prefer better instead ought to and but then so"
)
_NEVER_IDLE = vocabulary(
    "if unless until when whenever later tomorrow said say says saying told asked joking kidding"
    " mind cancel forget suppose imagine pretend only except"
)
_SPECIFIC = vocabulary(
    "top bottom left right front back middle first last order apart corner side between behind"
    " next touches touching under above cm centimetres centimeters wrong mistake"
)
CUES = _WISHING | _NEVER_IDLE | _SPECIFIC  # never to be taken for misspellings

Kinds = Callable[[Words, int], Iterator[Match]]


def aside_readers(kinds: Kinds) -> dict[str, Reader]:
    """`kinds` finds the words for an object."""

    def named(words: Words, start: int, end: int) -> Described | None:
        for at in range(start, end):
            found: list[Match] = [m for m in kinds(words, at) if _names_something(m.value)]
            if found:
                longest = max(found, key=lambda match: match.end)
                return Described(longest.value, (at, longest.end))
        return None

    def statement(words: Words, at: int) -> Iterator[Match]:
        """A whole stretch between pauses. It still says what "it" is."""
        said = _stretch(words, at)
        if not said or (at and words[at - 1] != PAUSE) or _NEVER_IDLE.intersection(said):
            return
        things = named(words, at, at + len(said))
        afterthought = at > 0 and at + len(said) == len(words)
        telling = things or is_negated(said) or _SPECIFIC.intersection(said)
        if CORRECTION.found_in(said) or said[-1] == "not" or (afterthought and telling):
            return
        wishful = _WISHING.intersection(said) and not (is_negated(said) and said[0] in _SUBJECTS)
        if wishful and (things or {"it", "them", "everything", "that", "those"} & set(said[1:])):
            return
        stated = said[0] in _SUBJECTS or (said[0] in _OPENINGS and _FINITE.intersection(said))
        if (stated and not is_enquiry(said)) or _EXCLAIMED.fullmatch(spoken(said)):
            yield Match(at + len(said), Handle("mention", things))

    def purpose(words: Words, at: int) -> Iterator[Match]:
        """Its value tells whether it might say more of where things go."""
        said = _stretch(words, at)
        if said and not {"then", "and", "but", "if", "unless"}.intersection(said):
            end = at + len(said)
            yield Match(end, bool(_SPECIFIC.intersection(said) or named(words, at, end)))

    return {"statement": statement, "purpose": purpose}


def _names_something(kind: Kind) -> bool:
    return kind.text not in ("one", "thing", "things", "can", "light", "stuff")


def _stretch(words: Words, at: int) -> Words:
    rest = words[at:]
    return rest[: rest.index(PAUSE)] if PAUSE in rest else rest
