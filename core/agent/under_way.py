"""Talk while a robot moves: what calls the motion off, and what may not be said back."""

import re

from core.text.mood import is_negated, is_question
from core.text.words import PAUSE, Phrases, Words, spoken

_CLAUSE_ENDS = Phrases(f"{PAUSE} | but")
_NO_OBJECTION = Phrases(
    "do not stop | never stop | no need to stop | do not wait | do not worry | no worries"
    "| no problem | not bad | no rush | no hurry | do not mind | do not forget | do not know"
    "| do not understand | why do not you | why do not we"
)
_ASKING_NOT_TO = Phrases("could you not | can you not | would you not | would you mind not")
_CALLING_OFF = re.compile(
    r"\b(no|nope|nah|cancel|abort|abandon|quit|give up|wrong|mistake|enough|instead|nevermind"
    r"|(forget|scrap|scratch|skip|ignore|belay) \w+|changed my mind|change of plans?"
    r"|take (it|that) back|call (it|that|this|the \w+) off|call off|avoid|hands off"
    r"|(keep|stay|get) (out|off|away|clear)|leave (\w+ ){0,4}(alone|be|there|where)"
    r"|leave (it|that|them)$|(watch|look) out|(stop|halt|end) (\w+ing|the|that|this|your))\b"
    r"|^((um+|uh+|erm?|ok|okay|so|well|actually|sorry) )*(wait|hold on|hang on|hold up|stay)\b"
)
_CLAIMS_REST = re.compile(
    r"\b(nothing (has |is )?(moved|moves|moving|will move)|(staying|stay) (where|put|here|still)"
    r"|(not|n[’']t) (be )?(moving|move|going anywhere)|standing still|stationary|parked"
    r"|(am|[’']m|is|are) (now )?(stopped|at rest|idle)|(have|has|[’']ve) stopped)\b"
    r"|^(stopped|stopping)\b",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")


def refuses_motion(words: Words) -> bool:
    """Any objection counts, whatever it names: "there" may be the goal or on the way to it.

    A needless Stop costs a "carry on", and a missed one cannot be taken back.
    """
    return any(_objects(clause) for clause in _CLAUSE_ENDS.split(words))


def without_claims_of_rest(reply: str, truth: str) -> str:
    """The reply for when a robot moves: `truth` stands in for what says otherwise."""
    sentences = _SENTENCE_END.split(reply)
    kept = [sentence for sentence in sentences if not _CLAIMS_REST.search(sentence)]
    return reply if kept == sentences else " ".join([*kept, truth])


def _objects(clause: Words) -> bool:
    rest = _NO_OBJECTION.removed_from(clause)
    if is_question(rest) and not _ASKING_NOT_TO.found_in(rest):
        return False
    return is_negated(rest) or _CALLING_OFF.search(spoken(rest)) is not None
