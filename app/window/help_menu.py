"""What the Help menu opens."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMessageBox, QWidget

from app.widgets.dialogs.help_dialog import HelpDialog
from app.widgets.plain import show_message
from app.window.actions import Actions
from app.window.crash import log_path
from core import version

if TYPE_CHECKING:
    from core.site import Site

_ICON_PX = 72


def show_help(window: QWidget, commands: Actions, site: "Site | None", pointing: list[str]) -> None:
    from core.language.examples import example_commands

    examples = example_commands(site) if site else []
    dialog = window.findChild(HelpDialog) or HelpDialog(
        window, examples, commands.by_menu(), pointing
    )
    dialog.show()
    dialog.activateWindow()


def show_challenge(window: QWidget, at_rest: Callable[[], bool]) -> None:
    from app.widgets.challenge.challenge_dialog import ChallengeDialog, challenge_command

    dialog = window.findChild(ChallengeDialog) or ChallengeDialog(
        window, challenge_command(), at_rest
    )
    dialog.show()
    dialog.activateWindow()


def show_about(window: QWidget) -> None:
    # Qt wraps a long path at a slash, but never at a backslash.
    text = (
        f"Sayso {version.__version__}\nOperate robots by voice.\n\n"
        "Sayso is not a certified safety system and does not replace a hardware emergency stop."
        f"\n\nSettings, journal and log are in {log_path().parent.as_posix()}"
    )
    if bundle := getattr(sys, "_MEIPASS", None):
        text += f"\nLicences are in THIRD-PARTY-NOTICES.txt, in {Path(bundle).as_posix()}"
    box: QMessageBox = show_message(window, "About Sayso", text)
    box.setIconPixmap(window.windowIcon().pixmap(_ICON_PX))
