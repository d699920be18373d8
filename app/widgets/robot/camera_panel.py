"""A real robot's camera. It is off until asked for, and a picture that is not live says so."""

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from adapters.ros.camera import Camera, CameraView
from app import theme
from app.widgets.announce import announce
from app.widgets.background import Background
from app.widgets.layouts import button, column
from app.widgets.plain import plain_label, set_role, set_tone

_POLL_MS = 100
_OFF = CameraView(trouble="The camera is off.")
_STALE_OPACITY = 0.3


class CameraPanel(QWidget):
    turned_on = Signal()

    def __init__(self, url: str, topic: str) -> None:
        super().__init__()
        self._url, self._topic = url, topic
        self._camera: Camera | None = None
        self._shown = CameraView()
        self._background = Background(self)
        self.image = QImage()
        self.state = plain_label(role="small", tone="allow")
        self.switch = button("Turn on", self.toggle, "link")
        self.switch.setAccessibleDescription("The robot's camera")
        self.message = plain_label(wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(None, self.message, None, margin=12))
        self.setMinimumSize(160, 100)
        self.setAccessibleName("Camera")
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self.refresh)
        self.refresh()

    def toggle(self) -> None:
        if self._camera:
            self.shutdown()
        else:
            self._camera = Camera(self._url, self._topic)
            self._timer.start()
            self.turned_on.emit()
        self.switch.setText("Turn off" if self._camera else "Turn on")
        self.refresh()

    def shutdown(self) -> None:
        self._timer.stop()
        if camera := self._camera:
            self._camera = None
            self._background.run(camera.close)

    def refresh(self) -> None:
        before, view = self._shown, self._camera.view if self._camera else _OFF
        if view.picture is before.picture and view.trouble == before.trouble:
            return
        self._shown = view
        if (picture := view.picture) is None:
            self.image = QImage()
        elif picture is not before.picture:
            pixels, (width, height) = picture.tobytes(), picture.size
            self.image = QImage(
                pixels, width, height, 3 * width, QImage.Format.Format_RGB888
            ).copy()
        self.state.setText("" if view.trouble else "Live")
        self.message.setText(view.trouble)
        self.message.setVisible(bool(view.trouble))
        set_role(self.message, "badge" if picture else "muted")
        set_tone(self.message, "limit" if picture else "")
        self.setAccessibleDescription(view.trouble or "Live")
        if bool(view.trouble) != bool(before.trouble) and self._camera:
            announce(self, f"Camera: {self.accessibleDescription()}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), QColor(theme.colours().unknown))
            if not self.image.isNull():
                area = QRectF()
                area.setSize(
                    self.image.size().scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                )
                area.moveCenter(QRectF(self.rect()).center())
                painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
                painter.setOpacity(_STALE_OPACITY if self._shown.trouble else 1.0)
                painter.drawImage(area, self.image)
