"""Wires one site's robots, gate, dispatcher and journal together, without Qt."""

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from adapters.journal.store import SqliteJournal
from adapters.simulated_base.base import SimulatedBase
from adapters.site.load import SiteFile
from adapters.site.rules import Rule, with_rules
from adapters.site.save import save_site
from app.resources import DEMO_SITE as DEMO_SITE
from core.base.driver import Base
from core.base.self_report import SelfReport
from core.dispatch.control_loop import ControlLoop
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.event_schedule import EventSchedule
from core.dispatch.journal import Record
from core.dispatch.navigator import Navigator
from core.dispatch.plan import Robot
from core.dispatch.remembering import Memory, mark_assistant_names
from core.dispatch.reminders import Reminder, Reminders
from core.errors import InputError
from core.gate.verdict import Level, Reason
from core.geometry import Pose
from core.names import the
from core.navigation.search import road_map_of
from core.site import Event, Floor, Site, TableCamera

if TYPE_CHECKING:
    from mcp.server import MCPServer

    from adapters.cameras.sight import Sight
    from adapters.cameras.simulated import SimulatedCamera
    from adapters.mujoco_arm.simulator import ArmSimulator
    from app.arm_parts import ArmParts
    from core.dispatch.arm_operator import ArmOperator

_REST_S = 2.0


class Rehearsal(NamedTuple):
    """A real robot's site in simulation."""

    start: Pose | None = None  # of its base
    report: SelfReport | None = None


