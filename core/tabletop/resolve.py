"""Turning relative goals into fixed ones, once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np
from scipy.spatial.distance import cdist

from core.arm.scene import SceneObject, Spot, scene_of
from core.errors import InputError, UnknownNameError
from core.names import listed, name_key, the
from core.site import Arrangement, TableObject, find_place
from core.tabletop import goals as g
from core.tabletop.patterns import arrange
from core.tabletop.regions import GAPS, across, anchor, room_at, usable
from core.tabletop.resolved_goals import ResolvedGoals, whereabouts

_DIRECTIONS = {"left": (0, -1), "right": (0, 1), "front": (1, 0), "back": (-1, 0)}
_BESIDE_GAPS = (0.04, 0.03, 0.05, 0.02, 0.06, 0.07, 0.01)
_TOUCHING = 0.004
_HOVER_M = 0.10
_CORNERS: tuple[g.Corner, ...] = get_args(g.Corner)


@dataclass(frozen=True)
class Memory:
    """What "back" and remembered names refer to."""

    beginning: tuple[TableObject, ...] = ()
    arrangements: tuple[Arrangement, ...] = ()
    origins: Mapping[str, g.At | g.On] = field(default_factory=dict)  # before each one's last move
    last_moved: tuple[str, ...] = ()


def resolve(
    resolved: ResolvedGoals, goals: Sequence[g.Goal], memory: Memory
) -> tuple[g.Fixed, ...]:
    for goal in goals:
        _resolve(resolved, goal, memory)
    return resolved.ordered()


def _resolve(resolved: ResolvedGoals, goal: g.Goal, memory: Memory) -> None:
    match goal:
        case g.AtPlace():
            _at_place(resolved, resolved.items(goal.objects), goal.place)
        case g.Side():
            _side(resolved, goal)
        case g.Beside():
            _beside(resolved, goal)
        case g.Between():
            _between(resolved, goal)
        case g.Swap():
            _swap(resolved, goal, memory)
        case g.Shift():
            _shift(resolved, goal)
        case g.Stack():
            _stack(resolved, goal)
        case g.Unstack():
            _unstack(resolved, goal)
        case g.Reverse():
            _reverse(resolved, resolved.item(goal.object))
        case g.Arrange(pattern="corners"):
            _corners(resolved, resolved.items(goal.objects))
        case g.Arrange():
            arrange(resolved, goal)
        case g.PutDown():
            if resolved.scene.load is None:
                raise InputError("The gripper is not holding anything.")
            resolved.put_down(resolved.scene.load)
        case g.PutBack():
            _put_back(resolved, goal, memory)
        case g.Restore():
            _restore(resolved, goal, memory)
        case g.HandBy():
            x, y, z = np.add(resolved.hand, (goal.dx, goal.dy, goal.dz)).round(4).tolist()
            resolved.add(g.HandAt(x=x, y=y, z=z))
        case g.HandOver():
            _hand_over(resolved, goal)
        case _:
            resolved.add(goal)


def _top_first(items: Sequence[SceneObject]) -> list[SceneObject]:
    return sorted(items, key=lambda item: -round(item.bottom, 2))


def _at_place(resolved: ResolvedGoals, items: Sequence[SceneObject], name: str) -> None:
    place = find_place(resolved.places, name)
    spot = (place.x, place.y)
    for item in _top_first(items):
        asked_for = [resolved.scene[other] for other in resolved.placed if other != item.name]
        taken = room_at(np.array([spot]), item.size, asked_for)[0] < _TOUCHING
        resolved.put_at(
            item, resolved.free_spot(item, spot, gaps=(0.025, GAPS[1])) if taken else spot
        )


def _side(resolved: ResolvedGoals, goal: g.Side) -> None:
    items = _top_first(resolved.items(goal.objects))
    for index, item in enumerate(items):
        if goal.side == "other":
            region, near = across(resolved.top, item.spot)
        else:
            region = _nearest_corner(resolved, item) if goal.side == "corner" else goal.side
            near = anchor(resolved.top, region, item.spot)
        leaving = [other.name for other in items[index + 1 :]]
        resolved.put_at(item, resolved.free_spot(item, near, region, leaving))


def _nearest_corner(resolved: ResolvedGoals, item: SceneObject) -> g.Corner:
    """Of the corners that no other object is in, if there is one."""
    others = resolved.scene.without([item.name]).standing
    return min(
        _CORNERS,
        key=lambda corner: (
            any(math.dist(other.spot, anchor(resolved.top, corner)) < 0.16 for other in others),
            math.dist(item.spot, anchor(resolved.top, corner)),
        ),
    )


def _corners(resolved: ResolvedGoals, items: Sequence[SceneObject]) -> None:
    """Each goes to the corner that makes the least travel in all; past four, they share."""
    from scipy.optimize import linear_sum_assignment  # slow, and nothing else needs it

    corners = _CORNERS * math.ceil(len(items) / len(_CORNERS))
    seconds = np.arange(len(corners)) // len(_CORNERS)
    travel = cdist(
        [item.spot for item in items], [anchor(resolved.top, corner) for corner in corners]
    )
    chosen = linear_sum_assignment(travel + 10 * seconds)[1]
    corner_of = {item.name: corners[index] for item, index in zip(items, chosen, strict=True)}
    for item in _top_first(items):
        corner = corner_of.pop(item.name)
        resolved.put_at(
            item, resolved.free_spot(item, anchor(resolved.top, corner), corner, corner_of)
        )


def _beside(resolved: ResolvedGoals, goal: g.Beside) -> None:
    item, reference = resolved.item(goal.object), resolved.landmark(goal.reference)
    if item.name == reference.name:
        raise InputError(f"I can't put {the(item.name)} beside itself.")
    touching = (item.size + (reference.size or item.size)) / 2
    if goal.distance and goal.distance < touching + _TOUCHING and reference.size:
        touching += goal.distance  # so short a distance can only mean the gap
        distances = [touching]
    else:
        distances = [goal.distance] if goal.distance else [touching + gap for gap in _BESIDE_GAPS]
    spots = list(_around(reference, item, goal.direction, distances))
    good = [
        s
        for s in spots
        if usable(resolved.ik.model, np.array([s]), item.size, resolved.ik.zones)[0]
    ]
    rest = resolved.scene.without([item.name])
    kept = set(resolved.placed)
    kept |= {i.name for i in rest.stack_of(reference.name)} if reference.name in rest else set()
    for scene in (rest, rest.without(set(rest.names) - kept)):
        free = [
            s for s in good if room_at(np.array([s]), item.size, scene.standing)[0] >= _TOUCHING
        ]
        if spot := resolved.first_fit(item, free, scene):
            resolved.put_at(item, spot)
            return
    resolved.put_at(
        item, min(spots, key=lambda s: abs(math.dist(s, reference.spot) - touching - 0.02))
    )


def _around(
    reference: SceneObject,
    item: SceneObject,
    direction: g.Direction | None,
    distances: Sequence[float],
) -> Iterator[Spot]:
    """Straight along a direction; without one, the sides before the diagonals, nearest first."""
    sides = [_DIRECTIONS[direction]] if direction else list(_DIRECTIONS.values())
    diagonals = [] if direction else [(a * 0.8, b * 0.8) for a in (1, -1) for b in (1, -1)]
    x, y = reference.spot
    for headings in (sides, diagonals):
        for distance in distances:
            spots = [(x + distance * dx, y + distance * dy) for dx, dy in headings]
            yield from sorted(spots, key=lambda spot: math.dist(spot, item.spot))


def _between(resolved: ResolvedGoals, goal: g.Between) -> None:
    item, ends = (
        resolved.item(goal.object),
        [resolved.landmark(n) for n in (goal.first, goal.second)],
    )
    if len({item.name, ends[0].name, ends[1].name}) < 3:
        raise InputError("To put something between two others, I need three different things.")
    x, y = np.mean([end.spot for end in ends], axis=0).tolist()
    if room_at(np.array([[x, y]]), item.size, [e for e in ends if e.size])[0] < _TOUCHING:
        both = listed([the(end.name) for end in ends])
        raise InputError(f"There is no room for {the(item.name)} between {both}.")
    resolved.put_at(item, (x, y))


def _swap(resolved: ResolvedGoals, goal: g.Swap, memory: Memory) -> None:
    pair = [item.name for item in resolved.items((goal.first, goal.second))]
    if len(pair) < 2:
        raise InputError(f"I can't swap {the(pair[0])} with itself.")
    scene, other = resolved.scene, dict(zip(pair, pair[::-1], strict=True))
    stack = [item.name for item in scene.stack_of(pair[0])]
    if pair[1] in stack:
        resolved.build([other.get(name, name) for name in stack], scene[stack[0]].spot)
        return
    origins = {**memory.origins, **resolved.origins}
    places = {
        n: origins[n] if n == scene.held and n in origins else whereabouts(scene, n) for n in pair
    }
    _move_all(resolved, [places[other[n]].model_copy(update={"object": n}) for n in pair])


def _shift(resolved: ResolvedGoals, goal: g.Shift) -> None:
    """Stacks within the group stay stacks, and those in front go first."""
    items = resolved.items(goal.objects)
    items.sort(key=lambda i: (round(i.bottom, 2), -float(np.dot(i.spot, (goal.dx, goal.dy)))))
    names = [item.name for item in items]
    moved: list[g.At | g.On] = []
    for item in items:
        support = resolved.scene.support_of(item.name)
        x, y = item.spot
        if support and support.name in names:
            moved.append(g.On(object=item.name, support=support.name))
        else:
            moved.append(g.At(object=item.name, x=x + goal.dx, y=y + goal.dy))
    _move_all(resolved, moved)


def _move_all(resolved: ResolvedGoals, goals: Sequence[g.At | g.On]) -> None:
    """Goals that replace, all at once, whatever the request has said of these objects."""
    for goal in goals:
        resolved.placed.pop(goal.object, None)
    for goal in goals:
        resolved.add(goal)


def _stack(resolved: ResolvedGoals, goal: g.Stack) -> None:
    items = resolved.items(goal.objects)
    if len(items) < len(goal.objects):
        raise InputError("An object can be in a stack only once.")
    if goal.any_order:
        items.sort(
            key=lambda i: (
                i.shape == "sphere",
                -i.size,
                i.shape != "cube",
                -len(resolved.scene.above(i.name)),
            )
        )
    names, base = [item.name for item in items], items[0]
    beneath = {i.name for i in resolved.scene.stack_of(base.name) if i.bottom < base.bottom - 0.001}
    spot = None
    if goal.place:
        place = find_place(resolved.places, goal.place)
        spot = (place.x, place.y)
    elif goal.side:
        spot = resolved.free_spot(
            base, anchor(resolved.top, goal.side, base.spot), goal.side, names, (0.06, *GAPS)
        )
    elif beneath & set(names) or base.name == resolved.scene.held:
        spot = resolved.free_spot(base, base.spot, gaps=(0.07, *GAPS))
    resolved.build(names, spot)


def _unstack(resolved: ResolvedGoals, goal: g.Unstack) -> None:
    scene = resolved.scene
    named = resolved.items(goal.objects) or scene.standing
    items = {item.name: item for one in named for item in (one, *scene.above(one.name))}
    for item in _top_first([item for item in items.values() if scene.support_of(item.name)]):
        resolved.put_at(item, resolved.free_spot(item, item.spot, gaps=(0.06, *GAPS)))


def _reverse(resolved: ResolvedGoals, item: SceneObject) -> None:
    stack = resolved.scene.stack_of(item.name)
    if len(stack) < 2:
        raise InputError(f"There is nothing to reverse: {the(item.name)} is not in a stack.")
    resolved.build([member.name for member in reversed(stack)], stack[0].spot)


def _put_back(resolved: ResolvedGoals, goal: g.PutBack, memory: Memory) -> None:
    origins = {**memory.origins, **resolved.origins}
    latest = [name for name in resolved.origins or memory.last_moved if name in resolved.scene]
    names = [item.name for item in resolved.items(goal.objects or latest)]
    if not names:
        raise InputError("I have not moved anything that I could put back.")
    if unmoved := [the(name) for name in names if name not in origins]:
        raise InputError(f"I have not moved {listed(unmoved)}, so there is no place to go back to.")
    _move_all(resolved, [origins[name] for name in names])


def _restore(resolved: ResolvedGoals, goal: g.Restore, memory: Memory) -> None:
    objects = memory.beginning
    if goal.name is not None:
        known = {name_key(one.name): one.objects for one in memory.arrangements}
        if name_key(goal.name) not in known:
            raise UnknownNameError("arrangement", goal.name, (a.name for a in memory.arrangements))
        objects = known[name_key(goal.name)]
    then = scene_of(objects)
    names = [item.name for item in resolved.items(goal.objects)]
    if strangers := [the(name) for name in names if name not in then]:
        raise InputError(f"That arrangement has no place for {listed(strangers)}.")
    lowest_first = sorted(map(then.find, names or then.names), key=lambda item: item.bottom)
    _move_all(resolved, [whereabouts(then, item.name) for item in lowest_first])


def _hand_over(resolved: ResolvedGoals, goal: g.HandOver) -> None:
    x, y, z = resolved.ik.model.planning.rest
    if goal.reference or goal.side:
        if goal.reference:
            x, y = resolved.landmark(goal.reference).spot
        elif goal.side:
            probe = SceneObject("", "cube", "", 0.05, resolved.hand)
            near = anchor(resolved.top, goal.side, probe.spot)
            x, y = resolved.free_spot(
                probe, near, goal.side, resolved.scene.names, gaps=(-math.inf,)
            )
        below = [
            item.top for item in resolved.scene.standing if math.dist(item.spot, (x, y)) < 0.15
        ]
        z = max(below, default=0.05) + _HOVER_M
    resolved.add(g.HandAt(x=round(x, 4), y=round(y, 4), z=round(z, 4)))
