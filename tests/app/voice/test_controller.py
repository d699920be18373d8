import gc
from contextlib import closing
from dataclasses import replace

import numpy as np
import soxr

from adapters.speech.activity import find_speech
from adapters.speech.audio import RATE
from adapters.speech.microphone import Recording
from adapters.speech.system_voice import SystemVoice
from app.voice import speech_thread, talk_key
from core.text.words import split_words
from tests.support.virtual_audio import eventually, sounding_s
from tests.support.voice_rig import ALOUD, MUTED
from tests.support.voices import as_recorded, spoken, whisper


def said(text):
    return as_recorded(spoken(text), None)


def test_a_command_begun_before_the_key_is_whole_and_is_not_kept(start, sayso_home):
    rig = start()
    levels = []
    rig.voice.level.connect(levels.append)
    with rig.room.overheard() as overheard:
        talker = rig.room.start_playing(spoken("Never go to the kitchen."))
        rig.until(lambda: sounding_s(overheard()))
        rig.voice.key_down()
        rig.until(lambda: talker.poll() is not None)
    utterance, reflex = rig.release()
    assert split_words(utterance.text) == ("never", "go", "to", "the", "kitchen")
    assert (utterance.source, reflex, rig.status) == ("voice", None, "")
    assert max(levels) > 0.5
    rig.until(lambda: not any(type(thing) is Recording for thing in gc.get_objects()))
    assert all(path.name.startswith("journal") for path in sayso_home.iterdir())


def test_the_countdown_waits_for_a_spoken_yes_which_starts_the_robot(start):
    rig = start()
    rig.dispatcher.question_time_s = 3
    rig.ask()
    rig.voice.key_down()
    rig.let_pass(2.6)
    rig.speak(said("Go ahead."))
    assert rig.release()[1].kind == "yes"
    rig.until(lambda: rig.dispatcher.snapshot.running)


def test_a_bare_spoken_yes_is_told_what_to_say_and_the_question_stays(start):
    rig = start()
    question = rig.ask()
    assert "go ahead" in rig.talk(said("Yes."))[1].reply
    assert rig.dispatcher.snapshot.question.id == question.id


def test_silence_answers_nothing_and_the_countdown_goes_on(start):
    rig = start()
    rig.ask()
    rig.voice.key_down()
    assert rig.dispatcher.snapshot.question.paused_at is not None
    utterance, reflex = rig.release()
    assert (utterance.text, reflex) == ("", None)
    assert rig.dispatcher.snapshot.question.paused_at is None


def test_the_key_halts_a_moving_robot_before_anything_else(start):
    rig = start(ready=False)
    rig.confirm(rig.ask())
    rig.voice.key_down()
    assert rig.dispatcher.snapshot.ending.outcome == "stopped"
    utterance, _ = rig.release()
    assert utterance.interrupted
    assert utterance.stops == rig.dispatcher.stops == 1


def test_a_robot_that_starts_while_the_key_is_down_is_halted_too(start):
    rig = start(ready=False)
    question = rig.ask()
    rig.voice.key_down()
    rig.dispatcher.answer(question.id, True, "button", rig.dispatcher.clock())
    rig.until(lambda: rig.dispatcher.snapshot.ending)
    assert rig.release()[0].interrupted


def test_a_yes_does_not_answer_a_question_that_opened_after_the_key(start):
    rig = start()
    rig.ask()
    rig.voice.key_down()
    rig.dispatcher.displace_question()
    second = rig.ask(metres=0.3)
    rig.speak(said("Go ahead."))
    assert rig.release()[1].kind == "unsure"
    assert rig.dispatcher.snapshot.question.id == second.id


def test_a_yes_that_may_not_have_been_all_is_no_yes(start):
    rig = start()
    rig.ask()
    for cut_short in (rig.voice.focus_lost, lambda: (rig.voice.toggle(), rig.voice.toggle())):
        rig.results.clear()
        rig.voice.key_down()
        rig.speak(said("Go ahead."))
        cut_short()
        rig.until(lambda: rig.results)
        assert rig.results[0][1].kind == "unsure"
    assert rig.dispatcher.snapshot.question


