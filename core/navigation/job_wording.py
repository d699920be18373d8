"""The sentences about a job. Code writes them from its timetable; no model's words enter."""

from collections.abc import Sequence

from core.names import listed
from core.navigation import wording
from core.navigation.itinerary import move_of
from core.navigation.requests import Destination, Job, Request, Step
from core.navigation.timetable import Timetable
from core.site import Floor, Pause


def title(job: Job) -> str:
    rounds = _steps(job.steps, "patrol" if job.repeats else "drive to") + repeats(job)
    if wait := _wait_at_each(job.steps):
        rounds += f", waiting {time_span(wait.seconds)} at each"
    parts = [_in_turn(job.first), rounds if job.times else "", _in_turn(job.then)]
    text = ", then ".join(filter(None, parts))
    return f"{text[0].upper()}{text[1:]}?"


def repeats(job: Job) -> str:
    """What follows the steps: " twice", or " for 5 minutes"."""
    if job.seconds is not None:
        return f" for {time_span(job.seconds)}"
    return "" if job.times < 2 else " twice" if job.times == 2 else f" {job.times} times"


def goals(timetable: Timetable) -> list[Destination]:
    """Those at which the legs of the whole route end."""
    steps = (stage.step for stage, _ in timetable.itinerary.drives)
    return [step for step in steps if isinstance(step, Destination)]


def details(request: Request, timetable: Timetable, floor: Floor) -> list[str]:
    itinerary, job = timetable.itinerary, timetable.itinerary.job
    about = "About " * (job.seconds is not None)
    blocked = f"waits up to {time_span(job.patience_s)}, then" if job.patience_s else "it"
    return [
        f"{about}{timetable.length_m:.{0 if timetable.length_m >= 20 else 1}f} m in all, "
        f"about {wording.duration(timetable.expected_s)}, "
        f"at up to {timetable.grant.speeds.max():.2g} m/s.",
        *([_left_out(job, "Leaves")] if job.left_out else []),
        *wording.about_the_way(request, goals(timetable), itinerary.route, floor),
        f"Wherever the way is blocked, {blocked} stops.",
        f"Ends within {time_span(timetable.latest_s)} at the latest.",
    ]


def done(job: Job, rounds: int, seconds: float, last: Step) -> str:
    others = {stop.name: stop for stop in job.destinations}
    at = last.spoken_name if isinstance(last, Destination) else None
    if isinstance(last, Destination):
        others.pop(last.name, None)
    if job.first:
        text = "I finished the job"
    elif job.seconds is not None:
        text = f"I did {_counted(rounds, 'full round')} in {wording.duration(seconds)}"
    elif job.repeats:
        text = f"I did {_counted(rounds, 'round')}"
    elif others:
        text = f"I visited {wording.stops(list(others.values()))}"
    else:
        text = "" if at else "I finished the job"
    if at:
        text = f"{text} and arrived at {at}" if text else f"I arrived at {at}"
    return f"{text}. {_left_out(job, 'I left')}" if job.left_out else f"{text}."


def out_of_time(latest_s: float) -> str:
    return f"I ended the job unfinished: the {time_span(latest_s)} that you approved are up."


def step_text(step: Step) -> str:
    if isinstance(step, Pause):
        return f"wait {time_span(step.seconds)}"
    text = wording.title(move_of(step)).removesuffix("?")
    return text[0].lower() + text[1:]


def time_span(seconds: float) -> str:
    """To the second."""
    minutes, rest = divmod(max(round(seconds), 1), 60)
    hours, minutes = divmod(minutes, 60)
    parts = zip((hours, minutes, rest), ("hour", "minute", "second"), strict=True)
    return " ".join(_counted(count, unit) for count, unit in parts if count)


def _steps(steps: Sequence[Step], verb: str) -> str:
    stops = steps[::2] if _wait_at_each(steps) else steps
    names = [stop.name for stop in stops if isinstance(stop, Destination)]
    if len(names) < len(stops) or not names:
        return _in_turn(stops) + ", all of it" * (verb == "patrol" and len(stops) > 1)
    return f"{verb} {listed(names) if verb == 'patrol' else ', then '.join(names)}"


def _in_turn(steps: Sequence[Step]) -> str:
    return ", then ".join(map(step_text, steps))


def _wait_at_each(steps: Sequence[Step]) -> Pause | None:
    stops, waits = steps[::2], steps[1::2]
    visits = len(stops) == len(waits) > 1 and all(isinstance(s, Destination) for s in stops)
    return waits[0] if visits and len(set(waits)) == 1 and isinstance(waits[0], Pause) else None


def _left_out(job: Job, verb: str) -> str:
    return f"{verb} out {listed(job.left_out)}, which I cannot reach."


def _counted(count: int, unit: str) -> str:
    return f"{count} {unit}{'s' * (count != 1)}"
