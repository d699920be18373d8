"""All that one picture of the table shows."""

from dataclasses import dataclass, field, replace

from adapters.mujoco_arm.view.camera import Camera
from core.arm.state import ArmState
from core.dispatch.arm_views import Ghosts
from core.site import Table


@dataclass(frozen=True)
class Shot:
    state: ArmState
    table: Table
    ghosts: Ghosts = field(default_factory=Ghosts)
    camera: Camera = field(default_factory=Camera)
    dark: bool = False

    @property
    def view(self) -> Camera:
        """The camera, as near as this arm's size asks for."""
        return replace(self.camera, scale=self.state.model.planning.scale)
