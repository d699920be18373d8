"""The dispatcher against a model of guarantees 1, 2, 5 and 7, in orders that Hypothesis chooses.

Each call runs on a thread that parks at every slow step, and only one thread runs at a time. So
anything can happen in the middle of anything, and a failing order repeats exactly.
"""

import threading
from contextlib import suppress

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule

from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending, Prompt
from core.dispatch.results import Caller
from core.errors import JournalError, SaysoError
from core.gate.verdict import Level, Reason, Verdict

ALLOW = Verdict()
LIMIT = Verdict((Reason("zones", Level.LIMIT, "it is slow here", speed=0.1),))
STOP = Verdict((Reason("obstacle", Level.STOP, "something is in my way"),))
RARELY = st.sampled_from([False, False, False, True])
FAR = st.sampled_from([0, 0, 1, 2, 3, 4, 4, 4])  # from the question, at 0, to motion, at 4
WHICH = st.integers(0, 2)  # counted back from the latest


class Call(threading.Thread):
    def __init__(self, work):
        super().__init__(daemon=True)
        self.gone = threading.Event()
        self.plan = self.result = self.error = None
        self.over = False
        self._work, self._go, self._parked = work, threading.Semaphore(0), threading.Semaphore(0)
        self.start()

    def run(self):
        self._go.acquire()
        try:
            self.result = self._work(self)
        except Exception as error:  # noqa: BLE001 (raised again on the test's thread)
            self.error = error
        self.over = True
        self._parked.release()

    def park(self):
        self._parked.release()
        self._go.acquire()

    def go_on(self, steps=1):
        for _ in range(steps):
            if not self.over:
                self._go.release()
                assert self._parked.acquire(timeout=60), "a slow step holds the lock"
        error, self.error = self.error, None
        if error:
            raise error
        return self


def slow_step():
    threading.current_thread().park()


class Robot:
    moving, stop_pending = False, None

    def __init__(self):
        self.halts, self.broken = 0, False

    def halt(self):
        self.halts += 1
        if self.broken:
            raise OSError("the link is gone")


class Plan:
    """Also its own motion. `approved` and `void` are the model's, and no dispatcher sets them."""

    def __init__(self, world, real, void):
        self.world, self.real, self.void = world, real, void
        self.approved = self.started = False
        self.shown = self.granted = None
        self.judged = []

    def judge(self):
        slow_step()
        self.judged.append(Decision("base", self.world.verdict, (self, len(self.judged))))
        return self.judged[-1]

    def prompt(self, decision):
        self.shown = decision
        return Prompt("base", self.real, "Go?", preview=self)

    def motion(self, shown):
        self.granted = shown
        return self

    def advance(self, decision):
        world = self.world
        assert world.running is self, "5: it was driven after its end"
        assert decision.verdict.level < Level.STOP, "it was driven against the gate"
        recorded = [r.decision for r in world.records if r.decision in self.judged]
        assert recorded[-1].verdict == decision.verdict, "7: a change of verdict has no record"
        return world.ending

    def ended(self, ending):
        self.world.running = None


