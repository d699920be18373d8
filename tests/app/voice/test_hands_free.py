"""Talking with no key, through the real detector and Whisper, in a room on the test's clock."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from adapters.speech.audio import RATE, Sound
from core.text.words import split_words
from tests.support.deepgram import KEY, MockDeepgram
from tests.support.virtual_audio import sounding_s
from tests.support.voice_rig import MUTED
from tests.support.voices import silence, spoken

HANDS_FREE = replace(MUTED, hands_free=True)


@cache
def said(*parts):
    """Words, and pauses in seconds."""
    return np.concatenate([spoken(p) if isinstance(p, str) else silence(p) for p in parts])


def kinds(results):
    return [reflex.kind if reflex else "command" for _, reflex in results]


@pytest.fixture
def listen(start, room):
    room.step_s = 0.2

    def listen(**changes):
        rig = start(replace(HANDS_FREE, **changes))
        rig.until(lambda: rig.state == "waiting")
        rig.let_pass(0.3)
        return rig

    return listen


def test_it_is_off_unless_chosen_and_can_be_turned_on_and_off(start, room):
    room.step_s = 0.2
    rig = start()
    assert not rig.say(said("Hey Sayso.", "Go to the kitchen."))
    rig.voice.apply(replace(HANDS_FREE, wake_phrase="Robot"))
    rig.until(lambda: "two to four words" in rig.status)
    rig.voice.apply(replace(HANDS_FREE, wake_phrase="Hello rover"))
    rig.until(lambda: rig.state == "waiting" and not rig.status)
    rig.speak(said(0.3, "Hello rover.", 0.3))
    rig.until(lambda: rig.wakes)
    rig.voice.apply(MUTED)
    rig.until(lambda: rig.state == "off")
    assert not rig.say(said("Go to the kitchen."))


@pytest.mark.parametrize(
    "parts", [("Hey Sayso.", 2.0, "Go to the kitchen."), ("Hey Sayso go to the kitchen.",)]
)
def test_the_phrase_starts_a_command_and_a_pause_ends_it(listen, parts):
    [(utterance, reflex)] = listen().say(said(*parts))
    assert split_words(utterance.text) == ("go", "to", "the", "kitchen")
    assert utterance.hands_free
    assert reflex is None


def test_no_service_hears_what_came_without_the_phrase(listen, monkeypatch):
    with closing(MockDeepgram()) as deepgram:
        monkeypatch.setenv("DEEPGRAM_BASE_URL", deepgram.url)
        monkeypatch.setenv("DEEPGRAM_API_KEY", KEY)
        rig = listen(speech="deepgram")
        rig.commanded()
        rig.ask()
        rig.until(lambda: rig.state == "answer")
        assert not rig.say(said("They say so.", 1.2, "Go to the kitchen."))
        assert not deepgram.requests
        [(utterance, _)] = rig.say(said("Hey Sayso.", "Go to the wardrobe."))
        assert (utterance.text, len(deepgram.requests)) == (deepgram.transcript, 1)


def test_the_answer_needs_no_phrase_and_stop_needs_none_while_it_moves(listen):
    rig = listen()
    assert not rig.say(said("Stop."))
    rig.commanded()
    rig.ask()
    for text, kind in (("Yes.", "unsure"), ("Go ahead.", "yes")):
        rig.until(lambda: rig.state == "answer")
        assert kinds(rig.say(said(text))) == [kind]
    rig.until(lambda: rig.dispatcher.snapshot.running)
    assert not rig.say(said("The bus stop is over there."))
    assert kinds(rig.say(said("Stop."))) == ["stop"]
    assert rig.dispatcher.snapshot.ending.outcome == "stopped"


def test_the_phrase_halts_a_moving_robot_before_any_command(listen):
    rig = listen()
    rig.confirm(rig.ask())
    rig.speak(said("Hey Sayso.", 0.4))
    rig.until(lambda: rig.wakes)
    assert rig.dispatcher.snapshot.ending.text == "Stopped by the wake phrase."
    assert rig.say(said("Carry on."))[0][0].interrupted


@pytest.mark.parametrize(
    "parts",
    [
        ("I told him to go ahead.",),
        ("Go ahead.", 0.3, "And order the pizza."),
        ("And then she said to me.", 1.5, "Go ahead."),
        (10.5, "Go ahead."),
    ],
)
def test_only_the_whole_of_the_first_thing_said_can_approve(listen, parts):
    rig = listen()
    rig.commanded()
    question = rig.ask()
    rig.until(lambda: rig.state == "answer")
    assert not rig.say(said(*parts))
    assert rig.dispatcher.snapshot.question.id == question.id
    assert rig.dispatcher.snapshot.question.paused_at is None


@pytest.mark.parametrize(
    ("source", "hands_free", "outside", "kind"),
    [
        ("voice", False, False, "unsure"),
        ("reminder", False, False, "yes"),
        ("voice", True, True, "yes"),
    ],
)
def test_other_questions_need_the_phrase_or_the_key(listen, source, hands_free, outside, kind):
    rig = listen()
    rig.commanded(source, hands_free)
    rig.ask(outside)
    assert not rig.say(said(1.0, "Go ahead."))
    assert kinds(rig.say(said("Hey Sayso.", 0.3, "Go ahead."))) == [kind]


def test_an_approval_in_one_breath_with_the_phrase_is_asked_for_again(listen):
    rig = listen()
    rig.ask(outside=True)
    assert kinds(rig.say(said("Hey Sayso go ahead."))) == ["unsure"]
    rig.until(lambda: rig.state == "answer")
    assert kinds(rig.say(said("Go ahead."))) == ["yes"]


def test_a_question_in_words_takes_any_reply(listen):
    rig = listen()
    rig.commanded()
    rig.voice.answer_window.expect_reply()
    rig.until(lambda: rig.state == "answer")
    assert kinds(rig.say(said("The red one."))) == ["command"]


def test_a_correction_needs_no_phrase_but_other_talk_with_a_no_is_dropped(listen):
    rig = listen()
    for text, expected in (("No milk was left.", []), ("No, go to the bedroom.", ["command"])):
        rig.dispatcher.displace_question()
        rig.commanded()
        rig.ask()
        rig.until(lambda: rig.state == "answer")
        assert kinds(rig.say(said(text))) == expected


def test_a_tap_of_the_key_ends_at_a_pause_and_is_not_hands_free(listen):
    rig = listen()
    rig.voice.key_down()
    rig.voice.key_up()
    [(utterance, _)] = rig.say(said(1.5, "Go to the kitchen."))
    assert "kitchen" in utterance.text
    assert not utterance.hands_free


@pytest.mark.parametrize("lag_s", [0, 2])
def test_its_own_voice_neither_wakes_nor_answers_it(listen, room, lag_s):
    room.lag(lag_s)
    rig = listen(muted=False)
    rig.commanded()
    with room.overheard() as overheard:
        question = rig.ask()
        rig.voice.hush()
        # The clearest voice there is, with pauses long enough to set each phrase apart.
        for words in ("Drive to the kitchen?", "Hey Sayso.", "Go ahead."):
            rig.voice._speaker.play(Sound(said(words, 0.8 * (words != "Go ahead.")), RATE), words)
        rig.until(lambda: sounding_s(overheard()) > 1.5 and rig.state == "answer")
    assert not rig.say(silence(0.5))
    assert (rig.wakes, rig.dispatcher.snapshot.question.id) == (0, question.id)
    assert kinds(rig.say(said("Go ahead."))) == ["yes"]
