"""The form of a routine: its stops, waits and repeat."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QListWidget

from adapters.site.schema import MAX_PLACES, MAX_TIMES
from app.widgets.editor import edits
from app.widgets.editor.areas import Area
from app.widgets.editor.draft import Draft
from app.widgets.editor.thing_forms import ThingForm
from core.navigation.job_wording import time_span
from core.navigation.requests import MAX_JOB_S
from core.site import Pause, Repeat, Stop, Waypoint

_WAIT = Pause(10.0)
_REPEATS = {"A number of times": Repeat(times=2), "For a time": Repeat(seconds=600.0)}


def _stop_text(stop: Stop) -> str:
    match stop:
        case Waypoint(x, y, yaw):
            facing = "" if yaw is None else f", {round(math.degrees(yaw)) % 360}°"
            return f"x {x:.2f}, y {y:.2f}{facing}"
        case Pause(seconds):
            return f"Wait {time_span(seconds)}"
        case Repeat(times, seconds):
            return f"All of that {f'for {time_span(seconds)}' if seconds else f'{times} times'}"
    return stop


class RoutineForm(ThingForm):
    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__(draft, area)
        self.stops = QListWidget()
        self.stops.setMaximumHeight(self.fontMetrics().height() * 7)
        self.stops.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.add("Stops", self.stops, self._list_stops)
        self._add_wait_and_repeat_fields()
        self.place = self.options(
            "Place",
            lambda: [place.name for place in edits.PLACES.of(draft.site)],
            lambda: max(self.place.currentIndex(), 0),
            lambda row: None,
        )
        add, remove = self.buttons({"Add stop": self._add_stop, "Remove stop": self._remove_stop})
        wait, repeat = self.buttons({"Add wait": self._add_wait, "Add repeat": self._add_repeat})
        self.buttons({"Earlier": lambda: self._shift(-1), "Later": lambda: self._shift(1)})
        self.enable_if(add, lambda: self.place.count() > 0 and len(self._all) < MAX_PLACES)
        self.enable_if(remove, lambda: len(self._all) > 1)
        self.enable_if(wait, lambda: len(self._all) < MAX_PLACES)
        self.enable_if(repeat, lambda: wait.isEnabled() and Repeat not in map(type, self._all))
        self.stops.currentRowChanged.connect(self.refresh)

    def _add_wait_and_repeat_fields(self) -> None:
        self._wait = self.number(
            "Wait",
            lambda: self._seconds,
            lambda seconds: self._change(Pause(seconds)),
            " s",
            (1, MAX_JOB_S),
            5,
        )
        kind = self.options(
            "Repeat", lambda: list(_REPEATS), lambda: int(self._seconds > 0), self._set_repeat
        )
        self._times = self.number(
            "Rounds",
            lambda: getattr(self._chosen, "times", None) or 0,
            lambda times: self._change(Repeat(times=round(times))),
            "",
            (1, MAX_TIMES),
            1,
        )
        minutes = self.number(
            "For",
            lambda: self._seconds / 60,
            lambda minutes: self._change(Repeat(seconds=60 * minutes)),
            " min",
            (1, MAX_JOB_S / 60),
            5,
        )
        self.show_if(self._wait, lambda: isinstance(self._chosen, Pause))
        self.show_if(kind, lambda: isinstance(self._chosen, Repeat))
        self.show_if(self._times, lambda: isinstance(self._chosen, Repeat) and not self._seconds)
        self.show_if(minutes, lambda: isinstance(self._chosen, Repeat) and self._seconds > 0)

    @property
    def _all(self) -> tuple[Stop, ...]:
        return tuple(self.draft.thing.stops)

    @property
    def _chosen(self) -> Stop:
        return self._all[self.stops.currentRow()]

    @property
    def _seconds(self) -> float:
        return getattr(self._chosen, "seconds", None) or 0.0

    def _list_stops(self) -> None:
        """In place if nothing differs, since choosing a row comes here too."""
        row, shown = self.stops.currentRow(), range(self.stops.count())
        texts = [f"{number}.  {_stop_text(stop)}" for number, stop in enumerate(self._all, start=1)]
        if texts != [self.stops.item(index).text() for index in shown]:
            self.stops.clear()
            self.stops.addItems(texts)
        self.stops.setCurrentRow(min(max(row, 0), len(texts) - 1))

    def _insert(self, row: int, stop: Stop) -> None:
        self.draft.edit(stops=(*self._all[:row], stop, *self._all[row:]))
        self.stops.setCurrentRow(row)

    def _add_stop(self) -> None:
        self._insert(len(self._all), self.place.currentText())

    def _add_wait(self) -> None:
        self._insert(self.stops.currentRow() + 1, _WAIT)
        self._wait.setFocus()
        self._wait.selectAll()

    def _add_repeat(self) -> None:
        self._insert(len(self._all), next(iter(_REPEATS.values())))
        self._times.setFocus()
        self._times.selectAll()

    def _set_repeat(self, row: int) -> None:
        if row != (self._seconds > 0):
            self._change(list(_REPEATS.values())[row])

    def _change(self, stop: Stop) -> None:
        row = self.stops.currentRow()
        self.draft.edit(stops=(*self._all[:row], stop, *self._all[row + 1 :]))

    def _remove_stop(self) -> None:
        row, stops = self.stops.currentRow(), self.draft.thing.stops
        self.draft.edit(stops=(*stops[:row], *stops[row + 1 :]))

    def _shift(self, by: int) -> None:
        row, stops = self.stops.currentRow(), list(self.draft.thing.stops)
        if 0 <= row + by < len(stops):
            stops.insert(row + by, stops.pop(row))
            self.draft.edit(stops=tuple(stops))
            self.stops.setCurrentRow(row + by)
