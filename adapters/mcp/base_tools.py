"""The base's tool, and its part of the status and the scene."""

import math
from dataclasses import replace
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from adapters.mcp.results import BaseStatus, MoveProposalResult, Surroundings, proposal_fields
from adapters.mcp.toolbox import Arguments, Call, Toolbox
from adapters.mcp.workplace import Workplace
from core.base.footprint import body_distance
from core.base.walls import walls_of
from core.dispatch.navigator import Navigator
from core.dispatch.plan import Plan
from core.errors import InputError
from core.geometry import Floats
from core.navigation.avoiding import zones_named
from core.navigation.requests import Destination, Job, Move, Request, Straight, Turn, Visit
from core.navigation.routines import find_routine, job_of, simplest
from core.site import Floor, Site, Stop

_NEAREST_PLACES = 5

Name = Annotated[str, Field(min_length=1, max_length=200)]
Coordinate = Annotated[float, Field(ge=-1e7, le=1e7, strict=True)]


class LimitArguments(Arguments):
    slow: bool = False
    speed: float | None = Field(
        None, ge=0.02, le=100, strict=True, description="Metres a second, at most."
    )
    avoid: list[Name] = Field(
        [], max_length=20, description="Zones to keep out of, and places to keep away from."
    )

    def limiting(self, request: Request, floor: Floor) -> Request:
        return replace(
            request,
            slow=request.slow or self.slow,
            speed=self.speed or request.speed,
            avoid=(*request.avoid, *zones_named(self.avoid, floor)),
        )


class MoveArguments(LimitArguments):
    place: Name | None = Field(None, description="A place's name or alias, from list_places.")
    x: Coordinate | None = Field(None, description="Metres on the map, with y.")
    y: Coordinate | None = None
    forward: float | None = Field(
        None, ge=-100, le=100, strict=True, description="Metres straight ahead; negative reverses."
    )
    turn: float | None = Field(
        None, ge=-13, le=13, strict=True, description="Radians on the spot; positive is left."
    )
    back: bool = Field(False, description="Return to where the last trip began.")
    resume: bool = Field(False, description="The rest of a trip that was cut short.")
    routine: Name | None = Field(None, description="A remembered trip, from list_places.")
    via: list[Name] = Field([], max_length=20, description="Places to visit first, in order.")
    yaw: Coordinate | None = Field(None, description="Radians on the map to end up facing.")
    continues: bool = Field(False, description="The last trip and this one are remembered as one.")

    @model_validator(mode="after")
    def _one_move(self) -> Self:
        if (self.x is None) != (self.y is None):
            raise ValueError("x and y go together")
        relative = [self.forward is not None, self.turn is not None, self.resume]
        if (
            sum([*relative, self.x is not None, self.back, bool(self.place), bool(self.routine)])
            != 1
        ):
            raise ValueError("give one of place, x and y, forward, turn, back, resume or routine")
        if any(relative) and (self.via or self.yaw is not None):
            raise ValueError("via and yaw do not go with forward, turn or resume")
        return self


def add_base_tools(toolbox: Toolbox, workplace: Workplace, navigator: Navigator) -> None:
    @toolbox.add("proposes")
    def propose_move(call: Call, arguments: MoveArguments) -> MoveProposalResult:
        """Plan a trip for the mobile base and get the safety gate's verdict. Moves nothing.

        Give exactly one of: place; x and y; forward; turn; back; resume; routine. Put every stop
        of a trip into one proposal: the earlier ones in via, the last in place. Routes go round
        forbidden zones by themselves. A STOP is final: tell the person its reasons.
        """
        requests: list[Request] = []

        def plan() -> Plan:
            requests.append(_request(arguments, workplace.site, navigator))
            return navigator.plan(requests[0])

        offer = workplace.dispatcher.propose(plan, call.caller)
        job = any(isinstance(request.move, Job) for request in requests)
        return MoveProposalResult(**proposal_fields(offer), job=job)


