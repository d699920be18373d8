"""Grasp generation: the tool poses that take hold of an object, and that set it down upright."""

import math

import numpy as np

from core.arm.collision_checking import AttachedObject, hand_height
from core.arm.robot_model import RobotModel, pointing_down
from core.arm.scene import SceneObject
from core.geometry import Floats

DROP_M = 0.0005  # above its support, when it is let go
LEANS = (math.radians(15), math.radians(30))  # of the hand, where it has no room upright

_FINGER_PLAY = 0.008  # on each side of the object
_ABOVE_CENTRE, _LOWEST = 0.005, 0.015
_RIM_PLAY = 0.001
_OFF_THE_TABLE = 0.003
_SQUARE = np.arange(4) * math.pi / 2
_ASKEW = np.setdiff1d(np.arange(16), np.arange(0, 16, 4)) * math.pi / 8
_PITCHES = np.radians([45, -45, 35, -35, 55, -55])


def opening_for(model: RobotModel, item: SceneObject) -> float:
    return min(item.size + 2 * _FINGER_PLAY, model.gripper.max_opening)


def grasp_poses(model: RobotModel, item: SceneObject) -> list[list[Floats]]:
    """In groups; a later group is for when no pose of an earlier one will do."""
    if item.fallen:
        poses = (_pitched(model, item, turn, pitch) for turn in (0, math.pi) for pitch in _PITCHES)
        return [[pose for pose in poses if _stands_it_up(model, item, pose)]]
    x, y, z = item.position
    point = (x, y, max(z + _ABOVE_CENTRE, item.top - model.planning.grasp_depth, _LOWEST))
    groups = [item.yaw + _SQUARE] if item.shape == "cube" else [_SQUARE, _ASKEW]
    aside = -model.gripper.middle(opening_for(model, item))
    return [[sideways(pointing_down(point, yaw), aside) for yaw in yaws] for yaws in groups]


def sideways(pose: Floats, distance: float) -> Floats:
    """The pose, moved along the line between the fingers."""
    moved = pose.copy()
    moved[:3, 3] += distance * pose[:3, 1]
    return moved


def closing_shift(model: RobotModel, item: SceneObject) -> float:
    """How far sideways a hand with a fixed jaw goes as it closes, so that the object stays put."""
    return model.gripper.middle(opening_for(model, item)) - model.gripper.middle(item.size)


def leaning_grasps(model: RobotModel, item: SceneObject, lean: float) -> list[list[Floats]]:
    """The grasps from above, tipped either way about the line between the fingers."""
    groups = [] if item.fallen else grasp_poses(model, item)
    return [[_tipped(pose, way) for pose in poses for way in (lean, -lean)] for poses in groups]


def release_poses(
    load: AttachedObject, target: SceneObject, lean: float = 0.0
) -> list[list[Floats]]:
    """Poses that stand the load where `target` is: square to it if possible, else askew.

    The hand leans as it did in the grasp. Only a sphere lets it take any other `lean`.
    """
    up = _up_in_tool(load, lean)
    across = np.array([0.0, 1.0, 0.0])
    if load.item.shape == "cube":
        faces = load.in_tool[:3, :3].T
        across = faces[np.abs(faces @ across).argmax()]
    across = across - (across @ up) * up
    across /= np.linalg.norm(across)
    upright_in_tool = np.column_stack([np.cross(across, up), across, up])

    def pose(yaw: float) -> Floats:
        cos, sin = math.cos(yaw), math.sin(yaw)
        tool = np.eye(4)
        tool[:3, :3] = np.array([[cos, -sin, 0], [sin, cos, 0], [0, 0, 1]]) @ upright_in_tool.T
        tool[:3, 3] = np.add(target.position, [0, 0, DROP_M]) - tool[:3, :3] @ load.in_tool[:3, 3]
        return tool

    return [[pose(target.yaw + turn) for turn in turns] for turns in (_SQUARE, _ASKEW)]


def usual_load(model: RobotModel, item: SceneObject, lean: float = 0.0) -> AttachedObject:
    """How it would sit in the hand after a grasp from above."""
    standing = item.standing_at(item.spot)
    grasp = sideways(grasp_poses(model, standing)[0][0], closing_shift(model, item))
    return AttachedObject.of(standing, _tipped(grasp, lean))


def lean_of(load: AttachedObject) -> float:
    """How far from upright the hand will be when it sets the load down."""
    return math.acos(min(-_up_in_tool(load)[2], 1.0))


def _tipped(pose: Floats, pitch: float) -> Floats:
    cos, sin = math.cos(pitch), math.sin(pitch)
    turn = np.array([[cos, 0, sin, 0], [0, 1, 0, 0], [-sin, 0, cos, 0], [0, 0, 0, 1]])
    tipped: Floats = pose @ turn
    return tipped


def _pitched(model: RobotModel, item: SceneObject, turn: float, pitch: float) -> Floats:
    """Across a lying cylinder, leaning along it, so that a quarter turn stands it up."""
    pose = _tipped(pointing_down(item.position, item.yaw + turn), pitch)
    # Its rim comes nearest to the palm, so the grasp is that much less deep.
    deepest = model.planning.grasp_depth - _RIM_PLAY
    pose[:3, 3] -= pose[:3, 2] * max(item.size * math.sqrt(0.5) - deepest, _ABOVE_CENTRE)
    return sideways(pose, -model.gripper.middle(opening_for(model, item)))


def _stands_it_up(model: RobotModel, item: SceneObject, grasp: Floats) -> bool:
    """Whether the hand would be clear of the table as it sets the cylinder down on its end."""
    release = release_poses(AttachedObject.of(item, grasp), item.standing_at(item.spot))[0][0]
    return hand_height(model, release, opening_for(model, item)) >= _OFF_THE_TABLE


def _up_in_tool(load: AttachedObject, lean: float = 0.0) -> Floats:
    """The direction, in the tool's frame, that must point up when the load is set down."""
    back = np.array([0.0, 0.0, -1.0])
    if load.item.shape == "sphere":
        return np.array([math.sin(lean), 0.0, -math.cos(lean)])
    axes = load.in_tool[:3, :3].T
    axis = axes[2] if load.item.shape == "cylinder" else axes[np.abs(axes @ back).argmax()]
    up: Floats = axis * math.copysign(1, axis @ back)
    return up
