"""What stays put on the map: floor, walls and zones."""

import math

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QColor, QImage, QPainter, QPainterPath

from app.widgets.map.canvas import Canvas, faded
from core.occupancy_grid import FREE, UNKNOWN, OccupancyGrid
from core.site import Zone


def known_area(grid: OccupancyGrid) -> QRectF:
    """In metres. Maps often lie in a wide margin of unknown cells."""
    known = grid.cells != UNKNOWN
    rows, columns = np.flatnonzero(known.any(axis=1)), np.flatnonzero(known.any(axis=0))
    if not len(rows):
        rows, columns = np.arange(grid.height), np.arange(grid.width)
    first, last = grid.centres_of(rows[[0, -1]], columns[[0, -1]])
    half = grid.resolution / 2
    return QRectF(QPointF(*(first - half)), QPointF(*(last + half)))


def draw_grid(canvas: Canvas, grid: OccupancyGrid) -> None:
    """Only the cells in view, and no finer than the screen, so a huge map costs little more."""
    view = canvas.to_pixels.inverted()[0].mapRect(canvas.rect)
    corners = np.array([[view.left(), view.top()], [view.right(), view.bottom()]])
    (bottom, top), (left, right) = np.maximum(grid.cells_of(corners), 0)
    cell_px = canvas.pixels_per_m * grid.resolution
    step = max(1, math.floor(1 / cell_px))
    cells = _pooled(grid.cells[bottom : top + 1, left : right + 1], step)
    if not cells.size:
        return
    palette = np.full(256, QColor(canvas.colours.wall).rgba(), np.uint32)
    palette[FREE] = QColor(canvas.colours.floor).rgba()
    palette[UNKNOWN] = QColor(canvas.colours.unknown).rgba()
    pixels = palette[cells.view(np.uint8)]
    height, width = pixels.shape
    size = grid.resolution
    painter = canvas.painter
    painter.save()
    painter.setTransform(canvas.to_pixels, True)
    painter.translate(grid.origin_x + left * size, grid.origin_y + bottom * size)
    painter.scale(size * step, size * step)
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, cell_px < 2)
    painter.drawImage(0, 0, QImage(pixels.data, width, height, QImage.Format.Format_RGB32))
    painter.restore()


def _pooled(cells: NDArray[np.int8], step: int) -> NDArray[np.int8]:
    """The highest of each block, so that a thin wall never vanishes when zoomed out."""
    for _ in range(2):
        pooled = cells[::step].copy()
        for offset in range(1, step):
            rows = cells[offset::step]
            np.maximum(pooled[: len(rows)], rows, out=pooled[: len(rows)])
        cells = pooled.T
    return np.ascontiguousarray(cells)


def zone_colour(canvas: Canvas, zone: Zone) -> str:
    return canvas.colours.stop if zone.forbidden else canvas.colours.limit


def draw_zone(canvas: Canvas, zone: Zone) -> None:
    """Forbidden zones are hatched and slow ones dashed, so that colour is not the only sign."""
    painter, colour = canvas.painter, zone_colour(canvas, zone)
    outline = QPainterPath()
    outline.setFillRule(Qt.FillRule.OddEvenFill if zone.holes else Qt.FillRule.WindingFill)
    for ring in (zone.polygon, *zone.holes):
        outline.addPolygon(canvas.polygon(np.array(ring)))
        outline.closeSubpath()
    canvas.stroke(colour, 1.3, Qt.PenStyle.SolidLine if zone.forbidden else Qt.PenStyle.DashLine)
    painter.setBrush(faded(colour, 0.09))
    painter.drawPath(outline)
    if zone.forbidden:
        painter.setBrush(QBrush(faded(colour, 0.3), Qt.BrushStyle.BDiagPattern))
        painter.drawPath(outline)
