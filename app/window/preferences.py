"""The settings in force. A change applies at once and is saved away from the UI thread."""

import threading
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from adapters.settings import Settings, save_settings
from app.widgets.background import Background
from core.errors import SaysoError


class Preferences(QObject):
    changed = Signal(object)  # Settings
    not_saved = Signal(str)

    def __init__(self, saved: Settings, decider_for_this_run: str | None = None) -> None:
        super().__init__()
        self._saved = saved
        self._for_this_run: dict[str, Any] = {}
        if decider_for_this_run and decider_for_this_run != saved.decider:
            self._for_this_run = {"decider": decider_for_this_run, "model": ""}
        self.settings = replace(saved, **self._for_this_run)
        self._background, self._writing = Background(self), threading.Lock()

    def change(self, **values: Any) -> None:
        changes = {k: v for k, v in values.items() if v != getattr(self.settings, k)}
        if not changes:
            return
        self.settings = replace(self.settings, **changes)
        if changes.keys() & self._for_this_run.keys():
            changes |= {name: getattr(self.settings, name) for name in self._for_this_run}
        self._saved = replace(self._saved, **changes)
        self._background.run(self._save, failed=self._complain)
        self.changed.emit(self.settings)

    def close(self) -> None:
        self._background.wait()

    def _save(self) -> None:
        with self._writing:  # the latest, so that the order of the writers does not matter
            save_settings(self._saved)

    def _complain(self, error: SaysoError) -> None:
        self.not_saved.emit(f"Your settings apply now, but were not saved. {error}")
