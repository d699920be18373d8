"""What a clause is read against: the table as earlier clauses leave it, and what was said."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal

from core.agent.offline.table.meaning import Clause, Described, Pile, Pronoun, Span, Things
from core.arm.robot_model import RobotModel
from core.arm.robot_models import robot_model
from core.arm.scene import Point, Scene, SceneObject, Spot
from core.errors import InputError
from core.names import listed, the
from core.site import Place
from core.tabletop import resolve
from core.tabletop.goals import Goal
from core.tabletop.ik_selection import IkSelector
from core.tabletop.resolved_goals import ResolvedGoals

Names = tuple[str, ...]


@dataclass(frozen=True)
class Gap:
    """Words that an answer can replace, with objects from `choices` or with a destination."""

    span: Span
    wants: Literal["things", "where"]
    choices: Names = ()
    example: str = ""  # an answer that would do


class Unclear(Exception):
    """The sentence was read, but the person has to say more."""

    def __init__(self, question: str, gap: Gap | None = None) -> None:
        super().__init__(question)
        self.question = question
        self.gap = gap


class Misfit(Unclear):
    """This reading does not fit the table. Another reading of the same words may."""


class Impossible(Exception):
    """Understood, but not something that the arm does."""


@dataclass
class Memory:
    """What outlasts a sentence."""

    focus: Names = ()  # "it"
    landmark: Names = ()  # what the focus was put on or by
    group: Names = ()  # all that the last sentence moved
    last: Clause | None = None  # for "again" and "there"
    were: Mapping[str, Spot] = field(default_factory=dict)  # before they were last moved


@dataclass
class Context:
    scene: Scene
    places: Sequence[Place]
    zones: Sequence[str]
    arrangements: Sequence[str]
    hand: Point
    open: bool  # the gripper
    memory: Memory
    said: list[str] = field(default_factory=list)  # the objects named so far in this sentence
    spared: set[str] = field(default_factory=set)  # those to be left alone
    model: RobotModel = field(default_factory=robot_model)

    def advance(self, goals: Sequence[Goal]) -> None:
        """Suppose that these goals have been reached, as far as that can be told from here."""
        draft = ResolvedGoals(self.scene, self.hand, IkSelector(self.model), self.places)
        with suppress(InputError):  # the real proposal will say why
            resolve.resolve(draft, goals, resolve.Memory())
        self.scene, self.hand = draft.scene, draft.hand

    def items(self, names: Iterable[str]) -> list[SceneObject]:
        return [self.scene[name] for name in names if name in self.scene]

    def stacks(self) -> list[list[SceneObject]]:
        """Each from the bottom up."""
        bottoms = [item for item in self.scene.standing if not self.scene.support_of(item.name)]
        return [stack for item in bottoms if len(stack := self.scene.stack_of(item.name)) > 1]

    def is_one_stack(self, items: Sequence[SceneObject]) -> bool:
        return len(items) > 1 and set(items) <= set(self.scene.stack_of(items[0].name))


def names_of(items: Iterable[SceneObject]) -> Names:
    return tuple(item.name for item in items)


def in_words(names: Iterable[str], last: str = "and") -> str:
    return listed([the(name) for name in names], last)


def gap_at(things: Things | None, choices: Names, wanted: int = 1) -> Gap | None:
    """Lets an answer name these things anew, if they are one stretch of words."""
    if not isinstance(things, Described | Pronoun | Pile):
        return None
    return Gap(things.span, "things", choices, in_words(choices[:wanted]))


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]
