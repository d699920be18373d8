"""A job tick by tick, on a base that reports whatever the test says."""

from dataclasses import replace

import numpy as np
import pytest

from core.base.driver import LegStatus
from core.dispatch.plan import Ending
from core.errors import InputError, JournalError
from core.gate.verdict import Level
from core.geometry import Pose
from core.navigation.requests import Destination, Job, Request, Straight, Turn
from core.site import Pause, Place
from tests.support.floors import box_zone, room
from tests.support.puppet import Puppet

PLACES = [Place("desk", 1.4, 2.0), Place("dock", 1.8, 2.0, charger=True)]
DESK, DOCK = map(Destination.of_place, PLACES)
FLOOR = room(size=(4.0, 3.0), places=PLACES)
STEP, BACK = Straight(0.2), Straight(-0.2)
BLOCKED, CLEAR = np.array([[0.25, 0.0]]), np.empty((0, 2))


class Worker(Puppet):
    """Stands in for the dispatcher too. The job begins at 100 s."""

    def __init__(self, *steps, volts=12.4, **job):
        super().__init__(FLOOR, time_s=100.0, battery_v=volts)
        self.authorised, self.navigator.authorise = [], self.authorise
        self.run = self.set_off(Request(Job(steps, **job)))

    def authorise(self, motion, decision, start):
        self.authorised.append(decision)
        start()

    def tick(self, **measured):
        self.measure(**measured)
        self.decision = self.trip.judge()
        return (
            None if self.decision.verdict.level == Level.STOP else self.trip.advance(self.decision)
        )

    def at(self, seconds, **measured):
        return self.tick(time_s=100.0 + seconds, **measured)

    def drives_at(self, seconds, **measured):
        before = len(self.orders)
        self.at(seconds, **measured)
        return len(self.orders) > before

    def do_steps(self, count=1):
        """Those that drive, in no time."""
        for _ in range(count):
            position, ending = self.run.position, None
            for _ in position.stage.route.legs:
                self.tick()
                ending = self.finish_leg()
            assert ending or self.run.position is not position
        return ending

    def rest(self):
        self.run.ended(Ending("stopped", ""))
        return self.navigator.unfinished()


class TestProposal:
    @pytest.mark.parametrize(
        ("job", "why"),
        [(Job((DESK, DESK), times=2), "two places"), (Job((Pause(5),)), "somewhere to go")],
    )
    def test_a_pointless_job_is_refused(self, job, why):
        with pytest.raises(InputError, match=why):
            Puppet(FLOOR).navigator.plan(Request(job))

    @pytest.mark.parametrize(
        ("job", "volts", "level"),
        [
            (Job((DESK, DOCK), times=2), 12.4, Level.ALLOW),
            (Job((STEP,), times=2), 11.0, Level.STOP),
            (Job((DESK,)), 11.0, Level.LIMIT),
        ],
    )
    def test_rounds_need_a_good_battery(self, job, volts, level):
        plan = Puppet(FLOOR, battery_v=volts).navigator.plan(Request(job))
        assert plan.judge().verdict.level == level

    def test_the_question_shows_every_route(self):
        plan = Puppet(FLOOR).navigator.plan(Request(Job((DESK, Pause(5), DOCK))))
        prompt = plan.prompt(plan.judge())
        assert prompt.details[0].startswith("0.8 m in all")
        assert [leg.stop for leg in prompt.preview.legs] == ["the desk", "the dock"]

    def test_a_navigator_without_a_dispatcher_starts_no_trip(self):
        base = Puppet(FLOOR)
        base.set_off(Request(Job((STEP,))))
        assert base.orders == []


