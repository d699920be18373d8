"""How far every part of the arm, and what it holds, is from everything else.

The gate and the planners share this, so they never disagree about what touches.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
import shapely
from numpy.typing import NDArray
from scipy.spatial.distance import cdist

from core.arm.robot_model import RobotModel
from core.arm.scene import Scene, SceneObject
from core.geometry import Floats
from core.site import Shape, Zone

FAR = 0.07  # longer distances are not measured, and to objects only those up to _NEAR
_NEAR = 0.02
LOAD_GIVE = 0.005  # added to the load's distances from solids, since it is set down on them
STRADDLE_M = 0.02  # this close to an object's axis, the fingers are meant to be around it


@dataclass(frozen=True, eq=False)
class _Body:
    """The robot model's spheres, frame by frame, with the fingers' last."""

    frames: NDArray[np.int_]
    centres: Floats
    radii: Floats
    fingers: slice


@cache
def _body(model: RobotModel) -> _Body:
    fingers = model.gripper.fingers
    count = sum(len(finger.spheres) for finger in fingers)
    frames = np.append(model.spheres[:, 0], [model.tool_frame] * count).astype(int)
    spheres = np.vstack([model.spheres[:, 1:], *(finger.spheres for finger in fingers)])
    of_fingers = slice(len(model.spheres), len(spheres))
    return _Body(frames, spheres[:, :3], spheres[:, 3], of_fingers)


def _finger_shifts(model: RobotModel, openings: Floats | float) -> Floats:
    rows = np.reshape(openings, -1)
    return np.concatenate([finger.shifts(rows) for finger in model.gripper.fingers], axis=2)


@dataclass(frozen=True, eq=False)
class AttachedObject:
    """A held object, with its pose in the tool's frame."""

    item: SceneObject
    in_tool: Floats

    @classmethod
    def of(cls, item: SceneObject, tool: Floats) -> "AttachedObject":
        return cls(item, np.linalg.inv(tool) @ item.pose)

    @cached_property
    def points(self) -> Floats:
        """Its surface, in the tool's frame."""
        local = _surface(self.item.shape) * self.item.size / 2
        points: Floats = local @ self.in_tool[:3, :3].T + self.in_tool[:3, 3]
        return points


@dataclass(frozen=True, eq=False)
class Clearances:
    """Metres, one row for each posture. Negative inside."""

    items: Floats  # (n, objects)
    zones: Floats  # (n, zones)
    table: Floats  # (n,)
    own_foot: Floats  # (n,)

    @property
    def solids(self) -> Floats:
        """The objects' columns, then the table's, then the foot's."""
        return np.column_stack([self.items, self.table, self.own_foot])


