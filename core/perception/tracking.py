"""The objects from frame to frame: their names, where the hidden ones are, and which is held."""

import itertools
import math
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from core.arm.collision_checking import AttachedObject
from core.arm.interfaces import JointState
from core.arm.robot_model import RobotModel
from core.arm.scene import MAX_OBJECTS, Scene, SceneObject
from core.geometry import Floats
from core.perception.colors import Rgb, alike
from core.perception.reading import VAGUE_M, Cluster, Reading, Sighting
from core.perception.solids import corners, height_under, resting

_MOVED_M = 0.003  # a smaller difference from one frame is noise, and is averaged out
_NEWS_M, _NEWS_OF_LOAD_M = 0.0006, 0.002  # a smaller change of the average is not passed on
_FIRST_LOOKS, _LOOKS_AVERAGED = 4, 8
_HIDDEN_M_PER_S, _HIDDEN_MOST_M = 0.0005, 0.003
_HARMLESS_FALL_M = 0.006
_NAME_KEPT_S = 120.0
_NEW_FOR_S = 1.0
_CLEAR_VIEW = 0.6
_GRIP = (0.6, 1.15)  # the opening, as a share of the size of what is between the fingers


@dataclass(eq=False)
class _Track:
    item: SceneObject  # as the scene has it
    rgb: Rgb
    mean: SceneObject  # of the latest frames
    seen_s: float  # or let go of
    looks: int = 1
    new_s: float = -math.inf  # when it was given a new name


