"""Opens the window's own dialogs, importing each only when it is first wanted."""

import sys
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox

from app.widgets.dialogs.challenge_dialog import ChallengeDialog, challenge_command
from app.widgets.dialogs.help_dialog import HelpDialog
from app.widgets.dialogs.keys_page import Binding
from app.widgets.plain import show_message
from app.window.background import Background
from app.window.crash import log_path
from core import version

if TYPE_CHECKING:
    from app.widgets.dialogs.settings_dialog import SettingsDialog
    from app.window.main_window import MainWindow

_ICON_PX = 72


def show_help(window: "MainWindow") -> None:
    from core.language.examples import example_commands

    session = window.sites.session
    examples = example_commands(session.runtime.site) if session else []
    dialog = window.findChild(HelpDialog) or HelpDialog(window, examples, window.commands.by_menu())
    dialog.show()
    dialog.activateWindow()


def show_challenge(window: "MainWindow") -> None:
    dialog = window.findChild(ChallengeDialog) or ChallengeDialog(window, challenge_command())
    dialog.show()
    dialog.activateWindow()


def show_about(window: "MainWindow") -> None:
    text = (
        f"Sayso {version.__version__}\nOperate robots by voice.\n\n"
        "Sayso is not a certified safety system and does not replace a hardware emergency stop."
        f"\n\nSettings, journal and log are in {log_path().parent}"
    )
    if bundle := getattr(sys, "_MEIPASS", None):
        text += f"\nLicences are in THIRD-PARTY-NOTICES.txt, in {bundle}"
    box: QMessageBox = show_message(window, "About Sayso", text)
    box.setIconPixmap(window.windowIcon().pixmap(_ICON_PX))


def show_settings(window: "MainWindow") -> "SettingsDialog":
    from adapters.global_keys import DEFAULT_KEYS
    from app.widgets.dialogs.settings_dialog import SettingsDialog

    if dialog := window.findChild(SettingsDialog):
        dialog.activateWindow()
        return dialog
    commands, session = window.commands, window.sites.session
    first = {name: commands[name] for name in ("talk", "stop", "confirm", "decline")}
    bindings = {"stop_anywhere": Binding("Stop, from any program", DEFAULT_KEYS["stop_anywhere"])}
    own = {n: Binding(a.iconText(), commands.defaults[n]) for n, a in commands.by_id.items()}
    bindings = {name: own[name] for name in first} | bindings | own
    ros = session.runtime.site_file.ros if session else None
    usage = session.dialogue.usage if session else "None"
    address = ros.url if ros else "None: this site is simulated"
    dialog = SettingsDialog(window, window.preferences.settings, bindings, usage, address)
    dialog.address_asked.connect(commands["connect_robot"].trigger)
    dialog.accepted.connect(lambda: _save(window, dialog))
    dialog.show()
    return dialog


def _save(window: "MainWindow", dialog: "SettingsDialog") -> None:
    """Keys first, since a service that is switched on looks for its key at once."""
    from adapters.keys import set_key

    changes, new_key = dialog.changes(), dialog.model_page.new_key()
    voice_key_kept = dialog.voice_page.save_key()

    def apply(kept: bool) -> None:
        window.preferences.change(**changes)
        if new_key and window.sites.session:
            window.sites.session.dialogue.restart_agent()
        if not (kept and voice_key_kept):
            text = "This computer has no keyring, so the key is kept only until Sayso closes."
            window.conversation.add("warning", text)

    if new_key:
        Background(window).run(
            lambda: set_key(*new_key), apply, lambda e: window.conversation.add("warning", str(e))
        )
    else:
        apply(True)
