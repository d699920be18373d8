"""Turning relative goals into fixed ones, once."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import get_args

import numpy as np
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from core.arm.scene import Item, Spot, scene_of
from core.errors import InputError, UnknownNameError
from core.names import listed, name_key, the
from core.site import Arrangement, TableObject, find_place
from core.tabletop import goals as g
from core.tabletop.draft import Draft, whereabouts
from core.tabletop.patterns import arrange
from core.tabletop.postures import REST
from core.tabletop.regions import GAPS, anchor, room_at, usable

_DIRECTIONS = {"left": (0, -1), "right": (0, 1), "front": (1, 0), "back": (-1, 0)}
_BESIDE_GAPS = (0.04, 0.03, 0.05, 0.02, 0.06, 0.07, 0.01)
_TOUCHING = 0.004
_ACROSS_M = 0.2  # "the other side" is at least this far from the middle
_HOVER_M = 0.10
_CORNERS: tuple[g.Corner, ...] = get_args(g.Corner)


@dataclass(frozen=True)
class Memory:
    """What "back" and remembered names refer to."""

    beginning: tuple[TableObject, ...] = ()
    arrangements: tuple[Arrangement, ...] = ()
    origins: Mapping[str, g.At | g.On] = field(default_factory=dict)  # before each one's last move
    last_moved: tuple[str, ...] = ()


def resolve(draft: Draft, goals: Sequence[g.Goal], memory: Memory) -> tuple[g.Fixed, ...]:
    for goal in goals:
        _resolve(draft, goal, memory)
    return draft.ordered()


def _resolve(draft: Draft, goal: g.Goal, memory: Memory) -> None:
    match goal:
        case g.AtPlace():
            _at_place(draft, draft.items(goal.objects), goal.place)
        case g.Side():
            _side(draft, goal)
        case g.Beside():
            _beside(draft, goal)
        case g.Between():
            _between(draft, goal)
        case g.Swap():
            _swap(draft, goal, memory)
        case g.Shift():
            _shift(draft, goal)
        case g.Stack():
            _stack(draft, goal)
        case g.Unstack():
            _unstack(draft, goal)
        case g.Reverse():
            _reverse(draft, draft.item(goal.object))
        case g.Arrange(pattern="corners"):
            _corners(draft, draft.items(goal.objects))
        case g.Arrange():
            arrange(draft, goal)
        case g.PutDown():
            if draft.scene.load is None:
                raise InputError("The gripper is not holding anything.")
            draft.put_down(draft.scene.load)
        case g.PutBack():
            _put_back(draft, goal, memory)
        case g.Restore():
            _restore(draft, goal, memory)
        case g.HandBy():
            x, y, z = np.add(draft.hand, (goal.dx, goal.dy, goal.dz)).round(4).tolist()
            draft.add(g.HandAt(x=x, y=y, z=z))
        case g.HandOver():
            _hand_over(draft, goal)
        case _:
            draft.add(goal)


def _top_first(items: Sequence[Item]) -> list[Item]:
    return sorted(items, key=lambda item: -round(item.bottom, 2))


def _at_place(draft: Draft, items: Sequence[Item], name: str) -> None:
    place = find_place(draft.places, name)
    spot = (place.x, place.y)
    for item in _top_first(items):
        asked_for = [draft.scene[other] for other in draft.placed if other != item.name]
        taken = room_at(np.array([spot]), item.size, asked_for)[0] < _TOUCHING
        draft.put_at(item, draft.free_spot(item, spot, gaps=(0.025, GAPS[1])) if taken else spot)


def _side(draft: Draft, goal: g.Side) -> None:
    items = _top_first(draft.items(goal.objects))
    for index, item in enumerate(items):
        x, y = item.spot
        region: g.Region
        if goal.side == "other":
            region = "left" if y > 0 else "right"
            near = (x, math.copysign(max(abs(y), _ACROSS_M), -1 if y > 0 else 1))
        else:
            region = _nearest_corner(draft, item) if goal.side == "corner" else goal.side
            near = anchor(region, item.spot)
        leaving = [other.name for other in items[index + 1 :]]
        draft.put_at(item, draft.free_spot(item, near, region, leaving))


def _nearest_corner(draft: Draft, item: Item) -> g.Corner:
    """Of the corners that no other object is in, if there is one."""
    others = draft.scene.without([item.name]).standing
    return min(
        _CORNERS,
        key=lambda corner: (
            any(math.dist(other.spot, anchor(corner)) < 0.16 for other in others),
            math.dist(item.spot, anchor(corner)),
        ),
    )


def _corners(draft: Draft, items: Sequence[Item]) -> None:
    """Each goes to the corner that makes the least travel in all; past four, they share."""
    corners = _CORNERS * math.ceil(len(items) / len(_CORNERS))
    seconds = np.arange(len(corners)) // len(_CORNERS)
    travel = cdist([item.spot for item in items], [anchor(corner) for corner in corners])
    chosen = linear_sum_assignment(travel + 10 * seconds)[1]
    corner_of = {item.name: corners[index] for item, index in zip(items, chosen, strict=True)}
    for item in _top_first(items):
        corner = corner_of.pop(item.name)
        draft.put_at(item, draft.free_spot(item, anchor(corner), corner, corner_of))


def _beside(draft: Draft, goal: g.Beside) -> None:
    item, reference = draft.item(goal.object), draft.landmark(goal.reference)
    if item.name == reference.name:
        raise InputError(f"I can't put {the(item.name)} beside itself.")
    touching = (item.size + (reference.size or item.size)) / 2
    if goal.distance and goal.distance < touching + _TOUCHING and reference.size:
        touching += goal.distance  # so short a distance can only mean the gap
        distances = [touching]
    else:
        distances = [goal.distance] if goal.distance else [touching + gap for gap in _BESIDE_GAPS]
    spots = list(_around(reference, item, goal.direction, distances))
    good = [s for s in spots if usable(np.array([s]), item.size, draft.postures.zones)[0]]
    rest = draft.scene.without([item.name])
    kept = set(draft.placed)
    kept |= {i.name for i in rest.stack_of(reference.name)} if reference.name in rest else set()
    for scene in (rest, rest.without(set(rest.names) - kept)):
        free = [
            s for s in good if room_at(np.array([s]), item.size, scene.standing)[0] >= _TOUCHING
        ]
        if spot := draft.first_fit(item, free, scene):
            draft.put_at(item, spot)
            return
    draft.put_at(
        item, min(spots, key=lambda s: abs(math.dist(s, reference.spot) - touching - 0.02))
    )


def _around(
    reference: Item, item: Item, direction: g.Direction | None, distances: Sequence[float]
) -> Iterator[Spot]:
    """Straight along a direction; without one, the sides before the diagonals, nearest first."""
    sides = [_DIRECTIONS[direction]] if direction else list(_DIRECTIONS.values())
    diagonals = [] if direction else [(a * 0.8, b * 0.8) for a in (1, -1) for b in (1, -1)]
    x, y = reference.spot
    for headings in (sides, diagonals):
        for distance in distances:
            spots = [(x + distance * dx, y + distance * dy) for dx, dy in headings]
            yield from sorted(spots, key=lambda spot: math.dist(spot, item.spot))


def _between(draft: Draft, goal: g.Between) -> None:
    item, ends = draft.item(goal.object), [draft.landmark(n) for n in (goal.first, goal.second)]
    if len({item.name, ends[0].name, ends[1].name}) < 3:
        raise InputError("To put something between two others, I need three different things.")
    x, y = np.mean([end.spot for end in ends], axis=0).tolist()
    if room_at(np.array([[x, y]]), item.size, [e for e in ends if e.size])[0] < _TOUCHING:
        both = listed([the(end.name) for end in ends])
        raise InputError(f"There is no room for {the(item.name)} between {both}.")
    draft.put_at(item, (x, y))


def _swap(draft: Draft, goal: g.Swap, memory: Memory) -> None:
    pair = [item.name for item in draft.items((goal.first, goal.second))]
    if len(pair) < 2:
        raise InputError(f"I can't swap {the(pair[0])} with itself.")
    scene, other = draft.scene, dict(zip(pair, pair[::-1], strict=True))
    stack = [item.name for item in scene.stack_of(pair[0])]
    if pair[1] in stack:
        draft.build([other.get(name, name) for name in stack], scene[stack[0]].spot)
        return
    origins = {**memory.origins, **draft.origins}
    places = {
        n: origins[n] if n == scene.held and n in origins else whereabouts(scene, n) for n in pair
    }
    _move_all(draft, [places[other[n]].model_copy(update={"object": n}) for n in pair])


def _shift(draft: Draft, goal: g.Shift) -> None:
    """Stacks within the group stay stacks, and those in front go first."""
    items = draft.items(goal.objects)
    items.sort(key=lambda i: (round(i.bottom, 2), -float(np.dot(i.spot, (goal.dx, goal.dy)))))
    names = [item.name for item in items]
    moved: list[g.At | g.On] = []
    for item in items:
        support = draft.scene.support_of(item.name)
        x, y = item.spot
        if support and support.name in names:
            moved.append(g.On(object=item.name, support=support.name))
        else:
            moved.append(g.At(object=item.name, x=x + goal.dx, y=y + goal.dy))
    _move_all(draft, moved)


def _move_all(draft: Draft, goals: Sequence[g.At | g.On]) -> None:
    """Goals that replace, all at once, whatever the request has said of these objects."""
    for goal in goals:
        draft.placed.pop(goal.object, None)
    for goal in goals:
        draft.add(goal)


def _stack(draft: Draft, goal: g.Stack) -> None:
    items = draft.items(goal.objects)
    if len(items) < len(goal.objects):
        raise InputError("An object can be in a stack only once.")
    if goal.any_order:
        items.sort(
            key=lambda i: (
                i.shape == "sphere",
                -i.size,
                i.shape != "cube",
                -len(draft.scene.above(i.name)),
            )
        )
    names, base = [item.name for item in items], items[0]
    beneath = {i.name for i in draft.scene.stack_of(base.name) if i.bottom < base.bottom - 0.001}
    spot = None
    if goal.place:
        place = find_place(draft.places, goal.place)
        spot = (place.x, place.y)
    elif goal.side:
        spot = draft.free_spot(base, anchor(goal.side, base.spot), goal.side, names, (0.06, *GAPS))
    elif beneath & set(names) or base.name == draft.scene.held:
        spot = draft.free_spot(base, base.spot, gaps=(0.07, *GAPS))
    draft.build(names, spot)


def _unstack(draft: Draft, goal: g.Unstack) -> None:
    scene = draft.scene
    named = draft.items(goal.objects) or scene.standing
    items = {item.name: item for one in named for item in (one, *scene.above(one.name))}
    for item in _top_first([item for item in items.values() if scene.support_of(item.name)]):
        draft.put_at(item, draft.free_spot(item, item.spot, gaps=(0.06, *GAPS)))


def _reverse(draft: Draft, item: Item) -> None:
    stack = draft.scene.stack_of(item.name)
    if len(stack) < 2:
        raise InputError(f"There is nothing to reverse: {the(item.name)} is not in a stack.")
    draft.build([member.name for member in reversed(stack)], stack[0].spot)


def _put_back(draft: Draft, goal: g.PutBack, memory: Memory) -> None:
    origins = {**memory.origins, **draft.origins}
    latest = [name for name in draft.origins or memory.last_moved if name in draft.scene]
    names = [item.name for item in draft.items(goal.objects or latest)]
    if not names:
        raise InputError("I have not moved anything that I could put back.")
    if unmoved := [the(name) for name in names if name not in origins]:
        raise InputError(f"I have not moved {listed(unmoved)}, so there is no place to go back to.")
    _move_all(draft, [origins[name] for name in names])


def _restore(draft: Draft, goal: g.Restore, memory: Memory) -> None:
    objects = memory.beginning
    if goal.name is not None:
        known = {name_key(one.name): one.objects for one in memory.arrangements}
        if name_key(goal.name) not in known:
            raise UnknownNameError("arrangement", goal.name, (a.name for a in memory.arrangements))
        objects = known[name_key(goal.name)]
    then = scene_of(objects)
    names = [item.name for item in draft.items(goal.objects)]
    if strangers := [the(name) for name in names if name not in then]:
        raise InputError(f"That arrangement has no place for {listed(strangers)}.")
    lowest_first = sorted(map(then.find, names or then.names), key=lambda item: item.bottom)
    _move_all(draft, [whereabouts(then, item.name) for item in lowest_first])


def _hand_over(draft: Draft, goal: g.HandOver) -> None:
    x, y, z = REST
    if goal.reference or goal.side:
        if goal.reference:
            x, y = draft.landmark(goal.reference).spot
        elif goal.side:
            probe = Item("", "cube", "", 0.05, draft.hand)
            near = anchor(goal.side, probe.spot)
            x, y = draft.free_spot(probe, near, goal.side, draft.scene.names, gaps=(-math.inf,))
        below = [item.top for item in draft.scene.standing if math.dist(item.spot, (x, y)) < 0.15]
        z = max(below, default=0.05) + _HOVER_M
    draft.add(g.HandAt(x=round(x, 4), y=round(y, 4), z=round(z, 4)))
