"""The terminal on a real pseudo-terminal, with a simulated base."""

import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from app import terminal
from core.dispatch.question import SETTLE_S
from core.dispatch.results import Caller
from tests.support.base_rig import eventually
from tests.support.driving import propose, set_off, to
from tests.support.floors import room

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it needs a pseudo-terminal")


class Desk:
    """The test decides when a question has settled, and the dispatcher's clock follows."""

    def __init__(self, runtime, keys, pool):
        self.runtime, self.dispatcher = runtime, runtime.dispatcher
        self.keys, self.pool = keys, pool
        self.screen = ""
        self.settled = threading.Semaphore(0)
        self.late_s = 0.0

    def tell(self, text, end="\n"):
        self.screen += text + end
        return True

    def type(self, text):
        os.write(self.keys, text.encode())

    def shows(self, text, times=1):
        assert eventually(lambda: self.screen.count(text) >= times), self.screen

    def ask(self):
        token, caller = propose(self.runtime, to((5, 2))).token, Caller(self.dispatcher.stops)
        times = self.screen.count("SIMULATED") + 1
        asked = self.pool.submit(self.dispatcher.confirm, token, caller, threading.Event())
        self.shows("SIMULATED", times)
        self.late_s += 2 * SETTLE_S  # so that the dispatcher alone would take any yes
        return asked

    def settle(self):
        times = self.screen.count("Go ahead?") + 1
        self.settled.release()
        self.shows("Go ahead?", times)


@pytest.fixture
def desk(base_on, monkeypatch):
    keys, line = os.openpty()
    with os.fdopen(line) as stdin, ThreadPoolExecutor(1) as pool:
        desk = Desk(base_on(room(), approving=False), keys, pool)
        clock = desk.dispatcher.clock
        desk.dispatcher.clock = lambda: clock() + desk.late_s
        monkeypatch.setattr(sys, "stdin", stdin)
        monkeypatch.setattr(terminal, "tell", desk.tell)
        patient = SimpleNamespace(sleep=lambda seconds: desk.settled.acquire())
        monkeypatch.setattr(terminal, "time", patient)
        desk.terminal = terminal.Terminal(desk.runtime)
        desk.commands = desk.terminal.commands
        with desk.terminal.listening():
            yield desk
            desk.dispatcher.stop("the test")
            if desk.terminal.present:
                os.close(keys)
            while desk.commands.get(timeout=10):
                pass


@pytest.mark.parametrize(
    ("for_the_first", "while_it_settles", "after_the_prompt"),
    [("", "y\n", ""), ("y", "", "\n"), ("", "y", "\n"), ("ye", "", "s\n")],
    ids=["a moment late", "Enter comes later", "both", "half a word"],
)
def test_a_yes_for_a_withdrawn_question_does_not_approve_the_next(
    desk, for_the_first, while_it_settles, after_the_prompt
):
    first = desk.ask()
    desk.settle()
    desk.type(for_the_first)
    desk.dispatcher.displace_question()
    assert first.result(10).status == "declined"
    second = desk.ask()
    assert "no longer open" in desk.screen
    desk.type(while_it_settles)
    desk.settle()
    desk.type(after_the_prompt)
    desk.shows("too early")
    assert desk.dispatcher.snapshot.question
    desk.type("y\n")
    assert second.result(10).status == "started"


def test_a_stop_that_is_half_typed_when_a_question_opens_still_counts(desk):
    desk.type("st")
    asked = desk.ask()
    desk.settle()
    desk.type("op\n")
    assert asked.result(10).text.startswith("Stopped by your word")


def test_stop_typed_while_nothing_moves_is_a_stop_for_tokens_and_earlier_commands(desk):
    token = propose(desk.runtime, to((5, 2))).token
    desk.type("go to the desk\nstop\n")
    desk.shows("Stopped.")
    assert desk.dispatcher.confirm(token, Caller(1), threading.Event()).status == "unknown"
    assert desk.commands.get(timeout=10).stops < desk.dispatcher.stops


def test_a_question_that_cannot_be_shown_is_declined(desk, monkeypatch):
    monkeypatch.setattr(terminal, "tell", lambda *text: False)
    with pytest.raises(AssertionError, match="Declined"):
        set_off(desk.runtime, to((5, 2)))


def test_a_terminal_that_goes_away_without_a_signal_is_a_stop(desk):
    asked = desk.ask()
    desk.settle()
    desk.type("y\n")
    assert asked.result(10).status == "started"
    os.close(desk.keys)
    ending = eventually(lambda: desk.dispatcher.snapshot.ending)
    assert ending.text == "Stopped by the closing of the terminal."


def test_the_alarm_is_shown(desk):
    desk.dispatcher.fail()
    desk.shows("ALARM: Sayso met an internal error")
