"""The words that code matches before any agent hears them. Any doubt is not a yes."""

import re
from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.agent.under_way import refuses_motion
from core.agent.utterance import MAX_CHARACTERS, Utterance
from core.agent.window_words import WindowCommand, window_command
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.results import Snapshot
from core.text.approval import (
    HOW_TO_APPROVE,
    is_refusal,
    is_spoken_approval,
    is_typed_approval,
    sounds_like_agreement,
)
from core.text.words import Phrases, Words, split_words, spoken

Kind: TypeAlias = Literal[
    "stop", "yes", "no", "unsure", "more_time", "happened",
    "repeat", "details", "reset", "help", "left", "window",
]  # fmt: skip
FOR_THE_CALLER: tuple[Kind, ...] = ("repeat", "details", "reset", "help", "left", "window")


@dataclass(frozen=True)
class Reflex:
    """The caller carries out the kinds in FOR_THE_CALLER. The rest are done."""

    kind: Kind
    reply: str = ""  # empty where what happens next says it all
    command: WindowCommand | None = None


_MAX_GARBLED_WORDS = 3
_CLOSED = "That question is no longer open."
_COURTESY = Phrases(
    "please | thanks | thank you | sayso | robot | the robot | hey | oh | um | uh | just | now"
    "| right now | can you | could you | would you | will you"
)
_PAUSES = Phrases(",")
_HALT = r"(stop|halt|freeze|abort|whoa|woah|brake|pause|hold (it|still)|stand still|do not move)"
_WHAT = r"(it|that|this|there|here|right there|moving|driving|everything|all|immediately|the arm)"
_URGING = (
    r"i said|i (want|need) you to|(you|we) (can|may|should|must|(need|have|ought) to)"
    r"|(you (had|would) )?better|(it is )?time to|let us"
)
_STOP = re.compile(
    rf"((no|wait|ok|okay|emergency|full|all|e|{_URGING}) )*{_HALT}"
    rf"( ({_HALT}|{_WHAT}|where you are|what you are doing))*"
)
_HOLD = re.compile(r"(wait|hold on|hang on|stay|stay (there|here|put|where you are))( wait)*")
_MORE_TIME = re.compile(
    r"((i need|give me|i would like) )?((a (bit|little)|some) )?more time"
    r"|((give me|wait) )?(a|one) (moment|minute|second|sec)|let me think"
)
_NAMED: dict[Kind, re.Pattern[str]] = {
    "repeat": re.compile(
        r"repeat( (that|it|yourself|the question))?|say (that |it )?again|pardon( me)?"
        r"|what( did you say| was that| was the question)?|come again|sorry what"
    ),
    "reset": re.compile(r"reset( the)?( (table|scene|objects))?"),
    "help": re.compile(
        r"help( me)?|what (else )?(can|do|should) (i|we) (say|ask( you)?)"
        r"|(show |list )?(me )?(the |some )?(commands|examples)"
    ),
    "left": re.compile(
        r"(what is|what else is|how much is|is anything) (still )?(left|remaining)( to do)?"
        r"|what remains|how much (longer|further)"
    ),
}
_DETAILS = re.compile(
    r"((give|tell|read|show) (me )?)?(the |more |all the )?details?|tell me more|read it all"
)
_HAPPENED = re.compile(r"what (has )?happened")


def handle_reflex(utterance: Utterance, dispatcher: Dispatcher) -> Reflex | None:
    """Act on a reflex word at once, on this thread. None: the utterance is for the agent."""
    if utterance.source in ("reminder", "pointer"):  # nobody is saying this now
        return None
    words = split_words(utterance.text[:MAX_CHARACTERS])
    plain = _COURTESY.removed_from(words)
    line = spoken(plain)
    asking = dispatcher.snapshot.question is not None or utterance.question_id is not None
    moving = utterance.interrupted or not dispatcher.idle
    holds_back = moving and (is_refusal(line) or _HOLD.fullmatch(line))
    # The talk key has stopped the robot already, so "no, the desk" can go on to the agent.
    refuses = moving and not utterance.interrupted and refuses_motion(plain)
    if says_stop(words) or holds_back or refuses:
        dispatcher.stop("your word")
        return Reflex("stop", dispatcher.snapshot.worded("Stopped."))
    if len(utterance.text) > MAX_CHARACTERS:
        return None
    if _MORE_TIME.fullmatch(line) or (asking and _HOLD.fullmatch(line)):
        extended = dispatcher.more_time()
        return Reflex("more_time", "Take your time." if extended else "No question is waiting.")
    if asking and _DETAILS.fullmatch(line):
        return Reflex("details") if dispatcher.snapshot.question else Reflex("unsure", _CLOSED)
    if command := window_command(line):
        return Reflex("window", command=command)
    # Straight after a refusal or a stop, the agent explains it.
    if _HAPPENED.fullmatch(line) and not dispatcher.snapshot.refused:
        return Reflex("happened", _what_happened(dispatcher.snapshot))
    named = next((Reflex(kind) for kind, words in _NAMED.items() if words.fullmatch(line)), None)
    return named or (_answer(utterance, line, dispatcher) if asking else None)


def _what_happened(snapshot: Snapshot) -> str:
    if snapshot.running:
        return f"You approved this, and it is under way: {snapshot.running.line.replace('?', '.')}"
    return snapshot.worded(snapshot.ending.text) if snapshot.ending else "Nothing has moved yet."


def says_stop(words: Words) -> bool:
    """As a clause of its own, first or last: not "stop at the sink" or "why did you stop"."""
    clauses = _PAUSES.split(_COURTESY.removed_from(words))
    return any(_STOP.fullmatch(spoken(clause)) for clause in (clauses[0], clauses[-1]))


def _answer(utterance: Utterance, line: str, dispatcher: Dispatcher) -> Reflex | None:
    assert utterance.source not in ("reminder", "pointer")
    if is_refusal(line):
        # Declining is safe, so it also counts for a question that opened meanwhile.
        if question := dispatcher.snapshot.question:
            dispatcher.answer(question.id, False, utterance.source, utterance.began_at)
        return Reflex("no")
    aloud = utterance.source == "voice"
    yes = (is_spoken_approval if aloud else is_typed_approval)(utterance.text)
    # A few unclear words, or only "please" or "uh", are no reason to drop the question.
    garbled = utterance.doubtful and len(line.split()) <= _MAX_GARBLED_WORDS
    if not (yes or garbled or not line or sounds_like_agreement(line)):
        return None
    if not dispatcher.snapshot.question:
        return Reflex("unsure", _CLOSED)
    if utterance.needs_key:
        return Reflex("unsure", "That command was not spoken hands-free. Answer with a key.")
    if aloud and not yes:
        return Reflex("unsure", HOW_TO_APPROVE)
    if not yes or utterance.doubtful:
        # Without the words to say, so that a prompt second try is not taken for their echo.
        return Reflex("unsure", "I am not sure that you agreed. Please answer again.")
    if utterance.question_id is not None and dispatcher.answer(
        utterance.question_id, True, utterance.source, utterance.began_at
    ):
        return Reflex("yes")
    if dispatcher.snapshot.question:
        return Reflex("unsure", "That came too early for this question. Please answer again.")
    return Reflex("unsure", _CLOSED)
