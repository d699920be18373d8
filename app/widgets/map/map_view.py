"""A floor from above. It draws what it is handed and reports where the person points."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from app import theme
from app.widgets.keys import ARROWS
from app.widgets.map import marks
from app.widgets.map.backdrop import draw_grid, draw_zone, known_area
from app.widgets.map.canvas import Canvas, Layer
from app.widgets.map.labels import draw_labels
from core.base.route import Route
from core.gate.verdict import Verdict
from core.geometry import Floats, Pose
from core.site import Floor, Obstacle

_NO_POINTS = np.empty((0, 2))
_ZOOM_STEP = 1.4
_PAN_STEP = 0.1


class _Box(pg.ViewBox):  # type: ignore[misc]
    clicked = Signal(float, float)
    aimed = Signal(object)

    def __init__(self) -> None:
        super().__init__(lockAspect=True, enableMenu=False)
        self.aiming = False
        self.disableAutoRange()

    def mouseClickEvent(self, event: Any) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            self.clicked.emit(*self.mapToView(event.pos()).toTuple())

    def mouseDragEvent(self, event: Any, axis: int | None = None) -> None:
        if self.aiming and event.button() == Qt.MouseButton.LeftButton:
            event.accept()
            start, end = self.mapToView(event.buttonDownPos()), self.mapToView(event.pos())
            yaw = math.atan2(end.y() - start.y(), end.x() - start.x())
            self.aimed.emit(Pose(start.x(), start.y(), yaw))
        else:
            super().mouseDragEvent(event, axis)


class MapView(pg.GraphicsView):  # type: ignore[misc]
    """Drag or the arrow keys pan; the wheel, + and - zoom; Home shows everything.

    `view_box` is in metres and takes any pyqtgraph item. It emits `clicked(x, y)` and, while its
    `aiming` is set, `aimed(Pose)` for a drag in place of panning.
    """

    def __init__(self, floor: Floor, parent: QWidget | None = None) -> None:
        super().__init__(parent, background=theme.colours().unknown)
        self.floor = floor
        self.pose: Pose | None = None
        self.route: Route | None = None
        self.other_routes: Route | None = None
        self._verdict = Verdict()
        self._laser = self._track = _NO_POINTS
        self._obstacles: tuple[Obstacle, ...] = ()
        self._fitted = True
        self.view_box = box = _Box()
        self.setCentralItem(box)
        self._backdrop = Layer(box, self._draw_backdrop, -300, cached=True)
        self._trip = Layer(box, self._draw_trip, -200, cached=True)
        self._trail = Layer(box, self._draw_track, -190)
        self._scan = Layer(box, self._draw_laser, -180)
        self._labels = Layer(box, self._draw_labels, -150, cached=True)
        self._base = Layer(box, self._draw_base, -120)
        box.sigResized.connect(self._refit)
        box.sigRangeChangedManually.connect(self._keep_view)
        self.setAccessibleName("Map")
        self.setAccessibleDescription("Arrow keys pan, plus and minus zoom, Home shows it all.")
        self.setMinimumSize(160, 100)
        self._frame_grid()

    def set_floor(self, floor: Floor) -> None:
        """The view stays where it is unless the grid is another."""
        before, self.floor = self.floor, floor
        if floor.grid is not before.grid:
            self._frame_grid()
        self._redraw()

    def show_base(self, pose: Pose | None, laser: Floats = _NO_POINTS) -> None:
        """`laser` is in the base's frame. A pose that is not finite is not drawn."""
        known = pose is not None and math.isfinite(pose.x + pose.y + pose.yaw)
        self.pose = pose if known else None
        self._laser = laser[np.isfinite(laser).all(axis=1)]
        self._scan.update()
        self._base.update()

    def show_route(
        self, route: Route | None, verdict: Verdict | None = None, others: Route | None = None
    ) -> None:
        """`others` are the rest of a job's routes, which are drawn faintly."""
        self.route, self._verdict, self.other_routes = route, verdict or Verdict(), others
        self._trip.update()

    def show_track(self, points: Floats) -> None:
        self._track = points
        self._trail.update()

    def show_obstacles(self, obstacles: Sequence[Obstacle]) -> None:
        if tuple(obstacles) != self._obstacles:
            self._obstacles = tuple(obstacles)
            self._trip.update()

    def fit(self) -> None:
        self._fitted = True
        self.view_box.setRange(self._known_area, padding=0.04)

    def bring_into_view(self, points: Floats) -> None:
        """Widen the view if any of the points (n, 2) lies outside it."""
        wanted = QRectF(QPointF(*points.min(axis=0)), QPointF(*points.max(axis=0)))
        view = self.view_box.viewRect()
        if not (view.contains(wanted.topLeft()) and view.contains(wanted.bottomRight())):
            self.view_box.setRange(view | wanted.adjusted(-0.5, -0.5, 0.5, 0.5))

    def zoom(self, steps: int) -> None:
        """In for positive steps, about the base if that is in view."""
        self._keep_view()
        pose, view = self.pose, self.view_box.viewRect()
        centre = (pose.x, pose.y) if pose and view.contains(pose.x, pose.y) else None
        self.view_box.scaleBy((_ZOOM_STEP**-steps,) * 2, centre)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in ARROWS:
            self._keep_view()
            step = self.view_box.viewRect().width() * _PAN_STEP
            self.view_box.translateBy([step * sign for sign in ARROWS[key]])
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(-1 if key == Qt.Key.Key_Minus else 1)
        elif key == Qt.Key.Key_Home:
            self.fit()
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.StyleChange and self.scene():
            self.setBackground(theme.colours().unknown)
            self._redraw()

    def _redraw(self) -> None:
        for item in self.scene().items():
            item.update()

    def _frame_grid(self) -> None:
        self._known_area = known_area(self.floor.grid)
        span = max(self._known_area.width(), self._known_area.height(), 1.0)
        self.view_box.setLimits(minXRange=0.5, maxXRange=40 * span)
        self.fit()

    def _refit(self) -> None:
        if self._fitted:
            self.fit()

    def _keep_view(self) -> None:
        self._fitted = False

    def _draw_backdrop(self, canvas: Canvas) -> None:
        draw_grid(canvas, self.floor.grid)
        for zone in self.floor.zones:
            draw_zone(canvas, zone)

    def _draw_labels(self, canvas: Canvas) -> None:
        draw_labels(canvas, self.floor)

    def _draw_trip(self, canvas: Canvas) -> None:
        if self.other_routes:
            marks.draw_other_routes(canvas, self.other_routes)
        if self.route and self.route.legs:
            marks.draw_route(canvas, self.route, self._verdict, self.floor.limits)
        for obstacle in self._obstacles:
            marks.draw_obstacle(canvas, obstacle)

    def _draw_track(self, canvas: Canvas) -> None:
        if len(self._track):
            marks.draw_track(canvas, self._track)

    def _draw_laser(self, canvas: Canvas) -> None:
        if self.pose and len(self._laser):
            marks.draw_laser(canvas, self.pose.to_parent(self._laser))

    def _draw_base(self, canvas: Canvas) -> None:
        if self.pose:
            marks.draw_base(canvas, self.pose, self.floor.limits)
