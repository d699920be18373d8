"""Collision-aware IK: the posture in which the arm takes hold of something, or lets it go."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from core.arm.collision_checking import AttachedObject, Clearances, CollisionChecker
from core.arm.interfaces import Kinematics
from core.arm.robot_model import RobotModel, pointing_down
from core.arm.scene import Point, Scene, SceneObject
from core.cancellation import raise_if_cancelled
from core.geometry import Floats
from core.site import Zone
from core.tabletop.grasp_generation import (
    LEANS,
    grasp_poses,
    leaning_grasps,
    opening_for,
    release_poses,
    usual_load,
)

SOLID_MARGIN, ZONE_MARGIN = 0.0025, 0.01  # what plans keep, which is more than the gate demands

_LIMIT_MARGIN = 0.005
_PLUMB = 1e-4
_GRIP_ERROR_M = 0.004  # a load that is only planned never sits in the hand quite so
_SERVO_ERROR = 0.004  # rad, and within the margin from the limits


@dataclass(frozen=True, eq=False)
class IkSolution:
    """A posture, and what it would run into."""

    joints: Floats
    blockers: tuple[SceneObject, ...]  # objects, which could be moved away
    barred: bool  # a zone, the table or the arm's own foot
    zone_gap: float

    @property
    def clear(self) -> bool:
        return not (self.blockers or self.barred)


class IkSelector:
    """Each method gives the best solution that there is, clear or not, and None if out of reach."""

    def __init__(
        self, model: RobotModel, kinematics: Kinematics | None = None, zones: Sequence[Zone] = ()
    ) -> None:
        """Without `kinematics`, only what the closed form reaches is in reach."""
        self.model, self.zones = model, tuple(zones)
        self.forbidden = tuple(zone for zone in zones if zone.forbidden)
        self._solve = kinematics.solve if kinematics else lambda pose, seed: None

    def reach(self, pose: Floats, seed: Floats | None = None) -> Floats | None:
        """The closed form where it is exact and within the limits; otherwise the solver's."""
        raise_if_cancelled()
        upright = self.model.upright_posture(pose)
        off_plane = self.model.planning.off_plane_joints
        in_plane = seed is None or sum(abs(seed[joint]) for joint in off_plane) < 0.02
        plumb = in_plane and math.hypot(*pose[:2, 2]) < _PLUMB
        if plumb and upright is None and not self.model.nearest_posture:
            return None
        if plumb and upright is not None:
            if self.model.within_limits(upright, _LIMIT_MARGIN):
                return upright
            wrist = self.model.joints[-1]
            if not wrist.lower + _LIMIT_MARGIN <= upright[-1] <= wrist.upper - _LIMIT_MARGIN:
                return None  # the same grasp half a turn away is within the limit
        seed = upright if seed is None else seed
        if seed is None and self.model.nearest_posture:
            seed = self.model.nearest_posture(pose)
        return None if seed is None else self._solve(pose, seed)

    def attain(self, pose: Floats, seed: Floats | None = None) -> Floats | None:
        """As `reach`, but in the open, where an arm with few joints may lean to get there."""
        if self.model.nearest_posture is None:
            return self.reach(pose, seed)
        raise_if_cancelled()
        joints = self.model.nearest_posture(pose)
        usable = joints is not None and self.model.within_limits(joints, _LIMIT_MARGIN)
        return joints if usable else None

    def raised(self, joints: Floats, rise: float) -> Floats | None:
        """The same pose, higher. A measured one is never quite plumb, and keeps its error."""
        pose = self.model.tool_pose(joints)
        plumb = pointing_down(pose[:3, 3], math.atan2(pose[1, 0], pose[0, 0]))
        ideal = self.model.upright_posture(plumb)
        pose[2, 3] = plumb[2, 3] = pose[2, 3] + rise
        if ideal is None or np.abs(joints - ideal).max() > _SERVO_ERROR:
            return self.attain(pose, joints)
        above = self.attain(plumb)
        return None if above is None else above + (joints - ideal)

    def to_grasp(
        self,
        scene: Scene,
        item: SceneObject,
        near: Floats | None = None,
        unlike: Floats | None = None,
        target: SceneObject | None = None,
    ) -> IkSolution | None:
        """`unlike` is the tool's pose in a grasp that failed: another is taken if one is clear.

        If the hand has to lean at the `target`, it has to take hold leaning.
        """
        checker = CollisionChecker(self.model, scene, self.forbidden, straddled=item.name)

        def attempt(lean: float) -> IkSolution | None:
            groups = (
                leaning_grasps(self.model, item, lean) if lean else grasp_poses(self.model, item)
            )
            if unlike is not None:
                poses = [pose for group in groups for pose in group]
                groups.insert(0, [p for p in poses if abs(p[:3, 1] @ unlike[:3, 1]) < 0.75])
            return self._best(
                groups, checker, opening_for(self.model, item), near, thorough=not lean
            )

        needed = self.lean_for(target) if target else 0.0
        if needed and (solution := attempt(needed)) and solution.clear:
            return solution
        return _least_lean(attempt)[1]

    def to_release(
        self,
        scene: Scene,
        target: SceneObject,
        load: AttachedObject | None = None,
        near: Floats | None = None,
        thorough: bool = True,
    ) -> IkSolution | None:
        attempt = partial(self._releasing, scene, target, load, near, thorough)
        free_to_lean = thorough and (load is None or target.shape == "sphere")
        return _least_lean(attempt)[1] if free_to_lean else attempt(0.0)

    def lean_for(self, target: SceneObject) -> float:
        """The lean that an object must be gripped with, to be set down there past the zones."""
        if target.shape == "sphere" or not self.forbidden:
            return 0.0
        return _least_lean(partial(self._releasing, Scene(), target, None, None, True))[0]

    def to_hover(
        self, scene: Scene, point: Point, joints: Floats, opening: float
    ) -> IkSolution | None:
        """With the hand turned as it is now, if that is possible."""
        tool = self.model.tool_pose(joints)
        load = AttachedObject.of(scene.load, tool) if scene.load else None
        yaw = math.atan2(tool[1, 0], tool[0, 0])
        turns = ([0.0], [math.pi / 2, -math.pi / 2, math.pi])
        groups = [[pointing_down(point, yaw + turn) for turn in group] for group in turns]
        checker = CollisionChecker(self.model, scene, self.forbidden, load)
        return self._best(groups, checker, opening, joints, solve=self.attain)

    def fits(self, scene: Scene, target: SceneObject, load: AttachedObject | None = None) -> bool:
        """Whether the object could be set down there as things stand."""
        spare = 0.0 if load else _GRIP_ERROR_M
        solution = self.to_release(scene, target, load, thorough=False)
        return solution is not None and solution.clear and solution.zone_gap >= ZONE_MARGIN + spare

    def _releasing(
        self,
        scene: Scene,
        target: SceneObject,
        load: AttachedObject | None,
        near: Floats | None,
        thorough: bool,
        lean: float,
    ) -> IkSolution | None:
        load = load or usual_load(self.model, target, lean)
        checker, poses = (
            CollisionChecker(self.model, scene, self.forbidden, load),
            release_poses(load, target, lean),
        )
        return self._best(
            poses, checker, opening_for(self.model, target), near, thorough and not lean
        )

    def _best(
        self,
        groups: Sequence[Sequence[Floats]],
        checker: CollisionChecker,
        opening: float,
        near: Floats | None,
        thorough: bool = True,
        solve: Callable[[Floats], Floats | None] | None = None,
    ) -> IkSolution | None:
        seen: list[IkSolution] = []
        for group in groups:
            seen += _solutions(list(map(solve or self.reach, group)), checker, opening, near)
            if any(solution.clear for solution in seen):
                break
        if thorough and all(solution.barred for solution in seen):
            seen += _solutions(list(self._swung(groups[0])), checker, opening, near)
        return min(
            seen, key=lambda solution: (solution.barred, len(solution.blockers)), default=None
        )

    def _swung(self, poses: Sequence[Floats]) -> Iterator[Floats | None]:
        """With the elbow out to one side: round a tall zone, or close to the foot."""
        for pose in poses[:4]:
            if (upright := self.model.upright_posture(pose)) is not None:
                for swing in self.model.planning.elbow_swings:
                    yield self._solve(pose, upright + swing)


