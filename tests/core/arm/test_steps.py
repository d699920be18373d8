"""What a step is called, and which other step it counts as."""

from dataclasses import replace

import pytest

from core.arm.steps import Step

MOVE = Step("move", x=0.0, y=0.0, z=0.0, seconds=0.0)


@pytest.mark.parametrize(
    ("step", "text"),
    [
        (Step("pick", "red cube"), "pick up the red cube"),
        (Step("pick", "red cube", other_grasp=True), "pick up the red cube with another grasp"),
        (Step("place", "red cube", on="can"), "put the red cube on the can"),
        (Step("place", "red cube", x=0.5, y=-0.1), "put the red cube at (0.50, -0.10)"),
        (Step("move", x=0.5, y=0.0, z=0.25), "move the hand to (0.50, 0.00, 0.25)"),
        (Step("wait", seconds=2.0), "wait 2 s"),
        (Step("replan"), "plan again"),
        (Step("open_gripper"), "open the gripper"),
    ],
)
def test_text(step, text):
    assert step.text == text


@pytest.mark.parametrize("field", ["x", "y", "z", "seconds"])
@pytest.mark.parametrize(
    ("value", "same"), [(0.0029, True), (0.003, True), (0.0031, False), (None, False)]
)
def test_a_number_may_be_rounded_but_not_changed_or_left_out(field, value, same):
    one = replace(MOVE, **{field: value})
    assert (one.fulfils(MOVE), MOVE.fulfils(one), one.fulfils(one)) == (same, same, True)


def test_the_action_the_object_and_the_support_all_count():
    step = Step("place", "a", on="b")
    for change in ({"action": "pick"}, {"object": "c"}, {"on": "c"}):
        assert not replace(step, **change).fulfils(step)


def test_another_grasp_is_a_pick_but_not_the_reverse():
    plain, other = Step("pick", "a"), Step("pick", "a", other_grasp=True)
    assert (other.fulfils(plain), plain.fulfils(other)) == (True, False)
