"""Two things that go wrong at a random moment of a task, judged from the physics.

`hands`: a hand is put where the tool is about to be. Every other one reaches in at 1 m/s, and the
rest are there at once. Its room is its distance from the arm when it gets there.
`cuts`: the SO-101's cable is pulled. With `--control`, its torque goes off too, as a check that a
fall is noticed.
"""

import argparse
import itertools
import math
import os
import random
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import cache

import mujoco
import numpy as np
from scipy.spatial.transform import Rotation

from adapters.cameras.intruders import HAND_SPEED, Box, boxes
from adapters.feetech.registers import TORQUE_ON
from adapters.mujoco_arm.model import arm_model, world_model
from benchmarks.arm_scenes import free_spot, random_table, small_table
from core.arm.robot_model import RobotModel
from core.arm.scene import SceneObject
from core.arm.state import ArmState
from core.perception.solids import height_under
from core.site import Event, Intruder
from core.tabletop.goals import At, On
from core.tabletop.verification import slip_m
from core.tick import TICK_S
from tests.support.arm_rig import GREEN, RED, ArmRig

_FAR_M = 0.6
_LOWEST_HAND_M = 0.06
_HELD_FOR_S = 5.0  # longer than a servo bears an overload
_SAG_M = 0.005
_AHEAD_TICKS = 8


def gap_m(state: ArmState, hand: list[Box]) -> float:
    """By MuJoCo's own shapes, with the load."""
    load = [state.scene.load] if state.scene.load else []
    blocks = [SceneObject(str(n), "cube", "", 1.0, (0, 0, 0)) for n in range(len(hand))]
    model, data = _world(state.model, (*(item.standing_at((0, 0)) for item in load), *blocks))
    first = model.ngeom - len(hand)
    turns = [Rotation.from_matrix(box.rotation).as_quat(scalar_first=True) for box in hand]
    data.qpos[:] = np.concatenate(
        [
            arm_model(state.model).qpos(state.joints, state.opening),
            *((*item.position, *item.quaternion) for item in load),
            *((*box.position, *turn) for box, turn in zip(hand, turns, strict=True)),
        ]
    )
    model.geom_size[first:] = [box.halves for box in hand]
    mujoco.mj_kinematics(model, data)
    pairs = itertools.product(np.flatnonzero(model.geom_bodyid[:first]), range(first, model.ngeom))
    return min(mujoco.mj_geomDistance(model, data, *pair, _FAR_M, None) for pair in pairs)


@cache
def _world(
    robot: RobotModel, items: tuple[SceneObject, ...]
) -> tuple[mujoco.MjModel, mujoco.MjData]:
    model = world_model(robot, items)
    return model, mujoco.MjData(model)


def hand_trial(rng: random.Random, sudden: bool) -> tuple[float, float, float] | None:
    """The room, the least gap after that, and the tool's speed. None if no hand came."""
    table = random_table(rng, ["cube"], zone=False)
    goal = At(object=RED, **dict(zip("xy", free_spot(rng, table, 0.35), strict=True)))
    with closing(ArmRig(table.objects, camera=True, seed=rng.getrandbits(31))) as rig:
        camera, top = rig.runtime.sim_camera, rig.arm.model.table_top
        due_s, ahead_s = rng.uniform(0, 3.0), rng.uniform(0.25, 1.0)
        placed: list[Box] = []
        gaps, tools = [], []

        def watch(state: ArmState) -> None:
            tools.append(state.tool)
            if placed:
                there = np.allclose(camera.intruders[0].position, placed[0].position)
                speed = math.dist(*tools[-2:]) / TICK_S
                if there and (speed or not gaps):
                    gaps.append((gap_m(state, placed), speed))
                return
            follower = rig.arm.servo
            if rig.loop.motion_s < due_s or not follower.busy:
                return
            rows, row = follower._trajectory.joints, round(follower._row + ahead_s / TICK_S)
            x, y, z = rig.arm.model.tool_pose(rows[min(row, len(rows) - 1)])[:3, 3].tolist()
            hand = Intruder("hand", x, y, z)
            there = boxes(hand, top, _FAR_M * 2 / HAND_SPEED)
            if z > _LOWEST_HAND_M and top.contains(x, y) and gap_m(state, there) > 0.01:
                placed.extend(there)
                rig.runtime.fire(Event(intruder=hand))
                if sudden:
                    camera._intruders = [(hand, -math.inf)]

        rig.watch(watch)
        rig.do(goal)
        rig.wait(0.8 if placed else 0)
    return (gaps[0][0], min(gap for gap, _ in gaps), gaps[0][1]) if gaps else None


