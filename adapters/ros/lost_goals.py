"""Goals that were stopped, but whose end Sayso cannot hear. A tunnel may yet deliver one."""

from contextlib import suppress
from functools import partial

from adapters.ros import incoming
from adapters.ros.connection import Connection, Goal
from adapters.ros.errors import MessageError
from adapters.ros.incoming import parse

_ON_ITS_WAY_S = 120.0  # the longest that TCP waits before it tries again
_AT_THE_BRIDGE_S = 5.0
_CLOCKS_APART_S = 0.3


class LostGoals:
    """Follows their actions' statuses, which are too bulky to follow at other times."""

    def __init__(self) -> None:
        self.running = False  # one of them has turned up
        self._goals: dict[str, Goal] = {}  # the last on each action
        self._followed: dict[str, Connection] = {}
        self._following_since = 0.0

    def __bool__(self) -> bool:
        return bool(self._goals)

    @property
    def actions(self) -> list[str]:
        return list(self._goals)

    def add(self, goal: Goal) -> None:
        self._goals[goal.action] = goal

    def forget(self) -> None:
        self._goals, self.running = {}, False

    def follow(self, connection: Connection, now: float) -> None:
        """Call it often, for as long as there is a link."""
        for action, goal in list(self._goals.items()):
            if self._followed.get(action) is not connection:
                self._followed[action], self._following_since = connection, now
                kind = "action_msgs/msg/GoalStatusArray"
                connection.subscribe(f"{action}/_action/status", kind, partial(self._read, action))
            if now - self._following_since > (
                _AT_THE_BRIDGE_S if goal.delivered else _ON_ITS_WAY_S
            ):
                del self._goals[action]
        for action in self._followed.keys() - self._goals.keys():
            self._followed.pop(action).unsubscribe(f"{action}/_action/status")
            self.running = False

    def _read(self, action: str, message: object) -> None:
        with suppress(MessageError):
            listed, goal = (
                parse(incoming.GoalStatuses, message).status_list,
                self._goals.get(action),
            )
            if goal is None:
                return
            self.running = any(each.status <= incoming.EXECUTING for each in listed)
            since = goal.robot_time - _CLOCKS_APART_S
            arrived = any(each.goal_info.stamp.seconds >= since for each in listed)
            if arrived and not self.running:
                del self._goals[action]
