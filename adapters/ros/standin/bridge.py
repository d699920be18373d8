"""One client of rosbridge, treated as each distribution's release of it treats one."""

import asyncio
import json
import logging
import math
from collections import deque
from collections.abc import Coroutine
from contextlib import suppress
from typing import Any

from websockets.asyncio.server import ServerConnection, broadcast
from websockets.exceptions import ConnectionClosed

from adapters.ros.clock import Clock
from adapters.ros.errors import MessageError
from adapters.ros.incoming import UNKNOWN, Json
from adapters.ros.settings import Distribution
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import GoalHandle, Graph, Listener
from adapters.ros.standin.interfaces import fill, shapes

_FRAGMENT_CHARS = 1_000_000
_FRAMES_KEPT = 20_000
_SERVICE_TIMEOUT_S = 5.0
_NO_SERVER_S = 1.0

_log = logging.getLogger(__name__)


class Bridge:
    def __init__(self, graph: Graph, distribution: Distribution, faults: Faults) -> None:
        self.graph = graph
        self.distribution = distribution
        self.faults = faults
        self.shapes = shapes(distribution)
        self.frames: deque[Json] = deque(maxlen=_FRAMES_KEPT)  # as received
        self.complaints: deque[str] = deque(maxlen=_FRAMES_KEPT)  # the real one only logs these
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def threaded(self) -> bool:
        """Before Jazzy, a call or a goal holds up every later frame on its connection."""
        return self.distribution in ("jazzy", "kilted")

    async def serve(self, socket: ServerConnection) -> None:
        client = _Client(self, socket)
        texts: asyncio.Queue[str | bytes] = asyncio.Queue()
        working = asyncio.create_task(client.work(texts))
        try:
            with suppress(ConnectionClosed):
                async for text in socket:
                    texts.put_nowait(text)
            await asyncio.sleep(0)  # what came just before the end is still acted on
        finally:
            working.cancel()
            client.leave()

    async def run(self, job: Coroutine[Any, Any, None]) -> None:
        """A goal goes on when its client has gone."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        if not self.threaded:
            await asyncio.wait([task])


def _absolute(topic: str) -> str:
    return f"/{topic.removeprefix('/')}"


class _Throttle:
    """A subscription's `throttle_rate` and `queue_length`: a full queue loses its oldest."""

    def __init__(self, clock: Clock, send: Listener) -> None:
        self._clock, self._send = clock, send
        self._interval_s, self._sent_at = 0.0, -math.inf
        self._queue: deque[Json] = deque(maxlen=0)

    def set_pace(self, interval_s: float, queue_length: int) -> None:
        self._interval_s, self._queue = interval_s, deque(self._queue, queue_length)

    def __call__(self, message: Json) -> None:
        """The real one has a thread that sends on time. This waits for the next message."""
        self._queue.append(message)
        if (now := self._clock()) - self._sent_at >= self._interval_s:
            self._sent_at = now
            self._send(self._queue.popleft() if self._queue else message)


