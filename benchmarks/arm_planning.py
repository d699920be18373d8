"""The arm's planning: travel time over obstacles, growth with the objects, and idle cost."""

import argparse
import itertools
import math
import os
import random
import statistics
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from unittest import mock

import numpy as np
import psutil
from scipy.interpolate import CubicSpline

from benchmarks.arm_judge import Watcher
from benchmarks.arm_scenes import SHAPES, box, random_table
from core.arm.collision_checking import AttachedObject, CollisionChecker
from core.arm.scene import MAX_OBJECTS
from core.arm.state import ArmState
from core.arm.steps import Step
from core.dispatch.arm_execution import TrajectoryExecution
from core.geometry import Floats
from core.site import Table, TableObject
from core.tabletop.goals import At
from core.tabletop.ik_selection import IkSelector
from core.tabletop.motion_planning import MotionPlanner, solution_for
from core.tabletop.path_planning import PathPlanner, straight_up
from core.tick import TICK_S
from tests.support.arm_rig import ArmRig

_CAN = "blue cylinder"


def towers(rng: random.Random) -> Table:
    """A wall of three towers of 7 cm cubes, 21 to 35 cm high."""
    levels, cubes = rng.randint(3, 5), []
    for column, level in itertools.product(range(3), range(levels)):
        cube = TableObject(f"cube {column} {level}", "cube", "red", size=0.07)
        on_table = replace(cube, x=0.42 + 0.09 * column, y=0.0)
        cubes.append(replace(cube, on_top_of=cubes[-1].name) if level else on_table)
    return Table(tuple(cubes))


def zone(rng: random.Random) -> Table:
    """A forbidden box, 15 to 35 cm high. Near it the tool has to slow down."""
    return Table(zones=(box("box", rng.uniform(0.5, 0.6), 0, 0.08, 0.03, rng.uniform(0.15, 0.35)),))


def travel(seed: int, count: int, obstacle: Callable[[random.Random], Table]) -> str:
    """A held cylinder crosses the obstacle, from one side of the table to the other."""
    times, clean = [], 0
    for index in range(count):
        rng = random.Random(f"travel {seed} {index}")
        table, ways = obstacle(rng), rng.sample([-1, 1], 2)
        start, (x, y) = ((rng.uniform(0.4, 0.6), way * rng.uniform(0.26, 0.38)) for way in ways)
        can = TableObject(_CAN, "cylinder", "blue", *start)
        with closing(ArmRig([can, *table.objects], table.zones)) as rig:
            watcher, before = (
                Watcher(rig.arm.model, rig.scene.items, table.zones),
                rig.scene.items[1:],
            )
            rig.watch(watcher.see)
            place = rig.act(rig.begin(At(object=_CAN, x=x, y=y)).step).advice.step
            ik = IkSelector(rig.arm.model, rig.operator.arm.kinematics, table.zones)
            ours = MotionPlanner(ik, place, "carry", rig.arm.state).plan().move.joints
            times.append((_seconds(ours), min(_square_arcs(rig.arm.state, ik, place))))
            done = rig.see_through().task.ending.outcome == "done"
            moved = any(math.dist(i.position, rig.scene[i.name].position) > 0.001 for i in before)
            clean += done and not moved and watcher.zone_gap_m > 0
    ours_s, plain_s = map(statistics.median, zip(*times, strict=True))
    savings = sorted(1 - a / b for a, b in times)
    return (
        f"over {obstacle.__name__}: {ours_s:.2f} s against {plain_s:.2f} s; shorter by "
        f"{statistics.median(savings):.0%} at the median ({savings[0]:.0%} to {savings[-1]:.0%}); "
        f"{clean}/{count} ran clean"
    )


def _square_arcs(state: ArmState, ik: IkSelector, step: Step) -> Iterator[float]:
    """The seconds to lift, travel and descend at each clear height, within the same limits."""
    start, solution = np.array(state.joints), solution_for(ik, step, state)
    assert solution
    assert state.scene.load
    load = AttachedObject.of(state.scene.load, ik.model.tool_pose(start))
    checker = CollisionChecker(ik.model, state.scene, ik.forbidden, load)
    checker = PathPlanner(ik, checker, state.opening, start, solution.joints)
    timer = MotionPlanner(ik, step, "carry", state)
    for height in np.arange(0.12, 0.6, 0.02):
        ends = (start, solution.joints)
        up, down = (straight_up(ik, end, height - ik.model.tool_pose(end)[2, 3]) for end in ends)
        if checker.clear([*up, *down[::-1]]):
            legs = (_smooth(up), np.array([up[-1], down[-1]]), _smooth(down[::-1]))
            with mock.patch(
                "core.tabletop.time_parameterisation._LANDING", math.inf
            ):  # only the last one lands
                early = [timer.parameterise(leg, state.opening) for leg in legs[:2]]
            yield sum(map(_seconds, [*early, timer.parameterise(legs[2], state.opening)]))


