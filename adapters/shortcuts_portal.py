"""System-wide shortcuts under Wayland, through the desktop's GlobalShortcuts portal. Linux only."""

from collections import deque
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from typing import Any

from jeepney import DBusAddress, HeaderFields, MatchRule, message_bus, new_method_call
from jeepney.io.blocking import open_dbus_connection
from jeepney.wrappers import DBusErrorResponse, unwrap_msg

from core.errors import SaysoError

_NAME, _PATH = "org.freedesktop.portal.Desktop", "/org/freedesktop/portal/desktop"
_SHORTCUTS = DBusAddress(_PATH, _NAME, "org.freedesktop.portal.GlobalShortcuts")
_REGISTRY = DBusAddress(_PATH, _NAME, "org.freedesktop.host.portal.Registry")
_APP_ID = "sayso"  # the name of its .desktop file
_CALL_S = 10.0
_CHECK_S = 0.2
_MODIFIERS = {"ctrl": "CTRL", "alt": "ALT", "shift": "SHIFT", "cmd": "LOGO"}
_KEYSYMS = {"page_up": "Page_Up", "page_down": "Page_Down", "enter": "Return", "space": "space"}


def trigger(names: list[str]) -> str:
    """From pynput's names to the XDG shortcuts specification's: 'CTRL+Page_Up'."""
    *modifiers, key = names
    keysym = _KEYSYMS.get(key, key if len(key) == 1 else key.capitalize())
    return "+".join([*(_MODIFIERS.get(name, name) for name in modifiers), keysym])


class ShortcutsPortal:
    """For one thread. Its waits end once `closed` is true. Closing it unbinds the shortcuts."""

    def __init__(self, closed: Callable[[], bool]) -> None:
        self._closed = closed
        self._bus = open_dbus_connection()
        self._signals: deque[Any] = deque()
        self._bus.filter(MatchRule(type="signal"), queue=self._signals)
        self._owner = self._session = ""

    def bind(self, shortcuts: Mapping[str, tuple[str, str]]) -> set[str]:
        """Each has a description and a trigger. The person may change or refuse them."""
        owner_changed = MatchRule(type="signal", member="NameOwnerChanged")
        owner_changed.add_arg_condition(0, _NAME)
        for rule in (MatchRule(type="signal", sender=_NAME), owner_changed):
            self._call(message_bus.AddMatch(rule))
        with suppress(DBusErrorResponse):  # an older portal has no registry
            self._call(new_method_call(_REGISTRY, "Register", "sa{sv}", (_APP_ID, {})))
        options = {"session_handle_token": ("s", _APP_ID)}
        self._session = self._request("CreateSession", "a{sv}", options)["session_handle"][1]
        wanted = [
            (name, {"description": ("s", description), "preferred_trigger": ("s", keys)})
            for name, (description, keys) in shortcuts.items()
        ]
        bound = self._request("BindShortcuts", "oa(sa{sv})sa{sv}", self._session, wanted, "", {})
        return {name for name, _ in bound["shortcuts"][1]}

    def events(self) -> Iterator[tuple[str, bool]]:
        """A shortcut's name, and whether it went down."""
        for member, path, body in self._from_portal():
            if member == "Closed" and path == self._session:
                raise SaysoError("the desktop has ended them")
            if member in ("Activated", "Deactivated") and body[0] == self._session:
                yield body[1], member == "Activated"

    def close(self) -> None:
        self._bus.close()

    def _call(self, message: Any) -> Any:
        reply = self._bus.send_and_get_reply(message, timeout=_CALL_S)
        unwrap_msg(reply)
        return reply

    def _request(self, method: str, signature: str, *arguments: object) -> Any:
        """The answer comes as a signal, perhaps after the person has seen a dialog."""
        reply = self._call(new_method_call(_SHORTCUTS, method, signature, arguments))
        self._owner = reply.header.fields[HeaderFields.sender]
        for member, path, body in self._from_portal():
            if member == "Response" and path == reply.body[0]:
                if body[0] == 0:
                    return body[1]
                break
        raise SaysoError("the desktop did not grant them")

    def _from_portal(self) -> Iterator[tuple[str, str, Any]]:
        """Any program on the bus can send a signal. Only the portal's count."""
        while not self._closed():
            try:
                signal = self._bus.recv_until_filtered(self._signals, timeout=_CHECK_S)
            except TimeoutError:
                continue
            fields = signal.header.fields
            member = fields[HeaderFields.member]
            if fields[HeaderFields.sender] == self._owner:
                yield member, fields[HeaderFields.path], signal.body
            elif member == "NameOwnerChanged" and signal.body[:2] == (_NAME, self._owner):
                raise SaysoError("the desktop has ended them")
