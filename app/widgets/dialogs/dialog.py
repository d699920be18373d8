"""What the window's dialogs share. None is modal, so the Stop button stays within reach."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QPushButton, QScrollArea, QWidget

from app.widgets.layouts import button, column, row
from app.widgets.plain import plain_label


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(
        self, body: QWidget | QLayout, size_em: tuple[int, int], accept: str = ""
    ) -> QPushButton:
        """With `accept`, it has that button and Cancel; without, only Close. Returns the last."""
        buttons: list[QPushButton] = [button("Cancel" if accept else "Close", self.reject)]
        if accept:
            buttons.append(button(accept, self.accept, "primary"))
        layout = column(body, row(None, *buttons), spacing=12, margin=16)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        buttons[-1].setDefault(True)
        em, room = self.fontMetrics().height(), self.screen().availableSize() * 0.92
        self.resize(min(size_em[0] * em, room.width()), min(size_em[1] * em, room.height()))
        return buttons[-1]


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """Each label also names its field for a screen reader."""
    layout = QFormLayout(horizontalSpacing=16, verticalSpacing=10)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for label, field in rows:
        if isinstance(field, QWidget) and label and not field.accessibleName():
            field.setAccessibleName(label)
        layout.addRow(plain_label(label), field)
    return layout


def scrolling(page: QWidget) -> QScrollArea:
    """For large text on a small screen."""
    area = QScrollArea(widgetResizable=True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidget(page)
    return area
