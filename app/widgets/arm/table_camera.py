"""What the table's camera sees, what was recognised in it, and the ghosts of the open question."""

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from app import theme
from app.runtime import Runtime
from app.widgets.arm.arm_view import asked_ghosts
from app.widgets.arm.calibration_dialog import CalibrationDialog
from app.widgets.arm.overlay import Labels, above
from app.widgets.picture_view import PictureView, image_of
from core.arm.scene import Point
from core.geometry import Floats
from core.perception.camera import Calibration, Frame
from core.perception.solids import corners
from core.tabletop.wording import sentence

_POLL_MS = 100
_SOLID, _DASHED, _DOTTED = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine


class TableCamera(PictureView):
    calibrated = Signal(str)  # the result, in words

    def __init__(self, runtime: Runtime) -> None:
        super().__init__("Table camera")
        assert runtime.arm
        assert runtime.sight
        self._runtime, self._arm, self._sight = runtime, runtime.arm, runtime.sight
        self._frame: Frame | None = None
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def calibrate(self) -> None:
        assert self._sight.live
        dialog = self.window().findChild(CalibrationDialog)
        if dialog is None:
            dialog = CalibrationDialog(self.window(), self._arm.table, self._sight.live)
            dialog.calibrated.connect(self.calibrated)
        dialog.show()
        dialog.activateWindow()

    def shutdown(self) -> None:
        self._timer.stop()

    def refresh(self) -> None:
        if self.visibleRegion().isEmpty():
            return
        frame, image, trouble = self._sight.picture[0], self.image, self._sight.trouble
        if frame is not self._frame:
            image = image_of(frame.color.tobytes(), *frame.size) if frame else QImage()
        self._frame = frame
        self.show_image(image, sentence(trouble) if trouble else "")

    def paint_over(self, painter: QPainter, area: QRectF) -> None:
        if lens := self._sight.picture[1]:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._mark(_Marks(painter, area, lens))

    def _mark(self, marks: "_Marks") -> None:
        state, colours = self._arm.state, theme.colours()
        for item in sorted(state.scene.items, key=lambda item: item.bottom):
            x, y = item.spot
            if item.bottom < item.size / 2:
                marks.labels.put(item.name, (x + item.size, y, 0.0), colours.text, lift=-0.6)
            else:
                marks.labels.put(item.name, above(item), colours.text, lift=1.0)
        for item in state.scene.items:
            marks.outline(corners(item), colours.allow_fill, _DOTTED if item.hidden else _SOLID)
        for ghost in asked_ghosts(self._runtime).items:
            marks.outline(corners(ghost), colours.info_fill, _DASHED)
        for zone in state.obstacles:
            prism = np.array([(x, y, z) for x, y in zone.polygon for z in (0, zone.height or 0)])
            marks.outline(prism, colours.stop_fill, _SOLID)
            marks.labels.put("not recognised", tuple(prism.mean(axis=0)), colours.stop)


class _Marks:
    def __init__(self, painter: QPainter, area: QRectF, lens: Calibration) -> None:
        self._painter, self._area, self._lens = painter, area, lens
        self.labels = Labels(painter, area, self._pixel)

    def outline(self, points: Floats, colour: str, style: Qt.PenStyle) -> None:
        hull = shapely.MultiPoint(self._pixels(points)).convex_hull
        self._painter.setPen(QPen(QColor(colour), 2, style))
        self._painter.setBrush(Qt.BrushStyle.NoBrush)
        self._painter.drawPolygon(QPolygonF([QPointF(*at) for at in shapely.get_coordinates(hull)]))

    def _pixel(self, point: Point) -> QPointF:
        return QPointF(*self._pixels(np.array([point]))[0])

    def _pixels(self, points: Floats) -> Floats:
        area = self._area
        scaled = (self._lens.project(points)[:, :2] + 0.5) * area.width() / self._lens.width
        return np.add(scaled, area.topLeft().toTuple())
