"""A map on which the person points to where the base should go, by mouse or by keys."""

import math

import numpy as np
import shapely
from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from app.widgets.announce import announce
from app.widgets.hint import Hint
from app.widgets.keys import ARROWS, ENTER_KEYS, GIVE_UP_KEYS
from app.widgets.map import marks
from app.widgets.map.canvas import Canvas, Layer
from app.widgets.map.map_view import MapView
from core.agent.pointing import go_to
from core.geometry import Pose, wrap_angle
from core.names import the
from core.site import Floor, Place

HOW_TO_AIM = (
    "Click, or drag for a heading. Or: arrows move (Shift: further), Space picks a place, "
    "Page Up and Down turn, Enter proposes, Backspace gives up."
)
_STEP_M, _LONG_STEP_M = 0.1, 1.0
_TURNS: dict[int, float] = {Qt.Key.Key_PageUp: math.pi / 12, Qt.Key.Key_PageDown: -math.pi / 12}
_SNAP_EM, _SNAP_M = 0.6, 0.5  # a click within both of a place means the place
_SHIFT = Qt.KeyboardModifier.ShiftModifier


class GoalMapView(MapView):
    """A drag gives a heading after `begin_aiming`, or with Shift. Otherwise it pans."""

    pointed = Signal(object)  # Pointed

    def __init__(self, floor: Floor) -> None:
        super().__init__(floor)
        self.takes_clicks = True  # without `begin_aiming`
        self.goal: tuple[float, float] | None = None  # the last one that was proposed
        self.hint = Hint(self)
        self._cursor: tuple[float, float] | None = None  # while aiming
        self._yaw: float | None = None
        self._place: Place | None = None
        self._pressed: QMouseEvent | None = None
        self._mark = Layer(self.view_box, self._draw_cursor, -110)
        self.view_box.clicked.connect(self._clicked)

    def begin_aiming(self) -> None:
        centre = self.view_box.viewRect().center()
        self.setFocus()
        self._yaw = None
        self._move((self.pose.x, self.pose.y) if self.pose else (centre.x(), centre.y()))
        self._keep_in_view()
        self.viewport().setCursor(Qt.CursorShape.CrossCursor)
        announce(self, self.hint.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if self._cursor is None:
            super().keyPressEvent(event)
        elif key in ENTER_KEYS:
            self._propose()
        elif key in GIVE_UP_KEYS:
            self._end_aiming()
        elif self._steer(self._cursor, event):
            self._keep_in_view()
            announce(self, self._whereabouts())
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        aims = self._cursor is not None or event.modifiers() & _SHIFT
        if aims and event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._yaw = event.clone(), None
            self._snap(self._spot(event))
        else:
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None or self._cursor is None:
            if self._cursor:
                self._snap(self._spot(event))
            super().mouseMoveEvent(event)
            return
        travel = event.position() - self._pressed.position()
        dragged = travel.manhattanLength() >= QApplication.startDragDistance()
        self._yaw = math.atan2(-travel.y(), travel.x()) if dragged else None
        self._move(self._cursor, self._place)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed and event.button() == Qt.MouseButton.LeftButton:
            self._propose()
        else:
            super().mouseReleaseEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._end_aiming()
        super().focusOutEvent(event)

    def _clicked(self, x: float, y: float) -> None:
        if self.takes_clicks:
            self._snap((x, y))
            self._propose()

    def _steer(self, cursor: tuple[float, float], event: QKeyEvent) -> bool:
        key, places = event.key(), self.floor.places
        if key in ARROWS:
            step = _LONG_STEP_M if event.modifiers() & _SHIFT else _STEP_M
            self._move((cursor[0] + step * ARROWS[key][0], cursor[1] + step * ARROWS[key][1]))
        elif key in _TURNS:
            self._yaw = 0.0 if self._yaw is None else wrap_angle(self._yaw + _TURNS[key])
            self._move(cursor, self._place)
        elif key == Qt.Key.Key_Space and places:
            after = places.index(self._place) + 1 if self._place in places else 0
            place = places[after % len(places)]
            self._move((place.x, place.y), place)
        else:
            return False
        return True

    def _spot(self, event: QMouseEvent) -> tuple[float, float]:
        point = self.view_box.mapSceneToView(self.mapToScene(event.position().toPoint()))
        return point.x(), point.y()

    def _nearest_place(self, spot: tuple[float, float]) -> tuple[float, Place | None]:
        found = ((math.dist(spot, (place.x, place.y)), place) for place in self.floor.places)
        return min(found, key=lambda pair: pair[0], default=(math.inf, None))

    def _snap(self, spot: tuple[float, float]) -> None:
        reach_m = _SNAP_EM * self.fontMetrics().height() * self.view_box.viewPixelSize()[0]
        distance, place = self._nearest_place(spot)
        if place and distance <= min(reach_m, _SNAP_M):
            self._move((place.x, place.y), place)
        else:
            self._move(spot)

    def _move(self, spot: tuple[float, float], place: Place | None = None) -> None:
        self._cursor, self._place = spot, place
        pixel = self.mapFromScene(self.view_box.mapViewToScene(QPointF(*spot)))
        self.hint.show_text(f"{self._whereabouts()}\n{HOW_TO_AIM}", pixel.y())
        self._mark.update()

    def _keep_in_view(self) -> None:
        self.bring_into_view(np.array([self._cursor]))

    def _whereabouts(self) -> str:
        assert self._cursor
        x, y = self._cursor
        distance, place = self._nearest_place(self._cursor)
        parts = [f"At {the(self._place.name)}" if self._place else f"At ({x:z.1f}, {y:z.1f})"]
        if place and not self._place:
            parts.append(f"{distance:.1f} m from {the(place.name)}")
        zones = (zone for zone in self.floor.zones if shapely.contains_xy(zone.area, x, y))
        parts += [f"in {the(z.name)} ({'forbidden' if z.forbidden else 'slow'})" for z in zones]
        if not self.floor.grid.is_free(np.array([self._cursor]))[0]:
            parts.append("not on free floor")
        if self._yaw is not None:
            parts.append(f"facing {math.degrees(self._yaw):z.0f}°")
        return f"{', '.join(parts)}."

    def _propose(self) -> None:
        assert self._cursor
        self.goal, pointed = self._cursor, go_to(self._place or self._cursor, self._yaw)
        self._end_aiming()
        self.pointed.emit(pointed)

    def _end_aiming(self) -> None:
        self._cursor = self._yaw = self._place = self._pressed = None
        self.hint.show_text("")
        self.viewport().unsetCursor()
        self._mark.update()

    def _draw_cursor(self, canvas: Canvas) -> None:
        if self._cursor:
            marks.draw_cursor(canvas, *self._cursor)
            if self._yaw is not None:
                marks.draw_heading(canvas, Pose(*self._cursor, self._yaw), canvas.colours.info)
