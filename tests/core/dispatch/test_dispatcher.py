"""The dispatcher alone, with a robot that only counts what it is told and a clock that is set."""

import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from core.cancellation import cancelled_when, raise_if_cancelled
from core.dispatch.dispatcher import Dispatcher
from core.dispatch.journal import Decision
from core.dispatch.plan import Ending, Prompt
from core.dispatch.results import Caller
from core.errors import JournalError, SaysoError
from core.gate.verdict import Level, Reason, Verdict
from core.light import Light

ALLOW = Verdict()
LIMIT = Verdict((Reason("zones", Level.LIMIT, "it is slow here", speed=0.1),))
STOP = Verdict((Reason("obstacle", Level.STOP, "something is in my way"), *LIMIT.reasons))


class Rig:
    """Robot, plan, motion and journal in one. Hooks run in the middle of the slow steps."""

    def __init__(self):
        self.now = 100.0
        self.moving, self.stop_pending = False, None
        self.real = False
        self.kind = "base"
        self.verdict = ALLOW
        self.ending = None
        self.halts = self.ticks = 0
        self.endings, self.records, self.written, self.shown = [], [], [], []
        self.while_judging = self.while_writing = lambda: None
        self.gone = threading.Event()
        self.pool = ThreadPoolExecutor(2)
        self.objection, self.where = None, {}
        self.dispatcher = Dispatcher(
            [self],
            self,
            lambda: self.now,
            whereabouts=lambda: self.where,
            objection=lambda: self.objection,
        )

    def halt(self):
        self.halts += 1

    def judge(self):
        self.while_judging()
        return self.verdict and Decision(self.kind, self.verdict, "inputs")

    def prompt(self, decision):
        return Prompt(self.kind, self.real, "Go?", ("It is far.",))

    def motion(self, shown):
        self.shown.append(shown.verdict)
        return self

    def advance(self, decision):
        self.ticks += 1
        return self.ending

    def ended(self, ending):
        self.endings.append(ending)

    def write(self, record):
        self.while_writing()
        self.written.append(record)
        self.note(record)

    def note(self, record):
        self.records.append(record)

    def caller(self, outside=False):
        return Caller(self.dispatcher.stops, outside)

    def propose(self, outside=False):
        return self.dispatcher.propose(lambda: self, self.caller(outside))

    def confirm(self, token, outside=False):
        return self.dispatcher.confirm(token, self.caller(outside), self.gone)

    def opened(self, call, *arguments):
        """Runs a call that asks, and returns once its question is open."""
        opened = threading.Event()
        self.dispatcher.subscribe(lambda snapshot: snapshot.question and opened.set())
        future = self.pool.submit(call, *arguments)
        assert opened.wait(10)
        return future

    def ask(self, outside=False):
        return self.opened(self.confirm, self.propose(outside).token, outside)

    def answer(self, yes=True, by="key", after=1.0):
        self.now += after
        return self.dispatcher.answer(self.question.id, yes, by, self.now)

    def start(self):
        asked = self.ask()
        assert self.answer()
        return asked.result(10)

    @property
    def question(self):
        return self.dispatcher.snapshot.question

    def moves(self):
        before = self.ticks
        self.dispatcher.supervise()
        return self.ticks > before


@pytest.fixture
def rig():
    rig = Rig()
    yield rig
    rig.gone.set()
    rig.pool.shutdown()


