import pytest

from core.agent.model.answers import objection_of


@pytest.mark.parametrize(
    "review",
    [
        "YES",
        "Yes, it does.",
        "YES the tower stands",
        "YES. No cube is left over.",
        "No cube is out of place, and red is on blue.\n\n**YES**",
        "Is anything missing? NO. So the answer is YES.",
        "The tower has six cubes.\nAnswer: yes",
    ],
)
def test_a_yes_counts_whatever_reasoning_comes_with_it(review):
    assert objection_of(review) is None


@pytest.mark.parametrize(
    ("review", "objection"),
    [
        ("NO. The ball is missing.", "The ball is missing."),
        ("NO the ball is missing", "the ball is missing"),
        ("Red is on blue: yes. The ball is not.\n**NO** - move the ball.", "move the ball."),
        ("NO, it would be YES if the ball were there.", "it would be YES if the ball were there."),
        ("The ball is missing.\nNO", "The ball is missing."),
        ("Yesterday's tower is gone.", "Yesterday's tower is gone."),
        ("", "It gave no reason."),
    ],
)
def test_anything_else_is_an_objection(review, objection):
    assert objection_of(review) == objection
