"""Seeded random tables."""

import itertools
import math
import random
from collections.abc import Sequence
from dataclasses import replace

import shapely

from core.arm.scene import Spot
from core.site import Shape, Table, TableObject, Zone

COLORS = ("red", "green", "blue", "yellow", "orange", "purple", "white", "pink", "black", "brown")
SHAPES: tuple[Shape, ...] = ("cube", "cylinder", "sphere")
_ZONE_GAP_M = 0.14  # the hand is 20 cm wide, and a zone may rise above it


def box(name: str, x: float, y: float, half_x: float, half_y: float, height: float) -> Zone:
    corners = ((-1, -1), (1, -1), (1, 1), (-1, 1))
    return Zone(name, tuple((x + a * half_x, y + b * half_y) for a, b in corners), height=height)


def random_table(
    rng: random.Random, shapes: Sequence[Shape], zone: bool = True, apart_m: float = 0.10
) -> Table:
    """Objects of 5 cm anywhere in reach, and a forbidden zone of 8 cm, 10 to 25 cm high."""
    x, y, height = rng.uniform(0.4, 0.7), rng.uniform(-0.4, 0.4), rng.uniform(0.1, 0.25)
    table = Table(zones=(box("mug", x, y, 0.04, 0.04, height),) * zone)
    for index, shape in enumerate(shapes):
        color = COLORS[index % len(COLORS)]
        name = f"{color} {shape}{f' {index}' * (index >= len(COLORS))}"
        one = TableObject(name, shape, color, *free_spot(rng, table, apart_m))
        table = replace(table, objects=(*table.objects, one))
    return table


def small_table(rng: random.Random, cubes: int) -> Table:
    """The SO-101's, with cubes of 25 or 30 mm, clear of where it lies folded."""
    size, spots = rng.choice([0.025, 0.03]), list[Spot]()
    for tries in itertools.count(1):
        if len(spots) == cubes:
            break
        if tries % 1000 == 0:  # the first ones have left no room
            spots.clear()
        x, y = round(rng.uniform(0.13, 0.3), 3), round(rng.uniform(-0.22, 0.22), 3)
        roomy = all(math.dist((x, y), other) >= 0.09 for other in spots)
        if roomy and 0.16 <= math.hypot(x, y) <= 0.3 and (x > 0.26 or abs(y) > 0.07):
            spots.append((x, y))
    objects = (
        TableObject(f"{c} cube", "cube", c, *s, size) for c, s in zip(COLORS, spots, strict=False)
    )
    return Table(tuple(objects), arm="so101")


def free_spot(rng: random.Random, table: Table, apart_m: float = 0.10) -> Spot:
    taken = [(one.x, one.y) for one in table.objects if one.x is not None and one.y is not None]
    while True:
        spot = round(rng.uniform(0.30, 0.70), 3), round(rng.uniform(-0.40, 0.40), 3)
        if (
            math.hypot(*spot) <= 0.74
            and all(math.dist(spot, other) >= apart_m for other in taken)
            and all(z.area.distance(shapely.Point(spot)) >= _ZONE_GAP_M for z in table.zones)
        ):
            return spot


def beside_zone(rng: random.Random, spots: Sequence[Spot]) -> Zone | None:
    """A tall zone on the foot's side of one of the spots, if that leaves room for the hand."""
    x, y = rng.choice(spots)
    heading, away = math.atan2(y, x) + rng.uniform(-1.0, 1.0), rng.uniform(0.18, 0.21)
    x, y = x - away * math.cos(heading), y - away * math.sin(heading)
    zone = box("vase", x, y, 0.04, 0.04, rng.uniform(0.2, 0.28))
    roomy = all(zone.area.distance(shapely.Point(spot)) >= _ZONE_GAP_M for spot in spots)
    return zone if roomy and x >= 0.4 else None


def stacked(table: Table, count: int) -> Table:
    """With the first objects each on the one before."""
    objects = list(table.objects)
    for index in range(1, count):
        objects[index] = replace(objects[index], x=None, y=None, on_top_of=objects[index - 1].name)
    return replace(table, objects=tuple(objects))
