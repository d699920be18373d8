"""Each kind of leg, in the terms that stock Nav2 offers."""

import math
from contextlib import suppress
from dataclasses import astuple

import numpy as np

from adapters.ros import outgoing
from adapters.ros.connection import Goal
from adapters.ros.errors import GaveUpError, LinkError
from adapters.ros.hops import RENEW_HOP_M, aim_for, hop_end
from adapters.ros.nav2 import Nav2
from adapters.ros.stretches import STRETCH_M, stretch_end, stretch_poses
from core.gate.grant import turn_rate_at
from core.geometry import Floats, Pose, wrap_angle
from core.site import Floor

ARRIVAL_TOLERANCE_M = 0.25
_RENEW_SHARE = 0.25  # of a stretch
_DWB_BEND_RAD = 0.8  # it makes straight for a stretch's end, and stalls if that is round a corner
_CLOSE_ENOUGH_M = 0.04
_CLOSE_ENOUGH_RAD = 0.04
_SHORT_OF_TOLERANCE_M = 0.1
_DITHER_S = 2.0
_TURN_STEP_RAD = 2.0  # well under half a turn, since a controller turns the shorter way
_MOST_BEYOND_RAD = 0.3
_STOCK_SPIN_RATE = 1.0
_SPIN_ACCELERATION = 3.2
_SPIN_COASTS_S = 0.17  # it looks ten times a second, and brakes only once it is past its target
_LEAST_SPIN_RAD = 0.001
_FINE_TURN_RAD, _FINE_TURN_RATE = 0.3, 0.25
_TURN_ATTEMPTS = 4
_LASER_SETTLES_S = 0.15


async def drive_leg(nav2: Nav2, floor: Floor) -> None:
    """Returns when the robot rests at the leg's end, by Nav2's account. Raises LinkError."""
    match nav2.order.leg.kind:
        case "forward":
            await _follow(nav2, floor)
            await _close_the_gap(nav2, floor)
        case "reverse":
            await _back_up(nav2, floor)
        case "turn":
            await _turn(nav2, floor)


async def _follow(nav2: Nav2, floor: Floor) -> None:
    order, leg, hops = nav2.order, nav2.order.leg, nav2.robot.hops
    last, most_bend = len(leg.poses) - 1, _DWB_BEND_RAD if nav2.robot.runs_dwb else math.inf
    goal: Goal | None = None
    start = end = reached = order.index
    reached_at = nav2.clock()
    while True:
        if order.index > reached or goal is None:
            reached, reached_at = order.index, nav2.clock()
        left_m = leg.distances[last] - leg.distances[order.index]
        if goal and goal.status is not None:
            await nav2.finish(goal)
            # A navigator can credit a new goal with arriving at the one before, and a path's end
            # moves when AMCL corrects itself.
            left_m = leg.distances[last] - leg.distances[order.index]
            near_m = ARRIVAL_TOLERANCE_M if hops else _last_step_m(nav2) - _CLOSE_ENOUGH_M
            if end == last and (left_m <= near_m or order.index == start):
                return
            if order.index == start:
                raise LinkError("Nav2 reports arrival, but the robot has not moved")
            goal = None
        elif not hops and left_m < _last_step_m(nav2) and nav2.clock() - reached_at > _DITHER_S:
            # Pure pursuit can think itself there when the goal checker does not, and sway on.
            here = astuple(nav2.telemetry.state().pose)
            await nav2.finish(await _send_path(nav2, np.array([here, here])))
            return
        gone_m = leg.distances[order.index] - leg.distances[start]
        renew_m = (
            RENEW_HOP_M if hops else _RENEW_SHARE * (leg.distances[end] - leg.distances[start])
        )
        if renew := goal is None or (goal.accepted and end < last and gone_m >= renew_m):
            start = order.index
            end = hop_end(leg, start) if hops else stretch_end(leg, start, most_bend)
        # The slowest of all that the robot holds, since it may drive all that with no link.
        slowest = float(order.speeds[min(order.index, end) : end + 1].min())
        await nav2.limit(slowest, _stepped(turn_rate_at(slowest, floor.limits)))
        if renew and hops and end == last:
            goal = await nav2.hop(aim_for(leg.end, nav2.robot.goal_tolerance_m, floor))
        elif renew:
            goal = await _send_path(nav2, stretch_poses(leg, start, end, slowest))
        await nav2.pause()


def _last_step_m(nav2: Nav2) -> float:
    return max(nav2.robot.goal_tolerance_m, ARRIVAL_TOLERANCE_M) + _SHORT_OF_TOLERANCE_M


def _stepped(turn_rate: float) -> float:
    """Down to a tenth, since each change is a call to the robot."""
    return math.floor(10 * turn_rate + 1e-9) / 10 or turn_rate


