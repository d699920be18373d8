"""A task's fixed goals: whether each holds, and how far along the list the task has got.

A goal is lasting if it must still hold at the end. One that a later goal undoes, such as the
first half of "move it left, then back", only has to hold when its turn comes.
"""

import math
from dataclasses import dataclass, replace
from functools import cached_property

from core.arm.scene import Scene
from core.arm.state import ArmState
from core.tabletop.goals import At, Fixed, Gripper, HandAt, Held, On, Wait

AT_TOLERANCE_M = 0.004
ON_TOLERANCE_M = 0.008
HAND_TOLERANCE_M = 0.005


def object_of(goal: Fixed) -> str | None:
    return goal.object if isinstance(goal, At | On | Held) else None


def placed(goal: At | On, scene: Scene) -> bool:
    if goal.object not in scene or not scene[goal.object].upright:
        return False
    item = scene[goal.object]
    if isinstance(goal, At):
        return (
            scene.on_table(item.name) and math.dist(item.spot, (goal.x, goal.y)) <= AT_TOLERANCE_M
        )
    support = scene.support_of(item.name)
    return (
        support is not None
        and support.name == goal.support
        and math.dist(item.spot, support.spot) <= ON_TOLERANCE_M
    )


def holds(goal: Fixed, state: ArmState) -> bool:
    match goal:
        case At() | On():
            return placed(goal, state.scene)
        case Held():
            return state.scene.held == goal.object
        case HandAt():
            return math.dist(state.tool, (goal.x, goal.y, goal.z)) <= HAND_TOLERANCE_M
        case Gripper(state="open"):
            widest = state.model.gripper.max_opening
            return state.opening >= widest - HAND_TOLERANCE_M and state.scene.held is None
        case Gripper():
            return state.opening <= HAND_TOLERANCE_M or state.scene.held is not None
        case Wait():
            return False


def _undoes(later: Fixed, goal: Fixed) -> bool:
    handles = object_of(later) is not None
    match goal:
        case At() | On():
            return object_of(later) == goal.object
        case Held():
            return handles or later == Gripper(state="open")
        case HandAt():
            return handles or isinstance(later, HandAt)
        case _:
            return handles or isinstance(later, Gripper)


@dataclass(frozen=True)
class GoalList:
    goals: tuple[Fixed, ...]
    passed: int = 0  # every goal before this index has held
    parking: frozenset[At] = frozenset()  # the goals that only get something out of the way
    given_up: frozenset[str] = frozenset()  # objects

    @cached_property
    def lasting(self) -> tuple[bool, ...]:
        return tuple(
            not isinstance(goal, Wait)
            and not any(_undoes(later, goal) for later in self.goals[index + 1 :])
            for index, goal in enumerate(self.goals)
        )

    @cached_property
    def active(self) -> dict[int, Fixed]:
        """The goals that still matter, by index."""
        return {
            index: goal
            for index, goal in enumerate(self.goals)
            if (self.lasting[index] or index >= self.passed) and not self.abandoned(goal)
        }

    @cached_property
    def requested(self) -> dict[int, Fixed]:
        """The goals that were asked for, by index."""
        return {index: goal for index, goal in enumerate(self.goals) if goal not in self.parking}

    @cached_property
    def objects(self) -> tuple[str, ...]:
        """Those that the goals move."""
        return tuple(dict.fromkeys(filter(None, map(object_of, self.goals))))

    def missing_from(self, scene: Scene) -> list[str]:
        """What the active goals need that is no longer on the table."""
        supports = [goal.support for goal in self.active.values() if isinstance(goal, On)]
        names = dict.fromkeys([*supports, *filter(None, map(object_of, self.active.values()))])
        return [name for name in names if name not in scene or scene[name].off_table]

    def abandoned(self, goal: Fixed) -> bool:
        return object_of(goal) in self.given_up

    def goal_for(self, name: str) -> Fixed | None:
        """The first active goal for this object."""
        return next((goal for goal in self.active.values() if object_of(goal) == name), None)

    def current(self, state: ArmState) -> int | None:
        return next((i for i, goal in self.active.items() if not holds(goal, state)), None)

    def met(self, index: int, state: ArmState) -> bool:
        goal = self.goals[index]
        if self.lasting[index]:
            return holds(goal, state)
        return index < self.passed and not self.abandoned(goal)

    def advanced(self, state: ArmState) -> "GoalList":
        current = self.current(state)
        passed = max(self.passed, len(self.goals) if current is None else current)
        return self if passed == self.passed else replace(self, passed=passed)

    def after_wait(self) -> "GoalList":
        waited = self.passed < len(self.goals) and isinstance(self.goals[self.passed], Wait)
        return replace(self, passed=self.passed + waited)

    def remaining(self) -> "GoalList":
        """Begun afresh, without the goals that have had their turn and need not last."""
        kept = (g for i, g in enumerate(self.goals) if self.lasting[i] or i >= self.passed)
        return replace(self, goals=tuple(kept), passed=0)

    def with_parking(self, index: int, goal: At) -> "GoalList":
        goals = (*self.goals[:index], goal, *self.goals[index:])
        passed = self.passed + (index < self.passed)
        return replace(self, goals=goals, passed=passed, parking=self.parking | {goal})

    def giving_up(self, name: str) -> "GoalList":
        """Without this object's goals, and without what was to be built on it."""
        goal_list = replace(self, given_up=self.given_up | {name})
        for goal in self.active.values():
            if isinstance(goal, On) and goal.support == name and not goal_list.abandoned(goal):
                goal_list = goal_list.giving_up(goal.object)
        return goal_list