class TestApproval:
    def test_nothing_moves_before_the_yes(self, rig):
        assert rig.dispatcher.snapshot.light == Light.LISTENING
        asked = rig.ask()
        assert rig.question.prompt.text == "SIMULATED base: Go? It is far."
        assert rig.question.prompt.previews == (None,)
        assert rig.dispatcher.snapshot.light == Light.WAITING
        assert not rig.moves()
        assert rig.answer()
        result = asked.result(10)
        assert (result.status, result.verdict, result.task) == ("started", ALLOW, None)
        assert rig.question is None
        assert rig.moves()
        assert not rig.dispatcher.idle
        assert rig.dispatcher.snapshot.light == Light.MOVING

    def test_the_journal_has_the_whole_story_and_who_approved(self, rig):
        rig.verdict = LIMIT
        rig.start()
        rig.ending = Ending("done", "Arrived.")
        rig.moves()
        assert [(r.kind, r.text, r.data) for r in rig.records] == [
            ("decision", "LIMIT: it is slow here", {"moment": "proposal"}),
            ("question", "SIMULATED base: Go? It is far.", {"question": 1, "outside": False}),
            ("answer", "Approved (key)", {"question": 1, "approved": True, "by": "key"}),
            ("decision", "LIMIT: it is slow here", {"moment": "confirmation"}),
            ("outcome", "Arrived.", {"outcome": "done", "rule": None}),
        ]
        assert [record.decision.situation for record in rig.written] == ["inputs"]

    def test_a_no_moves_nothing_however_early(self, rig):
        asked = rig.ask()
        assert rig.answer(False, after=0.0)
        assert asked.result(10).status == "declined"
        assert rig.records[-1].data == {"approved": False, "by": "key"}
        assert rig.question is None
        assert not rig.moves()

    @pytest.mark.parametrize(("after", "counts"), [(-5, False), (0.499, False), (0.5, True)])
    def test_input_that_began_too_early_is_no_yes(self, rig, after, counts):
        rig.ask()
        assert rig.answer(after=after) is counts
        assert (rig.question is None) is counts

    @pytest.mark.parametrize("real", [False, True])
    def test_the_yes_flag_only_counts_in_simulation(self, rig, real):
        rig.real = real
        rig.ask()
        assert ("REAL" in rig.question.prompt.text) is real
        assert rig.answer(by="script", after=0.0) is not real

    def test_an_answer_belongs_to_its_own_question(self, rig):
        asked = rig.ask()
        first = rig.question.id
        rig.dispatcher.displace_question()
        assert asked.result(10).status == "declined"
        assert not rig.dispatcher.answer(first, True, "voice", rig.now + 1)
        rig.ask()
        assert not rig.dispatcher.answer(first, True, "voice", rig.now + 1)
        assert rig.question

    def test_a_second_yes_while_the_first_is_acted_on(self, rig):
        again = []
        rig.while_writing = lambda: again.append(rig.dispatcher.answer(1, True, "key", rig.now))
        assert (rig.start().status, again) == ("started", [False])

    def test_a_question_or_an_action_clears_the_red_light(self, rig):
        token, rig.verdict = rig.propose().token, STOP
        rig.propose()
        rig.verdict = ALLOW
        asked = rig.opened(rig.confirm, token)
        assert not rig.dispatcher.snapshot.refused
        rig.answer()
        asked.result(10)
        for verdict in (STOP, ALLOW):
            rig.dispatcher.authorise(rig, Decision("arm", verdict, ""), lambda: None)
            assert rig.dispatcher.snapshot.refused is (verdict is STOP)

    def test_the_motion_gets_what_was_shown_not_what_came_later(self, rig):
        rig.verdict = LIMIT
        asked = rig.ask()
        rig.verdict = ALLOW
        rig.answer()
        assert asked.result(10).status == "started"
        assert rig.shown == [LIMIT]

    def test_the_gate_runs_again_on_the_yes(self, rig):
        asked = rig.ask()
        rig.verdict = STOP
        rig.answer()
        result = asked.result(10)
        assert (result.status, result.text) == ("refused", "I can't: something is in my way.")
        assert not rig.moves()
        assert rig.dispatcher.busy(rig.caller()) is None

    def test_no_record_no_motion(self, rig):
        def fail():
            raise JournalError("The disk is full.")

        rig.while_writing = fail
        result = rig.start()
        assert result.status == "refused"
        assert "The disk is full." in result.text
        assert not rig.moves()

    def test_a_question_that_moves_nothing(self, rig):
        prompt = rig.prompt(None)
        for yes in (True, False):
            asked = rig.opened(rig.dispatcher.ask, prompt, rig.caller(), rig.gone)
            assert rig.dispatcher.ask(prompt, rig.caller(), rig.gone).status == "busy"
            rig.answer(yes)
            assert (asked.result(10) is None) is yes
            assert not rig.moves()


