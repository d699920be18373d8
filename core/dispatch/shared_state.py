"""The dispatcher's one lock, the snapshot that it guards, and those who watch it."""

import logging
import threading
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from core.dispatch.results import Caller, Confirmation, Refusal, Snapshot
from core.gate.verdict import Verdict

Listener = Callable[[Snapshot], None]


class SharedState:
    def __init__(self) -> None:
        self.lock = threading.Condition()
        self.snapshot = Snapshot()
        self._listeners: list[Listener] = []

    def subscribe(self, listener: Listener) -> None:
        """Be told of every change, on any thread and under the lock: hand it on, never block."""
        with self.lock:
            self._listeners = [*self._listeners, listener]

    def unsubscribe(self, listener: Listener) -> None:
        with self.lock:
            self._listeners = [other for other in self._listeners if other != listener]

    def show(self, **changes: Any) -> None:
        with self.lock:
            self.snapshot = snapshot = replace(self.snapshot, **changes)
            self.lock.notify_all()
            for listener in self._listeners:
                try:
                    listener(snapshot)
                except Exception:  # or one broken display could cut a Stop short
                    logging.getLogger(__name__).exception("A listener failed")

    def show_result(self, caller: Caller, result: Confirmation) -> Confirmation:
        """The person's own commands get a reply. Nobody else tells how an outsider's ended."""
        if caller.outside and result.status != "started":
            self.show(unmet=replace(result))  # a copy, since the same may happen twice
        return result

    def show_refusal(self, text: str, verdict: Verdict) -> None:
        with self.lock:
            shown = verdict if verdict.reasons else self.snapshot.verdict
            self.show(verdict=shown, refusal=Refusal(text, verdict), refused=True)
