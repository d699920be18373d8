"""Where things are, or should be. A location both picks objects out and places them."""

import math
from dataclasses import dataclass, replace
from itertools import pairwise, product
from typing import Any, Literal, cast

import numpy as np
import shapely

from core.arm.scene import SceneObject, Spot
from core.language.semantics.descriptions import SCALES, least
from core.language.semantics.dialogue import (
    Context,
    Impossible,
    Inapplicable,
    Meaning,
    Misfit,
    Unclear,
    in_words,
    substitute,
)
from core.language.semantics.quantities import OPPOSITE, Amount, Coordinates, Offset
from core.language.semantics.referring import (
    IT,
    Description,
    Filter,
    Kind,
    Landmark,
    Listed,
    Objects,
    Referent,
    apart,
    are_neighbours,
    clusters,
    is_one_stack,
    marker,
    names_of,
    objects_named,
    stacks,
    which,
)
from core.names import the
from core.site import Zone
from core.tabletop import goals as g
from core.tabletop.regions import AT_PLACE_M, anchor, free_spots, room_at, side_of

A_BIT_M, STEP_M = 0.03, 0.10
CONTACT = Amount("length", number=0.005)  # as near as the fingers allow
_NEAR_M, _BETWEEN_M, _CLEARLY_M = 0.2, 0.05, 0.015
_ON_THE_TABLE_M = 0.06  # a height below this is only the object's own
_CLEAR_OF_A_ZONE_M = 0.04
_HEADINGS = {"left": (0, -1, 0), "right": (0, 1, 0), "front": (1, 0, 0), "back": (-1, 0, 0)}
_HEADINGS |= {"up": (0, 0, 1), "down": (0, 0, -1)}
_HEADINGS |= {"your left": (0, 1, 0), "your right": (0, -1, 0)}  # the arm faces the speaker

Goals = list[g.Goal]


class Location(Filter):
    def place(self, items: Objects, context: Context) -> Goals:
        """The goals that put these objects there."""
        raise Inapplicable

    def hover(self, context: Context) -> Goals:
        """The goals that take the hand there."""
        raise Misfit(
            "The hand can go over an object, a place or a side, to coordinates, or by a distance. "
            "Which should it be?"
        )

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        if isinstance(new, Landmark) and not isinstance(getattr(self, "mark", None), Landmark):
            return On(new)
        if getattr(new, "mark", None) == IT and (mark := getattr(self, "mark", None)):
            return cast(Meaning, substitute(new, IT, mark))  # "behind the ball, no, in front of it"
        return new if isinstance(new, Location) else None


def only(items: Objects) -> SceneObject:
    if len(items) > 1:
        raise Misfit(f"That only works for one object. Which: {in_words(names_of(items), 'or')}?")
    return items[0]


def piled(items: Objects) -> Goals:
    """Each on the one before."""
    return [g.On(object=upper.name, support=lower.name) for lower, upper in pairwise(items)]


def _marks(mark: Referent, items: Objects, context: Context) -> Objects:
    """What a destination refers to, without the objects that are to move."""
    found = mark.find(context, items)
    if not (marks := [each for each in found if each not in items]):
        raise Misfit(
            f"That names {in_words(names_of(found))} twice. Which other do you mean?", mark
        )
    context.state.landmark = names_of(each for each in marks if each.size)
    context.said += context.state.landmark
    return marks


def _along(way: str, origin: Spot, spot: Spot) -> tuple[float, float]:
    """How far the spot lies that way, and how far to the side."""
    dx, dy, (x, y, _) = spot[0] - origin[0], spot[1] - origin[1], _HEADINGS[way]
    return dx * x + dy * y, abs(dx * y - dy * x)


def _direction(origin: Spot, spot: Spot) -> Any:
    return max(("left", "right", "front", "back"), key=lambda way: _along(way, origin, spot)[0])


