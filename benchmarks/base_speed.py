"""How long a route and a verdict take, and how they grow with the map and the zones.

python -m benchmarks.base_speed WAREHOUSE_YAML
"""

import argparse
import time
import tracemalloc
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np
from skimage.graph import route_through_array

from adapters.simulated_base.body import Body
from adapters.simulated_base.sensors import Laser
from adapters.site.nav2_map import load_map
from app.challenge.floor_truth import FloorTruth
from benchmarks.trips import with_zones
from core.base.walls import walls_of
from core.gate.base_gate import judge_base
from core.geometry import Pose
from core.limits import BaseLimits
from core.navigation.planner import Planner
from core.navigation.search import road_map_of
from core.site import Floor
from tests.support.driving import to
from tests.support.floors import healthy, situation

_PAIRS = 30
_NO_LASER = np.empty((0, 2))


def timed(work: Callable[..., object], *arguments: object) -> tuple[float, object]:
    """Milliseconds of this thread's CPU time, and the result."""
    began = time.thread_time()
    result = work(*arguments)
    return 1000 * (time.thread_time() - began), result


def _pairs(floor: Floor, count: int) -> np.ndarray:
    return np.random.default_rng(0).choice(FloorTruth(floor).reachable(0.5), (count, 2))


def _planned(floor: Floor, start: np.ndarray, goal: np.ndarray) -> object:
    return Planner(floor, Pose(*start.tolist()), _NO_LASER).route(to(goal.tolist()).move)


def against_scikit_image(floor: Floor) -> None:
    preparing_ms, roads = timed(road_map_of, floor)
    costs, rows = roads.costs, []

    def cost_of(cells: np.ndarray) -> float:
        along = costs.cost[tuple(cells.T)]
        return float(np.hypot(*np.diff(cells, axis=0).T) @ (along[1:] + along[:-1]) / 2)

    for start, goal in _pairs(floor, _PAIRS):
        ends = roads.cell_near(start), roads.cell_near(goal)
        theirs_ms, (cells, _) = timed(route_through_array, costs.cost, *ends)
        search_ms, way = timed(roads.cheapest, *ends)
        whole_ms, _ = timed(_planned, floor, start, goal)
        dearer = cost_of(np.stack(costs.grid.cells_of(way), axis=1)) / cost_of(np.array(cells))
        rows.append((theirs_ms, search_ms, whole_ms, theirs_ms / search_ms, theirs_ms / whole_ms))
        rows[-1] += (100 * (dearer - 1),)
    theirs, search, whole, by_search, by_whole, dearer = np.median(rows, axis=0)
    print(f"Preparing the map: {preparing_ms:.0f} ms. Medians of {_PAIRS} pairs:")
    print(f"  route_through_array {theirs:.0f} ms")
    print(f"  the search {search:.0f} ms, {by_search:.1f} times faster")
    print(f"  with smoothing and the body's clearance {whole:.0f} ms, {by_whole:.1f} times faster")
    print(f"  dearer by {dearer:.2f}%, at worst {max(row[-1] for row in rows):.2f}%")


def verdicts_ms(floor: Floor, routes: list) -> np.ndarray:
    """One verdict in motion at every tenth pose of each route, on a scan of 720 beams."""
    body, times = Body(floor, Pose(0, 0)), []
    laser = Laser(body, np.random.default_rng(0), beams=720)
    for route in routes:
        for index in range(0, len(route.poses), 10):
            body.pose = Pose(*route.poses[index].tolist())
            state = healthy(body.pose, speed=0.4, laser=laser.points())
            now = situation(state, route, under_way=True, index=index, granted_speed=0.4)
            times.append(timed(judge_base, now, floor)[0])
    return np.array(times)


def growth(name: str, floor: Floor) -> None:
    pairs = _pairs(floor, 8)
    walls_of.cache_clear()
    road_map_of.cache_clear()
    tracemalloc.start()
    preparing_ms, _ = timed(road_map_of, floor)
    megabytes = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    times, routes = zip(*(timed(_planned, floor, *pair) for pair in pairs), strict=True)
    verdicts = verdicts_ms(floor, routes)
    print(
        f"{name}: {floor.grid.cells.size / 1e6:.2f} million cells, {len(floor.zones)} zones: "
        f"prepared in {preparing_ms:.0f} ms and {megabytes:.0f} MB; "
        f"route {np.median(times):.0f} ms; verdict {np.median(verdicts):.2f} ms, "
        f"99th percentile {np.percentile(verdicts, 99):.2f} ms"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    floor = Floor(load_map(parser.parse_args().map)[0], BaseLimits())
    against_scikit_image(floor)
    grid, random = floor.grid, np.random.default_rng(0)
    tenth = grid.cells[: round(grid.height / 10**0.5), : round(grid.width / 10**0.5)]
    growth("A tenth", with_zones(replace(floor, grid=replace(grid, cells=tenth)), random, 3))
    for zones in (3, 30, 200):
        growth("Whole", with_zones(floor, random, zones))


if __name__ == "__main__":
    main()
