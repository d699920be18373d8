"""Tells the base where it is, by pointing on the map or by numbers."""

import math
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from app.widgets.dialogs.dialog import Dialog
from app.widgets.layouts import column, named, row
from app.widgets.map.backdrop import known_area
from app.widgets.map.map_view import MapView
from app.widgets.plain import plain_label, set_tone
from core.base.state import BaseState
from core.errors import SaysoError
from core.geometry import Pose, wrap_angle
from core.site import Floor

_HINT = "Click where the base is and drag the way it faces, or choose a place, or type the numbers."
_REAL_HINT = " The laser's dots should lie on the walls."


class PoseDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        floor: Floor,
        state: BaseState,
        real: bool,
        set_pose: Callable[[Pose], None],
    ) -> None:
        super().__init__(parent, "Set the base's position")
        self._floor, self._set_pose = floor, set_pose
        self._laser = state.laser if real else state.laser[:0]
        self.view = MapView(floor)
        self.view.view_box.aiming = True
        self.view.view_box.aimed.connect(self._show_pose)
        self.view.view_box.clicked.connect(lambda x, y: self._show_pose(Pose(x, y, self.pose.yaw)))
        self.place = named(QComboBox(placeholderText="Choose a place"), "Place")
        self.place.addItems([place.name for place in floor.places])
        self.place.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.place.setMinimumContentsLength(12)
        self.place.setVisible(bool(floor.places))
        self.place.activated.connect(self._show_place)
        area = known_area(floor.grid)
        self.x_box = self._number("x", area.left(), area.right(), 0.05, " m")
        self.y_box = self._number("y", area.top(), area.bottom(), 0.05, " m")
        self.heading_box = self._number("Heading", -180, 180, 5, "°")
        self.heading_box.setDecimals(0)
        self.heading_box.setWrapping(True)
        self.message = plain_label(_HINT + _REAL_HINT * real, "muted", wrap=True)
        fields = row(self.place, None)
        for box in (self.x_box, self.y_box, self.heading_box):
            fields.addWidget(plain_label(box.accessibleName()), 0, Qt.AlignmentFlag.AlignRight)
            fields.addWidget(box)
        body = column(self.message, fields, self.view)
        body.setStretch(2, 1)
        self.lay_out(body, (48, 36), accept="Set position")
        known = math.isfinite(state.pose.x + state.pose.y + state.pose.yaw)
        self._show_pose(state.pose if known else Pose(area.center().x(), area.center().y()))
        self._draw()

    @property
    def pose(self) -> Pose:
        return Pose(self.x_box.value(), self.y_box.value(), math.radians(self.heading_box.value()))

    def accept(self) -> None:
        try:
            self._set_pose(self.pose)
        except SaysoError as error:
            self.message.setText(str(error))
            set_tone(self.message, "stop")
        else:
            super().accept()

    def _number(self, name: str, low: float, high: float, step: float, unit: str) -> QDoubleSpinBox:
        box = named(QDoubleSpinBox(singleStep=step, suffix=unit), name)
        box.setRange(low, high)
        box.valueChanged.connect(self._draw)
        return box

    def _show_place(self, index: int) -> None:
        place = self._floor.places[index]
        self._show_pose(Pose(place.x, place.y, self.pose.yaw if place.yaw is None else place.yaw))

    def _show_pose(self, pose: Pose) -> None:
        self.x_box.setValue(pose.x)
        self.y_box.setValue(pose.y)
        self.heading_box.setValue(math.degrees(wrap_angle(pose.yaw)))

    def _draw(self) -> None:
        self.view.show_base(self.pose, self._laser)
