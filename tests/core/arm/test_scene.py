"""Objects and what rests on what, with values worked out apart from the code."""

import math
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from core.arm import scene as scene_module
from core.arm.scene import Scene, SceneObject, scene_of
from core.errors import InputError, UnknownNameError
from core.site import TableObject

E = 1e-6
CUBE = SceneObject("Cube", "cube", "red", 0.06, (0.5, 0.1, 0.03))
CAN = SceneObject("can", "cylinder", "blue", 0.04, (0.5, 0.1, 0.08))
BALL = SceneObject("ball", "sphere", "green", 0.02, (0.5, 0.1, 0.11))
TOWER = Scene((BALL, CUBE, CAN))


def turned(item, axes, *degrees):
    turn = Rotation.from_euler(axes, degrees if len(axes) > 1 else degrees[0], degrees=True)
    return replace(item, quaternion=tuple(turn.as_quat(scalar_first=True)))


def at(item, x, y, z):
    return replace(item, position=(x, y, z))


def test_a_pose_there_and_back():
    item, pose = turned(CUBE, "xyz", 20, -35, 70), np.eye(4)
    pose[:3, :3] = Rotation.from_euler("xyz", [20, -35, 70], degrees=True).as_matrix()
    pose[:3, 3] = CUBE.position
    assert item.pose == pytest.approx(pose)
    again = BALL.at_pose(pose)
    assert (again.position, again.quaternion) == (CUBE.position, pytest.approx(item.quaternion))


def test_extent_and_mass():
    assert (CAN.spot, CAN.bottom, CAN.top) == ((0.5, 0.1), pytest.approx(0.06), pytest.approx(0.1))
    volumes = [0.06**3, math.pi * 0.02**2 * 0.04, 4 / 3 * math.pi * 0.01**3]
    assert [item.mass / 800 for item in (CUBE, CAN, BALL)] == pytest.approx(volumes)


@pytest.mark.parametrize(
    ("tilt", "cube", "can", "fallen"),
    [
        *[(4.9, True, True, False), (5.1, False, False, False), (44.9, False, False, False)],
        *[(45.1, False, False, True), (90, True, False, True), (180, True, True, False)],
    ],
)
def test_upright_and_fallen(tilt, cube, can, fallen):
    items = [turned(item, "x", tilt) for item in (CUBE, CAN, BALL)]
    assert [item.upright for item in items] == [cube, can, True]
    assert [item.fallen for item in items] == [False, fallen, False]


@pytest.mark.parametrize(
    ("item", "pitch", "heading"), [(CUBE, 0, 30), (CUBE, 90, 120), (CAN, 0, 30), (CAN, 90, 30)]
)
def test_yaw_is_that_of_a_level_axis_or_of_a_lying_cylinders_length(item, pitch, heading):
    assert turned(item, "yz", pitch, 30).yaw == pytest.approx(math.radians(heading))


def test_setting_down():
    down = turned(CAN, "x", 90).standing_at((0.3, -0.2))
    assert (down.position, down.quaternion) == ((0.3, -0.2, 0.02), (1, 0, 0, 0))
    on = at(CAN, 0, 0, 0).standing_on(turned(CUBE, "z", 30))
    assert on.pose == pytest.approx(turned(CAN, "z", 30).pose)


def test_what_is_held_or_below_the_top_does_not_stand():
    level, below = at(CAN, 0.9, 0, 0.0), at(BALL, 0.9, 0.3, -E)
    scene = Scene((CUBE, level, below), "Cube")
    assert (scene.standing, scene.load, TOWER.load) == ((level,), CUBE, None)


def test_names():
    assert (TOWER.names, TOWER.find("CUBE")) == (["ball", "Cube", "can"], CUBE)
    assert ("can" in TOWER, "mug" in TOWER) == (True, False)
    with pytest.raises(UnknownNameError, match="ball"):
        TOWER.find("mug")


@pytest.mark.parametrize(
    ("gap", "rests"), [(0.004 - E, True), (0.004 + E, False), (-0.004 + E, True), (-0.005, False)]
)
def test_resting_allows_4_mm_either_way(gap, rests):
    assert Scene((at(CUBE, 0.5, 0.1, 0.03 + gap),)).on_table("Cube") == rests
    assert (Scene((CUBE, at(CAN, 0.5, 0.1, 0.08 + gap))).support_of("can") == CUBE) == rests


def test_the_load_is_not_on_the_table():
    assert not Scene((CUBE,), "Cube").on_table("Cube")


@pytest.mark.parametrize(("aside", "support"), [(0.05 - E, CUBE), (0.05 + E, None)])
def test_a_support_overlaps_what_it_carries(aside, support):
    assert Scene((CUBE, at(CAN, 0.5 + aside, 0.1, 0.08))).support_of("can") == support


def test_of_two_supports_the_nearer_counts():
    other = replace(CUBE, name="other", position=(0.56, 0.1, 0.03))
    assert Scene((CUBE, other, at(CAN, 0.535, 0.1, 0.08))).support_of("can") == other


def test_a_wafer_does_not_rest_on_itself():
    assert Scene((replace(CUBE, size=0.002),)).support_of("Cube") is None


def test_a_stack_is_listed_from_the_bottom():
    assert [TOWER.above(name) for name in ("Cube", "can", "ball")] == [[CAN, BALL], [BALL], []]
    assert [TOWER.stack_of(name) for name in TOWER.names] == [[CUBE, CAN, BALL]] * 3


def test_setting_down_or_removing_the_load_empties_the_gripper():
    scene, moved = Scene((CUBE, CAN), "can"), at(CAN, 0.3, 0.0, 0.02)
    assert scene.with_item(moved) == Scene((CUBE, moved))
    assert scene.with_item(CUBE) == scene
    assert scene.without(["can"]) == Scene((CUBE,))
    assert scene.without(["Cube"]) == Scene((CAN,), "can")


def test_an_arrangement_there_and_back():
    scene = Scene((CAN, at(CUBE, 0.5004, 0.1, 0.03), at(BALL, 0.9, 0.0, -0.39)))
    can = TableObject("can", "cylinder", "blue", size=0.04, on_top_of="Cube")
    assert scene.arrangement() == (can, TableObject("Cube", "cube", "red", 0.5, 0.1, 0.06))
    assert scene_of(scene.arrangement()) == Scene((CAN, CUBE))


@pytest.mark.parametrize("where", [{}, {"x": 0.5}, {"y": 0.1}, {"on_top_of": "can"}])
def test_an_object_needs_somewhere_to_stand(where):
    with pytest.raises(InputError, match="The can has neither a position nor an object"):
        scene_of([TableObject("can", "cylinder", "blue", **where)])


def test_objects_are_one_to_thirty_centimetres():
    assert scene_module.OBJECT_SIZES_M == (0.01, 0.3)
