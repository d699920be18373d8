"""The map that the robot itself navigates by."""

import asyncio
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from adapters.ros.clock import network_clock
from adapters.ros.connection import connect
from adapters.ros.discovery import discover_names
from adapters.ros.errors import LinkError, MessageError
from adapters.ros.incoming import Message, Placement, parse
from adapters.ros.introspection import Introspection
from adapters.ros.settings import RosSettings
from core.occupancy_grid import MAX_CELLS, OCCUPIED, UNKNOWN, OccupancyGrid

GRID_TYPE = "nav_msgs/msg/OccupancyGrid"
_PATIENCE_S = 20.0  # a large map takes the bridge several seconds to write out
_SAME_WALLS = 0.98


class _MapInfo(Message):
    resolution: Annotated[float, Field(ge=1e-4, le=100)]
    width: Annotated[int, Field(gt=0)]
    height: Annotated[int, Field(gt=0)]
    origin: Placement


class _Map(Message):
    info: _MapInfo
    data: Any  # too long to check one by one


def read_map(message: object) -> OccupancyGrid:
    parsed = parse(_Map, message)
    info = parsed.info
    size = info.width * info.height
    if size > MAX_CELLS:
        raise MessageError(f"it has more than the limit of {MAX_CELLS:,} cells")
    if not isinstance(parsed.data, list) or len(parsed.data) != size:
        raise MessageError(f"data: not a list of {info.width} × {info.height} cells")
    try:
        cells = np.array(parsed.data, dtype=np.int8).reshape(info.height, info.width)
    except (TypeError, ValueError, OverflowError):
        raise MessageError("data: a cell is not a whole number from -1 to 100") from None
    cells[(cells < 0) | (cells > OCCUPIED)] = UNKNOWN
    origin = info.origin.position
    # The resolution travels as a 32-bit number: 0.05 arrives as 0.05000000074505806.
    return OccupancyGrid(cells, float(f"{info.resolution:.7g}"), origin.x, origin.y)


async def _receive_map(given: RosSettings) -> OccupancyGrid:
    messages: asyncio.Queue[object] = asyncio.Queue()
    async with connect(given.url) as connection:
        settings = (await discover_names(Introspection(connection), given)).settings
        topic = settings.resolve(settings.topics.map)
        connection.subscribe(topic, GRID_TYPE, messages.put_nowait)
        try:
            return read_map(await asyncio.wait_for(messages.get(), _PATIENCE_S))
        except TimeoutError:
            raise LinkError(f"nothing came on {topic}; start Nav2's map server") from None


def fetch_map(settings: RosSettings) -> OccupancyGrid:
    """Blocks until the map has come."""
    try:
        return network_clock().run(_receive_map(settings))
    except LinkError as error:
        raise LinkError(
            f"With no map file, the map comes from the robot, and none came from {settings.url}: "
            f"{error}. Check the address, and that rosbridge_server and Nav2 are running."
        ) from None


def map_difference(ours: OccupancyGrid, robots: OccupancyGrid) -> str | None:
    """How the robot's map differs from the site's. Unknown cells are read in different ways."""

    def outline(grid: OccupancyGrid) -> str:
        corner = f"({round(grid.origin_x, 2) + 0:.12g}, {round(grid.origin_y, 2) + 0:.12g})"
        return f"{grid.width} × {grid.height} cells of {grid.resolution:.4g} m from {corner}"

    if outline(ours) != outline(robots):
        return f"the robot's map is {outline(robots)}, but the site's is {outline(ours)}"
    our_walls, robot_walls = ours.cells == OCCUPIED, robots.cells == OCCUPIED
    either = np.count_nonzero(our_walls | robot_walls)
    both = np.count_nonzero(our_walls & robot_walls)
    if both < _SAME_WALLS * either:
        return f"{1 - both / either:.0%} of the walls differ between the robot's map and the site's"
    return None
