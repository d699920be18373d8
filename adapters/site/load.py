"""From a site file to a Site."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adapters.site import schema
from adapters.site.nav2_map import is_map, load_map, named_path
from adapters.site.plausible import Doubt, doubted_events, resolution_doubt, set_aside
from adapters.site.review import object_fault, site_warnings
from adapters.site.validation import suggestion, validate
from adapters.site.yaml_file import Location, YamlFile, brief, read_yaml
from core.geometry import Pose
from core.limits import BATTERY_KEYS, SIZE_KEYS, BaseLimits
from core.names import name_key
from core.occupancy_grid import OccupancyGrid
from core.site import (
    Arrangement,
    Event,
    Floor,
    Obstacle,
    Place,
    Push,
    Routine,
    Simulation,
    Site,
    Table,
    TableObject,
    Zone,
)

if TYPE_CHECKING:
    from adapters.ros.settings import RosSettings

_NO_ADDRESS = "ws://unset"
_ORDERED_LIMITS = (
    ("battery_stop_v", "battery_limit_v"),
    ("battery_stop_percent", "battery_limit_percent"),
)


@dataclass(frozen=True)
class SiteFile:
    site: Site
    path: Path
    ros: RosSettings | None = None
    warnings: tuple[str, ...] = ()
    content: bytes = field(default=b"", repr=False)  # as read, to notice another program's edit
    map_warnings: tuple[str, ...] = ()  # those of `warnings` that are about the map
    doubts: tuple[str, ...] = ()  # and those about numbers that were set aside
    profile: str = "generic"  # the kind of robot, also while it has no address
    base_keys: tuple[str, ...] = ()  # those that the file itself gives under `base`


def load_site(path: Path) -> SiteFile:
    """A real robot's site without a `map` asks the robot for it, which can take seconds."""
    return build_site(read_yaml(Path(path)))


def build_site(
    file: YamlFile, known_map: tuple[OccupancyGrid, tuple[str, ...]] | None = None
) -> SiteFile:
    """With `known_map`, the grid and its warnings, the map is not read again."""
    values, doubts = set_aside(file)
    entry = _site_entry(file, values)
    base_doubts = [doubt for doubt in doubts if doubt.at[0] == "base"]
    ros, profile, limits = _base(file, entry, [str(doubt.at[1]) for doubt in base_doubts])
    has_base, has_arm = bool(entry.map or ros), "table" in file.root.value
    if not (has_base or has_arm):
        raise file.error((), "a site needs a 'map' for a base, a 'table' for an arm, or both")
    for key in ("base", "places", "zones", "routines"):
        if getattr(entry, key) and not has_base:
            hint = " For the arm, put it under 'table'." if key in ("places", "zones") else ""
            raise file.error((key,), f"this is for a base, and the site has no 'map'.{hint}")
    if entry.arrangements and not has_arm:
        raise file.error(("arrangements",), "this is for an arm, and the site has no 'table'")

    table = _table(file, entry.table or schema.TableEntry()) if has_arm else None
    simulation = _simulation(file, entry.simulation, has_base, table)
    left_out = doubted_events(doubts)
    events = (event for number, event in enumerate(simulation.events) if number not in left_out)
    simulation = replace(simulation, events=tuple(events))
    routines = tuple(_routine(name, stops) for name, stops in entry.routines.items())
    arrangements = tuple(
        Arrangement(name, _objects(file, ("arrangements", name), objects))
        for name, objects in entry.arrangements.items()
    )
    floor = None
    notes: tuple[str, ...] = ()
    if has_base:
        grid, notes = known_map or _map(file, entry.map, ros)
        doubt = _why_not_to_move(base_doubts, grid)
        floor = Floor(grid, limits, _places(entry.places), _zones(entry.zones), doubt)
    name, rules = entry.name or file.path.stem, tuple(dict.fromkeys(entry.rules))
    site = Site(name, floor, table, simulation, routines, arrangements, rules)
    doubted = tuple(doubt.warning for doubt in doubts)
    warnings = (*doubted, *notes, *site_warnings(site))
    path = file.path.absolute()
    keys = tuple(key for key, value in entry.base.items() if value is not None)
    return SiteFile(site, path, ros, warnings, file.content, notes, doubted, profile, keys)


def _why_not_to_move(doubts: Sequence[Doubt], grid: OccupancyGrid) -> str | None:
    if doubts:
        return f"the site's base.{doubts[0].fault}; correct it"
    fault = resolution_doubt(grid.resolution)
    return fault and f"the map's {fault}; correct it"


def _site_entry(file: YamlFile, values: dict[str, Any]) -> schema.SiteEntry:
    if is_map(file):
        cause = f"this is a Nav2 map, not a site. A site names it with 'map: {file.path.name}'"
        raise file.error((), cause)
    # Before the other keys, which a later version may have added to.
    version = file.root.value.get("version")
    if version not in (None, f"{schema.VERSION}", f"{schema.VERSION}.0"):
        cause = f"this Sayso reads version {schema.VERSION}, not '{brief(str(version))}'"
        raise file.error(("version",), f"{cause}. A newer file needs a newer Sayso")
    return validate(schema.SiteEntry, values, file)


