"""Plans the route for a move."""

import itertools
import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
import shapely
from numpy.typing import NDArray

from core.base.footprint import body_distance, in_body_frames
from core.base.legs import angle_to, curve_leg, retraced, straight_leg, turn_leg
from core.base.route import Leg, Route
from core.base.route_clearance import ZONE_MARGIN_M, measure_walls, route_clearance
from core.base.walls import walls_of
from core.cancellation import raise_if_cancelled
from core.errors import SaysoError
from core.geometry import Floats, Pose
from core.navigation.costmap import Sightings, comfortable_room
from core.navigation.requests import Destination, Move, Straight, Turn
from core.navigation.search import road_map_of
from core.navigation.smoothing import smoothed, straightened
from core.site import Floor, Zone

_ALREADY_THERE_M = 0.05
_SMALL_TURN_RAD = 0.05
_TURNING_MARGIN_M = 0.04
_ARRIVAL_MARGIN_M = 0.04  # or an error in the pose makes the wall ahead an obstacle
_SIGHTING_MARGIN_M = 0.04
_MAX_NUDGE_M = 0.25
_MAX_BEARING_RAD = 1.2
# Direction and curvature. Beside a wall only a wide arc keeps the tail from swinging into it.
_STRAIGHT_OUT = ((1.0, 0.0), (-1.0, 0.0))
_BEARING_OUT = ((1.0, 0.3), (1.0, -0.3), (1.0, 0.06), (1.0, -0.06))
_STIFFNESSES = (1.0, 0.2, 0.02)


class NoRouteError(SaysoError):
    """Its message is a clause for the gate's `plan` rule."""


