"""Each of the arm's rules below, at and above its thresholds."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from core.arm.collision_checking import Clearances
from core.arm.panda import PANDA
from core.arm.robot_models import ROBOT_MODELS
from core.arm.scene import Scene
from core.arm.steps import Step
from core.gate import arm_rules as rules
from core.gate.arm_situation import ArmSituation, Mandate, Move
from core.gate.arm_sweep import ArmGeometry, Sweep
from core.gate.verdict import Level, Reason
from core.site import Zone
from tests.support.arm_moves import (
    BLUE,
    HOVER,
    PICK,
    RED,
    STACK,
    TRAVEL,
    at,
    holding,
    judge,
    level,
    move,
)

ALLOW, LIMIT, STOP = Level
E = 1e-5
NOT_FOR_VERDICTS = ["core/arm/panda_planning.py", "core/arm/so101_planning.py"]
MUG = Zone("mug", ((0.45, 0.2), (0.55, 0.2), (0.55, 0.3), (0.45, 0.3)), "hot", height=0.15)


def with_gaps(rule, table=(0.07,), zone=None, gaps=None):
    """What a rule makes of exactly these distances."""
    rows = len(gaps or table)
    far = np.full(rows, 0.07)
    measured = Clearances(
        np.empty((rows, 0)),
        np.reshape(gaps or [], (rows, -1)) if gaps else np.empty((rows, 0)),
        far if gaps else np.array(table),
        far,
    )
    still = replace(HOVER, joints=np.tile(HOVER.joints, (rows, 1)), openings=np.zeros(rows))
    sweep = replace(Sweep.of(PANDA, still, [zone] if zone else []), gaps=measured)
    return list(rule(ArmSituation(0.0, (HOVER,)), ArmGeometry(PANDA, [sweep])))


def test_a_clear_move_is_allowed():
    assert judge(move((0.4, -0.2, 0.2), (0.5, 0.0, 0.3), scene=Scene((RED,)))).reasons == ()


@pytest.mark.parametrize(
    ("age_s", "expected"),
    [(0.0, ALLOW), (0.5 - E, ALLOW), (0.5, ALLOW), (0.5 + E, STOP), (-E, STOP), (math.nan, STOP)],
)
def test_state_age(age_s, expected):
    assert judge(HOVER, age_s=age_s).level == expected


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_any_number_that_is_not_finite_stops(bad):
    for change in (
        {"joints": np.full((1, 7), bad)},
        {"openings": np.array([bad])},
        {"scene": Scene((at(RED, 0.5, bad, 0.025),))},
        {"scene": Scene((replace(RED, quaternion=(bad, 0, 0, 0)),))},
        {"scene": Scene((replace(RED, size=bad),))},
        *({"step": replace(TRAVEL, **{axis: bad})} for axis in "xyz"),
    ):
        assert judge(HOVER, replace(HOVER, **change)).gist == {("state_age", STOP)}


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        *(((0.25 + d, 0.0, 0.3), v) for d, v in [(-E, STOP), (0, ALLOW), (E, ALLOW)]),
        *(((0.75 + d, 0.0, 0.3), v) for d, v in [(-E, ALLOW), (0, ALLOW), (E, STOP)]),
        *(((d, 0.5, 0.3), v) for d, v in [(-E, STOP), (0.0, ALLOW), (E, ALLOW)]),
        *(((0.5, 0.0, d), v) for d, v in [(-E, STOP), (0.0, ALLOW), (E, ALLOW)]),
        *(((0.5, 0.0, 0.8 + d), v) for d, v in [(-E, ALLOW), (0, ALLOW), (E, STOP)]),
    ],
)
def test_reach_of_the_hand(target, expected):
    step = Step("move", x=target[0], y=target[1], z=target[2])
    assert level("reach", judge(replace(HOVER, step=step))) == expected


@pytest.mark.parametrize(("y", "expected"), [(0.45 - E, ALLOW), (0.45, ALLOW), (0.45 + E, STOP)])
def test_a_place_is_over_the_table(y, expected):
    step = Step("place", RED.name, x=0.4, y=y)
    assert level("reach", judge(replace(HOVER, step=step))) == expected


@pytest.mark.parametrize("joint", range(7))
@pytest.mark.parametrize(("beyond", "expected"), [(-E, ALLOW), (0.0, ALLOW), (E, STOP)])
def test_joint_limits(joint, beyond, expected):
    for angle in (PANDA.lower[joint] - beyond, PANDA.upper[joint] + beyond):
        joints = np.tile(HOVER.joints, (3, 1))
        joints[1, joint] = angle
        verdict = judge(replace(HOVER, joints=joints, openings=np.zeros(3)))
        assert level("reach", verdict) == expected


def test_a_move_without_a_posture_is_out_of_reach():
    verdict = judge(replace(HOVER, joints=np.empty((0, 7)), openings=np.empty(0)))
    assert verdict.why == "no posture of the arm can move the hand to (0.50, 0.00, 0.30)"


@pytest.mark.parametrize("items", [(), (at(RED, 0.5, 0.6, -0.3),)])
def test_what_has_left_the_table_is_out_of_reach(items):
    for step, phase in ((PICK, "reach"), (PICK, "grip"), (Step("place", "a", RED.name), "carry")):
        verdict = judge(replace(HOVER, step=step, phase=phase, scene=Scene(items)))
        assert "the red cube is no longer on the table" in verdict.why


@pytest.mark.parametrize(("gap", "expected"), [(E, []), (0.0, []), (-E, [STOP])])
def test_collision_threshold(gap, expected):
    assert [r.level for r in with_gaps(rules.collision, [0.01, gap, 0.01])] == expected


@pytest.mark.parametrize(
    ("gaps", "expected"),
    [
        ([-0.01, -0.005, 0.0], LIMIT),
        ([-0.01, -0.012 + E, 0.01], LIMIT),
        ([-0.01, -0.012 - E, 0.01], STOP),
        ([-0.01, -0.005, -E], STOP),
        ([-0.01, 0.01, -0.003, 0.01], STOP),
    ],
)
def test_only_a_move_that_gets_out_may_begin_in_contact(gaps, expected):
    assert [r.level for r in with_gaps(rules.collision, gaps)] == [expected]


def test_the_hand_may_not_pass_through_an_object_on_its_way():
    verdict = judge(move((0.5, -0.2, 0.03), (0.5, 0.2, 0.03), scene=Scene((RED,))))
    assert verdict.gist == {("collision", STOP)}
    assert "would hit the red cube" in verdict.why


def test_the_forearm_counts_as_well_as_the_hand():
    forearm = PANDA.link_frames(HOVER.joints)[0, 4:6, :3, 3].mean(axis=0)
    assert "red cube" in judge(replace(HOVER, scene=Scene((at(RED, *forearm),)))).why


def test_the_load_counts_as_well_as_the_hand():
    way = (0.5, 0.0, 0.066), (0.5, 0.4, 0.066)
    loaded = Scene((at(RED, 0.5, 0.0, 0.061), BLUE), RED.name)
    assert judge(move(*way, scene=Scene((BLUE,)))).level == ALLOW
    assert "would hit the blue cube" in judge(move(*way, scene=loaded)).why


def test_the_table_and_the_foot_are_solid():
    assert "hit the table" in judge(move((0.5, 0.0, 0.1), (0.5, 0.0, 0.0))).why
    folded = np.array([[0.0, 0.3, 0.0, -3.07, 0.0, 1.2, 0.8]])
    assert "its own foot" in judge(replace(HOVER, joints=folded)).why


@pytest.mark.parametrize(
    ("gap", "forbidden", "slow"),
    [
        (0.05 + E, [], []),
        (0.05, [], []),
        (0.05 - E, [LIMIT], [LIMIT]),
        (0.005 + E, [LIMIT], [LIMIT]),
        (0.005, [LIMIT], [LIMIT]),
        (0.005 - E, [STOP], [LIMIT]),
        (-0.03, [STOP], [LIMIT]),
    ],
)
def test_zone_thresholds(gap, forbidden, slow):
    for zone, expected in ((MUG, forbidden), (replace(MUG, max_speed=0.1), slow)):
        reasons = with_gaps(rules.zones, zone=zone, gaps=[0.07, gap, 0.07])
        assert [reason.level for reason in reasons] == expected


@pytest.mark.parametrize(("own", "granted"), [(None, 0.25), (0.1, 0.1), (0.25, 0.25), (0.5, 0.25)])
def test_a_limit_names_its_speed_and_its_rows(own, granted):
    gaps = [0.07, 0.02, 0.02, 0.07]
    (reason,) = with_gaps(rules.zones, zone=replace(MUG, max_speed=own), gaps=gaps)
    assert (reason.speed, reason.spans) == (granted, ((1, 2),))


def test_a_zone_ends_at_its_height_and_is_named_with_its_reason():
    def across(z):
        return judge(move((0.5, -0.1, z), (0.5, 0.25, z)), zones=(MUG,))

    assert [across(z).level for z in (0.25, 0.19, 0.14)] == [ALLOW, LIMIT, STOP]
    assert "would enter the mug zone (hot)" in across(0.14).why


def test_a_zone_without_a_reason_is_only_named():
    (reason,) = with_gaps(rules.zones, zone=replace(MUG, reason=""), gaps=[0.02])
    assert reason.text == "the arm comes near the mug zone"


@pytest.mark.parametrize(("last", "expected"), [(0.005, LIMIT), (0.005 - E, STOP)])
def test_a_way_out_of_a_zone_ends_clear_of_its_margin(last, expected):
    assert [r.level for r in with_gaps(rules.zones, zone=MUG, gaps=[-0.01, last])] == [expected]


def test_the_arm_may_leave_a_zone_slowly_but_not_go_deeper():
    inside = (0.5, 0.25, 0.14)
    assert judge(move(inside, (0.5, 0.25, 0.3)), zones=(MUG,)).why.startswith("the arm is leaving")
    assert judge(move(inside, (0.5, 0.25, 0.1), (0.5, 0.25, 0.3)), zones=(MUG,)).level == STOP


@pytest.mark.parametrize(("sunk", "expected"), [(0.01 - E, False), (0.01 + E, True)])
def test_sinking_threshold(sunk, expected):
    joints = move((0.5, 0.25, 0.14), (0.5, 0.25, 0.14 - sunk)).joints
    assert rules.sinks(PANDA, joints, np.full(len(joints), -E)) == expected
    assert not rules.sinks(PANDA, joints, np.zeros(len(joints)))


def test_a_finding_that_recurs_is_reported_once():
    near = move((0.5, 0.25, 0.19))
    assert len(judge(near, near, zones=(MUG,)).reasons) == 1


@pytest.mark.parametrize(
    ("first", "again", "spans"),
    [(((0, 1),), ((5, 6),), ((0, 1), (5, 6))), (((0, 1),), (), ()), ((), ((5, 6),), ())],
)
def test_a_limit_that_is_repeated_loses_no_span_and_no_speed(monkeypatch, first, again, spans):
    reasons = [Reason("a", LIMIT, "b", {}, *how) for how in [(0.2, first), (0.1, again)]]
    monkeypatch.setattr("core.gate.arm_gate.RULES", [lambda *_: reasons])
    (reason,) = judge(HOVER).reasons
    assert (reason.speed, reason.spans) == (0.1, spans)


def reaching(*items, held=None, phase="reach", tool=(0.5, 0.0, 0.03)):
    return judge(move(tool, step=PICK, phase=phase, scene=Scene(items, held)))


@pytest.mark.parametrize(("size", "fits"), [(0.075 - E, True), (0.075, True), (0.075 + E, False)])
def test_grasp_width(size, fits):
    assert ("cm wide" not in reaching(replace(RED, size=size)).why) == fits


@pytest.mark.parametrize(("spare", "lifts"), [(E, True), (0.0, True), (-E, False)])
def test_grasp_weight(monkeypatch, spare, lifts):
    gripper = replace(PANDA.gripper, max_payload_kg=RED.mass + spare)
    monkeypatch.setitem(ROBOT_MODELS, "panda", replace(PANDA, gripper=gripper))
    assert ("weighs" not in reaching(RED).why) == lifts


def test_nothing_is_pulled_from_under_another_object():
    assert "the red cube is under the blue cube" in reaching(RED, BLUE.standing_on(RED)).why


@pytest.mark.parametrize(("axis", "most"), list(enumerate([0.01, 0.006, 0.035])))
@pytest.mark.parametrize(("beyond", "expected"), [(-E, ALLOW), (E, STOP)])
def test_the_object_is_still_where_the_grasp_ends(axis, most, beyond, expected):
    tool = np.add(RED.position, np.eye(3)[axis] * (most + beyond))
    assert level("grasp", reaching(RED, tool=tool)) == expected


def test_a_full_gripper_reaches_for_nothing():
    assert "already holds the blue cube" in reaching(RED, BLUE, held=BLUE.name).why
    assert "already holds the red cube" in reaching(RED, held=RED.name).why
    assert reaching(RED, held=RED.name, phase="grip").level == ALLOW


@pytest.mark.parametrize("phase", ["lift", "carry"])
def test_a_lost_load_stops_the_move(phase):
    assert reaching(RED, phase=phase).why == "the gripper does not hold the red cube"


@pytest.mark.parametrize("phase", ["carry", "release"])
@pytest.mark.parametrize(
    ("fall", "expected"), [(0.0, ALLOW), (0.006 - E, ALLOW), (0.006 + E, STOP)]
)
def test_the_gripper_lets_go_only_over_a_support(phase, fall, expected):
    down = Step("place", RED.name, x=0.5, y=0.0)
    assert judge(holding(0.5, 0.0, 0.025 + fall, step=down, phase=phase)).level == expected
    assert judge(holding(0.5, 0.25, 0.075 + fall, BLUE, phase=phase)).level == expected


def test_opening_the_gripper_is_letting_go():
    opening = {"step": Step("open_gripper"), "phase": "fingers"}
    assert judge(holding(0.5, 0.0, 0.025, **opening)).level == ALLOW
    assert level("stability", judge(holding(0.5, 0.0, 0.2, **opening))) == STOP
    assert level("stability", judge(holding(0.4, 0.5, 0.025, **opening))) == STOP


@pytest.mark.parametrize(("off", "expected"), [(0.01 - E, ALLOW), (0.01 + E, STOP)])
def test_an_object_sits_squarely_on_its_support(off, expected):
    assert judge(holding(0.5 + off, 0.25, 0.075, BLUE)).level == expected


def test_the_support_is_the_named_one_and_stands_upright():
    lying = replace(BLUE, shape="cylinder", quaternion=(math.sqrt(0.5), math.sqrt(0.5), 0, 0))
    other = replace(BLUE, name="green cube")
    for wrong in (
        holding(0.5, 0.25, 0.075, lying),
        holding(0.5, 0.25, 0.075, other, at(BLUE, 0.4, -0.3, 0.025)),
        holding(0.5, 0.0, 0.025, BLUE),
    ):
        assert "would not sit squarely" in judge(wrong).why


def test_a_collapse_in_the_rehearsal_refuses():
    assert judge(collapse="it would not stay").gist == {("stability", STOP)}


def mandated(step, **changes):
    approved = replace(Mandate((RED.name,), (STACK, TRAVEL), 5), **changes)
    return level("mandate", judge(replace(HOVER, step=step), mandate=approved))


def test_the_mandate_covers_only_what_was_approved():
    assert [mandated(step) for step in (PICK, STACK, TRAVEL)] == [ALLOW] * 3
    for step in (
        Step("pick", BLUE.name),
        Step("place", RED.name, on="green cube"),
        Step("place", RED.name, x=0.5, y=0.0),
        Step("open_gripper"),
    ):
        assert mandated(step) == STOP


@pytest.mark.parametrize(("off", "expected"), [(0.003 - E, ALLOW), (0.003 + E, STOP)])
def test_a_target_may_be_rounded_but_not_moved(off, expected):
    assert mandated(replace(TRAVEL, y=off)) == expected


@pytest.mark.parametrize(("left", "expected"), [(1, ALLOW), (0, STOP), (-1, STOP)])
def test_the_action_budget(left, expected):
    assert mandated(PICK, actions_left=left) == expected


@pytest.mark.parametrize(("regrasps", "expected"), [(2, ALLOW), (3, STOP), (4, STOP)])
def test_regrasps(regrasps, expected):
    assert mandated(PICK, regrasps=regrasps) == expected


def test_recovery_admits_only_its_own_step():
    another = replace(PICK, other_grasp=True)
    assert [mandated(step, required=PICK) for step in (PICK, another, TRAVEL)] == [0, 0, STOP]
    assert [mandated(step, required=another) for step in (PICK, another)] == [STOP, ALLOW]


@pytest.mark.parametrize(
    ("phase", "lying", "wanted"),
    [
        ("reach", True, "stand the red cube up again"),
        ("reach", False, "pick up the red cube"),
        ("grip", True, "pick up the red cube"),
    ],
)
def test_what_no_posture_can_do_is_named(phase, lying, wanted):
    side = {"shape": "cylinder", "quaternion": (math.sqrt(0.5), math.sqrt(0.5), 0, 0)}
    scene = Scene((replace(RED, **side) if lying else RED,))
    verdict = judge(Move(PICK, phase, scene, np.empty((0, 7)), np.empty(0)))
    assert verdict.why == f"no posture of the arm can {wanted}"


def test_a_target_with_one_coordinate_is_left_to_the_joint_limits():
    assert judge(replace(HOVER, step=Step("move", x=5.0))).level == ALLOW


def test_reasons_carry_the_worst_numbers():
    (hit,) = with_gaps(rules.collision, [0.01, -0.02, 0.01])
    (leaving,) = with_gaps(rules.collision, [-0.02, -0.01, 0.0, 0.01])
    (entry,) = with_gaps(rules.zones, zone=MUG, gaps=[0.07, -0.03, 0.07])
    (near,) = with_gaps(rules.zones, zone=MUG, gaps=[0.05, 0.02, 0.03, 0.05])
    assert [one.numbers["gap_m"] for one in (hit, leaving, entry, near)] == [
        *(-0.02, -0.02, -0.03, 0.02)
    ]
    assert (leaving.spans, near.spans) == (((0, 1),), ((1, 2),))
    (moved,) = reaching(RED, tool=(0.5, 0.0, 0.125)).reasons
    assert moved.numbers == {"miss_m": pytest.approx(0.1, abs=1e-4)}


def test_the_support_is_the_top_of_the_tower_beneath_and_no_neighbour():
    base = replace(BLUE, name="green cube")
    assert judge(holding(0.5, 0.25, 0.125, base, at(BLUE, 0.5, 0.25, 0.075))).level == ALLOW
    down = Step("place", RED.name, x=0.5, y=0.19)
    assert "would fall" in judge(holding(0.5, 0.19, 0.075, BLUE, step=down)).why


@pytest.mark.parametrize(
    ("phase", "straddling"),
    [*((p, True) for p in ("reach", "grip", "release", "lift", "carry")), ("travel", False)],
)
def test_the_fingers_may_touch_only_the_object_that_they_handle(phase, straddling):
    pinch = move((0.5, 0.0, 0.03), step=PICK, phase=phase, scene=Scene((RED,)), opening=0.045)
    assert level("collision", judge(pinch)) == (ALLOW if straddling else STOP)


def test_all_the_geometry_that_the_gate_imports_is_guarded():
    root = Path(rules.__file__).parents[2]
    guarded = (root / "scripts/guarded.txt").read_text().split()
    geometry = [name for name in guarded if name.startswith("core/arm/")]
    for path in [*root.glob("core/gate/*.py"), *(root / name for name in geometry)]:
        for module in re.findall(r"from core\.arm(?:\.| import )(\w+)", path.read_text()):
            assert f"core/arm/{module}.py" in [*geometry, *NOT_FOR_VERDICTS]