def _base(
    file: YamlFile, entry: schema.SiteEntry, doubted: Sequence[str]
) -> tuple[RosSettings | None, str, BaseLimits]:
    """The real robot if there is one, its profile, and the limits."""
    given = validate(schema.BaseEntry, entry.base, file, ("base",)).model_dump(exclude_unset=True)
    if "footprint" in given and given.keys() & SIZE_KEYS:
        raise file.error(("base", "footprint"), "give either this, or width and length")
    ros, profile, limits = None, SiteFile.profile, BaseLimits()
    if "ros" in entry.base:
        from adapters.ros.settings import RosSettings

        # An empty address, unlike a missing one, means simulated. The rest waits for the next.
        section = given.pop("ros", {})
        simulated = "url" in section and not section["url"]
        section = section | {"url": _NO_ADDRESS} if simulated else section
        settings = validate(RosSettings, section, file, ("base", "ros"))
        profile, given = settings.profile, settings.limit_defaults() | given
        if not simulated:
            ros, limits = settings, BaseLimits(unknown=(*SIZE_KEYS, *BATTERY_KEYS))
    limits = limits.stating(**given)
    if limits.footprint:
        limits = limits.with_footprint(limits.footprint)
    for lower, upper in _ORDERED_LIMITS:
        if lower in doubted or upper in doubted:
            continue
        low, high = getattr(limits, lower), getattr(limits, upper)
        if (low is None) != (high is None) or limits.lacks([lower]) != limits.lacks([upper]):
            raise file.error(("base",), f"give both {lower} and {upper}, or neither")
        if low is not None and low > high:
            raise file.error(("base", lower), f"{low:g} must not be above {upper}, {high:g}")
    return ros, profile, replace(limits, unknown=tuple(dict.fromkeys((*limits.unknown, *doubted))))


def _map(
    file: YamlFile, name: str | None, ros: RosSettings | None
) -> tuple[OccupancyGrid, tuple[str, ...]]:
    if name is None and ros:
        from adapters.ros.robot_map import fetch_map

        return fetch_map(ros), ()
    path = named_path(file, name or "")
    try:
        found = path.is_file()
    except OSError as error:
        raise file.error(("map",), f"cannot be read: {error.strerror}") from error
    if not found:
        raise file.error(("map",), f"there is no file '{brief(name or '')}' in {file.path.parent}")
    if path.suffix.lower() in (".pgm", ".png", ".bmp"):
        raise file.error(("map",), "name the map's YAML file, not its image")
    return load_map(path)


def _places(entries: Mapping[str, schema.PlaceEntry]) -> tuple[Place, ...]:
    return tuple(Place(name, **dict(entry)) for name, entry in entries.items())


def _zones(entries: Mapping[str, schema.ZoneEntry]) -> tuple[Zone, ...]:
    return tuple(Zone(name, **dict(entry)) for name, entry in entries.items())


def _table(file: YamlFile, entry: schema.TableEntry) -> Table:
    objects = _objects(file, ("table", "objects"), entry.objects)
    return Table(objects, _places(entry.places), _zones(entry.zones))


def _objects(
    file: YamlFile, at: Location, entries: Mapping[str, schema.ObjectEntry]
) -> tuple[TableObject, ...]:
    objects = []
    for name, entry in entries.items():
        values = dict(entry)
        if entry.on_top_of:
            where = (*at, name, "on_top_of")
            values["on_top_of"] = _object_name(file, where, entry.on_top_of, list(entries))
        objects.append(TableObject(name, **values))
    if fault := object_fault(objects, measured=at[0] == "arrangements"):
        raise file.error((*at, fault[0]), fault[1])
    return tuple(objects)


def _object_name(file: YamlFile, at: Location, name: str, known: list[str]) -> str:
    for candidate in known:
        if name_key(candidate) == name_key(name):
            return candidate
    raise file.error(at, f"there is no object '{brief(name)}'. {suggestion(name, known)}")


def _routine(name: str, stops: tuple[schema.StopEntry, ...]) -> Routine:
    return Routine(name, tuple(s.place or Pose(s.x or 0.0, s.y or 0.0, s.yaw) for s in stops))


def _simulation(
    file: YamlFile, entry: schema.SimulationEntry, has_base: bool, table: Table | None
) -> Simulation:
    events = []
    for number, event in enumerate(entry.events):
        at, values = ("simulation", "events", number), dict(event)
        if event.push or event.drop:
            if table is None:
                raise file.error(at, "this event is for an arm, and the site has no 'table'")
            if push := event.push:
                known = [thing.name for thing in table.objects]
                name = _object_name(file, (*at, "push", "object"), push.object, known)
                values["push"] = Push(name, push.x, push.y)
        elif not has_base:
            raise file.error(at, "this event is for a base, and the site has no 'map'")
        elif event.obstacle:
            values["obstacle"] = Obstacle(**dict(event.obstacle))
        events.append(Event(**values))
    start = Pose(**dict(entry.start)) if entry.start else None
    return Simulation(start, entry.battery_v, entry.seed, tuple(events))
