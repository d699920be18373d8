"""What is doubtful about a site that is otherwise well formed."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np
import shapely

from core.arm.robot_model import TableTop
from core.arm.robot_models import robot_model
from core.arm.scene import SceneObject, scene_of
from core.names import name_key
from core.occupancy_grid import FREE, UNKNOWN
from core.site import Floor, Place, Repeat, Site, Table, TableObject, Waypoint, Zone

_TOUCHING_M = 0.001


def site_warnings(site: Site) -> list[str]:
    warnings: list[str] = []
    if site.floor:
        warnings += _floor_warnings(site, site.floor)
    if site.table:
        warnings += _table_warnings(site.table)
    return warnings


def object_fault(
    objects: Sequence[TableObject], top: TableTop, measured: bool = False
) -> tuple[str, str] | None:
    """The first object that cannot stand where it is put, and why.

    `measured` objects did stand so, perhaps turned, and may be closer than square ones could.
    """
    supports = {thing.name: thing.on_top_of for thing in objects}
    for thing in objects:
        below = thing.on_top_of
        for _ in objects:
            below = supports[below] if below else None
        if below:
            return thing.name, "on_top_of goes round in a circle, so nothing stands on the table"
        if thing.x is not None and thing.y is not None and not top.contains(thing.x, thing.y):
            return thing.name, f"it is off the table, which spans {_span(top)}"
    for first, second in itertools.combinations(scene_of(objects).items, 2):
        if not measured and _overlap(first, second):
            return second.name, f"it overlaps '{first.name}'. Move it, or stack it with on_top_of"
    return None


def _overlap(first: SceneObject, second: SceneObject) -> bool:
    dx, dy, dz = np.abs(np.subtract(first.position, second.position))
    apart = max(dx, dy) if first.shape == second.shape == "cube" else math.hypot(dx, dy)
    return bool(max(apart, dz) < (first.size + second.size) / 2 - _TOUCHING_M)


def _floor_warnings(site: Site, floor: Floor) -> Iterator[str]:
    spots = [(f"The place '{place.name}'", place.x, place.y) for place in floor.places]
    spots += [
        (f"Stop {number} of the routine '{routine.name}'", stop.x, stop.y)
        for routine in site.routines
        for number, stop in enumerate(routine.stops, 1)
        if isinstance(stop, Waypoint)
    ]
    if start := site.simulation.start:
        spots.append(("The simulation's start", start.x, start.y))
    for subject, x, y in spots:
        if trouble := _trouble_at(floor, x, y):
            yield f"{subject} is {trouble}."
    yield from _in_forbidden_zones(spots, floor.zones)
    grid = floor.grid
    right = grid.origin_x + grid.width * grid.resolution
    top = grid.origin_y + grid.height * grid.resolution
    extent = shapely.box(grid.origin_x, grid.origin_y, right, top)
    yield from _zone_warnings([zone for zone in floor.zones if not zone.from_mask], extent, "map")
    yield from _routine_warnings(site, floor.places)
    yield from _charger_warnings(floor.places)


def _charger_warnings(places: Sequence[Place]) -> Iterator[str]:
    for place in () if any(place.charger for place in places) else places:
        keys = [name_key(name) for name in (place.name, *place.aliases)]
        if any("charg" in key or key in ("dock", "dockingstation") for key in keys):
            yield (
                f"The place '{place.name}' lacks 'charger: true', "
                "so a robot with a flat battery may not drive to it."
            )


def _trouble_at(floor: Floor, x: float, y: float) -> str | None:
    grid, radius = floor.grid, floor.limits.width / 2
    rows, columns = grid.cells_of(np.array([x, y]))
    row, column = int(rows), int(columns)
    if not (0 <= row < grid.height and 0 <= column < grid.width):
        return "off the map. Its x and y are in metres"
    if (cell := grid.cells[row, column]) != FREE:
        return "in unexplored space" if cell == UNKNOWN else "in a wall"
    # A ring of samples costs the same however fine the map is.
    angles = np.linspace(0, math.tau, 32, endpoint=False)
    ring = np.array([x, y]) + radius * np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return None if grid.is_free(ring).all() else "too close to a wall for the robot to stand there"


def _in_forbidden_zones(
    spots: Sequence[tuple[str, float, float]], zones: Sequence[Zone]
) -> Iterator[str]:
    points = np.array([spot[1:] for spot in spots]).reshape(-1, 2)
    outside = np.ones(len(points), bool)
    for zone in zones:
        if zone.forbidden:
            inside = outside & shapely.intersects_xy(zone.area, points)
            outside &= ~inside
            for index in np.flatnonzero(inside).tolist():
                yield f"{spots[index][0]} is in the forbidden zone '{zone.name}'."


def _zone_warnings(zones: Sequence[Zone], extent: shapely.Geometry, where: str) -> Iterator[str]:
    for zone in zones:
        if not shapely.Polygon(zone.polygon).is_valid:
            yield f"The edges of the zone '{zone.name}' cross. Check the order of its corners."
        if not shapely.intersects(zone.area, extent):
            yield f"The zone '{zone.name}' is off the {where}. Its corners are in metres."


def _routine_warnings(site: Site, places: Sequence[Place]) -> Iterator[str]:
    known = {name_key(name) for place in places for name in (place.name, *place.aliases)}
    for routine in site.routines:
        if name_key(routine.name) in known:
            yield f"The routine '{routine.name}' has the name of a place."
        repeats = [isinstance(stop, Repeat) for stop in routine.stops]
        if sum(repeats) > 1 or any(repeats[:1]):
            yield f"The routine '{routine.name}' may have one repeat, after the stops to repeat."
        for stop in dict.fromkeys(routine.stops):
            if isinstance(stop, str) and name_key(stop) not in known:
                yield f"The routine '{routine.name}' stops at '{stop}', which is no place."


def _span(top: TableTop) -> str:
    back, left, front, right = top.bounds
    return f"x {back} to {front} and y {left} to {right}, in metres"


def _table_warnings(table: Table) -> Iterator[str]:
    top = robot_model(table).table_top
    spots = [(f"The place '{place.name}'", place.x, place.y) for place in table.places]
    for subject, x, y in spots:
        if not top.contains(x, y):
            yield f"{subject} is off the table, which spans {_span(top)}."
    spots += [(f"The object '{item.name}'", *item.spot) for item in scene_of(table.objects).items]
    yield from _in_forbidden_zones(spots, table.zones)
    spheres = {thing.name for thing in table.objects if thing.shape == "sphere"}
    for thing in table.objects:
        if thing.on_top_of in spheres:
            yield f"The object '{thing.name}' stands on a sphere and may fall."
    extent = shapely.box(*top.bounds)
    yield from _zone_warnings(table.zones, extent, "table")
