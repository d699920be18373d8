"""The ROS base over a bad link, in real time, against the stand-in in the demo flat.

`cuts` severs the link at a random moment of each trip and sees where the robot comes to rest.
`delay` adds 150 ms each way, give or take 50, and counts the trips that finish.
"""

import argparse
import itertools
import math
import random
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from multiprocessing import get_context
from statistics import median

import numpy as np
from shapely import contains_xy

from adapters.site.load import load_site
from app.resources import DEMO_SITE
from core.geometry import Pose
from core.navigation.requests import Destination, Visit
from core.site import Floor
from tests.support.base_rig import DISTRIBUTIONS, Rig, base_rig

Result = dict[str, float | str]

_DELAY = {"delay_s": 0.15, "jitter_s": 0.05}
_MOST_M = 2.0


def _pick_trip(
    floor: Floor, dice: random.Random, metres: tuple[float, float]
) -> tuple[Pose, Visit]:
    forbidden = [zone.area for zone in floor.zones if zone.forbidden]
    places = [p for p in floor.places if not any(contains_xy(z, p.x, p.y) for z in forbidden)]
    start, end = dice.choice(
        [
            (a, b)
            for a, b in itertools.permutations(places, 2)
            if metres[0] <= math.dist((a.x, a.y), (b.x, b.y)) <= metres[1]
        ]
    )
    yaw = dice.uniform(-math.pi, math.pi) if start.yaw is None else start.yaw
    return Pose(start.x, start.y, yaw), Visit((Destination.of_place(end),))


def _cut(rig: Rig, dice: random.Random) -> Result:
    """The moment is drawn from the first 15 s, or less on a route that takes less."""
    rig.let_pass(
        dice.uniform(0, min(15.0, rig.route.length_m / rig.navigator.floor.limits.max_speed))
    )
    if ending := rig.dispatcher.snapshot.ending:
        return {"outcome": f"ended before the cut: {ending.text}"}
    robot = rig.robot
    robot.faults.link_cut, cut_at = True, time.monotonic()
    rig.ending()
    rig.until(lambda: not rig.base.link.connected)
    rested = rig.come_to_rest()
    after = [(x, y) for t, x, y, *_ in list(robot.track) if t >= cut_at - 0.05]
    robot.faults.link_cut, restored_at = False, time.monotonic()
    rig.until(lambda: rig.base.ready)
    back_s = time.monotonic() - restored_at
    rig.let_pass(1.5)
    travelled = sum(itertools.starmap(math.dist, itertools.pairwise(after)))
    off_route = rig.off_route_m(rested.x, rested.y)
    faults = {
        "too far": travelled > _MOST_M,
        "off the route": off_route > rig.navigator.floor.limits.max_route_deviation,
        "in contact": robot.body.collisions,
        f"moved on from {rested} to {robot.true_pose}": robot.true_pose != rested,
    }
    return {
        "outcome": ", ".join(name for name, found in faults.items() if found) or "ok",
        "travelled after the cut (m)": travelled,
        "off the route at rest (m)": off_route,
        "reconnection (s)": back_s,
    }


def _finish(rig: Rig) -> Result:
    ending, end, robot = rig.ending(180), rig.route.legs[-1].end, rig.robot
    if ending.outcome != "done" or robot.body.collisions:
        return {"outcome": f"{ending.text} ({robot.body.collisions} contacts)"}
    return {
        "outcome": "ok",
        "route (m)": rig.route.length_m,
        "true arrival error (m)": robot.true_pose.distance_to(end.x, end.y),
        "furthest off the route (m)": max(
            rig.off_route_m(x, y) for _, x, y, *_ in list(robot.track)
        ),
    }


def episode(campaign: str, seed: int) -> Result:
    dice, distribution = random.Random(seed), DISTRIBUTIONS[seed % len(DISTRIBUTIONS)]
    floor = load_site(DEMO_SITE).site.floor
    assert floor
    cuts = campaign == "cuts"
    if cuts:  # so that a busy machine ends no trip early; after the cut Sayso has no say
        floor = replace(floor, limits=replace(floor.limits, max_age_moving=floor.limits.max_age))
    start, visit = _pick_trip(floor, dice, (3.0, 12.0) if cuts else (2.0, 7.0))
    faults = {} if cuts else _DELAY
    with base_rig(distribution, floor, start, faults=faults, seed=seed, real_time=True) as rig:
        offer = rig.propose(visit)
        if offer.token is None or rig.confirm(offer).status != "started":
            result: Result = {"outcome": f"refused: {rig.dispatcher.snapshot.verdict.why}"}
        else:
            began = time.monotonic()
            result = _cut(rig, dice) if cuts else _finish(rig)
            cycles = [t for t, *_ in list(rig.robot.track) if t >= began - 1]
            result["longest stall of this machine (s)"] = float(np.diff(cycles).max())
            result["episode (s)"] = time.monotonic() - began
    if result["outcome"] != "ok":
        print(f"seed {seed}, {distribution}: {result}", flush=True)
    return result


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("campaign", choices=["cuts", "delay"])
    parser.add_argument("--episodes", type=int, help="default: 100 cuts, or 50 trips")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=3)
    args = parser.parse_args()
    count = args.episodes or (100 if args.campaign == "cuts" else 50)
    seeds = range(args.seed, args.seed + count)
    with ProcessPoolExecutor(args.jobs, get_context("spawn")) as pool:
        results = list(pool.map(episode, itertools.repeat(args.campaign), seeds))
    for outcome, times in Counter(result["outcome"] for result in results).most_common():
        print(f"{times} of {count}: {outcome}")
    for name in dict.fromkeys(name for result in results for name in result if name != "outcome"):
        values = [float(result[name]) for result in results if name in result]
        print(f"{name}: median {median(values):.2f}, largest {max(values):.2f}")


if __name__ == "__main__":
    main()