async def _send_path(nav2: Nav2, poses: Floats) -> Goal:
    settings = nav2.settings
    if nav2.robot.hops:
        return await nav2.hop(Pose(*poses[-1].tolist()))
    shift = nav2.telemetry.localiser_from_map()
    poses = np.column_stack([shift.to_parent(poses[:, :2]), poses[:, 2] + shift.yaw])
    plugins = settings.controller, settings.goal_checker, settings.progress_checker
    path = outgoing.follow_path(poses, settings.frames.map, *plugins)
    return await nav2.act(settings.topics.follow_path, "FollowPath", path)


async def _close_the_gap(nav2: Nav2, floor: Floor) -> None:
    """Nav2 stops as soon as it is within its tolerance, a quarter of a metre short."""
    gap = nav2.telemetry.state().pose.inverse().compose(nav2.order.leg.end).x
    most = _last_step_m(nav2)
    if "drive_on_heading" in (nav2.robot.behaviours or ()) and _CLOSE_ENOUGH_M < gap < most:
        # It may refuse to go nearer to a wall. Whether that is near enough is measured afterwards.
        with suppress(GaveUpError):
            action = nav2.settings.topics.drive_on_heading
            await _straight(nav2, floor, action, "DriveOnHeading", gap)
        await nav2.come_to_rest()


async def _back_up(nav2: Nav2, floor: Floor) -> None:
    total = -nav2.telemetry.state().pose.inverse().compose(nav2.order.leg.end).x
    steps = math.ceil(total / STRETCH_M) if total > 0 else 0
    for _ in range(steps):
        await _straight(nav2, floor, nav2.settings.topics.backup, "BackUp", total / steps)


async def _straight(nav2: Nav2, floor: Floor, action: str, kind: str, distance: float) -> None:
    """These take their speed with the goal and never change it, so it is the limited one."""
    speed = min(floor.limits.limit_speed, float(nav2.order.speeds[nav2.order.index :].min()))
    await nav2.limit(speed, _stepped(turn_rate_at(speed, floor.limits)))  # ends a Stop's crawl
    # They begin to brake only once the distance is covered.
    distance = max(distance - speed**2 / (2 * floor.limits.braking), distance / 2)
    await nav2.finish(await nav2.act(action, kind, outgoing.straight(distance, speed)))


async def _turn(nav2: Nav2, floor: Floor) -> None:
    """Nav2 turns too far, so it is asked for less, and then for what is measured to be left."""
    order, robot = nav2.order, nav2.robot
    here, end = order.leg.poses[[order.index, -1], 2].tolist()
    angle = end - here + wrap_angle(here - nav2.telemetry.state().pose.yaw)
    granted = float(order.speeds.min())
    has_spin = not robot.hops and (robot.behaviours is None or "spin" in robot.behaviours)
    for attempt in range(_TURN_ATTEMPTS):
        if abs(angle) < _CLOSE_ENOUGH_RAD:
            return
        rate = turn_rate_at(granted, floor.limits)
        peak = min(robot.spin_rate or _STOCK_SPIN_RATE, math.sqrt(_SPIN_ACCELERATION * abs(angle)))
        if has_spin and robot.names.smooths_behaviours:
            cap = min(rate, _FINE_TURN_RATE) if abs(angle) < _FINE_TURN_RAD else rate
            peak = min(peak, cap) if await nav2.limit(granted, cap) else peak
        if has_spin and peak <= rate:
            asked = math.copysign(max(abs(angle) - _SPIN_COASTS_S * peak, _LEAST_SPIN_RAD), angle)
            spin = outgoing.spin(asked, peak)
            await nav2.finish(await nav2.act(nav2.settings.topics.spin, "Spin", spin))
        elif attempt == 0:
            await _turn_by_controller(nav2, angle, granted, rate)
        else:
            return
        await nav2.pause(_LASER_SETTLES_S)
        angle = wrap_angle(end - nav2.telemetry.state().pose.yaw)


async def _turn_by_controller(nav2: Nav2, angle: float, granted: float, rate: float) -> None:
    """Where nothing can slow Spin down to the grant."""
    robot, pose = nav2.robot, nav2.telemetry.state().pose
    await nav2.limit(min(granted, robot.speed_for_turn_rate(rate)), rate)
    beyond = max(min(robot.goal_tolerance_rad, _MOST_BEYOND_RAD) - _CLOSE_ENOUGH_RAD, 0.0)
    steps = math.ceil(abs(angle) / _TURN_STEP_RAD)
    for step in range(1, steps + 1):
        yaw = pose.yaw + angle * step / steps + math.copysign(beyond, angle)
        path = np.array([[pose.x, pose.y, pose.yaw], [pose.x, pose.y, yaw]])
        await nav2.finish(await _send_path(nav2, path))
