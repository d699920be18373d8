"""The map, the filter masks and the costmap's footprint."""

import json

import numpy as np

from adapters.ros.outgoing import placement
from adapters.ros.robot_map import GRID_TYPE
from adapters.ros.settings import RosSettings
from adapters.ros.standin.graph import Graph
from adapters.ros.standin.parameters import offer_parameters
from adapters.ros.standin.quirks import Quirks
from core.geometry import Pose
from core.occupancy_grid import OccupancyGrid
from core.site import Floor


def serve_maps(graph: Graph, settings: RosSettings, quirks: Quirks, floor: Floor) -> None:
    resolve, header = settings.resolve, graph.header(settings.frames.map)

    def publish(topic: str, grid: OccupancyGrid) -> None:
        info = {
            "map_load_time": graph.stamp(),
            "resolution": float(np.float32(grid.resolution)),
            "width": grid.width,
            "height": grid.height,
            "origin": placement(Pose(grid.origin_x, grid.origin_y)),
        }
        message = {"header": header, "info": info, "data": grid.cells.ravel().tolist()}
        graph.publisher(resolve(topic), GRID_TYPE, latched=True)(message)

    publish(settings.topics.map, floor.grid)
    for kind, (name, mask) in enumerate(
        {"keepout": quirks.keepout_mask, "speed": quirks.speed_mask}.items()
    ):
        if mask:
            publish(f"{name}_filter_mask", mask)
            info = {"header": header, "type": kind, "filter_mask_topic": f"{name}_filter_mask"}
            announce = graph.publisher(
                resolve(f"{name}_filter_info"), "nav2_msgs/msg/CostmapFilterInfo", latched=True
            )
            announce(info | {"base": 0.0, "multiplier": 1.0})
    footprint = quirks.footprint or floor.limits.outline
    is_round = isinstance(footprint, float)
    values = {
        "robot_base_frame": settings.frames.base,
        "robot_radius": footprint if is_round else 0.1,
    }
    if quirks.tells_footprint:
        values["footprint"] = "[]" if is_round else json.dumps(footprint)
        offer_parameters(graph, resolve(settings.topics.local_costmap), values)
