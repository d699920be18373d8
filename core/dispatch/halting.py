"""Halts every robot, and follows them until they are measured at rest."""

import logging
from collections.abc import Callable, Mapping, Sequence

from core.dispatch.journal import Journal, Record
from core.dispatch.plan import Robot
from core.dispatch.shared_state import SharedState

# Each robot's pose and speed, as plain values for the journal. It must not block.
Whereabouts = Callable[[], Mapping[str, object]]

_NOT_HALTED = "A robot could not be told to stop. Use its own emergency stop."


class Halter:
    def __init__(
        self,
        robots: Sequence[Robot],
        shared: SharedState,
        journal: Journal,
        whereabouts: Whereabouts,
    ) -> None:
        self._robots, self._shared, self._journal = robots, shared, journal
        self._whereabouts = whereabouts
        self._all_told = True
        self._braking = False

    @property
    def moving(self) -> bool:
        return any(robot.moving for robot in self._robots)

    def halt(self, under_way: bool) -> None:
        """Call under the lock. `under_way`: a motion is cut short, though it may not show yet."""
        self._all_told = True
        for robot in self._robots:
            try:
                robot.halt()
            except Exception:
                self._all_told = False
                logging.getLogger(__name__).exception("A robot could not be halted")
        if not self._all_told:
            self.raise_alarm(_NOT_HALTED)
        self._show_pending()
        self._braking |= under_way or self.moving

    def raise_alarm(self, alarm: str) -> None:
        """It stays for as long as the site is open."""
        if alarm != self._shared.snapshot.alarm:
            self._journal.note(Record("notice", f"Alarm: {alarm}"))
            self._shared.show(alarm=alarm)

    def watch(self) -> None:
        """Once a tick."""
        with self._shared.lock:
            if not self._show_pending() and self._braking and not self.moving:
                self._braking = False
                self._journal.note(Record("notice", "The robot is at rest.", self._whereabouts()))

    def await_rest(self, seconds: float) -> str | None:
        """Why the last halt cannot be said to have worked, if that is still so after the wait."""
        shared = self._shared
        with shared.lock:
            shared.lock.wait_for(lambda: shared.snapshot.stop_pending is None, seconds)
            return shared.snapshot.stop_pending

    def _show_pending(self) -> str | None:
        doubts = (robot.stop_pending for robot in self._robots)
        pending = next(filter(None, doubts), None) if self._all_told else _NOT_HALTED
        self._braking |= pending is not None
        if pending != self._shared.snapshot.stop_pending:
            self._shared.show(stop_pending=pending)
        return pending
