"""Asks for what the robot could not tell."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QWidget

from app.widgets.dialogs.dialog import form
from app.widgets.layouts import button, row

# Label, unit and the largest value.
_NUMBERS = {
    "base.width": ("Width, with all that it carries", " m", 10),
    "base.length": ("Length, twice its furthest end from the axle", " m", 10),
    "base.battery_limit_v": ("The battery is low below", " V", 1000),
    "base.battery_stop_v": ("The battery is flat below", " V", 1000),
}
_CHOICES = {
    "base.ros.battery": "No battery was found",
    "base.ros.battery_full": "A full battery reads",
    "base.ros.namespace": "Which robot",
}
_OPTIONS = {"none": "It reports none: do not watch it"}


class AnswersForm(QWidget):
    """Every field starts empty, so that nothing is answered by a default."""

    answered = Signal(dict)  # by key of the site

    def __init__(self, unknowns: dict[str, list[str]]) -> None:
        """Each key has the values to choose from, or none if it is a number."""
        super().__init__()
        self.unknowns = unknowns
        self.fields: dict[str, QDoubleSpinBox | QComboBox] = {}
        rows: list[tuple[str, QWidget]] = []
        for key, options in unknowns.items():
            if options:
                label = _CHOICES.get(key, f"Which {key.rpartition('.')[2]} topic")
                self.fields[key] = choice = QComboBox(placeholderText="Choose")
                choice.addItems([_OPTIONS.get(option, option) for option in options])
            else:
                label, unit, most = _NUMBERS[key]
                self.fields[key] = number = QDoubleSpinBox(suffix=unit, maximum=most)
                number.setSingleStep(0.05)
            rows.append((label, self.fields[key]))
        self.use_button = button("Use these", self._hand_in)
        layout = form(*rows, ("", row(None, self.use_button)))
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)

    def _hand_in(self) -> None:
        answers: dict[str, object] = {}
        for key, field in self.fields.items():
            if isinstance(field, QDoubleSpinBox):
                answers |= {key: field.value()} if field.value() else {}
            elif field.currentIndex() >= 0:
                answers[key] = self.unknowns[key][field.currentIndex()]
        if answers:
            self.answered.emit(answers)
