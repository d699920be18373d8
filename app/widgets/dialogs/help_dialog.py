"""What can be said, and what each key does."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QTreeWidgetItem, QWidget

from app.widgets.dialogs.dialog import Dialog
from app.widgets.dialogs.keys_page import key_table
from app.widgets.keys import key_words
from app.widgets.layouts import column, named, row
from app.widgets.plain import plain_label

_ALWAYS = ("stop", "go ahead", "no", "more time", "repeat", "what can I say")


class HelpDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        examples: Sequence[str],
        menus: Mapping[str, Sequence[QAction]],
        pointing: Sequence[str],
    ) -> None:
        super().__init__(parent, "Keys and example commands")
        self.examples = named(QListWidget(), "Example commands")
        self.examples.setWordWrap(True)
        self.examples.addItems(examples)
        always = plain_label(f"At any time: {', '.join(_ALWAYS)}.", "muted", wrap=True)
        self.pointing = plain_label("\n\n".join(pointing), "muted", wrap=True)
        point = (plain_label("Or point", "heading"), self.pointing) if pointing else ()
        self.keys = key_table()
        for title in sorted(menus, key=lambda title: title != "Robot"):
            for action in menus[title]:
                QTreeWidgetItem(self.keys, [action.iconText(), key_words(action.shortcut())])
        body = row(
            column(plain_label("Say or type", "heading"), self.examples, always, *point),
            column(plain_label("Keys", "heading"), self.keys),
            spacing=16,
        )
        body.setStretch(0, 1)
        body.setStretch(1, 1)
        self.lay_out(body, (54, 36))
