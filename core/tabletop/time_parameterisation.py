"""The quickest way along a path that keeps to the joints' and the tool's limits."""

import math

import numpy as np

from core.arm.panda import MAX_SPEEDS, tool_points
from core.geometry import Floats
from core.tick import TICK_S

SPEEDS = 0.8 * MAX_SPEEDS
ACCELERATIONS = np.array([5.0, 5.0, 5.0, 5.0, 8.0, 8.0, 10.0])  # rad/s², below the Panda's own
TOOL_SPEED = 1.2
_LANDING = 1.5  # m/s²: the tool slows more gently than it could, so as not to overshoot
_STEP = 0.008  # rad along the path
_BEND_SHARE = 0.85  # of a joint's acceleration that a bend may use up


def lengths(points: Floats) -> Floats:
    """The distance from the first point to each."""
    return np.append(0.0, np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1)))


def interpolate(wanted: Floats, given: Floats, rows: Floats) -> Floats:
    return np.column_stack([np.interp(wanted, given, column) for column in rows.T])


def resampled(path: Floats) -> Floats:
    """The same path, in the equal steps that `timed` needs."""
    along = lengths(path)
    count = max(math.ceil(along[-1] / _STEP), 8)
    return interpolate(np.linspace(0, along[-1], count + 1), along, path)


def parameterise(path: Floats, tool_speeds: Floats | float = TOOL_SPEED) -> Floats:
    """The joint angles at each tick, from rest to rest. `tool_speeds` caps each row of the path."""
    step = lengths(path)[-1] / (len(path) - 1)
    if step < 1e-7:
        return path[[0, -1]]
    slopes = np.gradient(path, step, axis=0)
    bends = np.pad(np.diff(path, 2, axis=0), ((1, 1), (0, 0))) / step**2
    steep = np.maximum(np.abs(slopes), 1e-9)
    travelled = lengths(tool_points(path))
    tool_caps = np.minimum(tool_speeds**2, 2 * _LANDING * (travelled[-1] - travelled + 0.002))
    # The square of the speed along the path: its limits are linear, as is its growth.
    squares = np.minimum.reduce(
        [
            ((SPEEDS / steep) ** 2).min(axis=1),
            (_BEND_SHARE * ACCELERATIONS / np.maximum(np.abs(bends), 1e-9)).min(axis=1),
            tool_caps / np.maximum(np.gradient(travelled, step), 1e-9) ** 2,
        ]
    )
    squares[[0, -1]] = 0
    free, used = ACCELERATIONS / steep, np.sign(slopes) * bends / steep
    for row in range(len(path) - 1):
        gain = max((free[row] - used[row] * squares[row]).min(), 0)
        squares[row + 1] = min(squares[row + 1], squares[row] + 2 * step * gain)
    for row in range(len(path) - 1, 0, -1):
        gain = max((free[row] + used[row] * squares[row]).min(), 0)
        squares[row - 1] = min(squares[row - 1], squares[row] + 2 * step * gain)
    return _sampled(path, np.sqrt(squares), step)


def _sampled(path: Floats, speeds: Floats, step: float) -> Floats:
    spans = 2 * step / (speeds[:-1] + speeds[1:])
    times = np.append(0.0, np.cumsum(spans))
    ticks = np.linspace(0, times[-1], math.ceil(times[-1] / TICK_S) + 1)
    rows = np.minimum(np.searchsorted(times, ticks, side="right") - 1, len(spans) - 1)
    since = ticks - times[rows]
    gained = (speeds[rows + 1] - speeds[rows]) / spans[rows] * since
    reached = rows + (speeds[rows] + gained / 2) * since / step
    return interpolate(reached, np.arange(len(path), dtype=float), path)
