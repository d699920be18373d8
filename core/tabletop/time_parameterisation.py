"""Time parameterisation: the quickest way along a path within the joints' and the tool's limits.

One pass forwards and one backwards over the squared speed along the path, as in TOPP.
"""

import math

import numpy as np

from core.arm.robot_model import RobotModel
from core.geometry import Floats, interpolate, path_lengths
from core.tick import TICK_S

_SPEED_SHARE = 0.8  # of the joints' limits
TOOL_SPEED = 1.2
_LANDING = 1.5  # m/s²: the tool slows more gently than it could, so as not to overshoot
_STEP = 0.008  # rad along the path
_BEND_SHARE = 0.85  # of a joint's acceleration that a bend may use up


def resampled(path: Floats) -> Floats:
    """The same path, in the equal steps that `parameterise` needs."""
    along = path_lengths(path)
    count = max(math.ceil(along[-1] / _STEP), 8)
    return interpolate(np.linspace(0, along[-1], count + 1), along, path)


def parameterise(
    model: RobotModel, path: Floats, tool_speeds: Floats | float = TOOL_SPEED
) -> Floats:
    """The joint angles at each tick, from rest to rest. `tool_speeds` caps each row of the path."""
    step = path_lengths(path)[-1] / (len(path) - 1)
    if step < 1e-7:
        return path[[0, -1]]
    accelerations = np.array(model.planning.accelerations)
    slopes = np.gradient(path, step, axis=0)
    bends = np.pad(np.diff(path, 2, axis=0), ((1, 1), (0, 0))) / step**2
    steep = np.maximum(np.abs(slopes), 1e-9)
    travelled = path_lengths(model.tool_points(path))
    tool_caps = np.minimum(tool_speeds**2, 2 * _LANDING * (travelled[-1] - travelled + 0.002))
    # The square of the speed along the path: its limits are linear, as is its growth.
    squares = np.minimum.reduce(
        [
            ((_SPEED_SHARE * model.max_speeds / steep) ** 2).min(axis=1),
            (_BEND_SHARE * accelerations / np.maximum(np.abs(bends), 1e-9)).min(axis=1),
            tool_caps / np.maximum(np.gradient(travelled, step), 1e-9) ** 2,
        ]
    )
    squares[[0, -1]] = 0
    free, used = accelerations / steep, np.sign(slopes) * bends / steep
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
