"""The table in 3D. It draws the shots that it is handed and reports what the person does to it."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QWidget

from adapters.mujoco_arm.view.camera import Camera
from adapters.mujoco_arm.view.shot import Shot
from app import theme
from app.widgets.announce import announce
from app.widgets.arm.frames import Frames, Wish
from app.widgets.arm.overlay import draw_overlay
from core.arm.scene import SceneObject

_ORBIT_DEG, _DEG_PER_PX = 8.0, 0.35
_ZOOM_STEP = 1.15
_PUSH_M = 0.05
_LARGEST = QSize(2560, 1600)
_ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
_KEYS = (
    "Arrow keys orbit, plus and minus zoom, Home resets the view. Space chooses an object, "
    "Shift with an arrow key pushes it, and Delete removes it."
)


class SceneView(QWidget):
    pushed = Signal(str, float, float)  # an object, to this x and y
    removed = Signal(str)

    def __init__(self, shot: Callable[[], Shot]) -> None:
        super().__init__()
        self.camera = Camera()
        self.chosen: str | None = None
        self.failure: str | None = None
        self.image = QImage()
        self.shown: Shot | None = None
        self._shot = shot
        self._pointer = QPointF()
        self._grabbed: SceneObject | None = None
        self._dragged: SceneObject | None = None  # the grabbed object, where it would be set down
        self.frames = Frames(self._wish, self)
        self.frames.drawn.connect(self._show_frame)
        self.frames.failed.connect(self._show_failure)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)
        self.setMinimumSize(160, 100)
        self.setAccessibleName("Arm")
        self.setAccessibleDescription(_KEYS)

    def look(self, camera: Camera) -> None:
        self.camera = camera
        self.frames.refresh()

    def zoom(self, steps: float) -> None:
        self.look(self.camera.zoomed(_ZOOM_STEP**steps))

    def choose(self, name: str | None) -> None:
        self.chosen = name
        self.update()

    def choose_next(self) -> None:
        names: list[str | None] = [None, *self._shot().state.scene.names]
        after = names.index(self.chosen) + 1 if self.chosen in names else 1
        self.choose(names[after % len(names)])
        announce(self, self.chosen or "No object")

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, area = theme.colours(), QRectF(self.rect())
        with QPainter(self) as painter:
            if self.shown and not self.failure:
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.drawImage(area, self.image)
                draw_overlay(painter, area, self.shown, self.chosen)
            else:
                painter.fillRect(area, QColor(colours.unknown))
                painter.setPen(QColor(colours.muted))
                flags = Qt.AlignmentFlag.AlignCenter.value | Qt.TextFlag.TextWordWrap.value
                painter.drawText(area.adjusted(16, 8, -16, -8), flags, self.failure or "Starting…")
            if self.hasFocus():
                painter.setPen(QPen(QColor(colours.info), 2))
                painter.drawRect(area.adjusted(1, 1, -1, -1))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, scene = event.key(), self._shot().state.scene
        chosen = scene[self.chosen] if self.chosen and self.chosen in scene else None
        if key in _ARROWS and event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            if chosen:
                (x, y), (right, back) = chosen.spot, _ARROWS[key]
                self.pushed.emit(chosen.name, x - back * _PUSH_M, y + right * _PUSH_M)
        elif key in _ARROWS:
            across, up = _ARROWS[key]
            self.look(self.camera.orbited(across * _ORBIT_DEG, up * _ORBIT_DEG))
        elif key in (Qt.Key.Key_Plus, Qt.Key.Key_Equal, Qt.Key.Key_Minus):
            self.zoom(-1 if key == Qt.Key.Key_Minus else 1)
        elif key == Qt.Key.Key_Home:
            self.look(Camera())
        elif key == Qt.Key.Key_Space:
            self.choose_next()
        elif key == Qt.Key.Key_Delete and chosen:
            self.removed.emit(chosen.name)
        else:
            event.ignore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position()
        if event.button() == Qt.MouseButton.LeftButton:
            self._grabbed = self._item_at(self._pointer)
            self.choose(self._grabbed.name if self._grabbed else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        travel = position - self._pointer
        if not event.buttons():
            over = self._item_at(position)
            self.setCursor(Qt.CursorShape.OpenHandCursor if over else Qt.CursorShape.ArrowCursor)
        elif not (item := self._grabbed):
            self._pointer = position
            self.look(self.camera.orbited(-travel.x() * _DEG_PER_PX, travel.y() * _DEG_PER_PX))
        elif self._dragged or travel.manhattanLength() >= QApplication.startDragDistance():
            pixel = position.x(), position.y()
            if spot := self.camera.spot_at(pixel, item.size / 2, self.width(), self.height()):
                self._dragged = item.standing_at(spot, yaw=item.yaw)
                self.frames.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        dragged, self._dragged, self._grabbed = self._dragged, None, None
        if dragged:
            self.pushed.emit(dragged.name, *dragged.spot)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._item_at(event.position()):
            self.mousePressEvent(event)
        else:
            self.look(Camera())

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(event.angleDelta().y() / 120)

    def _item_at(self, position: QPointF) -> SceneObject | None:
        items = self.shown.state.scene.items if self.shown else ()
        return self.camera.item_at((position.x(), position.y()), items, self.width(), self.height())

    def _wish(self) -> Wish | None:
        if self.visibleRegion().isEmpty() or self.window().isMinimized():
            return None
        shot = replace(self._shot(), camera=self.camera, dark=theme.is_dark())
        if self._dragged:
            ghosts = replace(shot.ghosts, items=(*shot.ghosts.items, self._dragged))
            shot = replace(shot, ghosts=ghosts)
        size = self.size() * self.devicePixelRatioF()
        fitted = size.scaled(size.boundedTo(_LARGEST), Qt.AspectRatioMode.KeepAspectRatio)
        return Wish(shot, fitted)

    def _show_frame(self, image: QImage, shot: Shot) -> None:
        self.image, self.shown = image, shot
        self.update()

    def _show_failure(self, reason: str) -> None:
        self.failure = (
            f"The arm cannot be drawn here. It still works, and Task lists where things are."
            f"\n\n{reason}"
        )
        self.setAccessibleDescription(self.failure)
        self.update()
