"""The arm's rules. Each yields a reason for everything that it objects to."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeAlias

import numpy as np

from core.arm.collision_checking import CollisionChecker
from core.arm.robot_model import EndEffector, RobotModel, TableTop
from core.arm.scene import Scene, SceneObject
from core.gate.arm_situation import ArmSituation, Move
from core.gate.arm_sweep import ArmGeometry
from core.gate.verdict import Level, Reason
from core.geometry import Floats
from core.names import listed, the

MAX_AGE_S = 0.5
ZONE_STOP_M = 0.005
ZONE_NEAR_M = 0.05
OBSTACLE_STOP_M = 0.02
OBSTACLE_NEAR_M = 0.06
MAX_UNCERTAINTY_M = 0.008  # of what is gripped or built on
LIMIT_SPEED = 0.25
MAX_FALL_M = 0.006  # when the gripper lets go
MAX_OFF_CENTRE_M = 0.01  # on another object
MAX_REGRASPS = 3
RETREAT_SLACK_M = 0.002
SINKING_M = 0.01
STOPS_RAD, UNFOLDING_SLACK_RAD = 0.2, 0.02
_FOOT = "its own foot"

Rule: TypeAlias = Callable[[ArmSituation, ArmGeometry], Iterator[Reason]]


def health(situation: ArmSituation, _: ArmGeometry) -> Iterator[Reason]:
    for fault in situation.faults:
        yield _stop("health", fault)


def state_age(situation: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    if not 0 <= situation.age_s <= MAX_AGE_S:
        text = f"the arm's state is {situation.age_s:.1f} s old"
        yield _stop("state_age", text, age_s=situation.age_s, limit_s=MAX_AGE_S)
    outlines = (np.append(zone.polygon, zone.height or 0.0) for zone in situation.obstacles)
    if not (all(map(_finite, situation.moves)) and all(np.isfinite(o).all() for o in outlines)):
        yield _stop("state_age", "the arm's state holds something that is not a number")
    count = len(geometry.model.joints)
    if any(len(posture) != count for move in situation.moves for posture in move.joints[:1]):
        yield _stop("state_age", f"the state is not that of an arm with {count} joints")


def reach(situation: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    for move in situation.moves:
        if outside := _outside_workspace(move, geometry.model):
            yield outside
        elif not len(move.joints):
            name = move.step.object or ""
            lying = move.phase == "reach" and name in move.scene and move.scene[name].fallen
            wanted = f"stand {the(name)} up again" if lying else move.step.text
            yield _stop("reach", f"no posture of the arm can {wanted}")
        elif not (geometry.model.within_limits(move.joints) or _unfolds(move, geometry.model)):
            yield _stop("reach", "a joint would pass its limit")


def collision(_: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    for sweep in geometry.sweeps:
        names = [*(the(item.name) for item in sweep.checker.items), "the table", _FOOT]
        solids = sweep.gaps.solids
        for column in np.flatnonzero(solids.min(axis=0) < 0):
            gaps, name = solids[:, column], names[column]
            # A folded arm lies on its foot, and may be measured clear a moment before its plan is.
            if _gets_out(gaps, 0.0) or (name == _FOOT and _gets_out(gaps, RETREAT_SLACK_M)):
                yield _limit("collision", f"the arm is moving clear of {name}", gaps, 0.0)
            else:
                text = f"the arm would hit {name} to {sweep.move.step.text}"
                yield _stop("collision", text, gap_m=gaps.min())


def zones(_: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    for sweep in geometry.sweeps:
        for zone, gaps in zip(sweep.checker.zones, sweep.gaps.zones.T, strict=True):
            name = f"{the(zone.name)} zone" + (f" ({zone.reason})" if zone.reason else "")
            inside = zone.forbidden and gaps.min() < ZONE_STOP_M
            if inside and (
                sinks(geometry.model, sweep.move.joints, gaps) or not _gets_out(gaps, ZONE_STOP_M)
            ):
                text = f"the arm would enter {name} to {sweep.move.step.text}"
                yield _stop("zones", text, gap_m=gaps.min(), limit_m=ZONE_STOP_M)
            elif gaps.min() < ZONE_NEAR_M:
                text = f"the arm {'is leaving' if inside else 'comes near'} {name}"
                yield _limit("zones", text, gaps, ZONE_NEAR_M, zone.max_speed or LIMIT_SPEED)


def obstacle(situation: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    """It may hang anywhere in its outline, so there is no safe way out from inside that."""
    name = "something that I do not recognise"
    for sweep in geometry.sweeps if situation.obstacles else ():
        checker = CollisionChecker(geometry.model, Scene(), situation.obstacles, sweep.checker.load)
        for gaps in checker.measure(sweep.move.joints, sweep.move.openings).zones.T:
            least = gaps.min()
            if least <= 0 or (least < OBSTACLE_STOP_M and not _gets_out(gaps, OBSTACLE_STOP_M)):
                yield _stop(
                    "obstacle", f"{name} is in the way", gap_m=least, limit_m=OBSTACLE_STOP_M
                )
            elif least < OBSTACLE_NEAR_M:
                yield _limit("obstacle", f"the arm comes near {name}", gaps, OBSTACLE_NEAR_M)


def grasp(situation: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    gripper = geometry.model.gripper
    for move in situation.moves:
        name, scene = move.step.object or "", move.scene
        if move.phase in ("lift", "carry") and scene.held != name:
            yield _stop("grasp", f"the gripper does not hold {the(name)}")
        if move.phase in ("reach", "grip") and name in scene:
            yield from _ungraspable(scene[name], scene, gripper)
        if scene.held and (move.phase == "reach" or scene.held != (name or scene.held)):
            yield _stop("grasp", f"the gripper already holds {the(scene.held)}")
    for sweep in geometry.sweeps:
        name, scene = sweep.move.step.object or "", sweep.move.scene
        if sweep.move.phase in ("reach", "grip") and name in scene:
            in_tool = (scene[name].position - sweep.last_tool[:3, 3]) @ sweep.last_tool[:3, :3]
            middle = gripper.middle(max(sweep.move.openings[-1], scene[name].size))
            miss = np.abs(in_tool - (0, middle, 0))
            oversize = max(scene[name].size - gripper.max_width, 0)
            if np.any(miss > np.add(gripper.max_miss, [0, 0, oversize])):
                yield _stop("grasp", f"{the(name)} has moved", miss_m=miss.max())


def stability(situation: ArmSituation, geometry: ArmGeometry) -> Iterator[Reason]:
    top = geometry.model.table_top
    if situation.collapse:
        yield _stop("stability", situation.collapse)
    for sweep in geometry.sweeps:
        move, item = sweep.move, sweep.move.scene.load
        if item and sweep.checker.load and move.phase == "carry":
            x, y, z = (sweep.last_tool @ sweep.checker.load.in_tool)[:3, 3]
            yield from _unsupported(replace(item, position=(x, y, z)), move, top)
        elif item and (move.phase == "release" or move.step.action == "open_gripper"):
            yield from _unsupported(item, move, top)


def mandate(situation: ArmSituation, _: ArmGeometry) -> Iterator[Reason]:
    approved = situation.mandate
    if approved is None:
        return
    yield from approved.limits
    for step in (move.step for move in situation.moves):
        if approved.actions_left <= 0:
            yield _stop("mandate", "the approved number of actions is spent")
        if approved.required and not step.fulfils(approved.required):
            yield _stop("mandate", f"recovery requires that I first {approved.required.text}")
        if step.action == "pick":
            covered = step.object in approved.objects
        else:
            covered = any(map(step.fulfils, approved.steps))
        if not covered:
            yield _stop("mandate", f"the approved task does not let me {step.text}")
        if approved.regrasps >= MAX_REGRASPS:
            text = f"{the(step.object or '')} is well placed, and was picked up again too often"
            yield _stop("mandate", text, regrasps=approved.regrasps, limit=MAX_REGRASPS)


RULES: tuple[Rule, ...] = (
    health,
    state_age,
    reach,
    collision,
    zones,
    obstacle,
    grasp,
    stability,
    mandate,
)


def _finite(move: Move) -> bool:
    poses = [(*i.position, *i.quaternion, i.size, i.uncertainty) for i in move.scene.items]
    target = [value or 0.0 for value in (move.step.x, move.step.y, move.step.z)]
    return all(
        np.isfinite(numbers).all() for numbers in (move.joints, move.openings, poses, target)
    )


def _outside_workspace(move: Move, model: RobotModel) -> Reason | None:
    step, scene = move.step, move.scene
    subject = step.object if move.phase in ("reach", "grip") else step.on
    if subject is not None:
        if subject not in scene or scene[subject].off_table:
            return _stop("reach", f"{the(subject)} is no longer on the table")
        return None  # wherever it has got to, the joint limits decide
    if step.x is None or step.y is None:
        return None
    spot, distance = f"({step.x:.2f}, {step.y:.2f})", math.hypot(step.x, step.y)
    if step.action == "place" and not model.table_top.contains(step.x, step.y):
        return _stop("reach", f"{spot} is off the table", x=step.x, y=step.y)
    space = model.workspace
    least, most, highest = space.min_reach, space.max_reach, space.max_height
    if not least <= distance <= most or step.x < 0:
        text = (
            f"{spot} is out of reach: I work in front of my foot, {least:g} to {most:g} m from it"
        )
        return _stop("reach", text, distance_m=distance, least_m=least, most_m=most)
    if step.z is not None and not 0 <= step.z <= highest:
        text = f"the hand stays between the table and {highest:g} m above it"
        return _stop("reach", text, z=step.z, most_m=highest)
    return None


def _unfolds(move: Move, model: RobotModel) -> bool:
    """With its torque off an arm sinks onto its stops, which lie a little beyond its limits."""
    beyond = np.maximum(np.maximum(model.lower - move.joints, move.joints - model.upper), 0)
    leeway = np.minimum(beyond[0] + UNFOLDING_SLACK_RAD, STOPS_RAD) * (beyond[0] > 0)
    return bool(np.all(beyond <= leeway)) and not beyond[-1].any()


def _ungraspable(item: SceneObject, scene: Scene, gripper: EndEffector) -> Iterator[Reason]:
    name, widest, heaviest = the(item.name), gripper.max_width, gripper.max_payload_kg
    if item.size > widest:
        text = f"{name} is {100 * item.size:g} cm wide, and I can grip {100 * widest:g} cm"
        yield _stop("grasp", text, width_m=item.size, limit_m=widest)
    if item.mass > heaviest:
        text = f"{name} weighs {item.mass:.1f} kg, and I can lift {heaviest:g} kg"
        yield _stop("grasp", text, mass_kg=item.mass, limit_kg=heaviest)
    yield from _unsure("grasp", item)
    if above := scene.above(item.name):
        yield _stop("grasp", f"{name} is under {listed([the(other.name) for other in above])}")


def _unsupported(item: SceneObject, move: Move, top: TableTop) -> Iterator[Reason]:
    name, wanted = the(item.name), move.step.on
    under = [o for o in move.scene.standing if math.dist(o.spot, item.spot) <= o.size / 2]
    under = [other for other in under if other.position[2] < item.position[2]]
    support = max(under, key=lambda other: other.top, default=None)
    fall = item.bottom - (support.top if support else 0.0)
    if fall > MAX_FALL_M or not (support or top.contains(*item.spot)):
        text = f"{name} would fall: I let go only over a support"
        yield _stop("stability", text, fall_m=fall, limit_m=MAX_FALL_M)
    elif wanted and not (
        support
        and support.name == wanted
        and support.upright
        and math.dist(support.spot, item.spot) <= MAX_OFF_CENTRE_M
    ):
        yield _stop("stability", f"{name} would not sit squarely on {the(wanted)}")
    elif support:
        yield from _unsure("stability", support)


def _unsure(rule: str, item: SceneObject) -> Iterator[Reason]:
    if item.uncertainty > MAX_UNCERTAINTY_M:
        text = f"I cannot see {the(item.name)} well enough"
        yield _stop(rule, text, uncertainty_m=item.uncertainty, limit_m=MAX_UNCERTAINTY_M)


def sinks(model: RobotModel, joints: Floats, zone_gaps: Floats) -> bool:
    """Down a narrow zone the nearest wall gets no further away, yet that is no way out."""
    heights = model.tool_points(joints)[:, 2]
    return bool(np.any(heights[zone_gaps < 0] < heights[0] - SINKING_M))


def _gets_out(gaps: Floats, least: float) -> bool:
    """Whether it begins too close, never gets closer, and stays clear once it is clear."""
    lacking = np.minimum(gaps - least, 0)
    gaining = np.all(lacking >= np.maximum.accumulate(lacking) - RETREAT_SLACK_M)
    return bool(lacking[0] < 0 and lacking[-1] == 0 and gaining)


def _stop(rule: str, text: str, **numbers: float) -> Reason:
    return Reason(rule, Level.STOP, text, {key: float(value) for key, value in numbers.items()})


def _limit(rule: str, text: str, gaps: Floats, near: float, speed: float = LIMIT_SPEED) -> Reason:
    rows = np.flatnonzero(gaps < near)
    numbers = {"gap_m": float(gaps.min()), "limit_m": near}
    spans = ((int(rows[0]), int(rows[-1])),)
    return Reason(rule, Level.LIMIT, text, numbers, min(speed, LIMIT_SPEED), spans)
