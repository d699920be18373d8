"""What the base can be asked to do."""

import math
from dataclasses import dataclass
from typing import TypeAlias

from core.geometry import Pose
from core.names import the
from core.site import Place, Zone


@dataclass(frozen=True)
class Destination:
    name: str  # as it reads in a sentence: "the kitchen"
    x: float
    y: float
    yaw: float | None = None
    place: Place | None = None

    @classmethod
    def of_place(cls, place: Place) -> "Destination":
        return cls(the(place.name), place.x, place.y, place.yaw, place)

    @classmethod
    def of_point(cls, x: float, y: float, yaw: float | None = None) -> "Destination":
        return cls(f"the point ({round(x, 2):.12g}, {round(y, 2):.12g})", x, y, yaw)

    @property
    def as_stop(self) -> str | Pose:
        """As a routine keeps it."""
        return self.place.name if self.place else Pose(self.x, self.y, self.yaw or 0.0)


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


@dataclass(frozen=True)
class Request:
    move: Move
    slow: bool = False
    resumed: bool = False  # the rest of a trip that was cut short
    speed: float = math.inf  # the most that the person allows, in metres a second
    avoid: tuple[Zone, ...] = ()  # forbidden for this trip alone
    continues: bool = False  # a further part of the trip that one command asked for
