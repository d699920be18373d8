"""Trajectory execution: one move, gated on fresh state and paced to what the gate grants."""

import numpy as np

from core.arm.arm import Arm
from core.dispatch.journal import Decision
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation, Mandate, Move
from core.gate.verdict import Level, Verdict
from core.geometry import path_lengths
from core.site import Table
from core.tabletop.motion_planning import PlannedMove
from core.tick import TICK_S

# What the table can cause, and a retry can mend. A STOP by any other rule ends the task.
_RECOVERABLE = {"reach", "collision", "grasp", "stability"}
_TICKS_PER_VERDICT = 2
_BRAKING_TICKS = 12


class TrajectoryExecution:
    def __init__(self, arm: Arm, table: Table, planned: PlannedMove, mandate: Mandate) -> None:
        self.over = False
        self.objection: Decision | None = None  # the STOP that cut it short, but not the task
        self._arm, self._table, self._planned, self._mandate = arm, table, planned, mandate
        travelled = path_lengths(arm.model.tool_points(planned.move.joints))
        self._speeds = np.diff(travelled, prepend=0.0) / TICK_S
        self._row = self._ticks = 0
        self._pace = 0.0

    def judge(self) -> Decision | None:
        """The arm as measured, then all the way that is left."""
        self._ticks += 1
        if self.over or (self._ticks - 1) % _TICKS_PER_VERDICT:
            return None
        state, plan = self._arm.state, self._planned.move
        joints = np.vstack([state.joints, plan.joints[self._row + 1 :]])
        openings = np.append(state.opening, plan.openings[self._row + 1 :])
        move = Move(plan.step, plan.phase, state.scene, joints, openings)
        situation = ArmSituation.of(state, (move,), self._mandate)
        decision = Decision("arm", judge_arm(situation, self._table), situation)
        stops = {reason.rule for reason in decision.verdict.reasons if reason.level == Level.STOP}
        if stops and stops <= _RECOVERABLE:
            self.objection, self.over = decision, True
            return None
        self._pace = self._granted(decision.verdict)
        return decision

    def advance(self) -> None:
        if not self.over:
            self._row = int(self._arm.driver.follow(self._planned.trajectory, self._pace))
            self.over = self._row == len(self._speeds) - 1

    def _granted(self, verdict: Verdict) -> float:
        """The share of the planned speed that keeps the tool within every limit just ahead."""
        pace, ahead = 1.0, self._speeds[self._row : self._row + _BRAKING_TICKS]
        for reason in verdict.reasons:
            if reason.speed is None:
                continue
            for first, last in reason.spans or ((0, len(ahead)),):
                fastest = ahead[first : last + 1].max(initial=1e-9)
                pace = min(pace, reason.speed / fastest)
        return pace