class TestTokens:
    def test_a_refusal_has_none(self, rig):
        rig.verdict = STOP
        assert rig.propose().token is None
        snapshot = rig.dispatcher.snapshot
        assert (snapshot.light, snapshot.verdict) == (Light.REFUSED, STOP)
        assert snapshot.refusal.text == "I can't: something is in my way."
        rig.verdict = ALLOW
        rig.propose()
        assert rig.dispatcher.snapshot.light == Light.LISTENING

    def test_one_works_once(self, rig):
        token = rig.propose().token
        asked = rig.opened(rig.confirm, token)
        rig.answer(False)
        asked.result(10)
        assert rig.confirm(token).status == "unknown"

    @pytest.mark.parametrize(("age", "asks"), [(29.9, True), (30.0, True), (30.1, False)])
    def test_one_lives_for_thirty_seconds(self, rig, age, asks):
        token = rig.propose().token
        rig.now += age
        rig.gone.set()
        assert rig.confirm(token).status == "expired"
        assert any(record.kind == "question" for record in rig.records) is asks

    def test_a_motion_kills_the_others(self, rig):
        other = rig.propose().token
        rig.start()
        rig.dispatcher.finish(rig, Ending("done", ""))
        assert rig.confirm(other).status == "unknown"

    def test_past_a_hundred_the_oldest_goes(self, rig):
        tokens = [rig.propose().token for _ in range(101)]
        assert len(set(tokens)) == 101
        assert rig.confirm(tokens[0]).status == "unknown"
        rig.opened(rig.confirm, tokens[1])

    @pytest.mark.parametrize("outside", [False, True])
    def test_one_cannot_change_hands_between_the_agent_and_outside(self, rig, outside):
        assert rig.confirm(rig.propose(outside).token, not outside).status == "unknown"

    def test_none_for_a_plan_that_a_whole_motion_overtook(self, rig):
        def overtake():
            rig.while_judging = lambda: None
            rig.start()
            rig.dispatcher.finish(rig, Ending("done", ""))

        rig.while_judging = overtake
        offer = rig.propose()
        assert offer.token is None
        assert "moved" in offer.busy


class TestOneAtATime:
    def test_busy_during_a_question_and_a_motion(self, rig):
        spare = rig.propose().token
        asked = rig.ask()
        assert "question" in rig.propose().busy
        assert rig.confirm(spare).status == "busy"
        rig.answer()
        asked.result(10)
        assert "moving" in rig.propose().busy

    @pytest.mark.parametrize("how", ["decline", "stop", "withdrawal"])
    def test_outside_clients_wait_three_seconds_and_the_person_does_not(self, rig, how):
        asked = rig.ask(outside=True)
        assert rig.question.outside
        {
            "decline": lambda: rig.answer(False, after=0),
            "stop": lambda: rig.dispatcher.stop("you"),
            "withdrawal": rig.gone.set,
        }[how]()
        asked.result(10)
        rig.now += 2.75
        assert rig.propose(outside=True).busy
        assert rig.propose().token
        rig.now += 0.25
        assert rig.propose(outside=True).token

    @pytest.mark.parametrize("outside", [False, True])
    def test_only_an_outside_request_that_came_to_nothing_is_shown_as_unmet(self, rig, outside):
        def unmet():
            result = rig.dispatcher.snapshot.unmet
            return result and result.status

        rig.verdict = STOP
        rig.propose(outside=outside)
        assert unmet() == ("refused" if outside else None)
        rig.verdict = ALLOW
        asked = rig.ask(outside=outside)
        rig.now += 31
        asked.result(10)
        rig.now += 3
        asked = rig.ask(outside=outside)
        rig.answer(True)
        assert asked.result(10).status == "started"
        assert unmet() == ("expired" if outside else None)

    def test_a_stop_with_no_question_also_holds_outside_clients_off(self, rig):
        rig.dispatcher.stop("you")
        rig.now += 2.75
        assert rig.propose(outside=True).busy

    def test_editing_is_refused_during_motion(self, rig):
        rig.start()
        with pytest.raises(SaysoError, match="moving"), rig.dispatcher.editing():
            pytest.fail("the edit ran")

    def test_editing_discards_tokens_questions_and_plans_in_the_making(self, rig):
        def edit():
            with rig.dispatcher.editing():
                pass

        token, asked = rig.propose().token, rig.ask()
        edit()
        assert asked.result(10).status == "declined"
        assert rig.confirm(token).status == "unknown"
        rig.while_judging = edit
        assert rig.propose().token is None


