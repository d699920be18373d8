"""The signals that would end or suspend the process without a Stop."""

import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_NAMES = ("SIGTERM", "SIGHUP", "SIGQUIT", "SIGBREAK")


@contextmanager
def on_ending_signal(end: Callable[[], object]) -> Iterator[None]:
    """Calls `end` once: a closing terminal sends several, which must not cut the Stop short."""
    known = (getattr(signal, name) for name in _NAMES if hasattr(signal, name))
    endings = [number for number in known if signal.getsignal(number) != signal.SIG_IGN]  # nohup

    def handle(*_: object) -> None:
        for number in endings:
            signal.signal(number, signal.SIG_IGN)
        end()

    before = {number: signal.signal(number, handle) for number in endings}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def interrupt() -> None:
    raise KeyboardInterrupt


@contextmanager
def on_suspension(stop: Callable[[str], object]) -> Iterator[None]:
    """Ctrl+Z. A real robot would otherwise drive on to the end of its stretch."""
    if sys.platform == "win32":
        yield
        return

    def handle(*_: object) -> None:
        stop("Ctrl+Z")
        signal.raise_signal(signal.SIGSTOP)

    before = signal.signal(signal.SIGTSTP, handle)
    try:
        yield
    finally:
        signal.signal(signal.SIGTSTP, before)
