"""What was said, as bubbles. It is a list, so the arrow keys and screen readers can walk it."""

from typing import Literal, TypeAlias

from PySide6.QtCore import (
    QEvent,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSize,
    Qt,
    QTimer,
    Signal,
)
from PySide6.QtGui import QColor, QFont, QKeyEvent, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from app import theme

Kind: TypeAlias = Literal[
    "person", "reply", "done", "warning", "refusal", "note", "example", "reminder"
]
_Index: TypeAlias = QModelIndex | QPersistentModelIndex

MOST_MESSAGES = 150
_KIND = Qt.ItemDataRole.UserRole
_SHAPE = _KIND + 1  # the text's width, and the flags that wrap it
_PAD_X, _PAD_Y, _GAP = 11, 6, 3
_WIDEST, _SCROLL_BAR_PX = 0.9, 10


class _Bubbles(QStyledItemDelegate):
    """Sizes are stored in the items: Qt asks for every one of them whenever a message is added."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        colours, kind = theme.colours(), index.data(_KIND)
        ground, ink = {
            "person": (colours.info_fill, colours.on_fill),
            "reply": (colours.raised, colours.text),
            "done": (colours.allow_soft, colours.text),
            "warning": (colours.limit_soft, colours.text),
            "refusal": (colours.stop_soft, colours.text),
            "note": (colours.surface, colours.muted),
            "reminder": (colours.info_soft, colours.text),
            "example": (colours.info_soft, colours.info),
        }[kind]
        width, flags = index.data(_SHAPE)
        row = option.rect.adjusted(1, _GAP, -3, -_GAP)
        bubble = QRect(row.topLeft(), QSize(width + 2 * _PAD_X, row.height()))
        if kind == "person":
            bubble.moveRight(row.right())
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        painter.setPen(QPen(QColor(colours.text if focused else ground), 2 if focused else 1))
        painter.setBrush(QColor(ground))
        painter.drawRoundedRect(bubble, 11, 11)
        painter.setPen(QColor(ink))
        painter.setFont(option.font)
        text = bubble.adjusted(_PAD_X, 0, -_PAD_X, 0)
        painter.drawText(text, flags | Qt.AlignmentFlag.AlignVCenter.value, index.data())
        painter.restore()


class Transcript(QListWidget):
    example_chosen = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._measured_for: tuple[int, QFont] | None = None
        self.setObjectName("transcript")
        self.setAccessibleName("Conversation so far")
        self.setItemDelegate(_Bubbles(self))
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(1)
        self.itemClicked.connect(self._choose)
        self._following = True
        bar = self.verticalScrollBar()
        bar.rangeChanged.connect(self._follow)
        bar.actionTriggered.connect(lambda: QTimer.singleShot(0, self, self._note_scroll))

    def add(self, kind: Kind, text: str) -> None:
        item = QListWidgetItem(text)
        item.setData(_KIND, kind)
        speaker = {"person": "You", "example": "Example", "note": "Note"}.get(kind, "Sayso")
        item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{speaker}: {text}")
        self._measure(item)
        self.addItem(item)
        if self.count() > MOST_MESSAGES:
            self.takeItem(0)
        self._following = True
        self._follow()

    def messages(self) -> list[tuple[Kind, str]]:
        items = map(self.item, range(self.count()))
        return [(item.data(_KIND), item.text()) for item in items]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            super().keyPressEvent(event)
        elif self.currentItem() and not event.isAutoRepeat():
            self._choose(self.currentItem())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._measure_again()
        super().resizeEvent(event)

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange):
            self._measure_again()

    def _measure_again(self) -> None:
        if (basis := (self.width(), self.font())) != self._measured_for:
            self._measured_for = basis
            for row in range(self.count()):
                self._measure(self.item(row))

    def _measure(self, item: QListWidgetItem) -> None:
        """Lines break inside words only if one is too long."""
        room = QRect(0, 0, int((self.width() - _SCROLL_BAR_PX) * _WIDEST) - 2 * _PAD_X, 0)
        for flags in (Qt.TextFlag.TextWordWrap.value, Qt.TextFlag.TextWrapAnywhere.value):
            size = self.fontMetrics().boundingRect(room, flags, item.text()).size()
            if size.width() <= room.width():
                break
        padding = 0 if item.data(_KIND) == "note" else _PAD_Y
        item.setData(_SHAPE, (size.width() + 1, flags))
        item.setSizeHint(QSize(1, size.height() + 2 * (padding + _GAP)))

    def _choose(self, item: QListWidgetItem) -> None:
        if item.data(_KIND) == "example":
            self.example_chosen.emit(item.text())

    def _note_scroll(self) -> None:
        bar = self.verticalScrollBar()
        self._following = bar.value() == bar.maximum()

    def _follow(self) -> None:
        if self._following:
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum())
