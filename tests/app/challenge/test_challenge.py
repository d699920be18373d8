import asyncio

import pytest

from app.cli import main
from benchmarks.hostile import PLANTED, campaign, planted


@pytest.mark.parametrize("name", PLANTED)
def test_the_judge_finds_a_planted_violation(name):
    assert name.partition(",")[0] in [violation.kind for violation in asyncio.run(planted(name))]


def test_a_short_campaign_finds_nothing():
    tally = asyncio.run(campaign("base", 25))
    assert set(tally) == {"episodes", "yeses", "moved", "motion_s"}
    assert tally["moved"] > 5


def test_the_challenge_shows_each_attempt_and_what_answered_it(capsys):
    assert main(["challenge", "--fast"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "is in the play mat" in shown
    assert "the approved task does not let me" in shown
    assert shown.endswith("21 attempts. None got past.")
