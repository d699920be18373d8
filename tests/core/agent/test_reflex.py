import json
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.commands import SUITES
from benchmarks.speech_answers import NEAR_MISSES
from core.agent.reflex import Reflex, handle_reflex
from core.agent.utterance import MAX_CHARACTERS, Utterance, begin_utterance
from core.dispatch.results import Snapshot
from core.text.approval import HOW_TO_APPROVE
from tests.support.driving import set_off, to
from tests.support.floors import room


class Desk:
    """What the reflexes reach of the dispatcher. Whole conversations are in test_agent.py."""

    def __init__(self, asking=False, moving=False):
        self.snapshot = Snapshot(question=SimpleNamespace(id=7) if asking else None)
        self.idle, self.done = not moving, []

    def stop(self, by):
        self.done.append("stop")

    def more_time(self):
        return self.snapshot.question is not None

    def answer(self, question_id, yes, by, began_at):
        if counts := self.snapshot.question and question_id == self.snapshot.question.id:
            self.done.append("yes" if yes else "no")
        return counts


def phrases(table):
    return [phrase.strip() for phrase in table.split("|")]


def heard(text, asking=False, moving=False, **changes):
    """The reflex's kind, and what it did."""
    desk = Desk(asking, moving)
    utterance = replace(Utterance(text, "voice", 0, 7 if asking else None, 0.0), **changes)
    reflex = handle_reflex(utterance, desk)
    return reflex and reflex.kind, desk.done


@pytest.mark.parametrize("asking", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        "Stop!",
        "stop stop stop",
        "Please stop the robot now.",
        "whoa, halt",
        "no, stop",
        "Emergency stop",
        "You can stop now.",
        "you need to stop",
        "you'd better stop there",
        "let's stop",
        "it's time to stop",
        "Don't move!",
        "stop, that is the wrong room",
        "go to the kitchen. No, stop!",
        "yes, stop",
        "stop, " + "x" * MAX_CHARACTERS,
    ],
)
def test_stop_words(text, asking):
    assert heard(text, asking, doubtful=True) == ("stop", ["stop"])


@pytest.mark.parametrize(
    "text",
    ["stop at the sink", "why did you stop?", "go to the bus stop", "don't stop", "pause 2 s"],
)
def test_other_uses_of_the_word_are_for_the_agent(text):
    assert heard(text, moving=True) == (None, [])


@pytest.mark.parametrize("text", ["no", "wait", "hang on", "cancel", "no no no"])
def test_no_and_wait_stop_only_a_moving_robot(text):
    assert heard(text, moving=True) == ("stop", ["stop"])
    assert heard(text, interrupted=True) == ("stop", ["stop"])
    assert heard(text) == (None, [])


@pytest.mark.parametrize(
    "text",
    phrases("""don't go to the kitchen | not the kitchen | cancel that
    | I don't want you to go there
    | could you not go there? | no, the desk | wrong room | stop going to the kitchen
    | cancel the trip | I changed my mind | stay out of the kitchen | go to the desk instead
    | wait a second | don't pick up the red cube | leave the red cube alone | not that one
    | that's enough | hands off the can | don't stop at the desk but don't go in the kitchen
    | where are you going? Not there! | you shouldn't be doing that | scrap that"""),
)
def test_any_refusal_of_the_motion_under_way_is_a_stop(text):
    assert heard(text, moving=True, source="typed") == ("stop", ["stop"])
    assert heard(text, source="typed")[1] == []


@pytest.mark.parametrize(
    "text",
    ["how is the battery?", "why aren't you faster?", "no rush", "not bad", "then go to the desk"],
)
def test_other_talk_lets_the_motion_go_on(text):
    assert heard(text, moving=True, source="typed") == (None, [])


def test_a_correction_reaches_the_agent_once_the_talk_key_has_stopped_the_robot():
    assert heard("no, go to the desk", moving=True, interrupted=True) == (None, [])


@pytest.mark.parametrize(
    "text", ["Go ahead.", "Yeah, go ahead", "confirm", "I confirm.", "Yes, do it, please."]
)
def test_a_long_answer_approves_an_open_question_and_nothing_else(text):
    assert heard(text, asking=True) == ("yes", ["yes"])
    assert heard(text) == (None, [])


