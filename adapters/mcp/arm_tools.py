"""The arm's tools, and its part of the status and the scene."""

from typing import Annotated, Any, Self

from pydantic import Field, model_validator

from adapters.mcp.arm_results import (
    ActionResult,
    GoalResult,
    NextStep,
    ObjectResult,
    TaskProposalResult,
    TaskResult,
)
from adapters.mcp.base_tools import Name
from adapters.mcp.results import ArmStatus, proposal_fields, verdict_fields
from adapters.mcp.toolbox import Arguments, Call, Toolbox
from core.arm.robot_model import TableTop
from core.arm.scene import Scene, SceneObject
from core.arm.steps import Action, Step
from core.dispatch.arm_operator import ArmOperator, Report
from core.tabletop import wording
from core.tabletop.goals import MAX_GOALS, MAX_WAIT_S, Goal
from core.tabletop.regions import side_of

Metres = Annotated[float, Field(ge=-100, le=100, strict=True)]

# What each action must be given, and what else it may be.
_TARGETS: dict[Action, tuple[set[str], set[str]]] = {
    "pick": ({"object"}, {"other_grasp"}),
    "place": (set(), {"object", "on", "x", "y"}),
    "move": ({"x", "y", "z"}, set()),
    "wait": ({"seconds"}, set()),
}


class ProposeArguments(Arguments):
    goals: list[Goal] = Field(min_length=1, max_length=MAX_GOALS)


class TaskArguments(Arguments):
    task: str = Field(max_length=200, description="The key that came with the person's yes.")


class FinishArguments(TaskArguments):
    give_up: bool = Field(False, description="End the task even if some goals do not hold.")


class ActionArguments(TaskArguments):
    action: Action
    object: Name | None = Field(None, description="For pick. A place puts down what is held.")
    on: Name | None = Field(None, description="For place: the object to stand it on.")
    x: Metres | None = Field(None, description="For place, with y; for move, with y and z.")
    y: Metres | None = None
    z: Metres | None = None
    seconds: float | None = Field(None, gt=0, le=MAX_WAIT_S, strict=True, description="For wait.")
    other_grasp: bool = Field(False, description="For pick: not as it was gripped last time.")
    why: str = Field("", max_length=2000, description="Your reason, which the person sees.")

    @property
    def step(self) -> Step:
        return Step(**self.model_dump(exclude={"task", "why"}))

    @model_validator(mode="after")
    def _fitting_target(self) -> Self:
        given = set(_arguments_of(self.step)) - {"action"}
        needed, optional = _TARGETS.get(self.action, (set(), set()))
        if missing := needed - given:
            raise ValueError(f"{self.action} needs {', '.join(sorted(missing))}")
        if extra := given - needed - optional:
            raise ValueError(f"{self.action} does not take {', '.join(sorted(extra))}")
        if ("x" in given) != ("y" in given) or {"x", "on"} <= given:
            raise ValueError("give either on, or x and y")
        return self


def add_arm_tools(toolbox: Toolbox, operator: ArmOperator) -> None:
    @toolbox.add("proposes")
    def propose_task(call: Call, arguments: ProposeArguments) -> TaskProposalResult:
        """Plan a task for the arm and get the safety gate's verdict. Moves nothing.

        State the whole request as goals, in order: where things should end up, not how. Sayso
        fixes the targets, parks what is in the way, and tries towers out first. Left is -y, right
        +y, front +x and back -x. A STOP is final: tell the person its reasons.
        """
        offer, plan = operator.propose(arguments.goals, call.caller)
        fields, done = proposal_fields(offer), plan is not None and plan.already_done
        if plan and done:
            fields["text"] = wording.nothing_to_do(plan.goal_list, plan.marks)
        return TaskProposalResult(
            **fields,
            goals=list(plan.goal_list.goals) if plan else [],
            left_out=list(plan.left_out) if plan else [],
            already_done=done,
        )

    @toolbox.add("acts")
    def arm_action(call: Call, arguments: ActionArguments) -> ActionResult:
        """Take one action of an approved task, and return once it has ended.

        Only the task's own objects and targets are allowed. The result has the scene as it now
        is, and the call that should come next; if that is required, any other is refused.
        """
        report = operator.act(arguments.task, arguments.step, arguments.why)
        outcome = report.outcome
        return ActionResult(
            **_task_fields(operator, report, arguments.task),
            status=outcome.status,
            failure=outcome.failure,
            reasons=verdict_fields(outcome.verdict)["reasons"],
            moved=outcome.moved,
        )

    @toolbox.add("acts")
    def finish_task(call: Call, arguments: FinishArguments) -> TaskResult:
        """Measure each goal once the table has settled, and end the task if all hold.

        Otherwise it stays open and the result names the next call, unless you give up.
        """
        report = operator.finish(arguments.task, arguments.give_up)
        return TaskResult(**_task_fields(operator, report, arguments.task))


def arm_status(operator: ArmOperator) -> ArmStatus:
    state = operator.state
    x, y, z = map(_rounded, state.tool)
    return ArmStatus(
        model=operator.arm.model.name,
        x=x,
        y=y,
        z=z,
        moving=operator.arm.driver.moving,
        holding=state.scene.held,
        opening=_rounded(state.opening),
        task_open=operator.task_open,
        trouble=next(iter(state.faults), None),
    )


def scene_objects(operator: ArmOperator) -> list[ObjectResult]:
    scene = operator.state.scene
    return [_object(item, scene, operator.arm.model.table_top) for item in scene.items]


def _object(item: SceneObject, scene: Scene, top: TableTop) -> ObjectResult:
    x, y, z = map(_rounded, item.position)
    under = scene.support_of(item.name)
    loose = "gripper" if item.name == scene.held else "table" if scene.on_table(item.name) else None
    return ObjectResult(
        name=item.name,
        shape=item.shape,
        color=item.color,
        size=item.size,
        x=x,
        y=y,
        z=z,
        yaw=round(item.yaw, 2) + 0.0,
        upright=item.upright,
        side=side_of(top, item),
        support=under.name if under else loose,
    )


def _task_fields(operator: ArmOperator, report: Report, key: str) -> dict[str, Any]:
    task, state = report.task, operator.state
    goal_list = task.progress.goal_list
    texts = wording.checklist(goal_list, task.plan.marks)
    return {
        "text": report.outcome.text,
        "outcome": task.ending.outcome if task.ending else None,
        "goals": [
            GoalResult(goal=goal, text=texts[index], holds=goal_list.met(index, state))
            for index, goal in enumerate(goal_list.goals)
        ],
        "objects": scene_objects(operator),
        "holding": state.scene.held,
        "actions_left": task.actions_left,
        "next": _next(report, key),
    }


def _next(report: Report, key: str) -> NextStep | None:
    advice, remainder = report.advice, report.task.remainder
    if remainder:
        goals = [goal.model_dump(mode="json") for goal in remainder.goals]
        why = "The rest needs objects that were not approved."
        return NextStep(tool="propose_task", arguments={"goals": goals}, required=True, why=why)
    if advice is None:
        return None
    if advice.step is None:
        return NextStep(tool="finish_task", arguments={"task": key}, required=False, why=advice.why)
    arguments = {"task": key, **_arguments_of(advice.step), "why": advice.why}
    return NextStep(
        tool="arm_action", arguments=arguments, required=advice.required, why=advice.why
    )


def _arguments_of(step: Step) -> dict[str, Any]:
    return {
        key: value for key, value in vars(step).items() if value is not None and value is not False
    }


def _rounded(metres: float) -> float:
    return round(metres, 4) + 0.0
