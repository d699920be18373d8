"""The occupancy grid."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from core.errors import InputError
from core.geometry import Floats

FREE = 0
OCCUPIED = 100
UNKNOWN = -1
MAX_CELLS = 50_000_000

Window: TypeAlias = tuple[slice, slice]  # rows and columns

_TILE_CELLS = 2048  # along a side. Work on a whole large map at once would take gigabytes


@dataclass(frozen=True, eq=False)
class OccupancyGrid:
    """Cells as Nav2 holds them: `cells[row, column]`, with row 0 at the bottom of the map.

    Anything but FREE counts as a wall. The origin is the outer corner of cell (0, 0).
    """

    cells: NDArray[np.int8]
    resolution: float
    origin_x: float
    origin_y: float

    @property
    def width(self) -> int:
        return int(self.cells.shape[1])

    @property
    def height(self) -> int:
        return int(self.cells.shape[0])

    def tiles(self, multiple_of: int = 1) -> Iterator[Window]:
        """Squares that cover the grid between them."""
        side = max(1, _TILE_CELLS // multiple_of) * multiple_of
        for top in range(0, self.height, side):
            rows = slice(top, min(top + side, self.height))
            for left in range(0, self.width, side):
                yield rows, slice(left, min(left + side, self.width))

    def around(self, window: Window, margin: int) -> tuple["OccupancyGrid", Window]:
        """The window with this many cells about it, and where the window lies in that."""
        rows, columns = window
        top, left = max(rows.start - margin, 0), max(columns.start - margin, 0)
        part = OccupancyGrid(
            self.cells[top : rows.stop + margin, left : columns.stop + margin],
            self.resolution,
            self.origin_x + left * self.resolution,
            self.origin_y + top * self.resolution,
        )
        inner_rows = slice(rows.start - top, rows.stop - top)
        return part, (inner_rows, slice(columns.start - left, columns.stop - left))

    def cells_of(self, points: Floats) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Rows and columns of points (..., 2). Off the map they are one past its edge."""
        rows = np.floor((points[..., 1] - self.origin_y) / self.resolution)
        columns = np.floor((points[..., 0] - self.origin_x) / self.resolution)
        return (
            np.clip(rows, -1, self.height).astype(np.intp),
            np.clip(columns, -1, self.width).astype(np.intp),
        )

    def centres_of(self, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Floats:
        cells = np.stack([columns, rows], axis=-1) + 0.5
        return np.asarray(cells * self.resolution + np.array([self.origin_x, self.origin_y]))

    def is_free(self, points: Floats) -> NDArray[np.bool_]:
        """Whether each point (..., 2) lies in a free cell. Off the map is not free."""
        rows, columns = self.cells_of(points)
        inside = (rows >= 0) & (rows < self.height) & (columns >= 0) & (columns < self.width)
        free: NDArray[np.bool_] = self.cells[rows % self.height, columns % self.width] == FREE
        return inside & free


@contextmanager
def memory_for(grid: OccupancyGrid) -> Iterator[None]:
    try:
        yield
    except MemoryError as error:
        raise InputError(
            f"There is not enough memory for a map of {grid.width:,} × {grid.height:,} cells. "
            "Crop it, or save it with larger cells."
        ) from error
