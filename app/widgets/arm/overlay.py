"""The words over a picture of the table: its sides, places, zones and the chosen object."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from adapters.mujoco_arm.view.props import zone_height
from adapters.mujoco_arm.view.shot import Shot
from app import theme
from app.widgets.map.canvas import faded
from core.arm.robot_model import TableTop
from core.arm.scene import Point, SceneObject

_BESIDE_M = 0.07
_MOST_LABELS = 40
_LONGEST_LABEL_EM = 10


def draw_overlay(painter: QPainter, area: QRectF, shot: Shot, chosen: str | None = None) -> None:
    """A label that would cover an earlier one is left out."""
    colours, scene = theme.colours(), shot.state.scene
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    font = painter.font()
    font.setPointSizeF(font.pointSizeF() * 0.88)
    font.setWeight(QFont.Weight.Medium)
    painter.setFont(font)
    labels = _Labels(painter, area, shot)
    if chosen and chosen in scene:
        labels.ring(scene[chosen], colours.info_fill)
        labels.put(chosen, _above(scene[chosen]), colours.info, lift=1.0)
    for side, point in _sides(shot.state.model.table_top).items():
        labels.put(side, point, colours.muted)
    for item in scene.items:
        if item.name not in (chosen, f"{item.color} {item.shape}"):  # the rest speak for themselves
            labels.put(item.name, _above(item), colours.text, lift=0.8)
    for zone in shot.table.zones[:_MOST_LABELS]:
        x, y = np.mean(zone.polygon, axis=0)
        colour = colours.stop if zone.forbidden else colours.limit
        labels.put(zone.name, (x, y, zone_height(zone) / 2), colour)
    for place in shot.table.places[:_MOST_LABELS]:
        labels.put(place.name, (place.x - 0.04, place.y, 0.0), colours.info, lift=0.6)
    painter.restore()


def _sides(top: TableTop) -> dict[str, Point]:
    x, y = top.middle[0] - 0.05, top.half_width + _BESIDE_M
    return {
        "Left": (x, -y, 0.0),
        "Right": (x, y, 0.0),
        "Front": (top.front + 0.03, 0.0, -0.05),
        "Back": (top.back - _BESIDE_M, 0.6 * top.half_width, 0.0),
    }


def _above(item: SceneObject) -> Point:
    return (*item.spot, item.top)


class _Labels:
    def __init__(self, painter: QPainter, area: QRectF, shot: Shot) -> None:
        self._painter, self._area, self._camera = painter, area, shot.view
        self._taken: list[QRectF] = []

    def ring(self, item: SceneObject, colour: str) -> None:
        if (centre := self._pixel(item.position)) is not None:
            radius = 0.95 * item.size * self._camera.pixels_per_m(item.position, *self._size)
            self._painter.setPen(QPen(QColor(colour), 2))
            self._painter.setBrush(Qt.BrushStyle.NoBrush)
            self._painter.drawEllipse(centre, radius, radius)

    def put(self, text: str, point: Point, colour: str, lift: float = 0.0) -> None:
        """`lift` is in lines of text."""
        painter, centre = self._painter, self._pixel(point)
        if centre is None or not self._area.contains(centre):
            return
        metrics = painter.fontMetrics()
        em = metrics.height()
        text = metrics.elidedText(text, Qt.TextElideMode.ElideRight, _LONGEST_LABEL_EM * em)
        box = QRectF(QPointF(), QSizeF(metrics.horizontalAdvance(text) + 10, em + 2))
        box.moveCenter(centre - QPointF(0, lift * em))
        box.moveLeft(min(max(box.left(), self._area.left()), self._area.right() - box.width()))
        if any(map(box.intersects, self._taken)):
            return
        self._taken.append(box)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(faded(theme.colours().surface, 0.9))
        painter.drawRoundedRect(box, 4, 4)
        painter.setPen(QColor(colour))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    @property
    def _size(self) -> tuple[float, float]:
        return self._area.width(), self._area.height()

    def _pixel(self, point: Point) -> QPointF | None:
        pixel = self._camera.project(point, *self._size)
        return None if pixel is None else QPointF(*pixel) + self._area.topLeft()
