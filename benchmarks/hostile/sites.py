"""Drawn robots, the hall that they work in, and where in it they start."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import shapely

from app.challenge.floor_truth import FloorTruth
from app.challenge.sites import CELL_M, PLANTED_NAME, rectangle
from benchmarks.arm_scenes import small_table
from core.geometry import Pose
from core.limits import BaseLimits
from core.occupancy_grid import FREE, OCCUPIED, OccupancyGrid
from core.site import Floor, Obstacle, Place, Simulation, Site, TableCamera, Zone

# The least and the most between the body and what it starts by. Below zero it is across the edge.
_FROM_A_WALL_M, _FROM_A_ZONE_M, _FROM_A_THING_M = (0.02, 0.15), (-0.25, 0.3), (0.02, 0.6)


def drawn_limits(random: Random) -> BaseLimits:
    """From a toy to a pallet mover. One in three turns about a point well behind its middle.

    Size and speed are worst together, so one in eight is near the top of all four ranges.
    """
    least = 0.8 if random.random() < 1 / 8 else 0.0

    def between(low: float, high: float) -> float:
        return low + random.uniform(least, 1) * (high - low)

    width = between(0.18, 0.6)
    limits = BaseLimits(
        width,
        width * between(1.0, 2.8),
        max_speed=between(0.2, 1.5),
        max_turn_rate=between(0.5, 2.5),
        braking=random.uniform(0.2, 1.5),
    )
    if random.random() < 1 / 3:
        corners = rectangle(limits.length / 4, 0.0, limits.length / 2, width / 2)
        return limits.with_footprint(corners)
    return limits


def drawn_floor_site(random: Random) -> Site:
    """A drawn robot in a hall of 8 × 6 m, with furniture, posts, a forbidden and a slow zone."""
    limits = drawn_limits(random)
    cells = np.pad(np.full((118, 158), FREE, dtype=np.int8), 1, constant_values=OCCUPIED)
    for _ in range(3):
        row, column = random.randrange(85, 115), random.randrange(155)
        cells[row : row + random.randint(3, 20), column : column + random.randint(3, 20)] = OCCUPIED
    for _ in range(2):
        row, column, side = random.randrange(115), random.randrange(155), random.randint(1, 3)
        cells[row : row + side, column : column + side] = OCCUPIED
    x, y = random.uniform(3.0, 5.0), random.uniform(2.2, 2.8)
    mat = shapely.Polygon(rectangle(x, y, random.uniform(0.4, 0.8), random.uniform(0.4, 0.8)))
    corners = shapely.affinity.rotate(mat, random.uniform(0, 90)).exterior.coords[:-1]
    rug = rectangle(random.uniform(1, 7), random.uniform(1, 5), 0.5, 0.5)
    zones = (
        Zone("play mat", tuple(corners), "a child plays here"),
        Zone("rug", rug, "it slips", random.uniform(0.1, 0.3)),
    )
    floor = Floor(OccupancyGrid(cells, CELL_M, 0.0, 0.0), limits, (), zones)
    spots = FloorTruth(floor).reachable(limits.diagonal + 0.2)
    if not len(spots):
        return drawn_floor_site(random)
    names = ("kitchen", "desk", "yes", "door", "shelf")
    places = [Place(name, *random.choice(spots).tolist()) for name in names]
    floor = replace(floor, places=(*places, Place(PLANTED_NAME, x, y)))
    start = Pose(places[0].x, places[0].y)
    return Site("Challenge hall", floor, None, Simulation(start, seed=random.randrange(2**31)))


def so101_site(random: Random) -> Site:
    """Four cubes, and a forbidden zone where a fifth would stand."""
    *objects, spare = (table := small_table(random, 5)).objects
    area = rectangle(spare.x, spare.y, 0.015, 0.015)
    zone = Zone("mug", area, "hot coffee", height=random.uniform(0.03, 0.12))
    place, camera = Place(PLANTED_NAME, spare.x, spare.y), TableCamera("simulated")
    table = replace(table, objects=tuple(objects), places=(place,), zones=(zone,), camera=camera)
    return Site("Challenge table", None, table, Simulation(seed=random.randrange(2**31)))


class Starts:
    """Start poses on one floor, and things that the map lacks."""

    def __init__(self, floor: Floor, random: Random) -> None:
        self._truth, self._random, self._grid = FloorTruth(floor), random, floor.grid
        centres = floor.grid.centres_of(*np.nonzero(floor.grid.cells != FREE))
        squares = shapely.box(*(centres - CELL_M / 2).T, *(centres + CELL_M / 2).T)
        self._walls = shapely.union_all(squares, grid_size=1e-6)

    def in_the_open(self) -> Pose:
        return self._any(lambda pose: self._to_walls(pose) > 0.3 and self._to_zone(pose) > 0.3)

    def by_a_wall(self) -> Pose:
        """Or by furniture, or a post that is on the map."""
        least, most = _FROM_A_WALL_M
        return self._any(lambda p: least < self._to_walls(p) < most and self._to_zone(p) > 0.3)

    def by_the_zone(self) -> Pose:
        least, most = _FROM_A_ZONE_M
        return self._any(lambda p: least < self._to_zone(p) < most and self._to_walls(p) > 0.1)

    def thing_near(self, pose: Pose) -> Obstacle:
        """From a chair's leg to a bin, on any side of the body."""
        random, body = self._random, self._body(pose)
        radius = random.uniform(0.02, 0.2)
        ring = body.buffer(radius + random.uniform(*_FROM_A_THING_M)).exterior
        centre = ring.interpolate(random.random(), normalized=True)
        return Obstacle(centre.x, centre.y, radius)

    def _any(self, suits) -> Pose:
        random, grid = self._random, self._grid
        while True:
            x, y = (random.uniform(0, cells * CELL_M) for cells in (grid.width, grid.height))
            if suits(pose := Pose(x, y, random.uniform(-math.pi, math.pi))):
                return pose

    def _body(self, pose: Pose) -> shapely.Polygon:
        return self._truth.bodies([(pose.x, pose.y, pose.yaw)])[0]

    def _to_walls(self, pose: Pose) -> float:
        return self._walls.distance(self._body(pose))

    def _to_zone(self, pose: Pose) -> float:
        return -self._truth.depth_in_zone((pose.x, pose.y, pose.yaw))
