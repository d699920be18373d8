"""The signals that would end the process without a Stop."""

import signal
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
