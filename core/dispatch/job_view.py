"""A job's progress, for the window and for `get_status`."""

from dataclasses import dataclass
from typing import Literal

from core.dispatch.arm_views import GoalView
from core.dispatch.job import JobRun
from core.dispatch.plan import Ending
from core.navigation import job_wording
from core.navigation.wording import duration


@dataclass(frozen=True)
class JobView:
    title: str
    steps: tuple[GoalView, ...]  # of the round under way, and those that follow the rounds
    summary: str  # "Round 2 of 3: drive to the hall. About 2 minutes left."
    share_done: float
    ending: Ending | None  # None while it is under way


def view_of(run: JobRun) -> JobView:
    job, at, timetable = run.job, run.position, run.timetable
    steps = [stage.step for stage in at.stages]
    later = job.then if at.round is not None else ()

    def state(index: int) -> Literal["waiting", "current", "done", "failed"]:
        if index < at.index or (run.ending and run.ending.outcome == "done"):
            return "done"
        return "waiting" if index > at.index else "failed" if run.ending else "current"

    texts = [job_wording.step_text(step) for step in (*steps, *later)]
    lines = tuple(GoalView(_capital(text), state(i)) for i, text in enumerate(texts))
    left_s = run.stage_left_s + timetable.seconds(*at.stages[at.index + 1 :])
    doing = texts[at.index] if run.blocked_since is None else "waiting for the way to clear"
    if at.round is not None:
        if job.seconds is not None:
            left_s = max(timetable.expected_s - run.elapsed_s, run.stage_left_s)
        else:
            rounds = map(timetable.itinerary.round, range(at.round, job.times))
            closings = timetable.itinerary.closings  # only a job for a time has more than one
            left_s += sum(timetable.seconds(*stages) for stages in (*rounds, *closings))
    if at.round and job.repeats:
        doing = f"round {at.round}{f' of {job.times}' * (job.seconds is None)}: {doing}"
    summary = (
        run.ending.text if run.ending else f"{_capital(doing)}. About {duration(left_s)} left."
    )
    done = run.ending is not None and run.ending.outcome == "done"
    share = 1.0 if done else max(1 - left_s / timetable.expected_s, 0.0)
    return JobView(job_wording.title(job).removesuffix("?"), lines, summary, share, run.ending)


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
