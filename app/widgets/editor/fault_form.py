"""The simulation's timed faults: their list, and the form of the chosen one."""

from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QListWidget

from adapters.site.plausible import EVENT_RADIUS, EVENT_VOLTS
from app.widgets.editor import edits
from app.widgets.editor.draft import Draft
from app.widgets.editor.form import ANYWHERE_M, Form
from core.arm.robot_models import robot_model
from core.arm.scene import Spot
from core.navigation.requests import MAX_JOB_S
from core.site import CameraFault, Event, Intruder, Obstacle, Push

_FIRST_AT_S, _RADIUS_M = 5.0, 0.2
_SENSORS = {"pose": "position sensor", "battery": "battery sensor"}


class FaultForm(Form):
    chosen = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self.spot: Spot = (0.0, 0.0)  # for a new obstacle
        self._row = 0
        self.faults = QListWidget()
        self.faults.setAccessibleName("Faults")
        self.faults.setFixedHeight(5 * self.fontMetrics().height())
        self.faults.currentRowChanged.connect(self._choose)
        self.add_wide(self.faults, self._list_faults)
        _, delete = self.buttons({"&Add fault": self._add, "&Delete": self._delete})
        self.enable_if(delete, lambda: bool(self._events))
        self._kind = self.options(
            "What happens",
            lambda: list(self._kinds()),
            lambda: list(self._kinds()).index(_title(self.fault)),
            lambda row: self._put(replace([*self._kinds().values()][row], at=self.fault.at)),
        )
        at = self.number(
            "When", lambda: self.fault.at, partial(self._set, "at"), " s", (0, MAX_JOB_S), 0.5
        )
        for field in (self._kind, at):
            self.show_if(field, lambda: bool(self._events))
        pushed = self.options(
            "Object",
            self._objects,
            lambda: self._objects().index(self.fault.push.object) if self.fault.push else -1,
            lambda row: self._set_in("push", "object", self._objects()[row]),
        )
        self.show_if(pushed, lambda: bool(self.fault.push))
        for axis in "xy":
            self._add_number(f"Obstacle's {axis}", "obstacle", axis, ANYWHERE_M, 0.1)
            self._add_number(f"To {axis}", "push", axis, ANYWHERE_M, 0.01)
        self._add_number("Radius", "obstacle", "radius", (0.01, EVENT_RADIUS.most), 0.05)
        volts = self.number(
            "Drops to",
            lambda: self.fault.battery_v or 0.0,
            partial(self._set, "battery_v"),
            " V",
            (0, EVENT_VOLTS.most),
            0.1,
        )
        self.show_if(volts, lambda: self.fault.battery_v is not None)

    @property
    def fault(self) -> Event:
        """The chosen one. With none listed, one that does nothing."""
        self._row = max(0, min(self._row, len(self._events) - 1))
        return self._events[self._row] if self._events else Event()

    def move_obstacle(self, x: float, y: float) -> None:
        if obstacle := self.fault.obstacle:
            self._set("obstacle", replace(obstacle, x=round(x, 2), y=round(y, 2)))

    @property
    def _events(self) -> tuple[Event, ...]:
        return self.draft.site.simulation.events

    def _kinds(self) -> dict[str, Event]:
        """What can happen in this site, by its title."""
        floor, table = self.draft.site.floor, self.draft.site.table
        kinds: list[Event] = []
        if floor:
            kinds += [
                Event(obstacle=Obstacle(*self.spot, _RADIUS_M)),
                *(Event(silence=sensor) for sensor in ("laser", "pose", "battery")),
                Event(lost=True),
                Event(battery_v=round(max(floor.limits.battery_stop_v - 0.3, 0.0), 2)),
            ]
        if table:
            middle = robot_model(table).table_top.middle
            kinds += [Event(push=Push(name, *middle)) for name in self._objects()[:1]]
            kinds.append(Event(drop=True))
            if table.camera:
                kinds += [Event(camera=fault) for fault in get_args(CameraFault)]
                kinds += [Event(silence="camera"), Event(intruder=Intruder("hand", *middle))]
        return {_title(kind): kind for kind in (*kinds, self.fault)}

    def _objects(self) -> list[str]:
        site = self.draft.site
        return [thing.name for thing in edits.OBJECTS.of(site)] if site.table else []

    def _add_number(
        self, label: str, part: str, key: str, span: tuple[float, float], step: float
    ) -> None:
        def read() -> float:
            return float(getattr(getattr(self.fault, part), key, 0.0))

        field = self.number(label, read, partial(self._set_in, part, key), " m", span, step)
        self.show_if(field, lambda: bool(getattr(self.fault, part)))

    def _list_faults(self) -> None:
        texts = [f"At {event.at:g} s: {_title(event)}" for event in self._events]
        if texts != [self.faults.item(row).text() for row in range(self.faults.count())]:
            self.faults.clear()
            self.faults.addItems(texts)
        self.faults.setCurrentRow(min(self._row, len(texts) - 1))

    def _choose(self, row: int) -> None:
        self._row = row
        self.chosen.emit()

    def _add(self) -> None:
        event = replace(next(iter(self._kinds().values())), at=_FIRST_AT_S)
        events, self._row = (*self._events, event), len(self._events)
        self.draft.set_site(edits.with_simulation(self.draft.site, events=events))
        self._kind.setFocus()

    def _delete(self) -> None:
        self.faults.setFocus()
        self._put()

    def _set_in(self, part: str, key: str, value: object) -> None:
        self._set(part, replace(getattr(self.fault, part), **{key: value}))

    def _set(self, key: str, value: Any) -> None:
        self._put(replace(self.fault, **{key: value}))

    def _put(self, *instead: Event) -> None:
        events = (*self._events[: self._row], *instead, *self._events[self._row + 1 :])
        self.draft.set_site(edits.with_simulation(self.draft.site, events=events))


def _title(event: Event) -> str:
    if event.silence:
        return f"The {_SENSORS.get(event.silence, event.silence)} falls silent"
    titles = (
        (event.obstacle, "An obstacle appears"),
        (event.lost, "The base loses its position"),
        (event.battery_v is not None, "The battery drops"),
        (event.push, "An object is pushed"),
        (event.drop, "The gripper loses its load"),
        (event.camera, f"The camera is {event.camera}"),
        (event.intruder, f"A {event.intruder and event.intruder.kind} appears over the table"),
    )
    return next((title for happens, title in titles if happens), "")
