"""Repeats, waits and tours, and how a request's trips become one job with one question."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from core.agent.decider import Call, Data
from core.language.semantics.dialogue import (
    Act,
    Acts,
    Context,
    Impossible,
    Inapplicable,
    Meaning,
    Step,
    Unclear,
)
from core.language.semantics.driving import Go, Motion, Skip
from core.language.semantics.quantities import Amount
from core.names import listed

# Among the steps, until `as_jobs` takes them up: a round begins here, and one has ended.
_BEGINS, _ENDED = "round begins", "round ended"
_LIMITS = ("slow", "speed", "avoid")
_ONLY_TRIPS = "I can only repeat the base's trips. Ask again afterwards."


@dataclass(frozen=True)
class Patrol(Go):
    def perform(self, context: Context) -> None:
        context.steps += [Call(_BEGINS)] * any(isinstance(a, _OfRound) for a in context.acts)
        super().perform(context)


@dataclass(frozen=True)
class Everywhere(Motion):
    limits: Acts = ()

    def perform(self, context: Context) -> None:
        skips = [act for act in context.acts if isinstance(act, Skip)]
        if not all(place.named(context) for skip in skips for place in skip.places):
            raise Unclear("Which place shall I leave out? Please say it all again.")
        skipped = sorted(name for skip in skips for name in skip.ruled_out(context))
        context.steps.append(Call(_BEGINS))
        self.propose(context, {})
        context.steps.append(Call(_ENDED, {"every_place": True, "skip": skipped}))


class _OfRound(Act):
    """Says how the trips before it are done. Said alone, it is about the last request."""

    def join(self, earlier: Acts, context: Context) -> Acts:
        acts = context.revisable(earlier)
        if not any(act.moves for act in acts):
            raise Inapplicable
        if [act.robot for act in acts if act.moves][-1] != "base":
            raise Impossible(_ONLY_TRIPS)
        alike = [at for at, act in enumerate(acts) if type(act) is type(self)]
        if alike and (acts is not earlier or not any(act.moves for act in acts[alike[-1] :])):
            return (*acts[: alike[-1]], self, *acts[alike[-1] + 1 :])
        return (*acts, self)


@dataclass(frozen=True)
class Rounds(_OfRound):
    times: int = 1
    duration: Amount | None = None
    whole: bool = False  # it is plainly not about the last move alone

    def perform(self, context: Context) -> None:
        calls = [step for step in context.steps if isinstance(step, Call)]
        is_round = any(call.tool == _BEGINS or "routine" in call.arguments for call in calls)
        last = calls[-1].arguments
        if self.duration and not is_round:  # "go to the kitchen for five minutes"
            if "place" not in last or "via" in last:
                raise Inapplicable
            context.steps.append(Call("wait", {"seconds": self.duration.value, "idle": True}))
        elif len(calls) > 1 and last.keys() & {"turn", "forward"} and not self.whole:
            raise Unclear('All of that, or the last move? For all, end with "do that four times".')
        else:
            how = {"seconds": self.duration.value} if self.duration else {"times": self.times}
            context.steps.append(Call(_ENDED, how))


@dataclass(frozen=True)
class WaitAtEach(_OfRound):
    duration: Amount

    def perform(self, context: Context) -> None:
        context.steps.append(Call(_ENDED, {"wait": self.duration.value}))


@dataclass(frozen=True)
class NearestFirst(_OfRound):
    def perform(self, context: Context) -> None:
        context.steps.append(Call(_ENDED, {"nearest_first": True}))


def as_jobs(context: Context) -> None:
    """Trips with waits between them, rounds, or a task for the arm to follow, make one job."""
    if not context.steps:
        return
    runs = [list(run) for _, run in groupby(context.steps, _drives)]
    context.steps = []
    for run, following in zip(runs, [*runs[1:], []], strict=True):
        calls = [step for step in run if isinstance(step, Call) and _drives(step)]
        task = next((s for s in following[:1] if _is(s, "propose_task")), None)
        job = _job(calls, task is not None) if calls else None
        if job and isinstance(task, Call):
            job, context.state.moved = {**job, **task.arguments}, "base"
            following.remove(task)
        context.steps += [Call("propose_job", job)] if job else run


def _is(step: Step, *tools: str) -> bool:
    return isinstance(step, Call) and step.tool in tools


def _drives(step: Step) -> bool:
    return _is(step, "propose_move", "wait", _BEGINS, _ENDED)


def _job(calls: list[Call], task_follows: bool) -> Data | None:
    tools, moves = [call.tool for call in calls], [c for c in calls if c.tool == "propose_move"]
    in_rounds = _ENDED in tools
    if not (moves and (in_rounds or task_follows or "wait" in tools[1:-1])):
        return None
    limits = [{key: m.arguments[key] for key in _LIMITS if key in m.arguments} for m in moves]
    if any(move.arguments.keys() & {"back", "resume"} for move in moves):
        if in_rounds:
            raise Unclear("Name each place of the round, please.")
        return None
    if any(each != limits[0] for each in limits):
        if in_rounds:
            raise Impossible("A job has one speed, and one list of what to avoid.")
        return None
    end = tools.index(_ENDED) if in_rounds else len(calls)
    begins = (
        at for at, c in enumerate(calls[:end]) if c.tool == _BEGINS or "routine" in c.arguments
    )
    start = next(begins, 0) if in_rounds else 0
    later = next((at for at in range(end, len(calls)) if tools[at] != _ENDED), len(calls))
    if any(call.tool == _ENDED and "wait" not in call.arguments for call in calls[later:]):
        raise Impossible(
            "I can do one round, as often as you like, in a job. Ask for each in turn."
        )
    job: dict[str, Any] = {"first": _steps(calls[:start]), "steps": _steps(calls[start:end])}
    job |= {"then": _steps(calls[end:]), **limits[0]}
    for call in calls[end:]:
        job |= call.arguments if call.tool == _ENDED else {}
    return {key: value for key, value in job.items() if value}


def _steps(calls: list[Call]) -> list[Data]:
    steps: list[Data] = []
    for call in calls:
        if call.tool == "wait":
            steps.append({"wait": call.arguments["seconds"]})
        elif call.tool == "propose_move":
            steps += [{"place": place} for place in call.arguments.get("via", ())]
            last = {k: v for k, v in call.arguments.items() if k not in (*_LIMITS, "via")}
            steps += [last] * bool(last)
    return steps


@dataclass(frozen=True)
class Later(Meaning):
    delay: Amount | None = None
    clock: str | None = None

    def reminder(self, command: str) -> Call:
        when = {"seconds": self.delay.value} if self.delay else {"at": self.clock}
        return Call("set_reminder", {"command": command, **when})


def clock_time(hour: int, minute: float = 0, half: str = "") -> str | None:
    if minute < 0:
        hour, minute = hour - 1 or 12, minute + 60
    valid = hour < 24 and minute < 60 and minute % 1 == 0
    return f"{hour}:{minute:02.0f} {half}".strip() if valid else None


@dataclass(frozen=True)
class CancelReminders(Act):
    def perform(self, context: Context) -> None:
        context.steps.append(Call("cancel_reminders"))


@dataclass(frozen=True)
class ListReminders(Act):
    def perform(self, context: Context) -> None:
        waiting = context.world.status["reminders"]
        text = f"I will ask about {listed(waiting)}." if waiting else "There is no reminder."
        context.steps.append(lambda world: text)
