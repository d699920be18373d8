"""Whether a clause, once its filler is gone, asks something or forbids it."""

import re

from core.text.words import Phrases, Words, spoken

_NEGATION = Phrases("not | never | no need | no longer | neither | nor | nobody | refrain")
_ENQUIRY = re.compile(
    r"(what|where|whereabouts|which|who|whose|why|when|how|is|are|am|was|were|does|did|has|had"
    r"|should|shall"
    r"|can|could|would|will|may|might|(do|have) (you|we|i|they)|any|anything"
    r"|tell (me|us|everyone|the class)"
    r"|let me know|remind me|describe|explain|list|report|suppose|imagine"
    r"|i (wonder|was wondering|(want|need|would like) to know))\b"
)


def is_negated(words: Words) -> bool:
    return _NEGATION.found_in(words)


def is_enquiry(words: Words) -> bool:
    return _ENQUIRY.match(spoken(words)) is not None
