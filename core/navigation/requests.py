"""What the base can be asked to do."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from core.names import the
from core.site import Pause, Place, Zone

_POINT = "the point"


@dataclass(frozen=True)
class Destination:
    name: str  # as it reads in a sentence: "the kitchen"
    x: float
    y: float
    yaw: float | None = None
    place: Place | None = None

    @property
    def is_point(self) -> bool:
        return self.place is None and self.name.startswith(_POINT)

    @property
    def spoken_name(self) -> str:
        """Without coordinates."""
        return "the marked spot" if self.is_point else self.name

    @classmethod
    def of_place(cls, place: Place) -> "Destination":
        return cls(the(place.name), place.x, place.y, place.yaw, place)

    @classmethod
    def of_point(cls, x: float, y: float, yaw: float | None = None) -> "Destination":
        return cls(f"{_POINT} ({round(x, 2):.12g}, {round(y, 2):.12g})", x, y, yaw)


@dataclass(frozen=True)
class Visit:
    destinations: tuple[Destination, ...]


@dataclass(frozen=True)
class Straight:
    distance: float  # negative for backwards


@dataclass(frozen=True)
class Turn:
    angle: float  # positive to the left


Move: TypeAlias = Visit | Straight | Turn
Step: TypeAlias = Destination | Straight | Turn | Pause

MAX_JOB_S = 12 * 3600.0
PATIENCE_S = 60.0


@dataclass(frozen=True)
class Job:
    """Several trips and waits on one yes: `steps` so many `times` or for `seconds`, and `then`."""

    steps: tuple[Step, ...]
    times: int = 1
    seconds: float | None = None
    then: tuple[Step, ...] = ()
    patience_s: float = PATIENCE_S  # for a blocked way, each time
    first: tuple[Step, ...] = ()  # the rest of a round that was cut short
    left_out: tuple[str, ...] = ()  # of every place, those that cannot be reached

    @property
    def destinations(self) -> tuple[Destination, ...]:
        steps = (*self.first, *self.steps, *self.then)
        return tuple(step for step in steps if isinstance(step, Destination))

    @property
    def repeats(self) -> bool:
        return self.times > 1 or self.seconds is not None


@dataclass(frozen=True)
class Request:
    move: Move | Job
    slow: bool = False
    resumed: bool = False  # the rest of a trip that was cut short
    speed: float = math.inf  # the most that the person allows, in metres a second
    avoid: tuple[Zone, ...] = ()  # forbidden for this trip alone
    continues: bool = False  # a further part of the trip that one command asked for