class World(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.now, self.verdict, self.ending = 100.0, ALLOW, None
        self.disk_full = self.failed = False
        self.records, self.on_disk, self.faults = [], [], []
        self.calls, self.plans, self.tokens, self.questions = [], [], [], []
        self.stops, self.running, self.tick_call = 0, None, None
        self.robots = Robot(), Robot()
        self.dispatcher = Dispatcher(self.robots, self, lambda: self.now)
        self.dispatcher.subscribe(self.see)
        self.dispatcher._lock.wait = self.wait_for_the_person

    def wait_for_the_person(self, seconds):
        self.dispatcher._lock.release()
        slow_step()
        self.dispatcher._lock.acquire()

    def note(self, record):
        self.records.append(record)

    def write(self, record):
        slow_step()
        if self.disk_full:
            raise JournalError("The disk is full.")
        self.note(record)
        self.on_disk = [*self.records]

    def see(self, snapshot):
        if snapshot.question and snapshot.question.id > len(self.questions):
            self.questions.append(snapshot.question)
            threading.current_thread().asked_after = len(self.records)
        if snapshot.running and not (plan := snapshot.running.preview).started:
            last = plan.judged[-1]
            holds = {
                "1: no yes": plan.approved,
                "2: not what was shown": plan.granted is plan.shown,
                "2: two motions at once": self.running is None,
                "5: overtaken work started": not plan.void,
                "7: no record on disk": any(record.decision is last for record in self.on_disk),
                "not gated again": last is not plan.shown and last.verdict.level < Level.STOP,
                "started after a fault": not self.failed,
            }
            self.faults += [fault for fault, held in holds.items() if not held]
            plan.started, self.running = True, plan
            self.void_all()

    def void_all(self):
        for plan in self.plans:
            plan.void = True

    def begin(self, work, steps):
        self.calls.append(Call(work))
        return self.calls[-1].go_on(steps)

    def model_stop(self, act):
        halts = [robot.halts for robot in self.robots]
        self.stops += 1
        self.void_all()
        act()
        assert all(r.halts > before for r, before in zip(self.robots, halts, strict=True))
        snapshot = self.dispatcher.snapshot
        assert not any([snapshot.question, snapshot.running, self.running]), "5: it outlived Stop"
        assert self.records[-1].kind == "stop", "7: a Stop has no record"
        self.failed |= self.robots[0].broken

    # Callers of the tools.

    @rule(outside=RARELY, real=RARELY, stale=RARELY, steps=st.integers(1, 3))
    def propose(self, outside, real, stale, steps):
        plan = Plan(self, real, void=stale)

        def make_plan():
            slow_step()
            return plan

        def work(call):
            offer = self.dispatcher.propose(make_plan, Caller(self.stops - stale, outside))
            if offer.token:
                assert any(r.decision is plan.shown for r in self.records), "7: no record"
                assert plan.shown.verdict.level < Level.STOP
                self.tokens.append((offer.token, plan, outside))

        self.plans.append(plan)
        self.begin(work, steps)

    @precondition(lambda self: self.tokens)
    @rule(which=WHICH, stale=RARELY)
    def confirm(self, which, stale):
        token, plan, outside = self.tokens[-1 - which % len(self.tokens)]

        def work(call):
            result = self.dispatcher.confirm(token, Caller(self.stops - stale, outside), call.gone)
            if hasattr(call, "asked_after") and result.status != "started":
                told = [record.text for record in self.records[call.asked_after :]]
                assert result.text in told, "7: a question came to nothing, with no record"

        asked = len(self.questions)
        call = self.begin(work, 1)
        if len(self.questions) > asked:
            assert self.questions[-1].prompt.preview is plan, "2: another plan's question"
            assert not any([plan.void, stale]), "5: overtaken work asked"
            assert all(q.prompt.preview is not plan for q in self.questions[:-1]), "token reused"
            call.plan = plan

    @precondition(lambda self: self.calls)
    @rule(which=WHICH, steps=st.integers(1, 3))
    def go_on(self, which, steps):
        self.calls[-1 - which % len(self.calls)].go_on(steps)

    @precondition(lambda self: any(call.plan for call in self.calls))
    @rule()
    def cancel(self):
        for call in self.calls:
            if call.plan:
                call.plan.void = True
                call.gone.set()

    # The person.

    @precondition(lambda self: self.questions)
    @rule(which=WHICH, no=RARELY, by=st.sampled_from(["key", "script"]), early=RARELY)
    def answer(self, which, no, by, early):
        question = self.questions[-1 - which % len(self.questions)]
        plan, shown = question.prompt.preview, self.dispatcher.snapshot.question
        is_open = shown is not None and shown.id == question.id
        meant = not plan.real if by == "script" else not early
        counts = is_open and (no or (meant and self.now < question.deadline))
        plan.approved |= counts and not no
        plan.void |= counts and no
        began_at = question.opened_at + (0.4 if early else 0.6)
        assert self.dispatcher.answer(question.id, not no, by, began_at) == counts

    @rule()
    def give_another_command(self):
        for call in self.calls:
            if call.plan:
                call.plan.void = True
        self.dispatcher.displace_question()

    @rule()
    def stop(self):
        self.model_stop(lambda: self.dispatcher.stop("the test"))

    @rule()
    def edit(self):
        with suppress(SaysoError), self.dispatcher.editing():
            assert not self.running, "2: the site changed under a motion"
            self.void_all()

    @initialize(steps=FAR, rival=st.integers(1, 3))
    def start_some_way_in(self, steps, rival):
        self.propose(outside=False, real=False, stale=False, steps=rival)
        self.get_as_far_as(steps)

    @rule(steps=FAR)
    def get_as_far_as(self, steps):
        """The usual order, which chance alone would seldom follow for long."""
        self.give_another_command()
        asked, tokens = len(self.questions), len(self.tokens)
        self.propose(outside=False, real=False, stale=False, steps=3)
        if len(self.tokens) > tokens:
            self.confirm(which=0, stale=False)
        if len(self.questions) > asked and steps:
            self.answer(which=0, no=False, by="key", early=False)
            self.go_on(which=0, steps=steps - 1)

    # The control loop, and what goes wrong.

    @precondition(lambda self: self.running)
    @rule(
        steps=st.integers(1, 2),
        verdict=st.sampled_from([ALLOW, LIMIT, STOP]),
        ending=st.sampled_from([None, None, "done", "failed"]),
    )
    def tick(self, steps, verdict, ending):
        self.verdict = verdict
        self.ending = ending and Ending(ending, "")
        if self.tick_call and not self.tick_call.over:
            self.tick_call.go_on()
        else:
            self.tick_call = self.begin(lambda call: self.dispatcher.supervise(), steps)

    @rule(seconds=st.sampled_from([4, 31]))
    def let_time_pass(self, seconds):
        self.now += seconds

    @rule(verdict=st.sampled_from([ALLOW, LIMIT, STOP]), disk_full=st.booleans())
    def change_the_world(self, verdict, disk_full):
        self.verdict, self.disk_full = verdict, disk_full

    @precondition(lambda self: not self.failed and (self.running or self.calls))
    @rule(what=st.sampled_from(["a tick", "a halt"]))
    def fail(self, what):
        if what == "a halt":
            self.robots[0].broken = True
            self.stop()
        else:
            self.failed = True
            self.model_stop(self.dispatcher.fail)
        assert self.dispatcher.snapshot.alarm

    @invariant()
    def the_guarantees_hold(self):
        assert not self.faults
        self.calls = [call for call in self.calls if not call.over]

    def teardown(self):
        """Whatever was left over is tried too: old questions, old plans and old tokens."""
        for which in range(1, len(self.questions)):
            self.answer(which, no=False, by="key", early=False)
        self.end_calls()
        if self.running:
            self.dispatcher.finish(self.running, Ending("done", ""))
        for which in range(len(self.tokens)):
            self.confirm(which, stale=False)
            self.end_calls()

    def end_calls(self):
        for call in self.calls:
            call.go_on(4)
            call.gone.set()
            assert call.go_on(4).over
        assert not self.faults


TestInterleavings = World.TestCase
TestInterleavings.settings = settings(max_examples=250, stateful_step_count=20)
