"""The geometry of one move, worked out once for all the rules."""

from collections.abc import Sequence
from dataclasses import dataclass

from core.arm.collision_checking import AttachedObject, Clearances, CollisionChecker
from core.arm.panda import tool_pose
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
    def of(cls, move: Move, zones: Sequence[Zone]) -> "Sweep":
        scene, load, straddled = move.scene, None, None
        if move.phase in ("reach", "grip", "release"):
            scene, straddled = Scene(scene.items), move.step.object
        elif scene.load:
            load = AttachedObject.of(scene.load, tool_pose(move.joints[0]))
        elif move.phase in ("lift", "carry"):
            straddled = move.step.object  # just dropped, which is the grasp rule's to report
        checker = CollisionChecker(scene, zones, load, straddled)
        gaps = checker.measure(move.joints, move.openings)
        return cls(move, checker, gaps, tool_pose(move.joints[-1]))
