"""Qt reads anything that looks like HTML as HTML. These keep other people's text as text."""

import html
from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget


def plain_label(text: str = "", role: str = "", *, wrap: bool = False, tone: str = "") -> QLabel:
    """Roles: title, heading, caption, muted, small, badge, hint."""
    label = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    label.setProperty("role", role)
    label.setProperty("tone", tone)
    return label


def plain_tooltip(text: str) -> str:
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    """For menus, buttons and tabs, where an ampersand marks a key and a tab begins a shortcut."""
    return " ".join(text.split()).replace("&", "&&")


def set_tone(widget: QWidget, tone: str) -> None:
    """Tones: info, allow, limit, stop, or "" for none."""
    _restyle(widget, "tone", tone)


def set_role(widget: QWidget, role: str) -> None:
    _restyle(widget, "role", role)


def _restyle(widget: QWidget, name: str, value: str) -> None:
    if widget.property(name) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def show_message(
    parent: QWidget | None,
    title: str,
    text: str,
    anyway: tuple[str, Callable[[], object]] | None = None,
) -> QMessageBox:
    """A warning that returns at once, and leaves the Stop button within reach.

    `anyway` is the words and the effect of a button that goes ahead in spite of it.
    """
    box = QMessageBox(QMessageBox.Icon.Warning, title, text, parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setModal(False)
    if anyway:
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.addButton(anyway[0], QMessageBox.ButtonRole.AcceptRole).clicked.connect(anyway[1])
    box.show()
    return box