class TestSettingOff:
    def test_each_trip_is_authorised_once_as_from_a_standstill(self):
        base = Worker(STEP, BACK, times=2)
        assert base.do_steps(4) == Ending("done", "I did 2 rounds.")
        assert [decision.situation.under_way for decision in base.authorised] == [False] * 4

    def test_not_while_the_base_rolls_or_its_stop_is_in_doubt(self):
        base = Worker(STEP, STEP)
        base.do_steps()
        assert not base.drives_at(1, speed=0.1)
        base.stop_pending = "The link is down."
        assert not base.drives_at(2, speed=0.0)
        base.stop_pending = None
        assert base.drives_at(3)

    def test_not_if_the_gate_refuses_it_from_a_standstill(self):
        base = Worker(STEP, STEP)
        base.do_steps()
        assert not base.drives_at(1, pose=Pose(1.2, 2.0, 0.6))
        assert (len(base.authorised), base.decision.may_wait) == (1, False)

    def test_not_without_its_record(self):
        def full(*_):
            raise JournalError("The disk is full.")

        base = Puppet(FLOOR)
        base.navigator.authorise = full
        base.set_off(Request(Job((STEP,))))
        assert (base.tick().outcome, base.orders) == ("failed", [])

    def test_a_limit_found_then_binds_the_whole_trip(self):
        base = Worker(STEP, Straight(2.0))
        base.do_steps()
        base.navigator.work_on(replace(FLOOR, zones=(box_zone(3, 1, 4, 3, max_speed=0.1),)))
        base.tick()
        assert base.orders[-1][2][-1] == pytest.approx(0.1)

    def test_a_wait_lasts_its_time_and_drives_nothing(self):
        base = Worker(Pause(5), STEP, Pause(3))
        assert [base.drives_at(seconds) for seconds in (4.9, 4.9, 5, 5)] == [0, 0, 0, 1]
        base.do_steps()
        assert (base.at(7.9), base.at(8).outcome, len(base.authorised)) == (None, "done", 1)

    def test_a_trip_that_fails_ends_the_job(self):
        base = Worker(STEP, STEP)
        assert base.finish_leg(pose=Pose(1.0, 2.0)).text.endswith("That ends the job.")


class TestABlockedWay:
    def test_it_is_waited_out_for_as_long_as_was_shown(self):
        base, waits = Worker(STEP, patience_s=8), []
        for seconds in (2, 9.9, 10):
            base.at(seconds, laser=BLOCKED)
            waits.append(base.decision.may_wait)
        assert waits == [True, True, False]

    @pytest.mark.parametrize("steps", [(STEP,), (Pause(5000), STEP)])
    def test_not_past_the_latest_end_nor_with_another_reason_to_stop(self, steps):
        base = Worker(*steps)
        base.at(1, laser=BLOCKED, pose_age_s=1.0)
        assert not base.decision.may_wait
        base.run.timetable.latest_s = 2
        base.at(2, pose_age_s=0.0)
        assert not base.decision.may_wait

    def test_the_trip_goes_on_once_it_has_been_free_for_a_second(self):
        base = Worker(STEP)
        base.status = LegStatus("failed", "Nav2 gave up.")
        base.tick()
        base.at(2, laser=BLOCKED)
        base.status = LegStatus("driving")
        assert not base.drives_at(20)
        assert base.navigator.job.summary.startswith("Waiting for the way to clear.")
        assert [base.drives_at(seconds, laser=CLEAR) for seconds in (20.9, 21, 22)] == [0, 1, 1]
        assert [decision.situation.under_way for decision in base.authorised] == [False, True]
        assert base.run.blocked_since is None

    def test_what_stands_in_the_way_during_a_wait_uses_up_no_patience(self):
        base, waits = Worker(Pause(30), STEP, patience_s=8), []
        for seconds in (1, 29, 30, 37.9, 38):
            base.at(seconds, laser=BLOCKED)
            waits.append(base.decision.may_wait)
        assert waits == [True, True, True, True, False]


class TestEnding:
    def test_at_the_latest_end(self):
        base = Worker(Pause(50), STEP)
        base.run.timetable.latest_s = 20
        assert (base.at(19.9), base.at(20).outcome) == (None, "partial")

    def test_a_job_for_a_time_takes_its_first_step_and_none_that_would_outlast_it(self):
        base = Worker(STEP, BACK, seconds=1, then=(Turn(0.2),))
        assert base.do_steps(2).text.startswith("I did 0 full rounds")
        base = Worker(STEP, BACK, seconds=10)
        base.do_steps(2)
        base.at(9)
        assert base.do_steps().text.startswith("I did 1 full round in")

    @pytest.mark.parametrize(
        ("steps", "job", "goes_on"),
        [
            ((STEP, DOCK), {}, True),
            ((STEP,), {"then": (DOCK,)}, True),
            ((STEP, DESK), {}, False),
            ((STEP, STEP), {}, False),
            ((STEP, Destination.of_point(1.8, 2.0)), {}, False),
            ((STEP, DOCK, STEP), {}, False),
            ((STEP, DOCK), {"times": 2}, False),
            ((STEP, DOCK), {"seconds": 100}, False),
            ((STEP, DOCK), {"then": (STEP,)}, False),
            ((STEP, STEP), {"volts": 11.0}, True),
        ],
    )
    def test_a_battery_that_runs_low_ends_all_but_a_last_trip_to_the_charger(
        self, steps, job, goes_on
    ):
        base = Worker(*steps, **job)
        base.do_steps()
        assert (base.tick(ticks=150, battery_v=11.0) is None) == goes_on


