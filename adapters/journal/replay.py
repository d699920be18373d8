"""A run's decisions through the gate again."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from adapters import extensions
from adapters.journal.reader import Entry, JournalReader, Selection
from core.dispatch.journal import Decision
from core.errors import InputError, JournalError
from core.gate.arm_gate import judge_arm
from core.gate.arm_rules import RULES
from core.gate.arm_situation import ArmSituation
from core.gate.base_gate import BASE_RULES, judge_base
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Verdict
from core.site import AddedRule, Floor, Site, Table

World = TypeVar("World", Floor, Table)
_BUILT_IN = {rule.__name__ for rule in BASE_RULES} | {rule.__name__ for rule in RULES}


@dataclass(frozen=True)
class Replayed:
    entry: Entry
    then: Decision
    now: Verdict | None  # None where the site has no such robot
    missing_rules: tuple[str, ...] = ()  # added ones that it was judged by, and that are not here

    @property
    def differs(self) -> bool:
        misreported = self.entry.level != self.then.verdict.level.name
        return self.now is None or misreported or bool(self.changed_rules)

    @property
    def changed_rules(self) -> list[str]:
        """Those that now give another level, speed or stretch. Wording may change freely."""
        if self.now is None:
            return []
        then, now = _substance(self.then.verdict), _substance(self.now)
        changed = {rule for rule, *_ in (then - now) + (now - then)}
        return sorted(changed & _BUILT_IN if self.missing_rules else changed)


def replay_run(
    reader: JournalReader,
    run: int,
    site: Site | None = None,
    damaged: Callable[[Entry, JournalError], None] | None = None,
) -> Iterator[Replayed]:
    """On the site as it was at each decision, or on `site`.

    With `damaged`, a decision that cannot be read goes there, and the rest still replay.
    """
    for entry in reader.entries(Selection(run, kinds=("decision",))):
        try:
            original, decision = reader.decision(entry.id)
            with reader.intact():
                replayed = _replayed(entry, decision, site or original)
        except JournalError as error:
            if damaged is None:
                raise
            damaged(entry, error)
        else:
            yield replayed


def _replayed(entry: Entry, decision: Decision, site: Site) -> Replayed:
    situation = decision.situation
    if isinstance(situation, BaseSituation) and site.floor:
        floor, missing = _with_installed_rules(site.floor)
        return Replayed(entry, decision, judge_base(situation, floor), missing)
    if isinstance(situation, ArmSituation) and site.table:
        table, missing = _with_installed_rules(site.table)
        return Replayed(entry, decision, judge_arm(situation, table), missing)
    return Replayed(entry, decision, None)


def _with_installed_rules(world: World) -> tuple[World, tuple[str, ...]]:
    """The journal keeps only their names. Also gives those that cannot be had."""
    found, missing = [], []
    for rule in world.rules:
        try:
            found.append(AddedRule(rule.name, rule.check or extensions.load("rule", rule.name)))
        except InputError:
            missing.append(rule.name)
    return replace(world, rules=tuple(found)) if world.rules else world, tuple(missing)


def _substance(verdict: Verdict) -> Counter[tuple[str, int, float, object]]:
    return Counter(
        (reason.rule, reason.level, round(reason.speed or 0.0, 6), reason.spans)
        for reason in verdict.reasons
    )
