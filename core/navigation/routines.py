"""From a site's routine to a trip or a job, and back."""

from collections.abc import Iterable, Sequence

from core.errors import InputError, UnknownNameError
from core.names import name_key
from core.navigation.requests import Destination, Job, Step, Visit
from core.site import Floor, Pause, Repeat, Routine, Stop, Waypoint, find_place


def find_routine(routines: Sequence[Routine], name: str) -> Routine:
    for routine in routines:
        if name_key(routine.name) == name_key(name):
            return routine
    raise UnknownNameError("routine", name, (routine.name for routine in routines))


def job_of(stops: Iterable[Stop], floor: Floor) -> Job:
    steps: list[Step] = []
    then: list[Step] = []
    repeat = None
    for stop in stops:
        if isinstance(stop, Repeat):
            if repeat:
                raise InputError("A routine can repeat only once.")
            repeat = stop
        else:
            (then if repeat else steps).append(_step_of(stop, floor))
    repeat = repeat or Repeat(times=1)
    return Job(tuple(steps), repeat.times or 1, repeat.seconds, tuple(then))


def simplest(job: Job) -> Visit | Job:
    """With no wait and no repeat, it is a plain trip."""
    plain = not job.repeats and job.destinations == (*job.steps, *job.then)
    return Visit(job.destinations) if plain else job


def stops_of(move: Visit | Job) -> tuple[Stop, ...]:
    job = move if isinstance(move, Job) else Job(move.destinations)
    if job.first:
        raise InputError("A routine begins with its round, and that job had a trip before it.")
    repeat = Repeat(None, job.seconds) if job.seconds else Repeat(job.times)
    return (*map(_stop_of, job.steps), *([repeat] * job.repeats), *map(_stop_of, job.then))


def _step_of(stop: str | Waypoint | Pause, floor: Floor) -> Step:
    if isinstance(stop, Waypoint):
        return Destination.of_point(stop.x, stop.y, stop.yaw)
    return stop if isinstance(stop, Pause) else Destination.of_place(find_place(floor.places, stop))


def _stop_of(step: Step) -> Stop:
    if isinstance(step, Destination):
        return step.place.name if step.place else Waypoint(step.x, step.y, step.yaw)
    if not isinstance(step, Pause):
        raise InputError("A routine holds places and waits, not turns or distances.")
    return step
