"""An approved task, from the person's yes until it is measured and closed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from core.arm.arm import Arm
from core.arm.scene import Scene, SceneObject
from core.arm.state import ArmState
from core.dispatch.arm_execution import TrajectoryExecution
from core.dispatch.arm_plan import History, ProposedTask
from core.dispatch.arm_views import GoalView, TaskView
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending
from core.gate.arm_rules import MAX_UNCERTAINTY_M
from core.gate.verdict import Reason
from core.geometry import Floats
from core.names import listed, the
from core.tabletop import wording
from core.tabletop.goals import At, Fixed, On
from core.tabletop.progress import Progress
from core.tabletop.recovery import Recovery
from core.tick import TICK_S

IDLE_S = 60.0
_IDLE = f"no action came for {IDLE_S:g} s"


@dataclass(frozen=True)
class Remainder:
    """The rest of a task that needs a new question."""

    goals: tuple[Fixed, ...]
    history: History


class Task:
    """A `Motion`. It moves the arm only along a trajectory that the dispatcher has authorised."""

    def __init__(
        self, arm: Arm, plan: ProposedTask, limits: tuple[Reason, ...], clock: Callable[[], float]
    ) -> None:
        self.plan, self.limits = plan, limits
        recovery = Recovery(plan.history.replans)
        self.progress = Progress(plan.ik, plan.marks, plan.goal_list, arm.state.scene, recovery)
        self.actions = 0
        self.acting = False
        self.action = self.why = self.note = ""
        self.grasps: dict[str, Floats] = {}  # the tool's pose when each object was last gripped
        self.slipping = False  # when it was last watched, the load was still creeping in the grip
        self.ending: Ending | None = None
        self.remainder: Remainder | None = None
        self._arm, self._clock = arm, clock
        self._execution: TrajectoryExecution | None = None
        self._last_state: ArmState | None = None
        self._left_holding: str | None = None
        self.keep_alive()

    @property
    def actions_left(self) -> int:
        return self.plan.budget - self.actions

    def judge(self) -> Decision | None:
        return self._execution.judge() if self._execution else None

    def advance(self, decision: Decision | None) -> Ending | None:
        if self._execution:
            self._execution.advance()
        self._idle_s += TICK_S
        return None if self.acting else self.expiry()

    def ended(self, ending: Ending) -> None:
        self._execution, self._last_state, self.ending = None, self._arm.state, ending
        self._left_holding = self._last_state.scene.held

    def later_loss(self) -> str | None:
        """Once, if what the task left in the gripper has gone from it."""
        name = self._left_holding
        if name is None or (state := self._arm.state).scene.held == name:
            return None
        self._left_holding, self._last_state = None, state
        self.note = f"I am no longer holding {the(name)}."
        return self.note

    def follow(self, execution: TrajectoryExecution) -> None:
        self._execution = execution

    def keep_alive(self) -> None:
        self._idle_s, self._acted_at = 0.0, self._clock()

    def expiry(self) -> Ending | None:
        """By either clock, as simulated time may stand still or race."""
        idle_s = max(self._idle_s, self._clock() - self._acted_at)
        return self.measured(_IDLE) if idle_s > IDLE_S else None

    def mislaid(self, scene: Scene) -> list[str]:
        """What the goals need that is missing, or whose place is a guess."""
        vague = [i.name for i in self._involved(scene) if i.uncertainty > MAX_UNCERTAINTY_M]
        return [*self.progress.goal_list.missing_from(scene), *vague]

    def unseen(self, scene: Scene) -> list[str]:
        """What the goals need that is only remembered."""
        return [item.name for item in self._involved(scene) if item.hidden]

    def _involved(self, scene: Scene) -> list[SceneObject]:
        goals = self.progress.goal_list.active.values()
        names = {goal.object for goal in goals if isinstance(goal, At | On)}
        names |= {goal.support for goal in goals if isinstance(goal, On)}
        return [item for item in scene.items if item.name in names]

    def measured(self, *why: str) -> Ending:
        """How the task would end now. Nothing is done that is still moving, or out of sight."""
        state, goal_list, marks = self._arm.state, self.progress.goal_list, self.plan.marks
        if state.faults:
            return Ending("stopped", f"I stopped: {state.faults[0]}.", "health")
        met = [goal for index, goal in goal_list.requested.items() if goal_list.met(index, state)]
        unmet = [
            goal for index, goal in goal_list.requested.items() if not goal_list.met(index, state)
        ]
        shortfalls = self.shortfalls
        if unmet:
            shortfalls += (*self.progress.setbacks, *why)
        elif self.slipping:
            shortfalls += ("it is slipping out of the gripper",)
        elif unseen := self.unseen(state.scene):
            shortfalls += (f"I cannot see {listed([the(name) for name in unseen])} to check",)
        elif not state.settled:
            shortfalls += ("things are still moving",)
        achieved = wording.achieved(goal_list, met, marks)
        if not (unmet or shortfalls):
            return Ending("done", f"Done: {achieved}.")
        text = wording.shortfall(achieved, unmet, shortfalls, marks)
        return Ending("partial" if met else "failed", text)

    @property
    def shortfalls(self) -> tuple[str, ...]:
        return (*self.plan.history.shortfalls, *self.plan.left_out)

    def keep_remainder(self) -> Remainder:
        goal_list, history = self.progress.goal_list, self.plan.history
        rest = tuple(
            goal for index, goal in goal_list.active.items() if index in goal_list.requested
        )
        shortfalls = (*self.shortfalls, *self.progress.setbacks)
        self.remainder = Remainder(
            rest, History(history.began_with, self.progress.recovery.replans, shortfalls)
        )
        return self.remainder

    @property
    def view(self) -> TaskView:
        state, goal_list = self._last_state or self._arm.state, self.progress.goal_list
        current = goal_list.current(state)

        def standing(index: int) -> Literal["waiting", "current", "done", "failed"]:
            if goal_list.met(index, state) and (self.ending or current is None or index < current):
                return "done"
            if self.ending or goal_list.abandoned(goal_list.goals[index]):
                return "failed"
            return "current" if index == current else "waiting"

        texts = wording.checklist(goal_list, self.plan.marks)
        goals = tuple(GoalView(text, standing(index)) for index, text in enumerate(texts))
        latest = self.action, self.why, self.note
        return TaskView(
            self.plan.title, goals, *latest, self.actions, self.plan.budget, self.ending
        )
