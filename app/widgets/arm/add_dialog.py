"""Asks what to put on the table."""

from typing import get_args

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from adapters.mujoco_arm.view.colors import PALETTE
from app.widgets.dialogs.dialog import Dialog, form
from core.arm.scene import OBJECT_SIZES_M, Scene
from core.site import Shape, TableObject


class AddDialog(Dialog):
    chosen = Signal(str, str, float)  # shape, colour, size

    def __init__(self, parent: QWidget, scene: Scene) -> None:
        super().__init__(parent, "Add an object")
        self.shape, self.colour = QComboBox(), QComboBox()
        self.shape.addItems(get_args(Shape))
        for name, code in PALETTE.items():
            swatch = QPixmap(32, 32)
            swatch.fill(QColor(code))
            self.colour.addItem(QIcon(swatch), name)
        used = {item.color for item in scene.items}
        self.colour.setCurrentText(next((name for name in PALETTE if name not in used), ""))
        self.size_cm = QDoubleSpinBox(suffix=" cm", decimals=1, singleStep=0.5)
        self.size_cm.setRange(*(100 * size for size in OBJECT_SIZES_M))
        self.size_cm.setValue(100 * TableObject.size)
        fields = form(("Shape", self.shape), ("Colour", self.colour), ("Size", self.size_cm))
        self.lay_out(fields, (18, 10), accept="Add")
        self.accepted.connect(self._emit_choice)

    def _emit_choice(self) -> None:
        size = self.size_cm.value() / 100
        self.chosen.emit(self.shape.currentText(), self.colour.currentText(), size)
