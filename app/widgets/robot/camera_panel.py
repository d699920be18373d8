"""A real robot's camera. It is off until asked for, and a picture that is not live says so."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QImage

from adapters.ros.camera import Camera, CameraView
from app.widgets.background import Background
from app.widgets.layouts import button
from app.widgets.picture_view import PictureView, image_of

_POLL_MS = 100
_OFF = CameraView(trouble="The camera is off.")


class CameraPanel(PictureView):
    turned_on = Signal()

    def __init__(self, url: str, topic: str) -> None:
        super().__init__("Camera")
        self._url, self._topic = url, topic
        self._camera: Camera | None = None
        self._shown = CameraView()
        self._background = Background(self)
        self.switch = button("Turn on", self.toggle, "link")
        self.switch.setAccessibleDescription("The robot's camera")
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
        self._shown, picture, image = view, view.picture, self.image
        if picture is not before.picture:
            image = image_of(picture.tobytes(), *picture.size) if picture else QImage()
        self.show_image(image, view.trouble, announcing=self._camera is not None)
