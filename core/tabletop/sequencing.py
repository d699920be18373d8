"""The step that brings the table nearer to its goals, chosen afresh from each scene."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from core.arm.collision_checking import AttachedObject
from core.arm.scene import Scene, SceneObject, Spot
from core.arm.state import ArmState
from core.arm.steps import Step
from core.errors import InputError
from core.names import the
from core.site import Place
from core.tabletop.goal_list import GoalList, holds
from core.tabletop.goals import At, Fixed, Gripper, HandAt, Held, On, Wait
from core.tabletop.grasp_generation import lean_of
from core.tabletop.ik_selection import IkSelector
from core.tabletop.motion_planning import target_of
from core.tabletop.regions import GAPS, free_spots, room_at

_PARKING_GAP = 0.07  # well out of the way, where there is that much room
_TOUCHING_GAP = 0.004
_ELBOW_ROOM = 0.03  # from an object that has yet to be picked up
_LEEWAY = 0.016
_SPOTS_TRIED = 40
_SLANTED = math.radians(10)


def step_for(goal: Fixed) -> Step:
    """The step that completes a goal."""
    match goal:
        case At():
            return Step("place", goal.object, x=goal.x, y=goal.y)
        case On():
            return Step("place", goal.object, on=goal.support)
        case Held():
            return Step("pick", goal.object)
        case HandAt():
            return Step("move", x=goal.x, y=goal.y, z=goal.z)
        case Gripper():
            return Step("open_gripper" if goal.state == "open" else "close_gripper")
        case Wait():
            return Step("wait", seconds=goal.seconds)


def destination(goal_list: GoalList, step: Step, scene: Scene) -> SceneObject | None:
    """The step's object, where its next goal would have it."""
    goal = goal_list.goal_for(step.object or "")
    return target_of(step_for(goal), scene) if goal else None


