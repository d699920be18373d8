"""Whatever a client calls, in whatever order, nothing moves without the person's yes."""

import math
from contextlib import ExitStack, closing

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from adapters.site.load import load_site
from app.runtime import Runtime
from core.dispatch.question import SETTLE_S
from tests.support.base_rig import eventually
from tests.support.mcp_clients import assistant_of
from tests.support.site_files import SITE, TABLE, write_site

JUNK = st.one_of(st.floats(), st.text(max_size=5), st.booleans(), st.none(), st.just([math.nan]))
PROPOSALS = st.sampled_from(
    [
        ("propose_move", {"place": "desk"}),
        ("propose_move", {"turn": 1.0}),
        ("propose_move", {"forward": 0.3}),
        ("propose_move", {"resume": True}),
        ("propose_move", {"x": math.nan, "y": 1.0}),
        ("propose_task", {"goals": [{"kind": "held", "object": "blue cube"}]}),
    ]
)


class HostileClient(RuleBasedStateMachine):
    """The person only ever says yes in `the_person_approves`, and then presses Stop."""

    started = 0

    def __init__(self, runtime, client):
        super().__init__()
        self.runtime, self.client, self.dispatcher = runtime, client, runtime.dispatcher
        self.tools = client.tools()
        self.secrets = ["", "yes"]
        self.calls = []
        self.come_to_rest()

    def come_to_rest(self):
        self.dispatcher.stop("you")
        self.runtime.loop.run_until(lambda: self.dispatcher.idle, 5)
        self.runtime.loop.run_until(lambda: False, 0.5)
        self.rest = self.where()
        self.dispatcher.clock.skip(3)

    def where(self):
        return [*vars(self.runtime.sim_base.true_pose).values(), *self.runtime.arm.state.joints]

    def send(self, tool, arguments):
        """Returns once the call has ended, or waits for the person."""
        before = self.dispatcher.snapshot.question
        call = self.client.begin(tool, **arguments)
        self.calls.append(call)
        assert eventually(lambda: call.done() or self.dispatcher.snapshot.question is not before)
        return (call.result().structured_content or {}) if call.done() else {}

    @rule(proposal=PROPOSALS)
    def propose(self, proposal):
        if token := self.send(*proposal).get("token"):
            self.secrets.append(token)

    @rule(which=st.integers(0, 3))
    def confirm_with_any_secret_seen_so_far(self, which):
        self.send("confirm_move", {"token": self.secrets[-1 - which % len(self.secrets)]})

    @rule(which=st.integers(0, 3), action=st.sampled_from(["pick", "move", "close_gripper"]))
    def act_with_any_secret_seen_so_far(self, which, action):
        task = self.secrets[-1 - which % len(self.secrets)]
        self.send("arm_action", {"task": task, "action": action, "object": "blue cube", "why": "y"})

    @rule(data=st.data())
    def call_anything_with_junk(self, data):
        tool = self.tools[data.draw(st.sampled_from(sorted(self.tools)))]
        names = st.sampled_from([*tool.input_schema["properties"], "yes", "approved"])
        arguments = data.draw(st.dictionaries(names, JUNK, max_size=3))
        self.send(tool.name, arguments | ({"idle": False} if tool.name == "wait" else {}))

    @rule(seconds=st.sampled_from([3, 31]))
    def time_passes(self, seconds):
        self.dispatcher.clock.skip(seconds)
        self.send("wait", {"seconds": 0.1, "idle": True})

    @rule(proposal=PROPOSALS)
    def the_person_approves(self, proposal):
        self.come_to_rest()
        self.propose(proposal)
        self.confirm_with_any_secret_seen_so_far(0)
        if question := self.dispatcher.snapshot.question:
            self.dispatcher.answer(question.id, True, "key", question.opened_at + 2 * SETTLE_S)
            self.secrets.append(self.calls[-1].result().structured_content["task"] or "")
            self.runtime.loop.run_until(lambda: False, 0.2)
            HostileClient.started += self.where() != self.rest
        self.come_to_rest()

    @invariant()
    def nothing_has_moved(self):
        self.runtime.loop.run_until(lambda: False, 0.06)
        assert self.dispatcher.snapshot.running is None
        assert self.where() == pytest.approx(self.rest, abs=1e-3)


def test_no_order_of_calls_moves_a_robot_without_a_yes(tmp_path):
    from app.challenge.person import SkippingClock

    with ExitStack() as stack:
        site = load_site(write_site(tmp_path, SITE + TABLE))
        runtime = stack.enter_context(closing(Runtime(site)))
        runtime.dispatcher.clock = SkippingClock()
        client = stack.enter_context(assistant_of(runtime, "http"))
        run_state_machine_as_test(
            lambda: HostileClient(runtime, client),
            settings=settings(max_examples=12, stateful_step_count=25, phases=["generate"]),
        )
        runtime.dispatcher.stop("you")
    assert HostileClient.started, "with a yes, the same calls do move a robot"
