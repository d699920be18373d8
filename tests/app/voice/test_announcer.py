"""What is said when, with the sound left out."""

import threading
from dataclasses import replace

import pytest

from adapters.settings import Settings
from adapters.speech import cues
from app.voice.announcer import Announcer
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.plan import Ending, Prompt
from core.dispatch.question import Question
from core.dispatch.results import Refusal
from core.gate.verdict import Level, Reason, Verdict

PROMPT = Prompt("base", True, "Drive to the kitchen?", ("8.0 m.",), short="To the kitchen, 8 m?")
QUESTION = Question(1, PROMPT, Verdict(), False, 0, 30, 30)
ASKED = [cues.ASKING, "REAL base. To the kitchen, 8 m?", 'To approve, say "go ahead".']


class Ear(list):
    """Stands in for the speaker, the narrator and the journal."""

    settings = Settings()
    play = list.append

    def say(self, *texts, during=None):
        self.extend(filter(None, texts))

    def hush(self):
        self[:] = ["hush"]

    def note(self, record):
        pass


@pytest.fixture
def ear():
    return Ear()


@pytest.fixture
def dispatcher(ear):
    return Dispatcher([], ear)


@pytest.fixture
def announcer(dispatcher, ear):
    return Announcer(dispatcher, ear, ear)


@pytest.fixture
def publish(dispatcher, announcer):
    def publish(**changes):
        dispatcher._shared.show(**changes)

    return publish


def test_a_question_is_spoken_once_and_cut_off_when_it_closes(publish, dispatcher, ear):
    publish(question=QUESTION)
    dispatcher.more_time()
    assert ear == ASKED
    publish(question=None)
    assert ear == ["hush"]


def test_stop_cuts_speech_off_on_the_thread_that_stopped(announcer, dispatcher, ear):
    announcer.say("A long reply.")
    stopper = threading.Thread(target=dispatcher.stop, args=["a key"])
    stopper.start()
    stopper.join()
    assert ear == ["hush", cues.STOPPED]


def test_nothing_is_said_while_the_person_is_listened_to(announcer, publish, ear):
    announcer.start_listening()
    announcer.say("Yes.")
    publish(question=QUESTION)
    assert ear == ["hush", cues.LISTENING]
    announcer.stop_listening("")
    assert ear[2:] == ["Yes.", *ASKED]
    announcer.start_listening()
    announcer.stop_listening("")
    assert ear == ["hush", cues.LISTENING]


def test_a_refusal_and_a_safety_stop_sound_different(publish, ear):
    publish(refusal=Refusal("I can't: a wall.", Verdict()))
    publish(ending=Ending("stopped", "I stopped: a cat.", "obstacle"))
    publish(refusal=Refusal("I stopped: a cat.", Verdict()))
    assert ear == [cues.REFUSED, cues.STOPPED]


def test_what_another_program_brings_about_is_spoken(publish, ear):
    publish(question=replace(QUESTION, outside=True))
    assert ear[1].startswith("Another assistant asks. REAL base.")
    publish(question=None)
    publish(ending=Ending("done", "I arrived."))
    assert ear == ["hush", "I arrived."]


def test_repeat_prefers_the_open_question(announcer, publish, ear):
    announcer.say("I arrived.")
    announcer.repeat()
    assert ear == ["hush", "I arrived."]
    publish(question=QUESTION)
    announcer.repeat()
    assert ear == ["hush", *ASKED]


def test_mute_silences_words_and_sounds(announcer, publish, ear):
    announcer.apply(Settings(muted=True))
    announcer.say("Hello.")
    publish(question=QUESTION)
    assert ear == ["hush"]


def test_a_notice_is_said_once(dispatcher, publish, ear):
    dispatcher.announce("I am no longer holding the can.")
    publish(refused=False)
    assert ear == ["I am no longer holding the can."]


def test_a_blocked_way_is_told_but_not_for_everyone_who_crosses(announcer, dispatcher, ear):
    blocked = Verdict((Reason("obstacle", Level.STOP, "something is ahead"),))
    for now in (0.0, 10.0, 40.0):
        dispatcher.clock = lambda now=now: now
        for verdict in (Verdict(), blocked):
            dispatcher._shared.show(running=PROMPT, verdict=verdict)
    assert ear == ["The job waits for the way to clear, then goes on."] * 2


def test_details_are_the_whole_question_and_the_gates_reasons(announcer, publish, ear):
    low = Verdict((Reason("battery", Level.LIMIT, "the battery is low", speed=0.1),))
    publish(question=replace(QUESTION, verdict=low))
    announcer.repeat(whole=True)
    assert ear[2:] == ["REAL base: Drive to the kitchen? 8.0 m. The battery is low.", ASKED[-1]]


def test_only_a_real_robot_is_named_and_each_part_keeps_its_cautions(publish, ear):
    arm = Prompt("arm", False, "Put it down?", cautions=("I also move the can.",))
    both = replace(PROMPT, cautions=("Slowly.",), then=arm)
    publish(question=replace(QUESTION, prompt=both))
    assert (
        ear[1] == "REAL base. To the kitchen, 8 m, then put it down? Slowly. I also move the can."
    )
    publish(question=replace(QUESTION, id=2, prompt=arm))
    assert ear[-2] == "Put it down? I also move the can."


def test_a_refusal_has_coordinates_only_if_the_person_gave_them(announcer, ear):
    refusal = "No way to the point (6, 2)."
    announcer.say(refusal)
    announcer.command = "Go to 6, 2."
    announcer.say(refusal)
    assert ear == ["No way to that spot.", refusal]
