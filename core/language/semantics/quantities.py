"""Amounts, offsets and coordinates, which mean the same to both robots."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from core.language.semantics.dialogue import Context, Meaning

Dimension: TypeAlias = Literal["length", "angle", "time", "speed", "share", "bit"]
Heading: TypeAlias = Literal[
    "left", "right", "your left", "your right", "front", "back", "up", "down", "around"
]

DEGREE = math.pi / 180
TURN = math.tau
OPPOSITE: dict[Any, Any] = {"left": "right", "front": "back", "up": "down", "top": "bottom"}
OPPOSITE |= {"your left": "your right", "near": "far", "big": "small"}
OPPOSITE |= {after: before for before, after in OPPOSITE.items()}


@dataclass(frozen=True)
class Amount(Meaning):
    """A number of units. Without a dimension it is a bare number."""

    dimension: Dimension | None = None
    unit: float = 1.0  # in SI units
    number: float = 1.0

    @property
    def value(self) -> float:
        return self.number * self.unit

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        if not isinstance(new, Amount):
            return None
        if new.dimension is None:
            return replace(self, number=new.number)
        return new if self.dimension in (new.dimension, None) else None


def amount(unit: Amount, number: float = 1.0, more: float = 0.0) -> Amount:
    return replace(unit, number=number + more)


def per(length: Amount, time: Amount) -> Amount:
    return Amount("speed", length.unit / time.unit, length.number)


@dataclass(frozen=True)
class Flip(Meaning):
    """ "The other way"."""


@dataclass(frozen=True)
class Offset(Meaning):
    """Which way and how far. What is None was not said."""

    heading: Heading | None = None
    amount: Amount | None = None

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        if isinstance(new, Amount) and new.dimension in ("length", "angle", "bit", None):
            # A number alone is for the amount that there is.
            return None if self.amount and not new.dimension else replace(self, amount=new)
        if isinstance(new, Flip) and self.heading in OPPOSITE:
            return replace(self, heading=OPPOSITE[self.heading])
        if not isinstance(new, Offset):
            return None
        return Offset(new.heading or self.heading, new.amount or self.amount)


class Target(Meaning):
    """Somewhere that the base can be sent."""

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        return new if isinstance(new, Target) else None

    def mention(self, context: Context) -> None:
        context.state.there = self


@dataclass(frozen=True)
class Coordinates(Target):
    x: float
    y: float
    z: float | None = None
    yaw: Amount | None = None

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        if isinstance(new, Axis):
            return replace(self, x=new.value) if new.name == "x" else replace(self, y=new.value)
        return super().corrected_by(new, context)


@dataclass(frozen=True)
class Axis(Meaning):
    """One coordinate, as in "no, y 2"."""

    name: str
    value: float


def metres_of(length: Amount) -> float:
    return length.value


def extended(point: Coordinates, z: float | None = None, yaw: Amount | None = None) -> Coordinates:
    return replace(point, z=z, yaw=yaw)
