"""One action of a task. Each phase is planned, gated, journalled, supervised and measured."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from core.arm.arm import Arm
from core.arm.steps import Failure, FailureKind, Step
from core.dispatch.arm_execution import TrajectoryExecution
from core.dispatch.arm_plan import selector
from core.dispatch.arm_task import Task
from core.dispatch.control_loop import ControlLoop
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending
from core.errors import JournalError
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation, Mandate, Phase
from core.gate.verdict import Level, Verdict
from core.names import the
from core.tabletop.motion_planning import PHASES, MotionPlanner
from core.tabletop.recovery import Advice
from core.tabletop.sequencing import destination
from core.tabletop.verification import failure_of
from core.tabletop.wording import sentence

SETTLING_S = 3.0
_LONGEST_EXECUTION_S = 600.0


@dataclass(frozen=True)
class Outcome:
    status: Literal["ok", "failed", "refused", "stopped"]
    text: str
    moved: bool = False
    failure: FailureKind | None = None
    verdict: Verdict = field(default_factory=Verdict)


class Action:
    def __init__(
        self, arm: Arm, task: Task, dispatcher: Dispatcher, loop: ControlLoop, step: Step, why: str
    ) -> None:
        self._arm, self._task, self._dispatcher, self._loop = arm, task, dispatcher, loop
        self._step, self._why = step, why
        self._began = self._withdrawing = False
        self._verdict = Verdict()

    def run(self, advice: Advice, look: Callable[[], None]) -> Outcome:
        """`look` comes before anything is concluded from the scene."""
        task, step, progress = self._task, self._step, self._task.progress
        state = self._arm.state
        mandate = progress.mandate(step, advice, state, task.actions_left)
        mandate = replace(mandate, limits=task.limits)
        if step.action != "pick":  # a target that a model has rounded is the approved one
            self._step = step = next(filter(step.fulfils, mandate.steps), step)
        failure = self._attempt_on_record(mandate)
        look()
        moved = self._began and step.action != "wait"
        if task.ending:
            return Outcome("stopped", task.ending.text, moved, verdict=self._verdict)
        if not (self._began or (advice.step and step.fulfils(advice.step))):
            # A poor choice by the decider is not a failure of the task.
            return Outcome("refused", f"I can't: {self._verdict.why}.", verdict=self._verdict)
        if self._began:
            progress.began(step, advice, state)
            task.keep_alive()
        failure = progress.review(self._arm.state, step, failure)
        if failure is None:
            return Outcome("ok", f"That worked: {step.text}.", moved, verdict=self._verdict)
        task.note = text = sentence(failure.text) if self._began else f"I can't: {failure.text}."
        status: Literal["failed", "refused"] = "failed" if self._began else "refused"
        return Outcome(status, text, moved, failure.kind, self._verdict)

    def withdraw(self) -> None:
        """A move to end a task, or to look. It is no action, and no goal needs it."""
        task = self._task
        self._withdrawing = True
        self._attempt_on_record(Mandate((), (self._step,), task.actions_left, limits=task.limits))

    def _attempt_on_record(self, mandate: Mandate) -> Failure | None:
        try:
            return self._attempt(mandate)
        except JournalError as error:
            text = f"I can't move without a record of it. {error}"
            self._dispatcher.finish(self._task, Ending("stopped", text))
            return None

    def _attempt(self, mandate: Mandate) -> Failure | None:
        for phase in PHASES[self._step.action]:
            under_way = self._phase(phase, mandate)
            if self._verdict.level == Level.STOP:
                self._settle()
                return self._refused(phase, under_way)
        self._loop.run_until(lambda: self._task.ending is not None, self._step.seconds or 0.0)
        self._settle()
        return failure_of(self._step, self._arm.state)

    def _phase(self, phase: Phase, mandate: Mandate) -> bool:
        """Whether it set off."""
        task, step, state, table = self._task, self._step, self._arm.state, self._task.plan.table
        if task.ending:
            return False
        name = step.object or ""
        planner = MotionPlanner(selector(self._arm, table, state), step, phase, state)
        bound_for = destination(task.progress.goal_list, step, state.scene)
        planned = planner.plan(task.grasps.get(name), bound_for)
        situation = ArmSituation.of(state, (planned.move,), mandate)
        decision = Decision("arm", judge_arm(situation, table), situation)
        execution = TrajectoryExecution(self._arm, table, planned, mandate)
        if not self._authorise(decision, execution):
            return False
        if phase == "grip":
            task.grasps[name] = state.tool_pose
        self._loop.run_until(
            lambda: execution.over or task.ending is not None, _LONGEST_EXECUTION_S
        )
        if execution.objection:
            self._authorise(execution.objection, execution)
        elif not execution.over:
            self._dispatcher.finish(task, Ending("stopped", "The arm did not get to the end."))
        self._loop.run_until(lambda: not self._arm.driver.moving, SETTLING_S)
        return True

    def _authorise(self, decision: Decision, execution: TrajectoryExecution) -> bool:
        self._verdict = verdict = decision.verdict
        start = partial(self._start, execution)
        if self._dispatcher.authorise(self._task, decision, start, needed=not self._withdrawing):
            return True
        if verdict.gist & {("health", Level.STOP), ("state_age", Level.STOP)}:
            ending = Ending("stopped", f"I stopped: {verdict.why}.", verdict.reasons[0].rule)
            self._dispatcher.finish(self._task, ending)
        return False

    def _start(self, execution: TrajectoryExecution) -> None:
        task = self._task
        if self._withdrawing:
            task.action, task.why = "Move the hand clear.", self._why
        elif not self._began:
            task.actions += 1
            task.action, task.why = sentence(self._step.text), self._why
        self._began = True
        task.follow(execution)

    def _settle(self) -> None:
        self._loop.run_until(lambda: self._arm.state.settled, SETTLING_S)

    def _refused(self, phase: Phase, under_way: bool) -> Failure:
        name, why = self._step.object, self._verdict.why
        if phase in ("lift", "carry") and self._arm.state.scene.held != name:
            return Failure("slipped", name, f"{the(name or '')} slipped from the gripper")
        if phase == "release":
            return Failure("misplaced", name, why)
        scene = self._arm.state.scene
        if phase == "reach" and not under_way and name and name in scene and scene[name].fallen:
            why = f"{the(name)} has fallen over where I cannot reach a grasp that would stand it up"
        return Failure("disturbed" if under_way else "unreachable", name, why)
