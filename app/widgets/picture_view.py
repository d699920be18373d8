"""A camera's picture. One that is not live is faded, and says why."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from app import theme
from app.widgets.announce import announce
from app.widgets.layouts import column
from app.widgets.plain import plain_label, set_role, set_tone

_STALE_OPACITY = 0.3


def image_of(rgb: bytes, width: int, height: int) -> QImage:
    return QImage(rgb, width, height, 3 * width, QImage.Format.Format_RGB888).copy()


class PictureView(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.image = QImage()
        self.state = plain_label(role="small", tone="allow")
        self.message = plain_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.message, None, margin=12))
        self.setMinimumSize(160, 100)
        self.setAccessibleName(name)

    def show_image(self, image: QImage, trouble: str, announcing: bool = True) -> None:
        changed = bool(trouble) != bool(self.message.text())
        self.image = image
        self.state.setText("" if trouble else "Live")
        self.message.setText(trouble)
        self.message.setVisible(bool(trouble))
        if trouble:
            set_role(self.message, "muted" if image.isNull() else "badge")
            set_tone(self.message, "" if image.isNull() else "limit")
        self.setAccessibleDescription(trouble or "Live")
        if changed and announcing:
            announce(self, f"{self.accessibleName()}: {self.accessibleDescription()}")
        self.update()

    def paint_over(self, painter: QPainter, area: QRectF) -> None:
        """Over a live picture, which fills `area`."""

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().unknown))
            if self.image.isNull():
                return
            area, stale = QRectF(), bool(self.message.text())
            area.setSize(self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio))
            area.moveCenter(QRectF(self.rect()).center())
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.setOpacity(_STALE_OPACITY if stale else 1.0)
            painter.drawImage(area, self.image)
            if not stale:
                painter.setClipRect(area)
                self.paint_over(painter, area)
