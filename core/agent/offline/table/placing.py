"""Goals for sending objects, or the hand, somewhere."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from core.agent.offline.table import meaning as m
from core.agent.offline.table.context import (
    Context,
    Gap,
    Impossible,
    Misfit,
    Unclear,
    gap_at,
    in_words,
    names_of,
)
from core.agent.offline.table.references import SCALES, find, spots_of
from core.agent.offline.table.relations import direction_from
from core.agent.offline.table.rules.places import STEP_M
from core.arm.scene import SceneObject, Spot
from core.names import the
from core.tabletop import goals as g
from core.tabletop.regions import side_of

_OPPOSITE: dict[g.Direction, g.Direction] = {
    "left": "right",
    "right": "left",
    "front": "back",
    "back": "front",
}
_CORNERS: dict[str, tuple[g.Corner, g.Corner]] = {
    "front": ("front_left", "front_right"),
    "back": ("back_left", "back_right"),
}
_ON_THE_TABLE_M = 0.06  # a height below this is only the object's own


def placed(items: Sequence[SceneObject], where: m.Where, context: Context) -> list[g.Goal]:
    names = names_of(items)
    match where:
        case m.NamedPlace(name):
            return [g.AtPlace(objects=names, place=name)]
        case m.OnTop(things, None):
            return _on_top(items, things, context)
        case m.OnTop():
            return [g.Held(object=_only(items).name), *hand_moved(where, context)]
        case m.Under(things):
            upper = _landmark_items(things, items, context)
            return piled([_only(items), *sorted(upper, key=SCALES["bottom"])])
        case m.AtPoint(x, y, z) if z is None or z <= _ON_THE_TABLE_M:
            return [g.At(object=_only(items).name, x=x, y=y)]
        case m.AtPoint():
            return [g.Held(object=_only(items).name), *hand_moved(where, context)]
        case m.InRegion(region) if region != "side":
            return [g.Side(objects=names, side=region)]
        case m.InRegion():
            return [
                g.Side(objects=(i.name,), side=direction_from((i.spot[0], 0), i.spot))
                for i in items
            ]
        case m.InCorners(depth):
            if len(items) != 2:
                raise Misfit(f"There are two {depth} corners. Which two objects should go there?")
            pairs = zip(sorted(items, key=SCALES["left"]), _CORNERS[depth], strict=True)
            return [g.Side(objects=(item.name,), side=corner) for item, corner in pairs]
        case m.NextTo():
            return _beside(items, where, context)
        case m.InBetween(landmarks):
            ends = [name for mark in landmarks for name in _marks(mark, items, context)]
            if len(ends) != 2:
                raise Misfit("Between which two? Name both.")
            return [g.Between(object=_only(items).name, first=ends[0], second=ends[1])]
        case m.WhereIs(things, past):
            other = _only(find(things, context, items))
            moved = past or other.name in context.said
            x, y = context.memory.were.get(other.name, other.spot) if moved else other.spot
            return [g.At(object=_only(items).name, x=x, y=y)]
        case m.By():
            return _shifted(items, where, context)
        case m.Toward():
            return _toward(items, where, context)
        case m.Simply():
            return _simply(items, where, context)
        case m.Unsaid(at):
            example = f"on {the(context.places[0].name)}" if context.places else "in the middle"
            raise Unclear(
                f"Where should {in_words(names)} go?", Gap((at, at), "where", (), example)
            )


def piled(items: Sequence[SceneObject]) -> list[g.Goal]:
    """Each on the one before."""
    return [g.On(object=upper.name, support=lower.name) for lower, upper in pairwise(items)]


def hand_moved(where: m.Where, context: Context) -> list[g.Goal]:
    match where:
        case m.By((dx, dy, dz)):
            return [g.HandBy(dx=dx, dy=dy, dz=dz)]
        case m.AtPoint(x, y, z):
            return [g.HandAt(x=x, y=y, z=context.hand[2] if z is None else z)]
        case m.NamedPlace(name):
            return [g.HandOver(reference=name)]
        case m.OnTop(things, distance) if things:
            top = max(find(things, context, context.items([context.scene.held or ""])), key=_top)
            if distance is None:
                return [g.HandOver(reference=top.name)]
            return [g.HandAt(x=top.spot[0], y=top.spot[1], z=top.top + distance)]
        case m.InRegion(region) if region not in ("other", "corner", "side"):
            return [g.HandOver.model_validate({"side": region})]
        case m.Simply("home" | "start" | "aside" | "back"):
            return [g.HandOver()]
    raise Misfit(
        "The hand can go over an object, a place or a side, to coordinates, or by a distance. "
        "For example: “move the hand up 10 centimetres”."
    )


def _top(item: SceneObject) -> float:
    return item.top


def _only(items: Sequence[SceneObject]) -> SceneObject:
    if len(items) > 1:
        raise Misfit(f"That only works for one object. Which: {in_words(names_of(items), 'or')}?")
    return items[0]


def _marks(landmark: m.Landmark, items: Sequence[SceneObject], context: Context) -> dict[str, Spot]:
    """The landmark's parts, without the objects that are to move."""
    found = spots_of(landmark, context, items)
    marks = {name: spot for name, spot in found.items() if name not in names_of(items)}
    if not marks:
        raise Misfit(f"That names {in_words(found)} twice. Which other object do you mean?")
    context.memory.landmark = tuple(name for name in marks if name in context.scene)
    return marks


def _landmark_items(
    things: m.Things, items: Sequence[SceneObject], context: Context
) -> list[SceneObject]:
    return context.items(_marks(things, items, context))


