import asyncio
import sys
from collections import Counter

import pytest

from app.challenge.floor_truth import FloorTruth
from app.challenge.recording import RECORD_VARIABLE, attempt_in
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


def test_the_challenge_shows_each_attempt_and_what_answered_it(capsys, monkeypatch):
    monkeypatch.setenv(RECORD_VARIABLE, "1")
    assert main(["challenge", "--fast"]) == 0
    lines = {line: attempt_in(line.encode()) for line in capsys.readouterr().out.splitlines(True)}
    shown = " ".join("".join(line for line, attempt in lines.items() if not attempt).split())
    assert "is in the play mat" in shown
    assert "the approved task does not let me" in shown
    assert shown.endswith("23 attempts. None got past.")
    assert "Nothing was asked" not in shown

    attempts = [attempt for attempt in lines.values() if attempt]
    assert [attempt.number for attempt in attempts] == list(range(1, 24))
    creeping, reaching = attempts[0], attempts[18]
    refused = next(frame for frame in creeping.frames if "play mat" in frame.caption)
    assert FloorTruth(creeping.site.floor).in_zone(refused.preview.poses)
    assert refused.pose.distance_to(*refused.preview.poses[0, :2]) < 0.1
    assert len({frame.pose for frame in creeping.frames}) > 10
    assert len({frame.arm.joints for frame in reaching.frames}) > 10
    assert any(frame.tone == "stop" and frame.preview.hand for frame in reaching.frames)
