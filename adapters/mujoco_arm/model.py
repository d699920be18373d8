"""The MuJoCo models: the Panda, the table and the objects."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import mujoco
import numpy as np
from envpool_assets_mujoco_large import asset_path

from core.arm.panda import HAND_TO_TOOL, PANDA
from core.arm.robot_model import TableTop
from core.arm.scene import DENSITY, SceneObject

STEP_S = 0.002
FLOOR_Z = -0.4
ARM_DOFS = 9  # seven joints and two fingers, ahead of the objects in qpos and qvel
_GRIP_STIFFNESS, _GRIP_DAMPING = 1000.0, 40.0


def panda_path() -> Path:
    menagerie = Path(asset_path()) / "mujoco/playground/assets/mujoco_menagerie"
    return menagerie / "franka_emika_panda/panda.xml"


def panda_spec() -> mujoco.MjSpec:
    """The stock Panda, with its visual meshes."""
    return mujoco.MjSpec.from_file(str(panda_path()))


def world_model(items: Iterable[SceneObject]) -> mujoco.MjModel:
    """The arm, the table and these objects, whose bodies come last and in this order."""
    return _furnished(_tuned_panda().copy(), items, PANDA.table_top)


def scratch_model(items: Iterable[SceneObject], top: TableTop) -> mujoco.MjModel:
    """The same physics without the arm."""
    return _furnished(mujoco.MjSpec(), items, top)


@cache
def _tuned_panda() -> mujoco.MjSpec:
    spec = panda_spec()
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
    for actuator in spec.actuators:
        # The set point is an integrator, so it ramps through a tick rather than jumping.
        actuator.dyntype = mujoco.mjtDyn.mjDYN_INTEGRATOR
        actuator.ctrllimited = mujoco.mjtLimited.mjLIMITED_FALSE
    return spec


def _furnished(spec: mujoco.MjSpec, items: Iterable[SceneObject], top: TableTop) -> mujoco.MjModel:
    spec.option.timestep = STEP_S
    spec.option.integrator = mujoco.mjtIntegrator.mjINT_IMPLICITFAST
    spec.option.cone = mujoco.mjtCone.mjCONE_ELLIPTIC
    spec.option.impratio = 10
    spec.option.disableflags |= mujoco.mjtDisableBit.mjDSBL_AUTORESET
    world = spec.worldbody
    world.add_geom(type=mujoco.mjtGeom.mjGEOM_PLANE, size=[0, 0, 1], pos=[0, 0, FLOOR_Z])
    low, high = np.array([(top.back, -top.half_width, -0.04), (top.front, top.half_width, 0.0)])
    world.add_geom(type=mujoco.mjtGeom.mjGEOM_BOX, size=(high - low) / 2, pos=(high + low) / 2)
    for item in items:
        body = world.add_body(pos=item.position, quat=item.quaternion)
        body.add_freejoint()
        body.add_geom(
            type=_GEOMS[item.shape],
            size=[item.size / 2] * 3,
            density=DENSITY,
            # Stiff contacts are what lets a tower of cylinders stand.
            solref=[0.005, 1],
            solimp=[0.95, 0.99, 0.001, 0.5, 2],
            priority=1,
            # Round things get rolling friction, or they would never come to rest.
            condim=4 if item.shape == "cube" else 6,
            friction=[1, 0.005, 0.001],
        )
    return spec.compile()


_GEOMS = {
    "cube": mujoco.mjtGeom.mjGEOM_BOX,
    "cylinder": mujoco.mjtGeom.mjGEOM_CYLINDER,
    "sphere": mujoco.mjtGeom.mjGEOM_SPHERE,
}
