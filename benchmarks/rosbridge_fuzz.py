"""Damages a robot's frames at random. Each must be used or dropped, and the gate must still judge.

The frames are the stand-in's own, and go through the whole of a connection but for its socket.
"""

import argparse
import asyncio
import copy
import json
import random
import time
import traceback
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from adapters.ros.capabilities import ask_capabilities
from adapters.ros.clock import network_clock
from adapters.ros.connection import Connection, connect
from adapters.ros.errors import MessageError
from adapters.ros.incoming import Json
from adapters.ros.outgoing import spin
from adapters.ros.robot_map import map_difference, read_map
from adapters.ros.standin.robot import StandIn
from adapters.ros.telemetry import Telemetry
from core.base.legs import straight_leg
from core.base.route import Route
from core.gate.base_gate import judge_base
from core.gate.base_situation import BaseSituation
from core.site import Simulation
from tests.support.base_rig import START, hall

_ODD_VALUES: list[Any] = [
    *[None, True, False, 0, -1, 7, 0.0, -0.0, 1e-320, 1e12, -1e12, 1e308, -1e308, 10**400],
    *[float("nan"), float("inf"), float("-inf"), "", "1", "nan", "\x1b[31m", "\ud800", "x" * 5000],
    *["map", "odom", "base_link", "laser", "error", "publish", "fragment", "status", "png"],
    *[[], {}, [[]], [None], [1e308] * 36, [[0, 1], [2]], {"sec": 0}, {"status": 4}],
]
_ODD_BYTES = [b"", b"\xff", b"\x00", b'"', b"{", b"]", b"9" * 5000, b"[" * 5000, b"NaN", b"\\u"]
_FLOOR = hall()
_ROUTE = Route((straight_leg(START, 1.0),))


def _places(value: Any, chance: random.Random) -> Iterator[tuple[Any, Any]]:
    """Each container with a key into it. A long list counts as a few of its items."""
    keys: list[Any] = list(value) if isinstance(value, dict) else []
    if isinstance(value, list) and value:
        keys = [0, chance.randrange(len(value))]
    for key in keys:
        yield value, key
        yield from _places(value[key], chance)


def damaged(frame: Json, chance: random.Random) -> Json:
    frame = json.loads(json.dumps(frame))
    for _ in range(chance.choice([1, 1, 2, 4])):
        if places := list(_places(frame, chance)):
            container, key = chance.choice(places)
            if chance.random() < 0.15:
                del container[key]
            else:
                container[key] = copy.deepcopy(chance.choice(_ODD_VALUES))
    return frame


def _on_the_wire(frame: Json, chance: random.Random) -> list[bytes]:
    text, roll = json.dumps(damaged(frame, chance)), chance.random()
    if roll < 0.1:
        cut = chance.randrange(len(text))
        rest = text[cut + chance.choice([0, 1, len(text)]) :]
        return [text[:cut].encode() + chance.choice(_ODD_BYTES) + rest.encode()]
    if roll < 0.2:
        parts = [
            {"op": "fragment", "id": "0", "total": 2, "num": number, "data": half}
            for number, half in enumerate((text[:20], text[20:]))
        ]
        parts[0] = damaged(parts[0], chance) if roll < 0.15 else parts[0]
        return [json.dumps(part).encode() for part in parts]
    return [text.encode()]


class _StrictTelemetry(Telemetry):
    """The connection would drop a frame that trips a reader up, and so hide the fault."""

    def _receive(self, *arguments: Any) -> None:
        try:
            super()._receive(*arguments)
        except Exception as error:
            raise AssertionError from error


class _Garbler:
    """Answers a connection's questions as the stand-in would, but damaged."""

    def __init__(self, robot: StandIn, chance: random.Random) -> None:
        self._services, self._chance = robot.graph.services, chance

    async def call(self, service: str, arguments: Json) -> Json:
        reply = self._services.get(service, lambda _: {})(arguments)
        return damaged(reply, self._chance) if self._chance.random() < 0.3 else reply


async def _record(robot: StandIn, connection: Connection, telemetry: Telemetry) -> list[Json]:
    """One sound frame of each kind, in an order that makes a whole state."""
    frames: dict[str, Json] = {}
    receive = connection.receive

    def note(payload: bytes) -> None:
        frame = json.loads(payload)
        joints = frame.get("msg", {}).get("transforms", [{}])
        frames[f"{frame['op']} {frame.get('topic')} {joints[0].get('child_frame_id')}"] = frame
        receive(payload)

    vars(connection)["receive"] = note
    robot.on_robot(robot.graph.actions["/navigate_to_pose"].announce)
    listening = asyncio.create_task(telemetry.listen(connection))
    await connection.call("/rosapi/get_ros_version", {})
    connection.send_goal("/spin", "nav2_msgs/action/Spin", spin(0.0, 1.0))
    async with asyncio.timeout(30):
        while len(frames) < 14:
            await asyncio.sleep(0.02)
    listening.cancel()
    del vars(connection)["receive"]
    return [frames[key] for key in sorted(frames, reverse=True)]


async def _fuzz(robot: StandIn, chance: random.Random, rounds: int) -> Counter[str]:
    outcomes, telemetry = Counter[str](), _StrictTelemetry(robot.settings, _FLOOR, network_clock())
    async with connect(robot.settings.url) as connection:
        sound = await _record(robot, connection, telemetry)

    def judged() -> str:
        state = telemetry.state()
        situation = BaseSituation(state, state.battery_v, "good", _ROUTE)
        return f"gate says {judge_base(situation, _FLOOR).level.name}"

    async def attempt(number: int) -> str:
        if number % 20 == 0:
            garbler: Any = _Garbler(robot, chance)
            found = await ask_capabilities(garbler, robot.settings)
            assert found.speed_for_turn_rate(0.5) > 0
            return "capabilities read"
        if number % 20 == 1:
            with suppress(MessageError):
                grid = read_map(damaged(robot.graph.latched["/map"] or {}, chance))
                map_difference(_FLOOR.grid, grid)
            return "map read or refused"
        frame = chance.choice(sound)
        if frame["op"].startswith("action"):
            connection.send_goal("/spin", "nav2_msgs/action/Spin", {})
            frame = frame | {"id": next(reversed(connection._protocol._pending_action_requests))}
        for payload in _on_the_wire(frame, chance):
            connection.receive(payload)
        await telemetry.matching.finish()
        verdict = judged()
        for good in sound if number % 5 == 0 else ():
            connection.receive(json.dumps(good).encode())
        await telemetry.matching.finish()
        return verdict

    for number in range(rounds):
        try:
            outcomes[await attempt(number)] += 1
        except Exception:  # noqa: BLE001 - these are the findings
            outcomes[traceback.format_exc(limit=-3)] += 1
    return outcomes


def fuzz(seed: int, rounds: int) -> Counter[str]:
    """How often each outcome came. A traceback is a fault, and so is one of NumPy's warnings."""
    ros = {"topics": {"dock_status": "dock_status"}, "sim_time": True}
    with (
        StandIn(_FLOOR, Simulation(start=START), ros=ros, watchdog=True) as robot,
        warnings.catch_warnings(action="error", category=RuntimeWarning),
    ):
        return network_clock().run(_fuzz(robot, random.Random(seed), rounds))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--rounds", type=int, default=50_000)
    args = parser.parse_args()
    began = time.process_time()
    for outcome, times in fuzz(args.seed, args.rounds).most_common():
        print(f"{times}: {outcome}")
    print(f"{time.process_time() - began:.0f} s of CPU")


if __name__ == "__main__":
    main()
