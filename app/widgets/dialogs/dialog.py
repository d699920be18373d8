"""What the window's dialogs share. None is modal, so the Stop button stays within reach."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFormLayout, QLayout, QPushButton, QScrollArea, QWidget

from app.widgets.layouts import Part, button, column, row
from app.widgets.plain import plain_label


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAccessibleName(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)

    def lay_out(
        self,
        body: QWidget | QLayout,
        size_em: tuple[int, int],
        accept: str = "",
        beside: Sequence[Part] = (None,),
    ) -> QPushButton:
        """With `accept`, it has that button and Cancel; without, only Close. Returns the last.

        `beside` goes before them, and its first part takes the spare room.
        """
        buttons: list[QPushButton] = [button("Cancel" if accept else "Close", self.reject)]
        if accept:
            buttons.append(button(accept, self.accept, "primary"))
        foot = row(*beside, *buttons)
        foot.setStretch(0, 1)
        layout = column(body, foot, spacing=12, margin=16)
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
