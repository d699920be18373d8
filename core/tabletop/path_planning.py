"""Collision-free paths: straight if possible, else over the top, else by RRT-Connect.

Whichever it is, it is then shortcut and its corners are blended.
"""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.arm.collision_checking import CollisionChecker
from core.arm.robot_model import RobotModel, pointing_down
from core.arm.scene import Scene
from core.gate.arm_rules import sinks
from core.geometry import Floats, interpolate, path_lengths
from core.tabletop.ik_selection import SOLID_MARGIN, ZONE_MARGIN, IkSelector, rest_posture

_CHECK_M = 0.012
_TRAVEL_MARGIN = 0.015  # kept everywhere except straight above the two ends
_LEEWAY = 0.001  # between the two ends' own margins and those of the path
_RISE_STEP = 0.04
_APPROACH = 0.04
_SAMPLING_INSET = 0.05  # samples lie this much nearer and lower than the workspace's bounds
_NEARLY_FOLDED_RAD, _LIFT_RAD = 0.1, 0.5
_SEARCH_ROUNDS = 150
_ROUNDINGS = (0.5, 0.3, 0.15, 0.06)


def straight_up(ik: IkSelector, joints: Floats, rise: float) -> list[Floats]:
    """Postures above this one, a few centimetres apart, for as far as they can be reached."""
    column, count = [joints], math.ceil(rise / _RISE_STEP)
    for _ in range(count):
        if (above := ik.raised(column[-1], rise / count)) is None:
            break
        column.append(above)
    return column


def dense(model: RobotModel, waypoints: Sequence[Floats] | Floats) -> Floats:
    """Enough postures along the way that nothing fits between two of them."""
    corners = np.array(waypoints)
    along = path_lengths(corners * model.planning.levers)
    return interpolate(np.linspace(0, along[-1], int(along[-1] / _CHECK_M) + 2), along, corners)


