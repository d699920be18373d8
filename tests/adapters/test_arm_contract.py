"""What every arm must do: the Panda, the SO-101, and the SO-101 over its servo bus."""

import math

import numpy as np
import pytest

from core.arm.steps import Step
from core.tabletop.goals import At
from tests.support.arm_rig import RED, thing

ARMS = {"panda": {}, "so101": {"arm": "so101"}, "so101 on its bus": {"emulated": True}}


@pytest.fixture(params=ARMS)
def rig(request, arm_rig):
    scale = 1 if request.param == "panda" else 0.5
    made = arm_rig([thing(RED, 0.44 * scale, -0.22 * scale, 0.03)], **ARMS[request.param])
    made.goal = At(object=RED, x=0.44 * scale, y=0.22 * scale)
    return made


def test_it_reports_its_joints_and_stays_still_until_it_is_told(rig):
    before, offer = rig.arm.state, rig.propose(rig.goal)[0]
    rig.wait(0.5)
    state = rig.operator.state
    assert (offer.prompt.real, state.faults, state.settled) == (rig.bus is not None, (), True)
    assert state.joints == pytest.approx(rig.arm.state.joints, abs=math.radians(1.1))
    assert math.dist(before.tool, rig.arm.state.tool) < 0.001


def test_stop_holds_the_load_and_a_new_yes_finishes_the_task(rig):
    rig.begin(rig.goal)
    assert rig.act(Step("pick", RED)).outcome.status == "ok"
    way, stopped_at = [], []
    rig.watch(lambda state: way.append(state.tool))

    def stop():
        stopped_at.append(rig.arm.state.tool)
        rig.dispatcher.stop("you")

    rig.when(lambda: rig.arm.state.tool[1] > -0.03, stop)
    assert rig.act(Step("place", RED, x=rig.goal.x, y=rig.goal.y)).outcome.status == "stopped"
    rig.wait(0.6)
    way.clear()
    rig.wait(2.5)
    assert np.ptp(way, axis=0).max() < 0.001
    assert math.dist(stopped_at[0], way[-1]) < 0.15
    assert rig.scene.held == rig.operator.state.scene.held == RED
    assert rig.dispatcher.idle
    assert rig.dispatcher.snapshot.stop_pending is None

    assert rig.do(rig.goal).outcome == "done"
    assert math.dist(rig.scene[RED].position, (rig.goal.x, rig.goal.y, 0.015)) < 0.005
