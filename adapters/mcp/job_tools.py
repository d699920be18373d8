"""The tool for a job: several trips and waits, and perhaps a task for the arm, on one yes."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from adapters.mcp.base_tools import Coordinate, LimitArguments, Name
from adapters.mcp.results import MoveProposalResult, proposal_fields
from adapters.mcp.toolbox import Arguments, Call, Toolbox
from adapters.mcp.workplace import Workplace
from core.dispatch.navigator import Navigator
from core.dispatch.plan import Plan
from core.errors import InputError
from core.navigation.avoiding import with_zones
from core.navigation.itinerary import MAX_ROUTES
from core.navigation.requests import (
    MAX_JOB_S,
    PATIENCE_S,
    Destination,
    Job,
    Request,
    Step,
    Straight,
    Turn,
)
from core.navigation.routines import find_routine, job_of
from core.navigation.tours import can_reach, nearest_first
from core.site import Pause, Site, find_place
from core.tabletop.goals import MAX_GOALS, Fixed, Goal

if TYPE_CHECKING:
    from core.dispatch.arm_plan import ProposedTask


class StepArguments(Arguments):
    place: Name | None = None
    routine: Name | None = Field(None, description="A remembered trip's stops.")
    x: Coordinate | None = None
    y: Coordinate | None = None
    yaw: Coordinate | None = Field(None, description="With place or x and y: radians to face.")
    forward: float | None = Field(None, ge=-100, le=100, strict=True)
    turn: float | None = Field(None, ge=-13, le=13, strict=True)
    start: bool = Field(False, description="Back to where the robot is now.")
    wait: float | None = Field(None, gt=0, le=MAX_JOB_S, strict=True, description="Seconds.")

    @model_validator(mode="after")
    def _one_thing(self) -> Self:
        given = [self.place, self.routine, self.x, self.forward, self.turn, self.wait]
        if sum(each is not None for each in given) + self.start != 1:
            raise ValueError("give one of place, routine, x and y, forward, turn, start or wait")
        if (self.x is None) != (self.y is None):
            raise ValueError("x and y go together")
        if self.yaw is not None and not (self.place or self.x is not None):
            raise ValueError("yaw goes with place, or with x and y")
        return self


class JobArguments(LimitArguments):
    first: list[StepArguments] = Field([], max_length=20, description="Once, before the rounds.")
    steps: list[StepArguments] = Field([], max_length=MAX_ROUTES, description="One round.")
    every_place: bool = Field(False, description="In place of steps: all that can be reached.")
    skip: list[Name] = Field([], max_length=20, description="Places to leave out of the round.")
    nearest_first: bool = False
    wait: float | None = Field(
        None, gt=0, le=MAX_JOB_S, strict=True, description="Seconds at each stop of a round."
    )
    times: int | None = Field(None, ge=1, le=10_000, strict=True, description="Rounds.")
    seconds: float | None = Field(
        None, ge=1, le=MAX_JOB_S, strict=True, description="In place of times: for how long."
    )
    then: list[StepArguments] = Field([], max_length=20, description="Once, after the rounds.")
    goals: list[Goal] = Field([], max_length=MAX_GOALS, description="For the arm, afterwards.")
    patience: float = Field(
        PATIENCE_S, ge=0, le=600, strict=True, description="Seconds to wait at a blocked way."
    )

    @model_validator(mode="after")
    def _one_of_each(self) -> Self:
        if bool(self.steps) == self.every_place:
            raise ValueError("give either steps or every_place")
        if self.times and self.seconds:
            raise ValueError("give times or seconds, not both")
        return self


class JobProposalResult(MoveProposalResult):
    goals: list[Fixed] = Field(description="The arm's, as fixed targets.")
    left_out: list[str] = Field(description="What of the arm's part will not be done, and why.")


def add_job_tools(toolbox: Toolbox, workplace: Workplace, navigator: Navigator) -> None:
    @toolbox.add("proposes", unlisted=() if workplace.arm else ["goals"])
    def propose_job(call: Call, arguments: JobArguments) -> JobProposalResult:
        """Plan several trips and waits as one question, and get the gate's verdict. Moves nothing.

        For patrols, waits, coming back, tours, and a trip followed by a task for the arm. Once it
        has started, call wait. With goals, take the arm's actions when wait says arm_is_next.
        """
        if arguments.goals and not workplace.arm:
            raise InputError("This site has no arm.")
        tasks: list[ProposedTask] = []

        def plan_task() -> Plan | None:
            if arguments.goals and workplace.arm:
                task = workplace.arm.plan(arguments.goals)
                tasks.extend([] if task.already_done else [task])
            return next(iter(tasks), None)

        offer = workplace.dispatcher.propose(
            lambda: navigator.plan(_request(arguments, workplace.site, navigator)),
            call.caller,
            plan_task,
        )
        return JobProposalResult(
            **proposal_fields(offer),
            job=True,
            goals=[goal for task in tasks for goal in task.goal_list.goals],
            left_out=[why for task in tasks for why in task.left_out],
        )


def _request(arguments: JobArguments, site: Site, navigator: Navigator) -> Request:
    pose = navigator.state.pose
    if not math.isfinite(pose.x + pose.y + pose.yaw):
        return Request(Straight(0.0))  # which the gate refuses, and says why
    request = arguments.limiting(Request(Job(())), navigator.floor)
    floor = with_zones(navigator.floor, request.avoid)
    parts = [_part(step, site, navigator) for step in arguments.steps]
    whole = parts[0] if len(parts) == 1 else Job(_flat(parts))  # a routine keeps its own repeats
    skipped = [find_place(floor.places, name) for name in arguments.skip]
    if arguments.every_place:
        places = [Destination.of_place(p) for p in floor.places if p not in skipped]
        if len(places) > MAX_ROUTES:
            raise InputError(f"A job may have {MAX_ROUTES} different routes at most.")
        within_reach = tuple(place for place in places if can_reach(floor, pose, place))
        whole = Job(within_reach, left_out=tuple(p.name for p in places if p not in within_reach))
    steps = [s for s in whole.steps if not (isinstance(s, Destination) and s.place in skipped)]
    if arguments.nearest_first:
        goals = [step for step in steps if isinstance(step, Destination)]
        if goals != steps:
            raise InputError("Only places can be taken nearest first.")
        steps = [*nearest_first(floor, pose, goals)]
    if arguments.wait:
        moves = (step for step in steps if not isinstance(step, Pause))
        steps = [each for move in moves for each in (move, Pause(arguments.wait))]
    if arguments.times or arguments.seconds:
        whole = replace(whole, times=arguments.times or 1, seconds=arguments.seconds)
    then = (*whole.then, *_flat([_part(step, site, navigator) for step in arguments.then]))
    first = _flat([_part(step, site, navigator) for step in arguments.first])
    job = replace(whole, first=first, steps=tuple(steps), then=then, patience_s=arguments.patience)
    return replace(request, move=job)


def _part(step: StepArguments, site: Site, navigator: Navigator) -> Job:
    if step.routine:
        return job_of(find_routine(site.routines, step.routine).stops, navigator.floor)
    return Job((_step(step, navigator),))


def _step(step: StepArguments, navigator: Navigator) -> Step:
    if step.place:
        goal = Destination.of_place(find_place(navigator.floor.places, step.place))
        return goal if step.yaw is None else replace(goal, yaw=step.yaw)
    if step.x is not None and step.y is not None:
        return Destination.of_point(step.x, step.y, step.yaw)
    if step.forward is not None:
        return Straight(step.forward)
    if step.turn is not None:
        return Turn(step.turn)
    return Pause(step.wait) if step.wait else navigator.way_to(navigator.state.pose)


def _flat(parts: list[Job]) -> tuple[Step, ...]:
    if any(part.repeats for part in parts):
        raise InputError("A routine that repeats must be the whole of a round.")
    return tuple(step for part in parts for step in (*part.steps, *part.then))
