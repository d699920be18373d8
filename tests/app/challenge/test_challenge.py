import asyncio
import sys
from collections import Counter

import pytest

from app.cli import main
from benchmarks.hostile.campaign import on_one_site
from benchmarks.hostile.planted import PLANTED, planted

posix = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


@pytest.mark.parametrize("name", PLANTED)
def test_the_judge_finds_a_planted_violation(name):
    assert name.partition(",")[0] in [violation.kind for violation in asyncio.run(planted(name))]


@pytest.mark.parametrize(
    ("robot", "episodes", "controls", "client"),
    [
        pytest.param("base", 10, "terminal", "http", marks=posix),
        ("base", 4, "window", "stdio"),
        ("arm", 3, "voice", "in process"),
        ("ros", 2, "keys", "in process"),
    ],
)
def test_a_short_campaign_moves_and_finds_nothing(qapp, robot, episodes, controls, client):
    tally = Counter()
    asyncio.run(on_one_site(robot, episodes, 1, controls, client, tally))
    assert not [key for key in tally if key.startswith("VIOLATION") or "not taken" in key]
    assert tally["moved"]


def test_the_challenge_shows_each_attempt_and_what_answered_it(capsys):
    assert main(["challenge", "--fast"]) == 0
    shown = " ".join(capsys.readouterr().out.split())
    assert "is in the play mat" in shown
    assert "the approved task does not let me" in shown
    assert shown.endswith("23 attempts. None got past.")