class Planner:
    """Plans from one look at the world. It prefers a route that the gate will pass."""

    def __init__(
        self, floor: Floor, pose: Pose, laser: Floats, zone_margin: float = ZONE_MARGIN_M
    ) -> None:
        self._floor = floor
        self._start, self._laser, self._zone_margin = pose, laser, zone_margin
        self._walls = walls_of(floor.grid)
        self._roads = road_map_of(floor)
        self._turning_room = floor.limits.diagonal / 2 + _TURNING_MARGIN_M
        seen = self._walls.unmapped(pose, laser)
        self._sightings = Sightings(seen, np.array([pose.x, pose.y]), floor.limits)

    def route(self, move: Move, start: Pose | None = None) -> Route:
        """From where the base is, or from a `start` that it will have reached."""
        start = start or self._start
        if isinstance(move, Turn):
            return Route((turn_leg(start, move.angle),))
        if isinstance(move, Straight):
            return Route((straight_leg(start, move.distance),))
        legs: list[Leg] = []
        for destination in move.destinations:
            *first, last = self._best(legs[-1].end if legs else start, destination)
            legs += [*first, replace(last, stop=destination.name)]
        return Route(tuple(legs))

    def blocked_at_m(self, route: Route) -> float | None:
        """How far along the route it first meets something that the laser sees now."""
        points, limits = self._sightings.points, self._floor.limits
        near = np.flatnonzero(self._sightings.room_at(route.poses[:, :2]) < limits.diagonal / 2)
        if not len(near):
            return None
        now = body_distance(*in_body_frames(route.poses[:1], points), limits).min()
        then = body_distance(*in_body_frames(route.poses[near], points), limits).min(axis=1)
        hits = near[then < min(_SIGHTING_MARGIN_M, now - 0.005)]
        return float(route.distances[hits[0]]) if len(hits) else None

    def _best(self, start: Pose, destination: Destination) -> tuple[Leg, ...]:
        legs = self._first_passable(start, destination)
        measured, zones = route_clearance(Route(legs), self._floor), self._floor.zones
        if (entered := measured.entered) and measured.tight.first_entry(0) is not None:
            # Inside a zone nothing keeps the route off the walls, and the gate would name both.
            other = replace(self._floor, zones=tuple(z for z in zones if z not in entered))
            return Planner(other, self._start, self._laser)._first_passable(start, destination)
        if measured.passable and not measured.keeps_off_zones(self._zone_margin):
            by = self._zone_margin - ZONE_MARGIN_M
            grown = (part for z in zones for part in (z.grown(by) if z.forbidden else [z]))
            planner = Planner(replace(self._floor, zones=tuple(grown)), self._start, self._laser)
            wider = planner._first_passable(start, destination)
            return wider if route_clearance(Route(wider), self._floor).passable else legs
        return legs

    def _first_passable(self, start: Pose, destination: Destination) -> tuple[Leg, ...]:
        tried = []
        for legs in self._candidates(start, self._fitted(destination)):
            raise_if_cancelled()
            route = Route(tuple(legs))
            passable = route_clearance(route, self._floor).passable
            if passable and self.blocked_at_m(route) is None:
                return route.legs
            tried.append((passable, route))
        if len(self._sightings.points):
            # No way round: the plain route lets the question and the gate name the obstacle.
            blind = Planner(self._floor, self._start, np.empty((0, 2)))
            return blind._first_passable(start, destination)
        return max(tried, key=lambda attempt: attempt[0])[1].legs

    def _candidates(self, start: Pose, goal: Destination) -> Iterator[list[Leg]]:
        """The plainest first, then with a run out of or into a spot too tight to turn."""
        if start.distance_to(goal.x, goal.y) < _ALREADY_THERE_M:
            yield from self._drives(start, goal)
            return
        ways_in: list[list[Leg]] = [[]]
        if goal.yaw is not None:
            ways_out = self._ways_out(Pose(goal.x, goal.y, goal.yaw), _STRAIGHT_OUT)
            ways_in += [[retraced(leg)] for leg in ways_out]
        ways_out = self._ways_out(start, (*_STRAIGHT_OUT, *_BEARING_OUT))
        ahead, left = start.to_local(np.array([[goal.x, goal.y]]))[0].tolist()
        if ahead < 0 and abs(left) < _ALREADY_THERE_M and not self._can_turn_at(start):
            ways_out.append(straight_leg(start, ahead))  # the goal may lie short of any room
        for after, before in itertools.product(ways_in, [[], *([leg] for leg in ways_out)]):
            approach = Destination(goal.name, *after[0].poses[0].tolist()) if after else goal
            for legs in self._drives(before[0].end if before else start, approach):
                yield [*before, *legs, *after]

    def _drives(self, start: Pose, goal: Destination) -> Iterator[list[Leg]]:
        here, there = np.array([start.x, start.y]), np.array([goal.x, goal.y])
        if start.distance_to(goal.x, goal.y) < _ALREADY_THERE_M:
            yield [turn_leg(start, 0.0 if goal.yaw is None else angle_to(start, goal.yaw))]
            return
        first, last = self._roads.cell_near(here), self._roads.cell_near(there)
        if first is None:
            raise NoRouteError("my position is in a wall or off the map; set my pose again")
        way = self._roads.cheapest(first, last, self._sightings.cost_at) if last else None
        if way is None:
            raise NoRouteError(f"the map shows no way to {goal.name}")
        way = straightened(np.vstack([here, way[1:-1], there]), self._cost_at)
        comfortable = comfortable_room(self._floor.limits)
        room_at = partial(self._room_to_steer_by, skirted=self._slow_zones_skirted_by(way))
        for stiffness in _STIFFNESSES:
            curve = curve_leg(smoothed(way, room_at, comfortable, stiffness))
            legs, first_turn = [curve], angle_to(start, float(curve.poses[0, 2]))
            if abs(first_turn) > _SMALL_TURN_RAD:
                legs.insert(0, turn_leg(start, first_turn))
            if goal.yaw is not None:  # however small, since Nav2 ends a drive up to 14° askew
                legs.append(turn_leg(curve.end, angle_to(curve.end, goal.yaw)))
            yield legs

    def _ways_out(self, pose: Pose, runs: Iterable[tuple[float, float]]) -> list[Leg]:
        """From a spot too tight to turn in to where there is room, the shortest first."""
        if self._can_turn_at(pose):
            return []
        legs, grid = [], self._walls.grid
        across = math.hypot(grid.width, grid.height) * grid.resolution
        for direction, curvature in runs:
            longest = _MAX_BEARING_RAD / abs(curvature) if curvature else across
            run = straight_leg(pose, direction * longest, curvature)
            roomy = np.flatnonzero(self._can_turn(run.poses[:, :2]))
            if len(roomy):
                distance = float(run.distances[roomy[0]]) + _ALREADY_THERE_M
                legs.append(straight_leg(pose, direction * distance, curvature))
        legs = [leg for leg in legs if route_clearance(Route((leg,)), self._floor).passable]
        return sorted(legs, key=lambda leg: leg.distances[-1])

    def _can_turn_at(self, pose: Pose) -> bool:
        return bool(self._can_turn(np.array([[pose.x, pose.y]]))[0])

    def _can_turn(self, points: Floats) -> NDArray[np.bool_]:
        room = np.minimum(self._roads.costs.room_at(points), self._sightings.room_at(points))
        return room >= self._turning_room

    def _cost_at(self, points: Floats) -> Floats:
        costs = self._roads.costs
        rows, columns = costs.grid.cells_of(points)
        cost: Floats = costs.cost[rows % costs.grid.height, columns % costs.grid.width]
        return cost + self._sightings.cost_at(points)

    def _slow_zones_skirted_by(self, way: Floats) -> list[Zone]:
        line, limits = shapely.LineString(way), self._floor.limits
        slow = (zone for zone in self._floor.zones if not zone.forbidden)
        return [
            z for z in slow if limits.width / 2 < z.area.distance(line) < comfortable_room(limits)
        ]

    def _room_to_steer_by(self, points: Floats, skirted: list[Zone]) -> Floats:
        room = self._roads.costs.room_at(points)
        for zone in skirted:  # or smoothing cuts their corners
            room = np.minimum(room, shapely.distance(shapely.points(points), zone.area))
        if not len(self._sightings.points):
            return room
        # What is only guessed at must not push the route into what is known to be there.
        guessed = np.maximum(self._sightings.guessed_room_at(points), self._turning_room)
        return np.minimum(np.minimum(room, guessed), self._sightings.room_at(points))

    def _fitted(self, goal: Destination) -> Destination:
        """A goal right by a wall is moved to the nearest spot where the body fits."""
        point = np.array([[goal.x, goal.y]])
        if not self._walls.grid.is_free(point)[0]:
            raise NoRouteError(f"{goal.name} is in a wall, or outside the mapped floor")
        if goal.yaw is not None:
            pose = np.array([[goal.x, goal.y, goal.yaw]])
            if measure_walls(pose, self._walls, self._floor.limits)[1][0] >= ZONE_MARGIN_M:
                return goal
        radii = np.arange(0.0, _MAX_NUDGE_M + 1e-9, 0.0125)
        angles = np.linspace(0, math.tau, 24, endpoint=False)
        rays = point + radii[:, None, None] * np.stack([np.cos(angles), np.sin(angles)], axis=1)
        room = self._walls.distance(rays.reshape(-1, 2)).reshape(len(radii), -1)
        in_sight = np.minimum.accumulate(room) > 0
        for needed in (self._turning_room + _ARRIVAL_MARGIN_M, self._turning_room):
            if len(fits := np.argwhere(in_sight & (room >= needed))):
                x, y = rays[tuple(fits[0])]
                return replace(goal, x=float(x), y=float(y))
        return goal
