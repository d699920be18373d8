"""What changes on the map: the route, the track, the laser, obstacles and the base."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainterPath

from app.widgets.map.canvas import Canvas, faded
from core.base.route import Route
from core.gate.verdict import Level, Verdict
from core.geometry import Floats, Pose
from core.limits import BaseLimits
from core.site import Obstacle

_ARROW = np.array([[0.62, 0.0], [-0.42, 0.46], [-0.18, 0.0], [-0.42, -0.46]])
_HEADING = np.array([[0.5, 0], [1.9, 0], [1.45, 0.35], [1.9, 0], [1.45, -0.35]])  # in ems
_POSES_APART = 2


def draw_route(canvas: Canvas, route: Route, verdict: Verdict, limits: BaseLimits) -> None:
    """The band that the body sweeps, and a line coloured by what the gate says of each stretch."""
    painter, colours = canvas.painter, canvas.colours
    whole, width = _path(canvas, route), canvas.em * 0.19
    painter.setBrush(Qt.BrushStyle.NoBrush)
    canvas.stroke(faded(colours.allow, 0.16), max(limits.width * canvas.pixels_per_m, 3 * width))
    painter.drawPath(whole)
    canvas.stroke(colours.allow, width)
    painter.drawPath(whole)
    for reason in reversed(verdict.reasons):
        if reason.level > Level.ALLOW:
            canvas.stroke(colours.of_level(reason.level), width * 1.15)
            for start, end in reason.spans or ((0, len(route.poses)),):
                painter.drawPath(_path(canvas, route, start, end))
    canvas.stroke(colours.allow, width * 0.7)
    _draw_halts(canvas, route)
    if (last := route.legs[-1]).kind == "turn":
        draw_heading(canvas, last.end, colours.allow)


def draw_other_routes(canvas: Canvas, routes: Route) -> None:
    canvas.painter.setBrush(Qt.BrushStyle.NoBrush)
    canvas.stroke(faded(canvas.colours.allow, 0.5), canvas.em * 0.09)
    canvas.painter.drawPath(_path(canvas, routes))
    _draw_halts(canvas, routes)


def _path(canvas: Canvas, route: Route, start: int = 0, end: int | None = None) -> QPainterPath:
    """Leg by leg, since those of a job need not join up."""
    path, end = QPainterPath(), len(route.poses) if end is None else end
    for span in route.spans:
        points = route.poses[max(span.start, start) : min(span.stop, end), :2]
        if len(points):
            path.addPolygon(canvas.polygon(np.vstack([points[::_POSES_APART], points[-1]])))
    return path


def _draw_halts(canvas: Canvas, route: Route) -> None:
    radius = canvas.em / 2
    for halt in (leg.end for leg in route.legs if leg.stop or leg is route.legs[-1]):
        canvas.painter.drawEllipse(canvas.to_pixels.map(QPointF(halt.x, halt.y)), radius, radius)


def draw_heading(canvas: Canvas, pose: Pose, colour: str) -> None:
    canvas.stroke(colour, canvas.em * 0.13)
    arrow = pose.to_parent(_HEADING * canvas.em / canvas.pixels_per_m)
    canvas.painter.drawPolyline(canvas.polygon(arrow))


def draw_cursor(canvas: Canvas, x: float, y: float) -> None:
    painter, centre, radius = canvas.painter, canvas.to_pixels.map(QPointF(x, y)), canvas.em / 2
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for colour, width in ((canvas.colours.floor, 4.5), (canvas.colours.text, 1.8)):
        canvas.stroke(colour, width)
        painter.drawEllipse(centre, radius, radius)
        for way in (QPointF(1, 0), QPointF(0, 1), QPointF(-1, 0), QPointF(0, -1)):
            painter.drawLine(centre + way * radius * 0.5, centre + way * radius * 1.6)


def draw_track(canvas: Canvas, track: Floats) -> None:
    canvas.stroke(canvas.colours.info, canvas.em * 0.14)
    canvas.painter.drawPolyline(canvas.polygon(track))


def draw_laser(canvas: Canvas, returns_in_map: Floats) -> None:
    canvas.stroke(canvas.colours.laser, 2.6)
    canvas.painter.drawPoints(canvas.polygon(returns_in_map))


def draw_obstacle(canvas: Canvas, obstacle: Obstacle) -> None:
    radius = max(obstacle.radius * canvas.pixels_per_m, 3)
    canvas.stroke(canvas.colours.stop, 1.5)
    canvas.painter.setBrush(faded(canvas.colours.stop, 0.55))
    canvas.painter.drawEllipse(
        canvas.to_pixels.map(QPointF(obstacle.x, obstacle.y)), radius, radius
    )


def draw_base(canvas: Canvas, pose: Pose, limits: BaseLimits) -> None:
    """The footprint to scale, or a marker where that would be too small to see."""
    painter, colours = canvas.painter, canvas.colours
    centre = canvas.to_pixels.map(QPointF(pose.x, pose.y))
    marker_px, body_px = canvas.em * 0.56, limits.diagonal / 2 * canvas.pixels_per_m
    halo_px = max(marker_px, body_px) + canvas.em * 0.35
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(faded(colours.info, 0.22))
    painter.drawEllipse(centre, halo_px, halo_px)
    canvas.stroke(colours.on_fill, 1.5)
    painter.setBrush(QColor(colours.info_fill))
    if body_px > marker_px:
        painter.drawPolygon(canvas.polygon(pose.to_parent(np.array(limits.outline))))
        arrow_m = 0.7 * min(limits.length, limits.width)
    else:
        painter.drawEllipse(centre, marker_px, marker_px)
        arrow_m = 1.1 * marker_px / canvas.pixels_per_m
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(colours.on_fill))
    painter.drawPolygon(canvas.polygon(pose.to_parent(_ARROW * arrow_m)))
