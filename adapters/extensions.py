"""Rules, deciders and robot profiles that installed packages offer as entry points."""

from importlib.metadata import entry_points
from typing import Any, Literal, TypeAlias

from core.errors import InputError

Kind: TypeAlias = Literal["rule", "decider", "profile"]


def installed(kind: Kind) -> list[str]:
    """Only their names, so no package's code runs."""
    return sorted(entry_points(group=f"sayso.{kind}s").names)


def load(kind: Kind, name: str) -> Any:
    offers = entry_points(group=f"sayso.{kind}s", name=name)
    targets = sorted({offer.value for offer in offers})
    if not targets:
        known = ", ".join(installed(kind)) or "none"
        raise InputError(f"The {kind} '{name}' is not installed. Installed: {known}.")
    if len(targets) > 1:
        raise InputError(f"Two packages offer the {kind} '{name}': {' and '.join(targets)}.")
    try:
        return offers[name].load()
    except Exception as error:
        raise InputError(f"The {kind} '{name}' cannot be loaded: {error!r}.") from error
