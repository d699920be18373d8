"""Whether an object is where, or how, some words say that it is."""

import math
from collections.abc import Callable

import shapely

from core.agent.offline.table import meaning as m
from core.agent.offline.table.context import Context
from core.arm.scene import SceneObject, Spot
from core.tabletop.goals import Direction
from core.tabletop.regions import side_of

_BY_M = 0.2
_AT_M = 0.09
_BETWEEN_M = 0.07
_CLEARLY_M = 0.01

Locate = Callable[[m.Landmark], dict[str, Spot]]


def direction_from(origin: Spot, spot: Spot) -> Direction:
    """The way in which the spot mostly lies."""
    dx, dy = spot[0] - origin[0], spot[1] - origin[1]
    if abs(dx) > abs(dy):
        return "front" if dx > 0 else "back"
    return "right" if dy > 0 else "left"


def holds(test: m.Where | m.State, item: SceneObject, context: Context, locate: Locate) -> bool:
    scene = context.scene
    if isinstance(test, m.State):
        return {
            "stacked": len(scene.stack_of(item.name)) > 1,
            "covered": bool(scene.above(item.name)),
            "fallen": not item.upright,
            "held": item.name == scene.held,
            "moved": item.name in (context.memory.group or context.memory.focus),
        }[test.state]
    if isinstance(test, m.Simply):
        if test.where == "table":
            return item in scene.standing
        return item.off_table if test.where == "off" else item.name == scene.held
    return item in scene.standing and _stands(test, item, context, locate)


def _stands(test: m.Where, item: SceneObject, context: Context, locate: Locate) -> bool:
    scene, top = context.scene, context.model.table_top
    match test:
        case m.NamedPlace():
            return any(math.dist(item.spot, spot) <= _AT_M for spot in locate(test).values())
        case m.AtPoint(x, y):
            return math.dist(item.spot, (x, y)) <= item.size
        case m.OnTop(things) if things:
            under = locate(things)
            if len(under) > 1 and context.is_one_stack(context.items(under)):
                return item.name in under and not scene.above(item.name)
            return any(item in scene.above(name) for name in under)
        case m.Under(things):
            over = locate(things)
            if item.name in over:
                return context.is_one_stack(context.items(over)) and scene.on_table(item.name)
            return any(other.name in over for other in scene.above(item.name))
        case m.InRegion("corner"):
            return " " in side_of(top, item)
        case m.InRegion("middle"):
            return side_of(top, item) == "middle"
        case m.InRegion(region):
            return all(_lies(way, top.middle, item.spot) for way in region.split("_"))
        case m.NextTo(landmark, direction):
            marks = locate(landmark)
            return item.name not in marks and any(
                _lies(direction, spot, item.spot)
                if direction
                else math.dist(spot, item.spot) <= _BY_M
                for spot in marks.values()
            )
        case m.InBetween(landmarks):
            marks = {name: spot for mark in landmarks for name, spot in locate(mark).items()}
            if item.name in marks:
                return bool(scene.support_of(item.name) and scene.above(item.name))
            span = shapely.MultiPoint(list(marks.values())).convex_hull
            return span.distance(shapely.Point(item.spot)) <= _BETWEEN_M
    return False


def _lies(way: str, origin: Spot, spot: Spot) -> bool:
    dx, dy = spot[0] - origin[0], spot[1] - origin[1]
    return {"left": -dy, "right": dy, "front": dx, "back": -dx}.get(way, 0.0) > _CLEARLY_M
