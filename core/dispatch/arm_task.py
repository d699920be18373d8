"""An approved task, from the person's yes until it is measured and closed."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from core.arm.driver import Arm, ArmState
from core.dispatch.arm_plan import History, TaskPlan
from core.dispatch.arm_stroke import Stroke
from core.dispatch.arm_views import GoalView, TaskView
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending
from core.gate.verdict import Reason
from core.geometry import Floats
from core.names import the
from core.tabletop import wording
from core.tabletop.goals import Fixed
from core.tabletop.progress import Progress
from core.tabletop.recovery import Recovery
from core.tick import TICK_S

IDLE_S = 60.0
_IDLE = f"no action came for {IDLE_S:g} s"


@dataclass(frozen=True)
class Handover:
    """The rest of a task that needs a new question."""

    goals: tuple[Fixed, ...]
    history: History


class Task:
    """A `Motion`. It moves the arm only along a stroke that the dispatcher has authorised."""

    def __init__(
        self, arm: Arm, plan: TaskPlan, limits: tuple[Reason, ...], clock: Callable[[], float]
    ) -> None:
        self.plan, self.limits = plan, limits
        recovery = Recovery(plan.history.replans)
        self.progress = Progress(plan.postures, plan.marks, plan.agenda, arm.state.scene, recovery)
        self.actions = 0
        self.acting = False
        self.action = self.why = self.note = ""
        self.grasps: dict[str, Floats] = {}  # the tool's pose when each object was last gripped
        self.slipping = False  # when it was last watched, the load was still creeping in the grip
        self.ending: Ending | None = None
        self.handover: Handover | None = None
        self._arm, self._clock = arm, clock
        self._stroke: Stroke | None = None
        self._last_state: ArmState | None = None
        self._left_holding: str | None = None
        self.keep_alive()

    @property
    def actions_left(self) -> int:
        return self.plan.budget - self.actions

    def judge(self) -> Decision | None:
        return self._stroke.judge() if self._stroke else None

    def advance(self, decision: Decision | None) -> Ending | None:
        if self._stroke:
            self._stroke.advance()
        self._idle_s += TICK_S
        return None if self.acting else self.expiry()

    def ended(self, ending: Ending) -> None:
        self._stroke, self._last_state, self.ending = None, self._arm.state, ending
        self._left_holding = self._last_state.scene.held

    def later_loss(self) -> str | None:
        """Once, if what the task left in the gripper has gone from it."""
        name, state = self._left_holding, self._arm.state
        if name is None or state.scene.held == name:
            return None
        self._left_holding, self._last_state = None, state
        self.note = f"I am no longer holding {the(name)}."
        return self.note

    def follow(self, stroke: Stroke) -> None:
        self._stroke = stroke

    def keep_alive(self) -> None:
        self._idle_s, self._acted_at = 0.0, self._clock()

    def expiry(self) -> Ending | None:
        """By either clock, as simulated time may stand still or race."""
        idle_s = max(self._idle_s, self._clock() - self._acted_at)
        return self.measured(_IDLE) if idle_s > IDLE_S else None

    def measured(self, *why: str) -> Ending:
        """How the task would end now. Nothing is done that is still moving."""
        state, agenda, marks = self._arm.state, self.progress.agenda, self.plan.marks
        met = [goal for index, goal in agenda.requested.items() if agenda.met(index, state)]
        unmet = [goal for index, goal in agenda.requested.items() if not agenda.met(index, state)]
        shortfalls = self.shortfalls
        if unmet:
            shortfalls += (*self.progress.setbacks, *why)
        elif self.slipping:
            shortfalls += ("it is slipping out of the gripper",)
        elif not state.settled:
            shortfalls += ("things are still moving",)
        achieved = wording.achieved(agenda, met, marks)
        if not (unmet or shortfalls):
            return Ending("done", f"Done: {achieved}.")
        text = wording.shortfall(achieved, unmet, shortfalls, marks)
        return Ending("partial" if met else "failed", text)

    @property
    def shortfalls(self) -> tuple[str, ...]:
        return (*self.plan.history.shortfalls, *self.plan.left_out)

    def hand_over(self) -> Handover:
        agenda, history = self.progress.agenda, self.plan.history
        rest = tuple(goal for index, goal in agenda.active.items() if index in agenda.requested)
        shortfalls = (*self.shortfalls, *self.progress.setbacks)
        self.handover = Handover(
            rest, History(history.began_with, self.progress.recovery.replans, shortfalls)
        )
        return self.handover

    @property
    def view(self) -> TaskView:
        state, agenda = self._last_state or self._arm.state, self.progress.agenda
        current = agenda.current(state)

        def standing(index: int) -> Literal["waiting", "current", "done", "failed"]:
            if agenda.met(index, state) and (self.ending or current is None or index < current):
                return "done"
            if self.ending or agenda.abandoned(agenda.goals[index]):
                return "failed"
            return "current" if index == current else "waiting"

        texts = wording.checklist(agenda, self.plan.marks)
        goals = tuple(GoalView(text, standing(index)) for index, text in enumerate(texts))
        latest = self.action, self.why, self.note
        return TaskView(
            self.plan.title, goals, *latest, self.actions, self.plan.budget, self.ending
        )
