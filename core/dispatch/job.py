"""An approved job: its trips and waits in order, each trip gated and journalled afresh."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeAlias

from core.dispatch.base_monitor import BaseMonitor
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending, Motion
from core.dispatch.trip import Trip
from core.errors import JournalError
from core.gate.base_gate import judge_base
from core.gate.verdict import Level
from core.geometry import Pose
from core.navigation import job_wording
from core.navigation.itinerary import Stage, move_of
from core.navigation.requests import Destination, Request, Step, Visit
from core.navigation.timetable import Timetable
from core.site import Pause

Authorise: TypeAlias = Callable[[Motion, Decision, Callable[[], None]], bool]

_CLEAR_S = 1.0  # for which a way that was blocked must be free


@dataclass(frozen=True)
class Position:
    """Where a job has got to."""

    round: int | None  # from 1; 0 in the rest of an earlier one, and None after the rounds
    stages: list[Stage]  # of this round
    index: int

    @property
    def stage(self) -> Stage:
        return self.stages[self.index]


class JobRun:
    """A `Motion`. The base moves only along a trip that the dispatcher has authorised."""

    def __init__(
        self,
        monitor: BaseMonitor,
        request: Request,
        timetable: Timetable,
        authorise: Authorise,
        remember: Callable[["JobRun"], None],
    ) -> None:
        self.request, self.timetable = request, timetable
        self.job, self.route = timetable.itinerary.job, timetable.itinerary.route
        self.ending: Ending | None = None
        self.elapsed_s = 0.0
        self.rounds_done = 0
        self.blocked_since: float | None = None
        self._monitor, self._authorise, self._remember = monitor, authorise, remember
        self._began_at = monitor.state.time_s
        # One pass that begins on a low battery was shown as slow. Rounds never go on with one.
        self._needs_charge = self.job.repeats or monitor.charge == "good"
        self._failure: Ending | None = None
        self._blocked_at = -_CLEAR_S
        self._positions = self._walk()
        self.trip = self._trip_for(timetable.itinerary.drives[0][0])  # the last, during a pause
        self._set_off = self._driving = False
        self._begin(next(self._positions))

    def judge(self) -> Decision:
        self.elapsed_s = self._monitor.state.time_s - self._began_at
        decision = self.trip.judge()
        if self._ready_to_drive(decision):
            decision = self._drive_on(decision)
        stopping = {rule for rule, level in decision.verdict.gist if level == Level.STOP}
        if stopping != {"obstacle"}:
            return decision
        self._driving, self._blocked_at = False, self.elapsed_s
        if not self.position.stage.route and self.stage_left_s:  # a wait is held up by nothing
            return replace(decision, may_wait=not self._must_end())
        if self.blocked_since is None:
            self.blocked_since = self.elapsed_s
        patient = self.elapsed_s - self.blocked_since < self.job.patience_s
        return replace(decision, may_wait=patient and not self._must_end())

    def advance(self, decision: Decision | None) -> Ending | None:
        self._remember(self)
        if ending := self._must_end():
            return ending
        step = self.position.stage.step
        if isinstance(step, Pause):
            done = self.elapsed_s - self._stage_began_s >= step.seconds
        else:
            ending = self.trip.advance(decision) if self._driving else None
            if ending and ending.outcome != "done":
                return replace(ending, text=f"{ending.text} That ends the job.")
            done = ending is not None
        if done and (following := next(self._positions, None)):
            self._begin(following)
        elif done:
            return Ending(
                "done", job_wording.done(self.job, self.rounds_done, self.elapsed_s, step)
            )
        return None

    def ended(self, ending: Ending) -> None:
        self._remember(self)
        self.ending = ending

    @property
    def stage_left_s(self) -> float:
        stage = self.position.stage
        if stage.route:
            return self.timetable.seconds(stage) * (1 - self.trip.share_done)
        return max(self.timetable.seconds(stage) - (self.elapsed_s - self._stage_began_s), 0.0)

    def rest(self, pose: Pose) -> Request | None:
        """What is left to do from here, if the job was cut short."""
        if self.ending is None or self.ending.outcome == "done":
            return None
        job, at = self.job, self.position
        first = (self._rest_of_step(pose), *(stage.step for stage in at.stages[at.index + 1 :]))
        if at.round is None:
            job = replace(job, steps=first, times=1, seconds=None, then=(), first=())
        elif job.seconds is None:
            job = replace(job, first=first, times=job.times - at.round)
        else:
            job = replace(job, first=first, seconds=max(job.seconds - self.elapsed_s, 1.0))
        return replace(self.request, move=job, resumed=True)

    def _walk(self) -> Iterator[Position]:
        last = None
        for position in self._through_rounds():
            if last and not self.timetable.has_time_for(position.stage, self.elapsed_s):
                break
            yield position
            last = position.stage
            self.rounds_done += position.index == len(position.stages) - 1
        assert last, "a job has a step"
        closing = self.timetable.itinerary.closing(last.end)
        yield from (Position(None, closing, index) for index in range(len(closing)))

    def _through_rounds(self) -> Iterator[Position]:
        for number, stages in self.timetable.rounds():
            yield from (Position(number, stages, index) for index in range(len(stages)))

    def _begin(self, position: Position) -> None:
        self.position, self._stage_began_s = position, self.elapsed_s
        if position.stage.route:
            self.trip, self._set_off = self._trip_for(position.stage), False
        self._driving = False

    def _trip_for(self, stage: Stage) -> Trip:
        assert stage.route
        assert not isinstance(stage.step, Pause)
        request, grant = Request(move_of(stage.step)), self.timetable.grants[stage]
        return Trip(self._monitor, request, stage.route, grant, lambda trip: None)

    def _ready_to_drive(self, decision: Decision) -> bool:
        at_rest = not (self._monitor.state.moving or self._monitor.stop_pending)
        clear = (
            decision.verdict.level < Level.STOP and self.elapsed_s - self._blocked_at >= _CLEAR_S
        )
        return bool(self.position.stage.route and not self._driving and at_rest and clear)

    def _drive_on(self, decision: Decision) -> Decision:
        """A trip begins as a proposed one does: judged from a standstill, to its end."""
        if not self._set_off:
            situation = self._monitor.situation(self.trip.route)
            decision = Decision("base", judge_base(situation, self._monitor.floor), situation)
            if decision.verdict.level == Level.STOP:
                return decision
            self.trip.limit_by(decision.verdict)
        try:
            self._authorise(self, decision, self._let_go)
        except JournalError as error:
            self._failure = Ending("failed", f"I can't go on without a record of it. {error}")
        return decision

    def _let_go(self) -> None:
        self.trip.resume()
        self._set_off = self._driving = True
        self.blocked_since = None

    def _must_end(self) -> Ending | None:
        if self.elapsed_s >= self.timetable.latest_s:
            return Ending("partial", job_wording.out_of_time(self.timetable.latest_s))
        if self._needs_charge and self._monitor.charge != "good" and not self._nearly_home():
            return Ending("stopped", "I ended the job: the battery is low.", "battery")
        return self._failure

    def _nearly_home(self) -> bool:
        """On the job's last trip, and that to a charger."""
        at, step = self.position, self.position.stage.step
        last_round = at.round == self.job.times and not (self.job.then or self.job.seconds)
        last = (at.round is None or last_round) and at.index == len(at.stages) - 1
        return last and isinstance(step, Destination) and bool(step.place and step.place.charger)

    def _rest_of_step(self, pose: Pose) -> Step:
        if isinstance(self.position.stage.step, Pause):
            return Pause(max(round(self.stage_left_s), 1))
        left = self.trip.left(pose)
        return left.destinations[0] if isinstance(left, Visit) else left
