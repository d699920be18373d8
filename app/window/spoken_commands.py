"""Carries out what is said or typed to the window, through the menus' own actions."""

from pathlib import Path

from PySide6.QtWidgets import QDialog, QWidget

from app.runtime import Runtime
from app.window.actions import Actions
from app.window.menus import RECENT_SITES
from app.window.preferences import Preferences
from app.window.site_docks import SiteDocks
from core.agent.window_words import WindowCommand
from core.text.words import split_words, spoken

_DOCKS = {"log": "safety log", "table": "arm", "checklist": "robot", "safety": "safety log"}
_ZOOMS = {
    "zoom_in": ({"map": "map_in", "arm": "arm_in"}, "Zoomed in."),
    "zoom_out": ({"map": "map_out", "arm": "arm_out"}, "Zoomed out."),
    "zoom_fit": ({"map": "map_fit", "arm": "arm_home"}, "All of it is in view."),
}
_NUMBERS = ("one", "two", "three", "four", "five")


class SpokenCommands:
    def __init__(
        self,
        window: QWidget,
        runtime: Runtime,
        preferences: Preferences,
        actions: Actions,
        docks: SiteDocks,
    ) -> None:
        self._window, self._runtime, self._preferences = window, runtime, preferences
        self._actions = actions
        self._docks = {dock.objectName().lower(): dock for dock in docks.all}
        self._last_named = ""

    def carry_out(self, command: WindowCommand) -> str:
        """Returns the reply."""
        if command.name == "open_site":
            return self._open(command.subject)
        word = command.subject.partition(" ")[0]
        dock = _DOCKS.get(word, word)
        if dock and dock not in self._docks:
            return f"This site has no {word}."
        if command.name == "show":
            self._last_named = dock
            self._actions[f"go_to_{dock.replace(' ', '_')}"].trigger()
            return f"Showing the {command.subject}."
        if command.name in _ZOOMS:
            return self._zoom(command.name, dock)
        if command.name in ("mute", "unmute"):
            if self._preferences.settings.muted != (command.name == "mute"):
                self._actions["mute"].trigger()
            return "Muted. Say “unmute” to hear me." if command.name == "mute" else "Sound is on."
        self._actions[command.name].trigger()
        return f"Text is at {self._preferences.settings.text_scale:.0%}."

    def _zoom(self, name: str, view: str) -> str:
        """With no view named: the one in sight, and of two the one that was named last."""
        actions, reply = _ZOOMS[name]
        view = self._last_named = view or max(
            (each for each in actions if each in self._docks),
            key=lambda v: (not self._docks[v].visibleRegion().isEmpty(), v == self._last_named),
        )
        self._docks[view].reveal()
        self._actions[actions[view]].trigger()
        return reply

    def _open(self, wanted: str) -> str:
        """A mishearing must not end a motion or a question, nor lose what a dialog holds."""
        dispatcher = self._runtime.dispatcher
        if dispatcher.snapshot.question:
            return "Answer the question first."
        if not dispatcher.idle:
            return "A robot is moving. Stop it first."
        if any(dialog.isVisible() for dialog in self._window.findChildren(QDialog)):
            return "Close the dialog first."
        recent = self._preferences.settings.recent_sites
        paths = [Path(name) for name in recent if name][:RECENT_SITES]
        sites = {f"recent_{n}": _site_name(path) for n, path in enumerate(paths, 1)}
        if wanted in ("last", "previous"):
            before = [Path(name) if name else None for name in recent[1:2]]
            found = [f"recent_{paths.index(path) + 1}" if path else "demo" for path in before]
        else:
            found = [
                action
                for number, (action, name) in enumerate(sites.items(), 1)
                if _key(wanted) in (_key(name), str(number))
            ] or ["demo"] * (wanted == "demo")
        if len(found) != 1:
            choices = [f"{n}, {name}" for n, name in enumerate(sites.values(), 1)]
            by_number = f"Say “open site” and its number: {'; '.join(choices)}."
            return by_number if choices else "There is no recent site, only the demo."
        self._actions[found[0]].trigger()
        return f"Opening {sites.get(found[0], 'the demo')}."


def _site_name(path: Path) -> str:
    return spoken(split_words(path.parent.name if path.stem == "site" else path.stem))


def _key(name: str) -> str:
    return "".join(str(_NUMBERS.index(w) + 1) if w in _NUMBERS else w for w in name.split())
