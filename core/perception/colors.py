"""Telling colours apart, and naming them, whatever the shade."""

import colorsys
from typing import TypeAlias

import numpy as np

from core.perception.camera import Mask, Pixels, Reals

Rgb: TypeAlias = tuple[float, float, float]

_SAME_TINT = 0.075  # in shares of red, green and blue
_SAME_BRIGHTNESS = 1.55  # as a ratio: one face may be in the light and another not
_DARK = 15.0  # added to each channel, as the tint of a dark pixel is mostly noise
_HUES = (
    (15, "red"),
    (41, "orange"),
    (72, "yellow"),
    (165, "green"),
    (200, "cyan"),
    (255, "blue"),
    (305, "purple"),
    (345, "pink"),
    (361, "red"),
)


def alike(colors: Pixels | Reals, rgb: Rgb, tint: float = _SAME_TINT) -> Mask:
    """Which of the colours (n, 3) could be this one."""
    channels, wanted = colors.T + _DARK, np.add(rgb, _DARK)
    sums, total = channels[0] + channels[1] + channels[2], wanted.sum()
    tints = (channels / sums - (wanted / total)[:, None]) ** 2
    lit = (sums < total * _SAME_BRIGHTNESS) & (sums > total / _SAME_BRIGHTNESS)
    same: Mask = lit & (tints[0] + tints[1] + tints[2] < tint**2)
    return same


def commonest(colors: Pixels) -> Rgb:
    sample = colors[:: len(colors) // 200 + 1]
    groups = (alike(sample, tuple(color)) for color in sample[:: len(sample) // 8 + 1])
    return tuple(np.median(sample[max(groups, key=np.count_nonzero)], axis=0).tolist())


def color_name(colors: Pixels) -> str:
    """Of a thing with these pixels, going by its lit side."""
    hue, saturation, value = colorsys.rgb_to_hsv(*np.percentile(colors, 75, axis=0) / 255)
    if value < 0.22:
        return "black"
    if saturation < 0.2:
        return "white" if value > 0.64 else "grey"
    name = next(name for end, name in _HUES if 360 * hue < end)
    if name == "orange" and value < 0.6:
        return "brown"
    return "pink" if name == "red" and saturation < 0.5 else name
