"""What the robots are doing, or are asked to do, in a few words."""

from core.dispatch.plan import Prompt
from core.dispatch.results import Snapshot
from core.gate.verdict import Level
from core.light import Light

WAITING_FOR_THE_WAY = "The job waits for the way to clear, then goes on."


def whole_title(prompt: Prompt) -> str:
    """With the other robot's part, where one follows on the same yes."""
    if (then := prompt.then) is None:
        return prompt.title
    return f"{prompt.title.rstrip('?')}, then {then.title[0].lower()}{then.title[1:]}"


def is_held(snapshot: Snapshot) -> bool:
    """The gate says STOP, and yet the job or the task has not ended."""
    return bool(snapshot.running and snapshot.verdict and snapshot.verdict.level == Level.STOP)


def way_is_blocked(snapshot: Snapshot) -> bool:
    return bool(is_held(snapshot) and snapshot.running and snapshot.running.robot == "base")


def state_words(snapshot: Snapshot) -> str:
    if snapshot.light == Light.REFUSED and snapshot.refusal:
        if snapshot.refusal.text.startswith("I can't"):
            return "Refused"
        return "Not at rest yet" if snapshot.stop_pending else "Stopped"
    if is_held(snapshot):
        return "Way blocked" if way_is_blocked(snapshot) else "Step refused"
    if snapshot.held_up:
        return "Way clear"
    return {
        Light.WAITING: "Waiting for you",
        Light.MOVING: "Moving",
        Light.LIMITED: "Moving, limited",
    }.get(snapshot.light, "Ready")
