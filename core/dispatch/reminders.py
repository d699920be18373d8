"""Commands put off until later. One that falls due is a new command, with a question of its own."""

import threading
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.errors import InputError

MAX_REMINDERS = 20


@dataclass(frozen=True, order=True)
class Reminder:
    due: datetime  # with its time zone
    command: str

    @property
    def text(self) -> str:
        return f"“{self.command}” at {self.due.astimezone():%H:%M}"


class Reminders:
    """They last for as long as the site is open. Safe from any thread."""

    def __init__(self) -> None:
        self.waiting: tuple[Reminder, ...] = ()
        self._lock = threading.Lock()

    def add(self, reminder: Reminder) -> None:
        with self._lock:
            if len(self.waiting) == MAX_REMINDERS:
                raise InputError(f"I can keep {MAX_REMINDERS} reminders at most.")
            self.waiting = tuple(sorted([*self.waiting, reminder]))

    def take_due(self, now: datetime) -> Reminder | None:
        with self._lock:
            if not self.waiting or self.waiting[0].due > now:
                return None
            first, self.waiting = self.waiting[0], self.waiting[1:]
            return first

    def cancel_all(self) -> tuple[Reminder, ...]:
        with self._lock:
            cancelled, self.waiting = self.waiting, ()
            return cancelled


def next_time(now: datetime, hours: list[int], minute: int) -> datetime:
    """When the local clock next shows one of these hours. `now` is local, without a zone."""
    today = (now.replace(hour=hour, minute=minute, second=0, microsecond=0) for hour in hours)
    return min(time if time > now else time + timedelta(days=1) for time in today).astimezone()
