"""Joins the camera that a site names to perception."""

from dataclasses import dataclass

from adapters.cameras.simulated import SimulatedCamera
from adapters.mujoco_arm.simulator import ArmSimulator
from core.arm.interfaces import ArmDriver
from core.arm.robot_model import RobotModel
from core.perception.camera import Camera
from core.perception.camera_perception import CameraPerception
from core.perception.depth_reader import DepthReader
from core.site import Site
from core.tick import TICK_S

_FIRST_LOOK_S = 1.0


@dataclass(frozen=True)
class Sight:
    perception: CameraPerception
    camera: Camera

    @property
    def simulated(self) -> SimulatedCamera | None:
        return self.camera if isinstance(self.camera, SimulatedCamera) else None

    def close(self) -> None:
        self.camera.close()


def open_sight(site: Site, model: RobotModel, driver: ArmDriver, simulator: ArmSimulator) -> Sight:
    """It has had a first look by the time that it is returned."""
    camera = SimulatedCamera(simulator, site.simulation.seed)
    reader = DepthReader(model, camera.calibration, reference=None)
    perception = CameraPerception(
        model, camera, camera.calibration, reader, lambda: driver.joint_state
    )
    for _ in range(round(_FIRST_LOOK_S / TICK_S)):
        camera.advance(TICK_S)
        perception.advance(TICK_S)
        if perception.observation.settled:
            break
    return Sight(perception, camera)
