"""Task planning: every step of a task, and every object that has to make way."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from core.arm.scene import Scene, SceneObject
from core.arm.state import ArmState
from core.arm.steps import Step
from core.errors import InputError
from core.gate.arm_situation import Move
from core.geometry import Floats
from core.site import Place
from core.tabletop.goal_list import GoalList
from core.tabletop.goals import At
from core.tabletop.grasp_generation import closing_shift, opening_for, sideways
from core.tabletop.ik_selection import IkSelector
from core.tabletop.motion_planning import LIFT_M, PHASES, RETREAT_M, solution_for, target_of
from core.tabletop.sequencing import Sequencer, destination

_STEPS_PER_GOAL = 8  # more than this means that two objects keep displacing each other


@dataclass(frozen=True, eq=False)
class TaskPlan:
    goal_list: GoalList  # with the goals that park things, and not yet begun
    moves: tuple[Move, ...]  # where each step ends, for the gate
    end: ArmState


def plan_task(
    ik: IkSelector, places: Sequence[Place], goal_list: GoalList, state: ArmState
) -> TaskPlan:
    """`goal_list` is not yet begun."""
    moves: list[Move] = []
    given, start = goal_list, state
    while len(moves) <= _STEPS_PER_GOAL * len(goal_list.goals):
        goal_list = goal_list.advanced(state)
        sequencer = Sequencer(ik, places, goal_list, state)
        step = sequencer.next_step()
        if step is None or sequencer.index is None:
            return TaskPlan(replace(goal_list, passed=0), tuple(moves), state)
        if step.object and goal_list.goal_for(step.object) is None:
            x, y = sequencer.parking_spot(step.object)
            goal_list = goal_list.with_parking(sequencer.index, At(object=step.object, x=x, y=y))
            continue
        name = step.object if step.action == "pick" else None
        if (
            name
            and all(goal.object != name for goal in given.parking)
            and sequencer.hemmed_in(name)
        ):
            # It has to get away from there before what hems it in is built.
            spot = sequencer.refuge(name, start.scene)
            if spot:
                sooner = given.with_parking(0, At(object=name, x=spot[0], y=spot[1]))
                return plan_task(ik, places, sooner, start)
        move, state = _predict(ik, step, state, destination(goal_list, step, state.scene))
        moves.append(move)
        if step.action == "wait":
            goal_list = goal_list.after_wait()
        if _hopeless(move, state):
            return TaskPlan(replace(goal_list, passed=0), tuple(moves), state)
    raise InputError("Those objects would be too close together for the gripper to place them.")


def _hopeless(move: Move, after: ArmState) -> bool:
    """The gate refuses such a move, and nothing sensible can be predicted after it."""
    step = move.step
    if step.action == "place" and step.object:
        scene, name = after.scene, step.object
        on_top = scene.on_table(name) and after.model.table_top.contains(*scene[name].spot)
        rests = on_top or scene.support_of(name)
        return not (rests and len(move.joints))
    return not len(move.joints)


def _predict(
    ik: IkSelector, step: Step, state: ArmState, bound_for: SceneObject | None
) -> tuple[Move, ArmState]:
    scene, phase = state.scene, PHASES[step.action][0]
    if phase == "fingers":
        wanted = {"open_gripper": ik.model.gripper.max_opening, "close_gripper": 0.0}
        opening = state.opening if scene.held else wanted.get(step.action, state.opening)
        move = Move(step, phase, scene, np.array([state.joints]), np.array([opening]))
        return move, replace(state, opening=opening)
    solution = solution_for(ik, step, state, bound_for=bound_for)
    if solution is None:
        return Move(step, phase, scene, ik.model.no_path, np.empty(0)), state
    opening = opening_for(ik.model, scene[step.object]) if step.object else state.opening
    state = _moved_to(solution.joints, replace(state, opening=opening))
    move = Move(step, phase, state.scene, solution.joints[None], np.array([opening]))
    if step.action == "pick":
        scene, rise = Scene(scene.items, step.object), LIFT_M
        if scene.load and (shift := closing_shift(ik.model, scene.load)):
            closed = ik.attain(sideways(state.tool_pose, shift))
            state = state if closed is None else _moved_to(closed, state)
    elif target := target_of(step, scene):
        yaw = state.scene[target.name].yaw
        scene, rise = (
            scene.with_item(target.standing_at(target.spot, target.bottom, yaw)),
            RETREAT_M,
        )
    else:
        return move, state
    joints = np.array(state.joints)
    above = ik.raised(joints, rise)
    return move, _moved_to(joints if above is None else above, replace(state, scene=scene))


def _moved_to(joints: Floats, state: ArmState) -> ArmState:
    scene = state.scene
    if scene.load:
        carried = state.model.tool_pose(joints) @ np.linalg.inv(state.tool_pose) @ scene.load.pose
        scene = Scene(scene.with_item(scene.load.at_pose(carried)).items, scene.held)
    return ArmState.at(state.model, joints, state.opening, scene)
