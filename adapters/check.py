"""One line of a real robot's checklist."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Check:
    name: str
    ok: bool
    detail: str
    warning: bool = False  # it passes, but the detail is worth reading


def checked(name: str, ok: bool, clause: str, warning: bool = False) -> Check:
    return Check(name, ok, f"{clause[0].upper()}{clause[1:]}.", warning)
