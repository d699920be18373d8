"""Who understands the commands: the offline interpreter or a model."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from adapters.claude.models import MODELS
from adapters.extensions import installed
from adapters.keys import set_key
from adapters.models.services import SERVICES, check_service, list_models
from adapters.openai.address import address_of, key_name
from adapters.settings import Settings
from app.widgets.announce import announce
from app.widgets.background import Background
from app.widgets.dialogs.dialog import form
from app.widgets.layouts import button, column, holder, row
from app.widgets.plain import plain_label, set_tone
from core.errors import InputError, SaysoError
from core.names import listed

_DECIDERS = {
    "offline": "Offline interpreter",
    "anthropic": "Claude, from Anthropic",
    "bedrock": "Claude, on Amazon Bedrock",
    "openai": "A local or OpenAI-compatible server",
}
_NAMED_MODELS = 4
_OFFLINE = "Understands everyday commands on this computer. It is free and needs no network."
_INSTALLED = "From an installed package. The safety gate and your confirmation apply just the same."
_CLAUDE = (
    "Understands freer speech. Your commands and what the robots report are sent to the service, "
    "which charges for them. The safety gate and your confirmation apply just the same."
)
_SERVER = (
    "Ollama, llama.cpp, vLLM, LM Studio or OpenAI, with a model that can call tools. Your commands "
    "and what the robots report are sent to that server. The safety gate and your confirmation "
    "apply just the same."
)
_ABOUT = {"offline": _OFFLINE, "anthropic": _CLAUDE, "bedrock": _CLAUDE, "openai": _SERVER}


class ModelPage(QWidget):
    def __init__(self, settings: Settings, usage: str) -> None:
        super().__init__()
        self._settings = settings
        self._background = Background(self)
        self._tests = 0  # so that a slow answer is not shown for what was chosen since
        self.decider = QComboBox()
        for name in dict.fromkeys([*_DECIDERS, *installed("decider"), settings.decider]):
            self.decider.addItem(_DECIDERS.get(name, name), name)
        self.decider.setCurrentIndex(self.decider.findData(settings.decider))
        self._about = plain_label(role="muted", wrap=True)
        self.server = QLineEdit(settings.server_url)
        self.server.setPlaceholderText("Such as localhost:11434 or api.openai.com")
        self.model = QComboBox(editable=True)
        self.model.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.region = QLineEdit(settings.bedrock_region, placeholderText="From your AWS settings")
        self.key = QLineEdit(echoMode=QLineEdit.EchoMode.Password)
        self.test_button = button("Test", self._test)
        self.result = plain_label(wrap=True)
        self.everything = QCheckBox("Give the model plain commands too")
        self.everything.setChecked(not settings.grammar_first)
        self.code_takes_steps = QCheckBox("Let code take the arm's routine steps")
        self.code_takes_steps.setChecked(settings.code_takes_steps)
        self._form = form(
            ("Understanding", self.decider),
            ("Server", self.server),
            ("Model", self.model),
            ("Region", self.region),
            ("API key", self.key),
            ("", holder(row(self.test_button, None))),
            ("Model calls", self.everything),
            ("", self.code_takes_steps),
            ("Tokens used", plain_label(usage, "muted")),
        )
        # Across both columns, as a form clips text that wraps in one.
        self._form.insertRow(1, self._about)
        self._form.insertRow(self._form.rowCount() - 3, self.result)
        self.setLayout(column(self._form, None, margin=9))
        self.decider.currentIndexChanged.connect(self._show_decider)
        self._show_decider()
        self.model.setEditText(settings.model)

    def values(self) -> dict[str, Any]:
        return {
            "decider": self.decider.currentData(),
            "model": self.model.currentText().strip(),
            "bedrock_region": self.region.text().strip(),
            "server_url": self.server.text().strip(),
            "grammar_first": not self.everything.isChecked(),
            "code_takes_steps": self.code_takes_steps.isChecked(),
        }

    def is_usable(self) -> bool:
        """Otherwise it says why. An address with a password in it must not be saved."""
        try:
            if self.decider.currentData() == "openai":
                address_of(self._chosen())
        except InputError as error:
            self._show_result(str(error), "stop")
            return False
        return True

    def new_key(self) -> tuple[str, str] | None:
        """The keyring's name for the service, and the key that was typed for it."""
        key, service = self.key.text().strip(), self.decider.currentData()
        if not (key and service in SERVICES):
            return None
        return (key_name(address_of(self._chosen())) if service == "openai" else service, key)

    def _chosen(self) -> Settings:
        return replace(self._settings, **self.values())

    def _show_decider(self) -> None:
        decider = self.decider.currentData()
        is_server = decider == "openai"
        self._about.setText(_ABOUT.get(decider, _INSTALLED))
        for index in range(2, self._form.rowCount()):
            self._form.setRowVisible(index, decider in SERVICES)
        self._form.setRowVisible(self.region, decider == "bedrock")
        self._form.setRowVisible(self.server, is_server)
        if not is_server:
            self.server.setText(self._settings.server_url)
        self.model.clear()
        self.model.addItems(MODELS.get(decider, ()))
        self.model.setCurrentIndex(-1)
        if field := self.model.lineEdit():
            field.setPlaceholderText("Test lists them" if is_server else "The current Sonnet")
        keep = "Leave empty to keep the present key"
        self.key.setPlaceholderText("A local server needs none" if is_server else keep)
        self.key.clear()
        self.result.clear()
        self._tests += 1

    def _test(self) -> None:
        if not self.is_usable():
            return
        settings, new_key = self._chosen(), self.new_key()
        self._tests += 1
        test = self._tests

        def models() -> list[str]:
            if new_key:
                set_key(*new_key)
            return list_models(settings) if settings.decider == "openai" else []

        def show(text: str, tone: str) -> None:
            if test == self._tests:
                self._show_result(text, tone)

        def failed(error: SaysoError) -> None:
            show(str(error), "stop")

        def check(found: list[str]) -> None:
            if found and test == self._tests:
                self.model.clear()
                self.model.addItems(found)
                self.model.setCurrentIndex(self.model.findText(settings.model))
                self.model.setEditText(settings.model)
            if len(found) > 1 and not settings.model:
                some = listed(found[:_NAMED_MODELS], "or")
                show(f"The server has {len(found)} models. Choose one, such as {some}.", "")
                return
            self._background.run(
                lambda: check_service(settings),
                lambda checked: show(checked[1], "allow" if checked[0] else "stop"),
                failed,
            )

        show("Testing…", "")
        self._background.run(models, check, failed)

    def _show_result(self, text: str, tone: str) -> None:
        self.result.setText(text)
        set_tone(self.result, tone)
        announce(self, text)
