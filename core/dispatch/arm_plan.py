"""A proposed task: its fixed goals, what the gate makes of them, and the question."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arm.arm import Arm
from core.arm.scene import Scene
from core.arm.state import ArmState
from core.arm.steps import Step
from core.dispatch.arm_views import Ghosts
from core.dispatch.journal import Decision
from core.dispatch.plan import Motion, Prompt
from core.errors import InputError
from core.gate.arm_gate import judge_arm
from core.gate.arm_rules import OBSTACLE_STOP_M
from core.gate.arm_situation import ArmSituation, Mandate, Move
from core.gate.verdict import Reason, Verdict
from core.geometry import path_lengths
from core.site import Table
from core.tabletop import short_wording, wording
from core.tabletop.goal_list import GoalList
from core.tabletop.goals import Fixed, Gripper, HandAt, Held
from core.tabletop.ik_selection import IkSelector, rest_posture
from core.tabletop.recovery import MAX_REPLANS, REPLAN_AFTER
from core.tabletop.rehearsal import Rehearsal
from core.tabletop.task_planning import plan_task

_ATTEMPTS = REPLAN_AFTER * (MAX_REPLANS + 1)
_WITHDRAWAL = "Then the hand moves clear."
_LOOKING = "The hand moves aside whenever I need to look."
# Their limits go with a place, and are found on every path.
_LOCAL_RULES = ("zones", "collision", "obstacle")
_OUTLINE_JITTER_M = 0.005
_LOOK_TURNS = (0.0, 0.9, -0.9)  # about the foot, from where the hand rests


def selector(arm: Arm, table: Table, state: ArmState) -> IkSelector:
    """To the planners, an obstacle with the gate's margin around it is one more zone."""
    margin = OBSTACLE_STOP_M + _OUTLINE_JITTER_M
    grown = (zone for one in state.obstacles for zone in one.grown(margin))
    around = (replace(zone, height=(zone.height or 0.0) + margin) for zone in grown)
    return IkSelector(arm.model, arm.kinematics, (*table.zones, *around))


@dataclass(frozen=True)
class History:
    """What a task takes over from the one whose replan needed a new question."""

    began_with: Scene
    replans: int = 0
    shortfalls: tuple[str, ...] = ()


class ProposedTask:
    def __init__(
        self,
        arm: Arm,
        table: Table,
        goals: Sequence[Fixed],
        history: History,
        open_task: Callable[["ProposedTask", tuple[Reason, ...]], Motion],
    ) -> None:
        self.table, self.history = table, history
        self._state = state = arm.state
        self.ik = selector(arm, table, state)
        self._arm, self._open_task = arm, open_task
        rehearsed = Rehearsal(state.scene, self.ik, arm.physics.stands).of(goals)
        self.left_out = rehearsed.left_out
        self._task_plan = plan_task(self.ik, table.places, GoalList(rehearsed.goals), state)
        self.goal_list = self._task_plan.goal_list
        others = state.scene.without(self.goal_list.objects)
        staying = [item for item in others.items if others.on_table(item.name)]
        self.marks = wording.Landmarks(arm.model.table_top, table.places, staying)
        self.title = wording.title(self.goal_list, self.marks)
        # Room for every failure that recovery allows, and for building everything once more.
        spare = 2 * _ATTEMPTS if self.goal_list.objects else 1
        self.budget = 2 * len(self._task_plan.moves) + spare
        # Where the hand hides nothing, unless the person has said what it is to do.
        handles = bool(self.goal_list.objects)
        told = any(isinstance(goal, HandAt | Held | Gripper) for goal in goals)
        self.withdrawal = self._to_rest() if handles and not told else None
        self.lookouts = tuple(map(self._to_rest, _LOOK_TURNS)) if handles and table.camera else ()

    @property
    def already_done(self) -> bool:
        return not (self._task_plan.moves or self.left_out)

    def judge(self) -> Decision:
        state, moves = self._arm.state, self._task_plan.moves
        situation = ArmSituation.of(state, moves)
        if not moves:
            situation = replace(situation, collapse="; ".join(self.left_out))
        elif state is not self._state:
            situation = self._as_things_stand(state)
        return Decision("arm", judge_arm(situation, self.table), situation)

    def prompt(self, decision: Decision) -> Prompt:
        steps, verdict = [move.step for move in self._task_plan.moves], decision.verdict
        details = [
            *(wording.sentence(f"not all of it will work: {why}") for why in self.left_out),
            *wording.details(
                self.goal_list, self.marks, steps, self.budget, self._crawl_s(verdict)
            ),
            *([_LOOKING] if self.lookouts else []),
            *([_WITHDRAWAL] if self.withdrawal else []),
            *map(_in_words, verdict.reasons),
        ]
        return Prompt(
            "arm",
            self._arm.driver.real,
            f"{self.title}?",
            tuple(details),
            self._ghosts(),
            short=short_wording.task(self.goal_list, self.marks, self._state),
            cautions=tuple(short_wording.cautions(self.goal_list, self.left_out, verdict)),
        )

    def motion(self, shown: Decision) -> Motion:
        return self._open_task(self, _task_limits(shown.verdict))

    def _to_rest(self, turn: float = 0.0) -> Step:
        model = self._arm.model
        joints = rest_posture(model, self._task_plan.end.scene, self.ik.zones)
        joints[0] += turn
        x, y, z = model.tool_pose(joints)[:3, 3].round(3).tolist()
        return Step("move", x=x, y=y, z=z)

    def _crawl_s(self, verdict: Verdict) -> float:
        """The time that the way from step to step takes, under a limit on the whole task."""
        speed = Verdict(_task_limits(verdict)).speed
        joints = np.vstack([self._state.joints, *(move.joints for move in self._task_plan.moves)])
        return (
            float(path_lengths(self._arm.model.tool_points(joints))[-1]) / speed if speed else 0.0
        )

    def _as_things_stand(self, state: ArmState) -> ArmSituation:
        """The same goals on a table that may have changed, held to the objects that were shown."""
        if gone := self.goal_list.missing_from(state.scene):
            move = Move(
                Step("pick", gone[0]), "reach", state.scene, state.model.no_path, np.empty(0)
            )
            return ArmSituation.of(state, (move,))
        try:
            moves = plan_task(self.ik, self.table.places, self.goal_list, state).moves
        except InputError as error:
            return ArmSituation.of(state, (), collapse=wording.clause(str(error)))
        mandate = Mandate(self.goal_list.objects, tuple(move.step for move in moves), self.budget)
        return ArmSituation.of(state, moves, mandate)

    def _ghosts(self) -> Ghosts:
        end = self._task_plan.end
        moved = {move.step.object for move in self._task_plan.moves}
        items = tuple(item for item in end.scene.items if item.name in moved)
        hand_moves = any(isinstance(goal, HandAt) for goal in self.goal_list.goals)
        return Ghosts(items, end.tool if hand_moves else None)


def _task_limits(shown: Verdict) -> tuple[Reason, ...]:
    """A proposal has only the ends of the steps, so its spans say nothing of the paths between."""
    limits = (reason for reason in shown.reasons if reason.speed is not None)
    return tuple(replace(r, spans=()) for r in limits if not (r.rule in _LOCAL_RULES and r.spans))


def _in_words(reason: Reason) -> str:
    slowly = "" if reason.speed is None else f"slowly, at {reason.speed:g} m/s: "
    return wording.sentence(slowly + reason.text)
