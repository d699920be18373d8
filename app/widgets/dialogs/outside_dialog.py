"""The switch that lets other MCP clients in, and what they need in order to connect."""

from dataclasses import dataclass

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit, QSpinBox, QWidget

from app.widgets.announce import announce
from app.widgets.dialogs.dialog import Dialog, form, scrolling
from app.widgets.layouts import button, column, holder, named, row
from app.widgets.plain import plain_label, set_tone

_ABOUT = (
    "Another assistant on this computer, such as Claude Desktop, can propose motions through MCP. "
    "They pass the same safety gate, and you confirm each one here."
)


@dataclass(frozen=True)
class Connection:
    url: str
    token: str
    http_config: str
    stdio_config: str


class OutsideDialog(Dialog):
    switched = Signal(bool, int, bool)  # on, port, with a new token

    def __init__(self, parent: QWidget, port: int) -> None:
        super().__init__(parent, "Other assistants")
        self._connection: Connection | None = None
        self.switch = QCheckBox("Let other assistants connect")
        self.port = QSpinBox(maximum=65535)
        self.port.setSpecialValueText("Any free port")
        self.port.setValue(port)
        self.renew = QCheckBox("Make a new token, which shuts out those who have the old one")
        self.switch.clicked.connect(
            lambda on: self.switched.emit(on, self.port.value(), self.renew.isChecked())
        )
        self.address = QLineEdit(readOnly=True)
        self.token = named(QLineEdit(readOnly=True), "Token")
        self.token.setEchoMode(QLineEdit.EchoMode.Password)  # the window may be on a projector
        reveal = named(QCheckBox("Show"), "Show the token")
        reveal.toggled.connect(self._reveal)
        self.copy_http = button("Copy for HTTP", lambda: self._copy("http_config"), "primary")
        self.copy_stdio = button("Copy for Claude Desktop", lambda: self._copy("stdio_config"))
        copy_token = button("Copy", lambda: self._copy("token"))
        copy_token.setAccessibleName("Copy the token")
        self._form = form(
            ("Port", self.port),
            ("Address", self.address),
            ("Token", row(self.token, reveal, copy_token)),
            ("Configuration", row(self.copy_http, self.copy_stdio, None)),
        )
        self.message = plain_label(wrap=True)
        about = plain_label(_ABOUT, "muted", wrap=True)
        page = holder(
            column(about, self.switch, self._form, self.renew, self.message, None, spacing=12)
        )
        self.lay_out(scrolling(page), (36, 24))
        self.show_connection(None)

    def show_connection(self, connection: Connection | None) -> None:
        self._connection = connection
        self.switch.setChecked(connection is not None)
        self.port.setEnabled(connection is None)
        self.renew.setVisible(connection is None)
        self.renew.setChecked(False)
        self.address.setText(connection.url if connection else "")
        self.token.setText(connection.token if connection else "")
        for index in range(1, self._form.rowCount()):
            self._form.setRowVisible(index, connection is not None)
        self.message.clear()

    def show_message(self, text: str, tone: str = "stop") -> None:
        self.message.setText(text)
        set_tone(self.message, tone)
        announce(self, text)

    def _reveal(self, shown: bool) -> None:
        self.token.setEchoMode(QLineEdit.EchoMode.Normal if shown else QLineEdit.EchoMode.Password)

    def _copy(self, field: str) -> None:
        QApplication.clipboard().setText(getattr(self._connection, field))
        self.show_message("Copied. Paste it into the other assistant's MCP settings.", "allow")
