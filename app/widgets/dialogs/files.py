"""Asks for a file without blocking the window, so that the Stop button stays within reach."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

YAML_FILES = "YAML files (*.yaml *.yml)"
JSON_FILES = "JSON files (*.json)"
Chosen = Callable[[Path], object]


def ask_to_open(
    parent: QWidget, title: str, folder: Path, chosen: Chosen, kinds: str = YAML_FILES
) -> None:
    dialog = _dialog(parent, title, folder, kinds, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.show()


def ask_to_save(
    parent: QWidget,
    title: str,
    suggested: Path,
    kinds: str,
    chosen: Chosen,
    *,
    replacing: bool = True,
) -> None:
    """Without `replacing`, it does not offer to replace a file: `chosen` will refuse that."""
    dialog = _dialog(parent, title, suggested.parent, kinds, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite, not replacing)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(suggested.name)
    dialog.show()


def _dialog(parent: QWidget, title: str, folder: Path, kinds: str, chosen: Chosen) -> QFileDialog:
    for earlier in parent.window().findChildren(QFileDialog):
        earlier.close()
    dialog = QFileDialog(parent.window(), title, str(folder), kinds)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
