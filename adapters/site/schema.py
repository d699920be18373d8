"""What a site file may hold: its keys, their ranges and the stated limits.

A new key is a line here and a field of the same name, with its default, in core/site.py.
"""

from collections.abc import Iterable
from dataclasses import fields
from typing import Annotated, Any, Literal, Self

import shapely
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    create_model,
    field_validator,
    model_validator,
)

from adapters.feetech.settings import MotorName
from adapters.site import plausible
from adapters.site.entry import Entry
from adapters.site.validation import Coordinate, Keyed, Listed, Section, fault_at
from adapters.site.yaml_file import Location, brief
from core.arm.robot_models import ROBOT_MODELS
from core.arm.scene import MAX_OBJECTS, OBJECT_SIZES_M
from core.geometry import Pose
from core.limits import BaseLimits, Polygon
from core.names import name_key, suggestion
from core.navigation.requests import MAX_JOB_S
from core.site import (
    CameraFault,
    CameraSource,
    Event,
    Floor,
    Intruder,
    Obstacle,
    Pause,
    Place,
    Push,
    Repeat,
    Sensor,
    Shape,
    Simulation,
    Site,
    Stop,
    Table,
    TableCamera,
    TableObject,
    Waypoint,
    Zone,
)

VERSION = 1
MAX_PLACES = 1000
MAX_TIMES = 10_000
MAX_ZONES = 200
MAX_CORNERS = 500
MAX_NAME_LENGTH = 200
MAX_BRIEF_LENGTH = 2000
BASE_SIZES_M = (0.01, plausible.MAX_BASE_SIZE_M)
FULL_HEIGHT_M = 1.5  # above anything that the arm can reach


def at_most(limit: int, things: str) -> BeforeValidator:
    def check(value: Any) -> Any:
        if isinstance(value, list | dict) and len(value) > limit:
            raise ValueError(f"{len(value):,} {things} are more than the limit of {limit:,}")
        return value

    return BeforeValidator(check)


def check_name(name: str) -> str:
    if not name_key(name):
        raise ValueError("a name cannot be empty")
    if len(name) > MAX_NAME_LENGTH:
        raise ValueError(f"a name is limited to {MAX_NAME_LENGTH} characters")
    if any(c < " " or "\x7f" <= c <= "\x9f" for c in name):
        raise ValueError("a name cannot hold line breaks or control characters")
    return name


def check_brief(text: str) -> str:
    if len(text := text.strip()) > MAX_BRIEF_LENGTH:
        raise ValueError(f"a brief is limited to {MAX_BRIEF_LENGTH:,} characters")
    return text


def _pair(corner: Any) -> Any:
    if isinstance(corner, dict) and corner.keys() == {"x", "y"}:
        return corner["x"], corner["y"]
    if not isinstance(corner, list) or len(corner) != 2:
        raise ValueError("a corner is two numbers with decimal points, as in [1.5, -2.0]")
    return corner


def _encloses_area(corners: Polygon) -> Polygon:
    if len(corners) < 3:
        raise ValueError("a polygon needs at least three corners")
    if not shapely.convex_hull(shapely.linestrings(corners)).area:
        raise ValueError("the corners lie on one line, so they enclose nothing")
    return corners


def _distinct(kind: str, names: Iterable[tuple[Location, str, str]]) -> None:
    """Each of `names` is where it stands, its owner and its text."""
    owners: dict[str, str] = {}
    for location, owner, name in names:
        first = owners.setdefault(name_key(name), owner)
        if first != owner:
            cause = f"duplicate name: '{brief(name)}' already means the {kind} '{brief(first)}'"
            raise fault_at(location, cause)


def _distinct_keys(kind: str) -> AfterValidator:
    def check(entries: dict[str, Any]) -> dict[str, Any]:
        _distinct(kind, (((name,), name, name) for name in entries))
        aliases = (
            ((name, "aliases"), name, alias)
            for name, entry in entries.items()
            for alias in (name, *getattr(entry, "aliases", ()))
        )
        _distinct(kind, aliases)
        return entries

    return AfterValidator(check)


Name = Annotated[str, AfterValidator(check_name)]
Positive = Annotated[float, Field(gt=0, le=1e6)]
NotNegative = Annotated[float, Field(ge=0, le=1e6)]
Heading = Annotated[Coordinate, plausible.HEADING]
Corner = Annotated[tuple[Coordinate, Coordinate], BeforeValidator(_pair)]
Corners = Annotated[Listed[Corner], at_most(MAX_CORNERS, "corners"), AfterValidator(_encloses_area)]


class PoseEntry(Entry):
    describes = (Pose,)
    x: Coordinate
    y: Coordinate
    yaw: Heading


