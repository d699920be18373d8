"""What a sentence says, before it is held against the table."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

from core.arm.scene import Point
from core.tabletop.goals import Direction, Goal, Pattern, Region

Span: TypeAlias = tuple[int, int]  # the words that an answer would replace
Heading: TypeAlias = Direction | Literal["up", "down"]
Scale: TypeAlias = (
    Direction
    | Literal["middle", "top", "bottom", "big", "small", "medium", "near", "far", "name", "color"]
)

# Which objects.


@dataclass(frozen=True)
class Kind:
    """Words such as "red block", with the objects that they fit."""

    text: str
    names: tuple[str, ...] | None  # None: any object
    plural: bool = False
    bare: bool = False  # no noun, or only "one"
    similar: tuple[str, ...] = ()  # what fits some of the words


@dataclass(frozen=True)
class Rank:
    """The leftmost, the biggest, the nearest to something."""

    scale: Scale
    landmark: "Landmark | None" = None


@dataclass(frozen=True)
class State:
    state: Literal["stacked", "covered", "fallen", "held", "moved"]


@dataclass(frozen=True)
class Not:
    test: "Test"


@dataclass(frozen=True)
class Described:
    kind: Kind
    span: Span
    quantity: Literal["the", "any", "all"] = "the"
    count: int | None = None
    other: bool = False
    tests: tuple["Test", ...] = ()


@dataclass(frozen=True)
class Pronoun:
    span: Span
    plural: bool = False
    all: bool = False  # "them all": everything, if nothing was spoken of
    count: int | None = None  # "all three"


@dataclass(frozen=True)
class Pile:
    """A stack, told from others by what is in it or where it is."""

    span: Span
    test: "Test | None" = None
    plural: bool = False


@dataclass(frozen=True)
class Listed:
    parts: tuple["Things", ...]


@dataclass(frozen=True)
class Except:
    things: "Things"
    excluded: "Things"


Things: TypeAlias = Described | Pronoun | Pile | Listed | Except

EVERYTHING = Described(Kind("things", None, plural=True), (0, 0))

# Where they are, or should be.


@dataclass(frozen=True)
class NamedPlace:
    name: str


Landmark: TypeAlias = Things | NamedPlace


@dataclass(frozen=True)
class OnTop:
    things: Things | None = None  # None: of what was last spoken of
    distance: float | None = None  # above it, for the hand


@dataclass(frozen=True)
class Under:
    things: Things


@dataclass(frozen=True)
class AtPoint:
    x: float
    y: float
    z: float | None = None


@dataclass(frozen=True)
class InRegion:
    region: Region | Literal["other", "corner", "side"]


@dataclass(frozen=True)
class InCorners:
    depth: Literal["front", "back"]


@dataclass(frozen=True)
class NextTo:
    landmark: Landmark
    direction: Direction | Literal["other", "both"] | None = None
    distance: float | None = None


@dataclass(frozen=True)
class InBetween:
    landmarks: tuple[Landmark, ...]


@dataclass(frozen=True)
class WhereIs:
    things: Things
    past: bool = False


@dataclass(frozen=True)
class By:
    offset: Point
    plain: Heading | None = None  # no distance was said, so that side may be meant


@dataclass(frozen=True)
class Toward:
    landmark: Landmark
    distance: float | None = None
    away: bool = False


@dataclass(frozen=True)
class Simply:
    where: Literal[
        "down", "table", "back", "backward", "start", "there", "aside", "home", "hand", "off"
    ]


@dataclass(frozen=True)
class Unsaid:
    at: int  # where in the sentence it belongs


Where: TypeAlias = (
    NamedPlace
    | OnTop
    | Under
    | AtPoint
    | InRegion
    | InCorners
    | NextTo
    | InBetween
    | WhereIs
    | By
    | Toward
    | Simply
    | Unsaid
)


@dataclass(frozen=True)
class Includes:
    things: Things


Test: TypeAlias = Where | Kind | Rank | State | Not | Includes

# The details of a tower or a pattern.

Form: TypeAlias = (
    Pattern | Literal["tower", "together", "abreast", "apart", "by_shape", "by_color", "pyramid"]
)


@dataclass(frozen=True)
class Slot:
    """Where some objects come in the order. With `after`: directly on or after that one."""

    things: Things
    slot: Scale | Literal["first", "last", "next"] = "next"
    after: Things | None = None


@dataclass(frozen=True)
class Order:
    """Which end comes first: "top" for top to bottom, "big" for biggest first."""

    first: Scale | Literal["listed", "reversed", "any"]


@dataclass(frozen=True)
class Measures:
    spacing: float | None = None
    rows: int | None = None
    columns: int | None = None
    count: int | None = None


@dataclass(frozen=True)
class Without:
    things: Things


Detail: TypeAlias = Where | Slot | Order | Measures | Without

# Clauses.

Verb: TypeAlias = Literal["take", "unstack", "reverse", "swap", "stand", "leave", "mention"]


@dataclass(frozen=True)
class Put:
    things: Things | None  # None: what is held, or what was last spoken of
    where: Where
    retracted: Where | None = None


@dataclass(frozen=True)
class Build:
    form: Form
    at: int  # where in the sentence the objects would be named
    things: Things | None = None
    details: tuple[Detail, ...] = ()


@dataclass(frozen=True)
class Handle:
    verb: Verb
    things: Things | None = None


@dataclass(frozen=True)
class TakeOff:
    things: Things | None  # None: all that is there
    source: Where | None = None


@dataclass(frozen=True)
class MoveHand:
    where: Where
    implied: bool = False  # the hand was not named: "go back a bit"


@dataclass(frozen=True)
class Again:
    """The last move once more, changed by whatever is given."""

    things: Things | None = None
    distance: float | None = None
    opposite: bool = False
    heading: Heading | None = None
    instead: bool = False  # the last move was of the wrong object


@dataclass(frozen=True)
class Direct:
    goal: Goal


Topic: TypeAlias = Literal[
    "where", "which", "count", "whether", "color", "shape", "size", "distance", "reach",
    "line", "hand", "gripper", "places", "zones", "arrangements", "stacks", "height",
]  # fmt: skip


@dataclass(frozen=True)
class Ask:
    topic: Topic
    things: Landmark | None = None
    test: Test | None = None


@dataclass(frozen=True)
class Decline:
    """Understood, but beyond the arm."""

    why: str


Clause: TypeAlias = Put | Build | Handle | TakeOff | MoveHand | Again | Direct | Ask | Decline