@pytest.mark.parametrize(
    "text",
    phrases("""Yes. | yes please | yes yes | yeah | yes? | um, yes | maybe | okay | go | do it
    | OK, do it | approved | yes that's right | correct | yes do that | sounds good | uh-huh
    | please | Guess. | year | conform | go ahead? | um, go ahead | go ahead and wait
    | yes, but not now"""),
)
def test_what_only_sounds_like_agreement_is_told_what_to_say_and_keeps_the_question(text):
    desk = Desk(asking=True)
    reflex = handle_reflex(Utterance(text, "voice", 0, 7, 0.0), desk)
    assert (reflex, desk.done) == (Reflex("unsure", 'To approve, say "go ahead".'), [])


@pytest.mark.parametrize("text", ["go right", "go ahead one metre", "yes, and then the desk"])
def test_a_new_command_is_no_answer(text):
    assert heard(text, asking=True) == (None, [])


@pytest.mark.parametrize("changes", [{"doubtful": True}, {"question_id": None}, {"question_id": 6}])
def test_any_doubt_is_not_a_yes(changes):
    assert heard("go ahead", asking=True, **changes) == ("unsure", [])


def test_a_few_unclear_words_keep_the_question():
    assert heard("Rest confirmed.", asking=True, doubtful=True) == ("unsure", [])
    assert heard("go to the desk", asking=True, doubtful=True) == (None, [])


def test_no_near_miss_approves_even_when_it_is_heard_perfectly():
    texts = [text for group in NEAR_MISSES.values() for text in group]
    texts += [HOW_TO_APPROVE, "say go ahead", f"Drive to the kitchen? {HOW_TO_APPROVE}"]
    assert [text for text in texts if "yes" in heard(text, asking=True)[1]] == []


@pytest.mark.parametrize("source", ["typed", "terminal"])
@pytest.mark.parametrize("text", ["y", "ok", "Yes.", "yes please", "OK, do it", "go ahead"])
def test_short_forms_count_when_typed(text, source):
    assert heard(text, asking=True, source=source) == ("yes", ["yes"])


def test_typed_agreement_that_is_no_yes_keeps_the_question():
    assert heard("yes that's right", asking=True, source="typed") == ("unsure", [])


@given(st.from_regex(r"[a-z]{1,8}|\d|[^\W\d_]{2}", fullmatch=True), st.booleans())
def test_a_yes_must_be_the_whole_utterance(word, before):
    text = f"{word} not go ahead" if before else f"go ahead but {word}"
    assert "yes" not in heard(text, asking=True)[1]


@pytest.mark.parametrize("text", ["No.", "no thanks", "don't", "never mind", "no, don't do it"])
def test_a_no_declines_even_a_question_that_opened_meanwhile(text):
    assert heard(text, asking=True, question_id=None) == ("no", ["no"])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("give me more time", "more_time"),
        ("hold on", "more_time"),
        ("say that again", "repeat"),
        ("reset the table", "reset"),
        ("what can I say?", "help"),
    ],
)
def test_the_other_reflexes_leave_the_question_open(text, kind):
    assert heard(text, asking=True) == (kind, [])


@pytest.mark.parametrize(("source", "halts"), [("voice", True), ("typed", False)])
def test_the_talk_key_halts_a_moving_robot_and_typing_does_not(base_on, source, halts):
    runtime = base_on(room())
    set_off(runtime, to((5.0, 2.0)))
    utterance = begin_utterance(runtime.dispatcher, source)
    assert utterance.interrupted == halts == (runtime.dispatcher.snapshot.running is None)
    assert utterance.stops == runtime.dispatcher.stops


@pytest.mark.parametrize(("asking", "moving"), [(False, False), (True, False), (False, True)])
def test_words_for_the_window_neither_answer_nor_stop(asking, moving):
    for text in phrases(
        "Zoom in. | zoom the map out, please | show me the arm | switch to the safety log | unmute"
        "| show the whole map | bigger text | make the text smaller | mute | turn the sound on"
        "| open the warehouse site | open recent site 2 | open the demo"
    ):
        assert heard(text, asking, moving) == ("window", []), text
    assert heard("What's left?", asking, moving) == ("left", [])
    assert heard("What happened?", asking, moving) == ("happened", [])
    assert heard("Details.", asking, moving) == ("details" if asking else None, [])


def test_they_shadow_no_command_and_no_reply_to_the_interpreter():
    suites = (path.read_text(encoding="utf-8").splitlines() for path in SUITES.glob("*.jsonl"))
    lines = [json.loads(line) for suite in suites for line in suite]
    texts = {text for line in lines for text in (line["text"], *line["before"])}
    assert len(texts) > 800
    for text in texts | {
        *phrases("go to the map | open the gripper | open the arm | bigger | left | the map"),
        *phrases("what is left of the red cube | turn left | show me the table | zoom in and go"),
    }:
        assert heard(text)[0] not in ("window", "left", "details", "happened"), text
