"""A site whose map or mask is not where it says, and the offer to locate it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from app.widgets.background import Background
from app.widgets.dialogs.files import ask_to_open
from app.widgets.plain import show_message
from core.errors import InputError

if TYPE_CHECKING:
    from adapters.site.load import SiteFile


class MissingFileError(InputError):
    def __init__(self, message: str, site: Path, key: str) -> None:
        super().__init__(message)
        self.site, self.key = site, key


def read_site(path: Path) -> "SiteFile":
    """Slow, and so are its imports."""
    from adapters.site.load import load_site
    from adapters.site.map_files import missing_file

    try:
        return load_site(path)
    except InputError as error:
        if key := missing_file(path):
            raise MissingFileError(str(error), path, key) from error
        raise


def offer_to_locate(
    window: QWidget, background: Background, error: MissingFileError, then: Callable[[Path], object]
) -> None:
    """`then` gets the site, once it names the file that the person chose."""
    from adapters.site.masks import noun_of
    from adapters.site.save import locate

    noun = noun_of(error.key)

    def offer(why: object) -> None:
        text = f"{why}\n\nIf you locate the {noun}, it is copied into the site's folder."
        show_message(window, f"The {noun} is missing", text, (f"&Locate the {noun}…", ask))

    def ask() -> None:
        ask_to_open(window, f"Choose the {noun}'s YAML file", error.site.parent, chosen)

    def chosen(path: Path) -> None:
        mend = partial(locate, error.site, error.key, path)
        background.run(mend, lambda _: then(error.site), offer)

    offer(error)
