"""What a stereo depth camera does to a perfect picture."""

import numpy as np
from scipy import ndimage

from core.perception.camera import Calibration, Depths, Pixels

_NOISE_AT_1_M = 0.0025  # it grows with the square of the depth
_WARP_AT_1_M = 0.0007  # the part that is the same in every frame, so averaging leaves it
_NEAREST_M = 0.18
_BASELINE_M = 0.05
_EDGE = 0.02  # a step between two pixels, as a share of their depth
_COLOR_NOISE = 3.0
_SPECKLE, _EDGE_HOLES, _EDGE_STRAYS = 2.3, 0.4, -0.6  # standard deviations: 1%, 34% and 27%
_SLACK = 96  # noise is drawn once, this much larger than the picture, and shifted for each frame


class SensorNoise:
    def __init__(self, lens: Calibration, rng: np.random.Generator) -> None:
        self._rng, self._shape = rng, (lens.height, lens.width)
        self._disparity = np.float32(_BASELINE_M * lens.matrix[0, 0])
        self._columns = np.arange(lens.width, dtype=np.float32)
        larger = lens.height + _SLACK, lens.width + _SLACK
        self._field = self._smooth(larger, 0.8)  # neighbouring pixels err alike
        grain = _COLOR_NOISE * rng.standard_normal((*larger, 3), np.float32)
        self._grain = grain.round().astype(np.int16)
        coarse = self._smooth((lens.height // 20 + 1, lens.width // 20 + 1), 1.0)
        self._warp = _WARP_AT_1_M * ndimage.zoom(coarse, 20, order=1)[: lens.height, : lens.width]

    def show(self, color: Pixels, depth: Depths) -> None:
        """The perfect picture from now on."""
        self._color = sharp = color.astype(np.int16)
        sharp[:, 1:-1] = (sharp[:, :-2] + 6 * sharp[:, 1:-1] + sharp[:, 2:]) >> 3  # a soft lens
        flat, width = depth.ravel(), self._shape[1]
        self._steps = []
        for stride in (1, width):
            steps = flat[stride:] - flat[:-stride]
            edges = np.flatnonzero(np.abs(steps) > _EDGE * flat[stride:])
            self._steps += [(edges, steps[edges]), (edges + stride, -steps[edges])]
        # What the second lens cannot see, because something nearer is in its way.
        shifted = self._columns - self._disparity / depth
        shadow = np.minimum.accumulate(shifted[:, ::-1], axis=1)[:, ::-1] < shifted - 0.5
        seen = depth * ~(shadow | (depth < _NEAREST_M))
        self._depth, self._spread = seen + self._warp * seen**2, _NOISE_AT_1_M * seen**2

    def frame(self) -> tuple[Pixels, Depths]:
        depth = self._depth + self._spread * self._part(self._field)
        flat, chance = depth.ravel(), self._part(self._field).ravel()
        for edges, steps in self._steps:
            # A reading on an edge is lost, or lands somewhere between the two surfaces.
            luck = chance[edges]
            strays = np.clip(_EDGE_STRAYS - luck, 0, 1) * (flat[edges] > 0)
            flat[edges] = (flat[edges] + strays * steps / 2) * (luck < _EDGE_HOLES)
        flat *= chance < _SPECKLE
        color = (self._color + self._part(self._grain)).clip(0, 255).astype(np.uint8)
        return color, np.rint(depth * 1000) / 1000

    def _part(self, larger: np.ndarray) -> np.ndarray:
        top, left = self._rng.integers(_SLACK, size=2)
        return larger[top : top + self._shape[0], left : left + self._shape[1]]

    def _smooth(self, shape: tuple[int, int], over: float) -> Depths:
        field = ndimage.gaussian_filter(self._rng.standard_normal(shape, np.float32), over)
        unit: Depths = field / field.std()
        return unit