def rest_posture(model: RobotModel, scene: Scene, zones: Sequence[Zone]) -> Floats:
    """Where the arm starts: its rest pose, or turned aside and raised if something is there."""
    poses = [
        pointing_down((out * math.cos(turn), out * math.sin(turn), height), turn)
        for out, _, height in (model.planning.rest, model.planning.raised_rest)
        for turn in (0.0, 0.7, -0.7, 1.5, -1.5)
    ]
    checker = CollisionChecker(model, scene, [zone for zone in zones if zone.forbidden])
    postures = list(map(model.nearest_posture or model.upright_posture, poses))
    solutions = _solutions(postures, checker, model.gripper.max_opening, postures[0])
    return min(solutions, key=lambda solution: not solution.clear).joints


def _least_lean(attempt: Callable[[float], IkSolution | None]) -> tuple[float, IkSolution | None]:
    """Upright unless that is barred. A lean takes the wrist away from a tall zone, or over it."""
    upright = attempt(0.0)
    for lean in LEANS if upright and upright.barred else ():
        if (solution := attempt(lean)) and not solution.barred:
            return lean, solution
    return 0.0, upright


def _solutions(
    postures: Sequence[Floats | None],
    checker: CollisionChecker,
    opening: float,
    near: Floats | None,
) -> list[IkSolution]:
    """The roomiest first, and among those the nearest."""
    joints = np.array([posture for posture in postures if posture is not None])
    if not len(joints):
        return []
    gaps = checker.measure(joints, opening)
    away = np.abs(joints - (0.0 if near is None else near)) @ checker.model.planning.turn_costs
    order = np.lexsort([away, gaps.items.min(axis=1, initial=1.0) < 3 * SOLID_MARGIN])
    return [_solution(joints[row], checker, gaps, row) for row in order]


def _solution(joints: Floats, checker: CollisionChecker, gaps: Clearances, row: int) -> IkSolution:
    blockers = tuple(checker.items[i] for i in np.flatnonzero(gaps.items[row] < SOLID_MARGIN))
    zone_gap = float(gaps.zones[row].min(initial=1.0))
    touches = min(gaps.table[row], gaps.own_foot[row]) < SOLID_MARGIN
    return IkSolution(joints, blockers, bool(zone_gap < ZONE_MARGIN or touches), zone_gap)
