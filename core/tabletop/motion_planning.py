"""From a step to the moves that carry it out, each planned on the state just measured."""

import math
from dataclasses import dataclass

import numpy as np

from core.arm.collision_checking import AttachedObject, CollisionChecker
from core.arm.interfaces import Trajectory
from core.arm.scene import Scene, SceneObject
from core.arm.state import ArmState
from core.arm.steps import Action, Step
from core.gate.arm_rules import LIMIT_SPEED, ZONE_NEAR_M
from core.gate.arm_situation import Move, Phase
from core.gate.arm_sweep import Sweep
from core.geometry import Floats
from core.tabletop.grasp_generation import closing_shift, opening_for, sideways
from core.tabletop.ik_selection import IkSelector, IkSolution
from core.tabletop.path_planning import PathPlanner, dense, straight_up
from core.tabletop.time_parameterisation import TOOL_SPEED, parameterise, resampled
from core.tick import TICK_S

PHASES: dict[Action, tuple[Phase, ...]] = {
    "pick": ("reach", "grip", "lift"),
    "place": ("carry", "release"),
    "move": ("travel",),
    "open_gripper": ("fingers",),
    "close_gripper": ("fingers",),
    "wait": ("fingers",),
}
LIFT_M, RETREAT_M = 0.08, 0.06

_CLEAR_M = 0.1
_SQUEEZE_S, _LET_GO_S = 0.2, 0.25
_SLOW_M = ZONE_NEAR_M + 0.01  # slow before the gate would have to ask for it
_ALIGNED_M = 0.003


@dataclass(frozen=True, eq=False)
class PlannedMove:
    move: Move  # what the gate sees
    trajectory: Trajectory  # what the arm follows


def target_of(step: Step, scene: Scene) -> SceneObject | None:
    """The object as a place would leave it. None if it or its support is not there."""
    if step.object is None or step.object not in scene:
        return None
    if step.x is not None and step.y is not None:
        return scene[step.object].standing_at((step.x, step.y))
    if step.on is None or step.on not in scene:
        return None
    return scene[step.object].standing_on(scene[step.on])


def solution_for(
    ik: IkSelector,
    step: Step,
    state: ArmState,
    failed_grasp: Floats | None = None,
    bound_for: SceneObject | None = None,
) -> IkSolution | None:
    """Where the first phase of a pick, place or move ends. A pick looks ahead to `bound_for`."""
    scene, joints = state.scene, np.array(state.joints)
    if step.action == "pick" and step.object is not None and step.object in scene:
        unlike = failed_grasp if step.other_grasp else None
        return ik.to_grasp(Scene(scene.items), scene[step.object], joints, unlike, bound_for)
    if step.action == "place" and (target := target_of(step, scene)):
        load = AttachedObject.of(scene.load, state.tool_pose) if scene.load else None
        return ik.to_release(scene, target, load, joints)
    if step.x is not None and step.y is not None and step.z is not None:
        return ik.to_hover(scene, (step.x, step.y, step.z), joints, state.opening)
    return None


