"""Waypoint files, as the Nav2 panel of RViz saves them (nav2_rviz_plugins, handleGoalSaver)."""

import math
import re
from typing import Annotated, Self

from pydantic import model_validator

from adapters.site.schema import MAX_NAME_LENGTH, MAX_PLACES, SiteEntry, at_most
from adapters.site.validation import Coordinate, Keyed, Listed, Section, fault_at, validate
from adapters.site.yaml_file import YamlFile
from core.geometry import wrap_angle
from core.site import Routine, Waypoint

_KEY = "waypoints"
_MAX_TILT_RAD = 0.5  # more than any ramp
_UNIT_LENGTH = (0.9, 1.1)  # of a quaternion that was rounded by hand


class _Pose(Section):
    pose: Listed[Coordinate]
    orientation: Listed[Coordinate]

    @model_validator(mode="after")
    def _on_the_floor(self) -> Self:
        if len(self.pose) != 3:
            raise fault_at(("pose",), "expected three numbers with decimal points: [x, y, z]")
        length = math.hypot(*self.orientation)
        if len(self.orientation) != 4 or not _UNIT_LENGTH[0] < length < _UNIT_LENGTH[1]:
            raise fault_at(("orientation",), "expected a quaternion of length 1: [w, x, y, z]")
        if math.hypot(*self.orientation[1:3]) > length * math.sin(_MAX_TILT_RAD / 2):
            cause = "this does not stand on the floor. RViz's order is [w, x, y, z], with w first"
            raise fault_at(("orientation",), cause)
        return self

    @property
    def waypoint(self) -> Waypoint:
        w, x, y, z = self.orientation
        yaw = math.atan2(2 * (w * z + x * y), w * w + x * x - y * y - z * z)
        return Waypoint(*(round(each, 4) + 0.0 for each in (*self.pose[:2], wrap_angle(yaw))))


class _Waypoints(Section):
    other_keys_allowed = True  # RViz ignores them

    waypoints: Annotated[Keyed[str, _Pose], at_most(MAX_PLACES, "waypoints")]


def is_waypoints(file: YamlFile) -> bool:
    """Whether the file was meant as waypoints and not as a site."""
    keys = file.root.value.keys()
    return _KEY in keys and not keys & SiteEntry.model_fields.keys() - {"name", "version"}


def read_waypoints(file: YamlFile) -> tuple[Routine, tuple[str, ...]]:
    """A routine named after the file, and warnings. Like RViz, it keeps the file's order."""
    if not (isinstance(listed := file.root.value.get(_KEY), dict) and listed):
        cause = "expected waypoint0, waypoint1 and so on, as Save WPs in RViz's Nav2 panel writes"
        raise file.error((_KEY,), cause)
    poses = validate(_Waypoints, file.root.value, file).waypoints
    numbers = [int(found[1]) for key in poses if (found := re.fullmatch(r"\D*(\d{1,9})", key))]
    warning = "the waypoints are not in the order of their numbers. The file's order is kept"
    warnings = () if numbers == sorted(numbers) else (f"{file.path.name}: {warning}, as in RViz.",)
    return Routine(_name(file), tuple(pose.waypoint for pose in poses.values())), warnings


def _name(file: YamlFile) -> str:
    """RViz adds '.yaml' even to a name that has it."""
    stem = re.sub(r"(\.ya?ml)+$", "", file.path.name, flags=re.IGNORECASE)
    return " ".join(re.findall(r"[^\W_]+", stem))[:MAX_NAME_LENGTH].strip() or _KEY