class _Client:
    def __init__(self, bridge: Bridge, socket: ServerConnection) -> None:
        self._bridge = bridge
        self._graph = bridge.graph
        self._socket = socket
        self._subscribed: dict[str, _Throttle] = {}
        self._advertised: dict[str, str] = {}
        self._goals: dict[str, GoalHandle] = {}
        self._long_messages = 0

    async def work(self, texts: asyncio.Queue[str | bytes]) -> None:
        while True:
            text = await texts.get()
            try:
                frame = json.loads(text)
                self._bridge.frames.append(frame)
                await self._handle(frame)
            except (MessageError, ValueError, KeyError, TypeError, AttributeError) as error:
                self._bridge.complaints.append(repr(error))
                _log.info("Ignored a frame: %r", error)

    def leave(self) -> None:
        for topic in list(self._subscribed):
            self._unsubscribe(topic)

    async def _handle(self, frame: Json) -> None:
        has_actions = self._bridge.distribution != "foxy"
        match frame["op"]:
            case "subscribe":
                self._subscribe(frame["topic"], frame.get("type"))
                pace = frame.get("throttle_rate", 0) / 1000, frame.get("queue_length", 0)
                self._subscribed[frame["topic"]].set_pace(*pace)
            case "unsubscribe":
                self._unsubscribe(frame["topic"])
            case "advertise":
                self._check_type(frame["topic"], frame["type"])
                if frame["type"] not in self._bridge.shapes:
                    raise MessageError(f"Unable to import {frame['type']}")
                self._advertised[frame["topic"]] = frame["type"]
            case "unadvertise":
                del self._advertised[frame["topic"]]
            case "publish":
                kind = self._advertised.get(frame["topic"]) or self._graph.types[frame["topic"]]
                message = fill(self._bridge.shapes[kind], frame["msg"], kind)
                self._graph.publish(frame["topic"], message)
            case "call_service":
                await self._bridge.run(self._call(frame, frame["service"]))
            case "send_action_goal" if has_actions:
                await self._bridge.run(self._pursue(frame, frame["action"]))
            case "cancel_action_goal" if has_actions:
                self._graph.actions[frame["action"]].cancel(self._goals[frame["id"]])
            case op:
                raise MessageError(f"Unknown operation: {op}")

    def _check_type(self, topic: str, kind: str | None) -> None:
        if kind and self._graph.types.get(topic, kind) != kind:
            raise MessageError(f"{topic} is already established with {self._graph.types[topic]}")

    def _subscribe(self, topic: str, kind: str | None) -> None:
        self._check_type(topic, kind)
        if kind is None and _absolute(topic) not in self._graph.types:
            raise MessageError(f"Cannot infer topic type for topic {topic}")
        if topic not in self._subscribed:
            forward = _Throttle(
                self._graph.clock,
                lambda msg: self._send({"op": "publish", "topic": topic, "msg": msg}),
            )
            self._subscribed[topic], name = forward, _absolute(topic)
            self._graph.listeners[name].append(forward)
            if last := self._graph.latched.get(name):
                forward(last)
            # Subscriptions are shared by their spelling, and another client holds the usual one.
            if topic != name and (other := self._graph.only_for_new_subscriptions.get(name)):
                forward(other)

    def _unsubscribe(self, topic: str) -> None:
        if forward := self._subscribed.pop(topic, None):
            self._graph.listeners[_absolute(topic)].remove(forward)

    async def _call(self, frame: Json, name: str) -> None:
        reply = {"op": "service_response", "service": name, "id": frame.get("id")}
        if name in self._bridge.faults.hung_services:
            await asyncio.sleep(_SERVICE_TIMEOUT_S if self._bridge.threaded else float("inf"))
            self._send(reply | {"values": "Timeout exceeded", "result": False})
        elif name.endswith("cancel_goal") and self._bridge.faults.cancels_lost:
            self._send(
                reply | {"values": {"return_code": 0, "goals_canceling": []}, "result": True}
            )
        elif service := self._graph.services.get(name):
            self._send(reply | {"values": service(frame.get("args", {})), "result": True})
        else:
            self._send(reply | {"values": f"Service {name} does not exist", "result": False})

    async def _pursue(self, frame: Json, name: str) -> None:
        about = {"action": name, "id": frame.get("id")}
        failed = {"op": "action_result", **about, "status": UNKNOWN, "result": False}
        server = self._graph.actions.get(name)
        if server is None or server.kind != frame.get("action_type"):
            await asyncio.sleep(_NO_SERVER_S)
            self._send(failed | {"values": "No action server available"})
            return
        goal_type = f"{server.kind.replace('/action/', '/')}_Goal"
        try:
            request = fill(self._bridge.shapes[server.kind], frame.get("args", {}), goal_type)
        except MessageError as error:
            self._bridge.complaints.append(repr(error))
            self._send(failed | {"values": str(error)})
            return
        await asyncio.sleep(self._bridge.faults.accept_delay_s)
        if self._bridge.faults.reject_goals:
            self._send(failed | {"values": "Action goal was rejected"})
            return
        goal = self._goals[str(about["id"])] = server.accept(request)
        if frame.get("feedback"):
            goal.on_feedback = lambda v: self._send({"op": "action_feedback", **about, "values": v})
        await goal.ended.wait()
        self._goals.pop(str(about["id"]), None)
        values: Json = {"result": {}} if server.kind.endswith("FollowPath") else {}
        if self._bridge.threaded:
            values |= {"error_code": goal.error_code, "error_msg": ""}
        # True even when the goal was aborted or cancelled.
        self._send(failed | {"values": values, "status": goal.status, "result": True})

    def _send(self, frame: Json) -> None:
        text = json.dumps(frame, separators=(",", ":"))
        if len(text) <= _FRAGMENT_CHARS or self._bridge.distribution == "foxy":
            broadcast([self._socket], text)
            return
        starts = range(0, len(text), _FRAGMENT_CHARS)
        about = {"op": "fragment", "id": str(self._long_messages), "total": len(starts)}
        self._long_messages += 1
        for number, start in enumerate(starts):
            part = about | {"data": text[start : start + _FRAGMENT_CHARS], "num": number}
            broadcast([self._socket], json.dumps(part))
