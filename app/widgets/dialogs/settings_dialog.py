"""All settings, a page for each topic. Nothing changes until Save."""

from collections.abc import Mapping
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QSpinBox, QTabWidget, QWidget

from adapters.settings import Settings
from app.widgets.dialogs.dialog import Dialog, form, scrolling
from app.widgets.dialogs.keys_page import Binding, KeysPage
from app.widgets.dialogs.model_page import ModelPage
from app.widgets.dialogs.voice_page import VoiceSettingsPage
from app.widgets.layouts import button, column, holder, row
from app.widgets.plain import plain_label
from core.dispatch.question import MAX_TIME_S


class SettingsDialog(Dialog):
    address_asked = Signal()

    def __init__(
        self,
        parent: QWidget,
        settings: Settings,
        bindings: Mapping[str, Binding],
        usage: str,
        address: str,
    ) -> None:
        super().__init__(parent, "Settings")
        self.theme = QComboBox()
        for name, words in {"system": "As the system", "light": "Light", "dark": "Dark"}.items():
            self.theme.addItem(words, name)
        self.theme.setCurrentIndex(self.theme.findData(settings.theme))
        self.text_size = QSpinBox(minimum=80, maximum=200, singleStep=25, suffix="%")
        self.text_size.setValue(round(100 * settings.text_scale))
        self.confirm_time = QSpinBox(minimum=5, maximum=int(MAX_TIME_S), singleStep=5, suffix=" s")
        self.confirm_time.setValue(round(settings.confirm_time_s))
        change_address = button("Change…", self.address_asked.emit)
        change_address.setAccessibleName("Change the robot's address")
        general = form(
            ("Theme", self.theme),
            ("Text size", self.text_size),
            ("Time to confirm", self.confirm_time),
            ("Robot address", row(plain_label(address, "muted"), None, change_address)),
        )
        self.model_page = ModelPage(settings, usage)
        self.voice_page = VoiceSettingsPage(settings)
        self.keys_page = KeysPage(bindings, settings.keys)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Settings pages")
        self.tabs.addTab(scrolling(holder(column(general, None, margin=9))), "General")
        self.tabs.addTab(scrolling(self.model_page), "Model")
        self.tabs.addTab(scrolling(self.voice_page), "Voice")
        self.tabs.addTab(self.keys_page, "Keys")
        self.lay_out(self.tabs, (38, 38), accept="Save")
        self._at_first = self._values()

    def show_model_page(self) -> None:
        self.tabs.setCurrentIndex(1)
        self.model_page.decider.setFocus()

    def accept(self) -> None:
        if self.model_page.is_usable():
            super().accept()
        else:
            self.show_model_page()

    def changes(self) -> dict[str, Any]:
        """Only what was changed here, since the menus go on working while this is open."""
        return {k: v for k, v in self._values().items() if v != self._at_first[k]}

    def _values(self) -> dict[str, Any]:
        return {
            "theme": self.theme.currentData(),
            "text_scale": self.text_size.value() / 100,
            "confirm_time_s": float(self.confirm_time.value()),
            **self.model_page.values(),
            **self.voice_page.values(),
            **self.keys_page.values(),
        }
