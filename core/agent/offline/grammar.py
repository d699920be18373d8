"""Where the offline interpreter meets each robot's grammar."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import Protocol, TypeAlias

from core.agent.decider import Call, Data, Reply, Result
from core.text.words import Words

# Yields each tool call, is sent its result, and returns the last word. A Stop closes it.
Script: TypeAlias = Generator[Call, Result, Reply]


@dataclass(frozen=True)
class World:
    """What the tools reported as the turn began."""

    status: Data  # get_status
    places: Data  # list_places
    surroundings: Data | None  # get_scene's `base`
    objects: Sequence[Data]  # get_scene's `objects`


class Claim(IntEnum):
    """How plainly a sentence is for one robot. A tie goes to the robot last spoken to."""

    NONE = 0
    POSSIBLE = 1  # it fits, but names nothing of this robot's: "move left a bit"
    HINTED = 2  # it has a word that may be for this robot's things, such as "box"
    ANSWER = 3  # it answers the question that this grammar has just asked
    NAMED = 4  # it names this robot, its things or a verb that only it has
    WHOLE = 5  # as NAMED, and every word is accounted for


class Grammar(Protocol):
    """`words` come straight from `split_words`, with filler and corrections still in them."""

    def claim(self, words: Words, world: World) -> Claim:
        """Changes nothing."""

    def respond(self, words: Words, world: World) -> Script:
        """Do, answer or ask. Never proposes for a negation, an enquiry or a remark."""

    def carry_on(self, world: World) -> Script:
        """Propose the rest of what was cut short, or say that there is none."""

    def drop_question(self) -> None:
        """The person went on to something else, so no answer is awaited any more."""