class TestCountdown:
    def test_a_question_expires(self, rig):
        asked = rig.ask()
        rig.now += 29.9
        assert rig.question.seconds_left(rig.now) == pytest.approx(0.1)
        rig.now = 130.0
        assert asked.result(10).status == "expired"

    def test_a_yes_at_the_deadline_is_too_late(self, rig):
        rig.ask()
        with rig.dispatcher._lock:  # before the waiting thread has seen the time
            assert not rig.answer(after=30.0)

    def test_the_talk_key_pauses_it(self, rig):
        rig.dispatcher.pause_countdown(True)
        rig.ask()
        rig.now += 10
        rig.dispatcher.pause_countdown(True)
        rig.now += 100
        assert rig.dispatcher.more_time()
        rig.now += 100
        assert rig.question.seconds_left(rig.now) == 50
        rig.dispatcher.pause_countdown(False)
        assert rig.question.seconds_left(rig.now + 5) == 45

    def test_it_waits_while_the_question_is_spoken_but_not_for_ever(self, rig):
        hold = rig.dispatcher.hold_countdown
        hold(1, 20)
        rig.ask()
        hold(rig.question.id + 1, 20)
        rig.now += 2
        hold(rig.question.id, 20)
        assert [rig.question.seconds_left(rig.now + s) for s in (0, 20, 25)] == [28, 28, 23]
        rig.now += 5
        hold(rig.question.id, 0)
        assert rig.question.seconds_left(rig.now + 1) == 27
        hold(rig.question.id, 10_000)
        assert rig.question.seconds_left(rig.now + 301) == 27

    def test_the_talk_key_and_speech_hold_it_each_for_itself(self, rig):
        rig.ask()
        rig.dispatcher.hold_countdown(rig.question.id, 20)
        rig.dispatcher.pause_countdown(True)
        rig.dispatcher.hold_countdown(rig.question.id, 0)
        rig.now += 100
        rig.dispatcher.hold_countdown(rig.question.id, 20)
        rig.dispatcher.pause_countdown(False)
        assert rig.question.seconds_left(rig.now + 21) == 29

    def test_it_is_never_longer_than_five_minutes(self, rig):
        assert not rig.dispatcher.more_time()
        rig.dispatcher.question_time_s = 1000
        rig.ask()
        assert rig.question.seconds_left(rig.now) == 300
        rig.dispatcher.more_time()
        assert rig.question.seconds_left(rig.now + 1) == 299

    def test_a_caller_that_leaves_after_the_yes_starts_nothing(self, rig):
        rig.while_writing = rig.gone.set
        assert rig.start().status == "expired"
        assert not rig.moves()


