"""Turns requests into tasks for the dispatcher, and carries out the actions of an approved one."""

import math
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial

from core.arm.arm import Arm
from core.arm.scene import Scene
from core.arm.state import ArmState
from core.arm.steps import Step
from core.dispatch.arm_action import SETTLING_S, Action, Outcome
from core.dispatch.arm_plan import History, ProposedTask, selector
from core.dispatch.arm_task import Task
from core.dispatch.arm_views import TaskView
from core.dispatch.control_loop import ControlLoop
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.results import Caller, Offer
from core.errors import InputError
from core.gate.verdict import Reason, Verdict
from core.names import the
from core.site import Site, Table, TableObject
from core.tabletop.goals import At, Goal, On
from core.tabletop.layouts import layouts
from core.tabletop.progress import REPLAN
from core.tabletop.recovery import Advice
from core.tabletop.resolve import Memory, resolve
from core.tabletop.resolved_goals import ResolvedGoals, whereabouts
from core.tabletop.verification import slip_m
from core.tabletop.wording import clause, sentence

_STANDING_S = 0.3  # beyond settling, before anything counts as done
_FIRM_M, _GRIP_WATCH_S = 0.0001, 0.5  # a load that creeps further in that time is on its way out
_GRIP_WATCHES = 6
_SAME_VIEW_M = 0.02


class _NothingToDoError(Exception):
    """Every goal holds already, so there is nothing to ask."""


@dataclass(frozen=True)
class Report:
    """A task after a call."""

    task: Task
    outcome: Outcome
    advice: Advice | None  # None once the task has ended