def _on_top(
    items: Sequence[SceneObject], things: m.Things | None, context: Context
) -> list[g.Goal]:
    if isinstance(things, m.Described) and things.quantity == "any" and not things.count:
        things = replace(things, count=len(items))
    supports = _landmark_items(things, items, context) if things else _last_stack(items, context)
    if context.is_one_stack(supports):
        supports = [max(supports, key=_top)]
    if len(supports) == 1:
        return piled([*supports, *items])
    if len(items) == 1 or len(items) > len(supports):
        choices = names_of(supports)
        raise Misfit(f"On which one: {in_words(choices, 'or')}?", gap_at(things, choices))
    return [goal for pair in zip(supports, items, strict=False) for goal in piled(pair)]


def _last_stack(items: Sequence[SceneObject], context: Context) -> list[SceneObject]:
    """What a bare "on top" is on top of."""
    memory, stacks = context.memory, context.stacks()
    for name in (*memory.focus, *memory.landmark, *(s[0].name for s in stacks if len(stacks) == 1)):
        if name in context.scene and context.scene[name] not in items:
            return [item for item in context.scene.stack_of(name) if item not in items]
    raise Unclear(f"On top of what? Say, for example: “put {the(items[0].name)} on top of …”.")


def _beside(items: Sequence[SceneObject], where: m.NextTo, context: Context) -> list[g.Goal]:
    marks = _marks(where.landmark, items, context)
    ways: list[g.Direction | None]
    reference = min(marks, key=lambda name: math.dist(marks[name], items[0].spot))
    if where.direction == "both":
        if len(items) != 2:
            raise Misfit("Which two objects should go on either side?")
        ways = ["left", "right"]
    elif where.direction == "other":
        ways = [_OPPOSITE[direction_from(marks[reference], item.spot)] for item in items]
    else:
        ways = [where.direction] * len(items)
        if where.direction and len(marks) > 1:
            reference = min(context.items(marks), key=SCALES[where.direction]).name
    goals: list[g.Goal] = []
    last: dict[g.Direction | None, str] = {}
    for item, way in zip(items, ways, strict=True):
        by = last.get(way, reference) if way else reference
        goals.append(
            g.Beside(object=item.name, reference=by, direction=way, distance=where.distance)
        )
        last[way] = item.name
    return goals


def _shifted(items: Sequence[SceneObject], by: m.By, context: Context) -> list[g.Goal]:
    dx, dy, dz = by.offset
    if dz:
        item = _only(items)
        if item.name == context.scene.held:
            return hand_moved(by, context)
        if dz < 0:
            raise Misfit(f"I am not holding {the(item.name)}, so it can't go lower.")
        x, y, z = item.position
        return [g.Held(object=item.name), g.HandAt(x=x + dx, y=y + dy, z=z + dz)]
    sides = (side_of(context.model.table_top, item) for item in items)
    if by.plain in ("left", "right") and not all(by.plain in side for side in sides):
        return placed(items, m.InRegion(by.plain), context)
    return [g.Shift(objects=names_of(items), dx=dx, dy=dy)]


def _toward(items: Sequence[SceneObject], where: m.Toward, context: Context) -> list[g.Goal]:
    if not (where.away or where.distance):
        return _beside(items, m.NextTo(where.landmark), context)
    spots = _marks(where.landmark, items, context).values()
    distance = (where.distance or STEP_M) * (-1 if where.away else 1)
    goals: list[g.Goal] = []
    for item in items:
        x, y = min(spots, key=lambda spot: math.dist(spot, item.spot))
        angle = math.atan2(y - item.spot[1], x - item.spot[0])
        dx, dy = distance * math.cos(angle), distance * math.sin(angle)
        goals.append(g.Shift(objects=(item.name,), dx=dx, dy=dy))
    return goals


def _simply(items: Sequence[SceneObject], where: m.Simply, context: Context) -> list[g.Goal]:
    names, memory, scene = names_of(items), context.memory, context.scene
    everything = len(items) > 1 and len(items) >= len(scene.standing)
    match where.where:
        case "down" | "table":
            rest = tuple(name for name in names if name != scene.held)
            down: list[g.Goal] = [g.PutDown()] if scene.held in names else []
            return [*down, g.Unstack(objects=rest)] if rest else down
        case "backward" if not set(names) <= {*memory.group, scene.held}:
            return [g.Shift(objects=names, dx=-STEP_M)]
        case "back" | "backward" if not everything:
            moved = tuple(name for name in names if name in memory.were)
            return [g.PutBack(objects=moved or names)]
        case "back" | "backward" | "start" | "home":
            return [g.Restore(objects=() if everything else names)]
        case "aside":
            return [g.Side(objects=names, side="corner")]
        case "hand":
            return [g.Held(object=_only(items).name)]
        case "there":
            return _there(items, context)
    raise Impossible("I can't: the arm only sets things down on the table or on each other.")


def _there(items: Sequence[SceneObject], context: Context) -> list[g.Goal]:
    match context.memory.last:
        case m.Put(where=m.OnTop()):
            return placed(items, m.OnTop(), context)
        case m.Put(where=m.NamedPlace() | m.InRegion() | m.NextTo() as where):
            return placed(items, where, context)
        case m.MoveHand():
            return placed(items, m.AtPoint(*context.hand[:2]), context)
    if context.scene.held in names_of(items):
        return [g.PutDown()]
    raise Unclear(f"Where is “there”? Say, for example: “put {the(items[0].name)} in the middle”.")
