"""What every meaning shares: the dialogue state, the context of grounding, and ways to fail."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, is_dataclass, replace
from typing import Any, ClassVar, Literal, TypeAlias

from core.agent.decider import Call, Data
from core.arm.robot_model import RobotModel
from core.arm.robot_models import ROBOT_MODELS
from core.arm.scene import Point, Scene, Spot
from core.names import listed, the
from core.text.words import Words

Robot: TypeAlias = Literal["base", "arm"]
Acts: TypeAlias = tuple["Act", ...]
Names: TypeAlias = tuple[str, ...]


@dataclass(frozen=True)
class World:
    """What the tools report."""

    status: Data  # get_status
    places: Data  # list_places
    surroundings: Data | None  # get_scene's `base`
    objects: Sequence[Data]  # get_scene's `objects`


Step: TypeAlias = Call | Callable[[World], str]  # an answer is worded once its turn has come


@dataclass(frozen=True)
class Name:
    """Something that the site names."""

    kind: Literal["place", "zone", "routine", "arrangement", "object"]
    text: str
    spot: Spot = (0.0, 0.0)


class Meaning:
    """A node of a logical form. The grammar builds it, and it grounds itself."""

    def corrected_by(self, new: "Meaning", context: "Context") -> "Meaning | None":
        """What takes its place after "no, ..." or as an answer. None if `new` is unlike it."""
        return None

    def correction_among(self, candidates: Sequence["Meaning"], context: "Context") -> "Meaning":
        """Which of the nodes that this could correct it does."""
        return candidates[-1]

    def named(self, context: "Context") -> set[str]:
        """The places or objects that it could mean."""
        return set()

    def ruled_out(self, context: "Context") -> set[str]:
        """The places that it says are to be skipped or avoided."""
        return set()

    def mention(self, context: "Context") -> None:
        """Make it what "it" or "there" means."""


class Act(Meaning):
    """One thing that a sentence does: an order, a limit, a question, a correction or a remark."""

    robot: ClassVar[Robot | None] = None
    moves: ClassVar[bool] = False

    def join(self, earlier: Acts, context: "Context") -> Acts:
        """The request, once this has been said. Corrections change what came before."""
        return (*earlier, self)

    def constrain(self, context: "Context") -> None:
        """Record what holds for the whole request, wherever in it this stands."""

    def perform(self, context: "Context") -> None:
        """Add the steps that it asks for."""


class Unclear(Exception):
    """The person has to say more. The answer replaces the node that this is `about`."""

    def __init__(
        self,
        question: str,
        about: Meaning | None = None,
        choices: Mapping[str, Meaning] | None = None,
    ) -> None:
        """A yes takes the choice, if there is only one."""
        super().__init__(question)
        self.about, self.choices = about, choices or {}
        self.request: Acts = ()


class Misfit(Unclear):
    """This reading does not fit the world. Another reading of the same words may."""


class NotUnderstood(Unclear):
    """Some of the words are beyond the grammar."""


class Impossible(Exception):
    """Understood, but nothing that the robots do."""


class Inapplicable(Exception):
    """This reading needs a question or a request to go back to, and there is none."""


@dataclass
class DialogueState:
    """The one memory of the conversation."""

    robot: Robot = "base"  # last spoken to
    moved: Robot = "base"  # last asked to move
    question: Unclear | None = None  # that awaits its answer
    request: Acts = ()  # the last that asked for motion
    before: "Context | None" = None  # how things stood then
    pending: bool = False  # it came last, and was not carried out
    unfinished: Sequence[Data] = ()  # the goals of a task that was cut short
    limits: Acts = ()  # said on their own, for the next trip
    there: Meaning | None = None  # the place last spoken of
    here: Meaning | None = None  # where the speaker has said they are
    focus: Names = ()  # "it"
    landmark: Names = ()  # what the focus was put on or by, or else the focus before it
    group: Names = ()  # all that the last request moved
    domain: Names = ()  # what "the left one" chooses among
    spot: Meaning | None = None  # where on the table "there" is
    hand_last: bool = False  # the hand was last moved by itself
    were: Mapping[str, Spot] = field(default_factory=dict)  # before they were last moved


@dataclass
class Context:
    """What one reading is grounded in, and what it has come to so far."""

    world: World
    state: DialogueState
    words: Words
    seen: Scene  # as the person saw it
    scene: Scene  # as the steps so far leave it
    hand: Point
    acts: Acts = ()
    steps: list[Step] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # said before anything moves
    replies: list[str] = field(default_factory=list)  # said if nothing does
    understood: bool = True
    revising: bool = False  # the last request is being changed
    limits: list[Act] = field(default_factory=list)
    subject: Names = ()  # of this clause, which a later "it" in it means
    said: list[str] = field(default_factory=list)  # the objects named so far
    moving: list[str] = field(default_factory=list)  # those that are to move
    spared: set[str] = field(default_factory=set)  # those to be left alone

    @property
    def moves(self) -> bool:
        return any(act.moves for act in self.acts)

    @property
    def model(self) -> RobotModel:
        return ROBOT_MODELS[self.world.status["arm"]["model"]]

    def revisable(self, earlier: Acts, pending_only: bool = False) -> Acts:
        """What a correction is about: this sentence's request or, lacking one, the last."""
        state = self.state
        if any(act.moves for act in earlier) or (pending_only and not state.pending):
            return earlier
        self.revising = bool(state.request)
        return (*earlier, *state.request)


def walk(node: object) -> Iterator[Meaning]:
    """Every node of a logical form, in the order of its words."""
    if isinstance(node, Meaning):
        yield node
    for child in node if isinstance(node, tuple) else _children(node).values():
        yield from walk(child)


def substitute(node: Any, old: Meaning, new: object) -> Any:
    if node is old:
        return new
    if not any(each is old for each in walk(node)):
        return node
    if isinstance(node, tuple):
        return tuple(substitute(child, old, new) for child in node)
    return replace(node, **{k: substitute(v, old, new) for k, v in _children(node).items()})


def _children(node: object) -> dict[str, object]:
    if not (isinstance(node, Meaning) and is_dataclass(node)):
        return {}
    return {each.name: getattr(node, each.name) for each in fields(node)}


def in_words(names: Iterable[str], last: str = "and", most: int = 15) -> str:
    said = [the(name) for name in names]
    return listed([*said[:most], f"{len(said) - most} more"] if len(said) > most else said, last)


def sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:].rstrip('.')}."