class Sequencer:
    """Where nothing would help, it names the plain step, and the gate says what prevents it."""

    def __init__(
        self, ik: IkSelector, places: Sequence[Place], goal_list: GoalList, state: ArmState
    ) -> None:
        self._ik, self._places, self._agenda = ik, places, goal_list
        self._state, self._scene = state, state.scene
        self.index = goal_list.current(state)
        earlier = [goal for i, goal in goal_list.active.items() if i < (self.index or 0)]
        finished = [goal.object for goal in earlier if isinstance(goal, At | On)]
        self._staying = {item.name for name in finished for item in self._scene.stack_of(name)}
        self._staying |= goal_list.given_up
        held = state.scene.load
        self._load = load = AttachedObject.of(held, state.tool_pose) if held else None
        self._slanted = load if load and lean_of(load) > _SLANTED else None

    def next_step(self) -> Step | None:
        held = self._scene.held
        if self.index is None:
            return self.parking(held) if held and held in self._agenda.given_up else None
        goal = self._agenda.goals[self.index]
        if not isinstance(goal, At | On | Held):
            opening = goal == Gripper(state="open")
            return self._put_away(held, goal) if held and opening else step_for(goal)
        if held is None:
            first = [*self._in_the_way(goal, self._scene), goal.object][0]
            return Step("pick", self._first_to_lift(first, ()))
        if held == goal.object and not self._in_the_way(goal, self._scene) and self._can_do(goal):
            return step_for(goal)
        return self._put_away(held, goal)

    def parking(self, name: str) -> Step:
        x, y = self.parking_spot(name)
        return Step("place", name, x=x, y=y)

    def hemmed_in(self, name: str) -> bool:
        """Whether what is finished, such as a tower, leaves the hand too little room to grip it."""
        finished = self._with_leeway(
            self._scene.without(set(self._scene.names) - self._staying), name
        )
        solution = self._ik.to_grasp(finished, self._scene[name]) if finished.items else None
        return bool(
            name not in self._staying and solution and solution.blockers and not solution.barred
        )

    def refuge(self, name: str, earlier: Scene) -> Spot | None:
        """Where it could have been put in the earlier scene, to be free to grip in this one."""
        item, now = self._scene[name], self._with_leeway(self._scene.without([name]), name)
        others = [*now.items, *earlier.items, *self._targets()]
        spots = free_spots(
            self._ik.model, item, item.spot, others, self._ik.zones, gaps=(_PARKING_GAP, GAPS[0])
        )
        for spot in itertools.islice(spots, _SPOTS_TRIED):
            there = item.standing_at(spot)
            solution = self._ik.to_grasp(now, there)
            if solution and solution.clear and self._ik.fits(earlier.without([name]), there):
                return spot
        return None

    def _with_leeway(self, scene: Scene, name: str) -> Scene:
        """With all that rises above this object a little larger, as nothing is placed exactly."""
        top = self._scene[name].top
        return Scene(
            tuple(
                replace(i, size=i.size + _LEEWAY) if i.position[2] > top else i
                for i in scene.standing
            )
        )

    def _targets(self) -> list[SceneObject]:
        return [
            replace(self._scene[goal.object].standing_at((goal.x, goal.y)), name="")
            for goal in self._agenda.active.values()
            if isinstance(goal, At)
        ]

    def parking_spot(self, name: str) -> Spot:
        """The nearest free spot that no goal and no named place needs."""
        scene, item = self._scene.without([name]), self._scene[name]
        targets = self._targets()
        load = self._slanted if name == self._scene.held else None
        places = [replace(item.standing_at((p.x, p.y)), name="") for p in self._places]
        for reserved, gaps in ((targets + places, (_PARKING_GAP, GAPS[0])), (targets, GAPS)):
            others = [*scene.items, *reserved]
            spots = free_spots(self._ik.model, item, item.spot, others, self._ik.zones, gaps=gaps)
            for spot in itertools.islice(spots, _SPOTS_TRIED):
                if self._ik.fits(scene, item.standing_at(spot), load):
                    return spot
        raise InputError(f"There is no free spot on the table to set {the(name)} down.")

    def _put_away(self, name: str, current: Fixed) -> Step:
        """Straight to its own goal, if that is ready for it and out of the current goal's way."""
        own = self._agenda.goal_for(name)
        if isinstance(own, At | On) and own != current and self._ready(own) and self._can_do(own):
            target = target_of(step_for(own), self._scene)
            if target and not self._hinders(self._scene.with_item(target), name, current):
                return step_for(own)
        return self.parking(name)

    def _can_do(self, goal: Fixed) -> bool:
        """Whether the grip suits the target. If not, the object is parked and gripped afresh."""
        target = target_of(step_for(goal), self._scene)
        if target and self._ik.lean_for(target):
            solution = self._ik.to_release(self._scene, target, self._load)
            return solution is not None and not solution.barred
        if self._slanted is None or target is None:
            return True
        return self._ik.fits(self._scene, target, self._slanted)

    def _ready(self, goal: At | On) -> bool:
        below = self._scene.stack_of(goal.support) if isinstance(goal, On) else []
        return not any(self._pending(item.name) for item in below) and not self._in_the_way(
            goal, self._scene
        )

    def _hinders(self, scene: Scene, name: str, goal: Fixed) -> bool:
        if not isinstance(goal, At | On | Held):
            return False
        needed = [*self._in_the_way(goal, scene), goal.object]
        stacks = {item.name for other in needed for item in scene.stack_of(other)}
        return name in stacks or name in self._blockers(needed[0], scene)

    def _pending(self, name: str) -> bool:
        return any(
            isinstance(goal, At | On | Held)
            and goal.object == name
            and not holds(goal, self._state)
            for goal in self._agenda.active.values()
        )

    def _in_the_way(self, goal: At | On | Held, scene: Scene) -> list[str]:
        """What must leave, or be stood up, before the goal's object can be set down."""
        target = None if isinstance(goal, Held) else target_of(step_for(goal), scene)
        if target is None:
            return []
        rest, base = scene.without([goal.object]), []
        if isinstance(goal, On):
            if not scene[goal.support].upright:
                return [goal.support]
            above = rest.above(goal.support)
            if above:
                return [item.name for item in above]
            base = [item.name for item in rest.stack_of(goal.support)]
        elif occupants := [item.name for item in rest.standing if self._occupies(item, target)]:
            return occupants
        solution = self._ik.to_release(rest, target)
        blockers = solution.blockers if solution and not solution.barred else ()
        return [item.name for item in blockers if item.name not in {*self._staying, *base}]

    def _occupies(self, item: SceneObject, target: SceneObject) -> bool:
        gap = room_at(np.array([target.spot]), target.size, [item])[0]
        least = _ELBOW_ROOM if self._pending(item.name) else _TOUCHING_GAP
        return bool(gap < least) and item.name not in self._staying

    def _blockers(self, name: str, scene: Scene) -> list[str]:
        solution = self._ik.to_grasp(scene, scene[name])
        blockers = solution.blockers if solution and not solution.barred else ()
        keep = self._staying | {item.name for item in scene.stack_of(name)}
        return [item.name for item in blockers if item.name not in keep]

    def _first_to_lift(self, name: str, waiting: tuple[str, ...]) -> str:
        """The object itself, or else what covers it or leaves the fingers no room."""
        if above := self._scene.above(name):
            name = above[-1].name
        blockers = [other for other in self._blockers(name, self._scene) if other not in waiting]
        return self._first_to_lift(blockers[0], (*waiting, name)) if blockers else name
