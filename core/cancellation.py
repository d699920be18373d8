"""Lets a long computation end once nobody wants its result.

Left to run, it would compete for the GIL with the Stop that made it needless.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_conditions: ContextVar[tuple[Callable[[], bool], ...]] = ContextVar("conditions", default=())


class PlanningCancelledError(Exception):
    """Not a SaysoError, so that no planner takes it for a fault of one candidate."""


@contextmanager
def cancelled_when(condition: Callable[[], bool]) -> Iterator[None]:
    outer = _conditions.set((*_conditions.get(), condition))
    try:
        yield
    finally:
        _conditions.reset(outer)


def raise_if_cancelled() -> None:
    """For a planner's inner loop. Does nothing outside `cancelled_when`."""
    if any(condition() for condition in _conditions.get()):
        raise PlanningCancelledError
