"""Where the docks lie: the robots on the left, the question and the conversation on the right."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDockWidget, QMainWindow, QTabBar, QTabWidget

from app.widgets.confirm_panel import ConfirmPanel
from app.widgets.dock import Caption, Dock
from app.widgets.layouts import holder, row

_LEFT, _RIGHT = Qt.DockWidgetArea.LeftDockWidgetArea, Qt.DockWidgetArea.RightDockWidgetArea
_ACROSS, _DOWN = Qt.Orientation.Horizontal, Qt.Orientation.Vertical
_VIEWS = ("Map", "Arm", "Table camera", "Camera")
_RIGHT_EM, _WIDEST_RIGHT = 24, 0.56
_ROOMY_EM = 62  # any narrower, and the docks on the left share their room as tabs
_TALL_EM = 26  # any lower, and the question does without its caption and its large title


class DockArea(QMainWindow):
    """No other dock may enter the right side, so none can ever cover the question."""

    def __init__(self, confirm: ConfirmPanel, conversation: Dock) -> None:
        super().__init__()
        self.docks: dict[str, Dock] = {}
        self._confirm, self._conversation = confirm, conversation
        self._layout_key = ""
        self._usual_widths: dict[QDockWidget, int] = {}  # while a long question has more
        self.layouts: dict[str, str] = {}
        self.setWindowFlags(Qt.WindowType.Widget)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setDockOptions(self.DockOption.AllowNestedDocks | self.DockOption.AllowTabbedDocks)
        self.setTabPosition(_LEFT, QTabWidget.TabPosition.North)
        self._confirm_dock = QDockWidget("Confirm")
        self._confirm_dock.setObjectName("Confirm")
        self._confirm_dock.setWidget(confirm)
        self._captions = Caption("Confirm"), holder(row())  # the second is for a low window
        self._confirm_dock.setTitleBarWidget(self._captions[0])
        for dock in (self._confirm_dock, conversation):
            dock.setFeatures(QDockWidget.DockWidgetFeature.NoDockWidgetFeatures)
            dock.setAllowedAreas(_RIGHT)
            self.addDockWidget(_RIGHT, dock)
        self._settle = QTimer(self, singleShot=True, interval=0)
        self._settle.timeout.connect(self._fit)
        confirm.reshaped.connect(self._fit_confirm)

    def set_docks(self, docks: Sequence[Dock]) -> None:
        self.remember_layout()
        self._usual_widths = {}
        for old in self.docks.values():
            self.removeDockWidget(old)
            old.deleteLater()
        self.docks = {dock.objectName(): dock for dock in docks}
        for dock in docks:
            dock.setParent(self)  # which sets the order that Tab visits them in
        self._layout_key = ""
        self._arrange()

    def remember_layout(self) -> None:
        if self._layout_key and len(self.docks) > 1 and not self._usual_widths:
            self.layouts[self._layout_key] = bytes(self.saveState().toBase64().data()).decode()

    def reset_layout(self) -> None:
        self.layouts.clear()
        self._arrange()

    def refit(self) -> None:
        """After a change of size or text size."""
        self._settle.start()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.refit()

    def _fit(self) -> None:
        if self._key() != self._layout_key:
            self._arrange()
        low = self.height() < _TALL_EM * self.fontMetrics().height()
        self._confirm.set_compact(low)
        if self._confirm_dock.titleBarWidget() is not self._captions[low]:
            self._confirm_dock.setTitleBarWidget(self._captions[low])
        self._fit_confirm()

    def _cramped(self) -> bool:
        return self.width() < _ROOMY_EM * self.fontMetrics().height()

    def _key(self) -> str:
        """Each set of docks has its own layout, at each text size."""
        size = f"{self.fontMetrics().height()}{' tabs' if self._cramped() else ''}"
        return ", ".join([*self.docks, size])

    def _arrange(self) -> None:
        self._layout_key, self._usual_widths = self._key(), {}
        docks = list(self.docks.values())
        if not docks:
            return
        focused = self.focusWidget()  # moving or restoring a dock hides it, which takes its focus
        for dock in docks:
            self.removeDockWidget(dock)
        for dock in docks:
            dock.setFloating(False)
        if self._cramped():
            self.addDockWidget(_LEFT, docks[0])
            for dock in docks[1:]:
                self.tabifyDockWidget(docks[0], dock)
            for dock in docks:
                dock.show()
            docks[0].raise_()
            top = docks[:1]
        else:
            top = self._tile(docks)
        right = min(_RIGHT_EM * self.fontMetrics().height(), int(self.width() * _WIDEST_RIGHT))
        shares = (0.56, 0.44) if len(top) == 2 else (1.0,)
        widths = [int((self.width() - right) * share) for share in shares]
        self.resizeDocks([*top, self._conversation], [*widths, right], _ACROSS)
        if saved := self.layouts.get(self._layout_key):
            self.restoreState(QByteArray.fromBase64(saved.encode()))
        for shown in (self._confirm_dock, self._conversation, *docks):
            shown.show()
        for tabs in self.findChildren(QTabBar, options=Qt.FindChildOption.FindDirectChildrenOnly):
            tabs.setAccessibleName("Views")
        if focused and focused.isVisible():
            focused.setFocus()

    def _tile(self, docks: list[Dock]) -> list[Dock]:
        """The robots' views above, everything else below. Returns the top row."""
        top = [dock for dock in docks if dock.objectName() in _VIEWS] or docks
        bottom = [dock for dock in docks if dock not in top]
        self.addDockWidget(_LEFT, top[0])
        if bottom:
            self.splitDockWidget(top[0], bottom[0], _DOWN)
        for line in (top, bottom):
            if len(line) > 1:
                self.splitDockWidget(line[0], line[1], _ACROSS)
            for extra in line[2:]:
                self.tabifyDockWidget(line[1], extra)
        for dock in docks:
            dock.show()
        if bottom:
            self.resizeDocks(
                [top[0], bottom[0]], [int(self.height() * s) for s in (0.65, 0.35)], _DOWN
            )
        if len(bottom) > 1:
            left = self.width() - _RIGHT_EM * self.fontMetrics().height()
            self.resizeDocks(bottom[:2], [int(left * share) for share in (0.56, 0.44)], _ACROSS)
        return top[:2]

    def _widen(self, room: int) -> int:
        """For as long as the question would not fit otherwise. Returns the width that it gets."""
        right = self._conversation
        docked = [d for d in self.docks.values() if not (d.isFloating() or d.isHidden())]
        usual = self._usual_widths or {dock: dock.width() for dock in (*docked, right)}
        width, widest = usual[right], int(self.width() * _WIDEST_RIGHT)
        while (
            self._confirm.question and width < widest and self._confirm.wanted_height(width) > room
        ):
            width = min(width + 2 * self.fontMetrics().height(), widest)
        if self._usual_widths or width > usual[right]:
            left = (self.width() - width) / (self.width() - usual[right])
            widths = {dock: round(each * left) for dock, each in usual.items()} | {right: width}
            self.resizeDocks(list(widths), list(widths.values()), _ACROSS)
        self._usual_widths = usual if width > usual[right] else {}
        return width

    def _fit_confirm(self) -> None:
        """The question gets all the room it needs, short of the text box."""
        caption = self._confirm_dock.titleBarWidget().sizeHint().height()
        room = self.height() - self._conversation.minimumSizeHint().height() - 8
        height = min(self._confirm.wanted_height(self._widen(room - caption)) + caption, room)
        self._confirm_dock.setMaximumHeight(
            max(height, self._confirm.minimumSizeHint().height() + caption)
        )
        self.resizeDocks(
            [self._confirm_dock, self._conversation], [height, self.height() - height - 8], _DOWN
        )
