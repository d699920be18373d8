"""Holds Nav2 to the granted speed and turn rate, and lets it go again afterwards.

The speed goes on Nav2's topic for it. That binds neither Spin nor pure pursuit's turns on the
spot, so the turn rate is set in the velocity smoother. Foxy has only the controller's parameters.
"""

import asyncio
import hashlib
import math
from contextlib import suppress

from pydantic import BaseModel, ValidationError

from adapters.atomic_file import write_atomically
from adapters.paths import home_dir
from adapters.ros import outgoing
from adapters.ros.capabilities import Capabilities
from adapters.ros.channel import Channel
from adapters.ros.clock import Clock
from adapters.ros.connection import Connection
from adapters.ros.errors import LinkError
from adapters.ros.introspection import Introspection, Parameters
from core.errors import SaysoError

CRAWL = 0.001  # as good as a standstill; to Nav2, zero means no limit
_REPEAT_S = 0.5  # the topic is unacknowledged, and a speed filter may write to it too
_NEW_PUBLISHER_S = 1.2  # until Nav2 has surely found it
# Foxy's bridge leaks a client with every call, and slows down, so small rises are left out.
_WORTH_A_CALL = 1.25


class _Lowered(BaseModel):
    """On disk while parameters are lowered, so that the next Sayso can undo what a dead one did."""

    own: Parameters
    lowered_to: list[Parameters]  # the last that were asked for, since a call may be lost


class SpeedLimiter:
    def __init__(self, url: str, channel: Channel, clock: Clock) -> None:
        self.in_force = False  # whether the robot may be holding a limit of ours
        self._channel, self._clock = channel, clock
        self._record = (
            home_dir() / "limits" / f"{hashlib.sha256(url.encode()).hexdigest()[:16]}.json"
        )
        self._speed: float | None = None
        self._parameters: Parameters | None = None  # as the robot holds them; None if unsure
        self._asked_for: list[Parameters] = []
        self._refused = False  # the last of those
        self._sent_at = self._connected_at = -math.inf
        self._changing = asyncio.Lock()

    def connected(self) -> None:
        """Nothing tells whether an earlier Sayso left a limit, so it is lifted in any case."""
        self.in_force, self._speed, self._connected_at = True, None, self._clock()

    def unlimited(self, robot: Capabilities) -> Capabilities:
        """With its own limits, if those just read are ones that a Sayso left there."""
        self._parameters = found = robot.adjustable
        with suppress(OSError, ValidationError):
            lowered = _Lowered.model_validate_json(self._record.read_bytes())
            if found in lowered.lowered_to and found.keys() == lowered.own.keys():
                self._asked_for = [found]
                return robot.with_own(lowered.own)
        return robot

    async def hold(self, speed: float, turn_rate: float, robot: Capabilities) -> bool:
        """Returns once it has reached the robot: whether the smoother holds the turn rate."""
        # At or above its own top speed DWB keeps the limit before, and MPPI speeds up.
        most = min((0.999 * top for top in robot.speeds.values()), default=math.inf)
        speed = min(speed, most)
        async with self._changing:
            held, self.in_force = self._speed, True
            if robot.hops and held and held < speed < min(most, _WORTH_A_CALL * held):
                return False
            if not robot.hops and (speed != held or self._clock() - self._sent_at > _REPEAT_S):
                self._publish(self._channel.require(), speed, robot)
            self._speed = None
            taken = await self._set(_lowered(robot, speed, turn_rate), robot)
            if speed != held:
                await self._channel.require().ping()
            self._speed = speed
            return taken and bool(robot.smoother)

    def brake(self, stop: Connection | None, robot: Capabilities) -> None:
        """The controller obeys this at its next cycle, sooner than any cancel can reach it.

        It also follows the last limit down that one's connection, however late both arrive.
        """
        if not robot.hops:
            self.in_force, self._speed = True, CRAWL
            for connection in filter(None, (stop, self._channel.connection)):
                self._publish(connection, CRAWL, robot)

    async def lift(self, robot: Capabilities, own_limit: float | None) -> None:
        """`own_limit` is what the robot's speed filter would have set, where it stands."""
        async with self._changing:
            now = self._clock()
            if not self.in_force or (self._speed is None and now - self._sent_at < _REPEAT_S):
                return
            connection, self._speed = self._channel.require(), None
            if not robot.hops:
                self._publish(connection, own_limit, robot)
            if await self._set(robot.adjustable, robot) and self._asked_for:
                self._asked_for = []
                self._record.unlink(missing_ok=True)
            await connection.ping()
            self.in_force = self._speed is not None or now - self._connected_at < _NEW_PUBLISHER_S

    async def _set(self, wanted: Parameters, robot: Capabilities) -> bool:
        """Whether the robot holds them. Without a smoother's help, the gate is the only check."""
        if wanted == self._parameters or (self._asked_for[-1:] == [wanted] and self._refused):
            return wanted == self._parameters
        topics = robot.settings.topics
        node = robot.settings.resolve(
            topics.controller_server if robot.hops else topics.velocity_smoother
        )
        self._asked_for, self._parameters = [*self._asked_for[-3:], wanted], None
        record = _Lowered(own=robot.adjustable, lowered_to=self._asked_for).model_dump_json()
        self._refused = False
        with suppress(SaysoError):  # the limit matters more than the note of it
            await asyncio.to_thread(write_atomically, self._record, record.encode())
        connection = self._channel.require()
        await connection.call(f"{node}/set_parameters", outgoing.parameters(wanted))
        if await Introspection(connection).parameters(node, list(wanted)) == list(wanted.values()):
            self._parameters = wanted
        elif robot.hops:
            raise LinkError(f"{node} did not take the speed limit")
        else:
            self._refused = True
        return not self._refused

    def _publish(self, connection: Connection, speed: float | None, robot: Capabilities) -> None:
        topic = robot.settings.resolve(robot.settings.topics.speed_limit)
        connection.advertise(topic, "nav2_msgs/msg/SpeedLimit")
        connection.publish(topic, outgoing.speed_limit(speed))
        self._sent_at = self._clock()


def _lowered(robot: Capabilities, speed: float, turn_rate: float) -> Parameters:
    if robot.hops:
        share = speed / max(robot.speeds.values())
        speeds = {name: top * share for name, top in robot.speeds.items()}
        rates = {name: min(top * share, turn_rate) for name, top in robot.turn_rates.items()}
        return {**speeds, **rates}
    # Only a crawl needs the smoother for the speed too: no limit binds BackUp or DriveOnHeading.
    most = (CRAWL if speed <= CRAWL else math.inf,) * 2 + (turn_rate,)
    return {
        name: [math.copysign(min(abs(own), cap), own) for own, cap in zip(tops, most, strict=True)]
        for name, tops in robot.smoother.items()
    }
