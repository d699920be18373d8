"""What is added to the stage for one frame: objects, ghosts, places and zones."""

import itertools
import math
from collections.abc import Sequence

import mujoco
import numpy as np
import shapely

from adapters.mujoco_arm.view.colors import rgb_of
from adapters.mujoco_arm.view.shot import Shot
from core.arm.robot_model import TableTop
from core.arm.scene import Point, SceneObject
from core.geometry import Floats
from core.site import Zone

MOST_PROPS = 4000
_TALLEST_ZONE_M = 0.6  # any higher, and it would only hide the arm
_LEVEL = np.eye(3)
_GEOMS = mujoco.mjtGeom
_SHAPES = {
    "cube": _GEOMS.mjGEOM_BOX,
    "cylinder": _GEOMS.mjGEOM_CYLINDER,
    "sphere": _GEOMS.mjGEOM_SPHERE,
}
_FORBIDDEN, _SLOW, _PLACE = (0.86, 0.13, 0.2), (0.95, 0.55, 0.05), (0.18, 0.37, 0.88)


def add_props(scene: mujoco.MjvScene, shot: Shot, shadows: bool) -> None:
    scale = shot.view.scale
    for item in shot.state.scene.items:
        _add_item(scene, item, 1.0)
    if not shadows:
        # Without some shade on the table there is no telling how high anything is.
        top = shot.state.model.table_top
        _add_shade(scene, top, shot.state.tool, 0.05 * scale)
        for item in shot.state.scene.items:
            _add_shade(
                scene, top, item.position, item.size * (0.5 if item.shape == "sphere" else 0.72)
            )
    for item in shot.ghosts.items:
        _add_item(scene, item, 0.42)
    if shot.ghosts.hand:
        _add(scene, _GEOMS.mjGEOM_SPHERE, [0.02 * scale] * 3, shot.ghosts.hand, (*_PLACE, 0.5))
    for place in shot.table.places:
        _add_disc(scene, (place.x, place.y, 0.0004), 0.04 * scale, (*_PLACE, 0.25))
    for zone in (*shot.table.zones, *shot.state.obstacles):
        _add_zone(scene, zone)


def zone_height(zone: Zone) -> float:
    """As drawn."""
    return min(zone.height or math.inf, _TALLEST_ZONE_M)


def _add_item(scene: mujoco.MjvScene, item: SceneObject, opacity: float) -> None:
    rgba = (*np.array(rgb_of(item.color)) / 255, opacity)
    _add(scene, _SHAPES[item.shape], [item.size / 2] * 3, item.position, rgba, item.rotation)


def _add_shade(scene: mujoco.MjvScene, top: TableTop, point: Point, radius: float) -> None:
    x, y, z = point
    if z > 0 and top.contains(x, y):
        _add_disc(scene, (x, y, 0.0008), radius, (0.1, 0.06, 0.0, 0.13 / (1 + 3 * z)))


def _add_disc(scene: mujoco.MjvScene, centre: Point, radius: float, rgba: Sequence[float]) -> None:
    _add(scene, _GEOMS.mjGEOM_CYLINDER, [radius, 0.0001, 0], centre, rgba)


def _add_zone(scene: mujoco.MjvScene, zone: Zone) -> None:
    """A glass fence with bright edges."""
    colour, height = _FORBIDDEN if zone.forbidden else _SLOW, zone_height(zone)
    corners = shapely.get_coordinates(shapely.linearrings(zone.polygon).simplify(0.003))
    for (x, y), (next_x, next_y) in itertools.pairwise(corners):
        half, heading = math.hypot(next_x - x, next_y - y) / 2, math.atan2(next_y - y, next_x - x)
        cos, sin = math.cos(heading), math.sin(heading)
        turn = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]])
        middle = (x + next_x) / 2, (y + next_y) / 2
        for size, centre, opacity in (
            ([half, 0.0002, height / 2], (*middle, height / 2), 0.16),
            ([half, 0.0012, 0.0012], (*middle, 0.0), 0.9),
            ([half, 0.0012, 0.0012], (*middle, height), 0.9),
            ([0.0012, 0.0012, height / 2], (x, y, height / 2), 0.9),
        ):
            _add(scene, _GEOMS.mjGEOM_BOX, size, centre, (*colour, opacity), turn)


def _add(
    scene: mujoco.MjvScene,
    kind: mujoco.mjtGeom,
    size: Sequence[float],
    position: Sequence[float],
    rgba: Sequence[float],
    rotation: Floats = _LEVEL,
) -> None:
    if scene.ngeom == scene.maxgeom:
        return
    geom = scene.geoms[scene.ngeom]
    mujoco.mjv_initGeom(geom, kind, size, position, rotation.ravel(), np.array(rgba, np.float32))
    geom.specular = 0.2
    geom.transparent = rgba[3] < 1
    # Decorations cast no shadow.
    geom.category = mujoco.mjtCatBit.mjCAT_DECOR if rgba[3] < 1 else mujoco.mjtCatBit.mjCAT_DYNAMIC
    scene.ngeom += 1
