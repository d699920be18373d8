"""Whether a clause asks something or forbids it, as far as its plainest words tell.

These need no parser, so a Stop can rest on them.
"""

import re

from core.text.words import Phrases, Words, spoken

_NEGATION = Phrases("not | never | no need | no longer | neither | nor | nobody | refrain")
_OPENING = re.compile(
    r"((um+|uh+|erm?|hm+|oh|ok|okay|so|well|and|but|now|hey|hi|hello|robot|sayso|please|sorry"
    r"|actually|just) )*((can|could|would|will) (you|we) (please )?(?!not|ever|see|reach|know)"
    r"|why do not (you|we) |how about |shall we )?"
)
_QUESTION = re.compile(
    r"(what|where|whereabouts|which|who|whose|why|when|how|is|are|am|was|were|does|did|has|had"
    r"|should|shall|can|could|would|will|may|might|(do|have) (you|we|i|they)|any|anything"
    r"|tell (me|us|everyone|the class)|let me know|remind me|describe|explain|list|report|suppose"
    r"|imagine|i (wonder|was wondering|(want|need|would like) to know))\b"
)


def is_negated(words: Words) -> bool:
    return _NEGATION.found_in(words)


def is_question(words: Words) -> bool:
    """A request in the form of one, such as "could you go home", is none."""
    return _QUESTION.match(_OPENING.sub("", spoken(words), count=1)) is not None
