"""The typed output of the arm's tools."""

from typing import Any, Literal

from pydantic import BaseModel, Field

from adapters.mcp.results import ProposalResult, ReasonResult
from core.arm.steps import FailureKind
from core.site import Shape
from core.tabletop.goals import Fixed


class ObjectResult(BaseModel):
    name: str
    shape: Shape
    color: str
    size: float
    x: float
    y: float
    z: float
    yaw: float
    upright: bool
    side: str = Field(description="left, right, front, back, middle, a corner, or off the table.")
    support: str | None = Field(description="'table', 'gripper', an object's name, or null.")


class NextStep(BaseModel):
    """The call that code would make next, with all its arguments."""

    tool: Literal["arm_action", "finish_task", "propose_task"]
    arguments: dict[str, Any]
    required: bool = Field(description="Recovery demands it: any other action is refused.")
    why: str


class TaskProposalResult(ProposalResult):
    goals: list[Fixed] = Field(description="Resolved, in order, with those that park things.")
    left_out: list[str] = Field(description="What was asked for but is not offered, and why.")
    already_done: bool = Field(description="Every goal holds already, so there is no token.")


class GoalResult(BaseModel):
    goal: Fixed
    text: str
    holds: bool


class TaskResult(BaseModel):
    text: str
    outcome: Literal["done", "partial", "failed", "stopped"] | None = Field(
        description="How the task ended, as measured. Null while it is open."
    )
    goals: list[GoalResult]
    objects: list[ObjectResult]
    holding: str | None
    actions_left: int
    next: NextStep | None = Field(description="Null once there is nothing more to do.")


class ActionResult(TaskResult):
    status: Literal["ok", "failed", "refused", "stopped"]
    failure: FailureKind | None
    reasons: list[ReasonResult] = Field(description="The gate's, if it refused or stepped in.")
    moved: bool = Field(description="The arm set off, so this counts as an action.")
