"""What a session and `serve` share: a runtime without a window, which stops on the way out."""

import gc
import importlib
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from os import PathLike
from pathlib import Path

from adapters.mujoco_arm.loading import drop_unusable_gl
from adapters.settings import Settings, load_settings
from adapters.site.load import SiteFile, load_site
from adapters.site.rules import Rule
from app.console import tell
from app.resources import DEMO_SITE
from app.runtime import Runtime

_FIRST_READINGS_S, _FIRST_LOOK_S = 10.0, 4.0


def saved_settings() -> Settings:
    settings, problem = load_settings()
    if problem:
        tell(f"Warning: {problem}")
    return settings


def chosen_site(path: str | PathLike[str] | None) -> SiteFile:
    """Never the window's last site: a script must not reach a real robot by accident."""
    site_file = load_site(DEMO_SITE if path is None else Path(path))
    for warning in site_file.warnings:
        tell(f"Warning: {warning}")
    if site_file.site.brief:
        tell(site_file.site.brief)
    return site_file


@contextmanager
def running(
    site_file: SiteFile, watch_only: bool, real_time: bool, rules: Sequence[Rule] = ()
) -> Iterator[Runtime]:
    if site_file.site.table and (warning := drop_unusable_gl()):
        tell(f"Warning: {warning}")
    with closing(Runtime(site_file, watch_only=watch_only, rules=rules)) as runtime:
        if real_time or runtime.real or (runtime.sight and runtime.sight.live):
            # Imports and full collections hold the GIL for as long as a sensor may be silent.
            importlib.import_module("adapters.mcp.server")
            gc.freeze()
            runtime.loop.start()
        if navigator := runtime.navigator:
            runtime.loop.run_until(lambda: navigator.base.ready, _FIRST_READINGS_S)
        if arm := runtime.arm:
            runtime.loop.run_until(
                lambda: arm.state.settled and not arm.state.faults, _FIRST_LOOK_S
            )
        yield runtime