@dataclass(frozen=True)
class On(Location):
    """On an object or a named place. With none: on what was last spoken of."""

    mark: Referent | None = None
    height: Amount | None = None  # above it, for the hand

    @property
    def vertical(self) -> bool:
        return True

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        scene, marks = context.scene, self.mark.fitting(context) if self.mark else ()
        if is_one_stack(marks, context):
            return [item for item in items if item in marks and not scene.above(item.name)]
        return [
            item
            for item in items
            if item in scene.standing
            and any(
                item in scene.above(m.name) if m.size else apart(item, m) <= AT_PLACE_M
                for m in marks
            )
        ]

    def place(self, items: Objects, context: Context) -> Goals:
        mark = self.mark
        if self.height:
            return [g.Held(object=only(items).name), *self.hover(context)]
        if isinstance(mark, Landmark):
            if mark.name.kind != "place":
                raise Impossible(f"I can't put anything on {the(mark.name.text)}.")
            return [g.AtPlace(objects=names_of(items), place=mark.name.text)]
        if isinstance(mark, Description) and mark.quantity == "any" and not mark.count:
            mark = replace(mark, count=len(items))
        supports = _marks(mark, items, context) if mark else _last_stack(items, context)
        if is_one_stack(supports, context):
            supports = [max(supports, key=lambda item: item.top)]
        if len(supports) == 1:
            return piled([*supports, *items])
        if len(items) != len(supports):
            raise which(self.mark or self, supports, "On which one:", Misfit)
        return [goal for pair in zip(supports, items, strict=True) for goal in piled(pair)]

    def hover(self, context: Context) -> Goals:
        if self.mark is None:
            return super().hover(context)
        marks = self.mark.find(context, objects_named([context.scene.held or ""], context))
        if len(marks) > 1 and not is_one_stack(marks, context):
            raise which(self.mark, marks, "Over which one:")
        top = max(marks, key=lambda item: item.top)
        if top.size and not context.scene.held:
            context.state.focus = (top.name,)
        if self.height is None:
            return [g.HandOver(reference=top.name)]
        return [g.HandAt(x=top.spot[0], y=top.spot[1], z=top.top + self.height.value)]


def _last_stack(items: Objects, context: Context) -> Objects:
    """What a bare "on top" is on top of."""
    state, piles = context.state, stacks(context)
    for names in (state.focus, state.landmark, names_of(piles[0]) if len(piles) == 1 else ()):
        rest = [item for item in objects_named(names, context) if item not in items]
        if len(rest) == 1 or is_one_stack(rest, context):
            return [item for item in context.scene.stack_of(rest[0].name) if item not in items]
    raise Unclear(f"On top of what should {in_words(names_of(items))} go?")


@dataclass(frozen=True)
class Under(Location):
    mark: Referent

    @property
    def vertical(self) -> bool:
        return True

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        scene, over = context.scene, self.mark.fitting(context)
        if is_one_stack(over, context):
            return [item for item in items if item in over and scene.on_table(item.name)]
        return [item for item in items if set(over) & set(scene.above(item.name))]

    def place(self, items: Objects, context: Context) -> Goals:
        return piled(
            [only(items), *sorted(_marks(self.mark, items, context), key=SCALES["bottom"])]
        )


@dataclass(frozen=True)
class At(Location):
    point: Coordinates

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        return [i for i in items if math.dist(i.spot, (self.point.x, self.point.y)) <= i.size]

    def place(self, items: Objects, context: Context) -> Goals:
        if (self.point.z or 0) > _ON_THE_TABLE_M:
            return [g.Held(object=only(items).name), *self.hover(context)]
        return [g.At(object=only(items).name, x=self.point.x, y=self.point.y)]

    def hover(self, context: Context) -> Goals:
        point = self.point
        return [g.HandAt(x=point.x, y=point.y, z=context.hand[2] if point.z is None else point.z)]


@dataclass(frozen=True)
class Region(Location):
    """A side or corner of the table, or "other", "corner", "side" or "aside" for any such."""

    name: Any

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        if self.name in ("other", "side"):
            return []
        if self.name == "corner":
            return [item for item in items if " " in side_of(context.model.table_top, item)]
        if self.name == "middle":
            inside = [item for item in items if side_of(context.model.table_top, item) == "middle"]
        else:
            ways = self.name.split("_")
            inside = [
                i
                for i in items
                if all(
                    _along(w, context.model.table_top.middle, i.spot)[0] > _CLEARLY_M for w in ways
                )
            ]
        if wanted and "_" in self.name and len(items) > 2 and len(clusters(items)) == 1:
            # A group has corners of its own.
            return least(
                items, lambda i: sum(SCALES[way](i) for way in self.name.split("_")), wanted
            )
        if wanted and self.name not in SCALES:
            return least(
                inside,
                lambda item: math.dist(item.spot, anchor(context.model.table_top, self.name)),
                wanted,
            )
        return least(inside, SCALES[self.name], wanted) if wanted else inside

    def place(self, items: Objects, context: Context) -> Goals:
        if self.name == "side":
            return [
                g.Side(objects=(i.name,), side=_direction((i.spot[0], 0), i.spot)) for i in items
            ]
        return [g.Side(objects=names_of(items), side=self.name)]

    def hover(self, context: Context) -> Goals:
        vague = self.name in ("other", "corner", "side")
        return super().hover(context) if vague else [g.HandOver(side=self.name)]


