"""What `say` and `serve` share: a runtime without a window, which always stops on the way out."""

import argparse
import gc
import importlib
from collections.abc import Iterator
from contextlib import closing, contextmanager

from adapters.site.load import SiteFile, load_site
from app.console import tell
from app.resources import DEMO_SITE
from app.runtime import Runtime
from app.signals import on_ending_signal

_FIRST_READINGS_S = 10.0


def chosen_site(args: argparse.Namespace) -> SiteFile:
    """Never the window's last site: a script must not reach a real robot by accident."""
    site_file = load_site(args.site or DEMO_SITE)
    for warning in site_file.warnings:
        tell(f"Warning: {warning}")
    return site_file


@contextmanager
def running(site_file: SiteFile, watch_only: bool, real_time: bool) -> Iterator[Runtime]:
    with (
        on_ending_signal(_interrupt),
        closing(Runtime(site_file, watch_only=watch_only)) as runtime,
    ):
        if real_time or runtime.real:
            # Imports and full collections hold the GIL for as long as a sensor may be silent.
            importlib.import_module("adapters.mcp.server")
            gc.freeze()
            runtime.loop.start()
        if navigator := runtime.navigator:
            runtime.loop.run_until(lambda: navigator.base.ready, _FIRST_READINGS_S)
        yield runtime


def _interrupt() -> None:
    raise KeyboardInterrupt
