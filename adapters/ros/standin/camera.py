"""The stand-in's camera: the walls ahead, drawn from its laser, as a CompressedImage."""

import base64
import io
import math

import numpy as np
from PIL import Image

from adapters.ros.incoming import Json
from adapters.ros.settings import RosSettings
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import Graph

_WIDTH, _HEIGHT, _FOCAL_PX = 320, 240, 220.0
_ABOVE_M, _BELOW_M, _FAR_M = 0.9, 0.25, 10.0
_CEILING, _WALL, _FLOOR = (226, 230, 236), (206, 190, 164), (120, 104, 88)


class Camera:
    def __init__(self, graph: Graph, settings: RosSettings, topic: str, faults: Faults) -> None:
        self._graph, self._topic, self._faults = graph, settings.resolve(topic), faults
        self._publish = graph.publisher(self._topic, "sensor_msgs/msg/CompressedImage")
        self._random = np.random.default_rng(0)
        self._data = ""
        graph.listeners[settings.resolve(settings.topics.scan)].append(self._look)

    def _look(self, scan: Json) -> None:
        """Only for a subscriber, as image_transport does."""
        if self._faults.camera == "silent" or not self._graph.listeners[self._topic]:
            return
        if self._faults.camera == "sound" or not self._data:
            jpeg = io.BytesIO()
            self._picture(scan).save(jpeg, "JPEG")
            self._data = base64.b64encode(jpeg.getvalue()).decode()
        header, kind = self._graph.header("camera"), "rgb8; jpeg compressed bgr8"
        self._publish({"header": header, "format": kind, "data": self._data})

    def _picture(self, scan: Json) -> Image.Image:
        ranges = np.array([each or _FAR_M for each in scan["ranges"]])
        beams = scan["angle_min"] + scan["angle_increment"] * np.arange(len(ranges))
        bearings = np.arctan((_WIDTH / 2 - np.arange(_WIDTH)) / _FOCAL_PX)
        on_laser = math.pi - bearings  # which is mounted backwards and upside down
        depths = np.interp(on_laser, beams, ranges, period=math.tau) * np.cos(bearings)
        heights = (_HEIGHT / 2 - np.arange(_HEIGHT))[:, None] * depths / _FOCAL_PX
        walls = np.outer(1 / (1 + 0.12 * depths), _WALL)
        above, below = (heights > _ABOVE_M)[..., None], (heights < -_BELOW_M)[..., None]
        pixels = np.where(above, _CEILING, np.where(below, _FLOOR, walls))
        noise = self._random.integers(8, size=(_HEIGHT, _WIDTH, 1))
        return Image.fromarray((pixels + noise).astype(np.uint8))