def corner(depth: str, across: str) -> str:
    return f"{depth}_{across}"


@dataclass(frozen=True)
class RegionMark(Referent):
    """A corner, or the middle, as something to be near to."""

    region: Any

    def find(self, context: Context, apart_from: Objects = ()) -> Objects:
        if self.region in ("other", "corner", "side"):
            raise Unclear("Which side or corner do you mean?")
        if self.region in _HEADINGS:  # an edge is as good as far away in that direction
            x, y, _ = _HEADINGS[self.region]
            return [marker(self.region, (50 * x, 50 * y))]
        return [marker(self.region, anchor(context.model.table_top, self.region))]


@dataclass(frozen=True)
class Corners(Location):
    depth: str

    def place(self, items: Objects, context: Context) -> Goals:
        if len(items) != 2:
            raise Misfit(f"There are two {self.depth} corners. Which two objects should go there?")
        pairs = zip(sorted(items, key=SCALES["left"]), ("left", "right"), strict=True)
        return [
            goal for i, way in pairs for goal in Region(corner(self.depth, way)).place([i], context)
        ]


@dataclass(frozen=True)
class Contact(Meaning):
    """ "So that they touch"."""


@dataclass(frozen=True)
class Beside(Location):
    """By something: on any side, on one, on "both", or on the "other" from where it is now."""

    mark: Referent
    direction: Any = None
    distance: Amount | None = None

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        """ "Left of the ball, no, on the right" is still about the ball."""
        if isinstance(new, Contact):
            return replace(self, distance=CONTACT)
        way = new.name if isinstance(new, Region) else new.heading if isinstance(new, Offset) else 0
        if (self.direction or isinstance(new, Offset)) and way in (
            "left",
            "right",
            "front",
            "back",
        ):
            return replace(self, direction=way)
        return super().corrected_by(new, context)

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        marks = self.mark.fitting(context)
        pairs = [(i, m) for i, m in product(items, marks) if i != m and apart(i, m) > _CLEARLY_M]
        if self.mark.plural:
            pairs = [(i, m) for i, m in pairs if i not in marks]
        if self.direction in _HEADINGS:
            offsets = {(i, m): _along(self.direction, m.spot, i.spot) for i, m in pairs}
            lying = [pair for pair in pairs if offsets[pair][0] > _CLEARLY_M]
            square = [pair for pair in lying if offsets[pair][1] < offsets[pair][0] / 2]
            # The plainest case wins: right by it, then straight out from it, then anywhere.
            tiers = [[pair for pair in square if are_neighbours(*pair)], square, lying]
            tiers = tiers if wanted or self.distance else [lying]
        else:
            near = [pair for pair in pairs if self._gap(*pair, context) <= _NEAR_M]
            close = [p for p in near if self._gap(*p, context) <= 2.5 * max(p[0].size, 0.05)]
            tiers = [close, near]
        found = [list(dict.fromkeys(item for item, _ in tier)) for tier in tiers]
        chosen = next((each for each in found if len(each) >= (wanted or 1)), [])
        if not wanted or self.direction:
            return chosen
        # Of several neighbours, one that is clearly nearer.
        gap = {i: min(self._gap(i, m, context) for o, m in pairs if o == i) for i in chosen}
        return least(chosen, gap.__getitem__, wanted, tie=0.025)

    def _gap(self, item: SceneObject, mark: SceneObject, context: Context) -> float:
        zone = _zone(self.mark, context)
        return zone.area.distance(shapely.Point(item.spot)) if zone else apart(item, mark)

    def place(self, items: Objects, context: Context) -> Goals:
        if zone := _zone(self.mark, context):
            return self._by_a_zone(items, zone, context)
        marks = _marks(self.mark, items, context)
        mark = min(marks, key=lambda each: apart(each, items[0]))
        ways = [self.direction] * len(items)
        if self.direction == "both":
            if len(items) != 2:
                raise Misfit("Which two objects should go on either side?")
            ways = ["left", "right"]
        elif self.direction == "other":
            ways = [OPPOSITE[_direction(mark.spot, item.spot)] for item in items]
        elif self.direction:
            mark = min(marks, key=SCALES[self.direction])
        goals: Goals = []
        last: dict[str | None, str] = {}
        distance = metres(self.distance) if self.distance else None
        for item, way in zip(items, ways, strict=True):
            by = last.get(way, mark.name) if way else mark.name
            goals.append(g.Beside(object=item.name, reference=by, direction=way, distance=distance))
            last[way] = item.name
        return goals

    def _by_a_zone(self, items: Objects, zone: Zone, context: Context) -> Goals:
        goals: Goals = []
        others, (centre,) = list(context.scene.standing), self.mark.find(context)
        kept_clear = list(
            zone.grown(metres(self.distance) if self.distance else _CLEAR_OF_A_ZONE_M)
        )
        for item in items:
            for x, y in free_spots(context.model, item, centre.spot, others, kept_clear):
                if self.direction in (None, _direction(centre.spot, (x, y))):
                    goals.append(g.At(object=item.name, x=x, y=y))
                    others.append(item.standing_at((x, y)))
                    break
            else:
                raise Impossible(f"I find no free spot there by {the(zone.name)}.")
        return goals


