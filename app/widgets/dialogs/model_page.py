"""Who understands the commands: the offline interpreter or Claude."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from adapters.claude.models import MODELS
from adapters.extensions import installed
from adapters.keys import set_key
from adapters.settings import Settings
from app.widgets.announce import announce
from app.widgets.background import Background
from app.widgets.dialogs.dialog import form
from app.widgets.layouts import button, column, holder, row
from app.widgets.plain import plain_label, set_tone

_DECIDERS = {
    "offline": "Offline interpreter",
    "anthropic": "Claude, from Anthropic",
    "bedrock": "Claude, on Amazon Bedrock",
}
_ABOUT = {
    "offline": "Understands everyday commands on this computer. It is free and needs no network."
}
_INSTALLED = "From an installed package. The safety gate and your confirmation apply just the same."
_CLAUDE = (
    "Understands freer speech. Your commands and what the robots report are sent to the service, "
    "which charges for them. The safety gate and your confirmation apply just the same."
)


class ModelPage(QWidget):
    def __init__(self, settings: Settings, usage: str) -> None:
        super().__init__()
        self._settings = settings
        self._background = Background(self)
        self.decider = QComboBox()
        for name in dict.fromkeys([*_DECIDERS, *installed("decider"), settings.decider]):
            self.decider.addItem(_DECIDERS.get(name, name), name)
        self.decider.setCurrentIndex(self.decider.findData(settings.decider))
        self._about = plain_label(role="muted", wrap=True)
        self.model = QComboBox(editable=True)
        self.region = QLineEdit(settings.bedrock_region, placeholderText="From your AWS settings")
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.key.setPlaceholderText("Leave empty to keep the present key")
        self.test_button = button("Test", self._test)
        self.result = plain_label(wrap=True)
        self._form = form(
            ("Understanding", self.decider),
            ("", self._about),
            ("Model", self.model),
            ("Region", self.region),
            ("API key", self.key),
            ("", holder(row(self.test_button, None))),
            ("", self.result),
            ("Tokens used", plain_label(usage, "muted")),
        )
        self.setLayout(column(self._form, None, margin=9))
        self.decider.currentIndexChanged.connect(self._show_decider)
        self._show_decider()
        self.model.setEditText(settings.model)

    def values(self) -> dict[str, Any]:
        return {
            "decider": self.decider.currentData(),
            "model": self.model.currentText().strip(),
            "bedrock_region": self.region.text().strip(),
        }

    def new_key(self) -> tuple[str, str] | None:
        """The service and the key that was typed for it."""
        key, service = self.key.text().strip(), self.decider.currentData()
        return (service, key) if key and service in MODELS else None

    def _show_decider(self) -> None:
        decider = self.decider.currentData()
        self._about.setText(_CLAUDE if decider in MODELS else _ABOUT.get(decider, _INSTALLED))
        for index in range(2, self._form.rowCount()):
            self._form.setRowVisible(index, decider in MODELS)
        self._form.setRowVisible(self.region, decider == "bedrock")
        self.model.clear()
        self.model.addItems(MODELS.get(decider, ()))
        self.model.setCurrentIndex(-1)
        if field := self.model.lineEdit():
            field.setPlaceholderText("The current Sonnet")
        self.key.clear()
        self.result.clear()

    def _test(self) -> None:
        settings, new_key = replace(self._settings, **self.values()), self.new_key()

        def check() -> str:
            from adapters.claude.check import check_service

            if new_key:
                set_key(*new_key)
            return check_service(settings)

        self._show_result("Testing…", "")
        self._background.run(
            check,
            lambda text: self._show_result(text, "allow"),
            lambda error: self._show_result(str(error), "stop"),
        )

    def _show_result(self, text: str, tone: str) -> None:
        self.result.setText(text)
        set_tone(self.result, tone)
        announce(self, text)
