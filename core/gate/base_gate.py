"""The base's gate: a pure function from a situation and a floor to a verdict."""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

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
    slow = floor.limits.limit_speed
    return Verdict.of(r.enforceable(slow) for rule in rules for r in rule(situation, floor))
