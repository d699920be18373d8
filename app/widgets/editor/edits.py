"""The changes that the editor can make to a site, each giving a new site."""

import itertools
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from adapters.site.schema import MAX_CORNERS, MAX_NAME_LENGTH, MAX_PLACES, MAX_ZONES, check_name
from core.arm.scene import MAX_OBJECTS, Spot, scene_of
from core.errors import InputError
from core.names import name_key
from core.site import Arrangement, Event, Place, Routine, Site, TableObject, Zone

Thing: TypeAlias = Place | Zone | Routine | TableObject | Arrangement


@dataclass(frozen=True)
class Group:
    """One of a site's lists: `field` of its `floor` or `table`, or of the site itself."""

    noun: str
    owner: str | None
    field: str
    limit: int = MAX_PLACES

    def of(self, site: Site) -> tuple[Any, ...]:
        return tuple(getattr(getattr(site, self.owner) if self.owner else site, self.field))

    def set(self, site: Site, things: tuple[Thing, ...]) -> Site:
        change: dict[str, Any] = {self.field: things}
        if self.owner:
            change = {self.owner: replace(getattr(site, self.owner), **change)}
        return replace(site, **change)


PLACES = Group("place", "floor", "places")
ZONES = Group("zone", "floor", "zones", MAX_ZONES)
ROUTINES = Group("routine", None, "routines")
OBJECTS = Group("object", "table", "objects", MAX_OBJECTS)
TABLE_PLACES = Group("place", "table", "places")
TABLE_ZONES = Group("zone", "table", "zones", MAX_ZONES)
ARRANGEMENTS = Group("arrangement", None, "arrangements")


@dataclass(frozen=True)
class Choice:
    """One thing in a site and, for a zone, perhaps one of its corners."""

    group: Group
    index: int
    corner: int | None = None

    def of(self, site: Site) -> Any:
        return self.group.of(site)[self.index]


def fresh_name(site: Site, group: Group, wish: str = "") -> str:
    """The wish if it is free, or else with a number."""
    taken = {"", *(key for thing in group.of(site) for key in _keys(thing))}
    stem = wish[: MAX_NAME_LENGTH - 10] or group.noun
    names = (f"{stem} {number}" for number in itertools.count(2 if wish else 1))
    return next(name for name in itertools.chain([wish], names) if name_key(name) not in taken)


def added(site: Site, group: Group, thing: Thing) -> Site:
    things = group.of(site)
    if len(things) >= group.limit:
        raise InputError(f"A site is limited to {group.limit:,} {group.noun}s.")
    return group.set(site, (*things, thing))


def changed(site: Site, choice: Choice, new: Thing) -> Site:
    """Whatever refers to the thing by name follows it."""
    things, old = list(choice.group.of(site)), choice.of(site)
    if _names(new) != _names(old):
        _check_names(new, [thing for thing in things if thing is not old], choice.group)
    things[choice.index] = new
    if choice.group is OBJECTS:
        things = [replace(t, on_top_of=new.name) if t.on_top_of == old.name else t for t in things]
        events = (
            replace(e, push=replace(e.push, object=new.name)) if e.push and _pushes(e, old) else e
            for e in site.simulation.events
        )
        site = with_simulation(site, events=tuple(events))
    site = choice.group.set(site, tuple(things))
    if choice.group is PLACES and (lost := _keys(old) - _keys(new)):
        routines = (
            replace(routine, stops=tuple(new.name if _is(s, lost) else s for s in routine.stops))
            for routine in site.routines
        )
        site = ROUTINES.set(site, tuple(routines))
    return site


def removed(site: Site, choice: Choice) -> Site:
    """What stood on a removed object takes its place, and nobody pushes it any more."""
    old = choice.of(site)
    things = [thing for thing in choice.group.of(site) if thing is not old]
    if choice.group is OBJECTS:
        below = {"x": old.x, "y": old.y, "on_top_of": old.on_top_of}
        things = [replace(t, **below) if t.on_top_of == old.name else t for t in things]
        events = (event for event in site.simulation.events if not _pushes(event, old))
        site = with_simulation(site, events=tuple(events))
    return choice.group.set(site, tuple(things))


def with_simulation(site: Site, **values: Any) -> Site:
    return replace(site, simulation=replace(site.simulation, **values))


def without_table(site: Site) -> Site:
    """Nor anything else that is for an arm."""
    events = tuple(event for event in site.simulation.events if not (event.push or event.drop))
    return with_simulation(replace(site, table=None, arrangements=()), events=events)


def points_of(site: Site, choice: Choice) -> tuple[Spot, ...]:
    """Where it is: a zone's corners or the chosen one, and nowhere for what cannot be moved."""
    match thing := choice.of(site):
        case Place():
            return ((thing.x, thing.y),)
        case TableObject():
            return (scene_of(OBJECTS.of(site))[thing.name].spot,)
        case Zone():
            return thing.polygon if choice.corner is None else (thing.polygon[choice.corner],)
    return ()


def moved(site: Site, choice: Choice, dx: float, dy: float) -> Site:
    points = [(round(x + dx, 3), round(y + dy, 3)) for x, y in points_of(site, choice)]
    match thing := choice.of(site):
        case Place():
            thing = replace(thing, x=points[0][0], y=points[0][1])
        case TableObject():
            thing = replace(thing, x=points[0][0], y=points[0][1], on_top_of=None)
        case Zone():
            if (corner := choice.corner) is not None:
                points = [*thing.polygon[:corner], *points, *thing.polygon[corner + 1 :]]
            thing = replace(thing, polygon=tuple(points))
    return changed(site, choice, thing)


def with_corner_after(zone: Zone, corner: int) -> Zone:
    """One more corner, halfway to the next."""
    if len(zone.polygon) >= MAX_CORNERS:
        raise InputError(f"A zone is limited to {MAX_CORNERS} corners.")
    (x0, y0), (x1, y1) = zone.polygon[corner], zone.polygon[(corner + 1) % len(zone.polygon)]
    middle = (round((x0 + x1) / 2, 3), round((y0 + y1) / 2, 3))
    return replace(zone, polygon=(*zone.polygon[: corner + 1], middle, *zone.polygon[corner + 1 :]))


def without_corner(zone: Zone, corner: int) -> Zone:
    if len(zone.polygon) <= 3:
        raise InputError("A zone needs at least three corners.")
    return replace(zone, polygon=(*zone.polygon[:corner], *zone.polygon[corner + 1 :]))


def _pushes(event: Event, thing: TableObject) -> bool:
    return event.push is not None and event.push.object == thing.name


def _names(thing: Thing) -> tuple[str, ...]:
    return (thing.name, *(thing.aliases if isinstance(thing, Place) else ()))


def _keys(thing: Thing) -> set[str]:
    return set(map(name_key, _names(thing)))


def _is(stop: object, keys: set[str]) -> bool:
    return isinstance(stop, str) and name_key(stop) in keys


def _check_names(thing: Thing, others: list[Thing], group: Group) -> None:
    owners = {key: other.name for other in others for key in _keys(other)}
    for name in _names(thing):
        try:
            check_name(name)
        except ValueError as error:
            raise InputError(f"{str(error).capitalize()}.") from error
        if owner := owners.get(name_key(name)):
            raise InputError(f"'{name}' already means the {group.noun} '{owner}'.")
