"""Errors whose message is written for the person at the controls."""

from collections.abc import Iterable

from core.names import known_names


class SaysoError(Exception):
    """Shown as it is, without a traceback."""

    exit_status = 2


class InputError(SaysoError):
    """A file, argument or name cannot be used. The message names it and the cause."""


class UnknownNameError(InputError):
    def __init__(self, kind: str, name: str, known: Iterable[str]) -> None:
        super().__init__(f"There is no {kind} called '{name}'. {known_names(known)}.")


class JournalError(SaysoError):
    """The journal cannot be read or written."""