class TestStop:
    def test_it_halts_ends_the_motion_and_nothing_resumes(self, rig):
        rig.verdict = LIMIT
        rig.start()
        assert rig.dispatcher.snapshot.light == Light.LIMITED
        rig.dispatcher.stop("the Stop key")
        assert rig.halts == 1
        assert rig.endings == [Ending("stopped", "Stopped by the Stop key.")]
        assert rig.records[-1].data == {"by": "the Stop key"}
        snapshot = rig.dispatcher.snapshot
        assert (snapshot.light, snapshot.verdict) == (Light.REFUSED, LIMIT)
        assert not rig.moves()

    def test_it_halts_a_robot_that_moves_without_approval(self, rig):
        rig.moving = True
        assert not Dispatcher([Rig(), rig], rig).idle
        assert not rig.dispatcher.idle
        rig.dispatcher.stop("you")
        assert rig.halts == 1

    def test_it_discards_tokens_and_the_question(self, rig):
        token, asked = rig.propose().token, rig.ask()
        rig.dispatcher.stop("you")
        assert asked.result(10).status == "declined"
        assert rig.confirm(token).status == "unknown"

    def test_work_that_began_before_it_is_void(self, rig):
        earlier = rig.caller()
        rig.dispatcher.stop("you")
        assert rig.dispatcher.stops == earlier.stops + 1
        assert rig.dispatcher.propose(pytest.fail, earlier).token is None
        assert rig.dispatcher.confirm(rig.propose().token, earlier, rig.gone).status == "busy"

    def test_it_overtakes_the_planner(self, rig):
        rig.while_judging = lambda: rig.pool.submit(rig.dispatcher.stop, "you").result(10)
        assert rig.propose().token is None

    @pytest.mark.parametrize("step", ["while_judging", "while_writing"])
    def test_it_waits_for_neither_gate_nor_journal_and_overtakes_a_yes(self, rig, step):
        asked = rig.ask()
        setattr(rig, step, lambda: rig.pool.submit(rig.dispatcher.stop, "you").result(10))
        rig.answer()
        assert asked.result(10).status == "declined"
        assert rig.dispatcher.idle

    def test_a_new_command_overtakes_a_yes(self, rig):
        rig.while_writing = rig.dispatcher.displace_question
        assert rig.start().text == "Withdrawn for a new command."
        assert not rig.moves()

    def test_a_stopped_confirmation_does_not_take_the_next_questions_floor(self, rig):
        def stop_and_ask_again():
            rig.dispatcher.stop("you")
            rig.ask()

        asked = rig.ask()
        rig.while_writing = stop_and_ask_again
        rig.answer()
        assert asked.result(10).status == "declined"
        assert rig.answer(False)

    def test_once_a_motion_has_started_it_is_no_answer_to_the_question(self, rig):
        rig.dispatcher.subscribe(lambda now: now.running and rig.dispatcher.stop("you"))
        rig.start()
        assert [record.kind for record in rig.records[4:]] == ["outcome", "stop"]

    def test_it_overtakes_a_tick(self, rig):
        rig.start()
        rig.while_judging = lambda: rig.pool.submit(rig.dispatcher.stop, "you").result(10)
        assert not rig.moves()


class TestSupervision:
    def test_a_stop_verdict_halts_before_the_tick(self, rig):
        rig.start()
        rig.verdict = STOP
        assert not rig.moves()
        assert rig.halts == 1
        assert rig.endings == [Ending("stopped", "I stopped: something is in my way.", "obstacle")]
        assert rig.dispatcher.snapshot.refusal.verdict == STOP

    def test_only_changes_of_verdict_are_journalled(self, rig):
        rig.start()
        other_numbers = Verdict((replace(LIMIT.reasons[0], text="it is still slow"),))
        for rig.verdict in (ALLOW, LIMIT, other_numbers, None, ALLOW, ALLOW):
            assert rig.moves()
        changes = [r.text for r in rig.records if r.data.get("moment") == "motion"]
        assert changes == ["LIMIT: it is slow here", "ALLOW"]

    @pytest.mark.parametrize(("outcome", "halts"), [("done", 0), ("failed", 1), ("partial", 1)])
    def test_an_ending(self, rig, outcome, halts):
        rig.start()
        rig.ending = Ending(outcome, "")
        rig.moves()
        assert (rig.halts, rig.dispatcher.idle) == (halts, True)
        assert rig.dispatcher.snapshot.ending == rig.ending
        rig.start()
        assert rig.dispatcher.snapshot.ending is None

    @pytest.mark.parametrize(("silence", "moves"), [(0.99, True), (1.0, True), (1.01, False)])
    def test_a_silent_window_stops_the_robot(self, rig, silence, moves):
        rig.start()
        rig.dispatcher.heartbeat()
        rig.now += silence
        assert rig.moves() is moves
        assert rig.halts == (not moves)

    def test_a_silent_window_starts_nothing(self, rig):
        rig.dispatcher.heartbeat()
        rig.now += 1
        assert rig.start().status == "refused"

    def test_a_listener_can_leave(self, rig):
        seen, others = [], []
        rig.dispatcher.subscribe(seen.append)
        rig.dispatcher.subscribe(others.append)
        rig.dispatcher.unsubscribe(seen.append)
        rig.propose()
        assert (len(seen), len(others)) == (0, 1)


