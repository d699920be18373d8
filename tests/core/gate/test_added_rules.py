import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation
from core.gate.base_gate import judge_base
from core.gate.verdict import Level, Reason, Verdict
from core.geometry import Pose
from core.site import AddedRule, Table
from tests.support.floors import healthy, room, situation

ALLOW, LIMIT, STOP = Level
FLOOR = room()


def for_the_base(*checks, now=None):
    rules = tuple(AddedRule("ours", check) for check in checks)
    return judge_base(now or situation(), replace(FLOOR, rules=rules))


def for_the_arm(*checks):
    rules = tuple(AddedRule("ours", check) for check in checks)
    return judge_arm(ArmSituation(0.0, ()), Table(rules=rules))


def giving(*reasons):
    return lambda situation, world: reasons


def fails_late(situation, world):
    yield Reason("ours", ALLOW, "all is well")
    raise KeyError("door")


both = pytest.mark.parametrize("judge", [for_the_base, for_the_arm])


@both
def test_a_rule_with_nothing_to_say_changes_nothing(judge):
    assert judge(giving()) == Verdict()


@both
@pytest.mark.parametrize(
    "check",
    [
        fails_late,
        lambda situation, world: None,
        giving("STOP"),
        giving(Reason("ours", 7, "no such level")),
        giving(Reason("ours", LIMIT, "no speed", speed="slow")),
        giving(Reason("ours", ALLOW, "no number", {"gap": "wide"})),
        giving(Reason("ours", LIMIT, "at rest", speed=0.0)),
        giving(Reason("ours", ALLOW, "not a number", speed=math.nan)),
        None,
    ],
)
def test_a_rule_that_fails_or_is_missing_means_stop(judge, check):
    assert judge(check).gist == {("ours", STOP)}


def test_the_reason_names_the_failure_and_the_other_rules_still_run():
    verdict = for_the_base(None, fails_late, giving(Reason("third", STOP, "no")))
    assert (
        verdict.why == "the rule 'ours' is missing; the rule 'ours' failed (KeyError: 'door'); no"
    )


@both
def test_a_limit_binds_the_whole_motion_in_plain_numbers(judge):
    given = Reason("ours", 0, "slowly", {"gap_m": np.float32(2)}, np.float32(0.125), ((5, 10**9),))
    [reason] = judge(giving(given)).reasons
    assert reason == Reason("ours", LIMIT, "slowly", {"gap_m": 2.0}, 0.125)
    assert {type(reason.speed), type(reason.numbers["gap_m"])} == {float}


@given(st.sampled_from(Level), st.none() | st.floats(), st.sampled_from([12.4, 11.0, 10.0]))
def test_a_rule_can_only_tighten(level, speed, volts):
    now = replace(situation(), battery_mean=volts)
    before = for_the_base(now=now)
    after = for_the_base(giving(Reason("battery", level, "ours", speed=speed)), now=now)
    assert after.level >= max(before.level, level)
    assert (after.speed or math.inf) <= (before.speed or math.inf)


@pytest.mark.parametrize("lacking", [{"route": None}, {"state": healthy(Pose(math.nan, 0))}])
def test_a_rule_is_not_asked_without_a_route_or_a_pose(lacking):
    verdict = for_the_base(fails_late, now=replace(situation(), **lacking))
    assert verdict.level == STOP
    assert "ours" not in verdict.why
