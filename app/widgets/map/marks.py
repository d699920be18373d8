"""What changes on the map: the route, the track, the laser, obstacles and the base."""

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor

from app.widgets.map.canvas import Canvas, faded
from core.base.route import Route
from core.gate.verdict import Level, Verdict
from core.geometry import Floats, Pose
from core.limits import BaseLimits
from core.site import Obstacle

_ARROW = np.array([[0.62, 0.0], [-0.42, 0.46], [-0.18, 0.0], [-0.42, -0.46]])


def draw_route(canvas: Canvas, route: Route, verdict: Verdict, limits: BaseLimits) -> None:
    """The band that the body sweeps, and a line coloured by what the gate says of each stretch."""
    painter, colours = canvas.painter, canvas.colours
    points, width = route.poses[:, :2], canvas.em * 0.19
    canvas.stroke(faded(colours.allow, 0.16), max(limits.width * canvas.pixels_per_m, 3 * width))
    painter.drawPolyline(canvas.polygon(points))
    canvas.stroke(colours.allow, width)
    painter.drawPolyline(canvas.polygon(points))
    for reason in reversed(verdict.reasons):
        if reason.level > Level.ALLOW:
            canvas.stroke(colours.of_level(reason.level), width * 1.15)
            for start, end in reason.spans or ((0, len(points)),):
                painter.drawPolyline(canvas.polygon(points[start:end]))
    canvas.stroke(colours.allow, width * 0.7)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for halt in (leg.end for leg in route.legs if leg.stop or leg is route.legs[-1]):
        painter.drawEllipse(canvas.to_pixels.map(QPointF(halt.x, halt.y)), 2.6 * width, 2.6 * width)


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
