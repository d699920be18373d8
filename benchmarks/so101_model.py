"""Sayso's SO-101 against its makers' model: kinematics, gravity, and what the gate's spheres cover.

Give the path of Simulation/SO101/so101_new_calib.xml in a clone of TheRobotStudio/SO-ARM100.
"""

import argparse

import mujoco
import numpy as np
from scipy.spatial.distance import cdist

from adapters.mujoco_arm.model import world_model
from core.arm.collision_checking import CollisionChecker
from core.arm.scene import Scene
from core.arm.so101 import JAW, SO101, SOLE
from core.geometry import Floats

_VISUAL_GROUP = 2


def _posed(model: mujoco.MjModel, qpos: Floats) -> mujoco.MjData:
    data = mujoco.MjData(model)
    data.qpos[:] = qpos
    mujoco.mj_forward(model, data)
    return data


def _outside_m(theirs: mujoco.MjModel, data: mujoco.MjData, opening: float) -> dict[str, float]:
    """For each of their meshes, how far it sticks out of the spheres."""
    frames = SO101.link_frames(data.qpos[None, :5])
    centres = CollisionChecker(SO101, Scene(), ()).spheres(frames, opening)[0]
    radii = np.concatenate([SO101.spheres[:, 4], *(f.spheres[:, 3] for f in SO101.gripper.fingers)])
    found = {}
    for geom in np.flatnonzero(theirs.geom_group == _VISUAL_GROUP):
        mesh = theirs.geom_dataid[geom]
        points = theirs.mesh_vert[theirs.mesh_vertadr[mesh] :][: theirs.mesh_vertnum[mesh]]
        points = points @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom] + (0, 0, SOLE)
        name = f"{theirs.body(theirs.geom_bodyid[geom]).name}: {theirs.mesh(mesh).name}"
        found[name] = float((cdist(points, centres) - radii).min(axis=1).max())
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("xml")
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    theirs, ours = mujoco.MjModel.from_xml_path(args.xml), world_model(SO101, [])
    rng = np.random.default_rng(args.seed)
    tip_m = torque_nm = 0.0
    outside: dict[str, float] = {}
    for trial in range(args.count):
        joints, opening = rng.uniform(SO101.lower, SO101.upper), rng.uniform(0.004, 0.07)
        data, own = (_posed(m, np.append(joints, JAW.angle(opening))) for m in (theirs, ours))
        tip = (SO101.tool_pose(joints) @ (0, JAW.fixed_y, 0, 1))[:3] - (0, 0, SOLE)
        tip_m = max(tip_m, float(np.linalg.norm(tip - data.site("gripperframe").xpos)))
        torque_nm = max(torque_nm, float(np.abs(data.qfrc_bias - own.qfrc_bias).max()))
        for name, far in _outside_m(theirs, data, opening).items() if trial < 5 else ():
            outside[name] = max(outside.get(name, 0.0), far)
    print(f"fixed jaw within {1000 * tip_m:.2f} mm, gravity's torques within {torque_nm:.4f} Nm")
    for name, far in outside.items():
        if far > 0:
            print(f"{name} sticks out of the spheres by {1000 * far:.1f} mm")


if __name__ == "__main__":
    main()
