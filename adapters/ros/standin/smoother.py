"""Nav2's velocity smoother. It goes on sending for a second after its last input."""

import math

import numpy as np

from adapters.ros.incoming import Json
from adapters.ros.settings import RosSettings
from adapters.ros.standin.graph import Graph
from adapters.ros.standin.hardware import CYCLE_S, Hardware
from adapters.ros.standin.parameters import offer_parameters

INPUT_TOPIC = "cmd_vel_nav"
_MOST_CHANGE = np.array([2.5, 3.2]) * CYCLE_S
_TIMEOUT_S = 1.0


class Smoother:
    def __init__(self, graph: Graph, settings: RosSettings, hardware: Hardware) -> None:
        self.parameters = {
            "max_velocity": [0.5, 0.0, 2.0],
            "min_velocity": [-0.5, 0.0, -2.0],
            "max_decel": [-2.5, 0.0, -3.2],
        }
        self._hardware, self._clock = hardware, graph.clock
        self._wanted = self._sent = np.zeros(2)
        self._commanded_at = -math.inf
        node, wheels = map(
            settings.resolve, (settings.topics.velocity_smoother, settings.topics.cmd_vel)
        )
        offer_parameters(graph, node, self.parameters)
        graph.subscribe(node, settings.resolve(INPUT_TOPIC), graph.types[wheels], self._on_twist)
        graph.publishing_nodes[wheels].append(node)

    def command(self, speed: float, turn_rate: float) -> None:
        self._wanted, self._commanded_at = np.array([speed, turn_rate]), self._clock()

    def cycle(self) -> None:
        timed_out = self._clock() - self._commanded_at > _TIMEOUT_S
        if timed_out and not self._sent.any():
            return
        least, most = self.parameters["min_velocity"][::2], self.parameters["max_velocity"][::2]
        wanted = np.clip(self._wanted * (not timed_out), least, most)
        self._sent = np.clip(wanted, self._sent - _MOST_CHANGE, self._sent + _MOST_CHANGE)
        self._hardware.command(*self._sent.tolist())

    def _on_twist(self, message: Json) -> None:
        twist = message.get("twist", message)
        self.command(twist["linear"]["x"], twist["angular"]["z"])
