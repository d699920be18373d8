"""What singles an object out: its rank, its state, its likeness to others, and its group."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from core.arm.scene import SceneObject
from core.language.semantics.dialogue import Context, Misfit, Name, Unclear
from core.language.semantics.quantities import OPPOSITE
from core.language.semantics.referring import (
    EVERYTHING,
    ROBOT,
    VIEWER,
    Description,
    Filter,
    Landmark,
    Objects,
    Referent,
    apart,
    are_neighbours,
    clusters,
    marker,
    names_of,
    objects_named,
    stacks,
    within,
)

_TIE_M, _SAME_SIZE_M = 0.012, 0.002
_IN_LINE_M = 0.025
_RAINBOW = ("red", "orange", "yellow", "green", "cyan", "blue", "indigo", "purple", "violet")

Measure = Callable[[SceneObject], float]

# The least comes first.
SCALES: dict[str, Measure] = {
    "left": lambda item: item.spot[1],
    "right": lambda item: -item.spot[1],
    "front": lambda item: -item.spot[0],
    "back": lambda item: item.spot[0],
    "top": lambda item: -item.bottom,
    "bottom": lambda item: item.bottom,
    "big": lambda item: -item.size,
    "small": lambda item: item.size,
    "color": lambda item: (*_RAINBOW, item.color).index(item.color),
}


def least(
    items: Objects, measure: Measure, wanted: int | None, nth: int = 1, tie: float = _TIE_M
) -> Objects:
    """The first few by this measure, or the nth, with any that tie. None: up to the widest gap."""
    values = sorted(map(measure, items))
    if wanted is None:
        wanted = int(np.diff(values).argmax()) + 1 if len(values) > 1 else 1
    if not (chosen := values[nth - 1 : nth - 1 + wanted]):
        return []
    return [item for item in items if chosen[0] - tie <= measure(item) <= chosen[-1] + tie]


@dataclass(frozen=True)
class Rank(Filter):
    """The leftmost, the second biggest, the nearest to something."""

    scale: str
    landmark: Referent | None = None
    nth: int = 1

    stage = 2

    @property
    def vertical(self) -> bool:
        return self.scale in ("top", "bottom", "middle")

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        scale, scene = self.scale, context.scene
        if scale in ("near", "far"):
            # Nearest to whom, if that is not said? Where it matters, both count, and so it asks.
            marks = [self.landmark] if self.landmark else [VIEWER, ROBOT]
            found = {i for mark in marks for i in self._by_distance(items, mark, context, wanted)}
            return [item for item in items if item in found]
        if scale == "middle":
            return _middle(items, context, wanted)
        if scale == "end":
            return [ends[i] for ends in [_along(items)] for i in sorted({0, len(ends) - 1})]
        if scale == "medium":
            return [i for i in items if i.size in sorted({i.size for i in items})[1:-1]] or items
        if scale in ("top", "bottom"):
            items = [item for item in items if len(scene.stack_of(item.name)) > 1]
        if wanted is None and scale in ("left", "right", "front", "back"):
            middle = SCALES[scale](_centre(context))
            return [item for item in items if SCALES[scale](item) < middle - _TIE_M]
        tie = _SAME_SIZE_M if scale in ("big", "small") else _TIE_M
        return least(items, SCALES[scale], wanted, self.nth, tie)

    def _by_distance(
        self, items: Objects, mark: Referent, context: Context, wanted: int | None
    ) -> Objects:
        if isinstance(mark, Description) and mark.other and mark.plural:  # "from the other reds"
            rivals, sign = (
                mark.of_its_kind(context.scene.standing, context),
                -1 + 2 * (self.scale == "near"),
            )
            gap = {i: min((apart(i, o) for o in rivals if o != i), default=0) for i in items}
            return least(items, lambda item: sign * gap[item], wanted, self.nth)
        loose = isinstance(mark, Description) and mark.quantity == "any"
        marks = mark.fitting(context) if loose else mark.find(context)
        rest, sign = [i for i in items if i not in marks], 1 if self.scale == "near" else -1
        if not marks:
            return []
        return least(rest, lambda i: sign * min(apart(i, m) for m in marks), wanted, self.nth)


@dataclass(frozen=True)
class RankIn(Filter):
    """In the middle, or at an end, of a whole that need not be all of one kind."""

    rank: Rank
    whole: Referent

    stage = 2

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        members = self.whole.find(context)
        return [item for item in self.rank.select(members, context, wanted or 1) if item in items]


def nth(rank: Rank, nth: int) -> Rank:
    return replace(rank, nth=nth)


def counted_from(rank: Rank, nth: int) -> Rank:
    """ "Second from the left". A negative number counts from the other end: "last"."""
    if nth > 0:
        return replace(rank, nth=nth)
    return replace(rank, scale=OPPOSITE.get(rank.scale, rank.scale), nth=-nth)


def _centre(context: Context) -> SceneObject:
    return marker("", context.model.table_top.middle)


def _along(items: Objects) -> list[SceneObject]:
    """In order, along the line that fits them best."""
    centred = np.array([item.position for item in items])
    axis = np.linalg.svd(centred - centred.mean(axis=0))[2][0]
    return sorted(items, key=lambda item: float(np.dot(item.position, axis)))


def is_in_line(items: Objects, within: float = _IN_LINE_M) -> bool:
    centred = np.array([item.spot for item in items]) - np.mean([i.spot for i in items], axis=0)
    return len(items) < 3 or bool(abs(centred @ np.linalg.svd(centred)[2][1]).max() < within)


def _middle(items: Objects, context: Context, wanted: int | None) -> Objects:
    """Of a stack or a row. Of a scatter it may as well be the one nearest the table's middle."""
    scene = context.scene
    if inner := [i for i in items if scene.support_of(i.name) and scene.above(i.name)]:
        return inner
    row = _along(items)
    median = row[(len(row) - 1) // 2 : len(row) // 2 + 1]
    central = least(items, lambda item: apart(item, _centre(context)), wanted)
    if len(items) > 2 and is_in_line(items):
        return median
    rows = [row for row in _rows(items) if len(row) > 2 and len(clusters(row)) == 1]
    near_centre = apart(central[0], _centre(context)) < 0.08
    if len(items) == 2:
        return central if near_centre else []
    if len(items) == 3:
        across = sorted(items, key=SCALES["left"])[1:2]
        return list(dict.fromkeys([*across, *(central if near_centre else median)]))
    inside = [item for row in rows for item in _middle(row, context, wanted)]
    return list(dict.fromkeys([*inside, *(central if near_centre or not inside else ())]))


@dataclass(frozen=True)
class State(Filter):
    state: Literal["stacked", "covered", "fallen", "held", "moved", "alone", "paired"]

    @property
    def vertical(self) -> bool:
        return self.state not in ("alone", "paired")

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        scene, state = context.scene, context.state
        if self.state == "alone":
            return _alone(items, context, wanted)
        tests: dict[str, Callable[[SceneObject], object]] = {
            "stacked": lambda item: len(scene.stack_of(item.name)) > 1,
            "covered": lambda item: scene.above(item.name),
            "fallen": lambda item: not item.upright,
            "held": lambda item: item.name == scene.held,
            "moved": lambda item: item.name in (context.moving or state.group or state.focus),
            "paired": lambda item: any(o != item and are_neighbours(o, item) for o in items),
        }
        return [item for item in items if tests[self.state](item)]


def _alone(items: Objects, context: Context, wanted: int | None) -> Objects:
    """Away from everything or, failing that, from the others of its kind."""
    for company in (context.scene.standing, items):
        if alone := [i for i in items if not any(o != i and are_neighbours(o, i) for o in company)]:
            return alone
    return []


@dataclass(frozen=True)
class Not(Filter):
    test: Filter

    @property
    def vertical(self) -> bool:
        return self.test.vertical

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        ranked = isinstance(self.test, Rank) and self.test.scale not in ("big", "small")
        out = self.test.select(items, context, 1 if ranked else None)
        return [item for item in items if item not in out]


@dataclass(frozen=True)
class AnyOf(Filter):
    tests: tuple[Filter, ...]

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        return [i for i in items if any(i in t.select(items, context, None) for t in self.tests)]


@dataclass(frozen=True)
class Like(Filter):
    """The same colour as something, bigger than it, or in line with it."""

    respect: Literal[
        "color", "shape", "size", "bigger", "smaller", "row", "column", "line", "diagonal"
    ]
    things: Referent

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        other = self.things.find(context)[0]

        def holds(item: SceneObject) -> bool:
            row, column = (abs(item.spot[axis] - other.spot[axis]) < _IN_LINE_M for axis in (0, 1))
            return {
                "color": item.color == other.color,
                "shape": item.shape == other.shape,
                "size": abs(item.size - other.size) < _SAME_SIZE_M,
                "bigger": item.size > other.size + _SAME_SIZE_M,
                "smaller": item.size < other.size - _SAME_SIZE_M,
                "row": row,
                "column": column,
                "line": row or column,
                "diagonal": not (row or column) and apart(item, other) < 3.5 * item.size,
            }[self.respect]

        return [item for item in items if item != other and holds(item)]


@dataclass(frozen=True)
class Among(Filter):
    """One of these, or of any group that fits: "in a row", "in the left stack"."""

    things: Referent

    @property
    def vertical(self) -> bool:
        return getattr(self.things, "form", "") == "stack"

    def select(self, items: Objects, context: Context, wanted: int | None) -> Objects:
        things = self.things
        if isinstance(things, Description) and things.noun.names is None and not things.among:
            things = within(things, items)  # "the green cube, not the left one"
        members = things.fitting(context)
        if not members and isinstance(self.things, Group) and self.things.members is None:
            own = Description(replace(EVERYTHING.noun, names=names_of(items)))
            members = replace(self.things, members=own).fitting(context)
        return [item for item in items if item in members]


def _rows(items: Objects) -> list[list[SceneObject]]:
    """Runs of neighbours along either axis of the table."""
    rows: list[list[SceneObject]] = []
    for item, axis in ((item, axis) for axis in (0, 1) for item in items):
        level = [o for o in items if abs(o.spot[axis] - item.spot[axis]) < _IN_LINE_M]
        run = _along(next(cluster for cluster in clusters(level) if item in cluster))
        if len(run) > 1 and not any(set(run) == set(row) for row in rows):
            rows.append(run)
    return rows


@dataclass(frozen=True)
class Group(Referent):
    """A stack, row or cluster, told from others by what is in it or where it is."""

    form: Literal["stack", "row", "group"]
    members: Referent | None = None  # all that it is made of
    filters: tuple[Filter, ...] = ()
    count: int | None = None
    many: bool = False
    that: bool = False  # the one that was spoken of

    @property
    def plural(self) -> bool:
        return self.many or self.form != "stack"

    def fitting(self, context: Context, apart_from: Objects = ()) -> Objects:
        return list(dict.fromkeys(item for group in self._groups(context) for item in group))

    def find(self, context: Context, apart_from: Objects = ()) -> Objects:
        if not (groups := self._groups(context)):
            raise Misfit(
                f"I see no such {self.form} on the table. Which objects do you mean?", self
            )
        if len(groups) > 1 and not self.many:
            raise Unclear(
                f"Which {self.form} do you mean? Say where it is, or what is in it.", self
            )
        return [item for group in groups for item in group]

    def narrow_domain(self, context: Context) -> None:
        context.state.domain = names_of(self.fitting(context))

    def _groups(self, context: Context) -> list[list[SceneObject]]:
        groups = self._formed(context)
        for each in sorted(self.filters, key=lambda each: each.stage):
            groups = groups and self._passing(each, groups, context)
        state = context.state
        spoken = {*(state.domain if self.form != "stack" else ()), *state.focus, *context.said}
        known = [group for group in groups if spoken & set(names_of(group))]
        if self.that and self.form != "stack" and len(state.focus) > 1 and not self.filters:
            return [objects_named(state.focus, context)]
        return known if len(known) == 1 and not (self.many or self.filters) else groups

    def _formed(self, context: Context) -> list[list[SceneObject]]:
        members = self.members
        count = self.count or getattr(members, "count", None)
        if isinstance(members, Description):
            members = replace(members, count=None, noun=replace(members.noun, plural=True))
        pool = list(members.fitting(context) if members else context.scene.standing)
        if self.form == "stack":
            groups = [stack for stack in stacks(context) if set(stack) & set(pool)]
            return [stack for stack in groups if count in (None, len(stack))]
        groups = _rows(pool) if self.form == "row" else [c for c in clusters(pool) if len(c) > 1]
        groups = [group for group in groups if count in (None, len(group))]
        if not count and not self.filters and any(len(group) > 2 for group in groups):
            groups = [group for group in groups if len(group) > 2]
        whole = members and count in (None, len(pool)) and len(pool) > 1
        return groups or ([pool] if whole else [])

    def _passing(
        self, test: Filter, groups: list[list[SceneObject]], context: Context
    ) -> list[list[SceneObject]]:
        if isinstance(test, Rank) and test.scale in ("big", "small"):
            sizes = [(len(group), round(max(i.top for i in group), 2)) for group in groups]
            best = (max if test.scale == "big" else min)(sizes)
            return [group for group, size in zip(groups, sizes, strict=True) if size == best]
        if test.stage == 0 and self.form != "stack":  # "the yellow row"
            pure = [
                group for group in groups if len(test.select(group, context, None)) == len(group)
            ]
            return pure or replace(self, members=Description(EVERYTHING.noun, (test,)))._formed(
                context
            )
        if isinstance(test, Among):
            return [g for g in groups if set(g) & set(test.things.fitting(context))]
        # Each group stands in as its member nearest to its centre, moved there.
        centres = [np.mean([item.position for item in group], axis=0).tolist() for group in groups]
        proxies = [replace(g[0], position=tuple(c)) for g, c in zip(groups, centres, strict=True)]
        if isinstance(test, Rank) and not test.vertical:
            chosen = test.select(proxies, context, None if self.many else 1)
            return [group for group, proxy in zip(groups, proxies, strict=True) if proxy in chosen]
        if isinstance(test, Rank) and self.form != "stack":
            scale = {
                "top": "back",
                "bottom": "front",
            }.get(test.scale)
            centre = Landmark(Name("place", "", context.model.table_top.middle))
            flat = replace(test, scale=scale) if scale else Rank("near", centre)
            return self._passing(flat, groups, context)
        members = [item for group in groups for item in group]
        passed = test.select(members, context, None) or test.select(members, context, 1)
        shares = [len(set(group) & set(passed)) / len(group) for group in groups]
        return [g for g, share in zip(groups, shares, strict=True) if share == max(shares) > 0]


def grouped(
    things: Referent, form: Literal["row", "group"], filters: tuple[Filter, ...] = ()
) -> Group | None:
    """ "The three cubes in a row at the back"."""
    return (
        Group(form, things, filters) if isinstance(things, Description) and things.plural else None
    )


def ranked_by(
    rank: Rank, mark: Referent, filters: tuple[Filter, ...] = (), **rest: Any
) -> Description:
    """ "The nearest red cube to the tray"."""
    return Description(filters=(*filters, replace(rank, landmark=mark)), **rest)


def counted(rank: Rank, nth: int, filters: tuple[Filter, ...] = (), **rest: Any) -> Description:
    """ "The second red cube from the left"."""
    return Description(filters=(*filters, counted_from(rank, nth)), **rest)


def excluding(things: Referent) -> Filter:
    return Not(Among(things))
