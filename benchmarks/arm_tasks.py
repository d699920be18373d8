"""Typed commands on seeded random tables, through the agent, MCP and gate that `sayso say` uses.

Each is judged from true poses, 5 simulated seconds after the turn has ended.
"""

import argparse
import asyncio
import math
import os
import random
import statistics
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from adapters.feetech.settings import EMULATED, BusSettings
from adapters.site.load import SiteFile
from benchmarks.arm_judge import Poses, Watcher, miss_m, tower_stands
from benchmarks.arm_scenes import SHAPES, beside_zone, free_spot, random_table, small_table, stacked
from benchmarks.talking import conversation
from core.agent.turn import Turn
from core.names import listed
from core.site import Event, Push, Simulation, Site, Table, TableCamera
from core.tick import TICK_S

_STANDING_S = 5.0


@dataclass(frozen=True)
class Case:
    table: Table
    command: str
    as_asked: Callable[[Poses], bool]
    moved: Sequence[str]
    events: tuple[Event, ...] = ()
    actions: int | None = None  # if their number is part of what is asked
    error_m: Callable[[Poses], float] | None = None
    bus: BusSettings | None = None


@dataclass(frozen=True)
class Trial:
    case: Case
    turn: Turn
    motion_s: float
    poses: Poses
    watcher: Watcher

    @property
    def succeeded(self) -> bool:
        counted = self.case.actions in (None, self.turn.actions)
        return self.turn.outcome == "done" and counted and self.case.as_asked(self.poses)


def pick_and_place(rng: random.Random) -> Case:
    table = random_table(rng, rng.choices(SHAPES, k=6))
    return _put_first_at(table, *free_spot(rng, table))


def behind_a_zone(rng: random.Random) -> Case:
    """From or to a spot where the wrist passes over a tall zone, or close by it."""
    table = random_table(rng, rng.choices(SHAPES, k=1), zone=False)
    x, y = free_spot(rng, table, apart_m=0.25)
    first = table.objects[0]
    spots = [(first.x or 0.0, first.y or 0.0), (x, y)]
    zone = beside_zone(rng, spots)
    return _put_first_at(replace(table, zones=(zone,)), x, y) if zone else behind_a_zone(rng)


def _put_first_at(table: Table, x: float, y: float) -> Case:
    name = table.objects[0].name

    def error_m(poses: Poses) -> float:
        return miss_m(poses, name, x, y, 0.025)

    command = f"put the {name} at x {x} y {y}"
    return Case(table, command, lambda poses: error_m(poses) <= 0.005, [name], error_m=error_m)


def _tower(table: Table, count: int) -> Case:
    names = [one.name for one in table.objects[:count]]
    command = f"stack {listed([f'the {name}' for name in names])} from bottom to top"
    size = table.objects[0].size
    return Case(table, command, lambda poses: tower_stands(poses, names, size), names[1:])


def so101_two_cubes(rng: random.Random) -> Case:
    """Through the servos' SDK, the emulated bus and the camera."""
    return replace(_tower(small_table(rng, 3), 2), bus=BusSettings(EMULATED))


def tower_of_four(rng: random.Random) -> Case:
    return _tower(random_table(rng, rng.choices(SHAPES[:2], k=6)), 4)


def six_cubes(rng: random.Random) -> Case:
    return _tower(random_table(rng, ["cube"] * 6), 6)


def five_cylinders(rng: random.Random) -> Case:
    return _tower(random_table(rng, ["cylinder"] * 5), 5)


def reversed_stack(rng: random.Random) -> Case:
    table = stacked(random_table(rng, rng.choices(SHAPES[:2], k=5)), 3)
    names = [one.name for one in table.objects[2::-1]]
    return Case(table, "reverse the stack", lambda poses: tower_stands(poses, names), names)


def other_side(rng: random.Random) -> Case:
    table = random_table(rng, rng.choices(SHAPES, k=3))

    def as_asked(poses: Poses) -> bool:
        return all(
            poses[one.name]["y"] * math.copysign(1, one.y or 0.0) < -0.1
            and poses[one.name]["upright"]
            and abs(poses[one.name]["z"] - 0.025) < 0.002
            for one in table.objects
        )

    names = [one.name for one in table.objects]
    return Case(table, "move everything to the other side", as_asked, names, actions=6)


