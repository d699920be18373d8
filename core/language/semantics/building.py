"""Towers, lines and other patterns, and the order of the objects in them."""

from dataclasses import dataclass, replace
from typing import Any, TypeVar

from core.arm.scene import SceneObject
from core.language.semantics.descriptions import SCALES
from core.language.semantics.dialogue import Acts, Context, Meaning, Misfit, Unclear, in_words
from core.language.semantics.locations import Beside, Goals, Implied, Location, On, Region
from core.language.semantics.manipulation import Task
from core.language.semantics.quantities import Amount
from core.language.semantics.referring import (
    Description,
    Landmark,
    Listed,
    Objects,
    Pronoun,
    Referent,
    find_among,
    names_of,
)
from core.tabletop import goals as g

NO_SUCH_SHAPE = (
    "I can't build that: the arm stands each object on just one other. It builds towers, lines, "
    "grids and circles."
)
NAME_THE_TOP = "I can't choose that myself. Tell me which object to put on top, or to take off."

_SPREAD_M = 0.15
# A tower is listed from the bottom, a row from the left and a column from the back.
_STARTS, _ENDS = ("bottom", "left", "back", "first"), ("top", "right", "front", "last")
_SIDES = ("left", "right", "front", "back")
_UNSAID = Pronoun(many=True)

_Detail = TypeVar("_Detail")


@dataclass(frozen=True)
class Slot(Meaning):
    """Where some objects come in the order. With `after`: directly on or after that one."""

    things: Referent
    slot: str = "next"
    after: Referent | None = None


@dataclass(frozen=True)
class Ordering(Meaning):
    """Which end comes first, such as "top" or "big", or else "listed", "reversed" or "any"."""

    first: str


@dataclass(frozen=True)
class Measures(Meaning):
    spacing: Amount | None = None
    rows: int | None = None
    columns: int | None = None
    count: int | None = None


@dataclass(frozen=True)
class Without(Meaning):
    things: Referent


@dataclass(frozen=True)
class Form(Meaning):
    name: Any  # a pattern, or tower, together, abreast, apart, by_shape or by_color
    details: tuple[Meaning, ...] = ()

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        return new if isinstance(new, Form) else None