class Runtime:
    """Slow to build. Time stands still until `loop.start()`, or inside a tool that waits."""

    def __init__(
        self,
        site_file: SiteFile,
        *,
        watch_only: bool = False,
        rehearsal: Rehearsal | None = None,
        clock: Callable[[], float] = time.monotonic,
        rules: Sequence[Rule] = (),
        run: int | None = None,
    ) -> None:
        """`run` is one of the journal's to go on with."""
        self._rules = rules
        self.site_file = site_file = with_rules(site_file, rules)
        self.watch_only = watch_only
        self.reminders = Reminders()
        self.navigator: Navigator | None = None
        self.sim_base: SimulatedBase | None = None
        self.arm: ArmOperator | None = None
        self.arm_parts: ArmParts | None = None
        self._site_listeners: list[Callable[[], None]] = []
        site = site_file.site
        if watch_only and not site_file.real:
            raise InputError("Watch-only is for a real robot, and this site has none.")
        robots: list[Robot] = []
        self.journal = SqliteJournal(site, run=run)
        if table := site.table:
            from app import arm_parts

            if rehearsal and table.camera:
                table = replace(table, camera=TableCamera("simulated"))
            bus = None if rehearsal else site_file.bus
            try:
                self.arm_parts = arm_parts.ArmParts(table, site.simulation.seed, bus, watch_only)
            except BaseException:
                self.journal.close()
                raise
            robots.append(self.arm_parts.arm.driver)
        if site.floor:
            road_map_of(site.floor)  # now, so that the first command does not wait for it
            self.navigator = Navigator(self._base(site.floor, rehearsal), site.floor)
            self.navigator.on_new_floor = self._record_floor
            if self.navigator.floor is not site.floor:
                self._record_floor(self.navigator.floor)
            robots.insert(0, self.navigator)
        self.dispatcher = Dispatcher(
            robots,
            self.journal,
            clock,
            whereabouts=self._whereabouts,
            objection=self._outdated,
            annotate=lambda prompt: mark_assistant_names(prompt, self.site),
        )
        if self.navigator:
            self.navigator.authorise = self.dispatcher.authorise
        schedule = EventSchedule(site.simulation.events, self.fire, self.dispatcher)
        self.loop = ControlLoop(self.dispatcher, [schedule.advance, self._advance])
        if parts := self.arm_parts:
            from core.dispatch import arm_operator

            self.arm = arm_operator.ArmOperator(parts.arm, site, self.dispatcher, self.loop)

    @property
    def site(self) -> Site:
        return self.site_file.site

    @property
    def sim_arm(self) -> "ArmSimulator | None":
        """Also behind an emulated bus."""
        return self.arm_parts.simulator if self.arm_parts else None

    @property
    def sight(self) -> "Sight | None":
        return self.arm_parts.sight if self.arm_parts else None

    @property
    def sim_camera(self) -> "SimulatedCamera | None":
        return self.sight.simulated if self.sight else None

    @property
    def real(self) -> bool:
        real_arm = self.arm is not None and self.arm.arm.driver.real
        return real_arm or (self.navigator is not None and self.navigator.base.real)

    def mcp_server(self, outside: bool) -> "MCPServer":
        from adapters.mcp.server import build_server

        return build_server(self, outside)

    def stop_and_check(self, by: str) -> str | None:
        """Stop, and wait a moment. Returns why the robots are not known to be at rest, if so."""
        self.dispatcher.stop(by)
        return self.dispatcher.await_rest(_REST_S)

    def due_reminder(self) -> Reminder | None:
        """It waits its turn, since a new command would displace a question."""
        if self.dispatcher.snapshot.question or not self.dispatcher.idle:
            return None
        return self.reminders.take_due(datetime.now().astimezone())

    def fire(self, event: Event) -> None:
        """Make something go wrong in the simulators."""
        self.note_event(event)
        for simulator in self._simulators:
            simulator.fire(event)

    def note_event(self, event: Event) -> None:
        self.journal.note(Record("notice", f"Simulated event: {_in_words(event)}"))

    def clear_faults(self) -> None:
        self.journal.note(Record("notice", "Simulated faults cleared"))
        for simulator in self._simulators:
            simulator.clear_faults()
        if self.arm_parts and self.arm_parts.emulator:
            self.arm_parts.emulator.plug_in()

    def set_pose(self, pose: Pose) -> None:
        """The person says where the base is. No tool can."""
        if not self.navigator or self.watch_only:
            raise InputError("There is no base here that may be told its pose.")
        if not self.navigator.floor.grid.is_free(np.array([[pose.x, pose.y]]))[0]:
            raise InputError("That spot is in a wall, or outside the mapped floor.")
        with self.dispatcher.editing():
            self.navigator.set_pose(pose)
        text = f"Pose set to ({pose.x:.2f}, {pose.y:.2f}), heading {pose.yaw:.2f} rad"
        self.journal.note(Record("notice", text, {"x": pose.x, "y": pose.y, "yaw": pose.yaw}))

    def apply(self, site_file: SiteFile) -> None:
        """Take on an edited site that has the same robots. Refused during motion."""
        site_file = with_rules(site_file, self._rules)
        site = site_file.site
        if site.floor:
            road_map_of(site.floor)
        with self.dispatcher.editing():
            self.site_file = site_file
            if self.navigator and site.floor:
                self.navigator.work_on(site.floor)
            self._record_floor(self.navigator.floor if self.navigator else None)
            self.journal.note(Record("notice", "The site was changed."))
            if self.arm:
                self.arm.site_changed(site)
        for listener in self._site_listeners:
            listener()

    def keep(self, memory: Memory) -> None:
        self.apply(save_site(self.site_file, memory.site))

    def on_site_changed(self, listener: Callable[[], None]) -> None:
        """It is called on the thread that made the change."""
        self._site_listeners.append(listener)

    def close(self) -> None:
        with ExitStack() as parts:  # each is closed, last first, whatever the others raise
            parts.callback(self.journal.close)
            if self.navigator:
                parts.callback(self.navigator.base.close)
            if self.arm_parts:
                parts.callback(self.arm_parts.close)
            parts.callback(self.loop.close)
            if not self.dispatcher.idle or self.dispatcher.snapshot.question:
                self.stop_and_check("closing")  # so that the journal has where it came to rest

    @property
    def _simulators(self) -> "list[SimulatedBase | ArmSimulator | SimulatedCamera]":
        return [one for one in (self.sim_base, self.sim_arm, self.sim_camera) if one]

    def _whereabouts(self) -> dict[str, object]:
        found: dict[str, object] = {}
        if self.navigator:
            state = self.navigator.state
            motion = {"speed": state.speed, "turn_rate": state.turn_rate}
            found["base"] = {
                "x": state.pose.x,
                "y": state.pose.y,
                "yaw": state.pose.yaw,
                **motion,
                "age_s": state.pose_age_s,
            }
        if self.arm:
            tool = dict(zip("xyz", self.arm.state.tool, strict=True))
            found["arm"] = {**tool, "moving": self.arm.arm.driver.moving}
        return found

    def _outdated(self) -> Reason | None:
        """An edit may add a zone. It is not taken on unasked, as it may also remove one."""
        if what := self.site_file.changed_on_disk():
            text = f"the site's {what} has changed since it was opened; open the site again"
            return Reason("site", Level.STOP, text)
        return None

    def _record_floor(self, floor: Floor | None) -> None:
        """A decision replays on the floor that it was made on, with the robot's own report."""
        self.journal.site_changed(replace(self.site, floor=floor))

    def _base(self, floor: Floor, rehearsal: Rehearsal | None) -> Base:
        if self.site_file.ros and rehearsal is None:
            from adapters.ros.base import RosBase

            return RosBase(self.site_file.ros, floor, self.watch_only)
        simulation = self.site.simulation
        start, report = rehearsal or (simulation.start, None)
        self.sim_base = SimulatedBase(floor, replace(simulation, start=start), report)
        return self.sim_base

    def _advance(self, dt: float) -> None:
        if self.sim_base:
            self.sim_base.advance(dt)
        if self.arm_parts:
            self.arm_parts.advance(dt)
        if self.navigator:
            self.navigator.read()
            self.navigator.base.show(self.dispatcher.snapshot.light)


def _in_words(event: Event) -> str:
    sensor = {"pose": "position sensor", "battery": "battery sensor"}.get(event.silence or "")
    happenings = (
        event.obstacle and "an obstacle appears",
        event.silence and f"the {sensor or event.silence} falls silent",
        event.lost and "the base loses its position",
        event.battery_v is not None and f"the battery goes to {event.battery_v:.1f} V",
        event.push and f"{the(event.push.object)} is pushed",
        event.drop and "the load is knocked out of the gripper",
        event.camera and f"the camera is {event.camera}",
        event.intruder and f"a {event.intruder.kind} appears over the table",
    )
    return ", ".join(words for words in happenings if isinstance(words, str))
