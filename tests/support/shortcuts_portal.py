"""A private session bus, and on it a stand-in that follows the GlobalShortcuts portal's XML."""

import contextlib
import subprocess
import tempfile
from pathlib import Path

from jeepney import (
    DBusAddress,
    HeaderFields,
    MessageType,
    message_bus,
    new_error,
    new_method_return,
    new_signal,
)
from jeepney.io.blocking import open_dbus_connection

from tests.support.voices import require

_PATH = "/org/freedesktop/portal/desktop"
_INTERFACE = "org.freedesktop.portal.GlobalShortcuts"
_HANG_S = 120
_CONFIG = """<busconfig><listen>unix:path={folder}/bus</listen><policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"""


@contextlib.contextmanager
def wayland_session(monkeypatch):
    require("dbus-daemon")
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config")
        config.write_text(_CONFIG.format(folder=folder))
        command = ["dbus-daemon", f"--config-file={config}", "--print-address"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as bus:
            try:
                monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", bus.stdout.readline().strip())
                monkeypatch.setenv("WAYLAND_DISPLAY", "wayland-of-this-test")
                yield
            finally:
                bus.terminate()


class Portal:
    """The test's own thread drives it."""

    def __init__(self):
        self._bus = open_dbus_connection()
        self._bus.send_and_get_reply(message_bus.RequestName("org.freedesktop.portal.Desktop"))
        self._session = self._client = None

    def answer(self, response=0, granted=("talk", "stop_anywhere")):
        """Returns the triggers that were asked for."""
        call = self._await("CreateSession", "a{sv}")
        self._client = call.header.fields[HeaderFields.sender]
        self._session = f"{_PATH}/session/client/{call.body[0]['session_handle_token'][1]}"
        self._respond(call, 0, {"session_handle": ("s", self._session)})
        call = self._await("BindShortcuts", "oa(sa{sv})sa{sv}")
        assert call.body[0] == self._session
        bound = [(name, {}) for name in granted]
        self._respond(call, response, {"shortcuts": ("a(sa{sv})", bound)})
        return {name: options["preferred_trigger"][1] for name, options in call.body[1]}

    def tap(self, name):
        for member in ("Activated", "Deactivated"):
            self._signal(_PATH, _INTERFACE, member, "osta{sv}", (self._session, name, 0, {}))

    def close(self):
        self._bus.close()

    def _await(self, member, signature):
        while True:
            call = self._bus.receive(timeout=_HANG_S)
            fields = call.header.fields
            if call.header.message_type != MessageType.method_call:
                continue
            if (fields[HeaderFields.interface], fields[HeaderFields.member]) == (
                _INTERFACE,
                member,
            ):
                assert fields[HeaderFields.signature] == signature
                return call
            self._bus.send(new_error(call, "org.freedesktop.DBus.Error.UnknownMethod"))

    def _respond(self, call, *body):
        request = f"{_PATH}/request/client/t{call.header.serial}"
        self._bus.send(new_method_return(call, "o", (request,)))
        self._signal(request, "org.freedesktop.portal.Request", "Response", "ua{sv}", body)

    def _signal(self, path, interface, member, signature, body):
        signal = new_signal(DBusAddress(path, interface=interface), member, signature, body)
        signal.header.fields[HeaderFields.destination] = self._client
        self._bus.send(signal)