def _smooth(postures: list[Floats]) -> Floats:
    """Without the kinks between postures, at each of which the arm would have to slow down."""
    return np.asarray(
        CubicSpline(np.linspace(0, 1, len(postures)), postures)(np.linspace(0, 1, 400))
    )


def _seconds(rows: Floats) -> float:
    return (len(rows) - 1) * TICK_S


@contextmanager
def _stopwatch(owner: type, method: str) -> Iterator[list[float]]:
    """The CPU milliseconds of each call that returns something."""
    laps: list[float] = []
    original: Callable[..., object] = getattr(owner, method)

    def timed(*arguments: object) -> object:
        began = time.thread_time()
        if result := original(*arguments):
            laps.append(1000 * (time.thread_time() - began))
        return result

    with mock.patch.object(owner, method, timed):
        yield laps


def growth(seed: int, count: int, objects: int) -> str:
    """One pick and place among so many objects, past a zone."""
    proposals, actions, done, peak = [], [], 0, 0
    with (
        _stopwatch(MotionPlanner, "plan") as plans,
        _stopwatch(TrajectoryExecution, "judge") as verdicts,
    ):
        for index in range(count):
            table, goal = _crowded(random.Random(f"growth {seed} {index}"), objects)
            with closing(ArmRig(table.objects, table.zones)) as rig:
                rig.wait(1.0)
                began = time.thread_time()
                offer, _ = rig.propose(goal)
                proposals.append(1000 * (time.thread_time() - began))
                if index == 0:
                    tracemalloc.start()
                    rig.propose(goal)
                    peak = tracemalloc.get_traced_memory()[1]
                    tracemalloc.stop()
                if not offer.token:
                    print(f"  refused: {offer.verdict.why}")
                    continue
                rig.confirm(offer)
                report = rig.finish()
                while report.advice and report.advice.step:
                    plans.clear()
                    report = rig.act(report.advice.step)
                    actions.append(sum(plans))
                done += rig.finish().task.ending.outcome == "done"
    figures = {"proposal": proposals, "paths of one action": actions, "verdict": verdicts}
    spreads = (
        f"{k} {np.median(v):.1f} / {np.percentile(v, 95):.1f} ms" for k, v in figures.items()
    )
    resident = psutil.Process().memory_info().rss
    memory = f"planning heap {peak / 1e6:.1f} MB, process {resident / 1e6:.0f} MB"
    return f"{objects} objects (median / p95): {', '.join(spreads)}, {memory}, {done}/{count} done"


def _crowded(rng: random.Random, objects: int) -> tuple[Table, At]:
    table = random_table(rng, rng.choices(SHAPES, k=objects + 1), apart_m=0.075)
    *others, spare = table.objects
    return replace(table, objects=tuple(others)), At(object=others[0].name, x=spare.x, y=spare.y)


def idle(seed: int, seconds: float) -> str:
    """In real time, after a task, with a full table."""
    table, goal = _crowded(random.Random(f"idle {seed}"), MAX_OBJECTS)
    with closing(ArmRig(table.objects, table.zones)) as rig:
        rig.do(goal)
        rig.wait(5.0)
        rig.loop.start()
        began = time.process_time()
        time.sleep(seconds)
        return f"idle: {(time.process_time() - began) / seconds:.1%} of a core"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["travel", "growth", "idle"])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=20)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        for obstacle in (towers, zone) if "travel" in args.parts else ():
            print(travel(args.seed, args.count, obstacle), flush=True)
        for objects in (2, 6, 12, MAX_OBJECTS) if "growth" in args.parts else ():
            print(growth(args.seed, args.count, objects), flush=True)
        if "idle" in args.parts:
            print(idle(args.seed, 10.0))


if __name__ == "__main__":
    main()