class CollisionChecker:
    """What the arm must keep clear of. The fingers may close around the `straddled` object."""

    def __init__(
        self,
        model: RobotModel,
        scene: Scene,
        zones: Sequence[Zone],
        load: AttachedObject | None = None,
        straddled: str | None = None,
        straddle_m: float = STRADDLE_M,
    ) -> None:
        self.items = tuple(i for i in scene.standing if not (load and i.name == load.item.name))
        self.model, self.zones = model, tuple(zones)
        self.load = load
        self._straddle_m = straddle_m
        self._straddled = [i for i, item in enumerate(self.items) if item.name == straddled]
        self._positions = np.array([item.position for item in self.items]).reshape(-1, 3)
        self._halves = np.array([item.size / 2 for item in self.items])
        self._rotations = np.array([item.rotation for item in self.items]).reshape(-1, 3, 3)
        self._shapes = np.array([item.shape for item in self.items])
        self._doubts = np.array([item.uncertainty for item in self.items])
        self._body = body = _body(model)
        points = load.points if load else np.empty((0, 3))
        centres = np.vstack([body.centres, points])
        self._centres = np.vstack([centres.T, np.ones(len(centres))])
        self._radii = np.append(body.radii, [-LOAD_GIVE] * len(points))
        # No part of the load is further than a quarter of its size from one of its points.
        spacings = [load.item.size / 4] * len(points) if load else []
        self._zone_radii = np.append(body.radii, spacings)
        self._starts = [*np.searchsorted(body.frames, range(model.tool_frame + 1)), len(centres)]

    def measure(self, joints: Floats, openings: Floats | float) -> Clearances:
        frames = self.model.link_frames(joints)
        centres = self.spheres(frames, openings)
        return Clearances(
            self._to_items(centres, frames[:, -1], openings),
            self._to_zones(centres),
            self._to_table(centres),
            self._to_foot(centres),
        )

    def spheres(self, frames: Floats, openings: Floats | float) -> Floats:
        """The centres (n, spheres, 3) of the spheres that stand for the arm and its load."""
        axes = np.empty((len(frames), 3, len(self._radii)))  # so that each axis is contiguous
        for frame, (start, end) in enumerate(itertools.pairwise(self._starts)):
            rows = frames[:, frame, :3].reshape(-1, 4)
            axes[..., start:end] = (rows @ self._centres[:, start:end]).reshape(len(frames), 3, -1)
        axes[..., self._body.fingers] += frames[:, -1, :3, :3] @ _finger_shifts(
            self.model, openings
        )
        return axes.transpose(0, 2, 1)

    def _to_items(self, centres: Floats, tools: Floats, openings: Floats | float) -> Floats:
        least = np.full((len(centres), len(self.items)), _NEAR)
        if not self.items:
            return least
        bounds = self._halves * np.sqrt(3) + self._doubts
        reach = (bounds + _NEAR)[:, None]
        low, high = (self._positions - reach).min(axis=0), (self._positions + reach).max(axis=0)
        among = np.ones(centres.shape[:2], dtype=bool)
        for axis, middle, half in zip(centres.T, (high + low) / 2, (high - low) / 2, strict=True):
            among &= np.abs(axis.T - middle) < half + self._radii
        rows, spheres = np.nonzero(among)
        points, radii = centres[rows, spheres], self._radii[spheres]
        near, items = np.nonzero(cdist(points, self._positions) - radii[:, None] < bounds + _NEAR)
        rows, spheres = rows[near], spheres[near]
        offsets = points[near] - self._positions[items]
        local = np.einsum("kij,ki->kj", self._rotations[items], offsets)
        if self._doubts.any():  # only sideways, as its height is that of what it rests on
            level = np.sqrt(np.maximum(1 - self._rotations[items, 2] ** 2, 0))
            local = np.maximum(np.abs(local) - self._doubts[items, None] * level, 0)
        distances = _signed_distances(local, self._halves[items], self._shapes[items]) - radii[near]
        for index in self._straddled:
            gaps = np.maximum(np.reshape(openings, (-1, 1)), self.items[index].size)
            spots = tools[:, :2, 3] + tools[:, :2, 1] * self.model.gripper.middle(gaps)
            around = np.hypot(*(spots - self._positions[index, :2]).T) <= self._straddle_m
            fingers = (spheres >= self._body.fingers.start) & (spheres < self._body.fingers.stop)
            distances[(items == index) & around[rows] & fingers] = FAR
        np.minimum.at(least, (rows, items), distances)
        return least

    def _to_zones(self, centres: Floats) -> Floats:
        least = np.full((len(centres), len(self.zones)), FAR)
        if not self.zones:
            return least
        # Only spheres that come near the zone at some time, and only zones that any comes near.
        reach = (self._zone_radii + FAR)[:, None]
        lows, highs = centres.min(axis=0) - reach, centres.max(axis=0) + reach
        for index, zone in enumerate(self.zones):
            left, low, right, high = shapely.bounds(zone.area)
            top = np.inf if zone.height is None else zone.height
            near = (lows < (right, high, top)).all(axis=1) & (highs[:, :2] > (left, low)).all(
                axis=1
            )
            if near.any():
                least[:, index] = _to_prism(centres[:, near], self._zone_radii[near], zone, top)
        return least

    def _to_table(self, centres: Floats) -> Floats:
        """The foot stands beside the table. For all else the top counts as endless."""
        start = self._starts[self.model.foot.last_link]
        heights: Floats = (centres[:, start:, 2] - self._radii[start:]).min(axis=1)
        return np.minimum(heights, FAR)

    def _to_foot(self, centres: Floats) -> Floats:
        least = np.full(len(centres), FAR)
        foot = slice(self._starts[self.model.foot.last_link + 1])
        wrist = slice(self._starts[self.model.foot.hit_by], None)
        out = np.sqrt(centres[:, wrist, 0] ** 2 + centres[:, wrist, 1] ** 2) - self._radii[wrist]
        for row in np.flatnonzero(out.min(axis=1) < self.model.foot.radius):
            apart = cdist(centres[row, foot], centres[row, wrist])
            least[row] = min((apart - self._radii[foot, None] - self._radii[wrist]).min(), FAR)
        return least


