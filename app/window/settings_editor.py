"""Opens the settings dialog, and carries out what is saved in it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.widgets.background import Background
from app.widgets.dialogs.keys_page import Binding
from app.window.actions import Actions
from app.window.preferences import Preferences

if TYPE_CHECKING:
    from app.widgets.dialogs.settings_dialog import SettingsDialog


class SettingsEditor(QObject):
    """The imports inside its methods are slow, and wait until the dialog is first wanted."""

    model_key_changed = Signal()
    warned = Signal(str)

    def __init__(self, window: QWidget, preferences: Preferences, commands: Actions) -> None:
        super().__init__(window)
        self._window, self._preferences, self._commands = window, preferences, commands
        self._background = Background(self)

    def show(self, usage: str, address: str) -> "SettingsDialog":
        """With the tokens used so far and the robot's address, which it only displays."""
        from adapters.global_keys import DEFAULT_KEYS
        from app.widgets.dialogs.settings_dialog import SettingsDialog

        if dialog := self._window.findChild(SettingsDialog):
            dialog.activateWindow()
            return dialog
        commands = self._commands
        own = {n: Binding(a.iconText(), commands.defaults[n]) for n, a in commands.by_id.items()}
        first = {name: own[name] for name in ("talk", "stop", "confirm", "decline")}
        first["stop_anywhere"] = Binding("Stop, from any program", DEFAULT_KEYS["stop_anywhere"])
        settings = self._preferences.settings
        dialog = SettingsDialog(self._window, settings, first | own, usage, address)
        dialog.address_asked.connect(commands["connect_robot"].trigger)
        dialog.accepted.connect(lambda: self._save(dialog))
        dialog.show()
        return dialog

    def _save(self, dialog: "SettingsDialog") -> None:
        """Keys first, since a service that is switched on looks for its key at once."""
        from adapters.keys import set_key

        changes, new_key = dialog.changes(), dialog.model_page.new_key()
        voice_key_kept = dialog.voice_page.save_key()

        def apply(kept: bool) -> None:
            self._preferences.change(**changes)
            if new_key:
                self.model_key_changed.emit()
            if not (kept and voice_key_kept):
                self.warned.emit(
                    "This computer has no keyring, so the key is kept only until Sayso closes."
                )

        if new_key:
            self._background.run(
                lambda: set_key(*new_key), apply, lambda error: self.warned.emit(str(error))
            )
        else:
            apply(True)
