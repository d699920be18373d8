"""Something that a person said or typed, with the state of things when they began."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.agent.decider import Call
from core.dispatch.dispatcher import Dispatcher

MAX_CHARACTERS = 2000

Source: TypeAlias = Literal["typed", "voice", "terminal", "reminder", "pointer"]


@dataclass(frozen=True)
class Utterance:
    text: str
    source: Source
    stops: int  # a later Stop voids whatever this asks for
    question_id: int | None  # the only question that this can answer
    began_at: float  # on the dispatcher's clock
    interrupted: bool = False  # the talk key halted a moving robot
    doubtful: bool = False  # the recogniser was unsure, so this is never a yes
    call: Call | None = None  # what was pointed at: proposed as it is, with no decider
    hands_free: bool = False  # spoken with no key
    needs_key: bool = False  # its question's command was not hands-free, so this is never a yes


def begin_utterance(
    dispatcher: Dispatcher, source: Source, text: str = "", hands_free: bool = False
) -> Utterance:
    """Call as the talk key goes down, Sayso wakes or typing begins. Talk halts a moving robot."""
    interrupted = source == "voice" and dispatcher.snapshot.running is not None
    if interrupted:
        dispatcher.stop("the wake phrase" if hands_free else "the talk key")
    question = dispatcher.snapshot.question
    question_id = question.id if question else None
    stops, now = dispatcher.stops, dispatcher.clock()
    return Utterance(text, source, stops, question_id, now, interrupted, hands_free=hands_free)
