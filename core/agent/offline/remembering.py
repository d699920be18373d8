""" "Remember this spot as the pantry", "call this the castle"."""

import re

from core.agent.decider import Call, Reply
from core.agent.offline.disfluency import without_filler
from core.agent.offline.grammar import Script
from core.dispatch.journal import RobotKind
from core.text.words import split_words, spoken

_KINDS = {
    "spot": r"spot|place|location|position|point|room|corner|here|where (?:you|we) are(?: now)?",
    "trip": r"trip|route|journey|tour|round|path|run|drive|routine|sequence",
    "arrangement": r"arrangement|layout|set-?up|table|scene|tower|stack|pattern|shape|structure",
}
_NOUN = "|".join(f"(?P<{what}>{words})" for what, words in _KINDS.items())
# On the text as it was typed, since the name keeps its spelling.
_REQUEST = re.compile(
    r"\b(?:(?:remember|save|store|mark|record|memori[sz]e|bookmark|keep)|(?P<naming>call|name"
    r"|label))\s+(?:(?P<which>this|that|it)\b|the\b|your\b|(?=here|where))\s*(?:(?:last|current"
    rf"|present|whole)\s+)?(?:(?:{_NOUN})\b)?(?:\s+here\b)?[\s,]*(?(naming)(?:as\s+)?"
    r"|(?:as|under(?: the name)?|and (?:call|name) it)\s+)(?P<name>\S.*)",
    re.IGNORECASE,
)
_TRIMMINGS = re.compile(
    r"^(?:the|a|an|my|our)\s+|[,.]?\s+(?:please|thanks|thank you|for me|from now on)$",
    re.IGNORECASE,
)
_NAMELESS = re.compile(rf"(remember|save|bookmark) (this|that|it|here)( ({_NOUN}))?")
_PUNCTUATION = ' .,!?"“”'


def remembering(text: str, robot: RobotKind) -> Script | None:
    """The script for such a request, if this is one. `robot` is the one last spoken to."""
    request = _REQUEST.search(text)
    if _NAMELESS.fullmatch(spoken(without_filler(split_words(text)))):
        return _ask_for_a_name()
    if not request or without_filler(split_words(text[: request.start()] + " x")) != ("x",):
        return None
    if re.match(r"a (day|night)\b", request["name"]):
        return None
    what = next((what for what in _KINDS if request[what]), None)
    if not (what or request["which"]):
        return None
    if what is None:
        just_done = "spot" if request["which"].lower() == "this" else "trip"
        what = "arrangement" if robot == "arm" else just_done
    name = _TRIMMINGS.sub("", request["name"].strip(_PUNCTUATION)).strip(_PUNCTUATION)
    return _remember(what, name)


def _ask_for_a_name() -> Script:
    yield from ()
    return Reply('By what name? Say, for example, "remember this as the lookout".', "clarify")


def _remember(what: str, name: str) -> Script:
    result = yield Call("remember", {"what": what, "name": name})
    return Reply(result.error, "cannot") if result.error else Reply()
