"""From relative goals to fixed ones, and on to steps, without the physics."""

import itertools
import math
import random

import pytest

from adapters.mujoco_arm.ik import solver_for
from adapters.mujoco_arm.rehearsal import stands
from benchmarks.arm_scenes import SHAPES, box, random_table
from core.arm.panda import PANDA
from core.arm.scene import Scene, scene_of
from core.arm.state import ArmState
from core.arm.steps import Failure, Step
from core.errors import InputError
from core.gate.arm_gate import judge_arm
from core.gate.arm_situation import ArmSituation
from core.gate.verdict import Level
from core.site import Arrangement, Place, Table
from core.tabletop import goals as g
from core.tabletop import wording
from core.tabletop.goal_list import GoalList
from core.tabletop.ik_selection import IkSelector, rest_posture
from core.tabletop.layouts import layouts
from core.tabletop.progress import REPLAN, Progress
from core.tabletop.recovery import Recovery
from core.tabletop.regions import side_of
from core.tabletop.rehearsal import Rehearsal
from core.tabletop.resolve import Memory, resolve
from core.tabletop.resolved_goals import ResolvedGoals
from core.tabletop.task_planning import plan_task
from tests.support.arm_rig import BLUE, GREEN, RED, THREE, thing

SOLVER, TOP = solver_for(PANDA), PANDA.table_top
BENCH = Table(THREE, (Place("tray", 0.35, -0.34),))
TOWER = Table((thing(RED, 0.5, 0.0), thing(GREEN, on=RED), thing(BLUE, on=GREEN)))
ALL = (RED, GREEN, BLUE)
BALL = "white sphere"
WITH_BALL = (*THREE, thing(BALL, 0.6, 0.3))


def state_of(scene):
    return ArmState.at(PANDA, rest_posture(PANDA, scene, ()), 0.08, scene)


def play(*goals, table=BENCH, memory=None):
    """The foreseen task, which the gate must not refuse."""
    state, ik = state_of(scene_of(table.objects)), IkSelector(PANDA, SOLVER, table.zones)
    fixed = resolve(
        ResolvedGoals(state.scene, state.tool, ik, table.places), goals, memory or Memory()
    )
    task_plan = plan_task(ik, table.places, GoalList(fixed), state)
    verdict = judge_arm(ArmSituation(0.0, task_plan.moves), table)
    assert verdict.level < Level.STOP, verdict.why
    return task_plan


def after(*goals, **given):
    return play(*goals, **given).end.scene


def tower_in(scene, name):
    return [item.name for item in scene.stack_of(name)]


@pytest.mark.parametrize(
    ("direction", "spot", "words"),
    [
        ("left", (0.58, -0.11), "left of"),
        ("right", (0.58, 0.07), "right of"),
        ("front", (0.67, -0.02), "in front of"),
        ("back", (0.49, -0.02), "behind"),
    ],
)
def test_directions_follow_the_default_view(direction, spot, words):
    task_plan = play(g.Beside(object=RED, reference=GREEN, direction=direction))
    assert task_plan.end.scene[RED].spot == pytest.approx(spot)
    marks = wording.Landmarks(TOP, staying=[task_plan.end.scene[GREEN]])
    assert wording.title(task_plan.goal_list, marks).startswith(
        f"Put the red cube {words} the green"
    )


@pytest.mark.parametrize("side", ["left", "right", "front", "back", "front_left", "back_right"])
def test_a_group_goes_to_a_side(side):
    scene = after(g.Side(objects=ALL, side=side))
    assert all(set(side.split("_")) <= set(side_of(TOP, item).split()) for item in scene.items)


def test_three_objects_cross_the_table_in_six_actions():
    task_plan = play(g.Side(objects=ALL, side="other"))
    assert len(task_plan.moves) == 6
    assert [task_plan.end.scene[name].spot[1] > 0 for name in ALL] == [True, True, False]


def test_between_swap_shift_and_place():
    assert after(g.Between(object=GREEN, first=RED, second=BLUE))[GREEN].spot == (0.43, 0.0)
    swapped = after(g.Swap(first=RED, second=BLUE))
    assert (swapped[RED].spot, swapped[BLUE].spot) == ((0.44, 0.12), (0.42, -0.12))
    assert after(g.Shift(objects=(RED,), dy=-0.1))[RED].spot == (0.42, -0.22)
    assert after(g.AtPlace(objects=(RED,), place="Tray"))[RED].spot == (0.35, -0.34)