class Tracker:
    def __init__(self, model: RobotModel, error_m: float) -> None:
        self.load: AttachedObject | None = None
        self.moved_s = -math.inf  # when anything was last seen to move
        self._model, self._error_m = model, error_m
        self._tracks: dict[str, _Track] = {}
        self._lost: dict[str, _Track] = {}
        self._let_go: dict[str, float] = {}

    @property
    def scene(self) -> Scene:
        """The load is where it was gripped."""
        items = tuple(track.item for track in self._tracks.values())
        return Scene(items, self.load.item.name if self.load else None)

    def sighting(self, item: SceneObject) -> Sighting | None:
        track = self._tracks.get(item.name)
        return Sighting(item, track.rgb) if track else None

    def besides(self, load: AttachedObject | None) -> tuple[Sighting, ...]:
        others = (t for name, t in self._tracks.items() if not (load and load.item.name == name))
        return tuple(Sighting(track.mean, track.rgb) for track in others)

    def feel(self, joints: JointState, time_s: float) -> None:
        """The fingers hold what was between them when they stalled at about its size."""
        if not (self.load or joints.squeezing):
            return

        def spans(item: SceneObject) -> bool:
            return joints.squeezing and _GRIP[0] < joints.opening / item.size < _GRIP[1]

        if self.load:
            if not spans(self.load.item):
                self._release(self._model.tool_pose(joints.joints), joints.squeezing, time_s)
            return
        tool, gripper = self._model.tool_pose(joints.joints), self._model.gripper
        between = [AttachedObject.of(t.item, tool) for t in self._free() if spans(t.item)]
        for load in sorted(between, key=lambda load: abs(load.in_tool[2, 3])):
            middle = gripper.middle(load.item.size)
            miss, half = np.abs(load.in_tool[:3, 3] - (0, middle, 0)), load.item.size / 2
            if np.all(miss <= (half, half, max(half, gripper.max_miss[2]))):
                self.load = _squared(load, middle)
                return

    def update(self, reading: Reading, time_s: float) -> list[Floats]:
        """Take in a frame of that moment. Returns the points of what is no object."""
        tracks = [t for t in self._free() if self._let_go.get(t.item.name, -math.inf) < time_s]
        unseen = []
        for track in tracks:
            name = track.item.name
            if name in reading.seen:
                self._saw(track, reading.seen[name], time_s)
            elif name in reading.gone:
                self._lost[name], self.moved_s = self._tracks.pop(name), time_s
            else:
                self._missed(track, time_s)
                unseen.append(track)
        self._lost = {n: t for n, t in self._lost.items() if time_s - t.seen_s < _NAME_KEPT_S}
        unseen += self._lost.values()
        surplus = self._name([*reading.found, *self._misnamed(unseen, time_s)], unseen, time_s)
        strange = [c.points for c in reading.unknown if not self._stray(c, unseen, time_s)]
        self._seat()
        return [*strange, *map(corners, surplus)]

    def correct_load(self, seen: SceneObject, tool: Floats) -> None:
        if self.load and self.load.item.name == seen.name:
            in_tool = self.load.in_tool.copy()
            error = (seen.position - tool[:3, 3]) @ tool[:3, :3] - in_tool[:3, 3]
            if np.linalg.norm(error) > _NEWS_OF_LOAD_M:
                in_tool[:3, 3] += 0.7 * error
                self.load = AttachedObject(self.load.item, in_tool)

    def _free(self) -> list[_Track]:
        held = self.load.item.name if self.load else None
        return [track for name, track in self._tracks.items() if name != held]

    def _release(self, tool: Floats, slipped: bool, time_s: float) -> None:
        assert self.load
        item, others = self.load.item.at_pose(tool @ self.load.in_tool), self._free()
        self.load, self._let_go[item.name] = None, time_s
        base = height_under(item, [track.item for track in others])
        fell = slipped or item.bottom - base > _HARMLESS_FALL_M
        item = resting(item, item.spot, base, item.yaw, item.fallen)
        item = replace(item, hidden=True, uncertainty=_vague(item) if fell else self._error_m)
        self._tracks[item.name] = _Track(item, self._tracks[item.name].rgb, item, time_s, looks=0)

    def _saw(self, track: _Track, seen: SceneObject, time_s: float) -> None:
        if seen is track.mean:  # its picture has not changed
            track.seen_s = time_s
            return
        seen = replace(seen, hidden=False, uncertainty=self._error_m)
        if _difference(track.mean, seen) > _MOVED_M:
            track.looks, self.moved_s = 0, time_s
        track.looks += 1
        track.seen_s = time_s
        track.mean = _blend(track.mean, seen, 1 / min(track.looks, _LOOKS_AVERAGED))
        news = track.looks <= _FIRST_LOOKS or _difference(track.item, track.mean) > _NEWS_M
        if news or track.item.hidden:
            track.item = _rounded(track.mean)

    def _missed(self, track: _Track, time_s: float) -> None:
        doubt = min(_HIDDEN_M_PER_S * math.ceil(time_s - track.seen_s), _HIDDEN_MOST_M)
        uncertainty = max(track.item.uncertainty, self._error_m + doubt)
        if (True, uncertainty) != (track.item.hidden, track.item.uncertainty):
            track.item = replace(track.item, hidden=True, uncertainty=uncertainty)

    def _misnamed(self, unseen: list[_Track], time_s: float) -> list[Sighting]:
        """A load that is taken from the hand can be seen elsewhere before the fingers miss it."""
        dropped = [
            t for t in unseen if time_s - self._let_go.get(t.item.name, -math.inf) < _NEW_FOR_S
        ]
        for track in self._free() if dropped else ():
            one = Sighting(track.mean, track.rgb)
            if time_s - track.new_s < _NEW_FOR_S and any(_resembles(one, t) for t in dropped):
                del self._tracks[track.item.name]
                return [one]
        return []

    def _name(
        self, found: list[Sighting], unseen: list[_Track], time_s: float
    ) -> list[SceneObject]:
        """Each takes the name of the nearest like it that is missing. Returns any too many."""
        pairs = [(one, track) for one in found for track in unseen if _resembles(one, track)]
        pairs.sort(
            key=lambda pair: (
                pair[0].item.shape != pair[1].item.shape,
                pair[1].item.name not in self._lost,
                math.dist(pair[0].item.position, pair[1].item.position),
            )
        )
        new = sorted(found, key=lambda one: (one.item.spot[1], one.item.bottom))
        for one, track in pairs:
            if one in new and track in unseen:
                new.remove(one)
                unseen.remove(track)
                if one.item.shape == track.item.shape:
                    item = replace(one.item, name=track.item.name, color=track.item.color)
                    self._begin(item, track.rgb, time_s)
                else:
                    self._somewhere(track, np.array(one.item.position), time_s)
        room = max(MAX_OBJECTS - len(self._tracks), 0)
        for one in new[:room]:
            plain = f"{one.item.color} {one.item.shape}"
            names = itertools.chain([plain], (f"{plain} {n}" for n in itertools.count(2)))
            name = next(name for name in names if name not in self._tracks | self._lost)
            self._begin(replace(one.item, name=name), one.rgb, time_s)
            self._tracks[name].new_s = time_s
        return [one.item for one in new[room:]]

    def _begin(self, item: SceneObject, rgb: Rgb, time_s: float) -> None:
        item = replace(item, uncertainty=self._error_m)
        self._lost.pop(item.name, None)
        self._tracks[item.name], self.moved_s = _Track(_rounded(item), rgb, item, time_s), time_s

    def _stray(self, cluster: Cluster, unseen: list[_Track], time_s: float) -> bool:
        """Whether this is an object that is falling, lies askew or is mostly hidden."""
        middle, across = cluster.points.mean(axis=0), np.ptp(cluster.points, axis=0).max()
        like = [t for t in unseen if _same_color(cluster.rgb, t) and across < 1.9 * t.item.size]
        if not like:
            return False
        track = min(like, key=lambda track: math.dist(track.item.position, middle))
        near = math.dist(track.item.position, middle) < track.item.size
        if not (near and track.item.name in self._tracks and track.item.uncertainty > VAGUE_M):
            self._somewhere(track, middle, time_s)
        return True

    def _somewhere(self, track: _Track, position: Floats, time_s: float) -> None:
        if math.dist(track.item.spot, position[:2]) > _MOVED_M:
            self.moved_s = time_s
        item = replace(track.item, position=tuple(position.tolist()), hidden=True)
        track.item = track.mean = replace(item, uncertainty=_vague(item))
        track.seen_s = time_s
        self._lost.pop(item.name, None)
        self._tracks[item.name] = track

    def _seat(self) -> None:
        """Nothing hangs in the air: each rests on the highest thing below it."""
        below: list[SceneObject] = []
        for track in sorted(self._free(), key=lambda track: track.item.position[2]):
            item, base = track.item, height_under(track.item, below)
            if abs(item.bottom - base) > 1e-6:
                if item.bottom - base > _HARMLESS_FALL_M:
                    item = replace(item, hidden=True, uncertainty=_vague(item))
                    track.mean = item
                track.item = resting(item, item.spot, base, item.yaw, item.fallen)
                track.mean = resting(track.mean, track.mean.spot, base, track.mean.yaw, item.fallen)
            below.append(track.item)


