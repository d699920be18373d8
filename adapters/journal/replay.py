"""A run's decisions through the gate again."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from adapters.journal.reader import Entry, JournalReader, Selection
from core.dispatch.journal import Decision
from core.errors import JournalError
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation
from core.gate.base_gate import judge_base
from core.gate.base_situation import BaseSituation
from core.gate.verdict import Verdict
from core.site import Site


@dataclass(frozen=True)
class Replayed:
    entry: Entry
    then: Decision
    now: Verdict | None  # None where the site has no such robot

    @property
    def differs(self) -> bool:
        return self.now is None or bool(self.changed_rules)

    @property
    def changed_rules(self) -> list[str]:
        """Those that now give another level, speed or stretch. Wording may change freely."""
        if self.now is None:
            return []
        then, now = _substance(self.then.verdict), _substance(self.now)
        return sorted({rule for rule, *_ in (then - now) + (now - then)})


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
        except JournalError as error:
            if damaged is None:
                raise
            damaged(entry, error)
        else:
            yield Replayed(entry, decision, _judge(decision, site or original))


def _judge(decision: Decision, site: Site) -> Verdict | None:
    situation = decision.situation
    if isinstance(situation, BaseSituation) and site.floor:
        return judge_base(situation, site.floor)
    if isinstance(situation, ArmSituation) and site.table:
        return judge_arm(situation, site.table)
    return None


def _substance(verdict: Verdict) -> Counter[tuple[str, int, float, object]]:
    return Counter(
        (reason.rule, reason.level, round(reason.speed or 0.0, 6), reason.spans)
        for reason in verdict.reasons
    )
