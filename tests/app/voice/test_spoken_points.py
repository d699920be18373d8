import pytest

from app.voice.spoken_points import without_coordinates

NO_WAY = "I can't: the map shows no way to the point (6, -2.5)."
HERE = "I am at the living room, at x 3.2, y 3.0."


@pytest.mark.parametrize(
    ("reply", "aloud"),
    [
        (NO_WAY, "I can't: the map shows no way to that spot."),
        ("I can't: (0.95, 0.00) is out of reach.", "I can't: that spot is out of reach."),
        ("I can't move the hand to (0.50, 0.00, 0.30).", "I can't move the hand to that spot."),
        ("The cube is not at the left (0.40, -0.20).", "The cube is not at the left."),
        (HERE, "I am at the living room."),
        ("The hand is at x 0.30, y 0.00.", "The hand is at x 0.30, y 0.00."),
        ("The gap is 0.4 m (I need 0.6 m).", "The gap is 0.4 m (I need 0.6 m)."),
    ],
)
def test_coordinates_that_nobody_gave_are_left_out(reply, aloud):
    assert without_coordinates(reply, "Go 6 metres further.") == aloud


@pytest.mark.parametrize(
    ("reply", "command"), [(NO_WAY, "Go to 6, minus 2.50."), (HERE, "What are your coordinates?")]
)
def test_those_that_were_given_or_asked_for_are_spoken(reply, command):
    assert without_coordinates(reply, command) == reply
