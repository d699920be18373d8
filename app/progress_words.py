"""The answer to "what is left?"."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from core.dispatch.arm_views import GoalView
from core.dispatch.trip import Trip
from core.navigation import short_wording
from core.navigation.requests import Visit

if TYPE_CHECKING:
    from app.runtime import Runtime

_NAMED = 3
_POINT = r"\(-?[\d.]+, -?[\d.]+\)"


def what_is_left(runtime: "Runtime") -> str:
    """Of what is under way, or else of what was cut short. Without coordinates."""
    text = re.sub(
        rf"\bto (the point )?{_POINT}(, \d+ cm up)?", "to the marked spot", _left(runtime)
    )
    return re.sub(f" {_POINT}", "", text)


def _left(runtime: "Runtime") -> str:
    snapshot = runtime.dispatcher.snapshot
    base, arm = _of_the_base(runtime), _of_the_arm(runtime)
    if running := snapshot.running:
        then = f" Then: {running.then.line.replace('?', '.')}" if running.then else ""
        return ((base if running.robot == "base" else arm) or "I am just finishing.") + then
    if base or arm:
        return " ".join(filter(None, ("Nothing is under way.", base, arm)))
    reminders = [reminder.text for reminder in runtime.reminders.waiting]
    return f"Only to ask about {'; '.join(reminders)}." if reminders else "Nothing is left to do."


def _of_the_base(runtime: "Runtime") -> str:
    navigator, running = runtime.navigator, runtime.dispatcher.snapshot.running
    if not navigator or not ((running and running.robot == "base") or navigator.unfinished()):
        return ""
    if job := navigator.job:
        return _still_to_do(job.steps) if job.ending else f"{job.summary} {_still_to_do(job.steps)}"
    trip = navigator.last_trip
    if not isinstance(trip, Trip):
        return ""
    left = trip.left(navigator.state.pose)
    if not isinstance(left, Visit):
        return f"About {1 - trip.share_done:.0%} of the move is left."
    stops = ", then ".join(short_wording.name_of(s, navigator.floor) for s in left.destinations)
    return f"About {short_wording.metres(trip.route.length_m * (1 - trip.share_done))} to {stops}."


def _of_the_arm(runtime: "Runtime") -> str:
    task = runtime.arm.view if runtime.arm else None
    return _still_to_do(task.goals) if task else ""


def _still_to_do(goals: Sequence[GoalView]) -> str:
    left = [goal.text[0].lower() + goal.text[1:] for goal in goals if goal.state != "done"]
    if len(left) > _NAMED:
        left[_NAMED - 1 :] = [f"{len(left) - _NAMED + 1} more steps"]
    return f"Still to do: {', then '.join(left)}." if left else ""
