"""From a site file to a Site."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from adapters.feetech.settings import BusSettings
from adapters.site import schema
from adapters.site.entry import core_value
from adapters.site.fingerprint import Fingerprint
from adapters.site.masks import (
    KEEPOUT,
    MASK_KEYS,
    SPEED,
    Mask,
    Masks,
    mask_warnings,
    noun_of,
    read_mask,
    with_masks,
)
from adapters.site.nav2_map import is_map, load_map, map_fingerprints, named_path
from adapters.site.plausible import Doubt, doubted_events, resolution_doubt, set_aside
from adapters.site.review import object_fault, site_warnings
from adapters.site.validation import validate
from adapters.site.waypoints import is_waypoints
from adapters.site.yaml_file import Location, YamlFile, brief, read_yaml
from core.arm.robot_models import robot_model
from core.errors import InputError
from core.limits import BATTERY_KEYS, SIZE_KEYS, BaseLimits
from core.names import name_key, suggestion
from core.occupancy_grid import OccupancyGrid
from core.site import Arrangement, Floor, Routine, Simulation, Site, Table, TableObject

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
    map_warnings: tuple[str, ...] = ()  # those about the map, intended or not
    doubts: tuple[str, ...] = ()  # those about numbers that were set aside
    profile: str = "generic"  # the kind of robot, also while it has no address
    base_keys: tuple[str, ...] = ()  # those that the file itself gives under `base`
    map_files: tuple[Fingerprint, ...] = ()
    masks: Masks = field(default_factory=dict)  # their zones are among the floor's
    bus: BusSettings | None = None  # of a real arm

    @property
    def real(self) -> bool:
        return bool(self.ros or self.bus)

    def changed_on_disk(self) -> str | None:
        """What another program has changed since it was read: "file", "map" or a mask. Cheap."""
        if any(file.changed for file in self.map_files):
            return "map"
        for key, mask in self.masks.items():
            if mask.changed:
                return noun_of(key)
        if not (self.content and self.path.exists()):
            return None
        with suppress(InputError):
            if read_yaml(self.path).content == self.content:
                return None
        return "file"


def load_site(path: Path) -> SiteFile:
    """A real robot's site without a `map` asks the robot for it, which can take seconds."""
    return build_site(read_yaml(Path(path)))


def build_site(file: YamlFile, same_map: SiteFile | None = None) -> SiteFile:
    """With `same_map`, the map and the masks are taken from there and not read again."""
    values, doubts = set_aside(file, schema.SiteEntry)
    entry = _site_entry(file, values)
    base_doubts = [doubt for doubt in doubts if doubt.at[0] == "base"]
    ros, profile, limits = _base(file, entry, [str(doubt.at[1]) for doubt in base_doubts])
    has_base, has_arm = bool(entry.map or ros), "table" in file.root.value
    if not (has_base or has_arm):
        raise file.error((), "a site needs a 'map' for a base, a 'table' for an arm, or both")
    for key in ("base", *MASK_KEYS, *entry.keys_of(Floor), "routines"):
        if key in entry.model_fields_set and getattr(entry, key) and not has_base:
            hint = (
                " For the arm, put it under 'table'."
                if key in schema.TableEntry.model_fields
                else ""
            )
            raise file.error((key,), f"this is for a base, and the site has no 'map'.{hint}")
    if entry.arrangements and not has_arm:
        raise file.error(("arrangements",), "this is for an arm, and the site has no 'table'")

    table = None
    if has_arm:
        table = core_value(entry.table, arm=entry.table.arm.model) if entry.table else Table()
        table = replace(table, objects=_objects(file, ("table", "objects"), table.objects, table))
    simulation = _simulation(file, core_value(entry.simulation), has_base, table, doubts)
    routines = tuple(_routine(name, stops) for name, stops in entry.routines.items())
    arrangements = tuple(
        Arrangement(name, _objects(file, ("arrangements", name), core_value(objects), table))
        for name, objects in entry.arrangements.items()
    )
    floor = None
    notes: tuple[str, ...] = ()
    files: tuple[Fingerprint, ...] = ()
    masks: Masks = {}
    if has_base:
        grid, notes, files = _map(file, entry.map, ros, same_map)
        doubt = _why_not_to_move(base_doubts, grid)
        floor = entry.value(Floor, grid=grid, limits=limits, doubt=doubt)
        masks = _masks(file, entry, grid, same_map.masks if same_map else {})
    site = entry.value(
        Site,
        name=entry.name or file.path.stem,
        floor=floor,
        table=table,
        simulation=simulation,
        routines=routines,
        arrangements=arrangements,
        rules=tuple(dict.fromkeys(entry.rules)),
    )
    site = with_masks(site, masks)
    doubted = tuple(doubt.warning for doubt in doubts)
    found = (*notes, *mask_warnings(site, masks), *site_warnings(site))
    warnings = (*doubted, *(text for text in found if text not in site.intended_warnings))
    path = file.path.absolute()
    keys = tuple(key for key, value in entry.base.items() if value is not None)
    bus = _bus(file, entry.table.arm, simulation) if entry.table else None
    return SiteFile(
        site, path, ros, warnings, file.content, notes, doubted, profile, keys, files, masks, bus
    )


