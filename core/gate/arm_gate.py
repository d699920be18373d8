"""The arm's gate: a pure function of the situation and the table."""

from dataclasses import replace

from core.gate.added_rules import added_reasons
from core.gate.arm_rules import LIMIT_SPEED, RULES, state_age
from core.gate.arm_situation import ArmSituation
from core.gate.arm_sweep import Sweep
from core.gate.verdict import Level, Reason, Verdict
from core.site import Table

__all__ = ["ArmSituation", "judge_arm"]


def judge_arm(situation: ArmSituation, table: Table) -> Verdict:
    if unusable := list(state_age(situation, ())):
        return Verdict.of(unusable)
    sweeps = [Sweep.of(move, table.zones) for move in situation.moves if len(move.joints)]
    # A task meets the same zone or object again and again: each finding is reported once.
    found: dict[tuple[Level, str], Reason] = {}
    reasons = [reason for rule in RULES for reason in rule(situation, sweeps)]
    reasons += added_reasons(table.rules, situation, sweeps)
    for reason in (r.enforceable(LIMIT_SPEED) for r in reasons):
        key = reason.level, reason.text
        found[key] = _merged(found.get(key, reason), reason)
    return Verdict.of(found.values())


def _merged(first: Reason, again: Reason) -> Reason:
    """The lower speed, wherever either applies."""
    spans = dict.fromkeys(first.spans + again.spans) if first.spans and again.spans else ()
    return replace(first, speed=Verdict((first, again)).speed, spans=tuple(spans))
