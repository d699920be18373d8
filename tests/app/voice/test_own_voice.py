import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from adapters.speech.speaker import LATE_ECHO_S
from app.voice.own_voice import MAX_LAG_S, OwnVoice


def after_speaking(words, seconds, lag_s=math.inf):
    own = OwnVoice()
    for at in np.arange(0, seconds + MAX_LAG_S, 0.03):
        own.note_speaker(at, math.inf if at < seconds else seconds, words)
        if lag_s <= at < seconds + lag_s:
            own.note_talk(at)
    return own


@given(seconds=st.floats(2.5, 10), lag_s=st.floats(0, MAX_LAG_S - 0.1))
def test_the_echo_of_a_question_is_over_before_anything_counts_and_little_sooner(seconds, lag_s):
    own = after_speaking("Kitchen? To approve, say go ahead.", seconds, lag_s)
    assert seconds + lag_s < own.clear_at <= seconds + lag_s + LATE_ECHO_S


def test_with_a_headset_the_wait_is_the_least():
    assert after_speaking("Kitchen?", 4).clear_at == 4 + LATE_ECHO_S


def test_words_that_are_an_approval_by_themselves_get_the_longest_wait():
    assert after_speaking("Go ahead?", 0.6).clear_at > 0.6 + MAX_LAG_S


def test_its_words_are_held_against_what_is_heard_only_while_they_could_be_sounding():
    own = after_speaking("Stopped.", 1)
    assert (own.lingering_words(3.9), own.lingering_words(4.1)) == ("Stopped.", "")
