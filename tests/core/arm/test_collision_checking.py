"""The gate's distances, against a slow calculation that skips nothing, and at exact spots."""

import math
from dataclasses import replace

import numpy as np
import pytest
import shapely
from scipy.spatial.distance import cdist
from scipy.spatial.transform import Rotation

from core.arm import panda_spheres
from core.arm.collision_checking import AttachedObject, CollisionChecker, hand_height
from core.arm.panda import PANDA
from core.arm.panda_spheres import SPHERES
from core.arm.robot_model import pointing_down
from core.arm.scene import Scene, SceneObject
from core.site import Zone

SHAPES = ("cube", "cylinder", "sphere")
OPENING = 0.06
CUBE = SceneObject("cube", "cube", "red", 0.05, (0.5, 0.0, 0.025))
ZONES = (
    Zone("low", ((0.4, 0.1), (0.5, 0.1), (0.5, 0.25), (0.4, 0.25)), height=0.15),
    Zone("endless", ((0.55, -0.3), (0.7, -0.3), (0.55, -0.1))),
    Zone("hollow", ((0.3, -0.4), (0.8, -0.4), (0.8, 0.4), (0.7, 0.4), (0.7, -0.3)), height=0.3),
    Zone("far away", ((3.0, 3.0), (4.0, 3.0), (4.0, 4.0)), height=0.3),
)


def above(*points):
    return np.array([PANDA.upright_posture(pointing_down(point, 0.3)) for point in points])


def body(joints, opening=OPENING):
    """Each sphere's part, centre and radius. The second finger is the first, half a turn on."""
    finger = SPHERES[SPHERES[:, 0] == 9] + [0, 0, opening / 2, 0, 0]
    rows = np.vstack([SPHERES[SPHERES[:, 0] < 9], finger, finger * [1, -1, -1, 1, 1]])
    frames = PANDA.link_frames(joints[None])[0][np.minimum(rows[:, 0], 8).astype(int)]
    centres = np.einsum("kij,kj->ki", frames[:, :3, :3], rows[:, 1:4]) + frames[:, :3, 3]
    return rows[:, 0], centres, rows[:, 4]


def to_item(points, item):
    """Outside, the way to the nearest point of it; inside, minus the way to the nearest face."""
    local, half = (points - item.position) @ item.rotation, item.size / 2
    if item.shape == "sphere":
        return np.linalg.norm(local, axis=1) - half
    if item.shape == "cylinder":
        local = np.column_stack([np.hypot(local[:, 0], local[:, 1]), local[:, 2]])
    outside = np.linalg.norm(local - np.clip(local, -half, half), axis=1)
    return np.where(outside > 0, outside, np.abs(local).max(axis=1) - half)


def to_zone(points, zone):
    spots, over = shapely.points(points[:, :2]), points[:, 2] - (zone.height or 100.0)
    outside = np.hypot(shapely.distance(zone.area, spots), np.maximum(over, 0))
    depth = np.minimum(shapely.distance(zone.area.boundary, spots), -over)
    return np.where(outside > 0, outside, -depth)


def anyhow(rng, name, shape, size, position):
    turn = tuple(Rotation.random(rng=rng).as_quat(scalar_first=True))
    return SceneObject(name, shape, "red", size, tuple(position), turn)


@pytest.mark.parametrize("carried", [None, *SHAPES])
def test_no_shortcut_changes_a_distance(carried):
    rng = np.random.default_rng(1)
    tools = rng.uniform((0.3, -0.4, 0.0), (0.65, 0.35, 0.35), (25, 3))
    postures, openings = above(*tools), rng.uniform(0, 0.08, len(tools))
    items = tuple(
        anyhow(
            rng, str(i), SHAPES[i % 3], rng.uniform(0.01, 0.2), tools[i] + rng.uniform(0, 0.1, 3)
        )
        for i in range(9)
    )
    held = carried and anyhow(rng, "held", carried, 0.06, tools[0] - (0, 0, 0.02))
    load = held and AttachedObject.of(held, PANDA.tool_pose(postures[0]))
    checker = CollisionChecker(PANDA, Scene(items), ZONES, load)
    together = checker.measure(postures, openings)
    for row, (joints, opening) in enumerate(zip(postures, openings, strict=True)):
        parts, centres, radii = body(joints, opening)
        lifted, zone_radii, tool = parts >= 2, radii, PANDA.tool_pose(joints)
        if load:
            count = len(load.points)
            centres = np.vstack([centres, load.points @ tool[:3, :3].T + tool[:3, 3]])
            lifted = np.append(lifted, [True] * count)
            radii, zone_radii = (np.append(radii, [r] * count) for r in (-0.005, 0.015))
        solids = [min((to_item(centres, item) - radii).min(), 0.02) for item in items]
        solids.append(min((centres[:, 2] - radii)[lifted].min(), 0.07))
        zones = [min((to_zone(centres, zone) - zone_radii).min(), 0.07) for zone in ZONES]
        for gaps, at in ((together, row), (checker.measure(joints[None], opening), 0)):
            assert gaps.solids[at, :-1] == pytest.approx(solids, abs=1e-8)
            assert gaps.zones[at] == pytest.approx(zones, abs=1e-8)


