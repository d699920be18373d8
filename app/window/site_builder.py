"""Builds a site's robots and docks, in steps between which the window takes keys."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QObject, QTimer, Signal

from app.widgets.background import Background

if TYPE_CHECKING:
    from adapters.site.load import SiteFile
    from app.runtime import Runtime
    from app.window.site_docks import SiteDocks

    Done = Callable[[Runtime, SiteDocks], None]

_STEP_MS = 5  # with none, Qt would not turn to keys and painting in between


class SiteBuilder(QObject):
    """The imports inside its methods are the slow ones, which must not hold up the window."""

    docks_made = Signal(list)
    failed = Signal(object)  # SaysoError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.closed = False  # what is built from now on is closed again
        self._background = Background(self)

    def build(
        self, site_file: "SiteFile", old: "Runtime | None", done: "Done", **options: Any
    ) -> None:
        """`old` is closed first, and `options` are the new runtime's."""

        def make_runtime() -> "Runtime":
            # Imported later, on the agent's thread, MCP would starve the layout of the GIL.
            import adapters.mcp.client
            import adapters.mcp.server  # noqa: F401
            import app.window.open_site  # noqa: F401
            from app.runtime import Runtime
            from app.window.site_docks import import_widgets_for

            if old:
                old.close()
            runtime = Runtime(site_file, **options)
            import_widgets_for(runtime)
            return runtime

        self._background.run(make_runtime, partial(self._make_docks, done), self.failed.emit)

    def _make_docks(self, done: "Done", runtime: "Runtime") -> None:
        """Before any of the site's threads competes for the GIL."""
        from app.window.site_docks import SiteDocks

        if self.closed:
            runtime.close()
            return
        docks = SiteDocks(runtime)

        def show() -> None:
            self.docks_made.emit(docks.all)
            QTimer.singleShot(_STEP_MS, self, hand_over)

        def hand_over() -> None:
            if self.closed:
                docks.shutdown()
                runtime.close()
            else:
                done(runtime, docks)

        QTimer.singleShot(_STEP_MS, self, show)
