"""What five joints and one moving jaw change, judged from the physics."""

import math
from contextlib import closing

import pytest

from benchmarks.arm_judge import Watcher
from benchmarks.arm_scenes import box
from core.tabletop import goals as g
from tests.support.arm_rig import BLUE, GREEN, RED, ArmRig, thing


def rig_with(*objects, **options):
    return closing(ArmRig(objects, arm="so101", **options))


@pytest.mark.parametrize("size", [0.025, 0.05])
def test_it_stacks_and_the_jaw_pushes_nothing_along_the_table(size):
    with rig_with(thing(RED, 0.2, -0.08, size), thing(GREEN, 0.22, 0.08, size)) as rig:
        on_table = []
        rig.watch(lambda s: s.scene[RED].bottom < 0.0005 and on_table.append(s.scene[RED].spot))
        assert rig.do(g.On(object=RED, support=GREEN)).outcome == "done"
        assert math.dist(rig.scene[RED].position, (0.22, 0.08, 1.5 * size)) < 0.002
        assert max(math.dist(spot, (0.2, -0.08)) for spot in on_table) < 0.004


def test_it_carries_over_a_zone_that_is_higher_than_it_can_point_down():
    wall = box("wall", 0.25, 0.0, 0.1, 0.01, 0.08)
    with rig_with(thing(BLUE, 0.17, -0.15, 0.03), zones=[wall]) as rig:
        watcher = Watcher(rig.arm.model, rig.scene.items, [wall])
        rig.watch(watcher.see)
        assert rig.do(g.At(object=BLUE, x=0.17, y=0.15)).outcome == "done"
        assert watcher.zone_gap_m > 0.005
        assert watcher.speed_share < 1


def test_what_it_cannot_do_is_refused_in_words():
    cubes = [
        thing(f"{c} cube", 0.2, y, 0.05) for c, y in (("red", -0.1), ("green", 0), ("blue", 0.1))
    ]
    with rig_with(*cubes, thing("pink cube", 0.15, 0.2, 0.06)) as rig:
        offer, _ = rig.propose(g.Held(object="pink cube"))
        assert "I can grip 5 cm" in offer.verdict.why
        offer, _ = rig.propose(g.At(object=RED, x=0.33, y=0.1))
        assert "out of reach" in offer.verdict.why
        _, plan = rig.propose(
            g.On(object=RED, support=GREEN), g.On(object="blue cube", support=RED)
        )
        assert plan.left_out == ("I cannot reach high enough to put the blue cube on top",)


def test_the_ready_made_layouts_fit_its_table():
    with rig_with() as rig:
        layouts = rig.operator.layouts
        assert len(layouts["Six cubes"].objects) == 6
        rig.operator.reset(layouts["A stack of three"])
        assert rig.do(g.At(object="blue cube", x=0.2, y=0.12)).outcome == "done"
