"""Immutable snapshots for the window."""

from dataclasses import dataclass
from typing import Literal

from core.arm.scene import Point, SceneObject
from core.dispatch.plan import Ending


@dataclass(frozen=True)
class Ghosts:
    """A task's `Prompt.preview`: how the objects that move, and the hand, will end up."""

    items: tuple[SceneObject, ...] = ()
    hand: Point | None = None


@dataclass(frozen=True)
class GoalView:
    text: str
    state: Literal["waiting", "current", "done", "failed"]


@dataclass(frozen=True)
class TaskView:
    """The open task, or the last one."""

    title: str
    goals: tuple[GoalView, ...]
    action: str  # under way, or the last one
    why: str  # the decider's own words: show as plain text
    note: str  # what last went wrong
    actions: int
    budget: int
    ending: Ending | None  # None while the task is open
