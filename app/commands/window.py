"""`sayso`: the window."""

import signal
import sys
from argparse import Namespace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from adapters.local_socket import LocalServer, send
from adapters.settings import load_settings
from app.signals import on_ending_signal
from app.widgets.background import Background
from app.widgets.plain import show_message
from app.window.application import make_application
from app.window.crash import CrashHandler
from app.window.heap import Heap
from app.window.main_window import MainWindow
from app.window.preferences import Preferences
from core.errors import SaysoError
from core.names import listed

# A busy thread keeps the Stop key waiting for one such interval each time it needs the GIL.
_SWITCH_INTERVAL_S = 0.0002


def run(args: Namespace) -> int:
    if send("raise") is not None:
        options = {"--site": args.site, "--watch-only": args.watch_only, "--model": args.model}
        if given := [option for option, value in options.items() if value]:
            raise SaysoError(
                f"a window is already open, so {listed(given)} had no effect. "
                "Close it first, or use its menus."
            )
        print("Sayso is already running, so its window was brought forward.", file=sys.stderr)
        return 0
    sys.setswitchinterval(_SWITCH_INTERVAL_S)
    application = make_application()
    settings, complaint = load_settings()
    window = MainWindow(Preferences(settings, args.model), args.watch_only)
    crashes = CrashHandler(window, window.sites.stop)
    crashes.install()
    failures: list[SaysoError] = []
    window.sites.failed.connect(failures.append)
    window.sites.failed.connect(window.close)
    window.sites.replaced.connect(Heap(window).sweep, Qt.ConnectionType.QueuedConnection)
    server = serve_other_processes(window)
    close = partial(QTimer.singleShot, 0, window.close)
    signal.signal(signal.SIGINT, lambda *_: close())
    window.show()
    application.processEvents()  # painted before the slow imports compete for the GIL
    window.sites.start(Path(args.site) if args.site else None)
    if complaint:
        show_message(window, "Settings", complaint)
    try:
        with on_ending_signal(close):
            application.exec()
    finally:
        server.close()
        crashes.remove()
    if failures:
        raise failures[0]
    return 0


def serve_other_processes(window: MainWindow) -> LocalServer:
    def stop() -> str | None:
        if site := window.sites.current:
            return site.runtime.stop_and_check("the stop command")
        window.sites.stop("the stop command")  # a command may be waiting for the site
        return None

    server = LocalServer(
        {
            "raise": partial(Background(window).post, window.come_forward),
            "talk": window.toggle_talk,
            "stop": stop,
            "mcp": lambda: site.outside.address if (site := window.sites.current) else None,
        }
    )
    server.start()
    return server
