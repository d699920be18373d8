"""The forbidden zones as a Nav2 keepout mask, so that the robot's own stack avoids them too."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import shapely
from numpy.typing import NDArray

from adapters.atomic_file import unused_path
from adapters.site.nav2_map import MapSettings, write_map
from adapters.site.validation import validate
from adapters.site.yaml_file import read_yaml
from core.errors import InputError
from core.occupancy_grid import FREE, OCCUPIED
from core.site import Floor

_HEADER = b"# A keepout mask for Nav2, written by Sayso. Black cells are forbidden.\n"


def keepout_cells(floor: Floor) -> NDArray[np.bool_]:
    """Every cell that a forbidden zone reaches into, however little."""
    grid = floor.grid
    mask = np.zeros(grid.cells.shape, bool)
    origin = np.array([grid.origin_x, grid.origin_y])
    for zone in floor.zones:
        if not zone.forbidden:
            continue
        area = shapely.transform(zone.area, lambda points: (points - origin) / grid.resolution)
        _, bottom, _, top = shapely.bounds(area)
        rows = np.arange(max(0, int(bottom)), min(grid.height, int(top) + 1))
        strips = shapely.intersection(area, shapely.box([0], rows, [grid.width], rows + 1))
        # A connected piece of a one-cell strip touches every cell between its two ends.
        pieces, strip = shapely.get_parts(strips, return_index=True)
        solid = shapely.area(pieces) > 0
        for row, bounds in zip(rows[strip[solid]], shapely.bounds(pieces[solid]), strict=True):
            mask[row, int(bounds[0]) : int(np.ceil(bounds[2]))] = True
    return mask


def export_keepout(floor: Floor, path: Path) -> Path:
    """Write the mask's YAML to `path`, and return the image that was written beside it."""
    if path.suffix == ".pgm":
        raise InputError(f"Name the mask's YAML file, not its image: {path.stem}.yaml.")
    image = _earlier_image(path) if path.exists() else unused_path(path.with_suffix(".pgm"))
    cells = np.where(keepout_cells(floor), np.int8(OCCUPIED), np.int8(FREE))
    return write_map(replace(floor.grid, cells=cells), path, image, _HEADER)


def _earlier_image(path: Path) -> Path:
    """Masks lie beside maps, and a slip in the file dialog must not cost the map."""
    file = read_yaml(path)
    if not file.content.startswith(_HEADER):
        raise InputError(f"{path} is not a mask that Sayso wrote. Choose another file name.")
    return path.parent / Path(validate(MapSettings, file.root.value, file).image).name