class PathPlanner:
    def __init__(
        self, ik: IkSelector, checker: CollisionChecker, opening: float, start: Floats, goal: Floats
    ) -> None:
        self._model, self._berth = ik.model, ZONE_MARGIN
        self._ik, self._checker, self._opening, self._goal = ik, checker, opening, goal
        self._way_out = self._escape(start)
        self._start = self._way_out[-1]
        ends = self._model.tool_poses(np.array([self._start, goal]))
        self._ends = ends[:, :3, 3]
        self._up_in_tool = ends[1, 2, :3]
        # A hand that leans at the end may pass through upright on its way there.
        lean = math.acos(min(-self._up_in_tool[2], 1.0))
        self._max_tilt = (
            max(float(self._tilts(ends[:1])[0]), lean) + self._model.planning.carrying_tilt
        )

    def paths(self, descend: bool, berth: float) -> list[Floats]:
        """Those worth timing. With `descend` they end straight down.

        The tool must go slowly near a zone, so a way that keeps a `berth` is usually quicker. If
        there is no way, this gives the direct one, for the gate to say what is wrong with.
        """
        approach = straight_up(self._ik, self._goal, _APPROACH * descend)[::-1]
        direct, hopeless = [self._start, approach[0]], [np.array([*self._way_out, *approach])]
        if not (self.clear([self._start]) and self.clear(approach)):
            return hopeless
        found = [self._finished(direct, approach)] if self.clear(direct) else []
        if self._checker.zones:
            self._berth = berth
            if not (found and self.clear(direct)) and (wide := self._lift_over(approach[0])):
                found.append(self._finished(wide, approach))
            self._berth = ZONE_MARGIN
        if not found and (tight := self._lift_over(approach[0]) or self._rrt_connect(approach[0])):
            found.append(self._finished(tight, approach))
        return found or hopeless

    def clear(self, waypoints: Sequence[Floats] | Floats) -> bool:
        joints = dense(self._model, waypoints)
        # Most ways that fail do so plainly, and a glance is enough to tell.
        return (len(joints) < 30 or self._clear_at(joints[4::8])) and self._clear_at(joints)

    def _clear_at(self, joints: Floats) -> bool:
        tools = self._model.tool_poses(joints)
        if self._checker.load and self._tilts(tools).max() > self._max_tilt:
            return False
        aside = np.linalg.norm(tools[:, None, :2, 3] - self._ends[:, :2], axis=2).min(axis=1)
        margins = np.minimum(
            SOLID_MARGIN - _LEEWAY + np.maximum(aside - _LEEWAY, 0), _TRAVEL_MARGIN
        )
        berths = np.minimum(ZONE_MARGIN + aside, self._berth)
        gaps = self._checker.measure(joints, self._opening)
        return bool(
            np.all(np.column_stack([gaps.items, gaps.table]) >= margins[:, None])
            and np.all(gaps.own_foot >= SOLID_MARGIN - _LEEWAY)
            and np.all(gaps.zones >= berths[:, None] - _LEEWAY)
        )

    def _lift_over(self, end: Floats) -> list[Floats] | None:
        """Lift, travel and descend, no higher than it has to be."""
        heights = self._model.planning.travel_heights
        for height in (height for height in heights if height > self._ends[:, 2].min()):
            up, down = (
                straight_up(self._ik, joints, height - self._model.tool_pose(joints)[2, 3])
                for joints in (self._start, end)
            )
            if self.clear(arch := [*up, *down[::-1]]):
                return arch
        return None

    def _finished(self, found: list[Floats], approach: list[Floats]) -> Floats:
        return np.vstack(
            [*self._way_out[:-1], self._blended([*self._shortcut(found), *approach[1:]])]
        )

    def _rrt_connect(self, end: Floats) -> list[Floats] | None:
        """Two trees, from above either end, each try to connect to every sample in one step."""
        rng, levers = np.random.default_rng(0), np.array(self._model.planning.levers)
        trees = []
        for root in (self._start, end):
            column = straight_up(self._ik, root, 0.2)
            branches = (column[: count + 1] for count in range(len(column)))
            trees.append(list(itertools.takewhile(self.clear, branches)))
        for _ in range(_SEARCH_ROUNDS):
            sample = self._sample(rng, end)
            if sample is None or not self.clear([sample]):
                continue
            reached = []
            for tree in trees:
                nearest = sorted(tree, key=lambda b: np.linalg.norm((b[-1] - sample) * levers))
                if branch := next((b for b in nearest[:3] if self.clear([b[-1], sample])), None):
                    tree.append([*branch, sample])
                    reached.append(tree[-1])
            if len(reached) == 2:
                return [*reached[0], *reached[1][-2::-1]]
        return None

    def _sample(self, rng: np.random.Generator, end: Floats) -> Floats | None:
        """A posture that points down, so that the load stays upright between any two."""
        turns = np.array([self._start[0], end[0]]) * self._model.joints[0].origin.pose[2, 2]
        space, heights = self._model.workspace, self._model.planning.travel_heights
        out, height, turn = rng.uniform(
            (space.min_reach - _SAMPLING_INSET, heights[0] - _SAMPLING_INSET, min(turns) - 0.4),
            (space.max_reach - _SAMPLING_INSET, heights[-1], max(turns) + 0.4),
        )
        point = (out * math.cos(turn), out * math.sin(turn), height)
        posture = self._model.nearest_posture or self._model.upright_posture
        sample = posture(pointing_down(point, turn))
        if sample is None:
            return None
        sample[-1] = rng.uniform(*sorted((self._start[-1], end[-1]))) + rng.normal(0, 0.5)
        return sample if self._model.within_limits(sample, 0.02) else None

    def _shortcut(self, waypoints: list[Floats]) -> list[Floats]:
        """Cut off the corners that can go, then pull each one left towards its neighbours."""
        kept, at = [waypoints[0]], 0
        while at < len(waypoints) - 1:
            later = range(len(waypoints) - 1, at + 1, -1)
            at = next((to for to in later if self.clear([waypoints[at], waypoints[to]])), at + 1)
            kept.append(waypoints[at])
        for index in range(1, len(kept) - 1):
            before, corner, after = kept[index - 1 : index + 2]
            for share in (0.5, 0.25):
                pulled = corner + share * ((before + after) / 2 - corner)
                if self.clear([before, pulled, after]):
                    kept[index] = pulled
                    break
        return kept

    def _blended(self, waypoints: list[Floats]) -> Floats:
        pieces, along = [waypoints[0]], np.linspace(0, 1, 100)[:, None]
        for before, corner, after in zip(waypoints, waypoints[1:], waypoints[2:], strict=False):
            curves = (
                corner
                + share * ((1 - along) ** 2 * (before - corner) + along**2 * (after - corner))
                for share in _ROUNDINGS
            )
            pieces.append(next(filter(self.clear, curves), corner))
        return np.vstack([*pieces, waypoints[-1]])

    def _escape(self, start: Floats) -> list[Floats]:
        """From inside a zone or a tight spot, the shortest simple move that only gains room."""
        for way in self._ways_out(start):
            joints = dense(self._model, way)
            gaps = self._checker.measure(joints, self._opening)
            spare = np.column_stack([gaps.solids - SOLID_MARGIN, gaps.zones - ZONE_MARGIN])
            lacking = np.minimum(spare + _LEEWAY, 0)
            gaining = np.all(lacking >= np.maximum.accumulate(lacking) - _LEEWAY)
            sinking = sinks(self._model, joints, gaps.zones.min(axis=1, initial=1.0))
            if (
                gaining
                and self._model.within_limits(way[-1])
                and not (sinking or lacking[-1].any())
            ):
                return way
        return [start]

    def _ways_out(self, start: Floats) -> Iterator[list[Floats]]:
        yield [start]
        if not self._model.within_limits(start, _NEARLY_FOLDED_RAD):
            yield from self._unfoldings(start)
        for distance in (0.03, 0.08, 0.16, 0.3, 0.45):
            yield straight_up(self._ik, start, distance)
            for turn in np.arange(8) * math.pi / 4:
                pose = self._model.tool_pose(start)
                pose[:2, 3] += distance * math.cos(turn), distance * math.sin(turn)
                if (aside := self._ik.attain(pose, start)) is not None:
                    yield [start, aside]

    def _unfoldings(self, start: Floats) -> Iterator[list[Floats]]:
        """One joint lifts the hand off what it lies on. Then all go towards the rest posture."""
        model, alone = self._model, _LIFT_RAD * np.eye(len(start))
        unfolded = rest_posture(model, Scene(), ())
        unfolded[[0, -1]] = start[[0, -1]]
        lifted = max(start + np.vstack([alone, -alone]), key=lambda q: model.tool_pose(q)[2, 3])
        for share in (0.5, 1.0):
            yield [start, lifted, lifted + share * (unfolded - lifted)]

    def _tilts(self, tools: Floats) -> Floats:
        tilts: Floats = np.arccos(np.clip(tools[:, 2, :3] @ self._up_in_tool, -1, 1))
        return tilts
