"""Moves of the Panda, for its gate to judge."""

from dataclasses import replace

import numpy as np

from core.arm.panda import PANDA
from core.arm.robot_model import pointing_down
from core.arm.scene import Scene, SceneObject
from core.arm.steps import Step
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation, Move
from core.gate.verdict import Level
from core.site import Table

RED = SceneObject("red cube", "cube", "red", 0.05, (0.5, 0.0, 0.025))
BLUE = SceneObject("blue cube", "cube", "blue", 0.05, (0.5, 0.25, 0.025))
EMPTY = Scene()
TRAVEL = Step("move", x=0.5, y=0.0, z=0.3)
PICK = Step("pick", RED.name)
STACK = Step("place", RED.name, on=BLUE.name)


def move(*points, step=TRAVEL, phase="travel", scene=EMPTY, opening=0.066):
    way = np.vstack([points[0], *map(np.linspace, points, points[1:])])
    joints = np.array([PANDA.upright_posture(pointing_down(point, 0.0)) for point in way])
    return Move(step, phase, scene, joints, np.full(len(joints), opening))


HOVER = move((0.5, 0.0, 0.3))


def judge(*moves, zones=(), age_s=0.0, **more):
    return judge_arm(ArmSituation(age_s, moves, **more), Table(zones=zones))


def level(rule, verdict):
    return max((r.level for r in verdict.reasons if r.rule == rule), default=Level.ALLOW)


def at(item, x, y, z):
    return replace(item, position=(x, y, z))


def holding(x, y, z, *others, step=STACK, phase="release"):
    scene = Scene((at(RED, x, y, z), *others), RED.name)
    return move((x, y, z + 0.005), step=step, phase=phase, scene=scene, opening=0.05)