class MotionPlanner:
    """Plans one phase. What cannot be done is planned as well as may be, for the gate to name."""

    def __init__(self, ik: IkSelector, step: Step, phase: Phase, state: ArmState) -> None:
        self._ik, self._step, self._phase, self._state = ik, step, phase, state
        self._model, self._joints = ik.model, np.array(state.joints)
        self._widest = ik.model.gripper.max_opening
        self._wide, self._shift = self._widest, 0.0
        if step.object and step.object in state.scene:
            item = state.scene[step.object]
            self._wide, self._shift = opening_for(ik.model, item), closing_shift(ik.model, item)

    def plan(
        self, failed_grasp: Floats | None = None, bound_for: SceneObject | None = None
    ) -> PlannedMove:
        state = self._state
        opening = state.opening
        match self._phase:
            case "reach" | "carry" | "travel":
                solution = solution_for(self._ik, self._step, state, failed_grasp, bound_for)
                return self._travel(solution) if solution else self._planned(self._model.no_path)
            case "grip":
                touching = max(self._wide - 0.02, 0.0)
                squeeze = np.linspace(touching, 0, _ticks(_SQUEEZE_S))
                closing = self._sliding(opening, touching)
                stepping = self._stepping(self._shift, len(closing))
                return self._fingers(np.append(closing, squeeze), during=stepping)
            case "lift":
                return self._planned(self._rising(self._joints, LIFT_M, opening))
            case "release":
                letting_go = np.linspace(opening, self._wide, _ticks(_LET_GO_S))
                stepping = self._stepping(-self._shift, len(letting_go))
                rising = self._rising(stepping[-1], RETREAT_M, self._wide)
                return self._fingers(letting_go, stepping, rising)
            case "fingers":
                return self._gripper()

    def _gripper(self) -> PlannedMove:
        if self._step.action == "open_gripper":
            return self._fingers(self._sliding(self._state.opening, self._widest))
        if self._step.action == "close_gripper" and self._state.scene.held is None:
            return self._fingers(self._sliding(self._state.opening, 0.0))
        return self._planned(np.tile(self._joints, (2, 1)))

    def _travel(self, solution: IkSolution) -> PlannedMove:
        opening = self._state.opening
        if self._phase != "reach" or self._state.scene.load:
            return self._planned(self._way(self._joints, solution, opening))
        # The fingers are set on the way, unless the way is too short for that.
        sliding = self._sliding(opening, self._wide)
        way = self._way(self._joints, solution, self._wide)
        before = np.tile(self._joints, (max(len(sliding) - len(way) // 3, 1), 1))
        if self._runs_into_something(np.vstack([before, way])[: len(sliding)], sliding):
            # They stand beside or around something, and have to be clear of it first.
            rising = self._rising(self._joints, _CLEAR_M, opening)
            way = self._way(rising[-1], solution, self._wide)
            before = np.vstack([rising, np.tile(rising[-1], (len(sliding), 1))])
            sliding = np.append(np.full(len(rising), opening), sliding)
        joints = np.vstack([before, way])
        return self._planned(joints, np.pad(sliding, (0, len(joints) - len(sliding)), "edge"))

    def _way(self, start: Floats, solution: IkSolution, opening: float) -> Floats:
        scene = self._state.scene
        load = AttachedObject.of(scene.load, self._model.tool_pose(start)) if scene.load else None
        straddled = self._step.object if self._phase == "reach" else None
        checker = CollisionChecker(
            self._model, scene, self._ik.forbidden, load, straddled, _ALIGNED_M
        )
        planner = PathPlanner(self._ik, checker, opening, start, solution.joints)
        paths = planner.paths(descend=self._phase != "travel", berth=_SLOW_M + 0.003)
        return min((self.parameterise(path, opening) for path in paths), key=len)

    def _stepping(self, distance: float, ticks: int) -> Floats:
        """Sideways, as a fixed jaw has to. Where the arm cannot, the jaw pushes the object."""
        pose = self._model.tool_pose(self._joints)
        here, there = (
            self._ik.attain(sideways(pose, d)) if distance else None for d in (0, distance)
        )
        if here is None or there is None:
            return self._joints[None]
        eased = (1 - np.cos(np.linspace(0, math.pi, ticks))) / 2
        stepping: Floats = self._joints + eased[:, None] * (there - here)
        return stepping

    def _rising(self, start: Floats, height: float, opening: float) -> Floats:
        """Straight up, for as far as there is room."""
        column = straight_up(self._ik, start, height)
        while len(column) > 1 and self._runs_into_something(dense(self._model, column), opening):
            column.pop()
        return self.parameterise(np.array(column), opening)

    def _runs_into_something(self, joints: Floats, opening: Floats | float) -> bool:
        gaps = Sweep.of(self._model, self._move(joints, opening), self._ik.forbidden).gaps
        room = np.column_stack([gaps.solids, gaps.zones - 0.007])
        return bool(np.any(room.min(axis=0) < np.minimum(room[0] - 0.001, 0)))

    def parameterise(self, path: Floats, opening: float) -> Floats:
        path = resampled(path)
        gaps = Sweep.of(self._model, self._move(path, opening), self._ik.zones).gaps
        speeds = np.where(gaps.solids.min(axis=1) < 0, LIMIT_SPEED, TOOL_SPEED)
        for zone, near in zip(self._ik.zones, gaps.zones.T, strict=True):
            slow = near < _SLOW_M
            speeds[slow] = np.minimum(speeds[slow], 0.95 * min(zone.max_speed or 1, LIMIT_SPEED))
        return parameterise(self._model, path, speeds)

    def _fingers(
        self, openings: Floats, during: Floats | None = None, then: Floats | None = None
    ) -> PlannedMove:
        during = self._joints[None] if during is None else during
        then = during[-1:] if then is None else then
        joints = np.vstack([during, np.tile(during[-1], (len(openings) - len(during), 1)), then])
        return self._planned(joints, np.append(openings, np.full(len(then), openings[-1])))

    def _sliding(self, start: float, end: float) -> Floats:
        seconds = abs(end - start) / self._model.planning.finger_speed
        return np.linspace(start, end, _ticks(seconds))

    def _planned(self, joints: Floats, openings: Floats | None = None) -> PlannedMove:
        move = self._move(joints, self._state.opening if openings is None else openings)
        return PlannedMove(move, Trajectory(joints, openings))

    def _move(self, joints: Floats, openings: Floats | float) -> Move:
        rows = np.zeros(len(joints)) + openings
        return Move(self._step, self._phase, self._state.scene, joints, rows)


def _ticks(seconds: float) -> int:
    return max(math.ceil(seconds / TICK_S), 2)
