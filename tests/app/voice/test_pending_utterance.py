"""Telling a person's answer from the app's own words, which end with that very answer."""

from types import SimpleNamespace

import pytest

from adapters.speech.activity import Speech
from adapters.speech.audio import Heard
from app.voice.pending_utterance import PendingUtterance
from app.voice.talk_key import End
from core.text.approval import HOW_TO_APPROVE

QUESTION = "Simulated base: Drive to the kitchen? 8.2 metres, about 25 seconds."


@pytest.mark.parametrize(
    ("own_words", "text", "after_s", "doubted"),
    [
        (f"{QUESTION} {HOW_TO_APPROVE}", "Go ahead.", 0.7, True),
        (HOW_TO_APPROVE, "Okay, go ahead.", 0.3, True),
        (f"{QUESTION} {HOW_TO_APPROVE}", "Go ahead.", 0.8, False),
        (QUESTION, "Yes, go ahead.", 0.3, False),
        (QUESTION, "Go ahead.", 0.0, True),
    ],
)
def test_an_answer_is_doubted_while_it_could_be_an_echo(own_words, text, after_s, doubted):
    recording = SimpleNamespace(began_at=9.0, has_gaps=False, began_late=False)
    speaker = SimpleNamespace(last_words=own_words, words_gone_at=10.0)
    pending = PendingUtterance(None, recording, speaker, End.RELEASED)
    assert pending.in_doubt(Speech(None, after_s, 0.3, 0.6), Heard(text)) == doubted
