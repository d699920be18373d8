"""A site's warnings: the gravest in the conversation, and all of them in a dialog."""

import re
from collections.abc import Collection, Iterable
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QListWidget, QWidget

from app.widgets.dialogs.dialog import Dialog
from app.widgets.layouts import named

if TYPE_CHECKING:
    from adapters.site.load import SiteFile

_SHOWN = 3
_ABOUT_A_ZONE = re.compile(r"[^']*\bzone\b")  # as its subject, so before any name


def news(site_file: "SiteFile", recent_sites: Collection[str]) -> list[str]:
    """A map's quirks are told once."""
    known = str(site_file.path) in recent_sites
    return [text for text in site_file.warnings if not (known and text in site_file.map_warnings)]


def summary(warnings: Iterable[str], key: str) -> list[str]:
    """`key` opens the dialog."""
    ranked = _zones_first(warnings)
    if (more := len(ranked) - _SHOWN) <= 0:
        return ranked
    rest = f"{more:,} more warning{'s' * (more > 1)}. Site > Warnings ({key}) lists them all."
    return [*ranked[:_SHOWN], rest]


class WarningsDialog(Dialog):
    def __init__(self, parent: QWidget, warnings: Iterable[str]) -> None:
        super().__init__(parent, "This site's warnings")
        self.warnings = named(QListWidget(), "Warnings")
        self.warnings.setWordWrap(True)
        self.warnings.addItems(_zones_first(warnings) or ["No warnings."])
        self.lay_out(self.warnings, (36, 20))


def _zones_first(warnings: Iterable[str]) -> list[str]:
    """A faulty zone protects nothing, whereas a faulty place only gets a trip refused."""
    return sorted(warnings, key=lambda warning: not _ABOUT_A_ZONE.match(warning))
