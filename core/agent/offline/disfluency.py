"""What speech has and a written order has not: filler, politeness and self-correction."""

import re
from collections.abc import Callable

from core.text.words import PAUSE, Phrases, Words, trimmed

_FILLER = Phrases(
    "um | umm | uh | uhh | uhm | er | erm | hmm | hm | mm hmm | ah | eh | huh | please | pls | plz"
    "| kindly | thanks | thank you | thank you very much | thanks a lot | cheers | for me | for us"
    "| if you would | if you could | if you can | if you please | if you do not mind | if possible"
    "| if that is okay | if that is ok | if it is not too much trouble | when you can"
    "| when you are ready | whenever you are ready | when you get a chance | when you get a moment"
    "| when you have a moment | when you get a sec | just | simply | basically | kind of | sort of"
    "| maybe | perhaps | possibly | , you know | , like , | right now | right away | straight away"
    "| little one | little guy | sayso | buddy | mate | my friend | , would you , | , will you ,"
    " | , could you , | i guess | right this minute | right this second | if you would be so good"
    " | if you would not mind | , yes , | , yeah , | terribly | or whatever | or something"
    " | see if you can | what is the word | what do you call it | how do you say"
    " | what is it called | whatsit | i suppose | thanks so much | thank you so much | many thanks"
    "| if you have time | if that is alright | if that is all right | if you would be so kind"
)
# What may come before an order, any number of them in a row.
_OPENINGS = [
    # Greetings and throat-clearing.
    r",|(hey|hi|hello)( there)?|yo|good (morning|afternoon|evening)|(little )?robot|listen",
    r"ok|okay|alright|all right|right (,|then|so)|so|well|oh|now|and|yeah|yes|great|good ,",
    r"(class|kids|everyone|everybody|folks|guys|children|students) ,",
    r"excuse me|sorry( to (bother you|trouble you|interrupt))?",
    r"actually|like|you know( what)? ,|i think|i know ,",
    # Requests in the form of a question.
    r"(can|could|would|will|might) (you|we|u|ya)(?! (not|ever|see|tell|reach|know))",
    r"(would|do) you (mind|(like|care|want) to)|mind(?= \w+ing )|you want to",
    r"(do you )?(think|reckon|suppose) you (can|could|might)",
    r"(can|could|may|might) (i|we) (get|ask|trouble|bother|persuade) you to",
    r"(is there )?any chance (that )?you (can|could)",
    r"is it possible for you to|would it be possible (for you )?to",
    r"why do not (you|we)|why not|how about( you| we)?|shall we",
    # Wishes.
    r"(i|we) (was hoping|were hoping|hope|am hoping) (that )?you (can|could|would|might)",
    r"i (was wondering|wonder) (if|whether) you (can|could|would( mind)?|might)",
    r"it would (be (\w+ )?(great|nice|good|helpful|lovely|handy)|help( me)?( a lot)?)"
    r" if you( can| could| would| were to)?",
    r"i would (really )?((appreciate|love|like|prefer)( it)?|be grateful)"
    r" if you( can| could| would)?",
    r"(i|we) (really |do |still |also |now )?"
    r"(want|need|would (really )?(like|love)|will need|am going to need) (you|the robot) to",
    r"(what|all) (i|we) (want|need|would like)( now| next)?"
    r" (is for (you|the robot) to|you to do is( to)?|to do( now| next)? is( to)?)",
    # Urging.
    r"be (so kind as|able|good enough) to|be (an?|the) (\w+ ){1,2}and",
    r"do (me|us) (a|the) favou?r( and)?|go ahead and|feel free to",
    r"you (can|could|should|may|must|need to|have to|ought to|(had|would) better)(?! not)",
    r"best(?= (go|head|get|move|put) )|(it is )?time (for you )?to",
    r"(we|you) are going to(?! the )|your (next |first )?(job|task) is to",
    r"let (us|me) see you|i would like to see you|let us",
    r"show (me|us|everyone|the \w+) (how you|that you can)",
    r"have (a|the) (go|try|crack) at|try (to|and)",
]
_OPENING = re.compile(f"(({'|'.join(_OPENINGS)}) )*")
_TAG = re.compile(
    r"(?: , (?:(?:will|would|could|can) (?:you|ya)|ok|okay|yeah|robot))+ $"
    r"|(?: ,)? (?:shall we|would you|will you|could you|love|dear|pal|dude|bud) $"
)
CORRECTION = Phrases(
    ", no | no , | no wait | wait no | , wait , | no no | oh no | oh wait | sorry | oops | whoops"
    "| i mean | i meant | or rather | , rather | actually | make that | make it | scratch that"
    "| correction | on second thought | on second thoughts | change of plan | change of plans"
    "| change that to | i changed my mind | , hang on , | , hold on , | better yet"
    "| or no | scrap that | strike that | , forget that , | , cancel that , | , better | or better"
)
_LEFT_OVER = Phrases("no | wait | instead | rather | better")


def without_filler(words: Words) -> Words:
    """Also takes the polite frame off a request: "could you please go" becomes "go"."""
    # The frame goes first as well, since "if you could" is also part of some.
    line = _TAG.sub(" ", " ".join(_FILLER.removed_from(_without_opening(words))) + " ")
    return _without_opening(tuple(line.split()))


def _without_opening(words: Words) -> Words:
    opening = _OPENING.match(" ".join(words) + " ")
    return trimmed(words[len(opening[0].split()) if opening else 0 :])


def corrected(words: Words, kind: Callable[[str], str]) -> Words:
    """Apply each self-correction to the stretch that it resembles most.

    `kind` gives words that can replace each other the same label, such as "colour" or "verb".
    """
    said, *corrections = map(trimmed, CORRECTION.split(words))
    for correction in corrections:
        said = _repair(said, without_filler(_LEFT_OVER.removed_from(correction)), kind)
    return said


def _repair(said: Words, correction: Words, kind: Callable[[str], str]) -> Words:
    old, new = [kind(word) for word in said], [kind(word) for word in correction]

    def overlap(start: int) -> int:
        pairs = list(zip(old[start:], new, strict=False))
        return next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))

    def fit(start: int) -> tuple[bool, int]:
        """What was broken off comes first: "the red cube on the blue, no, the green cube"."""
        broken_off = start + overlap(start) == len(said) and said[start:] != ("the",)
        return broken_off, overlap(start)

    start = max(reversed(range(len(said))), key=fit, default=0)
    if not (said and overlap(start)):
        return trimmed((*said, PAUSE, *correction))
    kept_tail = said[start + len(correction) :] if overlap(start) == len(correction) else ()
    return (*said[:start], *correction, *kept_tail)
