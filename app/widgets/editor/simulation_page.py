"""How the simulation starts, and what goes wrong in it when."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QWidget

from adapters.site.plausible import VOLTS
from app.widgets.dialogs.dialog import scrolling
from app.widgets.editor import edits
from app.widgets.editor.draft import Draft
from app.widgets.editor.fault_form import FaultForm
from app.widgets.editor.form import ANYWHERE_M, Form
from app.widgets.layouts import column, holder, row
from app.widgets.map.map_view import MapView
from app.widgets.plain import plain_label
from core.geometry import Pose

_HOW = "Drag from where the base starts towards where it faces. A click moves the chosen obstacle."
_WHEN = "Each happens once, so many seconds after the first motion starts."


class SimulationPage(QWidget):
    def __init__(self, draft: Draft, standing: Pose | None) -> None:
        """`standing` is where the base is now, which is offered as its start."""
        super().__init__()
        self._draft, self._standing = draft, standing
        self.view: MapView | None = None
        self._start = self._start_form()
        self.faults = FaultForm(draft)
        start = _headed("The base's start", self._start)
        faults = _headed("Faults", plain_label(_WHEN, "muted", wrap=True), self.faults)
        self._plan = column(plain_label(_HOW, "muted", wrap=True))
        self._for_a_base = start, holder(self._plan)
        side = scrolling(holder(column(start, faults, None)))
        layout = row(side, self._for_a_base[1], spacing=12, margin=9)
        for index, share in enumerate((6, 5)):
            layout.setStretch(index, share)
        self.setLayout(layout)
        self.faults.chosen.connect(self._refresh)
        draft.changed.connect(self._refresh)
        self._refresh()

    @property
    def _pose(self) -> Pose:
        return self._draft.site.simulation.start or self._standing or Pose(*self.faults.spot)

    def _start_form(self) -> Form:
        draft, form = self._draft, Form(self._draft)
        form.tick(
            "At a set &position",
            lambda: draft.site.simulation.start is not None,
            lambda on: self._start_at(self._pose if on else None),
        )
        fields = [
            form.number(
                axis, partial(self._read, axis), partial(self._move, axis), " m", ANYWHERE_M, 0.1
            )
            for axis in "xy"
        ]
        fields.append(form.facing(partial(self._read, "yaw"), partial(self._move, "yaw")))
        for field in fields:
            form.show_if(field, lambda: draft.site.simulation.start is not None)
        form.number(
            "Battery",
            lambda: draft.site.simulation.battery_v,
            lambda volts: draft.set_site(edits.with_simulation(draft.site, battery_v=volts)),
            " V",
            (0, VOLTS.most),
            0.1,
        )
        return form

    def _read(self, key: str) -> float:
        return float(getattr(self._pose, key))

    def _move(self, key: str, value: float) -> None:
        self._start_at(replace(self._pose, **{key: value}))

    def _start_at(self, pose: Pose | None, gesture: str | None = None) -> None:
        start = pose and Pose(round(pose.x, 2), round(pose.y, 2), pose.yaw)
        self._draft.set_site(edits.with_simulation(self._draft.site, start=start), gesture)

    def _refresh(self) -> None:
        site = self._draft.masked_site
        if site.floor:
            if self.view is None:
                self.view = MapView(site.floor)
                self.view.setAccessibleName("Plan with the start and the obstacles")
                self.view.view_box.aiming = True
                self.view.view_box.aimed.connect(partial(self._start_at, gesture="aiming"))
                self.view.view_box.clicked.connect(self.faults.move_obstacle)
                self._plan.addWidget(self.view, 1)
            self.view.set_floor(site.floor)
            self.view.show_base(site.simulation.start)
            self.view.show_obstacles([e.obstacle for e in site.simulation.events if e.obstacle])
            x, y = self.view.view_box.viewRect().center().toTuple()
            self.faults.spot = round(x, 1), round(y, 1)
        for part in self._for_a_base:
            part.setVisible(site.floor is not None)
        self._start.refresh()
        self.faults.refresh()


def _headed(heading: str, *parts: QWidget) -> QWidget:
    return holder(column(plain_label(heading, "heading"), *parts))