def _zone(mark: Referent, context: Context) -> Zone | None:
    for zone in context.world.places["table_zones"] if isinstance(mark, Landmark) else ():
        if isinstance(mark, Landmark) and (mark.name.kind, mark.name.text) == (
            "zone",
            zone["name"],
        ):
            return Zone(zone["name"], tuple(shapely.box(*zone["bounds"]).exterior.coords))
    return None


def adjacent(first: Referent, second: Referent, filters: tuple[Filter, ...] = ()) -> Listed | None:
    """ "A red cube and a blue one side by side at the back"."""
    if not (isinstance(first, Description) and isinstance(second, Description)):
        return None
    pairs = ((first, second), (second, first))
    return Listed(tuple(replace(a, filters=(*a.filters, Beside(b), *filters)) for a, b in pairs))


def neighbour(mark: Referent, filters: tuple[Filter, ...] = ()) -> Description:
    return Description(Kind("neighbour"), (*filters, Beside(mark)))


def having(direction: str, mark: Referent) -> Location | None:
    """ "With the ball on its left" is right of the ball."""
    if direction == "both":
        return Between((mark,))
    return Beside(mark, OPPOSITE[direction]) if direction in OPPOSITE else None


@dataclass(frozen=True)
class Between(Location):
    marks: tuple[Referent, ...]

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        firsts, seconds = self.marks[0].fitting(context), self.marks[-1].fitting(context)

        def span(item: SceneObject) -> float:
            """The shortest line that it stands on, between two that the words fit."""
            ends = [(a, b) for a, b in product(firsts, seconds) if len({a, b, item}) == 3]
            return min(
                (math.dist(a.position, b.position) for a, b in ends if _between(item, a, b)),
                default=math.inf,
            )

        found = [item for item in items if span(item) < math.inf]
        return least(found, span, wanted, tie=0.05) if wanted else found

    def place(self, items: Objects, context: Context) -> Goals:
        both = self.marks[0] if len(self.marks) == 1 else Listed(self.marks)
        if len(ends := _marks(both, items, context)) != 2:
            raise Misfit("Between which two? Name both.")
        return [g.Between(object=only(items).name, first=ends[0].name, second=ends[1].name)]


def _between(item: SceneObject, first: SceneObject, second: SceneObject) -> bool:
    line, off = (
        np.subtract(second.position, first.position),
        np.subtract(item.position, first.position),
    )
    share = float(line @ off / max(line @ line, 1e-9))
    return 0.1 < share < 0.9 and float(np.linalg.norm(off - share * line)) <= _BETWEEN_M


@dataclass(frozen=True)
class InLine(Location):
    """Level with something, by the shorter way that is free."""

    mark: Referent

    def place(self, items: Objects, context: Context) -> Goals:
        item, mark = only(items), only(_marks(self.mark, items, context))
        spots = [(mark.spot[0], item.spot[1]), (item.spot[0], mark.spot[1])]
        others = context.scene.without([item.name]).standing
        for x, y in sorted(spots, key=lambda spot: math.dist(spot, item.spot)):
            if room_at(np.array([(x, y)]), item.size, others)[0] > _CLEARLY_M:
                return [g.At(object=item.name, x=x, y=y)]
        return [g.Beside(object=item.name, reference=mark.name)]


@dataclass(frozen=True)
class WhereIs(Location):
    mark: Referent
    past: bool = False

    def place(self, items: Objects, context: Context) -> Goals:
        other = only(self.mark.find(context, items))
        moved = self.past or other.name in context.moving
        x, y = context.state.were.get(other.name, other.spot) if moved else other.spot
        return [g.At(object=only(items).name, x=x, y=y)]


def metres(size: Amount | None) -> float:
    if size is None or size.dimension == "bit":
        return A_BIT_M if size else STEP_M
    if size.dimension == "length":
        return size.value
    raise Unclear(
        f"Do you mean {size.number:g} centimetres?", size, {"": Amount("length", 0.01, size.number)}
    )


