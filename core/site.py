"""A site: what stands where, what is off limits, and how the simulation starts."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

import shapely
from shapely.geometry.base import BaseGeometry

from core.errors import UnknownNameError
from core.geometry import Pose
from core.limits import BaseLimits, Polygon
from core.names import name_key
from core.occupancy_grid import OccupancyGrid

Shape: TypeAlias = Literal["cube", "cylinder", "sphere"]
Sensor: TypeAlias = Literal["laser", "pose", "battery", "camera"]
CameraSource: TypeAlias = Literal["simulated", "realsense", "webcam"]
CameraFault: TypeAlias = Literal["covered", "frozen", "knocked"]

_MAX_CORNERS_TO_UNTANGLE = 40  # the crossings grow with the square of the corners


@dataclass(frozen=True)
class Place:
    name: str
    x: float
    y: float
    yaw: float | None = None
    aliases: tuple[str, ...] = ()
    charger: bool = False


def find_place(places: Iterable[Place], name: str) -> Place:
    """The place with this name or alias."""
    known = list(places)
    for place in known:
        if name_key(name) in map(name_key, (place.name, *place.aliases)):
            return place
    raise UnknownNameError("place", name, (place.name for place in known))


@dataclass(frozen=True)
class Zone:
    """Slow with a `max_speed`, forbidden without. On the table it rises to `height`."""

    name: str
    polygon: Polygon
    reason: str = ""
    max_speed: float | None = None
    height: float | None = None
    holes: tuple[Polygon, ...] = ()  # only a mask has any
    from_mask: bool = False  # then the site file does not hold it

    @property
    def forbidden(self) -> bool:
        return self.max_speed is None

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        xs, ys = zip(*self.polygon, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    @cached_property
    def area(self) -> BaseGeometry:
        """The polygon. If its edges cross, everything that they enclose."""
        drawn = shapely.Polygon(self.polygon, self.holes)
        if len(self.polygon) > _MAX_CORNERS_TO_UNTANGLE and not drawn.is_valid:
            return drawn.convex_hull
        return shapely.make_valid(drawn, method="structure")

    def grown(self, by: float) -> Iterator["Zone"]:
        for part in shapely.get_parts(self.area.buffer(by, quad_segs=4)):
            outer, *holes = (tuple(ring.coords) for ring in shapely.get_rings(part))
            yield replace(self, polygon=outer, holes=tuple(holes))


class AddedRule:
    """A lab's own rule for the gate. The journal keeps only its name."""

    def __init__(self, name: str, check: Callable[[Any, Any], Iterable[Any]] | None = None) -> None:
        self.name, self.check = name, check


@dataclass(frozen=True, eq=False)
class Floor:
    """The base's world."""

    grid: OccupancyGrid
    limits: BaseLimits
    places: tuple[Place, ...] = ()
    zones: tuple[Zone, ...] = ()
    doubt: str | None = None  # why nothing may move here: a number that is not plausible
    rules: tuple[AddedRule, ...] = ()

    def zones_near(self, pose: Pose, distance: float) -> list[Zone]:
        found = self._zone_tree.query(shapely.Point(pose.x, pose.y), "dwithin", distance)
        return [self.zones[index] for index in sorted(found)]

    @cached_property
    def _zone_tree(self) -> shapely.STRtree:
        return shapely.STRtree([zone.area for zone in self.zones])


@dataclass(frozen=True)
class TableObject:
    """Starts at `x`, `y`, or on top of the object that `on_top_of` names exactly."""

    name: str
    shape: Shape
    color: str
    x: float | None = None
    y: float | None = None
    size: float = 0.05
    on_top_of: str | None = None


@dataclass(frozen=True)
class TableCamera:
    source: CameraSource
    device: str | None = None  # a webcam's number, or a RealSense's serial number


@dataclass(frozen=True)
class Table:
    """The arm's world."""

    objects: tuple[TableObject, ...] = ()
    places: tuple[Place, ...] = ()
    zones: tuple[Zone, ...] = ()
    rules: tuple[AddedRule, ...] = ()
    arm: str = "panda"  # the name of its robot model, which also gives the table's size
    camera: TableCamera | None = None  # with one, the arm knows only what it sees


@dataclass(frozen=True)
class Obstacle:
    x: float
    y: float
    radius: float


@dataclass(frozen=True)
class Push:
    object: str
    x: float
    y: float


@dataclass(frozen=True)
class Intruder:
    """Something for the table's camera to see that is none of its objects."""

    kind: Literal["hand", "mug"]
    x: float
    y: float
    z: float = 0.1  # of a hand


@dataclass(frozen=True)
class Event:
    """Fires once, `at` seconds after the first motion starts. One other field is set."""

    at: float = 0.0
    obstacle: Obstacle | None = None
    silence: Sensor | None = None
    lost: bool = False
    battery_v: float | None = None
    push: Push | None = None
    drop: bool = False
    camera: CameraFault | None = None
    intruder: Intruder | None = None


@dataclass(frozen=True)
class Simulation:
    start: Pose | None = None  # None: at the charger, or else where there is most room
    battery_v: float = 12.4
    seed: int = 0
    events: tuple[Event, ...] = ()


@dataclass(frozen=True)
class Waypoint:
    x: float
    y: float
    yaw: float | None = None


@dataclass(frozen=True)
class Pause:
    seconds: float


@dataclass(frozen=True)
class Repeat:
    """The stops before it are a round: done so many `times`, or for so many `seconds`."""

    times: int | None = None
    seconds: float | None = None


Stop: TypeAlias = str | Waypoint | Pause | Repeat  # text is a place's name


@dataclass(frozen=True)
class Routine:
    """A remembered trip or job."""

    name: str
    stops: tuple[Stop, ...]


@dataclass(frozen=True)
class Arrangement:
    """A remembered state of the table."""

    name: str
    objects: tuple[TableObject, ...]


@dataclass(frozen=True, eq=False)
class Site:
    name: str
    floor: Floor | None = None
    table: Table | None = None
    simulation: Simulation = Simulation()
    routines: tuple[Routine, ...] = ()
    arrangements: tuple[Arrangement, ...] = ()
    rules: tuple[str, ...] = ()  # the added ones that it does not open without
    assistant_names: tuple[str, ...] = ()  # remembered names that the person did not say
    brief: str = ""  # for whoever opens it
    intended_warnings: tuple[str, ...] = ()  # word for word; these are not shown
