"""Goals for towers, lines and other patterns."""

from collections.abc import Sequence
from typing import Any, TypeVar

from core.agent.offline.table import meaning as m
from core.agent.offline.table.context import (
    Context,
    Gap,
    Impossible,
    Misfit,
    Unclear,
    in_words,
    names_of,
)
from core.agent.offline.table.placing import placed
from core.agent.offline.table.references import SCALES, find
from core.arm.scene import SceneObject
from core.tabletop import goals as g

_SPREAD_M = 0.15
# A tower is listed from the bottom, a row from the left and a column from the back.
_STARTS, _ENDS = ("bottom", "left", "back", "first"), ("top", "right", "front", "last")
_AROUND: tuple[g.Direction, ...] = ("left", "right", "front", "back")
_SORTED_TO: tuple[g.Region, ...] = ("left", "right", "middle", "front", "back")

_Detail = TypeVar("_Detail")


def built(build: m.Build, context: Context) -> tuple[list[SceneObject], list[g.Goal]]:
    """The objects that make it up, and the goals."""
    if build.form == "pyramid":
        raise Impossible(
            "I can't: the arm stands each object on just one other. It builds towers, lines, "
            "grids and circles."
        )
    wheres = [d for d in build.details if isinstance(d, m.Where) and d != m.Simply("table")]
    if len(wheres) > 1:
        raise Misfit("That names two places. Where should it go?")
    where = wheres[0] if wheres else None
    items, ordered = _in_order(build, where, context)
    if any(given.count not in (None, len(items)) for given in _details(build, m.Measures)):
        raise Misfit("That is not the number of objects that you named. Which ones do you mean?")
    if build.form == "tower":
        return items, _tower(items, ordered, where, context)
    if build.form in ("by_shape", "by_color"):
        return items, _sorted(items, build.form)
    return items, _pattern(items, ordered, where, build, context)


def _details(build: m.Build, kind: type[_Detail]) -> list[_Detail]:
    return [detail for detail in build.details if isinstance(detail, kind)]


