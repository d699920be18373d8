"""Stop, yes, expiry and withdrawal against each other, on real threads and the real clock."""

import random
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Decision
from core.dispatch.plan import Prompt
from core.dispatch.results import Caller
from core.gate.verdict import Verdict


class Robot:
    """Also its own plan, motion and journal. Every slow step gives up the processor."""

    moving, stop_pending = False, None

    def __init__(self):
        self.driven = False

    def halt(self):
        self.driven = False

    def judge(self):
        time.sleep(0)
        return Decision("base", Verdict(), None)

    def prompt(self, decision):
        return Prompt("base", False, "Go?")

    def motion(self, shown):
        return self

    def advance(self, decision):
        self.driven = True

    def write(self, record):
        time.sleep(0.0002)

    def ended(self, ending): ...

    def note(self, record): ...


@pytest.fixture
def restless_threads():
    before = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    yield
    sys.setswitchinterval(before)


def race(pool, chance):
    """Whether the motion got as far as starting."""
    robot, over, gone = Robot(), threading.Event(), threading.Event()
    dispatcher = Dispatcher([robot], robot)
    dispatcher.question_time_s = chance.choice([30, 30, 0.001])
    approvals = []

    def work():
        offer = dispatcher.propose(lambda: robot, Caller(0))
        return offer.token and dispatcher.confirm(offer.token, Caller(0), gone).status

    def agree_and_tick():
        while not over.is_set():
            if question := dispatcher.snapshot.question:
                approvals.append(dispatcher.answer(question.id, True, "script", 0.0))
            dispatcher.supervise()
            time.sleep(0)

    ticking, working = pool.submit(agree_and_tick), pool.submit(work)
    try:
        time.sleep(chance.uniform(0, 0.003))
        if chance.random() < 0.2:
            gone.set()
        dispatcher.stop("the test")
        assert not robot.driven
        started = working.result(10) == "started"
    finally:
        over.set()
    ticking.result(10)
    dispatcher.supervise()
    assert not robot.driven
    assert dispatcher.busy(Caller(1)) is None
    assert sum(approvals) >= started
    return started


def test_nothing_is_driven_once_stop_has_returned(restless_threads):
    chance = random.Random(0)
    with ThreadPoolExecutor(2) as pool:
        started = [race(pool, chance) for _ in range(400)]
        # On a busy machine Stop may come first every time.
        got_there = any(started) or any(race(pool, chance) for _ in range(20_000))
    assert got_there, "the race never got as far as a motion"