class TestTask:
    @pytest.fixture
    def key(self, rig):
        rig.kind = "arm"
        return rig.start().task

    def test_only_its_key_finds_it_and_only_while_it_lasts(self, rig, key):
        assert rig.dispatcher.motion(key) is rig
        assert all(rig.dispatcher.motion(guess) is None for guess in ("", key[:-1], "é\ud800"))
        rig.dispatcher.finish(object(), Ending("done", ""))
        assert rig.dispatcher.motion(key) is rig
        rig.dispatcher.stop("you")
        assert rig.dispatcher.motion(key) is None

    @pytest.mark.parametrize(("verdict", "starts"), [(ALLOW, True), (LIMIT, True), (STOP, False)])
    def test_an_action_is_written_down_and_then_started(self, rig, key, verdict, starts):
        started = []
        decision = Decision("arm", verdict, "inputs")
        allowed = rig.dispatcher.authorise(rig, decision, lambda: started.append(rig.written[-1]))
        assert allowed is starts
        assert [record.data for record in started] == [{"moment": "action"}] * starts
        assert rig.dispatcher.snapshot.verdict == verdict

    def test_a_stop_overtakes_an_action(self, rig, key):
        rig.while_writing = lambda: rig.dispatcher.stop("you")
        assert not rig.dispatcher.authorise(rig, Decision("arm", ALLOW, ""), pytest.fail)


@pytest.mark.parametrize("state", ["idle", "asking", "approved", "rolling", "in doubt"])
def test_an_incidental_stop_is_a_whole_stop_that_shows_if_there_was_something_to_stop(state):
    rig = Rig()
    token = rig.propose().token
    {"asking": rig.ask, "approved": rig.start}.get(state, lambda: None)()
    rig.moving, rig.stop_pending = state == "rolling", "No link." if state == "in doubt" else None
    rig.dispatcher.stop("you", incidental=True)
    dispatcher, snapshot = rig.dispatcher, rig.dispatcher.snapshot
    assert (dispatcher.stops, rig.halts, snapshot.running, snapshot.question) == (1, 1, None, None)
    assert "stop" in [record.kind for record in rig.records]
    assert dispatcher.confirm(token, Caller(1), rig.gone).status == "unknown"
    assert snapshot.light == (Light.LISTENING if state == "idle" else Light.REFUSED)


def test_no_stop_is_claimed_until_the_robot_is_measured_at_rest():
    rig = Rig()
    rig.stop_pending = "The robot is still moving."
    rig.dispatcher.stop("you")
    snapshot = rig.dispatcher.snapshot
    assert rig.records[-1].text == "Stop asked for by you. The robot is still moving."
    assert snapshot.worded("Stopped.") == "The robot is still moving."
    assert snapshot.worded("I stopped: it is dark.").startswith("I must stop: it is dark. The")
    rig.dispatcher.supervise()
    assert rig.dispatcher.snapshot is snapshot
    rig.stop_pending = None
    rig.dispatcher.supervise()
    assert rig.dispatcher.snapshot.worded("Stopped.") == "Stopped."
    assert [record.text for record in rig.records[1:]] == ["The robot is at rest."]


def test_a_stop_is_journalled_with_where_it_came_and_where_the_robot_came_to_rest(rig):
    rig.start()
    rig.moving, rig.where = True, {"base": {"x": 1.0}}
    rig.dispatcher.stop("you")
    rig.dispatcher.supervise()
    rig.moving, rig.where = False, {"base": {"x": 1.2}}
    rig.dispatcher.supervise()
    rig.dispatcher.stop("you")
    rig.dispatcher.supervise()
    assert [(record.kind, record.data["base"]["x"]) for record in rig.records[4:]] == [
        ("outcome", 1.0),
        ("stop", 1.0),
        ("notice", 1.2),
        ("stop", 1.2),
    ]


@pytest.mark.parametrize("approved", [True, False], ids=["not yet moving", "not approved"])
def test_rest_is_journalled_after_any_motion_that_was_cut_short(rig, approved):
    rig.moving = not approved
    if approved:
        rig.start()
    rig.dispatcher.stop("you")
    rig.moving = False
    rig.dispatcher.supervise()
    assert rig.records[-1].text == "The robot is at rest."


