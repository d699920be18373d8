"""Every route that a job can take, planned before the question."""

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from core.base.route import Route
from core.errors import InputError
from core.geometry import Pose
from core.navigation.requests import Destination, Job, Move, Step, Straight, Turn, Visit
from core.site import Pause

MAX_ROUTES = 100

_Spot: TypeAlias = tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Stage:
    """One step, from the pose at which the step before it ends."""

    step: Step
    route: Route | None  # None for a pause
    end: Pose


def move_of(step: Destination | Straight | Turn) -> Move:
    return Visit((step,)) if isinstance(step, Destination) else step


class Itinerary:
    def __init__(self, job: Job, start: Pose, plan: Callable[[Move, Pose], Route]) -> None:
        self.job, self._plan = job, plan
        self._stages: dict[tuple[_Spot, Step], Stage] = {}
        self.first = self._chain(job.first, start)
        self._start = self.first[-1].end if self.first else start
        # Rounds are planned until one begins where an earlier one did. From there they repeat.
        self._rounds: list[list[Stage]] = []
        began: list[_Spot] = []
        pose, most = self._start, job.times if job.seconds is None else math.inf
        while len(began) < most and _spot(pose) not in began:
            began.append(_spot(pose))
            self._rounds.append(stages := self._chain(job.steps, pose))
            pose = stages[-1].end if stages else pose
        self._repeat_from = began.index(_spot(pose)) if _spot(pose) in began else 0
        # A job for a time may run out of it after any stage.
        ends = [stage.end for stage in self._stages.values()]
        self._closings = {
            _spot(end): self._chain(job.then, end)
            for end in (ends if job.seconds is not None else [self._end_of_rounds()])
        }

    def round(self, number: int) -> list[Stage]:
        """Counting from 0."""
        if number >= len(self._rounds):
            period = len(self._rounds) - self._repeat_from
            number = self._repeat_from + (number - self._repeat_from) % period
        return self._rounds[number]

    def closing(self, pose: Pose) -> list[Stage]:
        """The job's `then`, from the end of the last stage of its rounds."""
        return self._closings[_spot(pose)]

    @property
    def closings(self) -> Iterable[list[Stage]]:
        return self._closings.values()

    @cached_property
    def drives(self) -> list[tuple[Stage, Route]]:
        return [(stage, stage.route) for stage in self._stages.values() if stage.route]

    @cached_property
    def route(self) -> Route:
        """Each of them once: what the gate judges, and the map shows."""
        return Route(tuple(leg for _, route in self.drives for leg in route.legs))

    def spans(self) -> Iterator[tuple[Stage, Route, slice]]:
        """Where each lies in `route`."""
        start = 0
        for stage, route in self.drives:
            yield stage, route, slice(start, start := start + len(route.poses))

    def _end_of_rounds(self) -> Pose:
        last = self.round(self.job.times - 1) if self.job.times else []
        return last[-1].end if last else self._start

    def _chain(self, steps: Iterable[Step], pose: Pose) -> list[Stage]:
        chain = []
        for step in steps:
            if (key := (_spot(pose), step)) not in self._stages:
                self._stages[key] = self._stage(step, pose)
            chain.append(self._stages[key])
            pose = chain[-1].end
        return chain

    def _stage(self, step: Step, pose: Pose) -> Stage:
        if isinstance(step, Pause):
            return Stage(step, None, pose)
        if sum(stage.route is not None for stage in self._stages.values()) == MAX_ROUTES:
            raise InputError(f"A job may have {MAX_ROUTES} different routes at most.")
        route = self._plan(move_of(step), pose)
        return Stage(step, route, route.legs[-1].end)


def _spot(pose: Pose) -> _Spot:
    return tuple(round(v, 3) for v in (pose.x, pose.y, math.cos(pose.yaw), math.sin(pose.yaw)))
