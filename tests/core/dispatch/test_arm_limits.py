"""What the question shows is what is granted, whichever rule says it."""

import math
import re
from contextlib import closing

import numpy as np
import pytest

from adapters.journal.reader import JournalReader
from adapters.journal.replay import replay_run
from core.gate import arm_gate
from core.gate.verdict import Level, Reason
from core.tabletop import goals as g
from core.tick import TICK_S

ALLOW, LIMIT, STOP = Level
SIDEWAYS = g.HandBy(dy=0.15)


@pytest.fixture
def add_rule(monkeypatch):
    def add(*reasons, when=lambda situation: True):
        def rule(situation, _):
            return iter(reasons if when(situation) else ())

        monkeypatch.setattr(arm_gate, "RULES", (*arm_gate.RULES, rule))

    return add


def fastest(rig, offer):
    """The tool's true top speed."""
    track = [rig.arm.state.tool]
    rig.watch(lambda state: track.append(state.tool))
    rig.confirm(offer)
    assert rig.see_through().task.ending.outcome == "done"
    return np.linalg.norm(np.diff(track, axis=0), axis=1).max() / TICK_S


def in_proposal(situation):
    return situation.mandate is None


@pytest.mark.parametrize(("speed", "granted"), [(0.1, 0.1), (None, 0.25)])
def test_a_limit_without_spans_applies_all_the_way(arm_rig, add_rule, speed, granted):
    add_rule(Reason("visitor", LIMIT, "a visitor is near", speed=speed))
    rig = arm_rig([])
    offer, _ = rig.propose(SIDEWAYS)
    assert f"Slowly, at {granted} m/s: a visitor is near." in offer.prompt.text
    assert fastest(rig, offer) == pytest.approx(granted, rel=0.08)


def test_a_limit_that_begins_after_the_yes_applies_too(arm_rig, add_rule):
    add_rule(Reason("visitor", LIMIT, "a visitor is near", speed=0.1), when=lambda s: s.mandate)
    rig = arm_rig([])
    assert fastest(rig, rig.propose(SIDEWAYS)[0]) == pytest.approx(0.1, rel=0.08)


@pytest.mark.parametrize(("rule", "spans"), [("visitor", ((0, 0),)), ("zones", ())])
def test_a_limit_that_was_shown_holds_for_the_task_and_replays(arm_rig, add_rule, rule, spans):
    add_rule(Reason(rule, LIMIT, "a visitor is near", {}, 0.1, spans), when=in_proposal)
    rig = arm_rig([])
    offer, _ = rig.propose(SIDEWAYS, g.HandBy(dz=-0.1))
    assert fastest(rig, offer) == pytest.approx(0.1, rel=0.08)
    journal = rig.runtime.journal
    journal.recent(1)
    with closing(JournalReader(journal.path)) as reader:
        replayed = list(replay_run(reader, journal.run))
    assert {(one.then.verdict.speed, one.differs) for one in replayed} == {(0.1, False)}


def test_the_time_in_the_question_allows_for_the_limit(arm_rig, add_rule):
    rig = arm_rig([])

    def seconds():
        offer, _ = rig.propose(SIDEWAYS, g.HandBy(dz=-0.05))
        return int(re.search(r"about (\d+) s", offer.prompt.text)[1])

    assert seconds() == 3
    add_rule(Reason("visitor", LIMIT, "a visitor is near", speed=0.01))
    assert seconds() == 23


def test_a_remark_is_not_shown_as_a_limit(arm_rig, add_rule):
    add_rule(Reason("visitor", ALLOW, "nobody is near"))
    rig = arm_rig([])
    offer, _ = rig.propose(SIDEWAYS)
    assert offer.prompt.details[-1] == "Nobody is near."
    assert fastest(rig, offer) > 0.35


@pytest.mark.parametrize(
    ("given", "speed", "expected"),
    [
        *((LIMIT, speed, (STOP, None)) for speed in (0.0, -0.1, math.nan)),
        (ALLOW, 0.1, (LIMIT, 0.1)),
        (STOP, 0.1, (STOP, None)),
    ],
)
def test_a_speed_is_a_limit_and_one_that_cannot_be_kept_a_stop(
    arm_rig, add_rule, given, speed, expected
):
    add_rule(Reason("visitor", given, "a visitor is near", speed=speed))
    verdict = arm_rig([]).propose(SIDEWAYS)[0].verdict
    assert (verdict.level, verdict.speed) == expected


def test_the_arm_says_whether_it_is_real(arm_rig):
    rig = arm_rig([])
    rig.operator.arm.driver.real = True
    assert rig.propose(SIDEWAYS)[0].prompt.text.startswith("REAL arm: ")
