"""The MuJoCo models: an arm, the table and the objects."""

from collections.abc import Iterable
from functools import cache

import mujoco
import numpy as np

from adapters.mujoco_arm.arm_model import ArmModel
from adapters.mujoco_arm.panda import PANDA_MODEL
from adapters.mujoco_arm.so101 import SO101_MODEL
from core.arm.robot_model import RobotModel, TableTop
from core.arm.scene import DENSITY, SceneObject
from core.errors import InputError

STEP_S = 0.002
FLOOR_Z = -0.4

_ARM_MODELS = {arm.robot.name: arm for arm in (PANDA_MODEL, SO101_MODEL)}


def arm_model(robot: RobotModel) -> ArmModel:
    if robot.name not in _ARM_MODELS:
        raise InputError(f"There is no simulation of the arm '{robot.name}'.")
    return _ARM_MODELS[robot.name]


def world_model(robot: RobotModel, items: Iterable[SceneObject]) -> mujoco.MjModel:
    """The arm, the table and these objects, whose bodies come last and in this order."""
    return _furnished(_arm_spec(robot).copy(), items, robot.table_top)


def scratch_model(items: Iterable[SceneObject], top: TableTop) -> mujoco.MjModel:
    """The same physics without the arm."""
    return _furnished(mujoco.MjSpec(), items, top)


@cache
def _arm_spec(robot: RobotModel) -> mujoco.MjSpec:
    spec = arm_model(robot).spec()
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
