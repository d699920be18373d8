"""Stands in for the optional node in robot/, with the same topics and the same patience."""

import math

from adapters.ros.incoming import Json
from adapters.ros.outgoing import HEARTBEAT_TOPIC, WATCHDOG_TOPIC
from adapters.ros.settings import RosSettings
from adapters.ros.standin.graph import Graph

_SILENCE_S = 0.4
_CANCEL_FOR_S = 2.0


class Watchdog:
    def __init__(self, graph: Graph, settings: RosSettings) -> None:
        self._graph = graph
        self._driving_at = -math.inf
        self._announce = graph.publisher(settings.resolve(WATCHDOG_TOPIC), "std_msgs/msg/Empty")
        topic = settings.resolve(HEARTBEAT_TOPIC)
        graph.subscribe("/sayso_watchdog", topic, "std_msgs/msg/String", self._on_heartbeat)

    def cycle(self) -> None:
        self._announce({})
        if _SILENCE_S < self._graph.clock() - self._driving_at < _SILENCE_S + _CANCEL_FOR_S:
            for server in self._graph.actions.values():
                server.cancel()

    def _on_heartbeat(self, message: Json) -> None:
        self._driving_at = self._graph.clock() if message["data"].endswith("driving") else -math.inf
