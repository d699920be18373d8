"""Reads a frame of colour and depth: the arm, then the objects expected, then whatever is left."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np

from core.arm.robot_model import RobotModel
from core.arm.scene import SceneObject
from core.geometry import Floats
from core.perception.camera import (
    Calibration,
    Depths,
    Frame,
    Indices,
    Mask,
    Pixels,
    Window,
    depth_noise,
)
from core.perception.colors import Rgb, alike, color_name, commonest
from core.perception.fitting import SIZES_M, View, candidates, refined, shifted
from core.perception.landmarks import Landmarks
from core.perception.mounting import Mounting
from core.perception.outline import grown, outline_rays
from core.perception.reading import (
    ARM_SLACK_M,
    VAGUE_M,
    Cluster,
    Expectation,
    Reading,
    Sighting,
    watched,
)
from core.perception.segmentation import MIN_PIXELS, eroded, least_height, segments
from core.perception.solids import cast, corners, surface

_IN_VIEW = 0.2  # of an object's outline, for it to count as seen
_SEEN_THROUGH, _SEEN_THROUGH_NEW = 0.15, 0.07
_STRAY_POINTS = 0.08
_MOST_POINTS = 300
_SAME_THING, _TRY_AGAIN_EVERY = 0.8, 8  # of its pixels; frames
_BATCH = 2000
_LOOKS_ENOUGH, _CHANGED = 6, 24  # frames; levels of a colour


@dataclass(frozen=True)
class _Evidence:
    """Of the pixels well inside the outline that an object would have, the shares that show..."""

    it: float
    behind: float
    other: float  # a surface where its own would be, but of another colour

    @property
    def gone(self) -> bool:
        recoloured = self.other > max(2 * self.it, 0.25)
        return recoloured or self.behind > max(0.04, _SEEN_THROUGH * (self.it + self.behind))


@dataclass(eq=False)
class _Watch:
    """An object that is seen, and its part of the picture."""

    item: SceneObject
    window: Window
    picture: Pixels
    looks: int = 0

    def holds(self, item: SceneObject, frame: Frame) -> bool:
        change = np.abs(frame.color[self.window].astype(np.int16) - self.picture)
        return change.max() < _CHANGED and math.dist(item.position, self.item.position) < 0.002


class DepthReader:
    def __init__(self, model: RobotModel, calibration: Calibration, reference: Frame | None):
        """`reference` is a frame from when it was calibrated; without one, the first will do."""
        self._lens = calibration
        low, high = watched(model)
        depth = float(calibration.project(np.array([[*model.table_top.middle, 0.0]]))[0, 2])
        self._noise, self._pixel = depth_noise(depth), depth / float(calibration.matrix[0, 0])
        self._near = 3 * self._noise + 0.003  # a point so near to a surface may be on it
        self._slack = ARM_SLACK_M + 2 * self._noise + calibration.error_m
        low[2] = least_height(depth)
        self._enters, self._leaves = calibration.depths_between(low, high)
        self._mounting = Mounting(model, calibration, reference)
        self._watches: dict[str, _Watch] = {}
        self._tried, self._frames = np.zeros(self._enters.shape, bool), itertools.count()

    @property
    def landmarks(self) -> Landmarks | None:
        return self._mounting.landmarks

    def read(self, frame: Frame, expected: Expectation) -> Reading:
        assert frame.depth is not None
        if fault := self._mounting.fault(frame):
            return Reading(fault)
        self._frame, self._depth, self._free = frame, frame.depth, frame.depth.copy()
        pixels = np.flatnonzero((self._depth > self._enters) & (self._depth < self._leaves))
        points = self._points(pixels)
        centres, radii = expected.arm[:, :3], expected.arm[:, 3] + expected.blur
        arm = _inside(points, centres, radii + self._slack)
        if load := expected.load:
            reach = 0.87 * load.item.size + expected.blur[-1] + self._slack
            arm |= _inside(points, np.array([load.item.position]), np.array([reach]))
        self._free.ravel()[pixels[arm]] = 0
        reading = Reading(free=self._free)

        # Between the fingers an object lies within the slack, and is told from them by its colour.
        known = [*expected.objects, *filter(None, [load])]
        places = np.array([one.item.position for one in known]).reshape(-1, 3)
        usable = _inside(points, places, np.array([self._reach(one.item) for one in known]))
        usable[usable & arm] = ~_inside(points[usable & arm], centres, radii)
        self._follow(known, expected, pixels[usable], reading)

        items = [reading.seen.get(one.item.name, one.item) for one in expected.objects]
        items = [i for i in items if i.name not in reading.gone and i.uncertainty <= VAGUE_M]
        self._search(pixels[~arm][~self._on(items, points[~arm])], items, reading)
        return reading

    def _follow(
        self, known: list[Sighting], expected: Expectation, pixels: Indices, into: Reading
    ) -> None:
        """Measure each again, unless it has been measured enough and its picture is the same."""
        watches, self._watches = self._watches, {}
        points, colors = self._points(pixels), self._frame.color.reshape(-1, 3)[pixels]
        for one in known:
            item, watch, held = one.item, watches.get(one.item.name), one is expected.load
            if watch and not watch.holds(item, self._frame):
                watch = None
            if held and not expected.steady:
                continue
            if watch is None or watch.looks < _LOOKS_ENOUGH or item.hidden or held:
                window = grown(self._lens.window(corners(item)))
                own = self._own(one, known, points, colors)
                if measured := len(own) >= 2 * MIN_PIXELS and item.uncertainty <= VAGUE_M:
                    item = (shifted if held else refined)(
                        item, self._view(points[own], window, one.rgb)
                    )
                evidence = self._evidence(item, one.rgb)
                if evidence.gone:
                    into.gone.add(item.name)
                if evidence.gone or not measured or evidence.it < _IN_VIEW:
                    continue
                watch = watch or _Watch(item, window, self._frame.color[window])
                watch.looks += 1
            into.seen[item.name], self._watches[item.name] = item, watch

    def _own(self, one: Sighting, known: list[Sighting], points: Depths, colors: Pixels) -> Indices:
        """The points of its colour near its surface, unless they are nearer to one like it."""
        around, gaps = self._gaps(one.item, points)
        own = (np.abs(gaps) < 1.5 * self._near) & alike(colors[around], one.rgb)
        for other in known:
            item = other.item
            beside = math.dist(item.position, one.item.position) < item.size + one.item.size
            if beside and other is not one and item.color == one.item.color:
                own &= np.abs(gaps) < np.abs(surface(item, points[around])[0])
        return around[own]

    def _search(self, pixels: Indices, items: list[SceneObject], into: Reading) -> None:
        """Among the pixels that nothing explains."""
        mask, into.strange = np.zeros((2, *self._depth.shape), bool)
        mask.ravel()[pixels] = True
        parts = segments(mask, self._frame)
        rest = []
        for part in sorted(parts, key=lambda part: self._points(part)[:, 2].mean()):  # lowest first
            rgb = commonest(self._frame.color.reshape(-1, 3)[part])
            others = [*items, *(one.item for one in into.found)]
            tried = self._tried.ravel()[part].mean() > _SAME_THING
            if found := None if tried else self._recognised(part, rgb, others):
                into.found.append(found)
            else:
                rest.append((part, rgb))
        for part, rgb in rest:
            strange = part[~self._on([one.item for one in into.found], self._points(part))]
            if len(strange) >= MIN_PIXELS:
                into.unknown.append(Cluster(self._points(strange).astype(float), rgb))
                into.strange.ravel()[strange] = True
        # Fitting is the dear part, and a mug will be no more of a cylinder in the next frame.
        self._tried = into.strange & bool(next(self._frames) % _TRY_AGAIN_EVERY)

    def _recognised(self, part: Indices, rgb: Rgb, others: list[SceneObject]) -> Sighting | None:
        points = self._points(part)
        view = self._view(points, grown(self._lens.window(points)), rgb)
        for item in sorted(candidates(view, others), key=view.cost)[:1]:
            evidence = self._evidence(item, rgb)
            strays = np.mean(np.abs(surface(item, points)[0]) > 2.5 * self._noise + 0.001)
            if (
                SIZES_M[0] <= item.size <= SIZES_M[1]
                and strays <= _STRAY_POINTS
                and evidence.behind <= _SEEN_THROUGH_NEW * evidence.it
                and evidence.it >= _IN_VIEW
            ):
                color = color_name(self._frame.color.reshape(-1, 3)[part])
                return Sighting(replace(item, color=color), rgb, evidence.it)
        return None

    def _view(self, points: Depths, window: Window, rgb: Rgb) -> View:
        rays = outline_rays(self._frame, self._lens, window, rgb, 2 * self._near)
        some = points[:: len(points) // _MOST_POINTS + 1].astype(float)
        return View(some, rays, self._lens.position, self._noise, self._pixel)

    def _evidence(self, item: SceneObject, rgb: Rgb) -> _Evidence:
        window, depths = cast(item, self._lens)
        inner = eroded(depths < np.inf)
        beyond = self._depth[window][inner] - depths[inner]
        there, same = np.abs(beyond) <= self._near, alike(self._frame.color[window][inner], rgb)
        other = there & ~same & (self._free[window][inner] > 0)
        kinds = there & same, beyond > self._near, other
        return _Evidence(*(np.count_nonzero(kind) / max(len(beyond), 1) for kind in kinds))

    def _points(self, pixels: Indices) -> Depths:
        return self._lens.points(pixels, self._depth.ravel()[pixels])

    def _reach(self, item: SceneObject) -> float:
        return 0.87 * item.size + 1.5 * self._near

    def _gaps(self, item: SceneObject, points: Depths) -> tuple[Indices, Floats]:
        """Which points are around it, and their distances from it."""
        reach = self._reach(item)
        around = np.flatnonzero(np.abs(points[:, 1] - item.position[1]) < reach)
        around = around[((points[around] - item.position) ** 2).sum(axis=1) < reach**2]
        return around, surface(item, points[around])[0]

    def _on(self, items: list[SceneObject], points: Depths) -> Mask:
        on = np.zeros(len(points), bool)
        for item in items:
            around, gaps = self._gaps(item, points)
            on[around] |= gaps < self._near
        return on


def _inside(points: Depths, centres: Floats, radii: Floats) -> Mask:
    """Which points lie in any of the spheres. Neighbouring pixels meet only a few of them."""
    inside = np.zeros(len(points), bool)
    for first in range(0, len(points), _BATCH):
        x, y, z = batch = points[first : first + _BATCH].T
        low, high = batch.min(axis=1), batch.max(axis=1)
        near = (np.maximum(low - centres, centres - high).max(axis=1) < radii).nonzero()[0]
        if len(near):
            some = centres[near].astype(np.float32)
            limits = (radii[near] ** 2).astype(np.float32) - (some**2).sum(axis=1)
            most = (2 * some @ batch + limits[:, None]).max(axis=0)
            inside[first : first + _BATCH] = most > x * x + y * y + z * z
    return inside