def _bus(file: YamlFile, arm: schema.ArmEntry, simulation: Simulation) -> BusSettings | None:
    if not arm.port:
        return None
    if any(event.drop for event in simulation.events):
        raise file.error(("simulation", "events"), "'drop' is for an arm without a 'port'")
    calibration = named_path(file, arm.calibration).absolute() if arm.calibration else None
    return BusSettings(arm.port, calibration, arm.trim)


def _why_not_to_move(doubts: Sequence[Doubt], grid: OccupancyGrid) -> str | None:
    if doubts:
        return f"the site's base.{doubts[0].fault}; correct it"
    fault = resolution_doubt(grid.resolution)
    return fault and f"the map's {fault}; correct it"


def _site_entry(file: YamlFile, values: dict[str, Any]) -> schema.SiteEntry:
    if is_map(file):
        cause = f"this is a Nav2 map, not a site. A site names it with 'map: {file.path.name}'"
        raise file.error((), cause)
    if is_waypoints(file):
        cause = "these are waypoints, not a site. Import them in a site's editor"
        raise file.error((), f"{cause}, or let 'sayso check' print them as a routine")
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
    file: YamlFile, name: str | None, ros: RosSettings | None, same_map: SiteFile | None
) -> tuple[OccupancyGrid, tuple[str, ...], tuple[Fingerprint, ...]]:
    """The grid, warnings about it, and the files that it came from."""
    if same_map and same_map.site.floor:
        return same_map.site.floor.grid, same_map.map_warnings, same_map.map_files
    if name is None and ros:
        from adapters.ros.robot_map import fetch_map

        return fetch_map(ros), (), ()
    path = _named_yaml(file, "map", name or "")
    files = map_fingerprints(path)  # first, so that a change during the reading is noticed too
    return *load_map(path), files


def _masks(file: YamlFile, entry: schema.SiteEntry, grid: OccupancyGrid, known: Masks) -> Masks:
    masks: dict[str, Mask] = {}
    speed = entry.speed_mask
    for key, name, scale in (
        (KEEPOUT, entry.keepout_mask, None),
        (SPEED, speed.file if speed else None, speed),
    ):
        if name and key in known:
            masks[key] = replace(known[key], path=named_path(file, name).absolute())
        elif name:
            masks[key] = read_mask(_named_yaml(file, key, name), grid, scale)
    return masks


def _named_yaml(file: YamlFile, key: str, name: str) -> Path:
    path = named_path(file, name)
    try:
        found = path.is_file()
    except OSError as error:
        raise file.error((key,), f"cannot be read: {error.strerror}") from error
    if not found:
        raise file.error((key,), f"there is no file '{brief(name)}' in {file.path.parent}")
    if path.suffix.lower() in (".pgm", ".png", ".bmp"):
        raise file.error((key,), f"name the {noun_of(key)}'s YAML file, not its image")
    return path


def _objects(
    file: YamlFile, at: Location, read: Sequence[TableObject], table: Table | None
) -> tuple[TableObject, ...]:
    objects = list(read)
    for number, thing in enumerate(read):
        if thing.on_top_of:
            below = _object_name(file, (*at, thing.name, "on_top_of"), thing.on_top_of, read)
            objects[number] = replace(thing, on_top_of=below)
    if fault := object_fault(
        objects, robot_model(table).table_top, measured=at[0] == "arrangements"
    ):
        raise file.error((*at, fault[0]), fault[1])
    return tuple(objects)


def _object_name(file: YamlFile, at: Location, name: str, objects: Sequence[TableObject]) -> str:
    known = [thing.name for thing in objects]
    for candidate in known:
        if name_key(candidate) == name_key(name):
            return candidate
    raise file.error(at, f"there is no object '{brief(name)}'. {suggestion(name, known)}")


def _routine(name: str, stops: tuple[schema.StopEntry, ...]) -> Routine:
    return Routine(name, tuple(entry.stop for entry in stops))


def _simulation(
    file: YamlFile, read: Simulation, has_base: bool, table: Table | None, doubts: Sequence[Doubt]
) -> Simulation:
    events = dict(enumerate(read.events))
    for number, event in enumerate(read.events):
        at = ("simulation", "events", number)
        if event.camera or event.intruder or event.silence == "camera":
            if not (table and table.camera):
                raise file.error(
                    at, "this event is for a camera, and the site has no 'table.camera'"
                )
        elif event.push or event.drop:
            if table is None:
                raise file.error(at, "this event is for an arm, and the site has no 'table'")
            if push := event.push:
                name = _object_name(file, (*at, "push", "object"), push.object, table.objects)
                events[number] = replace(event, push=replace(push, object=name))
        elif not has_base:
            raise file.error(at, "this event is for a base, and the site has no 'map'")
    left_out = doubted_events(doubts)
    return replace(read, events=tuple(e for number, e in events.items() if number not in left_out))
