"""Print the rows of core/arm/ARM_spheres.py: spheres that cover an arm's collision shapes.

Run as `python -m scripts.fit_arm_spheres ARM`.
"""

import itertools
import sys
from typing import NamedTuple

import mujoco
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

from adapters.mujoco_arm.model import world_model
from core.arm.robot_model import RobotModel
from core.arm.robot_models import ROBOT_MODELS
from core.geometry import Floats


class Piece(NamedTuple):
    body: str
    slack: float  # how far a sphere may stick out of it
    geoms: slice = slice(None)
    as_one: bool = False  # the hull of its shapes, rather than each by itself


# In the order of their part numbers.
PIECES = {
    "panda": [
        *(Piece(f"link{link}", 0.018) for link in range(7)),
        Piece("link7", 0.012),
        Piece("hand", 0.007),
        Piece("left_finger", 0.0035, as_one=True),
    ],
    "so101": [
        *(Piece(body, 0.014, as_one=True) for body in ("base", "shoulder")),
        *(Piece(body, 0.012, as_one=True) for body in ("upper_arm", "lower_arm", "wrist")),
        None,  # the last link is all hand
        Piece("hand", 0.009, slice(3), as_one=True),
        Piece("hand", 0.003, slice(3, None), as_one=True),
        Piece("jaw", 0.004),
    ],
}
ROUNDING = 0.0006  # covers the gaps between samples, and the digits that are not printed


def hulls(robot: RobotModel, part: int, piece: Piece) -> list[ConvexHull]:
    """The collision shapes in their link's frame, or the tool's, with every joint at zero."""
    model = world_model(robot, [])
    data = mujoco.MjData(model)
    data.qpos[:] = 0
    mujoco.mj_kinematics(model, data)
    frame = robot.link_frames(np.zeros((1, len(robot.joints))))[0, min(part, robot.tool_frame)]
    found = []
    for geom in np.flatnonzero(model.geom_bodyid == model.body(piece.body).id)[piece.geoms]:
        if (mesh := model.geom_dataid[geom]) >= 0:
            points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        else:
            points = np.array(list(itertools.product((-1, 1), repeat=3))) * model.geom_size[geom]
        points = points @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
        found.append((points - frame[:3, 3]) @ frame[:3, :3])
    return [ConvexHull(np.vstack(found))] if piece.as_one else list(map(ConvexHull, found))


def surface(hull: ConvexHull, count: int, rng: np.random.Generator) -> Floats:
    corners = hull.points[hull.simplices]
    areas = np.linalg.norm(
        np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1
    )
    chosen = corners[rng.choice(len(areas), count, p=areas / areas.sum())]
    inside = np.einsum("nk,nkd->nd", rng.dirichlet([0.7] * 3, count), chosen)
    return np.vstack([hull.points[hull.vertices], inside])


def cover(
    shapes: list[ConvexHull], slack: float, rng: np.random.Generator
) -> list[tuple[Floats, float]]:
    """Greedily, the fewest spheres that hold every sample of the surface."""
    points = np.vstack([surface(hull, 6000 // len(shapes), rng) for hull in shapes])
    centres = rng.uniform(points.min(axis=0), points.max(axis=0), (12000, 3))
    depths = np.max(
        [-(centres @ h.equations[:, :3].T + h.equations[:, 3]).max(axis=1) for h in shapes], axis=0
    )
    centres, radii = centres[depths > 0], depths[depths > 0] + slack
    holds = cdist(centres, points) <= radii[:, None] - ROUNDING
    # No sphere reaches into a sharp corner, so each such point gets one of its own to choose.
    corners = points[~holds.any(axis=0)]
    centres, radii = np.vstack([centres, corners]), np.append(radii, [slack] * len(corners))
    holds = np.vstack([holds, cdist(corners, points) <= slack - ROUNDING])
    spheres = []
    while holds.any():
        # Points that few spheres reach count for more, so corners are not left until last.
        best = int((holds @ (1 / holds.sum(axis=0, dtype=np.float32))).argmax())
        spheres.append((centres[best], radii[best]))
        holds = holds[:, ~holds[best]]
    return spheres


if __name__ == "__main__":
    generator, arm = np.random.default_rng(0), sys.argv[1]
    for number, each in enumerate(PIECES[arm]):
        if each is None:
            continue
        for centre, radius in cover(hulls(ROBOT_MODELS[arm], number, each), each.slack, generator):
            print(number, *(f"{1000 * value:.1f}" for value in (*centre, radius)))
