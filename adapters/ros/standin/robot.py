"""A stand-in for a ROS 2 robot: rosbridge and Nav2 around the simulated base, on loopback only."""

import asyncio
import socket
import threading
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import replace
from typing import Self

from websockets.asyncio.server import serve

from adapters.ros.errors import LinkError
from adapters.ros.incoming import Json
from adapters.ros.settings import Distribution, RosSettings
from adapters.ros.standin.behaviours import Navigator, stock_behaviours
from adapters.ros.standin.bridge import Bridge
from adapters.ros.standin.controller import Controller
from adapters.ros.standin.faults import Faults
from adapters.ros.standin.graph import Graph
from adapters.ros.standin.hardware import CYCLE_S, Hardware
from adapters.ros.standin.map_server import serve_maps
from adapters.ros.standin.network import LOOPBACK, Network
from adapters.ros.standin.quirks import Quirks
from adapters.ros.standin.smoother import INPUT_TOPIC, Smoother
from adapters.ros.standin.watchdog import Watchdog
from core.geometry import Pose
from core.site import Event, Floor, Simulation

_TRACK_LENGTH = 100_000
_MAX_LAG_S = 0.2
_STOCK = Quirks()


class StandIn:
    """Runs in real time on a thread of its own, from construction until it is closed."""

    def __init__(
        self,
        floor: Floor,
        simulation: Simulation,
        distribution: Distribution = "jazzy",
        *,
        port: int = 0,
        ros: Json | None = None,
        watchdog: bool = False,
        quirks: Quirks = _STOCK,
    ) -> None:
        """`ros` holds a site's `base.ros` keys. Its `url` is replaced by the stand-in's own."""
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise LinkError(f"The stand-in cannot listen on port {port}: {error}.") from None
        url = f"ws://{LOOPBACK}:{self._socket.getsockname()[1]}"
        self.settings = settings = RosSettings.model_validate((ros or {}) | {"url": url})
        floor = replace(floor, grid=quirks.map or floor.grid)
        self.faults = faults = Faults()
        # The truth, as (time.monotonic(), x, y, yaw, speed, turn rate) at every cycle.
        self.track: deque[tuple[float, ...]] = deque(maxlen=_TRACK_LENGTH)
        self.graph = graph = Graph()
        self.bridge = Bridge(graph, distribution, faults)
        stamped = settings.stamped_cmd_vel
        stamped = distribution == "kilted" if stamped is None else stamped
        hardware = Hardware(graph, settings, faults, quirks, floor, simulation, stamped)
        self._hardware, self.body, self.commands = hardware, hardware.body, hardware.commands
        serve_maps(graph, settings, quirks, floor)
        has_smoother = quirks.smoother and distribution != "foxy"
        self.smoother = Smoother(graph, settings, hardware) if has_smoother else None
        command = (self.smoother or hardware).command
        self.controller = Controller(
            graph, settings, distribution, faults, quirks, hardware, command
        )
        self._nodes: list[Callable[[], None]] = [
            Navigator(graph, settings, self.controller, hardware).cycle,
            self.controller.cycle,
            *([self.smoother.cycle] if self.smoother else []),
            hardware.cycle,
        ]
        if distribution == "humble":  # its behaviours send straight to the wheels
            command = hardware.command
        elif self.smoother:
            behaviours = settings.resolve(settings.topics.behavior_server)
            graph.publishing_nodes[settings.resolve(INPUT_TOPIC)].append(behaviours)
        if distribution != "foxy":
            stock = stock_behaviours(graph, settings, faults, hardware, command)
            self._nodes[-1:-1] = [each.cycle for each in stock]
        if watchdog:
            self._nodes.insert(0, Watchdog(graph, settings).cycle)
        self._offer_rosapi(distribution)
        self._events = deque(sorted(simulation.events, key=lambda event: event.at))
        self._first_moved_at: float | None = None
        self._network = Network(faults, simulation.seed)
        self._restarts: asyncio.Queue[float | None] = asyncio.Queue()  # None: close
        started: Future[asyncio.AbstractEventLoop] = Future()
        self._thread = threading.Thread(
            target=lambda: asyncio.run(self._run(started)), name="stand-in", daemon=True
        )
        self._thread.start()
        self._loop = started.result(timeout=30)

    @property
    def true_pose(self) -> Pose:
        return self.body.pose

    @property
    def moving(self) -> bool:
        return bool(self.body.speed or self.body.turn_rate)

    @property
    def has_goal(self) -> bool:
        return any(server.busy for server in self.graph.actions.values())

    def fire(self, event: Event) -> None:
        self._hardware.parts.fire(event)

    def call(self, service: str, **arguments: object) -> Json:
        return self.graph.services[service](arguments)

    def carry_to(self, pose: Pose) -> None:
        self.on_robot(self._hardware.carry_to, pose)

    def clear_faults(self) -> None:
        vars(self.faults).update(vars(Faults()))
        self._hardware.parts.clear_faults()

    def on_robot(self, action: Callable[..., object], *arguments: object) -> None:
        """Use the `graph` from another thread, as another ROS program would."""
        self._loop.call_soon_threadsafe(action, *arguments)

    def restart_bridge(self, down_s: float = 1.0) -> None:
        """Every connection drops, and Nav2 carries on."""
        self.on_robot(self._restarts.put_nowait, down_s)

    def close(self) -> None:
        if self._thread.is_alive():
            self.faults.link_cut = False
            self.on_robot(self._restarts.put_nowait, None)
            self._thread.join()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _offer_rosapi(self, distribution: Distribution) -> None:
        graph = self.graph
        graph.services |= {
            "/rosapi/get_ros_version": lambda _: {"version": 2, "distro": distribution},
            "/rosapi/topic_type": lambda ask: {"type": graph.types.get(ask["topic"], "")},
            "/rosapi/subscribers": lambda ask: {"subscribers": graph.listening_nodes[ask["topic"]]},
            "/rosapi/publishers": lambda ask: {"publishers": graph.publishing_nodes[ask["topic"]]},
            "/rosapi/topics": lambda _: {
                "topics": [*graph.types],
                "types": [*graph.types.values()],
            },
            "/rosapi/services": lambda _: {"services": [*graph.services]},
        }

    async def _run(self, started: Future[asyncio.AbstractEventLoop]) -> None:
        relay = await asyncio.start_server(self._network.relay, sock=self._socket)
        living = asyncio.create_task(self._live())
        down_s: float | None = 0.0
        while down_s is not None:
            await asyncio.sleep(down_s)
            # A web page may open a WebSocket to loopback; unlike the real bridge, this refuses it.
            bridge = await serve(
                self.bridge.serve, LOOPBACK, 0, compression=None, ping_interval=None, origins=[None]
            )
            self._network.bridge_port = next(iter(bridge.sockets)).getsockname()[1]
            if not started.done():
                started.set_result(asyncio.get_running_loop())
            down_s = await self._restarts.get()
            self._network.bridge_port = None
            for connection in bridge.connections:
                connection.transport.abort()
            bridge.close()
        relay.close()
        living.cancel()
        with suppress(asyncio.CancelledError):
            await living

    async def _live(self) -> None:
        due = time.monotonic()
        while True:
            now = time.monotonic()
            for cycle in self._nodes:
                cycle()
            pose = self.body.pose
            self.track.append((now, pose.x, pose.y, pose.yaw, self.body.speed, self.body.turn_rate))
            if self._first_moved_at is None and self.moving:
                self._first_moved_at = now
            since = now - self._first_moved_at if self._first_moved_at else -1.0
            while self._events and self._events[0].at <= since:
                self.fire(self._events.popleft())
            due = max(due + CYCLE_S, now - _MAX_LAG_S)
            await asyncio.sleep(due - time.monotonic())
