"""AMCL on its stock settings, or a localiser that publishes only TF."""

import math

from adapters.ros.incoming import Json
from adapters.ros.outgoing import placement
from adapters.ros.settings import RosSettings
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import Graph
from adapters.ros.standin.interfaces import planar
from adapters.ros.standin.parameters import offer_parameters
from adapters.simulated_base.base import SimulatedBase
from core.geometry import Pose, wrap_angle

_STEP_M, _STEP_RAD = 0.25, 0.2
_FINDS_M = 0.5
# What it reports, one update after another, however good its pose really is.
_DEVIATIONS = ((0.26, 0.25), (0.31, 0.29), (0.43, 0.36), (0.53, 0.40), (0.31, 0.29))
_ESTIMATE = "geometry_msgs/msg/PoseWithCovarianceStamped"


class Localiser:
    def __init__(
        self, graph: Graph, settings: RosSettings, faults: Faults, parts: SimulatedBase, amcl: bool
    ) -> None:
        self.map_from_odometry = parts.body.pose
        self.mistake = Pose(0.0, 0.0)  # of a pose that was set wrongly, or a robot that was carried
        self._graph, self._settings, self._faults, self._parts = graph, settings, faults, parts
        self._amcl = amcl
        self._updates = 0
        self._reported: tuple[Pose, object] | None = None
        topics, resolve = settings.topics, settings.resolve
        graph.subscribe(
            resolve("amcl"), resolve(topics.initial_pose), _ESTIMATE, self._on_initial_pose
        )
        if amcl:
            graph.publisher(resolve(topics.amcl_pose), _ESTIMATE, latched=True)
            graph.services[resolve("request_nomotion_update")] = self._look_again
            names = {"scan_topic": topics.scan, "global_frame_id": settings.frames.map}
            offer_parameters(graph, resolve("amcl"), names)

    def update(self, odometry: Pose) -> Json | None:
        """With every scan. Only after some motion is there a new estimate to publish."""
        localiser, faults, last = self._parts.localiser, self._faults, self._reported
        trouble = localiser.lost, faults.nan_covariance, faults.amcl_deviation
        if (
            last is not None
            and last[1] == trouble
            and odometry.distance_to(last[0].x, last[0].y) <= _STEP_M
            and abs(wrap_angle(odometry.yaw - last[0].yaw)) <= _STEP_RAD
        ):
            return None
        self._reported, estimate = (odometry, trouble), self.mistake.compose(localiser.pose)
        self.map_from_odometry = estimate.compose(odometry.inverse())
        usual = _DEVIATIONS[self._updates % len(_DEVIATIONS)]
        position, heading = localiser.deviations if localiser.lost else usual
        self._updates += 1
        covariance = [0.0] * 36
        covariance[0], covariance[35] = (faults.amcl_deviation or position) ** 2, heading**2
        covariance[7] = math.nan if faults.nan_covariance else covariance[0]
        pose = {"pose": placement(estimate), "covariance": covariance}
        header = self._graph.header(self._settings.frames.map)
        return {"header": header, "pose": pose} if self._amcl else None

    def _look_again(self, _: Json) -> Json:
        self._faults.amcl_deviation *= 0.7
        self._updates, self._reported = 0, None
        return {}

    def _on_initial_pose(self, message: Json) -> None:
        told, true = planar(message["pose"]["pose"]), self._parts.body.pose
        near = true.distance_to(told.x, told.y) < _FINDS_M
        self.mistake = Pose(0.0, 0.0) if near else told.compose(true.inverse())
        self._parts.localiser.reset()
        self._updates, self._reported = 0, None