@dataclass(frozen=True)
class Build(Task):
    form: Form
    things: Referent = _UNSAID
    details: tuple[Meaning, ...] = ()

    def goals(self, context: Context) -> tuple[Objects, Goals]:
        wheres = [where for where in self._given(Location) if where != Implied("table")]
        if len(wheres) > 1:
            raise Misfit("That names two places. Where should it go?")
        where = wheres[0] if wheres else None
        items, ordered = self._in_order(where, context)
        if any(given.count not in (None, len(items)) for given in self._given(Measures)):
            raise Misfit("That is not the number of objects that you named. Which do you mean?")
        if self.form.name == "tower":
            goals = _tower(items, ordered, where, context)
            # Where the base stays put, it may be one that is to be left alone.
            return items[bool(not where and ordered and items[0].name in context.spared) :], goals
        if self.form.name in ("by_shape", "by_color"):
            return items, _sorted(items, self.form.name)
        return items, self._pattern(items, ordered, where, context)

    def _given(self, kind: type[_Detail]) -> list[_Detail]:
        return [each for each in (*self.form.details, *self.details) if isinstance(each, kind)]

    def _group(self, context: Context) -> Objects:
        """ "Them" needs no antecedent where the objects follow, or only all can be meant."""
        slots, standing = self._given(Slot), context.scene.standing
        unsaid = self.things is _UNSAID
        if unsaid or (isinstance(self.things, Pronoun) and not context.state.focus):
            if len(slots) > 1 or any(isinstance(slot.things, Listed) for slot in slots):
                return []
            cells = [(m.rows or 0) * (m.columns or 0) for m in self._given(Measures)]
            if self.form.name in ("by_shape", "by_color") or cells == [len(standing)]:
                return standing
            if unsaid and not (
                len(context.said) > 1 or len(context.state.domain) > 1 > len(context.state.group)
            ):
                raise Unclear("With which objects?", self.things)
        return self.things.find(context)

    def _in_order(self, where: Location | None, context: Context) -> tuple[Objects, bool]:
        """The objects, and whether anything was said about their order."""
        slots, orders = self._given(Slot), [order.first for order in self._given(Ordering)]
        group, places = self._group(context), dict[SceneObject, str]()
        pairs: list[tuple[SceneObject, SceneObject]] = []
        for slot in slots:
            context.said += names_of(places)
            for item in find_among(slot.things, group, context):
                places[item] = slot.slot
                pairs += [(find_among(slot.after, group, context)[0], item)] if slot.after else []
            slot.things.narrow_domain(context)
        named = list(dict.fromkeys([*places, *(low for low, _ in pairs)]))
        if group and len(group) > 1 and any(item not in group for item in named):
            raise Misfit("Which objects belong to it?")
        if len(pairs) > 1 and len(named) > len(pairs) + 1:
            raise Misfit("That describes more than one stack. Could you say them in turn?")
        out = [i for each in self._given(Without) for i in find_among(each.things, group, context)]
        mark = getattr(where, "mark", None)
        if isinstance(mark, Description) and len(group) > 1 and not mark.plural:
            out += find_among(mark, group, context)  # in "stack the cubes on the red one" it stays

        said = list(places.values())
        downwards = bool(said) and (said[0] in _ENDS[:3] or said[-1] in _STARTS[:3])
        rest = [item for item in group if item not in named]
        listed = isinstance(self.things, Listed) and len(self.things.parts) == len(group)
        if {"top", "right", "front"} & set(orders):
            rest, downwards = rest[::-1], True
        if not listed and self.form.name == "tower":
            rest.sort(key=lambda item: (item.shape == "sphere", -item.size))
        for scale in set(orders) & {"big", "small", "color"}:
            rest.sort(key=SCALES[scale])
        if "name" in orders:
            rest.sort(key=lambda item: item.name.casefold())
        items = [*(reversed(named) if downwards else named), *rest]
        if "next" in said and not set(said) & {*_STARTS} and (listed or len(group) == 1):
            items = [*rest, *items[: len(named)]]
        items.sort(key=lambda item: (places.get(item) in _ENDS) - (places.get(item) in _STARTS))
        for item in [item for item in items if places.get(item) == "middle"]:
            items.remove(item)
            items.insert((len(items) + 1) // 2, item)
        for lower, upper in pairs * len(pairs):
            if lower != upper:
                items.remove(upper)
                items.insert(items.index(lower) + 1, upper)
        if not (items := [item for item in items if item not in out]):
            raise Misfit("That leaves nothing. Which objects do you mean?")
        ordered = bool(listed or slots or orders) and "any" not in orders
        return items[::-1] if "reversed" in orders else items, ordered

    def _pattern(
        self, items: Objects, ordered: bool, where: Location | None, context: Context
    ) -> Goals:
        names, side = names_of(items), _side(where)
        form: Any = self.form.name
        if len(items) < 2 and form != "corners":
            raise Misfit(
                f"That takes more than {in_words(names)}. With which objects?", self.things
            )
        if where and (form == "together" or (isinstance(where, Beside) and where.direction)):
            return where.place(items, context)
        if form in ("together", "abreast") and len(items) == 2 and not where:
            return [g.Beside(object=names[0], reference=names[1])]
        if isinstance(where, Beside) and form == "circle":
            ways = zip(items, [*_SIDES, *[None] * len(items)], strict=False)
            return [goal for i, way in ways for goal in Beside(where.mark, way).place([i], context)]
        if where and not side:
            raise Misfit("I can lay that out on a side, in a corner or in the middle. Which is it?")
        ends = {each.first for each in self._given(Ordering)} | {s.slot for s in self._given(Slot)}
        if form in ("line", "row", "column") and ends & {"front", "back"}:
            form = "column"
        elif form == "abreast" or (form in ("line", "row", "column") and ends & {"left", "right"}):
            form = "row"
        elif form in ("line", "row") and side in _SIDES:
            form = "column" if side in ("left", "right") else "row"
        if not ordered and form in ("line", "row"):
            names = names_of(sorted(items, key=SCALES["left"]))
        spacing, columns = _SPREAD_M if form == "apart" else None, None
        for given in self._given(Measures):
            spacing = given.spacing.value if given.spacing else spacing
            if given.rows and given.columns and given.rows * given.columns < len(items):
                raise Misfit(f"{len(items)} objects do not fit that grid. Which do you mean?")
            columns = given.columns or (-(-len(items) // given.rows) if given.rows else columns)
        form = "grid" if form in ("together", "apart") else form
        return [g.Arrange(objects=names, pattern=form, side=side, spacing=spacing, columns=columns)]


def stacked_as_told(details: tuple[Meaning, ...]) -> Build | None:
    """With no word for it, "red at the bottom, then green" can only be a tower."""
    ends = [getattr(each, "slot", getattr(each, "first", "")) for each in details]
    upwards = len(details) > 1 and ("bottom" in ends or Ordering("top") in details)
    return Build(Form("tower"), details=details) if upwards else None


def in_order(order: Ordering, things: Referent) -> Build:
    return Build(Form("tower" if order.first in ("top", "bottom") else "row"), things, (order,))


def ring(things: Referent, mark: Referent) -> Build:
    return Build(Form("circle"), things, (Beside(mark),))


def separated(parts: tuple[Referent, ...]) -> Build:
    return Build(Form("by_shape"), Listed(parts))


def one_in_each_corner(things: Referent) -> Acts | None:
    if not isinstance(things, Description):
        return None
    return (Build(Form("corners"), replace(things, quantity="all", count=None)),)


def _side(where: Location | None) -> Any:
    named = isinstance(where, Region) and where.name not in ("other", "corner", "side")
    return where.name if named and isinstance(where, Region) else None


def _tower(items: Objects, ordered: bool, where: Location | None, context: Context) -> Goals:
    names, mark = names_of(items), getattr(where, "mark", None)
    place = mark.name.text if isinstance(where, On) and isinstance(mark, Landmark) else None
    if where and ((isinstance(where, On) and not place) or len(items) == 1):
        return where.place(items, context)
    if len(items) < 2:
        raise Misfit(f"What should {in_words(names)} be stacked on?")
    if where is None or place or _side(where):
        return [g.Stack(objects=names, any_order=not ordered, place=place, side=_side(where))]
    return [*where.place(items[:1], context), g.Stack(objects=names)]


def _sorted(items: Objects, form: str) -> Goals:
    groups: dict[str, list[str]] = {}
    for item in items:
        groups.setdefault(item.shape if form == "by_shape" else item.color, []).append(item.name)
    sides: list[Any] = ["left", "right", "middle", "front", "back"]
    if len(groups) in (1, len(items)) or len(groups) > len(sides):
        in_rows = tuple(name for group in groups.values() for name in group)
        return [g.Arrange(objects=in_rows, pattern="row")]
    pairs = zip(groups.values(), sides, strict=False)
    return [g.Side(objects=tuple(names), side=side) for names, side in pairs]
