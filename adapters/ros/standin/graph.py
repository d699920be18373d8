"""The stand-in's ROS: topics, services and action servers, with no network."""

import asyncio
import base64
import uuid
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

from adapters.ros.clock import Clock
from adapters.ros.incoming import ABORTED, ACCEPTED, CANCELED, CANCELING, EXECUTING, SUCCEEDED, Json

Listener: TypeAlias = Callable[[Json], None]

# Far from the laptop's, as a robot's is when it has no time server.
_EPOCH_S = 1_600_000_000
_GOALS_LISTED = 20


class Graph:
    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.types: dict[str, str] = {}
        self.latched: dict[str, Json | None] = {}
        self.only_for_new_subscriptions: dict[str, Json] = {}  # latched by a second publisher
        self.publishing_nodes: dict[str, list[str]] = defaultdict(list)
        self.listeners: dict[str, list[Listener]] = defaultdict(list)
        self.listening_nodes: dict[str, list[str]] = defaultdict(list)
        self.services: dict[str, Callable[[Json], Json]] = {}
        self.actions: dict[str, ActionServer] = {}

    def stamp(self, ahead_s: float = 0.0) -> Json:
        seconds, nanoseconds = divmod(round((self.clock() + _EPOCH_S + ahead_s) * 1e9), 10**9)
        return {"sec": seconds, "nanosec": nanoseconds}

    def header(self, frame: str, ahead_s: float = 0.0) -> Json:
        return {"stamp": self.stamp(ahead_s), "frame_id": frame}

    def publisher(self, topic: str, kind: str, latched: bool = False) -> Listener:
        self.types[topic] = kind
        self.publishing_nodes[topic].append("/driver")
        if latched:
            self.latched[topic] = None
        return lambda message: self.publish(topic, message)

    def subscribe(self, node: str, topic: str, kind: str, listener: Listener) -> None:
        self.types[topic] = kind
        self.listeners[topic].append(listener)
        self.listening_nodes[topic].append(node)

    def publish(self, topic: str, message: Json) -> None:
        if topic in self.latched:
            self.latched[topic] = message
        for listener in list(self.listeners[topic]):
            listener(message)


@dataclass(eq=False)
class GoalHandle:
    request: Json
    info: Json
    status: int = ACCEPTED
    error_code: int = 0
    on_feedback: Listener = lambda _: None
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class ActionServer:
    """As Nav2's: one goal at a time, and a new one aborts the one before at the next cycle."""

    def __init__(self, graph: Graph, name: str, kind: str) -> None:
        self.kind = f"nav2_msgs/action/{kind}"
        self.current: GoalHandle | None = None
        self._graph = graph
        self._pending: GoalHandle | None = None
        self._listed: deque[GoalHandle] = deque(maxlen=_GOALS_LISTED)
        status_type = "action_msgs/msg/GoalStatusArray"
        self._publish = graph.publisher(f"{name}/_action/status", status_type, latched=True)
        graph.services[f"{name}/_action/cancel_goal"] = lambda _: self.cancel()
        graph.actions[name] = self

    @property
    def busy(self) -> bool:
        return bool(self.current or self._pending)

    def accept(self, request: Json) -> GoalHandle:
        goal_id = {"uuid": base64.b64encode(uuid.uuid4().bytes).decode()}
        goal = GoalHandle(request, {"goal_id": goal_id, "stamp": self._graph.stamp()})
        if self._pending:
            self.end(self._pending, ABORTED)
        self._pending = goal
        self._listed.append(goal)
        self.announce()
        goal.status = EXECUTING
        self.announce()
        return goal

    def cancel(self, only: GoalHandle | None = None) -> Json:
        goals = [g for g in self._listed if g.status == EXECUTING and only in (None, g)]
        for goal in goals:
            goal.status = CANCELING
            self.announce()
        return {"return_code": 0, "goals_canceling": [goal.info for goal in goals]}

    def cycle(self) -> GoalHandle | None:
        """Take up cancels and new goals. Returns the goal to work on."""
        goals = [goal for goal in (self.current, self._pending) if goal]
        if any(goal.status == CANCELING for goal in goals):
            for goal in goals:
                self.end(goal, CANCELED if goal.status == CANCELING else ABORTED)
        elif pending := self._pending:
            if self.current:
                self.end(self.current, ABORTED)
            self.current, self._pending = pending, None
        return self.current

    def succeed(self, goal: GoalHandle) -> None:
        self.end(goal, SUCCEEDED)

    def end(self, goal: GoalHandle, status: int, error_code: int = 0) -> None:
        goal.status, goal.error_code = status, error_code
        self.current = None if self.current is goal else self.current
        self._pending = None if self._pending is goal else self._pending
        self.announce()
        goal.ended.set()

    def announce(self) -> None:
        statuses = [{"goal_info": goal.info, "status": goal.status} for goal in self._listed]
        self._publish({"status_list": statuses})
