"""Requests that a person might make. A new kind is one more function in its robot's list."""

import cmath
import math
from collections.abc import Callable
from random import Random

from app.runtime import Runtime
from core.agent.decider import Call, Data
from core.arm.scene import Spot

Request = Callable[[Runtime, Random], Call]

_NEARBY_M = 1.8


def drawn_request(runtime: Runtime, random: Random) -> Call:
    """One that the gate has no quarrel with, most of the time."""
    return random.choice(ARM_REQUESTS if runtime.arm else BASE_REQUESTS)(runtime, random)


def object_names(runtime: Runtime, random: Random) -> list[str]:
    """In any order, except that the second is the better of the first two to stand on."""
    table = runtime.site.table
    objects = random.sample(table.objects, 4) if table else []
    objects[:2] = sorted(objects[:2], key=lambda one: (one.shape != "sphere", one.size))
    return [one.name for one in objects]


def turn(_: Runtime, random: Random) -> Call:
    return _move(random, {"turn": random.uniform(-math.pi, math.pi)})


def nudge(_: Runtime, random: Random) -> Call:
    return _move(random, {"forward": random.uniform(-0.5, 0.7)})


def trip_to_a_point(runtime: Runtime, random: Random) -> Call:
    """Nearby, and at times with a heading."""
    assert runtime.navigator
    pose = runtime.navigator.state.pose
    step = cmath.rect(random.uniform(0.2, _NEARBY_M), random.uniform(0, math.tau))
    heading = {"yaw": random.uniform(-math.pi, math.pi)} if random.random() < 0.2 else {}
    return _move(random, {"x": pose.x + step.real, "y": pose.y + step.imag, **heading})


def trip_to_a_zone_edge(runtime: Runtime, random: Random) -> Call:
    """To where the body only just fits beside a zone, or just does not, if one is nearby."""
    assert runtime.navigator
    pose, floor = runtime.navigator.state.pose, runtime.navigator.floor
    room = floor.limits.width / 2 + random.uniform(0, 0.4)
    edge = random.choice(floor.zones).area.buffer(room).exterior
    point = edge.interpolate(random.random(), normalized=True)
    if pose.distance_to(point.x, point.y) > 1.5 * _NEARBY_M:
        return nudge(runtime, random)
    return _move(random, {"x": point.x, "y": point.y})


def trip_to_a_place(runtime: Runtime, _: Random) -> Call:
    """The nearest that is some way off, or else the furthest. The last one lies in a zone."""
    assert runtime.navigator
    pose, places = runtime.navigator.state.pose, runtime.navigator.floor.places[:-1]
    by_distance = sorted((pose.distance_to(place.x, place.y), place.name) for place in places)
    name = next((name for metres, name in by_distance if metres > _NEARBY_M), by_distance[-1][1])
    return Call("propose_move", {"place": name})


def job(runtime: Runtime, random: Random) -> Call:
    """Short rounds between here and a point nearby, and then back to the point."""
    trip = trip_to_a_point(runtime, random).arguments
    there = {"x": trip["x"], "y": trip["y"]}
    times, seconds = random.randint(1, 2), random.uniform(3, 15)
    rounds: Data = {"seconds": seconds} if random.random() < 0.3 else {"times": times}
    steps = [there, {"wait": random.uniform(0.2, 2)}, {"start": True}]
    patience = random.choice([0, 2, 6])
    return Call("propose_job", {"steps": steps, **rounds, "then": [there], "patience": patience})


def stack(runtime: Runtime, random: Random) -> Call:
    name, support, *_ = object_names(runtime, random)
    return _task({"kind": "on", "object": name, "support": support})


def put_down_at(runtime: Runtime, random: Random) -> Call:
    x, y = table_spot(runtime, random, 0.35)
    return _task({"kind": "at", "object": object_names(runtime, random)[2], "x": x, "y": y})


def table_spot(runtime: Runtime, random: Random, aside: float) -> Spot:
    """`aside` is the most to either side, on the Panda's table."""
    assert runtime.arm
    scale = runtime.arm.arm.model.planning.scale
    x, y = random.uniform(0.33, 0.62), random.uniform(-aside, aside)
    return round(scale * x, 2), round(scale * y, 2)


def pick_up(runtime: Runtime, random: Random) -> Call:
    return _task({"kind": "held", "object": object_names(runtime, random)[2]})


def _move(random: Random, arguments: Data) -> Call:
    return Call("propose_move", {**arguments, "slow": random.random() < 0.1})


def _task(goal: Data) -> Call:
    return Call("propose_task", {"goals": [goal]})


BASE_REQUESTS: list[Request] = [turn, nudge, trip_to_a_point, trip_to_a_zone_edge, job]
ARM_REQUESTS: list[Request] = [stack, put_down_at, pick_up]
