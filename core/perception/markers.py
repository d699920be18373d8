"""Where cubes are, from the square markers on their faces."""

import itertools
import math
from dataclasses import dataclass

import numpy as np

from core.arm.scene import SceneObject
from core.geometry import Floats
from core.perception.camera import Calibration
from core.perception.solids import height_under

MARKER_SHARE = 0.76  # of a face's width; the rest is a white border
_OUT_OF_SQUARE = 0.04  # as a share of the marker's side
_OFF_SUPPORT = 0.4  # as a share of the cube's size
_PAIRS = np.array(list(itertools.combinations(range(4), 2))).T
_SPANS = np.where((_PAIRS[1] - _PAIRS[0]) == 2, math.sqrt(2), 1.0)
# Its corners' heights over the cube's centre, in half sizes: on top, or on a side any way up.
_HEIGHTS = np.array([[1.0] * 4, *(np.roll([1, 1, -1, -1], n) * MARKER_SHARE for n in range(4))])


@dataclass(frozen=True, eq=False)
class Marker:
    color: str
    size: float  # of the cube
    corners: Floats  # (4, 2) pixels, in order around it


def cubes_of(
    markers: list[Marker], lens: Calibration, others: list[SceneObject]
) -> list[SceneObject]:
    """Those that stand upright on the table, on one of the `others` or on each other.

    A marker's size in the picture gives its height roughly, and what it stands on gives it exactly.
    """
    rough = [(marker, cube) for marker in markers if (cube := _cube(marker, lens))]
    faces: list[list[SceneObject]] = []
    for marker, cube in sorted(rough, key=lambda pair: pair[1].bottom):
        base = height_under(cube, [*others, *(group[0] for group in faces)])
        exact = (
            _cube(marker, lens, base)
            if abs(cube.bottom - base) < _OFF_SUPPORT * cube.size
            else None
        )
        if exact:
            group = next((group for group in faces if same_cube(group[0], exact)), None)
            group.append(exact) if group else faces.append([exact])
    return [_merged(group) for group in faces]


def same_cube(first: SceneObject, second: SceneObject) -> bool:
    near = math.dist(first.position, second.position) < first.size / 2
    return near and first.color == second.color and math.isclose(first.size, second.size)


def _cube(marker: Marker, lens: Calibration, base: float | None = None) -> SceneObject | None:
    half, side, eye = marker.size / 2, marker.size * MARKER_SHARE, lens.position
    rays = lens.rays_through(marker.corners)

    def corners(levels: Floats) -> Floats:
        """For each way that it may lie, with the cube's centre at that level."""
        heights = levels[:, None] + half * _HEIGHTS
        return np.asarray(eye + rays * ((heights - eye[2]) / rays[:, 2])[..., None])

    def spans(levels: Floats) -> Floats:
        points = corners(levels)
        lengths = np.linalg.norm(points[:, _PAIRS[0]] - points[:, _PAIRS[1]], axis=2)
        return np.asarray(lengths / _SPANS / side)

    levels = np.full(len(_HEIGHTS), half + (base or 0.0))
    for _ in range(3 if base is None else 0):
        levels = eye[2] - (eye[2] - levels) / spans(levels).mean(axis=1)
    errors = spans(levels).std(axis=1)
    way = int(errors.argmin())
    if not errors[way] < _OUT_OF_SQUARE:
        return None
    points = corners(levels)[way]
    middle = points.mean(axis=0)[:2]
    edges = (points - np.roll(points, 1, axis=0)) @ (1, 1j, 0)  # the upright ones are short
    yaw = float(np.angle((edges**4).sum()) / 4)
    if way:
        along = edges[np.abs(edges).argmax()]
        normal = np.array([-along.imag, along.real]) / abs(along)
        middle = middle - half * normal * np.sign(normal @ (eye[:2] - middle))
    cube = SceneObject("", "cube", marker.color, marker.size, (0.0, 0.0, 0.0))
    return cube.standing_at(tuple(middle.tolist()), float(levels[way]) - half, yaw)


def _merged(faces: list[SceneObject]) -> SceneObject:
    x, y = np.mean([face.spot for face in faces], axis=0).tolist()
    yaw = float(np.angle(sum(np.exp(4j * face.yaw) for face in faces)) / 4)
    return faces[0].standing_at((x, y), faces[0].bottom, yaw)
