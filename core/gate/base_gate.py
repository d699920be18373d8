"""The base's gate: a pure function from a situation and a floor to a verdict."""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

from core.gate.added_rules import added_reasons
from core.gate.base_rules import battery, localization, state_age
from core.gate.base_situation import BaseSituation
from core.gate.route_rules import clearance, obstacle, plan, zones
from core.gate.verdict import Reason, Verdict
from core.site import Floor

BaseRule: TypeAlias = Callable[[BaseSituation, Floor], Iterator[Reason]]

_CONDITION_RULES: tuple[BaseRule, ...] = (state_age, localization, battery)
BASE_RULES: tuple[BaseRule, ...] = (*_CONDITION_RULES, plan, zones, clearance, obstacle)


def judge_base(situation: BaseSituation, floor: Floor) -> Verdict:
    state = situation.state
    # Without these nothing can be measured along the route, and state_age refuses.
    located = all(map(math.isfinite, (state.pose.x, state.pose.y, state.pose.yaw, state.speed)))
    rules = BASE_RULES if located else _CONDITION_RULES
    reasons = [reason for rule in rules for reason in rule(situation, floor)]
    if located and situation.route:  # else it is STOP already, and a lab's rule need not check
        reasons += added_reasons(floor.rules, situation, floor)
    return Verdict.of(reason.enforceable(floor.limits.limit_speed) for reason in reasons)