def test_a_notice_is_journalled_and_shown(rig):
    rig.dispatcher.announce("The cube fell.")
    [record] = rig.records
    assert (record.text, rig.dispatcher.snapshot.notice) == ("The cube fell.", record)


def test_waiting_for_rest_ends_with_the_doubt_or_without_it(rig):
    rig.stop_pending = "The link is down."
    rig.dispatcher.stop("you")
    assert rig.dispatcher.await_rest(0) == "The link is down."
    waiting = rig.pool.submit(rig.dispatcher.await_rest, 60)
    rig.stop_pending = None
    rig.dispatcher.supervise()
    assert waiting.result(10) is None


@pytest.mark.parametrize("cause", ["Stop was pressed", "went away"])
def test_planning_ends_once_it_is_abandoned(rig, cause):
    def plan():
        raise_if_cancelled()
        rig.dispatcher.stop("you") if "Stop" in cause else rig.gone.set()
        raise_if_cancelled()
        pytest.fail("it went on")

    with cancelled_when(rig.gone.is_set):
        assert cause in rig.dispatcher.propose(plan, rig.caller()).busy
    raise_if_cancelled()


class TestFailures:
    def test_one_robot_that_cannot_be_halted_spares_no_other_and_raises_the_alarm(
        self, rig, caplog
    ):
        broken = Rig()
        broken.halt = lambda: 1 / 0
        rig.dispatcher = dispatcher = Dispatcher([broken, rig], rig, lambda: rig.now)
        rig.start()
        dispatcher.stop("you")
        dispatcher.supervise()
        dispatcher.stop("you")
        assert (rig.halts, rig.moves()) == (2, False)
        assert "emergency stop" in dispatcher.snapshot.alarm
        assert "ZeroDivisionError" in caplog.text
        assert rig.records[-1].text.startswith("Stop asked for by you. A robot could not be told")
        assert sum(record.text.startswith("Alarm") for record in rig.records) == 1
        assert rig.propose().verdict.reasons[0].rule == "fault"

    def test_a_broken_listener_cuts_no_stop_short(self, rig, caplog):
        asked, seen = rig.ask(), []
        rig.dispatcher.subscribe(lambda snapshot: 1 / 0)
        rig.dispatcher.subscribe(seen.append)
        rig.dispatcher.stop("you")
        assert asked.result(10).status == "declined"
        assert (rig.records[-1].kind, seen[-1].refused) == ("stop", True)
        assert "ZeroDivisionError" in caplog.text

    @pytest.mark.parametrize("cause", ["gate", "window", "disk", "objection", "caller"])
    def test_a_refusal_at_the_last_check_is_journalled(self, rig, cause):
        def disk_full():
            raise JournalError("The disk is full.")

        asked = rig.ask()
        {
            "gate": lambda: setattr(rig, "verdict", STOP),
            "window": rig.dispatcher.heartbeat,
            "disk": lambda: setattr(rig, "while_writing", disk_full),
            "objection": lambda: setattr(rig, "objection", STOP.reasons[0]),
            "caller": lambda: setattr(rig, "while_writing", rig.gone.set),
        }[cause]()
        rig.answer(after=2)
        result, record = asked.result(10), rig.records[-1]
        assert (record.text, rig.moves()) == (result.text, False)
        rule = "obstacle" if cause in ("gate", "objection") else None
        assert record.data in (
            {"outcome": "refused", "rule": rule},
            {"approved": False, "by": "withdrawal"},
        )

    def test_every_question_is_annotated(self, rig):
        rig.dispatcher = Dispatcher([rig], rig, annotate=lambda p: replace(p, details=("Note.",)))
        rig.ask()
        assert rig.question.prompt.text == "SIMULATED base: Go? Note."
        rig.dispatcher.displace_question()
        rig.opened(rig.dispatcher.ask, Prompt("arm", False, "Keep?"), rig.caller(), rig.gone)
        assert rig.question.prompt.text == "SIMULATED arm: Keep? Note."

    def test_an_objection_refuses_before_anything_is_planned(self, rig):
        rig.objection = STOP.reasons[0]
        offer = rig.dispatcher.propose(pytest.fail, rig.caller())
        assert (offer.token, offer.verdict.why) == (None, "something is in my way")
        assert rig.records[-1].text == rig.dispatcher.snapshot.refusal.text


