"""A form whose fields show the draft and write to it."""

import math
from collections.abc import Callable, Sequence

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QSizePolicy,
    QWidget,
)

from app.widgets.editor.draft import Draft
from app.widgets.plain import plain_label
from core.geometry import wrap_angle

ANYWHERE_M = (-1e8, 1e8)


class _Paragraphs(QPlainTextEdit):
    left = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()


class Form(QWidget):
    """Each field is given a way to read its value and a way to write it."""

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft
        self.rows = QFormLayout(self)
        self.rows.setContentsMargins(0, 0, 0, 0)
        self.rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self.rows.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
        self._updates: list[tuple[QWidget, Callable[[], object]]] = []

    def refresh(self) -> None:
        for field, update in self._updates:
            with QSignalBlocker(field):
                update()

    def text(
        self, label: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> QLineEdit:
        field = QLineEdit()

        def commit() -> None:
            if field.isModified():
                field.setModified(False)
                write(field.text().strip())

        def update() -> None:
            if field.text() != read():
                field.setText(read())
                field.setCursorPosition(0)

        field.editingFinished.connect(commit)
        self.add(label, field, update)
        return field

    def paragraphs(
        self, label: str, read: Callable[[], str], write: Callable[[str], object]
    ) -> QPlainTextEdit:
        field = _Paragraphs(tabChangesFocus=True)
        field.setFixedHeight(9 * field.fontMetrics().height())

        def commit() -> None:
            if field.document().isModified():
                field.document().setModified(False)
                write(field.toPlainText().strip())

        def update() -> None:
            if not field.document().isModified() and field.toPlainText().strip() != read():
                field.setPlainText(read())

        field.left.connect(commit)
        self.add(label, field, update)
        return field

    def note(self, label: str, read: Callable[[], str]) -> None:
        text = plain_label(wrap=True)
        self.rows.addRow(label, text)
        self._updates.append((text, lambda: text.setText(read())))

    def action(self, title: Callable[[], str], run: Callable[[], object]) -> QPushButton:
        """A button whose words follow the draft."""
        made = button(title(), run)
        made.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.add("", made, lambda: _retitle(made, title()))
        return made

    def facing(self, read: Callable[[], float], write: Callable[[float], object]) -> QDoubleSpinBox:
        """Radians, shown as degrees."""
        field = self.number(
            "Facing",
            lambda: math.degrees(wrap_angle(read())) % 360,
            lambda degrees: write(wrap_angle(math.radians(degrees))),
            "°",
            (0, 359),
            15,
        )
        field.setWrapping(True)
        return field

    def number(
        self,
        label: str,
        read: Callable[[], float],
        write: Callable[[float], object],
        unit: str,
        span: tuple[float, float],
        step: float,
    ) -> QDoubleSpinBox:
        field = QDoubleSpinBox(suffix=unit, singleStep=step)
        field.setKeyboardTracking(False)
        field.setDecimals(0 if step >= 1 else 2 if step >= 0.05 else 3)
        field.setRange(*span)
        field.setMinimumWidth(field.fontMetrics().averageCharWidth() * 12)
        field.valueChanged.connect(write)
        self.add(label, field, lambda: field.setValue(read()))
        return field

    def tick(self, label: str, read: Callable[[], bool], write: Callable[[bool], object]) -> None:
        field = QCheckBox(label)
        field.setAccessibleName(label.replace("&", ""))
        field.toggled.connect(write)
        self.add("", field, lambda: field.setChecked(read()))

    def options(
        self,
        label: str,
        options: Callable[[], Sequence[str]],
        read: Callable[[], int],
        write: Callable[[int], object],
    ) -> QComboBox:
        field = QComboBox(minimumContentsLength=8)
        field.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

        def update() -> None:
            index, texts = read(), list(options())
            if texts != [field.itemText(row) for row in range(field.count())]:
                field.clear()
                field.addItems(texts)
            field.setCurrentIndex(index)

        field.activated.connect(write)
        self.add(label, field, update)
        return field

    def buttons(self, actions: dict[str, Callable[[], object]]) -> list[QPushButton]:
        row = QHBoxLayout()
        buttons = [button(text, action) for text, action in actions.items()]
        for each in buttons:
            row.addWidget(each)
        self.rows.addRow(row)
        return buttons

    def add(self, label: str, field: QWidget, update: Callable[[], object]) -> None:
        field.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        if label:
            field.setAccessibleName(label)
        self.rows.addRow(label, field)
        self._updates.append((field, update))

    def add_wide(self, field: QWidget, update: Callable[[], object]) -> None:
        self.rows.addRow(field)
        self._updates.append((field, update))

    def show_if(self, field: QWidget, wanted: Callable[[], bool]) -> None:
        self._updates.append((field, lambda: self.rows.setRowVisible(field, wanted())))

    def enable_if(self, field: QWidget, wanted: Callable[[], bool]) -> None:
        self._updates.append((field, lambda: field.setEnabled(wanted())))


def button(text: str, action: Callable[[], object]) -> QPushButton:
    """Not the dialog's default: Enter in a field must finish that field and nothing more."""
    made = QPushButton(autoDefault=False)
    _retitle(made, text)
    made.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    made.clicked.connect(lambda: finish_typing(made))
    made.clicked.connect(lambda: action())
    return made


def finish_typing(within: QWidget) -> None:
    """A shortcut does not take the focus from a field, which is what commits it."""
    if field := within.window().focusWidget():
        field.clearFocus()
        field.setFocus()


def _retitle(made: QPushButton, text: str) -> None:
    made.setText(text)
    made.setAccessibleName(text.replace("&", "").rstrip("…"))
