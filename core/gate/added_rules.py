"""A lab's own rules. They can only tighten a verdict, and one that fails means STOP."""

from collections.abc import Iterable

from core.gate.verdict import Level, Reason
from core.site import AddedRule


def added_reasons(rules: Iterable[AddedRule], situation: object, world: object) -> list[Reason]:
    reasons: list[Reason] = []
    for rule in rules:
        if rule.check is None:
            reasons.append(Reason(rule.name, Level.STOP, f"the rule '{rule.name}' is missing"))
            continue
        try:
            reasons += [_plain(reason) for reason in rule.check(situation, world)]
        except Exception as error:  # noqa: BLE001 - whatever it is, the rule has not allowed this
            text = f"the rule '{rule.name}' failed ({type(error).__name__}: {error})"
            reasons.append(Reason(rule.name, Level.STOP, text))
    return reasons


def _plain(reason: Reason) -> Reason:
    """Raises here what would otherwise raise in the journal. A LIMIT binds the whole motion."""
    numbers = {str(name): float(value) for name, value in reason.numbers.items()}
    speed = None if reason.speed is None else float(reason.speed)
    return Reason(str(reason.rule), Level(reason.level), str(reason.text), numbers, speed)