def arm_spheres(model: RobotModel, joints: Floats, openings: Floats) -> Floats:
    """For n postures, the centres and radii (n, spheres, 4) of all that stands for the arm."""
    centres = CollisionChecker(model, Scene(), ()).spheres(model.link_frames(joints), openings)
    return np.dstack([centres, np.tile(_body(model).radii, (len(joints), 1))])


def hand_height(model: RobotModel, tool: Floats, opening: float) -> float:
    """Of the lowest part of the hand and fingers, above the table."""
    body = _body(model)
    heights = body.centres @ tool[2, :3] + tool[2, 3] - body.radii
    heights[body.fingers] += tool[2, :3] @ _finger_shifts(model, opening)[0]
    return float(heights[body.frames == model.tool_frame].min())


def _to_prism(centres: Floats, radii: Floats, zone: Zone, top: float) -> Floats:
    """For each row of spheres, the least distance. That to the bounding box is a lower bound."""
    left, low, right, high = shapely.bounds(zone.area)
    x, y, z = np.moveaxis(centres, -1, 0)
    beside = _corner(np.maximum(left - x, x - right), np.maximum(low - y, y - high))
    bounds = _corner(beside, z - top) - radii
    least = np.full(len(centres), FAR)
    unsure = bounds == bounds.min(axis=1, keepdims=True)
    for _ in range(2):  # the likeliest sphere, then those that could still be nearer
        rows, spheres = np.nonzero(unsure & (bounds < least[:, None] - 1e-9))
        spots = centres[rows, spheres, :2]
        outside = np.where(shapely.contains_xy(zone.area, *spots.T), -1, 1)
        beside = outside * shapely.distance(shapely.boundary(zone.area), shapely.points(spots))
        np.minimum.at(least, rows, _corner(beside, z[rows, spheres] - top) - radii[spheres])
        unsure = ~unsure
    return least


def _corner(first: Floats, second: Floats) -> Floats:
    """The signed distance to the overlap of two slabs at right angles, from those to each."""
    outside = np.sqrt(np.maximum(first, 0) ** 2 + np.maximum(second, 0) ** 2)
    distances: Floats = outside + np.minimum(np.maximum(first, second), 0)
    return distances


def _signed_distances(points: Floats, halves: Floats, shapes: NDArray[np.str_]) -> Floats:
    """From points (k, 3), each in its own object's frame, to that object's surface."""
    x, y, z = np.abs(points).T
    radius = np.hypot(x, y)
    across = np.where(shapes == "cube", _corner(x - halves, y - halves), radius - halves)
    return np.where(shapes == "sphere", np.hypot(radius, z) - halves, _corner(across, z - halves))


@cache
def _surface(shape: Shape) -> Floats:
    """Points on an object of size 2."""
    grid = np.array(list(itertools.product(np.linspace(-1, 1, 4), repeat=3)))
    shell: Floats = grid[np.abs(grid).max(axis=1) == 1]
    if shape != "cube":
        curved = shell[:, : 3 if shape == "sphere" else 2]
        curved *= (np.abs(curved).max(axis=1) / np.linalg.norm(curved, axis=1))[:, None]
    return shell
