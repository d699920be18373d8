"""Keeps up with the robot's own map and filter masks."""

import asyncio
import math
from functools import partial

from adapters.ros.capabilities import Capabilities
from adapters.ros.clock import Clock
from adapters.ros.connection import Connection
from adapters.ros.errors import MessageError
from adapters.ros.incoming import Message, Number, parse
from adapters.ros.robot_map import GRID_TYPE, map_difference, read_map
from core.navigation.masks import MaskError, in_metres_a_second, keepout_zones, speed_zones
from core.occupancy_grid import OccupancyGrid
from core.site import Zone

_KEEPOUT, _SPEED_PERCENT, _SPEED = range(3)
_USUAL_FILTERS = ("costmap_filter_info", "keepout_costmap_filter_info", "speed_costmap_filter_info")
_REPLAY_S = 0.3  # for what is latched to come
_RESUBSCRIBE_S = 10.0
_MAP_PATIENCE_S = 3.0
_REASON = "the robot's own mask says so"


class _FilterInfo(Message):
    type: int
    filter_mask_topic: str
    base: Number
    multiplier: Number


class RobotMaps:
    """It needs a connection of its own, since a large map holds up whatever follows it."""

    def __init__(self, site_grid: OccupancyGrid, clock: Clock) -> None:
        self.compared = False
        self.difference: str | None = None
        self.problems: dict[str, str] = {}  # by topic
        self.zones: tuple[Zone, ...] = ()
        self._site_grid, self._clock = site_grid, clock
        self._masks: dict[str, list[Zone] | None] = {}  # by their info's topic; None is awaited
        self._listening_since = math.inf

    @property
    def awaited_mask(self) -> str | None:
        """The topic that announces a mask which has not been read."""
        return next((topic for topic, zones in list(self._masks.items()) if zones is None), None)

    @property
    def listening(self) -> bool:
        """For long enough to have heard of any mask."""
        return self._clock() - self._listening_since > _REPLAY_S

    @property
    def settled(self) -> bool:
        waited = self._clock() - self._listening_since > _MAP_PATIENCE_S
        return self.listening and (self.compared or waited) and not self.awaited_mask

    async def listen(self, connection: Connection, robot: Capabilities) -> None:
        resolve = robot.settings.resolve
        self._masks = {topic: self._masks.get(topic) for topic in robot.names.filter_topics}
        filters = {*self._masks, *map(resolve, _USUAL_FILTERS)}
        while True:
            for topic in filters:
                if self._masks.get(topic) is None:
                    read = partial(self._read_filter, connection, robot, topic)
                    connection.subscribe(topic, "nav2_msgs/msg/CostmapFilterInfo", read)
            await connection.ping()
            if not (self.compared and connection.subscribes_to(resolve(robot.settings.topics.map))):
                topic = resolve(robot.settings.topics.map)
                connection.subscribe(topic, GRID_TYPE, partial(self._read_map, topic))
            self._listening_since = min(self._listening_since, self._clock())
            await asyncio.sleep(_RESUBSCRIBE_S)

    def _read_map(self, topic: str, message: object) -> None:
        try:
            self.difference = map_difference(self._site_grid, read_map(message))
            self.compared = True
        except MessageError as error:
            self.problems[topic] = str(error)

    def _read_filter(
        self, connection: Connection, robot: Capabilities, topic: str, message: object
    ) -> None:
        self._masks.setdefault(topic, None)
        try:
            info = parse(_FilterInfo, message)
        except MessageError as error:
            self.problems[topic] = str(error)
            return
        if info.type not in (_KEEPOUT, _SPEED_PERCENT, _SPEED):
            self._masks[topic] = []
            return
        read = partial(self._read_mask, robot, topic, info)
        connection.subscribe(robot.settings.resolve(info.filter_mask_topic), GRID_TYPE, read)

    def _read_mask(
        self, robot: Capabilities, topic: str, info: _FilterInfo, message: object
    ) -> None:
        try:
            zones = _zones_of(read_map(message), self._site_grid, info, robot)
        except (MessageError, MaskError) as error:
            self.problems[topic], self._masks[topic] = str(error), None
            return
        masks = self._masks | {topic: zones}
        self.zones = tuple(zone for found in masks.values() for zone in found or ())
        self._masks = masks


def _zones_of(
    mask: OccupancyGrid, grid: OccupancyGrid, info: _FilterInfo, robot: Capabilities
) -> list[Zone]:
    if info.type == _KEEPOUT:
        return keepout_zones(mask, grid, _REASON)
    zones = speed_zones(mask, grid, info.base, info.multiplier, _REASON)
    if info.type == _SPEED:
        return zones
    if not (top_speed := min(robot.speeds.values(), default=0.0)):
        raise MessageError("it is in percent of a top speed that the controller does not tell")
    return list(in_metres_a_second(zones, top_speed / 100, top_speed))
