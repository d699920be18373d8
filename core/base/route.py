"""A route: the poses that the base will pass through, leg by leg."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from core.geometry import Floats, Pose, path_lengths

STEP_M = 0.025
STEP_RAD = 0.05


@dataclass(frozen=True, eq=False)
class Leg:
    """One motion from standstill to standstill.

    `poses` is (n, 3), n >= 2: x, y and the body's yaw, at most STEP_M and STEP_RAD apart. Yaw is
    not wrapped, so a turn's sign and size are its last yaw less its first. `stop` names the
    destination that the leg ends at, if it ends at one.
    """

    kind: Literal["forward", "reverse", "turn"]
    poses: Floats
    stop: str | None = None

    @cached_property
    def distances(self) -> Floats:
        """Metres from the leg's start to each pose."""
        return path_lengths(self.poses[:, :2])

    @property
    def end(self) -> Pose:
        return Pose(*self.poses[-1].tolist())


@dataclass(frozen=True, eq=False)
class Route:
    legs: tuple[Leg, ...]

    @cached_property
    def poses(self) -> Floats:
        """Every leg's poses, in order. An index into these is a position along the route."""
        return np.concatenate([leg.poses for leg in self.legs])

    @cached_property
    def spans(self) -> tuple[slice, ...]:
        """Where each leg lies in `poses`."""
        ends = np.cumsum([len(leg.poses) for leg in self.legs]).tolist()
        return tuple(map(slice, [0, *ends[:-1]], ends))

    @cached_property
    def distances(self) -> Floats:
        """Metres along the legs to each pose. A job's legs need not all join up."""
        return np.cumsum(np.concatenate([np.diff(leg.distances, prepend=0) for leg in self.legs]))

    def leg_at(self, index: int) -> tuple[Leg, slice]:
        return next(
            pair for pair in zip(self.legs, self.spans, strict=True) if index < pair[1].stop
        )

    @property
    def length_m(self) -> float:
        return float(self.distances[-1])