@pytest.mark.parametrize("shape", SHAPES)
def test_a_lone_object_is_measured_from_every_side(shape):
    """The search is narrowed to a box round the objects, which is tightest round a single one."""
    rng, (joints,) = np.random.default_rng(2), above((0.5, 0.0, 0.3))
    _, centres, radii = body(joints)
    for _ in range(60):
        index, size, way = rng.integers(len(radii)), rng.uniform(0.01, 0.3), rng.normal(size=3)
        away = (radii[index] + rng.uniform(0.5, 1) * size + 0.01) * way / np.linalg.norm(way)
        item = anyhow(rng, "a", shape, size, centres[index] + away)
        gaps = CollisionChecker(PANDA, Scene((item,)), ()).measure(joints[None], OPENING).items
        expected = min((to_item(centres, item) - radii).min(), 0.02) if item.position[2] > 0 else []
        assert gaps[0] == pytest.approx(expected, abs=1e-9)


def test_a_cubes_corner_is_seen_from_2_cm_away():
    (joints,) = above((0.5, 0.0, 0.5))
    _, centres, radii = body(joints)
    foremost = (centres[:, 0] + radii).argmax()
    corner_first = Rotation.align_vectors([[-1, 0, 0]], [[1, 1, 1]])[0].as_quat(scalar_first=True)
    position = centres[foremost] + (radii[foremost] + 0.019 + 0.025 * math.sqrt(3), 0, 0)
    item = replace(CUBE, position=tuple(position), quaternion=tuple(corner_first))
    gaps = CollisionChecker(PANDA, Scene((item,)), ()).measure(joints[None], OPENING)
    assert gaps.items[0, 0] == pytest.approx(0.019)


def test_the_wrist_and_hand_are_measured_against_the_foot():
    rng = np.random.default_rng(3)
    postures = rng.uniform(PANDA.lower, PANDA.upper, (150, 7))
    postures[:, 3] = rng.uniform(-3.07, -2.2, len(postures))
    gaps = CollisionChecker(PANDA, Scene(), ()).measure(postures, OPENING).own_foot
    expected = []
    for parts, centres, radii in map(body, postures):
        apart = cdist(centres, centres) - radii - radii[:, None]
        expected.append(apart[parts <= 2][:, parts >= 6].min())
    assert min(expected) < 0
    assert np.minimum(gaps, 0.04) == pytest.approx(np.minimum(expected, 0.04))
    assert gaps.max() == 0.07


@pytest.mark.parametrize("shape", SHAPES)
def test_a_load_is_points_on_its_surface_no_more_than_a_quarter_of_its_size_from_any_other(shape):
    rng = np.random.default_rng(4)
    item = anyhow(rng, "a", shape, 0.06, (0.51, 0.02, 0.28))
    tool = pointing_down((0.5, 0.0, 0.3), 0.7)
    points = AttachedObject.of(item, tool).points @ tool[:3, :3].T + tool[:3, 3]
    assert to_item(points, item) == pytest.approx(np.zeros(56), abs=1e-12)
    around = item.position + rng.uniform(-0.06, 0.06, (40_000, 3))
    skin = around[np.abs(to_item(around, item)) < 0.0005]
    assert cdist(skin, points).min(axis=1).max() < 0.015


def test_the_load_is_no_obstacle_to_itself():
    other = replace(CUBE, name="other")
    assert CollisionChecker(
        PANDA, Scene((CUBE, other)), (), AttachedObject.of(CUBE, np.eye(4))
    ).items == (other,)


@pytest.mark.parametrize(("aside", "excused"), [(0.0199, True), (0.0201, False)])
@pytest.mark.parametrize("height", [0.03, 0.0])
def test_only_the_fingers_may_touch_and_only_what_they_straddle(aside, excused, height):
    postures, twin = above((0.5, aside, height), (0.5, 0.03, height)), replace(CUBE, name="twin")
    checker = CollisionChecker(PANDA, Scene((twin, CUBE)), (), straddled=CUBE.name)
    gaps = checker.measure(postures, 0.03).items
    for row, spared in enumerate([excused, False]):
        parts, centres, radii = body(postures[row], 0.03)
        apart = to_item(centres, CUBE) - radii
        expected = [apart.min(), min(apart[parts < 9].min(), 0.02) if spared else apart.min()]
        assert gaps[row] == pytest.approx(expected)


def test_no_corner_of_the_load_is_excused_as_a_finger():
    (joints,) = above((0.5, 0.0, 0.3))
    tool = PANDA.tool_pose(joints)
    load = AttachedObject.of(replace(CUBE, size=0.2, position=(0.5, 0.0, 0.15)), tool)
    for corner in load.points @ tool[:3, :3].T + tool[:3, 3]:
        speck = replace(CUBE, name="speck", size=0.02, position=tuple(corner))
        checker = CollisionChecker(PANDA, Scene((speck,)), (), load, "speck", straddle_m=1.0)
        assert checker.measure(joints[None], OPENING).items[0, 0] < 0


@pytest.mark.parametrize("roll", [0.0, 0.5, -1.5])
def test_the_hands_height_is_that_of_its_lowest_sphere(roll):
    joints = above((0.5, 0.0, 0.3))[0] + [0, 0, 0, 0, roll, 0, 0]
    parts, centres, radii = body(joints)
    lowest = (centres[:, 2] - radii)[parts >= 8].min()
    assert hand_height(PANDA, PANDA.tool_pose(joints), OPENING) == pytest.approx(lowest)


def test_the_spheres_are_in_metres():
    assert panda_spheres.SPHERES[0] == pytest.approx([0, -0.0224, -0.0013, 0.0704, 0.087])
