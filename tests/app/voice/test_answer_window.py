from dataclasses import replace
from types import SimpleNamespace

import pytest

from app.voice.answer_window import OPEN_S, AnswerWindow
from core.agent.utterance import Utterance
from core.dispatch.question import Question

QUESTION = Question(1, None, None, False, opened_at=10.0, time_s=30, deadline=40)
COMMAND = Utterance("Go.", "voice", 0, None, 0.0, hands_free=True)


def window_for(question=QUESTION, command=COMMAND, commanded_at=9.0):
    dispatcher = SimpleNamespace(snapshot=SimpleNamespace(question=question))
    dispatcher.clock = lambda: commanded_at
    window = AnswerWindow(dispatcher)
    window.renew()
    window.note_command(command)
    return window, dispatcher.snapshot


def test_it_opens_after_the_speech_and_a_silence_and_not_for_long():
    window, _ = window_for(replace(QUESTION, held_until=14))
    assert not window.advance(13.9, 0, quiet_s=9)
    assert not window.advance(14.9, own_voice_until=15, quiet_s=9)
    assert not window.advance(15.1, 15, quiet_s=0.6)
    assert window.advance(15.2, 15, quiet_s=0.7)
    window.advance(15.1 + OPEN_S, 15, quiet_s=9)
    assert not window.take()


def test_talk_that_runs_on_after_the_question_keeps_it_shut():
    window, _ = window_for()
    window.advance(16.6, 15, quiet_s=0)
    assert not window.advance(18, 15, quiet_s=1)


@pytest.mark.parametrize(
    "given",
    [
        {"command": replace(COMMAND, hands_free=False)},
        {"command": replace(COMMAND, source="typed", hands_free=False)},
        {"command": replace(COMMAND, source="pointer", hands_free=False)},
        {"commanded_at": 10.1},  # the question is an earlier command's
    ],
)
def test_a_question_of_any_other_command_needs_the_key(given):
    window, _ = window_for(**given)
    window.expect_another(QUESTION.id, approving=True)
    assert window.needs_key(QUESTION)
    assert not window.advance(12, 0, quiet_s=9)


def test_what_began_for_one_question_is_no_answer_once_that_has_gone():
    window, snapshot = window_for()
    assert window.advance(12, 0, quiet_s=9)
    snapshot.question = None
    assert not window.take()


def test_chatter_cannot_keep_it_opening():
    window, _ = window_for()
    taken = 0
    for _ in range(10):
        window.advance(12, 0, quiet_s=9)
        taken += window.take()
        window.expect_another(QUESTION.id, approving=False)
    assert taken == 4
