"""Print the rows of core/arm/panda_spheres.py: spheres that cover the collision meshes.

Run as `python -m scripts.fit_arm_spheres`.
"""

import itertools

import mujoco
import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.distance import cdist

from adapters.mujoco_arm.model import world_model
from core.arm.panda import PANDA
from core.geometry import Floats

# Body: its part number, and how far a sphere may stick out of it.
PARTS = {f"link{link}": (link, 0.018) for link in range(7)} | {
    "link7": (7, 0.012),
    "hand": (PANDA.tool_frame, 0.007),
    "left_finger": (PANDA.tool_frame + 1, 0.0035),
}
ROUNDING = 0.0006  # covers the gaps between samples, and the digits that are not printed


def hulls(body: str) -> list[ConvexHull]:
    """The body's collision shapes, in its link's frame. A finger's is the tool's, when closed."""
    model = world_model([])
    data = mujoco.MjData(model)
    data.qpos[:] = 0
    mujoco.mj_kinematics(model, data)
    frame = PANDA.link_frames(np.zeros((1, len(PANDA.joints))))[
        0, min(PARTS[body][0], PANDA.tool_frame)
    ]
    found = []
    for geom in np.flatnonzero(model.geom_bodyid == model.body(body).id):
        if (mesh := model.geom_dataid[geom]) >= 0:
            points = model.mesh_vert[model.mesh_vertadr[mesh] :][: model.mesh_vertnum[mesh]]
        else:
            points = np.array(list(itertools.product((-1, 1), repeat=3))) * model.geom_size[geom]
        points = points @ data.geom_xmat[geom].reshape(3, 3).T + data.geom_xpos[geom]
        found.append((points - frame[:3, 3]) @ frame[:3, :3])
    return [ConvexHull(np.vstack(found))] if "finger" in body else list(map(ConvexHull, found))


def surface(hull: ConvexHull, count: int, rng: np.random.Generator) -> Floats:
    corners = hull.points[hull.simplices]
    areas = np.linalg.norm(
        np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1
    )
    chosen = corners[rng.choice(len(areas), count, p=areas / areas.sum())]
    inside = np.einsum("nk,nkd->nd", rng.dirichlet([0.7] * 3, count), chosen)
    return np.vstack([hull.points[hull.vertices], inside])


def cover(body: str, rng: np.random.Generator) -> list[tuple[Floats, float]]:
    """Greedily, the fewest spheres that hold every sample of the surface."""
    shapes, slack = hulls(body), PARTS[body][1]
    points = np.vstack([surface(hull, 6000 // len(shapes), rng) for hull in shapes])
    centres = rng.uniform(points.min(axis=0), points.max(axis=0), (12000, 3))
    depths = np.max(
        [-(centres @ h.equations[:, :3].T + h.equations[:, 3]).max(axis=1) for h in shapes], axis=0
    )
    centres, radii = centres[depths > 0], depths[depths > 0] + slack
    holds = cdist(centres, points) <= radii[:, None] - ROUNDING
    spheres = []
    while holds.any():
        # Points that few spheres reach count for more, so corners are not left until last.
        best = int((holds @ (1 / holds.sum(axis=0, dtype=np.float32))).argmax())
        spheres.append((centres[best], radii[best]))
        holds = holds[:, ~holds[best]]
    return spheres


if __name__ == "__main__":
    generator = np.random.default_rng(0)
    for name, (part, _) in PARTS.items():
        for centre, radius in cover(name, generator):
            print(part, *(f"{1000 * value:.1f}" for value in (*centre, radius)))
