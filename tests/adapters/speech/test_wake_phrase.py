import pytest

from adapters.speech.audio import SpeechError
from adapters.speech.wake_phrase import WakePhrase

PHRASE = WakePhrase("Hey Sayso")


def test_it_opens_a_text_only_letter_for_letter():
    assert all(map(PHRASE.opens, ["Hey, Sayso.", "hey say so go", "Um, hey Sayso!"]))
    assert not any(map(PHRASE.opens, ["They say so.", "Sayso", "I said hey Sayso", "Hey", ""]))


def test_a_repetition_is_no_command():
    assert PHRASE.is_all_of("Hey Sayso. Hey Say")
    assert not PHRASE.is_all_of("Hey Sayso, don't")


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Hey Sayso, go to the kitchen.", "go to the kitchen."),
        ("Please Asso, go to the kitchen.", "go to the kitchen."),
        ("Place S.O., go to the kitchen.", "go to the kitchen."),
        ("Hey, Sayso go, slowly.", "go, slowly."),
        ("Go slowly, to the kitchen.", "Go slowly, to the kitchen."),
        ("Place Asso. Go to the kitchen.", "Go to the kitchen."),
        ("Hey Sayso don't go ahead", "don't go ahead"),
        ("Hey Sayso, no", "no"),
        ("Stack the cubes.", "Stack the cubes."),
        ("Hey Sayso.", ""),
    ],
)
def test_it_is_taken_off_a_command_however_it_is_spelt(text, command):
    assert PHRASE.removed_from(text) == command


def test_own_words_are_held_against_it_but_not_those_of_every_question():
    assert PHRASE.resembles_part_of("Start with: hey, say so.")
    assert not PHRASE.resembles_part_of('Drive to the kitchen? To approve, say "go ahead".')


@pytest.mark.parametrize("text", ["", "Robot", "Hi Jo", "Go ahead", "Stop robot", "a b c d e f"])
def test_a_phrase_that_is_too_common_or_means_something_is_refused(text):
    with pytest.raises(SpeechError, match="a wake phrase"):
        WakePhrase(text)