class TestWhatIsLeft:
    def test_nothing_while_it_runs_or_once_it_is_done(self):
        base = Worker(STEP)
        assert (base.navigator.last_trip, base.navigator.unfinished()) == (base.run, None)
        base.run.ended(base.do_steps())
        assert base.navigator.unfinished() is None

    def test_all_of_a_job_that_was_stopped_before_its_first_tick(self):
        navigator = Puppet(FLOOR).navigator
        plan = navigator.plan(Request(Job((DESK,))))
        plan.motion(plan.judge()).ended(Ending("stopped", ""))
        assert navigator.unfinished() == Request(Job((DESK,), 0, first=(DESK,)), resumed=True)

    def test_the_rest_of_the_round_and_the_rounds_to_come(self):
        base = Worker(STEP, Straight(0.5), Pause(3), times=3)
        base.do_steps()
        base.tick(pose=Pose(1.45, 2.0))
        left = base.rest().move
        assert (left.times, left.first) == (2, (Straight(pytest.approx(0.25)), Pause(3)))

    @pytest.mark.parametrize(("after", "wait", "seconds"), [(4, 5, 6), (8.9, 1, 1.1), (9.5, 1, 1)])
    def test_the_rest_of_a_wait_and_of_the_time(self, after, wait, seconds):
        base = Worker(Pause(9), STEP, BACK, seconds=10)
        base.measure(time_s=100.0 + after)
        base.run.judge()
        left = base.rest().move
        assert (left.first[0], left.seconds) == (Pause(wait), pytest.approx(seconds))

    def test_after_the_rounds_only_what_follows_them(self):
        base = Worker(STEP, then=(DESK, DOCK))
        base.do_steps()
        assert base.rest().move == Job((DESK, DOCK))

    def test_the_job_to_remember_is_the_whole_one(self):
        base = Worker(STEP, STEP)
        base.set_off(base.rest())
        assert base.navigator.last_visit == Job((STEP, STEP))


class TestView:
    def left_s(self, base):
        return base.run.timetable.expected_s * (1 - base.navigator.job.share_done)

    def test_there_is_none_of_a_plain_trip(self):
        base = Puppet(FLOOR)
        base.set_off(Request(STEP))
        assert base.navigator.job is None

    def test_steps_are_ticked_off(self):
        def states():
            return [step.state for step in base.navigator.job.steps]

        base = Worker(STEP, STEP, then=(DOCK,))
        base.do_steps()
        assert states() == ["done", "current", "waiting"]
        base.rest()
        assert states() == ["done", "failed", "waiting"]
        assert 0 < base.navigator.job.share_done < 0.5
        base = Worker(STEP, then=(DOCK,))
        base.run.ended(base.do_steps(2))
        view = base.navigator.job
        assert (states(), view.share_done, view.summary) == (["done"], 1, "I arrived at the dock.")

    @pytest.mark.parametrize(
        ("job", "summary"),
        [
            ({}, "Wait 9 seconds."),
            ({"times": 3}, "Round 1 of 3: wait 9 seconds."),
            ({"seconds": 60}, "Round 1: wait 9 seconds."),
            ({"times": 3, "first": (Pause(5),)}, "Wait 5 seconds."),
        ],
    )
    def test_the_round_and_the_time_that_is_left(self, job, summary):
        base = Worker(Pause(9), STEP, BACK, then=(Pause(7),), **job)
        base.at(4)
        assert base.navigator.job.summary.startswith(f"{summary} About ")
        assert self.left_s(base) == pytest.approx(base.run.timetable.expected_s - 4)

    def test_a_job_that_runs_late_has_the_step_under_way_left(self):
        base = Worker(Pause(9), STEP, BACK, seconds=9)
        base.run.timetable.expected_s = 2
        base.at(4)
        assert base.navigator.job.summary.endswith("About 5 seconds left.")
        assert base.navigator.job.share_done == 0

    def test_after_the_rounds_only_the_closing_steps_are_left(self):
        base = Worker(STEP, then=(Pause(9), Pause(7)))
        base.at(2)
        base.do_steps()
        base.at(6)
        assert self.left_s(base) == pytest.approx(12)

    def test_a_trip_counts_by_how_far_along_it_is(self):
        base = Worker(Destination.of_point(1.0, 1.0))
        route = base.run.route
        base.finish_leg()
        base.at(1, pose=Pose(*route.legs[1].poses[20]))
        share = (len(route.legs[0].poses) + 20) / len(route.poses)
        assert self.left_s(base) == pytest.approx(base.run.timetable.expected_s * (1 - share))
