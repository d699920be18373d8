"""Goals in words, for the question, the checklist and the report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from core.arm.robot_model import TableTop
from core.arm.scene import SceneObject, Spot
from core.arm.steps import Step
from core.names import listed, the
from core.site import Place
from core.tabletop.goal_list import GoalList, object_of
from core.tabletop.goals import At, Fixed, Gripper, HandAt, Held, On, Wait
from core.tabletop.regions import AT_PLACE_M, side_at

_SPELT_OUT = 2  # goals in a title; a report has one more
_SECONDS = {"pick": 3.0, "place": 2.5, "move": 1.5}
_SAME_M, _BESIDE_M = 0.003, 0.08


@dataclass(frozen=True)
class Landmarks:
    """What a spot can be named by."""

    top: TableTop
    places: Sequence[Place] = ()
    staying: Sequence[SceneObject] = ()  # objects on the table that the task leaves alone


def sentence(clause: str) -> str:
    return f"{clause[:1].upper()}{clause[1:]}."


def clause(sentence: str) -> str:
    first = sentence[:1] if sentence.startswith("I ") else sentence[:1].lower()
    return f"{first}{sentence[1:]}".rstrip(".")


def title(goal_list: GoalList, marks: Landmarks) -> str:
    goals = list(goal_list.requested.values())
    names = set(map(object_of, goals))
    if len(goals) <= _SPELT_OUT:
        text = ", then ".join(request_text(goal, marks) for goal in goals)
    elif built := tower(goals):
        text = f"build a tower of {len(built)}"
    elif None in names or len(names) == 1:
        text = f"take these {len(goals)} steps"
    else:
        text = f"move {len(names)} objects"
    return sentence(text)[:-1]


def checklist(goal_list: GoalList, marks: Landmarks) -> list[str]:
    texts = (request_text(goal, marks, goal in goal_list.parking) for goal in goal_list.goals)
    return [sentence(text)[:-1] for text in texts]


def details(
    goal_list: GoalList, marks: Landmarks, steps: Sequence[Step], budget: int, extra_s: float = 0.0
) -> list[str]:
    """What the title leaves unsaid: every goal, the objects touched, the time and the budget."""
    in_title = len(goal_list.requested) <= _SPELT_OUT
    lines = [
        f"{text}{', to make way' * (goal in goal_list.parking)}."
        for goal, text in zip(goal_list.goals, checklist(goal_list, marks), strict=True)
        if goal in goal_list.parking or not in_title
    ]
    if goal_list.objects:
        lines.append(f"I will touch only {listed([the(name) for name in goal_list.objects])}.")
    seconds = extra_s + sum(step.seconds or _SECONDS.get(step.action, 1.0) for step in steps)
    actions = f"{len(steps)} action{'s' * (len(steps) > 1)}"
    return [*lines, f"{actions}, about {max(seconds, 1):.0f} s; with retries, {budget} at most."]


def achieved(goal_list: GoalList, goals: Sequence[Fixed], marks: Landmarks) -> str:
    """Of these goals, those that are still to be seen."""
    lasting = [
        goal for goal, lasts in zip(goal_list.goals, goal_list.lasting, strict=True) if lasts
    ]
    seen = list(dict.fromkeys([goal for goal in goals if goal in lasting] or goals))
    if len(seen) <= _SPELT_OUT + 1:
        return listed([result_text(goal, marks) for goal in seen])
    if built := tower(seen):
        return f"the tower of {len(built)} stands, with {the(built[-1])} on top"
    return f"{len(set(filter(None, map(object_of, seen))))} objects are where you asked"


def nothing_to_do(goal_list: GoalList, marks: Landmarks) -> str:
    """A request such as "unstack everything" can come to no goal at all."""
    facts = achieved(goal_list, goal_list.goals, marks) or "the table is already as you asked"
    return f"Nothing needs to move: {facts}."


def shortfall(
    achieved: str, unmet: Sequence[Fixed], reasons: Sequence[str], marks: Landmarks
) -> str:
    facts = list(dict.fromkeys(result_text(goal, marks, met=False) for goal in unmet))
    if len(facts) > _SPELT_OUT + 2:
        facts[_SPELT_OUT + 1 :] = [f"{len(facts) - _SPELT_OUT - 1} more goals are not met"]
    if achieved:
        opening = f"Partly done: {achieved}{', but ' * bool(facts)}{listed(facts)}."
    else:
        opening = f"Not done: {listed(facts)}."
    return " ".join([opening, *map(sentence, dict.fromkeys(reasons))])


def request_text(goal: Fixed, marks: Landmarks, parking: bool = False, exact: bool = True) -> str:
    """As an order: "put the red cube on the blue cylinder"."""
    match goal:
        case At() | On():
            return f"{'park' if parking else 'put'} {the(goal.object)} {_where(goal, marks, exact)}"
        case Held():
            return f"pick up {the(goal.object)}"
        case HandAt():
            return f"move the hand to {_point(goal)}"
        case Gripper():
            return f"{'open' if goal.state == 'open' else 'close'} the gripper"
        case Wait():
            return f"wait {goal.seconds:g} s"


def result_text(goal: Fixed, marks: Landmarks, met: bool = True) -> str:
    """As a fact: "the red cube is on the blue cylinder", or that it is not."""
    verb = "is" if met else "is not"
    match goal:
        case At() if not met:
            return f"{the(goal.object)} is not at its spot {_where(goal, marks, exact=False)}"
        case At() | On():
            return f"{the(goal.object)} {verb} {_where(goal, marks, exact=False)}"
        case Held():
            return f"{the(goal.object)} {verb} in the gripper"
        case HandAt():
            return f"the hand {verb} at {_point(goal)}"
        case Gripper():
            return f"the gripper {verb} {goal.state}"
        case Wait():
            return f"the wait {verb} over"


def _where(goal: At | On, marks: Landmarks, exact: bool = True) -> str:
    if isinstance(goal, On):
        return f"on {the(goal.support)}"
    if place := _place(goal, marks):
        return place
    side = side_at(marks.top, (goal.x, goal.y))
    region = "in the middle" if side == "middle" else f"at the {side}"
    words = landmark(goal, marks) or _place(goal, marks, "by", AT_PLACE_M) or region
    return f"{words} ({goal.x:.2f}, {goal.y:.2f})" if exact else words


def landmark(goal: At, marks: Landmarks) -> str | None:
    return _place(goal, marks) or _beside((goal.x, goal.y), marks)


def _place(goal: At, marks: Landmarks, word: str = "at", within: float = _SAME_M) -> str | None:
    away = {p.name: math.dist((p.x, p.y), (goal.x, goal.y)) for p in marks.places}
    nearest = min(away, key=away.__getitem__, default=None)
    return f"{word} {the(nearest)}" if nearest and away[nearest] < within else None


def _beside(spot: Spot, marks: Landmarks) -> str | None:
    for item in sorted(marks.staying, key=lambda item: math.dist(item.spot, spot)):
        ahead, right = spot[0] - item.spot[0], spot[1] - item.spot[1]
        if math.hypot(ahead, right) > item.size + _BESIDE_M:
            break
        if abs(ahead) < _SAME_M < abs(right):
            return f"{'right' if right > 0 else 'left'} of {the(item.name)}"
        if abs(right) < _SAME_M < abs(ahead):
            return f"{'in front of' if ahead > 0 else 'behind'} {the(item.name)}"
    return None


def _point(goal: HandAt) -> str:
    return f"({goal.x:.2f}, {goal.y:.2f}), {100 * goal.z:.0f} cm up"


def tower(goals: Sequence[Fixed]) -> list[str]:
    """From the bottom up, if the goals make one tower and nothing else."""
    names: list[str] = []
    for goal in goals:
        if isinstance(goal, At) and not names:
            names = [goal.object]
        elif isinstance(goal, On) and names[-1:] in ([], [goal.support]):
            names = [*(names or [goal.support]), goal.object]
        else:
            return []
    return names
