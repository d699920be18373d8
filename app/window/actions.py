"""The menu bar's actions, and which key each one has."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenuBar

from app.window.menus import MENUS

Handlers = Mapping[str, Callable[[], object]]


class Actions(QObject):
    """An entry is in its menu for as long as a function is on offer for it."""

    def __init__(self, bar: QMenuBar) -> None:
        super().__init__(bar)
        self.defaults: dict[str, str] = {}
        self.by_id: dict[str, QAction] = {}
        self._handlers: dict[str, Callable[[], object]] = {}
        self._changed_keys: Mapping[str, str] = {}
        self._keys: dict[str, str] = {}  # by action id, as Qt writes them
        self._menus = {title: bar.addMenu(title) for title in MENUS}
        for title, entries in MENUS.items():
            for entry in entries:
                if entry is None:
                    self._menus[title].addSeparator()
                    continue
                action = QAction(entry.text, self, checkable=entry.checkable)
                action.setObjectName(entry.id)
                action.setShortcut(entry.key)
                action.setVisible(False)
                action.triggered.connect(partial(self._run, entry.id))
                self.adopt(title, [action])

    def __getitem__(self, action_id: str) -> QAction:
        return self.by_id[action_id]

    def offer(self, handlers: Handlers) -> None:
        self._handlers.update(handlers)
        for action_id in handlers:
            self[action_id].setVisible(True)
        self._hide_empty_menus()

    def withdraw(self, action_ids: Iterable[str]) -> None:
        for action_id in action_ids:
            self._handlers.pop(action_id, None)
            self[action_id].setVisible(False)
        self._hide_empty_menus()

    def adopt(self, menu: str, actions: Iterable[QAction]) -> None:
        """Take a widget's own actions into a menu. Their present shortcuts are their defaults."""
        for action in actions:
            self.by_id[action.objectName()] = action
            self.defaults[action.objectName()] = action.shortcut().toString()
            action.setShortcutContext(Qt.ShortcutContext.WindowShortcut)
            action.setAutoRepeat(False)
            self._menus[menu].addAction(action)
            self._bind(action)
        self._hide_empty_menus()

    def release(self, actions: Iterable[QAction]) -> None:
        for action in actions:
            del self.by_id[action.objectName()], self._keys[action.objectName()]
            action.setVisible(False)
        self._hide_empty_menus()

    def rebind(self, changed_keys: Mapping[str, str]) -> None:
        self._changed_keys = changed_keys
        for action in self.by_id.values():
            self._bind(action)

    def with_key(self, key: QKeySequence) -> str | None:
        """The id of the action on offer that has this key."""
        text = key.toString()
        found = (name for name, its in self._keys.items() if text and its == text)
        return next((name for name in found if self[name].isVisible()), None)

    def by_menu(self) -> dict[str, list[QAction]]:
        """What is on offer now."""
        return {
            title.replace("&", ""): [a for a in menu.actions() if a.isVisible() and a.text()]
            for title, menu in self._menus.items()
        }

    def _bind(self, action: QAction) -> None:
        action_id = action.objectName()
        action.setShortcut(self._changed_keys.get(action_id, self.defaults[action_id]))
        self._keys[action_id] = action.shortcut().toString()

    def _run(self, action_id: str, _checked: bool = False) -> None:
        self._handlers[action_id]()

    def _hide_empty_menus(self) -> None:
        for menu, offered in zip(self._menus.values(), self.by_menu().values(), strict=True):
            menu.menuAction().setVisible(bool(offered))
