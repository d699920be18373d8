"""The geometry of the moves, worked out once for all the rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.arm.collision_checking import AttachedObject, Clearances, CollisionChecker
from core.arm.robot_model import RobotModel
from core.arm.scene import Scene
from core.gate.arm_situation import Move
from core.geometry import Floats
from core.site import Zone


@dataclass(frozen=True, eq=False)
class Sweep:
    move: Move
    checker: CollisionChecker
    gaps: Clearances
    last_tool: Floats  # the tool's pose at the end

    @classmethod
    def of(cls, model: RobotModel, move: Move, zones: Sequence[Zone]) -> "Sweep":
        scene, load, straddled = move.scene, None, None
        if move.phase in ("reach", "grip", "release"):
            scene, straddled = Scene(scene.items), move.step.object
        elif scene.load:
            load = AttachedObject.of(scene.load, model.tool_pose(move.joints[0]))
        elif move.phase in ("lift", "carry"):
            straddled = move.step.object  # just dropped, which is the grasp rule's to report
        checker = CollisionChecker(model, scene, zones, load, straddled)
        gaps = checker.measure(move.joints, move.openings)
        return cls(move, checker, gaps, model.tool_pose(move.joints[-1]))


@dataclass(frozen=True, eq=False)
class ArmGeometry:
    """What a rule is given besides the situation."""

    model: RobotModel
    sweeps: Sequence[Sweep] = ()  # of the moves that have a path
