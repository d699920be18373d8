"""Needless refusals by the arm, on the hostile campaign's drawn tables.

python -m benchmarks.arm_refusals 300

A request counts only if `Witness` finds a motion for it. Each is then proposed and carried out.
"""

import argparse
import itertools
import math
import os
import tempfile
from collections import Counter
from contextlib import closing
from random import Random

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from adapters.mujoco_arm.model import arm_model, world_model
from app.challenge.sites import table_site
from core.arm.scene import SceneObject
from core.arm.state import ArmState
from core.geometry import Floats
from core.site import Zone
from core.tabletop.goals import At, Held, On
from tests.support.arm_rig import ArmRig

_FROM_ZONES_M, _FROM_OBJECTS_M = 0.02, 0.01
_STEP_M = 0.02
_HEIGHTS_M = (0.2, 0.3, 0.45)
_YAWS = (0.0, math.pi / 2, -math.pi / 2)
_LOWEST_GRIP_M = 0.012


class Witness:
    """Looks for one plain motion: over, down, up, over and down, with the hand upright.

    It has its own inverse kinematics and MuJoCo's meshes, and none of the planner's or gate's code.
    """

    def __init__(self, state: ArmState, zones: tuple[Zone, ...]) -> None:
        self._state, self._objects = state, list(state.scene.items)
        zones = tuple(zone for zone in zones if zone.max_speed is None)
        boxes = [SceneObject("", "cube", "", 2.0, (0, 0, 0)) for _ in zones]
        self._arm = arm_model(state.model)
        self._model = model = world_model(state.model, [*self._objects, *boxes])
        self._data = mujoco.MjData(model)
        self._poses = self._data.qpos[self._arm.dofs :].reshape(-1, 7)
        self._first = model.ngeom - len(self._poses)
        self._links = [geom for geom in range(self._first) if model.geom_bodyid[geom]]
        self._margins = [_FROM_OBJECTS_M] * len(self._objects) + [_FROM_ZONES_M] * len(zones)
        for index, zone in enumerate(zones, -len(zones)):
            low, high = np.min(zone.polygon, axis=0), np.max(zone.polygon, axis=0)
            model.geom_size[index] = [*(high - low) / 2, zone.height / 2]
            self._poses[index, :3] = [*(high + low) / 2, zone.height / 2]

    def can_move(self, moved: SceneObject, to: Floats, support: SceneObject | None) -> bool:
        """`to` is where its centre ends up."""
        return any(
            self._is_clear(moved, to, support, height, yaw)
            for height, yaw in itertools.product(_HEIGHTS_M, _YAWS)
        )

    def _is_clear(
        self, moved: SceneObject, to: Floats, support: SceneObject | None, height: float, yaw: float
    ) -> bool:
        load, start = self._objects.index(moved), np.array(moved.position)
        self._poses[load, :3] = start
        opening = min(moved.size + 0.02, self._state.model.gripper.max_opening)
        self._data.qpos[: self._arm.dofs] = self._arm.qpos(self._state.joints, opening)
        grip = np.array([0, 0, max(_LOWEST_GRIP_M - start[2], 0)])
        over_start, over_end = [*start[:2], height], [*to[:2], height]
        corners = np.array(
            [self._state.tool, over_start, start + grip, over_start, over_end, to + grip]
        )
        facing = Rotation.from_euler("xz", [math.pi, yaw])
        others = [index for index in range(len(self._poses)) if index != load]
        passed = [i for i in others if not support or i != self._objects.index(support)]
        for leg, (a, b) in enumerate(itertools.pairwise(corners)):
            for point in np.linspace(a, b, math.ceil(math.dist(a, b) / _STEP_M) + 1):
                if leg >= 2:
                    self._poses[load, :3] = point - grip
                if not self._reach(point, facing) or self._too_near(self._links, others):
                    return False
                if leg >= 2 and self._too_near([self._first + load], passed):
                    return False
        return True

    def _reach(self, point: Floats, facing: Rotation) -> bool:
        """Damped least squares, from the last posture."""
        model, data = self._model, self._data
        jacobian, (low, high) = np.zeros((6, model.nv)), model.jnt_range[:7].T
        for _ in range(40):
            mujoco.mj_kinematics(model, data)
            mujoco.mj_comPos(model, data)
            tool = data.site("tool")
            turn = facing * Rotation.from_matrix(tool.xmat.reshape(3, 3)).inv()
            error = np.concatenate([point - tool.xpos, turn.as_rotvec()])
            if np.linalg.norm(error) < 1e-3:
                return True
            mujoco.mj_jacSite(model, data, jacobian[:3], jacobian[3:], tool.id)
            arm = jacobian[:, :7]
            step = arm.T @ np.linalg.solve(arm @ arm.T + 1e-4 * np.eye(6), error)
            data.qpos[:7] = np.clip(
                data.qpos[:7] + np.clip(step, -0.2, 0.2), low + 0.05, high - 0.05
            )
        return False

    def _too_near(self, geoms: list[int], things: list[int]) -> bool:
        model, data = self._model, self._data
        for thing in things:
            other, margin = self._first + thing, self._margins[thing]
            apart = np.linalg.norm(data.geom_xpos[geoms] - data.geom_xpos[other], axis=1)
            reach = model.geom_rbound[geoms] + np.linalg.norm(model.geom_size[other]) + margin
            for geom in np.extract(apart < reach, geoms):
                if mujoco.mj_geomDistance(model, data, geom, other, margin, None) < margin:
                    return True
        return False


def drawn_goal(state: ArmState, witness: Witness, random: Random) -> At | On | Held | None:
    """None if it may not be feasible. Only a flat thing is stacked, on a flat one no smaller."""
    moved, support = random.sample(state.scene.items, 2)
    kind = random.choice([At, On, Held])
    if kind is On:
        if "sphere" in (moved.shape, support.shape) or support.size < moved.size:
            return None
        goal = On(object=moved.name, support=support.name)
        to = np.add(support.position, (0, 0, (support.size + moved.size) / 2))
    elif kind is At:
        goal = At(object=moved.name, x=random.uniform(0.3, 0.7), y=random.uniform(-0.4, 0.4))
        to = np.array([goal.x, goal.y, moved.size / 2])
    else:
        goal, to = Held(object=moved.name), np.array([*moved.position[:2], _HEIGHTS_M[0]])
    return goal if witness.can_move(moved, to, support if kind is On else None) else None


def count(requests: int, first_seed: int) -> Counter[str]:
    tally = Counter[str]()
    for seed in itertools.count(first_seed):
        if tally["feasible"] == requests:
            break
        random = Random(seed)
        table = table_site(random).table
        with closing(ArmRig(table.objects, table.zones)) as rig:
            tally["drawn"] += 1
            goal = drawn_goal(rig.arm.state, Witness(rig.arm.state, table.zones), random)
            if goal is None:
                continue
            offer = rig.propose(goal)[0]
            outcome, why = "refused", offer.verdict.why
            if offer.token:
                rig.confirm(offer)
                rig.see_through()
                outcome, why = rig.ending.outcome, rig.ending.text
            tally.update(["feasible", goal.kind, outcome])
            if outcome != "done":
                print(f"  seed {seed}: {goal!r}: {outcome}: {why}", flush=True)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("requests", type=int, nargs="?", default=300)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        print(dict(count(args.requests, args.seed)))


if __name__ == "__main__":
    main()
