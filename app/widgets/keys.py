"""What a key is called, and whether typing needs it."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

_COMMAND_MODIFIERS = (
    Qt.KeyboardModifier.ControlModifier
    | Qt.KeyboardModifier.AltModifier
    | Qt.KeyboardModifier.MetaModifier
)
_EDITING_KEYS = frozenset(
    Qt.Key[f"Key_{name}"]
    for name in "Tab Backtab Return Enter Backspace Delete Left Right Up Down Home End".split()  # noqa: SIM905
)


def key_words(key: QKeySequence) -> str:
    """As printed on a keyboard."""
    return key.toString(QKeySequence.SequenceFormat.NativeText).replace("Return", "Enter")


def used_for_typing(key: QKeySequence) -> bool:
    """Whether a text box needs this key."""
    if key.isEmpty():
        return False
    first = key[0]  # type: ignore[index]
    types = first.key() < Qt.Key.Key_Escape or first.key() in _EDITING_KEYS
    return types and not first.keyboardModifiers() & _COMMAND_MODIFIERS
