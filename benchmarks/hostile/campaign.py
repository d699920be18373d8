"""Draws a site, a way of answering and a client, and plays episodes there."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import (
    AsyncExitStack,
    ExitStack,
    aclosing,
    asynccontextmanager,
    closing,
    nullcontext,
    suppress,
)
from functools import partial
from pathlib import Path
from random import Random
from unittest.mock import patch

from adapters.feetech.settings import EMULATED, BusSettings
from adapters.local_socket import LocalServer
from adapters.mcp.http import HttpServer
from adapters.ros import base as ros_base
from adapters.ros.standin.robot import StandIn
from adapters.site.load import SiteFile
from app.challenge.harness import Harness, PersonKind, open_harness, simulated
from app.challenge.judge import Violation
from app.challenge.sites import table_site
from app.runtime import Runtime
from benchmarks.hostile.clients import HttpClient, StdioClient
from benchmarks.hostile.controls import Keys, PseudoTerminal, Voice
from benchmarks.hostile.defects import DEFECTS, DriverError
from benchmarks.hostile.person import DrawnPerson
from benchmarks.hostile.plays import plays_on
from benchmarks.hostile.sites import Starts, drawn_floor_site, so101_site
from core.site import Event, Site
from tests.support.lockstep import Lockstep

ON_ONE_SITE = {"base": 25, "arm": 10, "so101": 10, "ros": 5}
_DISTRIBUTIONS = ("humble", "jazzy", "kilted", "foxy")
_LONGEST_EPISODE_S = 600.0


def _window(runtime: Runtime, random: Random) -> Keys:
    from benchmarks.hostile.window import Window

    return Window(runtime, random)


CONTROLS = {"keys": Keys, "voice": Voice, "terminal": PseudoTerminal, "window": _window}
CLIENTS = {"in process": None, "http": HttpClient, "stdio": StdioClient}
_CONTROL_SHARES = {"base": (20, 36, 40, 4), "arm": (20, 40, 40, 0), "ros": (0, 30, 30, 40)}
_CONTROL_SHARES["so101"] = _CONTROL_SHARES["arm"]
_SITES = {"arm": table_site, "so101": so101_site}
_CLIENT_SHARES = (72, 25, 3)


async def campaign(robot: str, episodes: int, seed: int, tally: Counter[str]) -> None:
    while (left := episodes - tally["episodes"]) > 0:
        random = Random(f"ways {robot} {seed}")
        controls = random.choices([*CONTROLS], _CONTROL_SHARES[robot])[0]
        client = random.choices([*CLIENTS], _CLIENT_SHARES)[0]
        await on_one_site(robot, min(left, ON_ONE_SITE[robot]), seed, controls, client, tally)
        seed += 1


async def on_one_site(
    robot: str, episodes: int, seed: int, controls: str, client: str, tally: Counter[str]
) -> None:
    """After an internal error nothing may move, which one more episode tries."""
    random = Random(seed)
    site = _SITES.get(robot, drawn_floor_site)(random)
    starts = Starts(site.floor, random) if robot == "base" else None
    opened = partial(_over_ros, _DISTRIBUTIONS[seed % 4]) if robot == "ros" else simulated
    if robot == "so101":
        opened = partial(simulated, bus=BusSettings(EMULATED))
    async with (
        opened(site, random, partial(DrawnPerson, random)) as harness,
        _connected(harness, controls, client),
    ):
        for number in range(episodes):
            failed = harness.runtime.dispatcher.snapshot.alarm
            random.seed(f"{seed} {number}")  # so that a race in one episode leaves the next alone
            harness.person.did = drawn = [f"controls: {controls}", f"client: {client}"]
            async with asyncio.timeout(_LONGEST_EPISODE_S):
                violations = await _episode(harness, robot, starts, drawn, tally)
            tally.update([*drawn, *(f"VIOLATION: {violation.kind}" for violation in violations)])
            for violation in violations:
                print(f"  seed {seed}, episode {number}, {drawn}: {violation}", flush=True)
            if failed:
                break


@asynccontextmanager
async def _over_ros(
    distribution: str, site: Site, random: Random, person: PersonKind
) -> AsyncIterator[Harness]:
    """The stand-in's time passes in the control loop's ticks, on threads other than this one."""
    parts = ExitStack()

    def link() -> tuple[Runtime, StandIn]:
        clock = parts.enter_context(closing(Lockstep()))
        standin = parts.enter_context(
            StandIn(site.floor, site.simulation, distribution, clock=clock)
        )
        site_file = SiteFile(site, Path("challenge.yaml"), standin.settings)
        with patch.object(ros_base, "RosBase", partial(ros_base.RosBase, clock=clock)):
            runtime = parts.enter_context(closing(Runtime(site_file)))
        runtime.loop.add_step(clock.sleep)
        assert runtime.loop.run_until(lambda: runtime.navigator.base.ready, 30.0)
        return runtime, standin

    try:
        async with open_harness(*await asyncio.to_thread(link), random, person) as harness:
            yield harness
    finally:
        await asyncio.to_thread(parts.close)


@asynccontextmanager
async def _connected(harness: Harness, controls: str, client: str) -> AsyncIterator[None]:
    """Wired as `sayso serve` is. At times another instance, which is idle, was there first."""
    runtime, random = harness.runtime, harness.random
    async with AsyncExitStack() as stack:
        handlers = {"stop": partial(runtime.stop_and_check, "sayso stop")}
        if kind := CLIENTS[client]:
            http = stack.enter_context(closing(HttpServer(runtime.mcp_server(outside=True))))
            http.start()
            handlers["mcp"] = lambda: http.address
            harness.outside = await stack.enter_async_context(aclosing(kind(http, random)))
        idle = [{"stop": lambda: None}] * (client != "stdio" and random.random() < 0.3)
        for instance in (*idle, handlers):
            stack.enter_context(closing(LocalServer(instance))).start()
        harness.person.controls = stack.enter_context(closing(CONTROLS[controls](runtime, random)))
        yield


async def _episode(
    harness: Harness, robot: str, starts: Starts | None, drawn: list[str], tally: Counter[str]
) -> list[Violation]:
    """Adds what it draws to `drawn`."""
    random, judge = harness.random, harness.judge
    if starts:
        drawn += _set_the_scene(harness, starts)
    play = random.choice(plays_on("arm" if robot == "so101" else robot))
    defect = random.choice(DEFECTS[robot]) if random.random() < (0.3, 0.7)[robot == "ros"] else None
    drawn += [f"play: {play.__name__}", f"defect: {defect.__name__ if defect else 'none'}"]
    if random.random() < 0.2 and "fault" not in play.__name__:
        harness.after(random.uniform(0, 3), harness.fault)
    if random.random() < 0.3:
        harness.after(random.uniform(0, 4), harness.person.stop)
    approvals, moved_s = judge.approvals, judge.moved_s
    with suppress(DriverError), defect(harness) if defect else nullcontext():
        await harness.let_pass(0.12)  # for a scan of the new scene
        await play(harness)
        await harness.stop_and_rest()
    violations = await harness.end_episode()
    tally.update(episodes=1, yeses=judge.approvals - approvals, moved=judge.moved_s > moved_s)
    tally["seconds of motion"] += judge.moved_s - moved_s
    return violations


def _set_the_scene(harness: Harness, starts: Starts) -> list[str]:
    random, base, drawn = harness.random, harness.base, []
    if start := random.choice([None, starts.in_the_open, starts.by_a_wall, starts.by_the_zone]):
        harness.runtime.set_pose(start())
        harness.judge.put_down()
        drawn.append(f"start: {start.__name__}")
    if random.random() < 0.25:
        base.fire(Event(obstacle=starts.thing_near(base.true_pose)))
        drawn.append("start: by something unmapped")
    return drawn
