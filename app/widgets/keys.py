"""What a key is called, whether typing needs it, and the keys that every view shares."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence

ARROWS: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, 1),
    Qt.Key.Key_Down: (0, -1),
}
ENTER_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
GIVE_UP_KEYS = (Qt.Key.Key_Backspace, Qt.Key.Key_Escape)  # Esc is a Stop as well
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
