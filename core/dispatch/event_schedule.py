"""Fires a site's simulation events, counting from the start of the first motion."""

from collections import deque
from collections.abc import Callable, Iterable

from core.dispatch.dispatcher import Dispatcher
from core.site import Event


class EventSchedule:
    def __init__(
        self, events: Iterable[Event], fire: Callable[[Event], None], dispatcher: Dispatcher
    ) -> None:
        self._waiting = deque(sorted(events, key=lambda event: event.at))
        self._fire = fire
        self._dispatcher = dispatcher
        self._elapsed_s = 0.0

    def advance(self, dt: float) -> None:
        if self._elapsed_s or self._dispatcher.snapshot.running:
            while self._waiting and self._waiting[0].at <= self._elapsed_s + 1e-9:
                self._fire(self._waiting.popleft())
            self._elapsed_s += dt