def _request(arguments: MoveArguments, site: Site, navigator: Navigator) -> Request:
    request = (
        navigator.unfinished() if arguments.resume else Request(_move(arguments, site, navigator))
    )
    if request is None:
        raise InputError("There is no unfinished trip to carry on with.")
    return replace(arguments.limiting(request, navigator.floor), continues=arguments.continues)


def _move(arguments: MoveArguments, site: Site, navigator: Navigator) -> Move | Job:
    if arguments.forward is not None:
        return Straight(arguments.forward)
    if arguments.turn is not None:
        return Turn(arguments.turn)

    stops: list[Stop] = [*arguments.via, *filter(None, [arguments.place])]
    if arguments.routine:
        stops += find_routine(site.routines, arguments.routine).stops
    move = simplest(job_of(stops, navigator.floor))
    if isinstance(move, Job):
        if arguments.via or arguments.yaw is not None:
            raise InputError("That routine is a job, and cannot be joined to other stops.")
        return move
    destinations = [*move.destinations]
    if arguments.x is not None and arguments.y is not None:
        destinations.append(Destination.of_point(arguments.x, arguments.y))
    if arguments.back:
        destinations.append(navigator.way_back())
    if arguments.yaw is not None:
        destinations[-1] = replace(destinations[-1], yaw=arguments.yaw)
    return Visit(tuple(destinations))


def base_status(navigator: Navigator) -> BaseStatus:
    state, floor, rest = navigator.state, navigator.floor, navigator.unfinished()
    nearest, distance = next(iter(_nearest_places(navigator).items()), (None, None))
    metered = state.battery_age_s <= floor.limits.max_age and math.isfinite(navigator.battery_mean)
    left = []
    if rest:
        move = rest.move
        stops = move.destinations if isinstance(move, Visit | Job) else ()
        left = list(dict.fromkeys(stop.name for stop in stops)) or ["the last move"]
    job = navigator.job
    return BaseStatus(
        x=_known(state.pose.x),
        y=_known(state.pose.y),
        yaw=_known(state.pose.yaw),
        moving=navigator.moving,
        battery_v=_known(state.battery_v),
        battery_percent=_known(state.battery_percent),
        battery=navigator.charge if metered else "unknown",
        max_speed=floor.limits.max_speed,
        real=navigator.base.real,
        nearest_place=nearest,
        nearest_place_m=distance,
        zones=[zone.name for zone in floor.zones_near(state.pose, 0.0)]
        if _located(navigator)
        else [],
        unfinished=left,
        job=job.summary if job and not job.ending else None,
    )


def surroundings(navigator: Navigator) -> Surroundings:
    state, floor = navigator.state, navigator.floor
    laser = state.laser if state.laser_age_s <= floor.limits.max_age else np.empty((0, 2))

    def nearest(points: Floats) -> float | None:
        distances = body_distance(points[:, 0], points[:, 1], floor.limits)
        return _known(float(distances.min(initial=math.inf)))

    ahead, left = laser.T
    return Surroundings(
        ahead=nearest(laser[ahead >= abs(left)]),
        left=nearest(laser[left > abs(ahead)]),
        right=nearest(laser[-left > abs(ahead)]),
        behind=nearest(laser[-ahead >= abs(left)]),
        unmapped_m=nearest(state.pose.to_local(walls_of(floor.grid).unmapped(state.pose, laser))),
        places=_nearest_places(navigator),
    )


def _located(navigator: Navigator) -> bool:
    return math.isfinite(navigator.state.pose.x + navigator.state.pose.y)


def _nearest_places(navigator: Navigator) -> dict[str, float]:
    pose = navigator.state.pose
    places = navigator.floor.places if _located(navigator) else ()
    ranked = sorted((round(pose.distance_to(p.x, p.y), 2), p.name) for p in places)
    return {name: distance for distance, name in ranked[:_NEAREST_PLACES]}


def _known(value: float) -> float | None:
    return round(value, 3) if math.isfinite(value) else None