def hands(args: argparse.Namespace) -> None:
    trials: list[tuple[float, float, float]] = []
    for index in itertools.count():
        if trial := hand_trial(random.Random(f"hand {args.seed} {index}"), len(trials) % 2 == 0):
            trials.append(trial)
            print("room {:.3f} m, least {:.3f} m, at {:.2f} m/s".format(*trial), flush=True)
        if len(trials) == args.count:
            break
    room, least, speeds = np.transpose(trials)
    needed, touched = (room - least)[least > 0].max(), room[least <= 0]
    print(f"{len(touched)} of {len(trials)} touched, with at most {touched.max(initial=0):.3f} m")
    print(f"Of the rest, the arm came at most {needed:.3f} m nearer. Top speed {speeds.max():.2f}")
    print(f"{np.count_nonzero(room > max(needed, touched.max(initial=0)))} had more room than that")


def cut_trial(rig: ArmRig, due: Callable[[], object], control: bool) -> dict[str, float] | None:
    """None if the task was over first."""
    states: list[ArmState] = []
    heights: list[float] = []  # of the way just ahead

    def cut() -> None:
        if rig.operator.task_open:
            states.append(rig.arm.state)
            heights.append(rig.arm.state.tool[2])
            if (follower := rig.driver._follower).busy and follower._trajectory:
                ahead = follower._trajectory.joints[int(follower._row) :][:_AHEAD_TICKS]
                heights.extend(rig.arm.model.tool_points(ahead)[:, 2])
            rig.bus.unplug()
            for servo in rig.bus.servos if control else ():
                servo[TORQUE_ON] = 0

    rig.when(due, cut)
    ending = rig.do(On(object=RED, support=GREEN))
    if not states:
        return None
    for seconds in (0.5, _HELD_FOR_S):
        for _ in range(round(seconds / TICK_S)):
            rig.bus.advance(TICK_S)
        states.append(rig.arm.state)
    at_cut, at_rest, later = states
    load = at_cut.scene.load
    airborne = bool(load and load.bottom - height_under(load, [at_cut.scene[GREEN]]) > 0.003)
    fell = at_rest.tool[2] - later.tool[2] > _SAG_M or later.tool[2] < min(heights) - 2 * _SAG_M
    return {
        "dropped": fell or (airborne and later.scene.held != RED),
        "carrying": airborne,
        "stopped": ending.outcome == "stopped",
        "went on": math.dist(at_cut.tool, at_rest.tool),
        "crept": math.dist(at_rest.tool, later.tool),
        "slipped": slip_m(at_cut, later) * airborne,
    }


def cuts(args: argparse.Namespace) -> None:
    trials: list[dict[str, float]] = []
    for index in itertools.count():
        rng = random.Random(f"cut {args.seed} {index}")
        with closing(ArmRig(small_table(rng, 2).objects, emulated=True, seed=index)) as rig:
            at_s = rng.uniform(0.1, 10.0)
            if trial := cut_trial(rig, lambda at_s=at_s: rig.loop.motion_s >= at_s, args.control):
                trials.append(trial)
                if trial["dropped"] or not trial["stopped"]:
                    print(f"  {index}: {trial}", flush=True)
        if len(trials) == args.count:
            break
    for key in ("dropped", "carrying", "stopped"):
        print(f"{key}: {sum(trial[key] for trial in trials)} of {len(trials)}")
    for key in ("went on", "crept", "slipped"):
        print(f"{key}: at most {1000 * max(trial[key] for trial in trials):.1f} mm")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["hands", "cuts"])
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--control", action="store_true")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        {"hands": hands, "cuts": cuts}[args.part](args)


if __name__ == "__main__":
    main()
