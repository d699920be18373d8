"""A site that was handed out: opening it, starting again, and what the conversation keeps."""

from contextlib import closing

import pytest
from mcp import Client
from PySide6.QtWidgets import QFileDialog, QMessageBox

from adapters.journal.reader import JournalReader, Selection
from app.report.commands import Timeline
from tests.support.mcp_clients import assistant_on
from tests.support.window import open_window, write_hall

EXERCISE = """\
  events: [{at: 1, lost: true}]
brief: Find <b>the kitchen</b>.
intended_warnings: [The place 'treadmill' is in the forbidden zone 'gym corner'.]
"""


def messages(person):
    return person.window.conversation.transcript.messages()


def commands(person):
    person.runtime.journal.recent(0)
    timeline = Timeline()
    with closing(JournalReader()) as reader:
        for entry in reader.entries(Selection(person.runtime.journal.run)):
            timeline.add(entry)
    return timeline.commands


def test_one_key_starts_it_again_with_its_brief_and_its_faults_in_the_same_run(qtbot, tmp_path):
    with open_window(qtbot, write_hall(tmp_path, extra=EXERCISE)) as person:
        for _ in range(2):
            assert messages(person)[-1] == ("reminder", "Find <b>the kitchen</b>.")
            assert "warning" not in dict(messages(person))
            assert person.runtime.sim_base.true_pose.x == pytest.approx(1.0)
            person.set_off()
            person.reads("I stopped", "refusal")
            first = person.window.sites.current
            person.press("F3")
            person.until_open(after=first)
        assert [command.outcome for command in commands(person)] == ["stopped"] * 2

        editor = person.dialog("Ctrl+E")
        editor.draft.set_site(editor.draft.site)
        person.come_back()
        person.press("F3")
        person.reads("Save or cancel your edits first")
        assert editor.isVisible()


def test_a_missing_map_is_located(person, tmp_path):
    (folder := tmp_path / "handed out").mkdir()
    path, first = write_hall(folder, "Annex"), person.window.sites.current
    (folder / "hall_map.yaml").unlink()
    person.window.sites.open(path)
    person.until(lambda: person.window.findChild(QMessageBox))
    [locate] = [b for b in person.window.findChild(QMessageBox).buttons() if "Locate" in b.text()]
    locate.click()
    person.window.findChild(QFileDialog).fileSelected.emit(str(tmp_path / "hall_map.yaml"))
    person.until_open(after=first)
    assert person.runtime.site.name == "Annex"
    assert "map: map/hall_map.yaml" in path.read_text()


def test_another_assistants_refusal_and_unanswered_question_each_get_a_line(person):
    person.runtime.dispatcher.question_time_s = 2
    with assistant_on(Client(person.runtime.mcp_server(outside=True))) as assistant:
        for _ in range(2):
            assistant.call("propose_move", place="treadmill")
        token = assistant.call("propose_move", place="door")["token"]
        asked = assistant.begin("confirm_move", token=token)
        person.read_question()
        person.until(asked.done)
    person.reads("No answer came")
    refusal, question, expiry = (text for _, text in messages(person)[-3:])
    assert refusal.startswith("To another assistant: I can't: the treadmill is in the gym corner")
    assert [text for _, text in messages(person)].count(refusal) == 1
    assert question.startswith("Another assistant asks")
    assert expiry == "To another assistant: No answer came. Nothing moved."
    assert [(command.source, command.outcome) for command in commands(person)] == [
        *[("outside", "refused")] * 2,
        ("outside", "declined"),
    ]


def test_a_past_decision_leaves_the_map_at_a_question_that_has_no_route(person):
    docks = person.window.sites.current.docks
    person.type("go to the treadmill")
    person.until(lambda: docks.log.model.rowCount() == 3)
    docks.log.table.selectRow(1)
    assert docks.map.readings.text() == "A past decision"
    person.ask("remember this spot as the pantry")
    assert docks.map.readings.text() != "A past decision"
    assert docks.log.details.isHidden()


def test_what_is_said_meanwhile_takes_nothing_from_a_command(person):
    person.ask("go to the door")
    person.type("go to the kitchen")
    person.reads("Drive to the kitchen,")
    person.read_question()
    person.type("yes")
    person.until(lambda: person.runtime.navigator.state.speed > 0.1)
    person.type("how is the battery")
    person.reads("battery", "reply")
    person.type("stop")
    person.reads("Stopped by your word.")
    person.until(lambda: person.runtime.dispatcher.idle)
    person.press("Esc")
    person.type("go to the treadmill")
    person.reads("I can't")
    assert [(c.text, c.verdict, c.outcome, len(c.of_kind("stop"))) for c in commands(person)] == [
        ("go to the door", "ALLOW", "declined", 0),
        ("go to the kitchen", "ALLOW", "stopped", 1),
        ("how is the battery", "", "answered", 0),
        ("stop", "", "stopped", 0),
        ("go to the treadmill", "STOP", "refused", 0),
    ]
    assert [entry.text for entry in commands(person)[1].of_kind("utterance")] == ["yes"]
