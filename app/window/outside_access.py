"""Opens the MCP server to other programs, when the person asks for that and not before."""

import json
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from app.runtime import Runtime
from app.widgets.background import Background
from app.widgets.dialogs.outside_dialog import Connection, OutsideDialog
from app.window.preferences import Preferences
from core.dispatch.journal import Record
from core.errors import SaysoError

if TYPE_CHECKING:
    from adapters.mcp.http import HttpServer


def stdio_config() -> str:
    """With the whole path, since a desktop program does not have the shell's PATH."""
    program = Path(sys.executable).with_stem("sayso")
    entry: dict[str, object] = {"command": str(program), "args": ["mcp"]}
    if home := os.environ.get("SAYSO_HOME"):
        entry["env"] = {"SAYSO_HOME": home}
    return json.dumps({"mcpServers": {"sayso": entry}}, indent=2)


class OutsideAccess(QObject):
    """It ends with the site: what may drive a simulation is not thereby let at a real robot."""

    switched = Signal(bool)

    def __init__(self, window: QWidget, runtime: Runtime, preferences: Preferences) -> None:
        super().__init__()
        self._window, self._runtime, self._preferences = window, runtime, preferences
        self._server: HttpServer | None = None
        self._switching = self._closed = False
        self._background = Background(window)

    @property
    def address(self) -> str | None:
        server = self._server
        return server.address if server else None

    def show_dialog(self) -> None:
        dialog = self._dialog()
        if dialog is None:
            dialog = OutsideDialog(self._window, self._preferences.settings.mcp_port)
            dialog.switched.connect(self._switch)
        self._show()
        dialog.show()
        dialog.activateWindow()

    def close(self) -> None:
        self._closed = True
        server, self._server = self._server, None
        if server:
            server.close()
        self.switched.emit(False)

    def _switch(self, on: bool, port: int, renew: bool) -> None:
        if self._switching or on == bool(self._server):
            return
        self._switching = True
        if server := self._server:
            self._server = None
            if (question := self._runtime.dispatcher.snapshot.question) and question.outside:
                self._runtime.dispatcher.displace_question()
            self._background.run(server.close, self._switched, self._failed)
        else:
            self._preferences.change(mcp_port=port)
            self._background.run(lambda: self._serve(port, renew), self._switched, self._failed)

    def _serve(self, port: int, renew: bool) -> "HttpServer":
        from adapters.mcp.http import HttpServer, lasting_token

        server = HttpServer(self._runtime.mcp_server(outside=True), port, lasting_token(renew))
        server.start()
        return server

    def _switched(self, server: "HttpServer | None") -> None:
        self._switching = False
        if not self._closed:
            self._server = server
            text = f"Outside access turned {'on' if server else 'off'}"
            self._runtime.journal.note(Record("notice", text))
            self._show()
        elif server:
            server.close()

    def _failed(self, error: SaysoError) -> None:
        self._switching = False
        self._show()
        if dialog := self._dialog():
            dialog.show_message(str(error))

    def _dialog(self) -> OutsideDialog | None:
        return self._window.findChild(OutsideDialog)

    def _show(self) -> None:
        server = self._server
        self.switched.emit(server is not None)
        connection = None
        if server:
            connection = Connection(
                server.url, server.token, server.client_config(), stdio_config()
            )
        if dialog := self._dialog():
            dialog.show_connection(connection)