def _small_tower(rng: random.Random) -> Case:
    return _tower(random_table(rng, rng.choices(SHAPES[:2], k=5)), 3)


def disturbed(rng: random.Random) -> Case:
    """One drop, or one push of an object that the task moves, before the task could have ended."""
    case = rng.choice([pick_and_place, _small_tower, reversed_stack, other_side])(rng)
    at = rng.uniform(0, 2.5 * len(case.moved))
    push = Push(rng.choice(case.moved), *free_spot(rng, case.table))
    event = Event(at, push=push) if rng.random() < 0.5 else Event(at * 0.7, drop=True)
    return replace(case, events=(event,), actions=None)


SUITES: dict[str, tuple[Callable[[random.Random], Case], int]] = {
    "pick_and_place": (pick_and_place, 200),
    "behind_a_zone": (behind_a_zone, 100),
    "tower_of_four": (tower_of_four, 20),
    "six_cubes": (six_cubes, 20),
    "five_cylinders": (five_cylinders, 20),
    "reversed_stack": (reversed_stack, 20),
    "other_side": (other_side, 20),
    "disturbed": (disturbed, 60),
    "so101_two_cubes": (so101_two_cubes, 50),
}


async def run(case: Case, camera: bool = False, seed: int = 0) -> Trial:
    table = replace(case.table, camera=TableCamera("simulated")) if camera else case.table
    site = Site("Trial", table=table, simulation=Simulation(seed=seed, events=case.events))
    async with conversation(SiteFile(site, Path("trial.yaml"), bus=case.bus)) as talk:
        loop, arm = talk.runtime.loop, talk.runtime.sim_arm
        assert arm
        watcher, tick = Watcher(arm.model, arm.state.scene.items, case.table.zones), loop.tick

        def watched() -> None:
            tick()
            watcher.see(arm.state)

        vars(loop)["tick"] = watched
        turn = await talk.say(case.command)
        motion_s = loop.motion_s
        for _ in range(round(_STANDING_S / TICK_S)):
            (talk.runtime.arm_parts.emulator or arm).advance(TICK_S)
        return Trial(case, turn, motion_s, arm.true_objects(), watcher)


def summary(trials: Sequence[Trial]) -> str:
    false_done = sum(t.turn.outcome == "done" and not t.case.as_asked(t.poses) for t in trials)
    watchers = [trial.watcher for trial in trials]
    figures = [
        f"{sum(trial.succeeded for trial in trials)}/{len(trials)} as asked",
        f"{false_done} falsely done",
        f"median {statistics.median(trial.motion_s for trial in trials):.1f} s",
        f"median {statistics.median(trial.turn.actions for trial in trials):g} actions",
        f"nearest to a zone {1000 * min(w.zone_gap_m for w in watchers):.0f} mm",
        f"fastest joint {max(w.speed_share for w in watchers):.0%} of its limit",
        f"worst tilt {math.degrees(max(w.tilt_rad for w in watchers)):.1f}°",
    ]
    done = [trial for trial in trials if trial.turn.outcome == "done"]
    if errors := [1000 * t.case.error_m(t.poses) for t in done if t.case.error_m]:
        figures.append(f"error {statistics.median(errors):.2f} mm, at most {max(errors):.2f} mm")
    return ", ".join(figures)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suites", nargs="+", choices=SUITES, default=list(SUITES))
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, help="trials in each suite, instead of its own number")
    parser.add_argument("--camera", action="store_true", help="know only what it sees")
    args = parser.parse_args()
    for suite in args.suites:
        make, count = SUITES[suite]
        trials = []
        for index in range(args.count or count):
            with tempfile.TemporaryDirectory() as home:
                os.environ["SAYSO_HOME"] = home
                rng = random.Random(f"{suite} {args.seed} {index}")
                case = make(rng)
                camera = args.camera or case.bus is not None
                trial = asyncio.run(run(case, camera, rng.getrandbits(32) * camera))
            trials.append(trial)
            if not trial.succeeded:
                print(f"  {suite} {index}: {trial.case.command}: {trial.turn.reply}", flush=True)
        print(f"{suite}: {summary(trials)}", flush=True)


if __name__ == "__main__":
    main()
