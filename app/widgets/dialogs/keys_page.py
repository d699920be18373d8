"""Gives any action another key, and refuses one that is taken."""

from collections.abc import Mapping
from dataclasses import dataclass

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QHeaderView, QKeySequenceEdit, QTreeWidget, QTreeWidgetItem, QWidget

from app.widgets.announce import announce
from app.widgets.keys import key_words, used_for_typing
from app.widgets.layouts import button, column, named, row
from app.widgets.plain import plain_label, set_tone

_ID = Qt.ItemDataRole.UserRole
_HINT = "Choose an action, press Tab, then press its new key. Esc always stops."
_STANDARD = QKeySequence.StandardKey
_CLIPBOARD = (_STANDARD.Copy, _STANDARD.Cut, _STANDARD.Paste, _STANDARD.SelectAll, _STANDARD.Undo)


@dataclass(frozen=True)
class Binding:
    text: str
    default: str


def key_table() -> QTreeWidget:
    table = named(QTreeWidget(), "Keys")
    table.setRootIsDecorated(False)
    table.setUniformRowHeights(True)
    table.setHeaderLabels(["Action", "Key"])
    table.header().setStretchLastSection(False)
    table.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
    table.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
    return table


class KeysPage(QWidget):
    def __init__(self, bindings: Mapping[str, Binding], changed: Mapping[str, str]) -> None:
        super().__init__()
        self._bindings, self._changed = bindings, dict(changed)
        self.table = key_table()
        for action_id, binding in bindings.items():
            item = QTreeWidgetItem(self.table, [binding.text, key_words(self._key(action_id))])
            item.setData(0, _ID, action_id)
        self.table.setCurrentIndex(self.table.model().index(0, 0))
        self.new_key = named(QKeySequenceEdit(maximumSequenceLength=1), "New key")
        self.new_key.editingFinished.connect(self._take_key)
        self.message = plain_label(_HINT, "muted", wrap=True)
        controls = row(plain_label("New key"), self.new_key, button("Reset all", self._reset))
        self.setLayout(column(self.table, controls, self.message, margin=9))

    def values(self) -> dict[str, object]:
        return {"keys": dict(self._changed)}

    def _key(self, action_id: str) -> QKeySequence:
        return QKeySequence(self._changed.get(action_id, self._bindings[action_id].default))

    def _take_key(self) -> None:
        key, item = self.new_key.keySequence(), self.table.currentItem()
        if key.isEmpty() or item is None:
            return
        key = QKeySequence(key.toString().replace("Num+", "").replace("Enter", "Return"))
        action_id = item.data(0, _ID)
        self.new_key.clear()
        if conflict := self._conflict(action_id, key):
            self._say(f"{key_words(key)} {conflict}. Nothing was changed.", "stop")
            return
        self._changed[action_id] = key.toString()
        if key == QKeySequence(self._bindings[action_id].default):
            del self._changed[action_id]
        item.setText(1, key_words(key))
        self._say(f"“{item.text(0)}” is now {key_words(key)}.", "allow")

    def _conflict(self, action_id: str, key: QKeySequence) -> str | None:
        if key == QKeySequence("Esc") and action_id != "stop":
            return "always stops"
        for other, binding in self._bindings.items():
            if other != action_id and self._key(other) == key:
                return f"is already the key for “{binding.text}”"
        clipboard = any(key == QKeySequence(standard) for standard in _CLIPBOARD)
        if clipboard or (used_for_typing(key) and action_id != "talk"):
            return "is needed for typing"
        return None

    def _reset(self) -> None:
        self._changed.clear()
        for item in self.table.findItems("", Qt.MatchFlag.MatchContains):
            item.setText(1, key_words(self._key(item.data(0, _ID))))
        self._say("Every action has its usual key again.", "allow")

    def _say(self, text: str, tone: str) -> None:
        self.message.setText(text)
        set_tone(self.message, tone)
        announce(self, text)