def test_talk_past_the_limit_is_refused(start, monkeypatch):
    rig = start()
    monkeypatch.setattr(talk_key, "MAX_SPEECH_S", 1.5)
    rig.voice.key_down()
    rig.speak(spoken("Go to the kitchen and then to the bedroom and back."))
    rig.until(lambda: rig.results)
    assert rig.results[0][0].text == ""
    assert "at most 30 s" in rig.status


def test_the_apps_own_yes_confirms_nothing_wherever_the_key_cuts_it(start):
    rig = start(ALOUD)
    rig.ask()
    for delay in (0.05, 0.25, 0.45):
        rig.voice.hush()
        rig.let_pass(0.3)
        with rig.room.overheard() as overheard:
            rig.voice.say("Go ahead. " * 30)
            rig.until(lambda: sounding_s(overheard()) > 0.2)
        rig.let_pass(delay)
        rig.voice.key_down()
        rig.let_pass(0.4)
        utterance, _ = rig.release()
        assert utterance.doubtful or not utterance.text
    assert rig.dispatcher.snapshot.question


def test_a_loudspeaker_that_lags_does_not_confirm_either(start):
    rig = start(ALOUD)
    rig.ask()
    rig.voice.hush()
    with closing(SystemVoice()) as voice:
        own = voice.render("Go ahead.")
    with rig.room.overheard() as overheard:
        rig.voice.say("Go ahead. " * 30)
        rig.until(lambda: sounding_s(overheard()) > 0.5)
    echo = np.pad(soxr.resample(own.samples, own.rate, RATE), (RATE // 4, 0))
    utterance, _ = rig.talk(echo)
    assert utterance.text
    assert utterance.doubtful


def test_the_question_is_spoken_and_can_be_answered_in_mid_sentence(start):
    rig = start(ALOUD)
    with rig.room.overheard() as overheard:
        rig.ask()
        rig.until(lambda: sounding_s(overheard()) > 1.5)
    assert "Drive forward" in rig.voice._speaker.last_words
    assert rig.talk(said("Go ahead."))[1].kind == "yes"


def test_without_a_microphone_it_says_why_and_fetches_nothing(start, room, monkeypatch, tmp_path):
    monkeypatch.setenv("SAYSO_CACHE", str(tmp_path / "cache"))
    room.unplug()
    rig = start(replace(MUTED, speech_model=str(tmp_path)), ready=False)
    rig.until(lambda: rig.status)
    remarks = []
    monkeypatch.setattr(rig.voice._announcer, "_speak", remarks.append)
    rig.voice.key_down()
    assert rig.release()[0].text == ""
    assert remarks == ["There is no microphone."]
    assert rig.status.startswith("No microphone")
    assert "model" not in rig.status


def test_without_a_model_it_says_why_until_another_is_chosen(start, tmp_path, monkeypatch):
    whisper()
    monkeypatch.setattr(speech_thread, "_WAIT_FOR_MODEL_S", 120.0)  # however slowly it loads
    rig = start(replace(MUTED, speech_model=str(tmp_path)), ready=False)
    rig.until(lambda: "is not a Whisper model" in rig.status)
    assert rig.talk(said("Stop."))[0].text == ""
    rig.voice.apply(MUTED)
    assert rig.talk(said("Stop."))[1].kind == "stop"
    rig.until(lambda: rig.status == "")


def test_a_microphone_on_demand_is_open_only_for_the_key(start):
    rig = start(replace(MUTED, microphone_on_demand=True))
    rig.ask()
    for pause_s, kind in ((0, "unsure"), (0.4, "yes")):  # at once, a "don't" may have been lost
        rig.until(lambda: not rig.room.recording)
        rig.voice.key_down()
        eventually(lambda: rig.room.recording)
        rig.let_pass(pause_s)
        rig.speak(np.pad(find_speech(said("Go ahead.")).samples[RATE // 8 :], (0, RATE // 4)))
        assert rig.release()[1].kind == kind
    assert rig.status == ""
