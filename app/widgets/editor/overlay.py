"""What the editor draws over the plan: objects, the chosen thing and what is being added."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor

from adapters.mujoco_arm.view.colors import rgb_of
from app.widgets.editor import edits
from app.widgets.editor.areas import Area
from app.widgets.editor.edits import Choice
from app.widgets.map.canvas import Canvas, faded
from core.arm.robot_model import TableTop
from core.arm.scene import Spot, scene_of
from core.names import name_key
from core.site import Arrangement, Place, Routine, Site, TableObject, Waypoint, Zone


def draw_table(canvas: Canvas, area: Area, top: TableTop, objects: Sequence[TableObject]) -> None:
    painter = canvas.painter
    for item in sorted(scene_of(objects).items, key=lambda item: item.top):
        half = item.size / 2 * canvas.pixels_per_m
        box = _square(_pixel(canvas, area, item.spot), half)
        canvas.stroke(canvas.colours.muted, 1.2)
        painter.setBrush(QColor(*rgb_of(item.color)))
        if item.shape == "cube":
            painter.drawRoundedRect(box, 2, 2)
        else:
            painter.drawEllipse(box)
        if item.shape == "sphere":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(faded("white", 0.55))
            painter.drawEllipse(box.center() - QPointF(half, half) / 3, half / 4, half / 4)
    behind, aside = top.back - 0.035, top.half_width - 0.04
    for text, y in (("left", -aside), ("right", aside)):
        _write(canvas, _pixel(canvas, area, (behind, y)), text, canvas.colours.muted)
    _write(canvas, _pixel(canvas, area, (0, 0)), "arm", canvas.colours.floor)


def draw_choice(canvas: Canvas, area: Area, site: Site, choice: Choice) -> None:
    painter, thing = canvas.painter, choice.of(site)
    canvas.stroke(canvas.colours.info, 2.5)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    if isinstance(thing, Zone):
        outline = canvas.polygon(area.to_view(thing.polygon))
        painter.drawPolygon(outline)
        canvas.stroke(canvas.colours.info, 1.5)
        for index in range(outline.size()):
            chosen = index == choice.corner
            painter.setBrush(QColor(canvas.colours.info if chosen else canvas.colours.floor))
            painter.drawRect(_square(outline.at(index), canvas.em * (0.36 if chosen else 0.26)))
    elif isinstance(thing, Routine):
        _draw_stops(canvas, area, _spots_of(thing, area.places.of(site)))
    elif not isinstance(thing, Arrangement):
        spot = edits.points_of(site, choice)[0]
        centre, radius = _pixel(canvas, area, spot), canvas.em * 0.55
        if isinstance(thing, TableObject):
            radius = thing.size * 0.8 * canvas.pixels_per_m
        painter.drawEllipse(centre, radius, radius)
        if isinstance(thing, Place) and thing.yaw is not None and not area.turned:
            heading = QPointF(np.cos(thing.yaw), -np.sin(thing.yaw))
            painter.drawLine(centre + heading * radius, centre + heading * radius * 2.2)


def draw_cursor(canvas: Canvas, area: Area, cursor: Spot, corners: Sequence[Spot]) -> None:
    painter, centre = canvas.painter, _pixel(canvas, area, cursor)
    if corners:
        canvas.stroke(canvas.colours.info, 2, Qt.PenStyle.DashLine)
        painter.setBrush(faded(canvas.colours.info, 0.12))
        outline = rectangle(corners[0], cursor) if len(corners) == 1 else [*corners, cursor]
        painter.drawPolygon(canvas.polygon(area.to_view(outline)))
        canvas.stroke(canvas.colours.info, 8)
        painter.drawPoints(canvas.polygon(area.to_view(corners)))
    canvas.stroke(canvas.colours.info, 2)
    for reach in (QPointF(canvas.em, 0), QPointF(0, canvas.em)):
        painter.drawLine(centre + reach / 4, centre + reach)
        painter.drawLine(centre - reach / 4, centre - reach)


def rectangle(first: Spot, opposite: Spot) -> list[Spot]:
    return [first, (opposite[0], first[1]), opposite, (first[0], opposite[1])]


def _spots_of(routine: Routine, places: Sequence[Place]) -> dict[int, Spot]:
    """By their numbers in the form's list, which counts waits too."""
    by_key = {name_key(name): place for place in places for name in (place.name, *place.aliases)}
    stops = (by_key.get(name_key(s)) if isinstance(s, str) else s for s in routine.stops)
    return {n: (s.x, s.y) for n, s in enumerate(stops, 1) if isinstance(s, Place | Waypoint)}


def _draw_stops(canvas: Canvas, area: Area, spots: dict[int, Spot]) -> None:
    """Numbers only: a line between them would be taken for the route."""
    numbers: dict[Spot, list[str]] = {}
    for number, spot in spots.items():
        numbers.setdefault(spot, []).append(str(number))
    for spot, visits in numbers.items():
        centre, text = _pixel(canvas, area, spot), ", ".join(visits)
        margin = canvas.painter.fontMetrics().horizontalAdvance(text[1:]) / 2
        box = _square(centre, canvas.em * 0.55).adjusted(-margin, 0, margin, 0)
        canvas.stroke(canvas.colours.floor, 1.5)
        canvas.painter.setBrush(QColor(canvas.colours.info_fill))
        canvas.painter.drawRoundedRect(box, box.height() / 2, box.height() / 2)
        _write(canvas, centre, text, canvas.colours.on_fill)


def _pixel(canvas: Canvas, area: Area, spot: Spot) -> QPointF:
    return canvas.polygon(area.to_view(spot)).at(0)


def _square(centre: QPointF, half: float) -> QRectF:
    return QRectF(centre.x() - half, centre.y() - half, 2 * half, 2 * half)


def _write(canvas: Canvas, centre: QPointF, text: str, colour: str) -> None:
    canvas.painter.setPen(QColor(colour))
    canvas.painter.drawText(_square(centre, 6 * canvas.em), Qt.AlignmentFlag.AlignCenter, text)
