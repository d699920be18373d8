"""Finds what this robot calls things, wherever the site does not say.

Nav2's own parameters count first, then the usual name, then the only topic of the right type.
"""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import ValidationError

from adapters.ros.incoming import Json, Message
from adapters.ros.introspection import Introspection
from adapters.ros.settings import RosSettings

_SENSORS = {
    "scan": "sensor_msgs/msg/LaserScan",
    "odom": "nav_msgs/msg/Odometry",
    "map": "nav_msgs/msg/OccupancyGrid",
    "tf": "tf2_msgs/msg/TFMessage",
    "tf_static": "tf2_msgs/msg/TFMessage",
    "battery": "sensor_msgs/msg/BatteryState",
    "dock_status": "irobot_create_msgs/msg/DockStatus",
}
_TOLD_BY_NAME = ("map", "tf", "tf_static")  # costmaps and masks have a map's type
_CONTROLLER = "/controller_server/get_state"
_MOST_ASKED_ABOUT = 12


class _Topics(Message):
    topics: list[str]
    types: list[str]


@dataclass(frozen=True)
class Names:
    settings: RosSettings  # the site's, with what was found
    # By key of `base.ros`: what there is to choose from, where nothing tells which is meant.
    choices: dict[str, list[str]] = field(default_factory=dict)
    smoother_input: str | None = None
    smooths_behaviours: bool = False  # before Jazzy, Spin goes straight to the wheels
    filter_topics: tuple[str, ...] = ()


class _Graph:
    def __init__(self, introspection: Introspection, listed: _Topics | None) -> None:
        self._introspection = introspection
        self._types = dict(zip(listed.topics, listed.types, strict=False)) if listed else {}

    async def nodes(self, role: str, *kinds: str, ending: str = "") -> dict[str, list[str]]:
        """By topic. One is listed as soon as anybody listens for it, so each is asked about."""
        topics = [t for t, kind in self._types.items() if kind in kinds and t.endswith(ending)]
        topics = topics[:_MOST_ASKED_ABOUT]
        found = await asyncio.gather(*(self._introspection.rosapi(role, topic=t) for t in topics))
        return {topic: nodes for topic, nodes in zip(topics, found, strict=True) if nodes}


async def discover_names(introspection: Introspection, given: RosSettings) -> Names:
    listed, services = await asyncio.gather(
        introspection.ask("/rosapi/topics", _Topics), introspection.rosapi("services")
    )
    graph, choices = _Graph(introspection, listed), {}
    spaces = [s.removesuffix(_CONTROLLER) for s in services or () if s.endswith(_CONTROLLER)]
    settings = given
    if not given.namespace and spaces and "" not in spaces:
        if len(spaces) == 1:
            settings = _filled(settings, {"namespace": spaces[0]})
        else:
            choices["namespace"] = spaces

    settings, preferred = await _as_nav2_is_set_up(introspection, settings)
    for key, kind in _SENSORS.items():
        if key in settings.topics.model_fields_set or (
            key == "battery" and settings.battery != "battery_state"
        ):
            continue
        ending = f"/{key}" if key in _TOLD_BY_NAME else ""
        found = list(await graph.nodes("publishers", kind, ending=ending))
        if key == "battery" and not found and "battery" not in given.model_fields_set:
            found = list(await graph.nodes("publishers", "std_msgs/msg/Float32", ending="voltage"))
            settings = _filled(settings, {"battery": "volts"} if found else {})
        usual = settings.resolve(getattr(settings.topics, key) or key)
        likely = [name for name in (preferred.get(key), usual, f"/{key}") if name in found]
        found = likely[:1] or [name for name in found if name.startswith(settings.resolve(""))]
        if len(found) > 1:
            choices[f"topics.{key}"] = found
        elif found and (found != [usual] or key == "dock_status"):
            settings = _filled(settings, {"topics": {key: found[0]}})

    settings, smoother_input, smooths_behaviours = await _velocity_chain(graph, settings)
    filters = await graph.nodes("publishers", "nav2_msgs/msg/CostmapFilterInfo")
    own_filters = tuple(name for name in filters if name.startswith(settings.resolve("")))
    return Names(settings, choices, smoother_input, smooths_behaviours, own_filters)


