"""An object's outline in the colour picture, which is much sharper than its depth."""

import numpy as np

from core.arm.scene import SceneObject
from core.geometry import Floats
from core.perception.camera import Calibration, Frame, Window
from core.perception.colors import Rgb, alike

_AROUND = 4  # pixels
_CONTRAST = 30.0
_TINT = 0.04  # strict, or white would run into a pale table


def grown(window: Window) -> Window:
    rows, columns = (slice(max(s.start - _AROUND, 0), s.stop + _AROUND) for s in window)
    return rows, columns


def outline_rays(frame: Frame, lens: Calibration, window: Window, rgb: Rgb, step: float) -> Floats:
    """Unit rays (n, 3) along the edge of this colour, but not where something is in front of it."""
    assert frame.depth is not None
    colors, depths = frame.color[window].astype(np.float32), frame.depth[window].ravel()
    height, width, _ = colors.shape
    colors = colors.reshape(-1, 3)
    mask = alike(colors, rgb, _TINT).reshape(height, width)
    index = np.arange(mask.size).reshape(height, width)
    crossings = []  # four pixels in a line, from two inside to two outside
    for inside, pixels in ((mask, index), (mask.T, index.T)):
        lines = np.stack([pixels[:-3], pixels[1:-2], pixels[2:-1], pixels[3:]], axis=-1)
        first, last = inside[:-3] & inside[1:-2], inside[2:-1] & inside[3:]
        crossings += [lines[first & ~inside[2:-1]], lines[last & ~inside[1:-2]][:, ::-1]]
    lines = np.vstack(crossings)
    inner, outer = depths[lines[:, 0]], depths[lines[:, 3]]
    own, near, far, other = colors[lines.T]
    contrast = ((own - other) ** 2).sum(axis=1)
    clear = (contrast > _CONTRAST**2) & ~((outer > 0) & (outer < inner - step))
    # The two pixels in the middle are mixed from the outer two, by where the edge runs.
    shares = ((near + far - 2 * other) * (own - other)).sum(axis=1)[clear] / contrast[clear]
    rays = lens.rays[:, *window].reshape(3, -1)
    near, far = rays[:, lines[clear, 1]], rays[:, lines[clear, 2]]
    edges = (near + (far - near) * (shares.clip(0.5, 2) - 0.5)).T.astype(float)
    units: Floats = edges / np.linalg.norm(edges, axis=1, keepdims=True)
    return units


def grazing(item: SceneObject, eye: Floats, rays: Floats) -> tuple[Floats, Floats, Floats]:
    """How far each ray passes outside its outline, the normal there, and the ray's point there."""
    half, count = item.size / 2, len(rays)
    start, ways = (eye - item.position) @ item.rotation, rays @ item.rotation
    # The directions (n, 3, 3) of the three edges that a ray could be grazing.
    if item.shape == "cube":
        edges = np.broadcast_to(np.eye(3), (count, 3, 3))
    elif item.shape == "sphere":
        edges = _cross(ways, start)[:, None]
    else:
        reach = (np.array([half, -half]) - start[2]) / (ways[:, 2:] + 1e-12)
        rims = _cross(start + reach[..., None] * ways[:, None], np.eye(3)[2])
        edges = np.concatenate([rims, np.broadcast_to(np.eye(3)[2], (count, 1, 3))], axis=1)
    normals = _cross(ways[:, None], edges)
    lengths = np.sqrt((normals**2).sum(axis=2)) + 1e-12
    normals /= lengths[..., None]
    offsets = normals @ start
    outward = normals * np.sign(offsets)[..., None]
    furthest = outward if item.shape == "sphere" else np.sign(outward)
    if item.shape == "cylinder":
        furthest[..., :2] = outward[..., :2] / (np.hypot(*outward.T[:2]).T[..., None] + 1e-12)
    gaps = np.abs(offsets) - half * (furthest * outward).sum(axis=2)
    best = np.arange(count), gaps.argmax(axis=1)
    along = (_cross(half * furthest[best] - start, edges[best]) * normals[best]).sum(axis=1)
    return (
        gaps[best],
        outward[best] @ item.rotation.T,
        eye + rays * (along / lengths[best])[:, None],
    )


def _cross(first: Floats, second: Floats) -> Floats:
    """NumPy's takes several times as long on so few."""
    ahead, behind = [1, 2, 0], [2, 0, 1]
    return first[..., ahead] * second[..., behind] - first[..., behind] * second[..., ahead]
