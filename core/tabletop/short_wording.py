"""A task in a few seconds of speech. What it does not name, the ghosts and the details show."""

import math
import re
from collections.abc import Sequence

from core.arm.state import ArmState
from core.gate.verdict import Verdict
from core.names import listed, the
from core.tabletop import wording
from core.tabletop.goal_list import GoalList, object_of
from core.tabletop.goals import At, Fixed, HandAt, On
from core.tabletop.wording import Landmarks

_WORDS = 13
_NAMED = 2  # objects that are parked
_SAME_M = 0.003
_WAYS = (("back", "forward"), ("left", "right"), ("down", "up"))  # along x, y and z


def task(goal_list: GoalList, marks: Landmarks, state: ArmState) -> str:
    """The fullest way of putting it that is still short."""
    goals = list(goal_list.requested.values())
    spelt_out = [
        _request(goal, marks, state if index == 0 else None) for index, goal in enumerate(goals)
    ]
    choices = [", then ".join(spelt_out), *_summaries(goals, state)]
    text = next((c for c in choices if len(c.split()) <= _WORDS), choices[-1])
    return f"{wording.sentence(spelt_out[0] if len(goals) == 1 else text)[:-1]}?"


def cautions(goal_list: GoalList, left_out: Sequence[str], verdict: Verdict) -> list[str]:
    asked = set(map(object_of, goal_list.requested.values()))
    parked = [the(name) for name in goal_list.objects if name not in asked]
    sentences = [f"Not all of it will work: {'; '.join(left_out)}."] if left_out else []
    if parked:
        what = listed(parked) if len(parked) <= _NAMED else f"{len(parked)} others"
        sentences.append(f"I also move {what}.")
    for reason in verdict.reasons:
        text = re.sub(r" zone \(.*", " zone", reason.text)  # without the site's reason for it
        text = text if reason.speed is None else f"slowly: {text}"
        sentences.append(wording.sentence(text.replace(": the arm comes near", " near")))
    return list(dict.fromkeys(sentences))


def _request(goal: Fixed, marks: Landmarks, state: ArmState | None) -> str:
    """`state` is how things stand when its turn comes, if that is known."""
    if isinstance(goal, HandAt):
        shift = _shift(state.tool, (goal.x, goal.y, goal.z)) if state else None
        items = state.scene.items if state else marks.staying
        below = [item for item in items if math.dist(item.spot, (goal.x, goal.y)) < _SAME_M]
        over = below and f"above {the(max(below, key=lambda item: item.top).name)}"
        return f"move the hand {shift or over or 'to the marked spot'}"
    if isinstance(goal, At) and state and state.scene.on_table(goal.object):
        shift = _shift(state.scene[goal.object].spot, (goal.x, goal.y))
        if shift and not wording.landmark(goal, marks):
            return f"move {the(goal.object)} {shift}"
    return wording.request_text(goal, marks, exact=False)


def _shift(start: Sequence[float], end: Sequence[float]) -> str | None:
    """Such as "10 cm left", if it is along one axis."""
    changes = zip((b - a for a, b in zip(start, end, strict=True)), _WAYS, strict=False)
    moved = [(change, ways) for change, ways in changes if abs(change) > _SAME_M]
    if len(moved) != 1:
        return None
    change, ways = moved[0]
    return f"{round(200 * abs(change)) / 2:g} cm {ways[change > 0]}"


def _summaries(goals: Sequence[Fixed], state: ArmState) -> list[str]:
    """Ever shorter."""
    objects = list(dict.fromkeys(filter(None, map(object_of, goals))))
    names = listed([the(name) for name in objects])
    if tower := wording.tower(goals):
        size = f"build a tower of {len(tower)}"
        return [f"stack {names} on {the(tower[0])}"] * (tower[0] not in objects) + [
            f"{size}, with {the(tower[-1])} on top",
            size,
        ]
    if _is_swap(goals, state):
        return [f"swap {names}"]
    many = f"{len(objects)} objects" if len(objects) > 1 else names
    if all(isinstance(goal, At | On) for goal in goals):
        return [f"move {what} as shown" for what in (names, many)]
    steps = f"take the {len(goals)} steps shown"
    return [f"{steps}, with {what}" for what in (names, many)] if objects else [steps]


def _is_swap(goals: Sequence[Fixed], state: ArmState) -> bool:
    match goals:
        case [At() as one, At() as other] if one.object != other.object:
            pairs = (one, other), (other, one)
            return all(
                math.dist((a.x, a.y), state.scene[b.object].spot) < _SAME_M for a, b in pairs
            )
    return False
