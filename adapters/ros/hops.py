"""Foxy's bridge has no actions, so a leg is driven in hops: near goals, sent on a topic."""

from collections.abc import Iterable, Mapping

import numpy as np
import shapely

from adapters.ros import incoming, outgoing
from adapters.ros.connection import Connection, Goal
from adapters.ros.settings import RosSettings
from adapters.ros.stretches import SHORTEST_M, STILL_SHORT_M, index_after
from core.base.footprint import outlines
from core.base.route import Leg
from core.geometry import Pose
from core.site import Floor

RENEW_HOP_M = 0.2
_HOP_M = (SHORTEST_M, 1.2)
_HOP_SAG_M = 0.08
_MOST_BEYOND_M = 0.25


class HopSender:
    """A goal sent on a topic has no id: it is the next new one in Nav2's list."""

    def __init__(self) -> None:
        self._last: Goal | None = None
        self._earlier: set[str] = set()

    def send(
        self,
        pose: Pose,
        lane: Connection,
        settings: RosSettings,
        robot_time: float,
        listed: Iterable[str],
    ) -> Goal:
        """`listed` are the ids of the goals that Nav2 has had so far."""
        topics, resolve = settings.topics, settings.resolve
        self._last = goal = Goal(resolve(topics.navigate_to_pose), lane, robot_time)
        self._earlier = set(listed)
        lane.publish(resolve(topics.goal_pose), outgoing.pose_stamped(pose, settings.frames.map))
        lane.note_delivery(goal)
        return goal

    def follow(self, statuses: Mapping[str, int]) -> None:
        """Takes the last hop's status from Nav2's list."""
        for goal_id, status in statuses.items():
            if self._last and goal_id not in self._earlier:
                self._last.accepted = True
                if status >= incoming.SUCCEEDED:
                    self._last.status = status


def hop_end(leg: Leg, index: int) -> int:
    """Nav2 plans its own way to a hop, so on a bend it is short, to leave no corner to cut."""
    nearest, end = (index_after(leg, index, distance) for distance in _HOP_M)
    while end > nearest:
        way = leg.poses[index : end + 1, :2]
        chord = shapely.LineString(way[[0, -1]])
        if shapely.distance(shapely.points(way), chord).max() <= _HOP_SAG_M:
            break
        end -= 1
    return end


def aim_for(end: Pose, tolerance_m: float, floor: Floor) -> Pose:
    """A goal that makes Nav2 stop at `end` and not its tolerance short of it, where there is room.

    The point is only aimed at. Even so it is kept out of walls and forbidden zones.
    """
    forbidden = [zone.area for zone in floor.zones if zone.forbidden]
    aim = end
    for beyond in np.linspace(0, min(tolerance_m, _MOST_BEYOND_M) - STILL_SHORT_M, 8)[1:].tolist():
        pose = end.compose(Pose(max(beyond, 0.0), 0.0))
        front = pose.to_parent(np.array([[0.0, 0.0], [floor.limits.width / 2, 0.0]]))
        body = outlines(np.array([[pose.x, pose.y, pose.yaw]]), floor.limits)[0]
        if not floor.grid.is_free(front).all() or any(map(body.intersects, forbidden)):
            break
        aim = pose
    return aim
