import math

import pytest

from adapters.speech.hypotheses import Hypothesis, approval_among, likeliest


@pytest.mark.parametrize(
    ("best", "second", "behind", "second_wins"),
    [
        ("Go to the dark.", "Go to the dock.", 1.4, True),
        ("Go to the dark.", "Go to the dock.", 1.6, False),
        ("Pick up the right cube.", "Pick up the red cube!", 1.0, True),
        ("Go to the garage.", "Go to the fridge.", 0.1, False),
        ("Go to the bed room.", "Go to the dock.", 0.1, False),
        ("Do to the dark.", "Dash to the dock.", 0.1, False),
        ("Go to the dock.", "Go to the desk.", 0.1, False),
        ("", "Dock.", 0.1, False),
    ],
)
def test_a_name_wins_only_a_close_call_between_like_words(best, second, behind, second_wins):
    hypotheses = [Hypothesis(second, 5, -1 - behind), Hypothesis(best, 5, -1)]
    chosen = likeliest(hypotheses, ["dock", "desk", "fridge", "Red Cube"])
    assert chosen.text == (second if second_wins else best)


@pytest.mark.parametrize(("rival", "approves"), [(0.004, True), (0.006, False)])
def test_an_approval_needs_nearly_all_of_the_probability_however_it_is_spelt(rival, approves):
    chances = {"Go ahead.": 0.3, "go ahead": 0.2, "Go to bed.": rival}
    approval = approval_among([Hypothesis(text, 2, math.log(p)) for text, p in chances.items()])
    assert approval == (("Go ahead.", 2, pytest.approx(math.log(0.5))) if approves else None)


@pytest.mark.parametrize(
    ("other", "share", "approves"),
    [
        ("Going ahead.", 0.19, True),
        ("Going ahead.", 0.21, False),
        ("I confirmed", 0.1, True),
        ("Go ahead?", 0.1, True),
        ("Go ahead?", 0.5, False),
        ("Goat head.", 0.02, False),
        ("Not going ahead.", 0.02, False),
        ("Go, Ted.", 0.02, False),
    ],
)
def test_another_form_of_the_same_words_is_no_rival_and_no_approval(other, share, approves):
    chances = {"Go ahead.": 1 - share, other: share}
    approval = approval_among([Hypothesis(text, 2, math.log(p)) for text, p in chances.items()])
    assert (approval is not None) == approves