class ArmOperator:
    def __init__(self, arm: Arm, site: Site, dispatcher: Dispatcher, loop: ControlLoop) -> None:
        self.arm = arm
        self.table = site.table or Table()  # the site's places and zones, with the chosen layout
        self._site, self._dispatcher, self._loop = site, dispatcher, loop
        self._task: Task | None = None  # the open one, or the last that the decider took up
        self._origins: dict[str, At | On] = {}
        self._last_moved: tuple[str, ...] = ()
        self._working = threading.Lock()
        loop.add_step(self._report_loss)

    @property
    def state(self) -> ArmState:
        return self.arm.state

    @property
    def task_open(self) -> bool:
        running = self._dispatcher.snapshot.running
        return running is not None and running.robot == "arm"

    @property
    def awaits_first_action(self) -> bool:
        return self._task is not None and not (self._task.actions or self._task.acting)

    @property
    def view(self) -> TaskView | None:
        """The open task, or the last one."""
        task = self._task
        return task.view if task and (task.ending or self.task_open) else None

    @property
    def layouts(self) -> dict[str, Table]:
        return layouts(self._site.table or Table(), self._site.arrangements)

    def arrangement(self) -> tuple[TableObject, ...]:
        if self.state.scene.held:
            raise InputError("The gripper is holding something. Put it down first.")
        return self.state.scene.arrangement()

    def site_changed(self, site: Site) -> None:
        """Called while the dispatcher is `editing`."""
        before, table = self._site.table or Table(), site.table or Table()
        self._site = site
        self.table = replace(table, objects=self.table.objects)
        if table.objects != before.objects:
            self._lay_out(table.objects)

    def reset(self, layout: Table | None = None) -> None:
        """Start afresh with these objects. Places and zones stay the site's."""
        if self.task_open:
            self._dispatcher.stop("a reset of the table")
        with self._dispatcher.editing():
            self._lay_out((layout or self.table).objects)
        if self.table.camera:
            self._loop.run_until(lambda: self.state.settled, SETTLING_S)

    def propose(self, goals: Sequence[Goal], caller: Caller) -> tuple[Offer, ProposedTask | None]:
        """There is no plan when busy, and no token either for one that is already done."""
        plans: list[ProposedTask] = []

        def make_plan() -> ProposedTask:
            plans.append(self.plan(goals))
            if plans[0].already_done:
                raise _NothingToDoError
            return plans[0]

        try:
            return self._dispatcher.propose(make_plan, caller), next(iter(plans), None)
        except _NothingToDoError:
            return Offer(Verdict()), plans[0]

    def act(self, key: str, step: Step, why: str) -> Report:
        """Blocks until the action has ended."""
        with self._working_on(key) as task:
            advice = self._advice(task)
            if step == REPLAN:
                outcome = self._replan(task, advice)
            else:
                step = self._completed(step, task, advice)
                action = Action(self.arm, task, self._dispatcher, self._loop, step, why)
                outcome = action.run(advice, partial(self._look_for_mislaid, task))
            if task.actions_left <= 0:
                self._stand(task)
                self._close(task, "the approved number of actions is spent")
            return Report(task, outcome, None if task.ending else self._advice(task))

    def finish(self, key: str, give_up: bool) -> Report:
        """Measure every goal. The task ends if there is nothing more to do, or on request."""
        with self._working_on(key) as task:
            advice = self._advice(task)
            if not give_up and advice.step is None:
                self._withdraw(task)
            if give_up or advice.step is None:
                self._stand(task)
                advice = self._advice(task)
            if advice.step is None:
                self._close(task, *([] if task.progress.setbacks else [clause(advice.why)]))
            elif give_up:
                self._close(task, "the task was given up")
            text = task.ending.text if task.ending else "Not every goal holds yet."
            return Report(task, Outcome("ok", text), None if task.ending else advice)

    def plan(self, goals: Sequence[Goal]) -> ProposedTask:
        self._loop.run_until(lambda: self.state.settled, SETTLING_S)
        table, state = self.table, self.state
        remainder = self._task.remainder if self._task else None
        carries_on = remainder is not None and remainder.goals == tuple(goals)
        history = remainder.history if remainder and carries_on else History(state.scene)
        ik = selector(self.arm, table, state)
        resolved = ResolvedGoals(state.scene, state.tool, ik, table.places)
        memory = Memory(table.objects, self._site.arrangements, self._origins, self._last_moved)
        return ProposedTask(self.arm, table, resolve(resolved, goals, memory), history, self._open)

    def _open(self, plan: ProposedTask, limits: tuple[Reason, ...]) -> Task:
        self._task = Task(self.arm, plan, limits, self._dispatcher.clock)
        return self._task

    @contextmanager
    def _working_on(self, key: str) -> Iterator[Task]:
        task = self._dispatcher.motion(key)
        if not isinstance(task, Task):
            raise InputError("No task is open with that key. Propose again.")
        if not self._working.acquire(blocking=False):
            raise InputError("An action is under way. Wait for its result.")
        try:
            if expiry := task.expiry():
                self._dispatcher.finish(task, expiry)
                raise InputError(f"That task has ended. {expiry.text}")
            task.acting = True
            yield task
        finally:
            task.acting = False
            self._remember(task)
            self._working.release()

    def _advice(self, task: Task) -> Advice:
        self._loop.run_until(lambda: self.state.settled, SETTLING_S)
        self._look_for_mislaid(task)
        state = self.state
        if failure := task.progress.review(state):
            task.note = sentence(failure.text)
        return task.progress.advice(state)

    def _completed(self, step: Step, task: Task, advice: Advice) -> Step:
        """With the scene's own names. A place may leave out the object, and the advised target."""
        # What has been taken away since the task began is for the gate to answer.
        known = Scene((*self.state.scene.items, *task.plan.history.began_with.items))
        name, on = (written and known.find(written).name for written in (step.object, step.on))
        if step.action != "place":
            return replace(step, object=name)
        advised = advice.step if advice.step and advice.step.action == "place" else step
        target = advised if on is None and step.x is None else replace(step, on=on)
        name = name or self.state.scene.held
        if name is None or (target.on is None and target.x is None):
            raise InputError("A place needs an object in the gripper, and `on` or `x` and `y`.")
        return replace(target, object=name)

    def _replan(self, task: Task, advice: Advice) -> Outcome:
        if advice.step != REPLAN:
            return Outcome("refused", "Recovery does not call for a new plan.")
        if task.progress.replan(self.state):
            return Outcome("ok", "I planned again. The objects and targets are the same.")
        task.keep_remainder()
        self._close(task, "I have to move something else, and must ask for that")
        return Outcome("ok", "The new plan moves other objects, so the person must be asked.")

    def _withdraw(self, task: Task) -> None:
        step = task.plan.withdrawal
        if step and task.actions and not self.state.scene.held:
            Action(self.arm, task, self._dispatcher, self._loop, step, "").withdraw()
            self._look(task, task.plan.lookouts[1:], task.unseen)

    def _look_for_mislaid(self, task: Task) -> None:
        self._look(task, task.plan.lookouts[:1], task.mislaid)

    def _look(
        self, task: Task, lookouts: Sequence[Step], wanted: Callable[[Scene], list[str]]
    ) -> None:
        """The arm may be what hides them."""
        for step in lookouts:
            there = math.dist(self.state.tool, (step.x or 0, step.y or 0, step.z or 0))
            if (names := wanted(self.state.scene)) and there > _SAME_VIEW_M and not task.ending:
                why = f"To look for {the(names[0])}."
                Action(self.arm, task, self._dispatcher, self._loop, step, why).withdraw()

    def _stand(self, task: Task) -> None:
        self._loop.run_until(lambda: task.ending is not None, _STANDING_S)
        task.slipping = all(self._load_creeps(task) for _ in range(_GRIP_WATCHES))
        self._loop.run_until(lambda: self.state.settled, SETTLING_S)

    def _load_creeps(self, task: Task) -> bool:
        """A grip can give way too slowly to count as motion, so it is watched for a while."""
        before = self.state
        if before.scene.held:
            self._loop.run_until(lambda: task.ending is not None, _GRIP_WATCH_S)
        return slip_m(before, self.state) > _FIRM_M

    def _report_loss(self, _: float) -> None:
        """Between tasks nothing else looks at the gripper."""
        task = self._task
        if task and (loss := task.later_loss()):
            self._dispatcher.announce(loss)

    def _close(self, task: Task, *why: str) -> None:
        self._dispatcher.finish(task, task.measured(*why))

    def _remember(self, task: Task) -> None:
        """Where "back" is, for what this task has taken hold of."""
        if task is not self._task:
            return  # the table was reset meanwhile
        then = task.plan.history.began_with
        moved = [name for name in (*task.grasps, then.held) if name and name in then]
        self._origins |= {name: whereabouts(then, name) for name in moved if name != then.held}
        if moved and task.actions:
            self._last_moved = tuple(sorted(set(moved), key=lambda n: (then[n].bottom, n)))

    def _lay_out(self, objects: tuple[TableObject, ...]) -> None:
        table = replace(self.table, objects=objects)
        self._task = None  # first, or the emptied gripper would be reported as a loss
        self.arm.physics.reset(table)
        self.arm.perception.forget()
        self.table, self._origins, self._last_moved = table, {}, ()
