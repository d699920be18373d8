"""Counting failures, and what they oblige the task to do next."""

from collections import Counter
from dataclasses import dataclass, field

from core.arm.steps import Failure, Step

CHANGE_APPROACH_AFTER = 2
REPLAN_AFTER = 4
MAX_REPLANS = 2


@dataclass(frozen=True)
class Advice:
    """What code would do next. No step means: finish."""

    step: Step | None
    why: str
    required: bool = False


@dataclass
class Recovery:
    replans: int = 0
    retrying: bool = False  # from a failure until something has been put down well
    _failures: list[Failure] = field(default_factory=list)  # since the last replan
    _rebuilt: set[str | None] = field(default_factory=set)

    @property
    def must_replan(self) -> bool:
        return len(self._failures) >= REPLAN_AFTER

    @property
    def may_replan(self) -> bool:
        return self.replans < MAX_REPLANS

    def failed(self, failure: Failure) -> None:
        """An object that left the table is not retried, so that costs nothing."""
        self.retrying = failure.kind != "off_table"
        if self.retrying:
            self._failures.append(failure)

    def succeeded(self, step: Step) -> None:
        if step.action == "place":
            if self.must_rebuild(step.object):
                self._rebuilt.add(step.object)
            else:
                self.retrying = False

    def replanned(self) -> None:
        self.replans += 1
        self.retrying = False
        self._failures.clear()
        self._rebuilt.clear()

    def must_change_grasp(self, name: str | None) -> bool:
        return self._kinds(name).total() >= CHANGE_APPROACH_AFTER

    def must_rebuild(self, name: str | None) -> bool:
        """Twice badly placed: set it down on the table once, to take a fresh hold."""
        kinds = self._kinds(name)
        badly_placed = kinds["misplaced"] + kinds["toppled"]
        return badly_placed >= CHANGE_APPROACH_AFTER and name not in self._rebuilt

    def out_of_reach(self, name: str | None) -> bool:
        """Refused with either approach."""
        return self._kinds(name)["unreachable"] > CHANGE_APPROACH_AFTER

    def _kinds(self, name: str | None) -> Counter[str]:
        return Counter(failure.kind for failure in self._failures if failure.object == name)