async def _as_nav2_is_set_up(
    introspection: Introspection, settings: RosSettings
) -> tuple[RosSettings, dict[str, str]]:
    """Also the topics that Nav2 itself listens to."""
    resolve = settings.resolve
    controller, amcl = resolve(settings.topics.controller_server), resolve("amcl")
    controllers, goal_checkers, progress_checkers = await asyncio.gather(
        introspection.names(controller, "controller_plugins"),
        introspection.names(controller, "goal_checker_plugins"),
        introspection.names(controller, "progress_checker_plugins"),
    )
    odom, scan, speed_limit, map_frame, base_frame = await asyncio.gather(
        introspection.text(controller, "odom_topic"),
        introspection.text(amcl, "scan_topic"),
        introspection.text(controller, "speed_limit_topic"),
        introspection.text(amcl, "global_frame_id"),
        introspection.text(resolve(settings.topics.local_costmap), "robot_base_frame"),
    )
    map_frame = map_frame or await introspection.text(
        resolve("global_costmap/global_costmap"), "global_frame"
    )
    found: list[Json] = [
        {"controller": _plugin(controllers, "FollowPath")},
        {"goal_checker": _plugin(goal_checkers, "general_goal_checker")},
        # Before Jazzy a goal has no such field, and there is only ever one.
        {
            "progress_checker": _plugin(progress_checkers, "")
            if (progress_checkers or [])[1:]
            else ""
        },
        {"sim_time": await introspection.parameter(controller, "use_sim_time") is True},
        {"topics": {"speed_limit": speed_limit}},
        {"frames": {"map": map_frame.lstrip("/")}},
        {"frames": {"base": base_frame.lstrip("/")}},
    ]
    for values in found:
        settings = _filled(settings, values)
    return settings, {"odom": resolve(odom), "scan": resolve(scan)}


def _plugin(loaded: list[str] | None, usual: str) -> str:
    return usual if usual in (loaded or ()) else next(iter(loaded or ()), "")


async def _velocity_chain(
    graph: _Graph, settings: RosSettings
) -> tuple[RosSettings, str | None, bool]:
    """Where Nav2's commands leave it, where they enter its smoother, and whether Spin's do."""
    kinds, topics = ("geometry_msgs/msg/Twist", "geometry_msgs/msg/TwistStamped"), settings.topics
    senders, hearers = await asyncio.gather(
        graph.nodes("publishers", *kinds), graph.nodes("subscribers", *kinds)
    )
    names = topics.controller_server, topics.behavior_server, topics.velocity_smoother
    _, behaviours, smoother = ours = [settings.resolve(name) for name in names]
    nav2 = {*ours, settings.resolve("collision_monitor")}
    leaving = [
        t for t, nodes in hearers.items() if nav2 & {*senders.get(t, ())} and {*nodes} - nav2
    ]
    if len(leaving) == 1 and settings.resolve(topics.cmd_vel) not in hearers:
        settings = _filled(settings, {"topics": {"cmd_vel": leaving[0]}})
    entering = next((topic for topic, nodes in hearers.items() if smoother in nodes), None)
    return settings, entering, behaviours in senders.get(entering or "", ())


def _filled(settings: RosSettings, found: Json) -> RosSettings:
    """One more value, unless the site gives its own, or it is empty, usual or no valid name."""
    given, usual = settings.model_dump(exclude_unset=True), settings.model_dump()
    for key, value in found.items():
        if isinstance(value, dict):
            news = {name: part for name, part in value.items() if part and part != usual[key][name]}
            given |= {key: news | given.get(key, {})} if news else {}
        elif value and value != usual[key]:
            given.setdefault(key, value)
    with suppress(ValidationError):
        return RosSettings.model_validate(given)
    return settings
