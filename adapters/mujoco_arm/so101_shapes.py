"""The SO-101's parts as convex solids, to the outer dimensions of its makers' model.

All in millimetres, with every joint at zero. `benchmarks.so101_model` compares the two.
"""

import itertools
import math
from typing import NamedTuple

import numpy as np

from core.geometry import Floats

Span = tuple[float, float]


class Solid(NamedTuple):
    corners: Floats
    material: str = "printed"


def _block(x: Span, y: Span, z: Span, material: str = "printed") -> Solid:
    return Solid(np.array(list(itertools.product(x, y, z)), float), material)


def _cheek(hub: Span, to: Span, y: Span) -> Solid:
    """A side plate 24 mm wide, from `to` (x and z) to a round end about a joint's axis."""
    turns = np.linspace(0, math.tau, 12, endpoint=False)
    side = 12 * np.array([to[1] - hub[1], hub[0] - to[0]]) / math.dist(hub, to)
    outline = [*(hub + 12 * np.column_stack([np.cos(turns), np.sin(turns)])), to + side, to - side]
    return Solid(np.array([(x, across, z) for x, z in outline for across in y]))


def _plate(outline: list[Span], z: Span) -> Solid:
    """Level, and mirrored left to right."""
    return Solid(np.array([(x, s * y, h) for x, y in outline for s in (1, -1) for h in z]))


def _taper(inner: float, *sections: tuple[float, float, float]) -> Solid:
    """A piece of a jaw, flat at y = `inner`. Each section is its z, outer y and half width."""
    corners = [
        (s * half, y, z) for z, outer, half in sections for y in (inner, outer) for s in (1, -1)
    ]
    return Solid(np.array(corners))


# In the makers' frame: x ahead, z up.
LINKS = (
    (
        _plate([(-22.4, 43), (-5, 43), (15, 55.5), (24, 55.5), (64.6, 31)], (-2.4, 15)),
        _block((-31, 19), (-26, 26), (15, 69.6)),
        _block((19, 53), (-22.4, 22.4), (35.7, 56)),
        _block((19, 49), (-12.4, 12.4), (28, 62), "servo"),
    ),
    (
        _plate([(26.6, 6), (34, 12), (62, 23), (86.4, 23)], (16.2, 28)),
        _plate([(26.6, 6), (34, 12), (62, 23), (86.4, 23)], (62, 72.4)),
        _block((62, 86.4), (-23, 23), (28, 62)),
        _block((53, 89.4), (-26.4, 28.7), (72.4, 100.4)),
        _block((56.8, 81.6), (-19.8, 19.8), (100.4, 126.8), "servo"),
    ),
    (
        _cheek((69.3, 116.6), (69.3, 167), (-31.8, -20)),
        _cheek((69.3, 116.6), (69.3, 167), (20, 31.8)),
        _block((57.3, 81.3), (-26, 26), (140, 246.8)),
        _block((81.3, 107.4), (-19.8, 19.8), (216.8, 241.6), "servo"),
    ),
    (
        _cheek((97.2, 229.2), (150, 229.2), (-30.3, -20)),
        _cheek((97.2, 229.2), (150, 229.2), (20, 30.3)),
        _block((135, 188), (-26, 26), (217.2, 241.2)),
        _block((188, 215.9), (-26.5, 26.5), (214.2, 251.1)),
        _block((215.9, 242.3), (-19.8, 19.8), (222, 246.8), "servo"),
    ),
    (
        _cheek((232.1, 234.4), (256, 234.4), (-27.3, -20)),
        _cheek((232.1, 234.4), (256, 234.4), (20, 27.3)),
        _block((255, 276), (-27.3, 35), (218.7, 250)),
        _block((276, 293), (-16, 35), (218.7, 250)),
    ),
)
# In the tool's frame, with the jaws parallel.
HAND = (
    _block((-24, 24), (-35, 30), (-93, -87)),
    _block((-19.8, 19.8), (-15, 30.4), (-87, -62.4), "servo"),
    _taper(-15, (-87, -35, 24), (-66, -35, 24), (-54.6, -35, 12)),
)
FIXED_JAW = (
    _taper(-13.4, (-54.6, -35, 12), (-33.4, -27.5, 8.7)),
    _taper(-11.6, (-33.4, -27.5, 8.7), (-13.6, -20.3, 7.2)),
    _taper(-9.9, (-13.6, -20.3, 7.2), (-3.6, -16.6, 6)),
    _taper(-7.9, (-3.6, -16.6, 6), (6.3, -13, 3)),
)
MOVING_JAW = (
    _taper(10.2, (-84.7, 30.2, 24), (-66, 29.4, 24), (-53, 28, 20)),
    _taper(12.2, (-53, 28, 11), (-12.8, 23.6, 7.2)),
    _taper(10, (-12.8, 23.6, 7.2), (-2.8, 18, 6)),
    _taper(7.9, (-2.8, 18, 6), (7.3, 13, 3)),
)