@dataclass(frozen=True)
class By(Location):
    offsets: tuple[Offset, ...]

    @property
    def vector(self) -> tuple[float, float, float]:
        total, first = np.zeros(3), self.offsets[0].amount
        for offset in self.offsets:
            size = offset.amount
            if offset.heading == "around" or (size and size.dimension == "angle"):
                raise Inapplicable
            if offset.heading is None:
                raise Unclear("Which way: left, right, forward or back?", offset)
            if size and first and not size.dimension:  # "5 cm left and 3 forward"
                size = replace(first, number=size.number) if first.dimension else size
            total += np.multiply(_HEADINGS[offset.heading], metres(size))
        x, y, z = (total + 0.0).tolist()
        return x, y, z

    def corrected_by(self, new: Meaning, context: Context) -> Meaning | None:
        return None if isinstance(new, By) else super().corrected_by(new, context)

    def place(self, items: Objects, context: Context) -> Goals:
        (dx, dy, dz), plain = self.vector, self.offsets[0]
        if dz:
            item = only(items)
            if item.name == context.scene.held:
                return self.hover(context)
            if dz < 0:
                raise Misfit(f"I am not holding {the(item.name)}. What should I lower?")
            x, y, z = item.position
            return [g.Held(object=item.name), g.HandAt(x=x + dx, y=y + dy, z=z + dz)]
        way = plain.heading if self.offsets == (Offset(plain.heading),) else None
        if way in ("left", "right") and not all(
            way in side_of(context.model.table_top, item) for item in items
        ):
            return Region(way).place(items, context)  # no distance was said, so that side is meant
        return [g.Shift(objects=names_of(items), dx=dx, dy=dy)]

    def hover(self, context: Context) -> Goals:
        dx, dy, dz = self.vector
        return [g.HandBy(dx=dx, dy=dy, dz=dz)]


@dataclass(frozen=True)
class Toward(Location):
    mark: Referent
    distance: Amount | None = None
    away: bool = False

    def place(self, items: Objects, context: Context) -> Goals:
        if not (self.away or self.distance):
            return Beside(self.mark).place(items, context)
        marks = _marks(self.mark, items, context)
        distance = metres(self.distance) * (-1 if self.away else 1)
        goals: Goals = []
        for item in items:
            x, y = min(marks, key=lambda mark: apart(mark, item)).spot
            angle = math.atan2(y - item.spot[1], x - item.spot[0])
            dx, dy = distance * math.cos(angle), distance * math.sin(angle)
            goals.append(g.Shift(objects=(item.name,), dx=dx, dy=dy))
        return goals


@dataclass(frozen=True)
class Implied(Location):
    """A place that follows from the situation."""

    word: Literal["down", "table", "back", "backward", "start", "there", "hand", "off", "unsaid"]

    @property
    def vertical(self) -> bool:
        return True

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        if self.word == "table":
            return [item for item in items if item in context.scene.standing]
        held = context.scene.held
        return [
            item for item in items if (item.off_table if self.word == "off" else item.name == held)
        ]

    def place(self, items: Objects, context: Context) -> Goals:
        names, state, scene = names_of(items), context.state, context.scene
        everything = len(items) > 1 and len(items) >= len(scene.standing)
        match self.word:
            case "down" | "table":
                rest = tuple(name for name in names if name != scene.held)
                down: Goals = [g.PutDown()] if scene.held in names else []
                return [*down, g.Unstack(objects=rest)] if rest else down
            case "backward" if not set(names) <= {*state.group, scene.held}:
                return [g.Shift(objects=names, dx=-STEP_M)]
            case "back" | "backward" if not everything:
                return [g.PutBack(objects=tuple(n for n in names if n in state.were) or names)]
            case "back" | "backward" | "start":
                return [g.Restore(objects=() if everything else names)]
            case "hand":
                return [g.Held(object=only(items).name)]
            case "there" if isinstance(state.spot, On | Region | Beside | At):
                stacking = isinstance(state.spot, On) and not isinstance(state.spot.mark, Landmark)
                return (On() if stacking else state.spot).place(items, context)
            case "there" | "unsaid":
                raise Unclear(f"Where should {in_words(names)} go?", self)
        raise Impossible("I can't: the arm only sets things down on the table or on each other.")

    def hover(self, context: Context) -> Goals:
        if self.word == "table" and context.world.status["base"]:
            raise Inapplicable  # "go to the bench" is a trip
        return [g.HandOver()] if self.word in ("start", "back") else super().hover(context)
