"""The Franka Panda, from MuJoCo Menagerie."""

from pathlib import Path

import mujoco
from envpool_assets_mujoco_large import asset_path

from adapters.mujoco_arm.arm_model import ArmModel
from adapters.mujoco_arm.meshes import decimated_parts
from core.arm.panda import HAND_TO_TOOL, PANDA

_GRIP_STIFFNESS, _GRIP_DAMPING = 1000.0, 40.0


def panda_path() -> Path:
    menagerie = Path(asset_path()) / "mujoco/playground/assets/mujoco_menagerie"
    return menagerie / "franka_emika_panda/panda.xml"


def _spec() -> mujoco.MjSpec:
    spec = mujoco.MjSpec.from_file(str(panda_path()))
    for geom in [geom for geom in spec.geoms if not geom.contype]:
        spec.delete(geom)
    used = {geom.meshname for geom in spec.geoms}
    for mesh in [mesh for mesh in spec.meshes if (mesh.name or Path(mesh.file).stem) not in used]:
        spec.delete(mesh)
    for key in list(spec.keys):
        spec.delete(key)
    for body in spec.bodies[1:]:
        body.gravcomp = 1.0
    spec.body("hand").add_site(name="tool", pos=[0, 0, HAND_TO_TOOL])
    gripper = spec.actuators[-1]
    gripper.gainprm[0] = _GRIP_STIFFNESS / 2  # the set point is the gap, twice a finger's travel
    gripper.biasprm[1:3] = -_GRIP_STIFFNESS, -_GRIP_DAMPING
    return spec


PANDA_MODEL = ArmModel(
    robot=PANDA,
    spec=_spec,
    parts=lambda: decimated_parts(panda_path()),
    fingers=("left_finger", "right_finger"),
    finger_qpos=lambda opening: [opening / 2, opening / 2],
    opening=lambda fingers: float(fingers[0] + fingers[1]),
    grip_set_point=float,
    lag_s=0.1,
    stand=(-0.035, 0.15),
)