class PlaceEntry(Entry):
    describes = (Place,)
    x: Coordinate
    y: Coordinate
    yaw: Heading | None
    aliases: Listed[Name]
    charger: bool

    @field_validator("aliases", mode="before")
    @classmethod
    def _brackets_are_optional(cls, value: Any) -> Any:
        if isinstance(value, str):
            return [alias.strip() for alias in value.split(",") if alias.strip()]
        return value


class ZoneEntry(Entry):
    describes = (Zone,)
    polygon: Corners
    reason: Annotated[str, AfterValidator(lambda text: " ".join(text.split()))]
    max_speed: Annotated[Positive, plausible.ZONE_SPEED] | None


class TableZoneEntry(ZoneEntry):
    height: Annotated[Positive, plausible.ZONE_HEIGHT] = FULL_HEIGHT_M


def _object_sized(size: float) -> float:
    least, most = OBJECT_SIZES_M
    if not least <= size <= most:
        raise ValueError(f"a size is in metres, from {least:g} to {most:g}, but found {size:g}")
    return size


class ObjectEntry(Entry):
    describes = (TableObject,)
    shape: Shape
    color: Name
    x: Coordinate | None
    y: Coordinate | None
    size: Annotated[float, AfterValidator(_object_sized)]
    on_top_of: Name | None

    @field_validator("shape", "color", mode="before")
    @classmethod
    def _any_case(cls, value: Any) -> Any:
        return value.lower() if isinstance(value, str) else value

    @model_validator(mode="after")
    def _stands_somewhere(self) -> Self:
        given = [self.x is not None, self.y is not None]
        if any(given) if self.on_top_of else not all(given):
            raise ValueError("give either x and y, or on_top_of")
        return self


class CameraEntry(Entry):
    describes = (TableCamera,)
    source: CameraSource
    device: str | None

    @field_validator("device")
    @classmethod
    def _a_number(cls, device: str | None) -> str | None:
        if device and not (device.isascii() and device.isdecimal() and len(device) <= 20):
            raise ValueError("give a webcam's number, such as 0, or a RealSense's serial number")
        return device


Places = Annotated[Keyed[Name, PlaceEntry], at_most(MAX_PLACES, "places"), _distinct_keys("place")]
Objects = Annotated[
    Keyed[Name, ObjectEntry], at_most(MAX_OBJECTS, "objects"), _distinct_keys("object")
]
_ZONE_RULES = at_most(MAX_ZONES, "zones"), _distinct_keys("zone")


class ArmEntry(Section):
    model: str = Table.arm
    port: Name | None = None
    calibration: Name | None = None
    trim: Keyed[MotorName, Annotated[float, Field(ge=-1.6, le=1.6)]] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _can_be_real(self) -> Self:
        if self.port and self.model != "so101":
            raise fault_at(("port",), "only the model 'so101' can be a real arm")
        return self

    @field_validator("model")
    @classmethod
    def _known(cls, name: str) -> str:
        key = name_key(name).replace(" ", "").replace("-", "")
        if key not in ROBOT_MODELS:
            raise ValueError(f"there is no arm '{brief(name)}'. {suggestion(name, ROBOT_MODELS)}")
        return key


def _bare(key: str) -> BeforeValidator:
    """Text in place of a section is the value of this key."""
    return BeforeValidator(lambda value: {key: value} if isinstance(value, str) else value)


class TableEntry(Entry):
    describes = (Table,)
    arm: Annotated[ArmEntry, _bare("model")] = ArmEntry()
    objects: Objects
    places: Places
    zones: Annotated[Keyed[Name, TableZoneEntry], *_ZONE_RULES]
    camera: Annotated[CameraEntry, _bare("source")] | None

    @model_validator(mode="after")
    def _a_real_arm_sees(self) -> Self:
        if self.arm.port and not self.camera:
            raise fault_at(("arm", "port"), "a real arm needs a 'table.camera' to know its table")
        return self


class ObstacleEntry(Entry):
    describes = (Obstacle,)
    x: Coordinate
    y: Coordinate
    radius: Annotated[Positive, plausible.EVENT_RADIUS]


class PushEntry(Entry):
    describes = (Push,)
    object: Name
    x: Coordinate
    y: Coordinate


class IntruderEntry(Entry):
    describes = (Intruder,)
    kind: Literal["hand", "mug"]
    x: Coordinate
    y: Coordinate
    z: Annotated[float, Field(ge=0.01, le=1)]


class EventEntry(Entry):
    describes = (Event,)
    at: NotNegative
    obstacle: ObstacleEntry | None
    silence: Sensor | None
    lost: bool
    battery_v: Annotated[NotNegative, plausible.EVENT_VOLTS] | None
    push: PushEntry | None
    drop: bool
    camera: CameraFault | None
    intruder: IntruderEntry | None

    @model_validator(mode="after")
    def _does_one_thing(self) -> Self:
        effects = {key: value for key, value in self if key != "at"}
        if sum(value is not None and value is not False for value in effects.values()) != 1:
            raise ValueError(f"an event does exactly one of: {', '.join(effects)}")
        return self


