"""Finding the table in a depth picture, and cutting what stands on it into separate things."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from core.geometry import Floats
from core.perception.camera import Depths, Frame, Indices, Mask, depth_noise
from core.perception.colors import alike, commonest

MIN_PIXELS = 14
_MIN_INSIDE = 3  # the edge of anything throws stray readings, but in a line that has no inside
_STEP = 0.018  # between neighbouring pixels of one surface, as a share of their depth
_MOST_COLORS = 8
_PLANES_TRIED = 60


def table_plane(points: Floats) -> Floats:
    """The plane that most of these points, in the camera's frame, lie in: by RANSAC.

    A point's height above it is `point @ plane[:3] + plane[3]`.
    """
    points = points[:: len(points) // 4000 + 1]
    near = 2 * depth_noise(float(np.median(points[:, 2])))
    first, second, third = np.random.default_rng(0).choice(points, (3, _PLANES_TRIED))
    normals = np.cross(second - first, third - first)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12
    inside = np.abs(points @ normals.T - (first * normals).sum(axis=1)) < near
    on_it = inside[:, (inside.sum(axis=0) * normals.any(axis=1)).argmax()]
    for _ in range(3):
        middle = points[on_it].mean(axis=0)
        normal = np.linalg.svd(points[on_it] - middle, full_matrices=False)[2][2]
        on_it = np.abs((points - middle) @ normal) < near
    plane: Floats = np.append(normal, -middle @ normal) * -np.sign(middle @ normal)
    return plane


def least_height(depth: float) -> float:
    """What is lower than this, on a table so far away, cannot be told from the table."""
    return max(0.002 + 2.2 * depth_noise(depth), 0.006)


def segments(mask: Mask, frame: Frame) -> list[Indices]:
    """The pixels of each thing in the mask: it has one colour or a pattern, and no step in it."""
    assert frame.depth is not None
    if np.count_nonzero(eroded(mask)) < _MIN_INSIDE:
        return []
    found: list[Indices] = []
    for whole in _connected(np.flatnonzero(mask), frame.depth):
        rest, parts = whole, list[Indices]()
        for _ in range(_MOST_COLORS):
            colors = frame.color.reshape(-1, 3)[rest]
            same = alike(colors, commonest(colors))
            parts += _connected(rest[same], frame.depth)
            rest = rest[~same]
            if len(rest) < MIN_PIXELS:
                break
        # A pattern falls apart into specks, and is there all the same.
        specks = np.setdiff1d(whole, np.concatenate([whole[:0], *parts]), assume_unique=True)
        found += [*parts, *_connected(specks, frame.depth)]
    return found


def eroded(mask: Mask) -> Mask:
    """Without its border. SciPy's erosion is too slow for every frame."""
    inner = np.zeros_like(mask)
    inner[1:-1, 1:-1] = mask[:-2, 1:-1] & mask[2:, 1:-1] & mask[1:-1, :-2] & mask[1:-1, 2:]
    return inner & mask


def _connected(pixels: Indices, depth: Depths) -> Iterator[Indices]:
    if len(pixels) < MIN_PIXELS:
        return
    rows, columns = np.divmod(pixels, depth.shape[1])
    rows, columns = rows - rows.min(), columns - columns.min()
    patch = np.full((rows.max() + 1, columns.max() + 1), np.nan, np.float32)
    patch[rows, columns] = depth.ravel()[pixels]
    # Pixels at the even places, and between them whether they join.
    joins = np.zeros((2 * patch.shape[0] - 1, 2 * patch.shape[1] - 1), bool)
    joins[::2, ::2] = patch > 0
    joins[1::2, ::2] = np.abs(np.diff(patch, axis=0)) < _STEP * patch[1:]
    joins[::2, 1::2] = np.abs(np.diff(patch, axis=1)) < _STEP * patch[:, 1:]
    labels = ndimage.label(joins)[0][2 * rows, 2 * columns]
    sizes, insides = np.bincount(labels), np.bincount(labels, eroded(patch > 0)[rows, columns])
    for label in np.flatnonzero((sizes >= MIN_PIXELS) & (insides >= _MIN_INSIDE)):
        yield pixels[labels == label]
