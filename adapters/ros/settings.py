"""The `base.ros` part of a site file: where the robot is, and what its topics are called."""

from typing import Annotated, Any, Literal, TypeAlias
from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from adapters.ros.profiles import profile_named

Distribution: TypeAlias = Literal["foxy", "humble", "jazzy", "kilted"]
RosName: TypeAlias = Annotated[str, Field(pattern=r"^/?[A-Za-z_]\w*(/[A-Za-z_]\w*)*$")]
Frame: TypeAlias = Annotated[str, Field(pattern=r"^[^/\s]\S*$")]


def bridge_url(typed: str) -> str:
    """People type the robot's bare name."""
    typed = typed.strip()
    if not typed or "://" in typed:
        return typed
    return f"ws://{typed}" if ":" in typed else f"ws://{typed}:9090"


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Topics(_Section):
    """Topics, actions and nodes. A name without a leading slash lies in the namespace."""

    map: RosName = "map"
    scan: RosName = "scan"
    odom: RosName = "odom"
    tf: RosName = "tf"
    tf_static: RosName = "tf_static"
    amcl_pose: RosName = "amcl_pose"
    initial_pose: RosName = "initialpose"
    battery: RosName = "battery_state"
    dock_status: RosName | None = None
    camera: RosName | None = None  # an Image or a CompressedImage, only ever shown
    cmd_vel: RosName = "cmd_vel"
    speed_limit: RosName = "speed_limit"
    goal_pose: RosName = "goal_pose"
    follow_path: RosName = "follow_path"
    navigate_to_pose: RosName = "navigate_to_pose"
    spin: RosName = "spin"
    backup: RosName = "backup"
    drive_on_heading: RosName = "drive_on_heading"
    controller_server: RosName = "controller_server"
    behavior_server: RosName = "behavior_server"
    velocity_smoother: RosName = "velocity_smoother"
    local_costmap: RosName = "local_costmap/local_costmap"


class Frames(_Section):
    map: Frame = "map"
    base: Frame = "base_link"


class RosSettings(_Section):
    """What a site leaves out is asked of the robot. The defaults stand where it does not say."""

    url: str
    profile: str = "generic"
    distribution: Distribution | None = None  # None: ask the robot
    namespace: Annotated[str, Field(pattern=r"^/?([A-Za-z_]\w*/?)*$")] = ""
    topics: Topics = Topics()
    frames: Frames = Frames()
    battery: Literal["battery_state", "volts", "percent", "none"] = "battery_state"
    battery_full: Annotated[float, Field(ge=1, le=100)] | None = None  # a full `percentage`
    battery_interval: Annotated[float, Field(ge=0, le=60)] = 0.0  # of a battery that reports rarely
    sim_time: bool = False  # the robot's clock is a simulator's, and may run at any pace
    stamped_cmd_vel: bool | None = None  # None: ask the robot
    controller: str = "FollowPath"
    goal_checker: str = ""
    progress_checker: str = ""

    @model_validator(mode="before")
    @classmethod
    def _fill_from_profile(cls, given: Any) -> Any:
        try:
            defaults = profile_named(given["profile"]).ros
        except (LookupError, TypeError, ValueError):  # none is named, or its own check says why not
            return given
        merged = defaults | given
        for key, default in defaults.items():
            if isinstance(default, dict) and isinstance(merged[key], dict):
                merged[key] = default | merged[key]
        return merged

    @field_validator("profile")
    @classmethod
    def _known_profile(cls, profile: str) -> str:
        profile_named(profile)
        return profile

    @field_validator("url")
    @classmethod
    def check_url(cls, url: str) -> str:
        try:
            parts = urlsplit(url)
            usable = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable:
            raise ValueError("write the bridge's address like ws://ROBOT:9090")
        if "@" in parts.netloc:
            raise ValueError("rosbridge takes no user name or password; use an SSH tunnel")
        return url

    def limit_defaults(self) -> dict[str, float]:
        """The profile's values for the keys of `base`."""
        return dict(profile_named(self.profile).limits)

    def hears_as(self, other: "RosSettings") -> bool:
        """Whether both name the same sensors, on the same clock."""
        keys = {"namespace", "topics", "battery", "sim_time"}
        return self.model_dump(include=keys) == other.model_dump(include=keys)

    def resolve(self, name: str) -> str:
        """The full name of a topic, action or node."""
        if name.startswith("/"):
            return name
        return "/" + "/".join(filter(None, [self.namespace.strip("/"), name]))
