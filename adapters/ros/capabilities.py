"""What this robot's ROS offers, found by asking. Nothing here changes anything."""

import asyncio
import math
from dataclasses import dataclass, replace
from typing import Annotated, Self

import shapely
from pydantic import Field, TypeAdapter, ValidationError

from adapters.ros.connection import Connection
from adapters.ros.discovery import Names, discover_names
from adapters.ros.incoming import Message
from adapters.ros.introspection import Introspection, Parameters
from adapters.ros.settings import RosSettings
from core.limits import Polygon

_ACTIVE = 3  # of a lifecycle node
# What DWB, MPPI and regulated pure pursuit call their top speeds.
_SPEEDS = ("max_vel_x", "max_speed_xy", "vx_max", "desired_linear_vel")
_TURN_RATES = ("max_vel_theta", "wz_max")
_STOCK_GOAL_CHECKERS = ("goal_checker", "general_goal_checker")
_CIRCLE_CORNERS = 16  # as Nav2 draws a round robot
_LARGEST_M = 5.0
_Offset = Annotated[float, Field(ge=-_LARGEST_M, le=_LARGEST_M)]
_CORNERS = TypeAdapter(Annotated[tuple[tuple[_Offset, _Offset], ...], Field(min_length=3)])


@dataclass(frozen=True)
class Capabilities:
    """None stands for a question that the robot did not answer."""

    names: Names
    distribution: str | None
    controller_active: bool | None
    speeds: dict[str, float]  # the controller's top speeds, by parameter
    turn_rates: dict[str, float]
    hears_speed_limit: bool | None
    stamped_cmd_vel: bool
    behaviours: tuple[str, ...] | None
    spin_rate: float | None
    goal_tolerance_m: float  # Nav2 stops this far short; zero if it does not say
    goal_tolerance_rad: float
    footprint: Polygon
    smoother: dict[str, list[float]]  # its `max_velocity` and `min_velocity`, or empty
    braking: float | None  # the most that the smoother allows

    @property
    def settings(self) -> RosSettings:
        return self.names.settings

    @property
    def hops(self) -> bool:
        """Whether its bridge has no actions, so that goals go one by one on a topic."""
        return self.distribution in ("foxy", "galactic")

    @property
    def runs_dwb(self) -> bool:
        return any(name.endswith(".max_speed_xy") for name in self.speeds)

    @property
    def can_limit_speed(self) -> bool:
        return bool(self.speeds) if self.hops else self.hears_speed_limit is not False

    @property
    def top_speed(self) -> float:
        return min([*self.speeds.values(), self._smoothed(0)])

    @property
    def top_turn_rate(self) -> float:
        return self._smoothed(2)

    def speed_for_turn_rate(self, turn_rate: float) -> float:
        """A speed limit slows the controller's turns in proportion. Infinite if unknown."""
        if not (self.speeds and self.turn_rates):
            return math.inf
        return min(self.speeds.values()) * turn_rate / max(self.turn_rates.values())

    @property
    def adjustable(self) -> Parameters:
        """The parameters that Sayso lowers to hold it to a grant, at the robot's own values."""
        return {**self.speeds, **self.turn_rates} if self.hops else {**self.smoother}

    def with_own(self, values: Parameters) -> Self:
        """For when `adjustable` was read under a limit of Sayso's."""
        if self.hops:
            own = {name: value for name, value in values.items() if isinstance(value, float)}
            speeds, rates = ({n: own[n] for n in tops} for tops in (self.speeds, self.turn_rates))
            return replace(self, speeds=speeds, turn_rates=rates)
        return replace(self, smoother={n: v for n, v in values.items() if isinstance(v, list)})

    def _smoothed(self, axis: int) -> float:
        top = self.smoother["max_velocity"][axis] if self.smoother else 0.0
        return top if top > 0 else math.inf


class _Version(Message):
    distro: str


class _TopicType(Message):
    type: str


class _State(Message):
    id: int


class _Lifecycle(Message):
    current_state: _State


async def ask_capabilities(connection: Connection, given: RosSettings) -> Capabilities:
    ask = Introspection(connection)
    names = await discover_names(ask, given)
    settings = names.settings
    topics, resolve = settings.topics, settings.resolve
    controller, behaviours = resolve(topics.controller_server), resolve(topics.behavior_server)
    checkers = [settings.goal_checker] if settings.goal_checker else _STOCK_GOAL_CHECKERS
    version, lifecycle, listeners, cmd_vel, plugins, footprint = await asyncio.gather(
        ask.ask("/rosapi/get_ros_version", _Version),
        ask.ask(f"{controller}/get_state", _Lifecycle),
        ask.rosapi("subscribers", topic=resolve(topics.speed_limit)),
        ask.ask("/rosapi/topic_type", _TopicType, topic=resolve(topics.cmd_vel)),
        ask.names(behaviours, "behavior_plugins"),
        _footprint(ask, resolve(topics.local_costmap)),
    )
    speeds, turn_rates, xy, yaw, spin = await asyncio.gather(
        ask.numbers(controller, [f"{settings.controller}.{name}" for name in _SPEEDS]),
        ask.numbers(controller, [f"{settings.controller}.{name}" for name in _TURN_RATES]),
        ask.numbers(controller, [f"{name}.xy_goal_tolerance" for name in checkers]),
        ask.numbers(controller, [f"{name}.yaw_goal_tolerance" for name in checkers]),
        ask.numbers(behaviours, ["max_rotational_vel"]),
    )
    smoother = resolve(topics.velocity_smoother)
    most, least, slowing = await asyncio.gather(
        *(ask.velocity(smoother, name) for name in ("max_velocity", "min_velocity", "max_decel"))
    )
    heard = await ask.text(controller, "speed_limit_topic")
    if heard and resolve(heard) == resolve(topics.speed_limit):
        listeners = [controller]  # rosapi is slow to learn of a new node
    told = version.distro if version and version.distro.isalpha() else None
    distribution = settings.distribution or told
    stamped = settings.stamped_cmd_vel
    if stamped is None:
        known = cmd_vel.type if cmd_vel else ""
        stamped = known.endswith("TwistStamped") if known else distribution == "kilted"
    return Capabilities(
        names=names,
        distribution=distribution,
        controller_active=lifecycle.current_state.id == _ACTIVE if lifecycle else None,
        speeds=speeds,
        turn_rates=turn_rates,
        hears_speed_limit=None if listeners is None else controller in listeners,
        stamped_cmd_vel=stamped,
        behaviours=None if plugins is None else tuple(plugins),
        spin_rate=spin.get("max_rotational_vel"),
        goal_tolerance_m=min(xy.values(), default=0.0),
        goal_tolerance_rad=min(yaw.values(), default=0.0),
        footprint=footprint,
        smoother={"max_velocity": most, "min_velocity": least} if most and least else {},
        braking=-slowing[0] if slowing and slowing[0] < 0 else None,
    )


async def _footprint(ask: Introspection, costmap: str) -> Polygon:
    """As in Nav2, a polygon counts before a radius."""
    try:
        corners: Polygon = _CORNERS.validate_json(await ask.text(costmap, "footprint"))
        if shapely.MultiPoint(corners).convex_hull.area:
            return corners
    except ValidationError:
        pass
    radius = (await ask.numbers(costmap, ["robot_radius"])).get("robot_radius", math.inf)
    if not 0.01 <= radius <= _LARGEST_M:
        return ()
    angles = (math.tau * corner / _CIRCLE_CORNERS for corner in range(_CIRCLE_CORNERS))
    return tuple((round(radius * math.cos(a), 4), round(radius * math.sin(a), 4)) for a in angles)