def _vague(item: SceneObject) -> float:
    return max(item.size / 2, 1.25 * VAGUE_M)


def _same_color(rgb: Rgb, track: _Track) -> bool:
    return bool(alike(np.array([rgb]), track.rgb)[0])


def _resembles(one: Sighting, track: _Track) -> bool:
    """With only a part in view, its shape may have been mistaken."""
    item, known = one.item, track.item
    return (
        item.color == known.color
        and abs(item.size / known.size - 1) < 0.15
        and (item.shape == known.shape or one.in_view < _CLEAR_VIEW)
    )


def _turn(first: SceneObject, second: SceneObject) -> float:
    """The least that takes one to the other, given the shape's symmetry."""
    period = math.pi if first.fallen else math.pi / 2
    turns = first.fallen or first.shape == "cube"
    return math.remainder(second.yaw - first.yaw, period) * turns


def _difference(first: SceneObject, second: SceneObject) -> float:
    turned = abs(_turn(first, second)) * first.size / 4
    return max(math.dist(first.spot, second.spot), abs(first.size - second.size), turned)


def _blend(old: SceneObject, new: SceneObject, share: float) -> SceneObject:
    x, y, size = (
        a + share * (b - a)
        for a, b in zip((*old.spot, old.size), (*new.spot, new.size), strict=True)
    )
    yaw = old.yaw + share * _turn(old, new)
    return resting(replace(new, size=size), (x, y), new.bottom, yaw, new.fallen)


def _rounded(item: SceneObject) -> SceneObject:
    """Sizes are spoken, and compared."""
    sized = replace(item, size=round(round(item.size * 2000) / 2000, 4))
    return resting(sized, item.spot, item.bottom, item.yaw, item.fallen)


def _squared(load: AttachedObject, middle: float) -> AttachedObject:
    """Closing fingers centre it, and turn a cube's faces to their own."""
    in_tool = load.in_tool.copy()
    in_tool[1, 3] = middle
    if load.item.shape == "cube":
        face = in_tool[:3, np.abs(in_tool[1, :3]).argmax()]
        turn = Rotation.align_vectors([[0, np.sign(face[1]), 0]], [face])[0]
        in_tool[:3, :3] = turn.as_matrix() @ in_tool[:3, :3]
    return AttachedObject(replace(load.item, hidden=False), in_tool)