class TestWaitingOut:
    def test_the_robot_is_halted_once_and_not_advanced_until_the_stop_lifts(self, rig):
        rig.start()
        rig.judge = lambda: Decision("base", rig.verdict, "inputs", may_wait=True)
        rig.verdict = STOP
        assert [rig.moves(), rig.moves()] == [False, False]
        assert (rig.halts, rig.endings, rig.dispatcher.snapshot.light) == (1, [], Light.LIMITED)
        rig.verdict = ALLOW
        assert rig.moves()
        assert "The robot is at rest." in [record.text for record in rig.records]


class TestASecondRobotsPart:
    ARRIVED = Ending("done", "I arrived.")

    @pytest.fixture
    def arm(self, rig):
        arm = Rig()
        arm.kind, arm.verdict = "arm", Verdict((replace(LIMIT.reasons[0], spans=((1, 2),)),))
        rig.propose = lambda outside=False: rig.dispatcher.propose(
            lambda: rig, rig.caller(), lambda: arm
        )
        return arm

    def test_both_are_shown_and_journalled_before_either_moves(self, rig, arm):
        asked = rig.ask()
        assert rig.question.prompt.text == (
            "SIMULATED base: Go? It is far. Then the SIMULATED arm: Go? It is far."
        )
        assert (rig.question.verdict, rig.question.prompt.previews) == (LIMIT, (None, None))
        rig.answer()
        assert asked.result(10).task
        assert [record.decision.robot for record in rig.written] == ["base", "arm"]
        assert rig.moves()
        assert (arm.shown, rig.dispatcher.handed_over) == ([], False)

    def test_a_stop_for_the_second_refuses_the_first(self, rig, arm):
        asked = rig.ask()
        arm.verdict = STOP
        rig.answer()
        assert asked.result(10).status == "refused"
        assert rig.propose().token is None

    @pytest.mark.parametrize(("its", "overall"), [("done", "done"), ("failed", "partial")])
    def test_it_begins_once_the_first_is_done(self, rig, arm, its, overall):
        key, shown, rig.ending = rig.start().task, arm.verdict, self.ARRIVED
        rig.dispatcher.supervise()
        snapshot = rig.dispatcher.snapshot
        assert (snapshot.running.robot, snapshot.ending, snapshot.verdict) == ("arm", None, shown)
        assert (rig.dispatcher.motion(key), arm.shown) == (arm, [shown])
        assert not snapshot.held_up
        assert rig.dispatcher.handed_over
        assert rig.records[-1].text == "I arrived."
        arm.ending = Ending(its, "So much for that.")
        rig.dispatcher.supervise()
        assert rig.dispatcher.snapshot.ending == Ending(overall, "I arrived. So much for that.")
        assert not rig.dispatcher.handed_over

    def test_it_never_begins_after_a_stop(self, rig, arm):
        rig.start()
        rig.dispatcher.stop("you")
        assert rig.dispatcher.snapshot.ending.text == "Stopped by you. The arm has not begun."
        del rig.propose
        rig.start()
        rig.ending = self.ARRIVED
        rig.dispatcher.supervise()
        assert (rig.dispatcher.snapshot.ending, arm.shown) == (self.ARRIVED, [])


def test_those_who_watch_are_told_of_a_stop_that_shows_nothing(rig):
    seen = []
    rig.dispatcher.subscribe(seen.append)
    seen.clear()
    rig.dispatcher.stop("you", incidental=True)
    assert [snapshot.refused for snapshot in seen] == [False]


@pytest.mark.parametrize("yes", [True, False])
def test_another_assistants_question_about_no_motion_shows_only_a_no(rig, yes):
    before, prompt = rig.dispatcher.snapshot, Prompt("base", False, "Remember?")
    asked = rig.opened(rig.dispatcher.ask, prompt, rig.caller(outside=True), rig.gone)
    rig.answer(yes)
    assert (asked.result(10) is None) == yes
    assert (rig.dispatcher.snapshot.unmet == before.unmet) == yes
