"""The arm's gate: a pure function of the situation and the table."""

from dataclasses import replace

from core.arm.robot_models import robot_model
from core.gate.added_rules import added_reasons
from core.gate.arm_rules import LIMIT_SPEED, RULES, health, state_age
from core.gate.arm_situation import ArmSituation
from core.gate.arm_sweep import ArmGeometry, Sweep
from core.gate.verdict import Level, Reason, Verdict
from core.site import Table


def judge_arm(situation: ArmSituation, table: Table) -> Verdict:
    model = robot_model(table)
    bare = ArmGeometry(model)
    if unusable := list(health(situation, bare)) or list(state_age(situation, bare)):
        return Verdict.of(unusable)
    sweeps = [Sweep.of(model, move, table.zones) for move in situation.moves if len(move.joints)]
    geometry = ArmGeometry(model, sweeps)
    # A task meets the same zone or object again and again: each finding is reported once.
    found: dict[tuple[Level, str], Reason] = {}
    reasons = [reason for rule in RULES for reason in rule(situation, geometry)]
    reasons += added_reasons(table.rules, situation, geometry)
    for reason in (r.enforceable(LIMIT_SPEED) for r in reasons):
        key = reason.level, reason.text
        found[key] = _merged(found.get(key, reason), reason)
    return Verdict.of(found.values())


def _merged(first: Reason, again: Reason) -> Reason:
    """The lower speed, wherever either applies."""
    spans = dict.fromkeys(first.spans + again.spans) if first.spans and again.spans else ()
    return replace(first, speed=Verdict((first, again)).speed, spans=tuple(spans))
