"""The words over a picture of the table: its sides, places, zones and the chosen object."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QPainter, QPen

from adapters.mujoco_arm.view.camera import Camera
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
    labels = Labels(painter, area, partial(_pixel, shot.view, area))
    if chosen and chosen in scene:
        _ring(painter, area, shot.view, scene[chosen])
        labels.put(chosen, above(scene[chosen]), colours.info, lift=1.0)
    for side, point in _sides(shot.state.model.table_top).items():
        labels.put(side, point, colours.muted)
    for item in scene.items:
        if item.name not in (chosen, f"{item.color} {item.shape}"):  # the rest speak for themselves
            labels.put(item.name, above(item), colours.text, lift=0.8)
    for zone in shot.table.zones[:_MOST_LABELS]:
        x, y = np.mean(zone.polygon, axis=0)
        colour = colours.stop if zone.forbidden else colours.limit
        labels.put(zone.name, (x, y, zone_height(zone) / 2), colour)
    for outline in shot.state.obstacles:
        x, y = np.mean(outline.polygon, axis=0)
        labels.put("not recognised", (x, y, zone_height(outline) / 2), colours.stop)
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


def above(item: SceneObject) -> Point:
    return (*item.spot, item.top)


def _ring(painter: QPainter, area: QRectF, camera: Camera, item: SceneObject) -> None:
    if (centre := _pixel(camera, area, item.position)) is not None:
        radius = 0.95 * item.size * camera.pixels_per_m(item.position, area.width(), area.height())
        painter.setPen(QPen(QColor(theme.colours().info_fill), 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(centre, radius, radius)


def _pixel(camera: Camera, area: QRectF, point: Point) -> QPointF | None:
    pixel = camera.project(point, area.width(), area.height())
    return None if pixel is None else QPointF(*pixel) + area.topLeft()


class Labels:
    def __init__(
        self, painter: QPainter, area: QRectF, pixel: Callable[[Point], QPointF | None]
    ) -> None:
        self._painter, self._area, self._pixel = painter, area, pixel
        self._taken: list[QRectF] = []
        font = painter.font()
        font.setPointSizeF(font.pointSizeF() * 0.88)
        font.setWeight(QFont.Weight.Medium)
        painter.setFont(font)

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