class SimulationEntry(Entry):
    describes = (Simulation,)
    start: PoseEntry | None
    battery_v: Annotated[NotNegative, plausible.VOLTS]
    seed: Annotated[int, Field(ge=0, lt=2**63)]
    events: Listed[EventEntry]


class StopEntry(Section):
    """A routine's stop: a place (perhaps as its bare name), a pose, a wait or a repeat."""

    place: Name | None = None
    x: Coordinate | None = None
    y: Coordinate | None = None
    yaw: Heading | None = None
    wait: Annotated[float, Field(gt=0, le=MAX_JOB_S)] | None = None
    times: Annotated[int, Field(ge=1, le=MAX_TIMES)] | None = None
    seconds: Annotated[float, Field(ge=1, le=MAX_JOB_S)] | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        given = {key for key, value in self if value is not None} - {"yaw"}
        if given != {"x", "y"} and (len(given) != 1 or given & {"x", "y"}):
            raise ValueError("a stop is a place's name, or x and y, or one of wait, times, seconds")
        return self

    @property
    def stop(self) -> Stop:
        if self.x is not None and self.y is not None:
            return Waypoint(self.x, self.y, self.yaw)
        return self.place or (Pause(self.wait) if self.wait else Repeat(self.times, self.seconds))


def _has_stops(stops: Any) -> Any:
    if not isinstance(stops, list) or not stops:
        raise ValueError("expected a list of stops, as in [kitchen, {x: 1.0, y: 2.0}]")
    return [{"place": stop} if isinstance(stop, str) else stop for stop in stops]


Stops = Annotated[Listed[StopEntry], BeforeValidator(_has_stops), at_most(MAX_PLACES, "stops")]


def _robot_sized(corners: Polygon) -> Polygon:
    if max(abs(value) for corner in corners for value in corner) > BASE_SIZES_M[1] / 2:
        raise ValueError(
            f"corners are in metres, and at most {BASE_SIZES_M[1] / 2:g} from the axle"
        )
    if not shapely.MultiPoint(corners).convex_hull.intersects(shapely.Point(0, 0)):
        raise ValueError("measure the corners from the point that the robot turns on")
    return corners


def _limit_type(name: str) -> Any:
    """Zero is fine for a margin; for a size, speed or age it would disable the robot or a rule."""
    if name.endswith("_percent"):
        return Annotated[float, Field(ge=0, le=100)]
    if name == "footprint":
        return Annotated[Corners, AfterValidator(_robot_sized)]
    if name.endswith("_ratio"):
        return Annotated[float, Field(ge=1, le=100)]
    if name in ("width", "length"):
        return Annotated[float, Field(ge=BASE_SIZES_M[0], le=BASE_SIZES_M[1])]
    return NotNegative if name.endswith(("_v", "_margin", "_time")) else Positive


_LIMITS: dict[str, Any] = {
    f.name: (_limit_type(f.name), None) for f in fields(BaseLimits) if f.name != "unknown"
}
BaseEntry = create_model("BaseEntry", __base__=Section, ros=(dict[str, Any], None), **_LIMITS)


FileName = Annotated[str, Field(min_length=1)]


class SpeedScale(Section):
    """A cell's speed is `base` + `multiplier` × its value. The defaults are nav2_bringup's."""

    base: Coordinate = 100.0
    multiplier: Coordinate = -1.0
    absolute: bool = False  # metres a second, and not percent of the top speed

    @model_validator(mode="after")
    def _in_one_unit(self) -> Self:
        if self.absolute and not self.model_fields_set >= {"base", "multiplier"}:
            raise ValueError("with absolute, give both base and multiplier, in metres a second")
        return self


class SpeedMaskEntry(SpeedScale):
    file: FileName


class SiteEntry(Entry):
    describes = (Site, Floor)
    version: int = VERSION
    name: Name | None = None
    brief: Annotated[str, AfterValidator(check_brief)]
    map: FileName | None = None
    keepout_mask: FileName | None = None
    speed_mask: Annotated[SpeedMaskEntry, _bare("file")] | None = None
    base: dict[str, Any] = Field(default_factory=dict)  # a BaseEntry, over the robot's profile
    places: Places
    zones: Annotated[Keyed[Name, ZoneEntry], *_ZONE_RULES]
    routines: Annotated[Keyed[Name, Stops], _distinct_keys("routine")] = Field(default_factory=dict)
    table: TableEntry | None
    arrangements: Annotated[Keyed[Name, Objects], _distinct_keys("arrangement")] = Field(
        default_factory=dict
    )
    rules: Listed[Name]
    simulation: SimulationEntry
    assistant_names: Listed[Name]
    intended_warnings: Listed[str]
