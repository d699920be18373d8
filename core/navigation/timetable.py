"""How long a job takes at the speeds that were granted, and by when it must have ended."""

import itertools
import math
from collections.abc import Iterator, Sequence

from core.errors import InputError
from core.gate.grant import Grant
from core.limits import BaseLimits
from core.navigation.itinerary import Itinerary, Stage
from core.navigation.requests import MAX_JOB_S
from core.site import Pause

_SETTLING_S = 0.5
_SLOWEST = 2.0  # a real controller's time for a route, over the estimate
_BLOCKAGES = 2  # that the latest end has room to wait out in full


class Timetable:
    def __init__(self, itinerary: Itinerary, grant: Grant, limits: BaseLimits) -> None:
        self.itinerary, self.grant = itinerary, grant
        self.grants = {stage: grant.part(span) for stage, _, span in itinerary.spans()}
        self._driving_s = {
            stage: self.grants[stage].seconds(route, limits) + _SETTLING_S
            for stage, route in itinerary.drives
        }
        job = itinerary.job
        spare_s = _BLOCKAGES * job.patience_s
        self.rounds_s = math.inf  # no stage of a round begins that would end after this
        if job.seconds is not None:
            closing_s = max(map(self._longest_s, itinerary.closings))
            spare_s += closing_s + max(self._longest_s([stage]) for stage in self._driving_s)
            self.rounds_s = min(job.seconds, MAX_JOB_S - spare_s)
        self.expected = list(self._expected_stages())
        self.expected_s = self.seconds(*self.expected)
        self.length_m = sum(stage.route.length_m for stage in self.expected if stage.route)
        longest_s = self._longest_s(self.expected) if job.seconds is None else self.rounds_s
        self.latest_s = min(60.0 * math.ceil((longest_s + spare_s) / 60), MAX_JOB_S)

    def seconds(self, *stages: Stage) -> float:
        return sum(
            stage.step.seconds if isinstance(stage.step, Pause) else self._driving_s[stage]
            for stage in stages
        )

    def rounds(self) -> Iterator[tuple[int, list[Stage]]]:
        """With their numbers from 1. The rest of a round that was cut short is number 0."""
        job = self.itinerary.job
        yield 0, self.itinerary.first
        for number in range(job.times) if job.seconds is None else itertools.count():
            yield number + 1, self.itinerary.round(number)

    def has_time_for(self, stage: Stage, elapsed_s: float) -> bool:
        return elapsed_s + self.seconds(stage) <= self.rounds_s

    def _expected_stages(self) -> Iterator[Stage]:
        elapsed_s, last = 0.0, None
        for stage in (stage for _, stages in self.rounds() for stage in stages):
            if last and not self.has_time_for(stage, elapsed_s):
                break
            elapsed_s, last = elapsed_s + self.seconds(stage), stage
            yield stage
            _refuse_beyond_the_limit(elapsed_s)
        assert last, "a job has a step"
        _refuse_beyond_the_limit(elapsed_s + self.seconds(*self.itinerary.closing(last.end)))
        yield from self.itinerary.closing(last.end)

    def _longest_s(self, stages: Sequence[Stage]) -> float:
        driving_s = sum(self._driving_s.get(stage, 0.0) for stage in stages)
        return self.seconds(*stages) + (_SLOWEST - 1) * driving_s


def _refuse_beyond_the_limit(seconds: float) -> None:
    if seconds > MAX_JOB_S:
        raise InputError(f"A job may take {MAX_JOB_S / 3600:g} hours at most.")
