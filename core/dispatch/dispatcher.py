"""The only way to motion: proposal, token, question, a person's yes, supervision, Stop.

One lock guards all state. Nothing slow runs under it (no planner, gate or journal write), so
Stop gets it at once.
"""

import secrets
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from core.cancellation import PlanningCancelledError, cancelled_when
from core.dispatch.asking import WENT_AWAY, Asker, Asking
from core.dispatch.halting import Halter, Whereabouts
from core.dispatch.journal import Decision, Journal, Record
from core.dispatch.plan import Ending, Motion, Plan, Prompt, Robot
from core.dispatch.question import DEFAULT_TIME_S
from core.dispatch.results import Caller, Confirmation, Offer, Snapshot
from core.dispatch.shared_state import SharedState
from core.dispatch.tokens import Ticket, Tokens
from core.errors import JournalError, SaysoError
from core.gate.verdict import Level, Reason, Verdict

HEARTBEAT_S = 1.0
_STOPPED = "Stop was pressed after this began."
_SILENT_WINDOW = "the window stopped responding"
_FAULT = "Sayso met an internal error and told the robots to stop. Restart it before you go on."
_AFTER_A_FAULT = Reason("fault", Level.STOP, "there was an internal error; restart Sayso")


class Dispatcher:
    def __init__(
        self,
        robots: Sequence[Robot],
        journal: Journal,
        clock: Callable[[], float] = time.monotonic,
        *,
        whereabouts: Whereabouts = dict,
        objection: Callable[[], Reason | None] = lambda: None,
        annotate: Callable[[Prompt], Prompt] = lambda prompt: prompt,
    ) -> None:
        """`objection` gives a reason against any new motion that the gate cannot know of.

        `annotate` may add to every question.
        """
        self._annotate = annotate
        self.clock = clock
        self.question_time_s = DEFAULT_TIME_S
        self.stops = 0
        self._journal, self._whereabouts, self._objection = journal, whereabouts, objection
        self._shared = shared = SharedState()
        self._lock = shared.lock
        self._asker = asker = Asker(shared, journal, lambda: self.clock())  # it can be replaced
        self._halter = Halter(robots, shared, journal, whereabouts)
        self._tokens = Tokens()
        self._motion: Motion | None = None
        self._motion_key = ""
        self._then: Ticket | None = None
        self._done_so_far = ""  # how the part before this motion ended
        self._heartbeat_at: float | None = None

        self.subscribe, self.unsubscribe = shared.subscribe, shared.unsubscribe
        self.await_rest = self._halter.await_rest
        # What only the person can do: no tool reaches these.
        self.answer, self.displace_question = asker.answer, asker.displace_question
        self.pause_countdown, self.more_time = asker.pause_countdown, asker.more_time
        self.hold_countdown = asker.hold_countdown

    @property
    def snapshot(self) -> Snapshot:
        return self._shared.snapshot

    @property
    def idle(self) -> bool:
        """No motion is approved and every robot is at rest."""
        return self._motion is None and not self._halter.moving

    @property
    def handed_over(self) -> bool:
        """The motion under way follows another robot's, on the same yes."""
        return self._motion is not None and bool(self._done_so_far)

    # What callers of the tools can do.

    def busy(self, caller: Caller) -> str | None:
        """Why this caller cannot have a question now."""
        with self._lock:
            if caller.stops != self.stops:
                return _STOPPED
            if self._motion:
                return "A robot is moving. Wait for it, or stop it first."
            return self._asker.busy(caller)

    def propose(
        self,
        make_plan: Callable[[], Plan],
        caller: Caller,
        then: Callable[[], Plan | None] = lambda: None,
    ) -> Offer:
        """Plan, ask the gate and, unless it says STOP, issue a token. Moves nothing.

        `then` plans the other robot's part, which follows on the same yes.
        """
        if busy := self.busy(caller):
            return Offer(Verdict(), busy=busy)
        if barred := self._barred():
            self._shared.show_result(caller, self._refuse(f"I can't: {barred.why}.", barred))
            return Offer(barred)
        last_motion = self._motion_key
        try:
            with cancelled_when(lambda: caller.stops != self.stops):
                plans = [plan for plan in (make_plan(), then()) if plan]
                decisions = [plan.judge() for plan in plans]
        except PlanningCancelledError:
            return Offer(Verdict(), busy=self.busy(caller) or WENT_AWAY.text)
        verdict = _together(decisions)
        for decision in decisions:
            self._journal.note(_decided("proposal", decision))
        if verdict.level == Level.STOP:
            self._shared.show_refusal(text := f"I can't: {verdict.why}.", verdict)
            self._shared.show_result(caller, Confirmation("refused", text, verdict))
            return Offer(verdict)
        ticket, *rest = (
            Ticket(plan, shown, self._annotate(plan.prompt(shown)), caller.outside, self.clock())
            for plan, shown in zip(plans, decisions, strict=True)
        )
        for last in rest:
            ticket = replace(ticket, prompt=replace(ticket.prompt, then=last.prompt), then=last)
        with self._lock:
            if busy := self.busy(caller):
                return Offer(verdict, busy=busy)
            if self._motion_key != last_motion:
                return Offer(verdict, busy="A robot moved while this was planned. Ask again.")
            self._shared.show(verdict=verdict, refused=False)
            return Offer(verdict, self._tokens.issue(ticket), ticket.prompt)

    def confirm(self, token: str, caller: Caller, gone: threading.Event) -> Confirmation:
        """Spend the token, ask the person, gate again and start. Blocks until one of those ends.

        Setting `gone` withdraws the question.
        """
        asker = self._asker
        with self._lock:
            ticket = self._tokens.spend(token)
            if ticket is None or ticket.outside != caller.outside:
                return Confirmation("unknown", "That token is not live. Propose again.")
            if ticket.expired(self.clock()):
                return Confirmation("expired", "That token has expired. Propose again.")
            if busy := self.busy(caller):
                return Confirmation("busy", busy)
            shown = _together([part.shown for part in (ticket, ticket.then) if part])
            asking = asker.open(ticket.prompt, shown, caller, self.question_time_s)
        with asker.holding(asking):
            result = asker.await_answer(asking, gone) or self._start(ticket, asking, caller, gone)
        return self._shared.show_result(caller, result)

    def ask(self, prompt: Prompt, caller: Caller, gone: threading.Event) -> Confirmation | None:
        """Ask about something that is no motion. None for a yes, or else why there was none."""
        with self._lock:
            if busy := self.busy(caller):
                return Confirmation("busy", busy)
            asking = self._asker.open(
                self._annotate(prompt), Verdict(), caller, self.question_time_s
            )
        with self._asker.holding(asking):
            no_yes = self._asker.await_answer(asking, gone)
        return no_yes and self._shared.show_result(caller, no_yes)

    def motion(self, key: str) -> Motion | None:
        """The motion under way, for whoever holds its key."""
        with self._lock:
            held = secrets.compare_digest(key.encode(errors="replace"), self._motion_key.encode())
            return self._motion if held else None

    def authorise(
        self, motion: Motion, decision: Decision, start: Callable[[], None], *, needed: bool = True
    ) -> bool:
        """Journal one step of a task or a job, then start it unless refused or overtaken.

        The refusal of a step that is not `needed` is only journalled.
        """
        self._journal.write(_decided("action", decision))
        verdict = decision.verdict
        with self._lock:
            if verdict.level == Level.STOP:
                if needed:
                    self._shared.show_refusal(f"I can't: {verdict.why}.", verdict)
                return False
            if self._motion is not motion:
                return False
            start()
            self._shared.show(verdict=verdict, refused=False, held_up=False)
            return True

    def finish(self, motion: Motion, ending: Ending) -> None:
        """End this motion, if it is still the one under way."""
        with self._lock:
            if self._motion is motion:
                self._end(motion, ending)

    def announce(self, text: str) -> None:
        """Tell the person of something that happened by itself, outside any motion."""
        with self._lock:
            self._journal.note(notice := Record("notice", text))
            self._shared.show(notice=notice)

    def stop(self, by: str, *, incidental: bool = False) -> None:
        """Halt everything. `by` completes "Stopped by ...". Safe from any thread.

        An `incidental` one, such as the Esc that closes a menu, does all the same. It only leaves
        the light as it is, if there was nothing to stop.
        """
        with self._lock:
            under_way = self._motion or self.snapshot.question
            self.stops += 1
            self._tokens.discard_all()
            self._asker.hold_off_outsiders()
            text = f"Stopped by {by}."
            if self._motion:
                self._end(self._motion, Ending("stopped", text))
            else:
                self._halter.halt(under_way=False)
            self._asker.close(Confirmation("declined", f"{text} Nothing moved."), "Stop")
            data = {"by": by, **self._whereabouts()}
            self._journal.note(Record("stop", self.snapshot.worded(text), data))
            if incidental and not (under_way or self._halter.moving or self.snapshot.stop_pending):
                self._shared.show()  # for those who watch the count of Stops
            else:
                self._shared.show_refusal(text, Verdict())

    # What the application does.

    @contextmanager
    def editing(self) -> Iterator[None]:
        """Swap the site in here, quickly. Refused during motion; discards tokens and questions."""
        with self._lock:
            if self._motion:
                raise SaysoError("That cannot be changed while a robot is moving.")
            self._tokens.discard_all()
            self._motion_key = secrets.token_urlsafe(16)  # voids plans still being made
            self._asker.close(Confirmation("declined", "Withdrawn: the site changed."), "an edit")
            yield

    def heartbeat(self) -> None:
        """Once this has been called, going without it for HEARTBEAT_S stops the robots."""
        self._heartbeat_at = self.clock()

    def fail(self) -> None:
        """Supervision cannot be relied on: stop, raise the alarm, and refuse all new motion."""
        with self._lock:
            if self.snapshot.alarm is None:
                self._halter.raise_alarm(_FAULT)
                self.stop("an internal error")

    def supervise(self) -> None:
        """Gate the motion under way on fresh state, and let it go on for one tick."""
        self._halter.watch()
        motion = self._motion
        if motion is None:
            return
        if self._window_silent():
            self.stop(f"the watchdog: {_SILENT_WINDOW}")
            return
        decision = motion.judge()
        with self._lock:
            if self._motion is not motion:
                return
            if decision and self._overrules(motion, decision):
                return
            if ending := motion.advance(decision):
                self._end(motion, ending)

    def _overrules(self, motion: Motion, decision: Decision) -> bool:
        verdict, last = decision.verdict, self.snapshot.verdict
        if changed := last is None or verdict.gist != last.gist:
            self._journal.note(_decided("motion", decision))
            self._shared.show(verdict=verdict)
        if verdict.level < Level.STOP:
            return False
        if decision.may_wait:
            if changed:
                self._halter.halt(under_way=True)
                self._shared.show(held_up=True)
            return True
        text = f"I stopped: {verdict.why}."
        self._end(motion, Ending("stopped", text, verdict.reasons[0].rule))
        self._shared.show_refusal(text, verdict)
        return True

    def _start(
        self, ticket: Ticket, asking: Asking, caller: Caller, gone: threading.Event
    ) -> Confirmation:
        if barred := self._barred():
            return self._refuse(f"I can't: {barred.why}.", barred)
        decisions = [plan.judge() for plan in ticket.plans]
        verdict = _together(decisions)
        try:
            for decision in decisions:
                self._journal.write(_decided("confirmation", decision))
        except JournalError as error:
            return self._refuse(f"I can't move without a record of it. {error}", verdict)
        if verdict.level == Level.STOP:
            return self._refuse(f"I can't: {verdict.why}.", verdict)
        motion = ticket.plan.motion(ticket.shown)
        with self._lock:
            if asking.closed or caller.stops != self.stops:
                return asking.closed or Confirmation("declined", _STOPPED)
            if gone.is_set():
                self._asker.close(WENT_AWAY, "withdrawal")
                return WENT_AWAY
            if self._window_silent():
                return self._refuse(f"I can't: {_SILENT_WINDOW}.", verdict)
            self._tokens.discard_all()
            self._asker.release(asking)
            self._motion, self._motion_key = motion, secrets.token_urlsafe(16)
            self._then, self._done_so_far = ticket.then, ""
            self._shared.show(running=ticket.prompt, verdict=verdict, ending=None)
            task = self._motion_key if decisions[-1].robot == "arm" else None
            return Confirmation("started", "Started.", verdict, task)

    def _end(self, motion: Motion, ending: Ending) -> None:
        self._motion = None
        if ending.outcome != "done":
            self._halter.halt(under_way=True)
        motion.ended(ending)
        then, self._then = self._then, None
        if then and ending.outcome == "done":
            self._motion, self._done_so_far = then.plan.motion(then.shown), ending.text
            self._journal.note(Record("notice", ending.text, self._whereabouts()))
            self._shared.show(running=then.prompt, verdict=then.shown.verdict, held_up=False)
            return
        if then:
            ending = replace(ending, text=f"{ending.text} The {then.prompt.robot} has not begun.")
        elif self._done_so_far:
            outcome = "partial" if ending.outcome == "failed" else ending.outcome
            ending = Ending(outcome, f"{self._done_so_far} {ending.text}", ending.rule)
        data = {"outcome": ending.outcome, "rule": ending.rule, **self._whereabouts()}
        self._journal.note(Record("outcome", self.snapshot.worded(ending.text), data))
        self._shared.show(running=None, ending=ending, held_up=False)

    def _barred(self) -> Verdict | None:
        """Not under the lock, as an objection may read a file."""
        reason = _AFTER_A_FAULT if self.snapshot.alarm else self._objection()
        return Verdict((reason,)) if reason else None

    def _refuse(self, text: str, verdict: Verdict) -> Confirmation:
        rule = verdict.reasons[0].rule if verdict.level == Level.STOP else None
        self._journal.note(Record("outcome", text, {"outcome": "refused", "rule": rule}))
        self._shared.show_refusal(text, verdict)
        return Confirmation("refused", text, verdict)

    def _window_silent(self) -> bool:
        return self._heartbeat_at is not None and self.clock() - self._heartbeat_at > HEARTBEAT_S


def _together(decisions: Sequence[Decision]) -> Verdict:
    first, *rest = (decision.verdict for decision in decisions)
    later = [replace(reason, spans=()) for verdict in rest for reason in verdict.reasons]
    return Verdict.of([*first.reasons, *later])


def _decided(moment: str, decision: Decision) -> Record:
    verdict = decision.verdict
    reasons = "; ".join(reason.text for reason in verdict.reasons)
    text = f"{verdict.level.name}: {reasons}" if reasons else verdict.level.name
    return Record("decision", text, {"moment": moment}, decision)
