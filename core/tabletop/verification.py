"""Whether a step that ran to its end did what it was for."""

import math

from core.arm.collision_checking import AttachedObject
from core.arm.scene import Scene
from core.arm.state import ArmState
from core.arm.steps import Failure, Step
from core.names import the
from core.tabletop.goal_list import holds, placed
from core.tabletop.goals import At, Gripper, HandAt, On


def failure_of(step: Step, state: ArmState) -> Failure | None:
    match step:
        case Step("pick", str(name)) if state.scene.held != name:
            return Failure("slipped", name, f"{the(name)} slipped from the gripper")
        case Step("place", str(name), on=str(support)):
            return _badly_placed(On(object=name, support=support), state.scene)
        case Step("place", str(name), x=float(x), y=float(y)):
            return _badly_placed(At(object=name, x=x, y=y), state.scene)
        case Step("move", x=float(x), y=float(y), z=float(z)):
            arrived = holds(HandAt(x=x, y=y, z=z), state)
        case Step("open_gripper" | "close_gripper" as action):
            arrived = holds(Gripper(state="open" if action == "open_gripper" else "closed"), state)
        case _:
            return None
    return None if arrived else Failure("misplaced", None, f"I could not {step.text}")


def slip_m(before: ArmState, after: ArmState) -> float:
    """How far the load has moved in the hand. Nought if there was none, or is none now."""
    first, last = before.scene.load, after.scene.load
    if first is None or last is None:
        return 0.0
    then = AttachedObject.of(first, before.tool_pose).in_tool
    now = AttachedObject.of(last, after.tool_pose).in_tool
    return math.dist(then[:3, 3], now[:3, 3])


def _badly_placed(goal: At | On, scene: Scene) -> Failure | None:
    name = goal.object
    if placed(goal, scene):
        return None
    fell = isinstance(goal, On) and name in scene and scene.support_of(name) is None
    if fell or (name in scene and not scene[name].upright):
        return Failure("toppled", name, f"{the(name)} fell")
    return Failure("misplaced", name, f"{the(name)} did not end up where it should")