def _in_order(
    build: m.Build, where: m.Where | None, context: Context
) -> tuple[list[SceneObject], bool]:
    """The objects, and whether anything was said about their order."""
    slots, orders = _details(build, m.Slot), [order.first for order in _details(build, m.Order)]
    group = _group(build, context)
    outsiders = [item for item in context.scene.items if group and item not in group]
    entries = [(item, slot) for slot in slots for item in find(slot.things, context, outsiders)]
    pairs = [(find(s.after, context, outsiders)[0], item) for item, s in entries if s.after]
    named = list(dict.fromkeys([*(item for item, _ in entries), *(low for low, _ in pairs)]))
    if not (group or named):
        raise _which_objects(build, context)
    if group and any(item not in group for pair in pairs for item in pair):
        raise Misfit("Which objects belong to it?")
    if len(pairs) > 1 and len(named) > len(pairs) + 1:
        raise Misfit("That describes more than one stack. Say them one after the other.")
    out = [item for d in _details(build, m.Without) for item in find(d.things, context)]
    if isinstance(where, m.OnTop | m.NextTo) and len(group) > 1:
        out += _part_of_group(where, group, context)

    places = {item: slot.slot for item, slot in entries}
    downwards = bool(entries) and (
        entries[0][1].slot in _ENDS[:3] or entries[-1][1].slot in _STARTS[:3]
    )
    rest = [item for item in group if item not in named]
    listed = isinstance(build.things, m.Listed) and len(build.things.parts) == len(group)
    if {"top", "right", "front"} & set(orders):
        rest, downwards = rest[::-1], True
    if not listed:
        rest.sort(
            key=lambda item: (item.shape == "sphere", -item.size) if build.form == "tower" else ()
        )
    for scale in set(orders) & {"big", "small", "name", "color"}:
        rest.sort(key=SCALES[scale])
    items = [*(reversed(named) if downwards else named), *rest]
    if any(slot.slot == "next" for slot in slots) and not set(places.values()) & {*_STARTS}:
        items = [*rest, *items[: len(named)]] if listed or len(group) == 1 else items
    items.sort(key=lambda item: (places.get(item) in _ENDS) - (places.get(item) in _STARTS))
    for item in [item for item in items if places.get(item) == "middle"]:
        items.remove(item)
        items.insert((len(items) + 1) // 2, item)
    for lower, upper in pairs * len(pairs):
        items.remove(upper)
        items.insert(items.index(lower) + 1, upper)
    if "reversed" in orders:
        items.reverse()
    ordered = bool(listed or slots or orders) and "any" not in orders
    return [item for item in items if item not in out], ordered


def _group(build: m.Build, context: Context) -> list[SceneObject]:
    """ "Them" needs nothing to go back to where the objects follow, or only all can be meant."""
    cells = [d.rows * d.columns for d in _details(build, m.Measures) if d.rows and d.columns]
    if build.things is None or (isinstance(build.things, m.Pronoun) and not context.memory.focus):
        slots = _details(build, m.Slot)
        if len(slots) > 1 or any(isinstance(slot.things, m.Listed) for slot in slots):
            return []
        if build.form in ("by_shape", "by_color") or cells == [len(context.scene.standing)]:
            return list(context.scene.standing)
    return find(build.things, context) if build.things else []


def _part_of_group(
    where: m.OnTop | m.NextTo, group: list[SceneObject], context: Context
) -> list[SceneObject]:
    """In "stack the cubes on the red cube", the red one stays."""
    mark = where.things if isinstance(where, m.OnTop) else where.landmark
    if not isinstance(mark, m.Described) or len(mark.kind.names or ()) != 1:
        return []
    return [item for item in find(mark, context) if item in group]


def _which_objects(build: m.Build, context: Context) -> Unclear:
    shapes: list[str] = [item.shape for item in context.scene.standing if item.shape != "sphere"]
    commonest = max(shapes, key=shapes.count, default="object")
    example = f"the {commonest}s" if shapes.count(commonest) > 1 else "everything"
    gap = Gap((build.at, build.at), "things", names_of(context.scene.standing), example)
    return Unclear("With which objects?", gap)


def _region(where: m.Where | None) -> Any:
    named = isinstance(where, m.InRegion) and where.region not in ("other", "corner", "side")
    return where.region if named and isinstance(where, m.InRegion) else None


def _tower(
    items: Sequence[SceneObject], ordered: bool, where: m.Where | None, context: Context
) -> list[g.Goal]:
    names = names_of(items)
    if where and (isinstance(where, m.OnTop) or len(items) == 1):
        return placed(items, where, context)
    if len(items) < 2:
        raise Misfit(f"What should {in_words(names)} be stacked on?")
    place = where.name if isinstance(where, m.NamedPlace) else None
    if where is None or place or _region(where):
        return [g.Stack(objects=names, any_order=not ordered, place=place, side=_region(where))]
    return [*placed(items[:1], where, context), g.Stack(objects=names)]


def _sorted(items: Sequence[SceneObject], form: m.Form) -> list[g.Goal]:
    groups: dict[str, list[str]] = {}
    for item in items:
        groups.setdefault(item.shape if form == "by_shape" else item.color, []).append(item.name)
    if len(groups) in (1, len(items)) or len(groups) > len(_SORTED_TO):
        in_rows = tuple(name for group in groups.values() for name in group)
        return [g.Arrange(objects=in_rows, pattern="row")]
    sides = zip(groups.values(), _SORTED_TO, strict=False)
    return [g.Side(objects=tuple(names), side=side) for names, side in sides]


def _pattern(
    items: Sequence[SceneObject],
    ordered: bool,
    where: m.Where | None,
    build: m.Build,
    context: Context,
) -> list[g.Goal]:
    names, side, form = names_of(items), _region(where), build.form
    if len(items) < 2 and form != "corners":
        raise Misfit(f"That takes more than {in_words(names) or 'nothing'}. With which objects?")
    if form == "together" and where:
        return placed(items, where, context)
    if form in ("together", "abreast") and len(items) == 2 and not where:
        return [g.Beside(object=names[0], reference=names[1])]
    if isinstance(where, m.NextTo) and where.direction:
        return placed(items, where, context)
    if isinstance(where, m.NextTo) and form == "circle":
        ways = [*_AROUND, *[None] * len(items)]
        around = [m.NextTo(where.landmark, way) for way in ways]
        return [
            g for item, by in zip(items, around, strict=False) for g in placed([item], by, context)
        ]
    if where and not side:
        raise Misfit("I can lay that out on a side, in a corner or in the middle. Which is it?")
    measures = _details(build, m.Measures)
    spacing = next(
        (d.spacing for d in measures if d.spacing), _SPREAD_M if form == "apart" else None
    )
    ends = {d.first for d in _details(build, m.Order)} | {d.slot for d in _details(build, m.Slot)}
    if form in ("line", "row", "column") and ends & {"front", "back"}:
        form = "column"
    elif form in ("line", "column") and ends & {"left", "right"}:
        form = "row"
    elif form in ("line", "row") and side in ("left", "right") and not ends & {"left", "right"}:
        form = "column"
    elif (form == "line" and side in ("front", "back")) or form == "abreast":
        form = "row"
    elif form in ("together", "apart"):
        form = "grid"
    if not ordered and form in ("line", "row"):
        names = names_of(sorted(items, key=SCALES["left"]))
    fields = {"objects": names, "pattern": form, "side": side, "spacing": spacing}
    return [g.Arrange.model_validate(fields | _columns(measures, len(items)))]


def _columns(measures: Sequence[m.Measures], count: int) -> dict[str, int]:
    for given in measures:
        if given.rows and given.columns and given.rows * given.columns < count:
            raise Misfit(f"{count} objects do not fit {given.rows} by {given.columns}. Which ones?")
        if given.rows or given.columns:
            return {"columns": given.columns or -(-count // (given.rows or 1))}
    return {}