def test_stacks_are_built_reversed_moved_and_taken_down():
    assert tower_in(after(g.Stack(objects=(BLUE, RED, GREEN))), RED) == [BLUE, RED, GREEN]
    reverse = after(g.Reverse(object=GREEN), table=TOWER)
    assert (tower_in(reverse, RED), reverse[BLUE].spot) == ([BLUE, GREEN, RED], (0.5, 0.0))
    moved = after(g.Shift(objects=ALL, dy=0.2), table=TOWER)
    assert (tower_in(moved, RED), moved[BLUE].spot) == (list(ALL), (0.5, 0.2))
    assert tower_in(after(g.Swap(first=RED, second=GREEN), table=TOWER), RED) == [GREEN, RED, BLUE]
    assert all(map(after(g.Unstack(), table=TOWER).on_table, ALL))


def test_what_a_tower_would_hem_in_is_moved_away_first():
    spots = [(0.5, 0.0), (0.4, -0.3), (0.6, -0.3), (0.4, 0.3), (0.6, 0.3), (0.57, 0.07)]
    table = Table(tuple(thing(f"red cube {n}", *spot) for n, spot in enumerate(spots)))
    names = [one.name for one in table.objects]
    task_plan = play(g.Stack(objects=names), table=table)
    assert [goal.object for goal in task_plan.goal_list.parking] == names[-1:]
    assert tower_in(task_plan.end.scene, names[0]) == names


def test_what_covers_or_occupies_is_parked():
    covered = play(g.At(object=RED, x=0.4, y=0.2), table=TOWER).goal_list
    assert {goal.object for goal in covered.parking} == {GREEN, BLUE}
    occupied = play(g.At(object=RED, x=0.58, y=-0.02)).goal_list
    assert [goal.object for goal in occupied.goals] == [GREEN, RED]


@pytest.mark.parametrize(
    ("pattern", "columns", "shape"),
    [("row", None, (1, 6)), ("column", None, (6, 1)), ("grid", None, (2, 3)), ("grid", 2, (3, 2))],
)
def test_patterns_fit_the_objects_at_hand(pattern, columns, shape):
    table = layouts(Table(), ())["Six cubes"]
    names = tuple(one.name for one in table.objects)
    scene = after(g.Arrange(objects=names, pattern=pattern, columns=columns), table=table)
    spots = [scene[name].spot for name in names]
    assert tuple(len(set(values)) for values in zip(*spots, strict=True)) == shape
    assert spots == sorted(spots)


def test_corners_and_circles():
    corners = after(g.Arrange(objects=ALL, pattern="corners"))
    assert len({side_of(TOP, item) for item in corners.items if " " in side_of(TOP, item)}) == 3
    circle = after(g.Arrange(objects=ALL, pattern="circle"))
    sides = [math.dist(a.spot, b.spot) for a, b in itertools.combinations(circle.items, 2)]
    assert sides == pytest.approx([sides[0]] * 3, abs=0.001)


def test_things_go_back_to_where_they_were():
    there_and_back = play(g.Shift(objects=(RED,), dy=-0.1), g.PutBack())
    assert (len(there_and_back.moves), there_and_back.end.scene[RED].spot) == (4, (0.42, -0.12))
    memory = Memory(THREE, (Arrangement("Pile", TOWER.objects),))
    assert tower_in(after(g.Restore(name="pile"), memory=memory), RED) == list(ALL)
    one = after(g.Restore(objects=(BLUE,)), table=TOWER, memory=memory)
    assert (one[BLUE].spot, tower_in(one, RED)) == ((0.44, 0.12), [RED, GREEN])


@pytest.mark.parametrize(
    ("goals", "told"),
    [
        ([g.On(object=RED, support=RED)], "on itself"),
        ([g.On(object=RED, support=BLUE), g.On(object=BLUE, support=RED)], "each be on top"),
        ([g.Held(object="teapot")], "Known: red cube, green cube, blue cylinder"),
        ([g.Reverse(object=RED)], "not in a stack"),
        ([g.PutDown()], "not holding anything"),
        ([g.PutBack()], "not moved anything"),
        ([g.Stack(objects=(RED, RED))], "only once"),
        ([g.Arrange(objects=ALL, pattern="row", spacing=0.9)], "no room"),
    ],
)
def test_nonsense_gets_a_plain_answer(goals, told):
    with pytest.raises(InputError, match=told):
        play(*goals)


