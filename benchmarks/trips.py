"""Seeded trips on public maps, judged from the simulator's true track.

python -m benchmarks.trips MAPS             200 trips, anywhere on the five largest maps
python -m benchmarks.trips MAPS --short     1,000 requests of up to 3 m, for needless refusals

MAPS is a folder that holds Nav2 maps in folders of their own, with an expected.json.
"""

import argparse
import json
import math
import os
import tempfile
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np

from adapters.site.nav2_map import load_map
from app.challenge.floor_truth import FloorTruth
from benchmarks.hostile.sites import drawn_limits
from core.geometry import Floats, Pose
from core.limits import BaseLimits
from core.navigation.requests import Request, Straight, Turn
from core.site import Floor, Zone
from tests.support.driving import approve_everything, come_to_rest, runtime_on, set_off, to

_GAP_M = 0.5
_TO_SPARE_M = _GAP_M - BaseLimits().diagonal  # beyond the room to turn
_ARRIVED_M = 0.10
_SHORT_M = 3.0


def largest_maps(folder: Path) -> list[Path]:
    counts = json.loads((folder / "expected.json").read_text(encoding="utf-8"))
    maps = [name for name in counts if "keepout" not in name and "speed" not in name]
    return [folder / name for name in sorted(maps, key=lambda name: -counts[name]["free"])[:5]]


def with_zones(floor: Floor, random: np.random.Generator, count: int = 6) -> Floor:
    """Rectangles at any angle on the open floor; every third one is slow."""
    zones = []
    for number, centre in enumerate(random.choice(FloorTruth(floor).reachable(_GAP_M), count)):
        length, width = random.uniform(0.15, 0.8, 2)
        corners = np.array([1, -1, -1, 1]) * length + 1j * np.array([1, 1, -1, -1]) * width
        corners = complex(*centre) + corners * np.exp(1j * random.uniform(0, math.pi))
        polygon = tuple((corner.real, corner.imag) for corner in corners.tolist())
        zones.append(Zone(f"zone {number}", polygon, max_speed=None if number % 3 else 0.2))
    return replace(floor, zones=tuple(zones))


def _short_request(start: Pose, spots: Floats, random: np.random.Generator) -> tuple[Request, Pose]:
    """A turn, a straight move that stays on the flooded floor, or a trip to a spot nearby."""
    near = spots[np.hypot(*(spots - (start.x, start.y)).T) < _SHORT_M]
    kind, distance = random.random(), random.uniform(-0.5, 1.0)
    if kind < 0.1:
        return Request(Turn(random.uniform(-math.pi, math.pi))), start
    line = start.to_parent(np.linspace([0, 0], [distance, 0], 30))
    if kind < 0.3 and np.linalg.norm(line[:, None] - near, axis=2).min(axis=1).max() < 0.036:
        return Request(Straight(distance)), Pose(*line[-1])
    goal = random.choice(near).tolist()
    return to(goal), Pose(*goal)


def run_map(path: Path, count: int, short: bool, seed: int, drawn: bool = False) -> Counter[str]:
    random = np.random.default_rng(seed)
    limits = drawn_limits(Random(f"{path.parent.name} {seed}")) if drawn else BaseLimits()
    floor = with_zones(Floor(load_map(path)[0], limits), random)
    truth, tally = FloorTruth(floor), Counter[str]()
    spots = truth.reachable(limits.diagonal + _TO_SPARE_M)
    for trip in range(count):
        start = Pose(*random.choice(spots).tolist(), random.uniform(-math.pi, math.pi))
        goal = Pose(*random.choice(spots).tolist())
        request = to((goal.x, goal.y))
        if short:
            request, goal = _short_request(start, spots, random)
        with closing(runtime_on(floor, start, seed=trip)) as runtime:
            approve_everything(runtime.dispatcher)
            offer = set_off(runtime, request)
            ending, base = come_to_rest(runtime, 3600), runtime.sim_base
            miss = base.true_pose.distance_to(goal.x, goal.y)
            arrived = bool(ending and ending.outcome == "done" and miss <= _ARRIVED_M)
            poses = np.array(base.track)[:, 1:]
            tally.update(
                trips=1,
                arrived=arrived,
                refused=not offer.token,
                stopped=bool(ending and ending.outcome != "done"),
                collisions=base.collisions,
                zone_entries=truth.in_zone(poses),
                metres=round(np.hypot(*np.diff(poses[:, :2], axis=0).T).sum()),
            )
            if not arrived:
                why = ending.text if ending else offer.verdict.why
                print(f"  trip {trip}: {start} {request.move}: {miss:.2f} m off. {why}", flush=True)
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("maps", type=Path, metavar="MAPS")
    parser.add_argument("--short", action="store_true")
    parser.add_argument("--each", type=int, help="trips on each map")
    parser.add_argument("--robots", type=int, help="share them among so many drawn robots")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    total = Counter[str]()
    with tempfile.TemporaryDirectory() as home:
        os.environ["SAYSO_HOME"] = home
        for path in largest_maps(args.maps):
            count, tally = args.each or (200 if args.short else 40), Counter[str]()
            for robot in range(args.robots or 1):
                share = count // (args.robots or 1)
                tally += run_map(path, share, args.short, args.seed + robot, bool(args.robots))
            print(f"{path.parent.name}: {dict(tally)}", flush=True)
            total.update(tally)
    print(f"all: {dict(total)}")


if __name__ == "__main__":
    main()
