"""The words that approve or decline a question, and those that only sound like a yes.

One syllable cannot be told from its rhymes, so a spoken approval is a long answer.
"""

import re

from core.text.words import Phrases, split_words, spoken

WORDS_TO_SAY = "go ahead"
HOW_TO_APPROVE = f'To approve, say "{WORDS_TO_SAY}".'

_YES = r"(yes|yeah|yep|yup)"
_THANKS = r"(please|thanks|thank you)"
_OKAY = r"(ok|okay|sure)"
_LONG = rf"({WORDS_TO_SAY}|(i )?confirm|confirmed)"
_SPOKEN = re.compile(
    rf"({_OKAY} )?({_YES} )*(please )?({_LONG}|{_YES} (please )?do it)"
    rf"( ({_LONG}|{_YES}|do it|{_THANKS}))*"
)
_SURE = rf"({_YES}|(i )?confirm|confirmed|approved?|affirmative|go ahead|do it)"
_TYPED = re.compile(rf"y|{_OKAY}|go|proceed|({_OKAY} )?{_SURE}( ({_SURE}|{_THANKS}))*")

_ASSENT = (
    rf"({_SURE}|{_OKAY}|y|ya|yah|yea|yay|aye|uh huh|huh|mm+ ?hm+|mhm|maybe|perhaps|i (guess|think"
    r"|suppose)( so)?|(all )?right|alright|fine|good|great|perfect|correct|exactly|absolutely"
    r"|definitely|certainly|indeed|of course|agreed|i (agree|approve)|accept(ed)?|roger|why not"
    r"|sure thing|sounds|looks|very well|go( on| for it)?|carry on|continue|proceed|start|ahead"
    r"|let us|do( (that|this|so))?|(that|it) (is|works|will do)( (it|the one))?|you (can|may|bet))"
)
# What "yes" and the long answers are misheard as. None of them is a command.
_RHYME = (
    r"(guess|less|chess|jess|mess|bless|yet|years?|yen|yas|yass|(i )?conform(ed)?|confer|firm"
    r"|(go )?a head|go head)"
)
_AGREEING = re.compile(rf"(?!go right $)(?:(?:{_ASSENT}|{_RHYME}|well|so|and|then|for it) )+")
_HEDGED = re.compile(
    rf"({_ASSENT} )+(but|and|or) (wait|hold on|hang on|later|not( (now|yet))?)|({_ASSENT} )+later"
)
_NAY = (
    r"(n|no|nope|nah|negative|decline|deny|reject|cancel|never ?mind|forget it|do not|not yet|not"
    r"|neither|none( of them)?)"
)
_NO = re.compile(rf"{_NAY}( ({_NAY}|it|that|do it|do that|way|go|wait))*")
_AGREED = re.compile(rf"(?:(?:{_ASSENT}|{_THANKS}|that one|i did|i do) )+")
_OBJECTION = Phrases("no | nope | not | never | stop | halt | cancel | wait | but | later")
_MAX_AGREEING_WORDS = 10  # keeps the patterns, whose choices overlap, quick


def is_spoken_approval(text: str) -> bool:
    """A long answer, as the whole of what was said."""
    return _is_wholly(_SPOKEN, text)


def is_typed_approval(text: str) -> bool:
    return _is_wholly(_TYPED, text)


def is_agreement(line: str) -> bool:
    """Enough for "did you mean ...?", which only leads to a proposal. It approves no motion."""
    return len(line.split()) <= _MAX_AGREEING_WORDS and _AGREED.fullmatch(f"{line} ") is not None


def is_refusal(line: str) -> bool:
    return _NO.fullmatch(line) is not None


def may_object(text: str) -> bool:
    """It holds a word that no second hearing may overrule."""
    return _OBJECTION.found_in(split_words(text))


def sounds_like_agreement(line: str) -> bool:
    """Meant as an answer, and so no new command. `line` is words as `spoken` joins them."""
    if len(line.split()) > _MAX_AGREEING_WORDS:
        return False
    return bool(_AGREEING.fullmatch(f"{line} ") or _HEDGED.fullmatch(line))


def _is_wholly(answer: re.Pattern[str], text: str) -> bool:
    return "?" not in text and answer.fullmatch(spoken(split_words(text))) is not None
