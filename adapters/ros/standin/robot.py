"""A stand-in for a ROS 2 robot: rosbridge and Nav2 around the simulated base, on loopback only."""

import asyncio
import socket
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from typing import Self

from websockets.asyncio.server import Server, serve

from adapters.ros.clock import Clock, threaded_clock
from adapters.ros.errors import LinkError
from adapters.ros.incoming import Json
from adapters.ros.settings import Distribution, RosSettings
from adapters.ros.standin.behaviours import Navigator, stock_behaviours
from adapters.ros.standin.bridge import Bridge
from adapters.ros.standin.camera import Camera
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
    """Runs until it is closed: on the `clock` given, or else in real time on its own thread."""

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
        clock: Clock | None = None,
    ) -> None:
        """`ros` holds a site's `base.ros` keys. Its `url` is replaced by the stand-in's own."""
        try:
            self._socket = socket.create_server((LOOPBACK, port))
        except (OSError, OverflowError) as error:
            raise LinkError(f"The stand-in cannot listen on port {port}: {error}.") from None
        self._parts = ExitStack()
        self.clock = clock = clock or self._parts.enter_context(threaded_clock("stand-in"))
        url = f"ws://{LOOPBACK}:{self._socket.getsockname()[1]}"
        self.settings = settings = RosSettings.model_validate((ros or {}) | {"url": url})
        floor = replace(floor, grid=quirks.map or floor.grid)
        self.faults = faults = Faults()
        # The truth, as (the clock's time, x, y, yaw, speed, turn rate) at every cycle.
        self.track: deque[tuple[float, ...]] = deque(maxlen=_TRACK_LENGTH)
        self.graph = graph = Graph(clock)
        self.bridge = Bridge(graph, distribution, faults)
        stamped = settings.stamped_cmd_vel
        stamped = distribution == "kilted" if stamped is None else stamped
        hardware = Hardware(graph, settings, faults, quirks, floor, simulation, stamped)
        self._hardware, self.body, self.commands = hardware, hardware.body, hardware.commands
        serve_maps(graph, settings, quirks, floor)
        if settings.topics.camera:
            Camera(graph, settings, settings.topics.camera, faults)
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
        self._restarts: asyncio.Queue[float] = asyncio.Queue()
        running = clock.run(self._start())
        self._parts.callback(lambda: clock.run(self._end(running)))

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
        self.clock.loop.call_soon_threadsafe(action, *arguments)

    def restart_bridge(self, down_s: float = 1.0) -> None:
        """Every connection drops, and Nav2 carries on."""
        self.on_robot(self._restarts.put_nowait, down_s)

    def close(self) -> None:
        self._parts.close()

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

    async def _start(self) -> asyncio.Task[None]:
        bridge = await self._open_bridge()
        relay = await asyncio.start_server(self._network.relay, sock=self._socket)
        return asyncio.create_task(self._run(relay, bridge))

    async def _end(self, running: asyncio.Task[None]) -> None:
        self.faults.link_cut = False
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running

    async def _run(self, relay: asyncio.Server, bridge: Server) -> None:
        living = asyncio.create_task(self._live())
        try:
            while True:
                down_s = await self._restarts.get()
                self._close_bridge(bridge)
                await asyncio.sleep(down_s)
                bridge = await self._open_bridge()
        finally:
            self._close_bridge(bridge)
            relay.close()
            living.cancel()

    async def _open_bridge(self) -> Server:
        # A web page may open a WebSocket to loopback; unlike the real bridge, this refuses it.
        bridge = await serve(
            self.bridge.serve, LOOPBACK, 0, compression=None, ping_interval=None, origins=[None]
        )
        self._network.bridge_port = next(iter(bridge.sockets)).getsockname()[1]
        return bridge

    def _close_bridge(self, bridge: Server) -> None:
        self._network.bridge_port = None
        for connection in bridge.connections:
            connection.transport.abort()
        bridge.close()

    async def _live(self) -> None:
        due = self.clock()
        while True:
            now = self.clock()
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
            await asyncio.sleep(due - self.clock())
