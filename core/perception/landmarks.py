"""Edges on the table that stay where they are in the picture, for as long as the camera does."""

from collections.abc import Callable

import numpy as np
from scipy import ndimage

from core.perception.camera import Depths, Indices, Mask, Pixels

SEARCH = 4  # pixels to either side of an edge
_EDGE = 60  # in red, green and blue together, between the pixels on either side
_SHIFTED = 2  # pixels
_FEWEST, _MOST = 15, 150
_FADED = 0.25
_SHARE_SHIFTED = 0.6


class Landmarks:
    def __init__(self, picture: Pixels, usable: Mask) -> None:
        inset = slice(SEARCH + 1, -SEARCH - 1)
        usable = np.pad(usable[inset, inset], SEARCH + 1)
        slopes = [2 * slope for slope in np.gradient(picture.sum(axis=2, dtype=np.float32))]
        # Those that run across the picture, then those that run down it. Each is a line of pixels
        # through the edge, and the contrast in the middle of that line.
        self._edges: list[tuple[Indices, Depths]] = []
        for axis, stride in enumerate((picture.shape[1], 1)):
            steep = np.abs(slopes[axis])
            peaks = steep == ndimage.maximum_filter1d(steep, 2 * SEARCH + 1, axis)
            facing = steep >= np.abs(slopes[1 - axis])
            pixels = np.flatnonzero(usable & peaks & facing & (steep > _EDGE))
            pixels = pixels[:: len(pixels) // _MOST + 1]
            lines = pixels[:, None] + stride * np.arange(-SEARCH - 1, SEARCH + 2)
            self._edges.append((lines, slopes[axis].ravel()[pixels]))

    @property
    def enough(self) -> bool:
        return all(len(lines) >= _FEWEST for lines, _ in self._edges)

    def shifted(self, picture: Pixels, hidden: Callable[[Indices], Mask]) -> bool:
        for lines, contrasts in self._edges:
            in_view = ~hidden(lines).any(axis=1)
            if np.count_nonzero(in_view) < _FEWEST:
                continue
            grey = picture.reshape(-1, 3)[lines[in_view]].sum(axis=2, dtype=np.float32)
            likeness = (grey[:, 2:] - grey[:, :-2]) / contrasts[in_view, None]
            away = np.abs(likeness.argmax(axis=1) - SEARCH) >= _SHIFTED
            if np.mean(away | (likeness.max(axis=1) < _FADED)) > _SHARE_SHIFTED:
                return True
        return False
