"""Leads through the calibration of a real camera, and ends with its measured error."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from adapters.atomic_file import write_atomically
from adapters.cameras.devices import LiveCamera
from adapters.hardware_extra import library
from app.widgets.announce import announce
from app.widgets.background import Background
from app.widgets.dialogs.dialog import Dialog
from app.widgets.dialogs.files import ask_to_save
from app.widgets.layouts import button, column
from app.widgets.picture_view import PictureView, image_of
from app.widgets.plain import plain_label, set_tone
from core.arm.robot_models import robot_model
from core.errors import SaysoError
from core.perception.camera import Frame
from core.site import Table
from core.tabletop.wording import sentence

if TYPE_CHECKING:
    from adapters.cameras.calibrating import Calibrator

_POLL_MS = 100
_FIRST = "Nothing will move. You need a ruler and the printed pages."


class CalibrationDialog(Dialog):
    calibrated = Signal(str)

    def __init__(self, parent: QWidget, table: Table, camera: LiveCamera) -> None:
        super().__init__(parent, "Calibrate the camera")
        self._table, self._camera = table, camera
        self._calibrator: Calibrator | None = None
        self._background, self._working = Background(self), False
        self.picture = PictureView("Camera")
        self.instruction = plain_label(role="heading", wrap=True)
        self.remark = plain_label(_FIRST, wrap=True)
        body = column(self.instruction, self.picture, self.remark)
        body.setStretch(1, 1)
        pages = button("Save the &pages…", self._ask_where)
        self.take_button = self.lay_out(body, (44, 36), "&Take the picture", (None, pages))
        timer = QTimer(self, interval=_POLL_MS)
        timer.timeout.connect(self._refresh)
        timer.start()

    def accept(self) -> None:
        """It closes only after the last picture."""
        if (frame := self._camera.whole) and self._calibrator and not self._working:
            self._working, calibrator = True, self._calibrator
            self._background.run(lambda: self._take(calibrator, frame), self._taken, self._failed)

    def _take(self, calibrator: "Calibrator", frame: Frame) -> str:
        calibrator.take(frame)
        if calibrator.setup is None:
            return ""
        calibrator.setup.save(self._table)
        return calibrator.result

    def _taken(self, result: str) -> None:
        self._working = False
        if result:
            super().accept()
            self.calibrated.emit(result)
        else:
            self._say("Good.", "allow")

    def _failed(self, error: SaysoError) -> None:
        self._working = False
        self._say(sentence(str(error).removesuffix(".")), "stop")

    def _say(self, text: str, tone: str) -> None:
        self._refresh()
        self.remark.setText(text)
        set_tone(self.remark, tone)
        announce(self, f"{text} {self.instruction.text()}")

    def _refresh(self) -> None:
        frame, trouble = self._camera.whole, self._camera.trouble or "the camera is starting"
        if frame and not self._calibrator:
            try:
                library("cv2")
            except SaysoError as error:
                frame, trouble = None, str(error)
            else:
                from adapters.cameras.calibrating import Calibrator

                self._calibrator = Calibrator(robot_model(self._table), self._camera.matrix)
        image = image_of(frame.color.tobytes(), *frame.size) if frame else QImage()
        self.picture.show_image(image, "" if frame else sentence(trouble))
        if self._calibrator and not self._working:
            self.instruction.setText(self._calibrator.instruction)

    def _ask_where(self) -> None:
        suggested = Path.home() / "sayso-markers.pdf"
        ask_to_save(self, "Save the pages", suggested, "PDF files (*.pdf)", self.save_pages)

    def save_pages(self, path: Path) -> None:
        def save() -> str:
            library("cv2")
            from adapters.cameras.sheets import printable

            assert self._table.camera
            write_atomically(path, printable(with_cubes=self._table.camera.source == "webcam"))
            return f"Print {path.name} at actual size."

        self._background.run(save, lambda text: self._say(text, "allow"), self._failed)
