from core.cancellation import cancelled_when
from core.tabletop.goals import On
from tests.support.arm_rig import BLUE, RED


def test_the_arms_planning_ends_when_its_caller_has_gone(arm_rig):
    rig, stack = arm_rig(), On(object=RED, support=BLUE)
    with cancelled_when(lambda: True):
        offer, plan = rig.propose(stack)
    assert (offer.busy, plan) == ("The asker went away.", None)
    assert rig.propose(stack)[0].token