@pytest.mark.parametrize("seed", range(6))
def test_on_random_tables_every_lasting_goal_holds_at_the_end(seed):
    rng = random.Random(seed)
    table = random_table(rng, rng.choices(SHAPES[:2], k=6), apart_m=0.08)
    names = [one.name for one in table.objects]
    task_plan = play(
        g.Stack(objects=rng.sample(names, 3)),
        g.Swap(first=names[0], second=names[1]),
        g.Arrange(objects=rng.sample(names, 4), pattern="line"),
        table=table,
    )
    assert (
        GoalList(task_plan.goal_list.goals, len(task_plan.goal_list.goals)).current(task_plan.end)
        is None
    )


def test_every_layout_keeps_out_of_the_zones():
    zone = box("mug", 0.48, 0.0, 0.05, 0.05, 0.2)
    found = layouts(Table(zones=(zone,)), [Arrangement("Pile", ())])
    assert len(found) == 7
    for table in found.values():
        items = scene_of(table.objects).items
        assert all(max(abs(i.spot[0] - 0.48), abs(i.spot[1])) > 0.05 + i.size / 2 for i in items)
    assert len(found["Twelve objects"].objects) == 12


def rehearse(*goals, objects=WITH_BALL):
    return Rehearsal(
        scene_of(objects), IkSelector(PANDA, SOLVER, ()), lambda items: stands(items, TOP, 0)
    ).of(goals)


def test_the_rehearsal_leaves_out_as_little_as_it_can():
    goals = [g.On(object=a, support=b) for b, a in itertools.pairwise([RED, BALL, GREEN, BLUE])]
    rehearsed = rehearse(*goals)
    assert rehearsed.goals == (g.On(object=GREEN, support=RED), goals[2])
    assert rehearsed.left_out[0].startswith("the white sphere is left out")
    assert rehearse(goals[0]).left_out == ()


@pytest.mark.parametrize("spot", [(0.4, 0.45), (0.4, -0.45), (0.25, 0.2)])
def test_the_rehearsal_minds_the_tables_edge(spot):
    assert "fall off the edge" in rehearse(g.At(object=RED, x=spot[0], y=spot[1])).left_out[0]
    assert rehearse(g.At(object=RED, x=max(spot[0], 0.26), y=spot[1] * 0.97)).left_out == ()


def test_a_tower_ends_where_the_arm_cannot_reach():
    cubes = [thing(f"red cube {n}", 0.7 - n / 30, 0.0, 0.07) for n in range(9)]
    goals = [g.On(object=b.name, support=a.name) for a, b in itertools.pairwise(cubes)]
    rehearsed = rehearse(*goals, objects=cubes)
    assert rehearsed.goals == tuple(goals[: len(rehearsed.goals)])
    assert len(rehearsed.goals) > 2
    assert "cannot reach high enough" in rehearsed.left_out[0]


def test_objects_that_share_a_place_are_said_to_be_by_it():
    goal_list = play(g.AtPlace(objects=(RED, GREEN), place="tray")).goal_list
    said = wording.title(goal_list, wording.Landmarks(TOP, BENCH.places))
    assert "at the tray" in said
    assert "by the tray" in said


def progress_of(scene, replans=0):
    goal_list = GoalList((g.On(object=RED, support=BLUE),))
    return Progress(
        IkSelector(PANDA, SOLVER, ()), wording.Landmarks(TOP), goal_list, scene, Recovery(replans)
    )


def test_twice_badly_placed_means_park_and_take_a_fresh_hold():
    scene = scene_of(THREE)
    loose, held, progress = state_of(scene), state_of(Scene(scene.items, RED)), progress_of(scene)
    stack = Step("place", RED, on=BLUE)
    for kind in ("misplaced", "toppled"):
        assert progress.advice(held).step == stack
        progress.review(loose, stack, Failure(kind, RED, ""))
    parking = progress.advice(held)
    assert (parking.step.on, parking.required) == (None, True)
    progress.review(loose, parking.step)
    assert progress.advice(held).step == stack


def test_after_two_replans_an_object_in_the_way_ends_the_goal():
    scene = scene_of([*THREE, thing(BALL, on=BLUE)])
    assert progress_of(scene, replans=1).advice(state_of(scene)).step == REPLAN
    spent = progress_of(scene, replans=2)
    assert spent.advice(state_of(scene)).step is None
    assert spent.setbacks == ["the white sphere is in the way"]
