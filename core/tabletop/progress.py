"""How an approved task stands: what has gone wrong, what may be done, and what comes next."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace

from core.arm.scene import Scene
from core.arm.state import ArmState
from core.arm.steps import Failure, Step
from core.errors import InputError
from core.gate.arm_situation import Mandate
from core.names import the
from core.tabletop.goal_list import GoalList, holds, object_of, placed
from core.tabletop.goals import At, On
from core.tabletop.ik_selection import IkSelector
from core.tabletop.recovery import MAX_REPLANS, REPLAN_AFTER, Advice, Recovery
from core.tabletop.sequencing import Sequencer, step_for
from core.tabletop.task_planning import plan_task
from core.tabletop.wording import Landmarks, clause, request_text

REPLAN = Step("replan")
_FALL_M = 0.01


class Progress:
    """Not thread-safe, but `goal_list` may be read from any thread."""

    def __init__(
        self,
        ik: IkSelector,
        marks: Landmarks,
        goal_list: GoalList,
        scene: Scene,
        recovery: Recovery,
    ) -> None:
        self.goal_list = goal_list
        self.recovery = recovery
        self.setbacks: list[str] = []  # clauses that say why something was given up
        self.objects = goal_list.objects
        self._ik, self._marks, self._places = ik, marks, marks.places
        self._seen = scene
        self._regrasps: Counter[str | None] = Counter()
        self._exhausted = False

    def review(
        self, state: ArmState, step: Step | None = None, failure: Failure | None = None
    ) -> Failure | None:
        """Take in the scene, after a step if there was one. Whatever went wrong counts once."""
        before, self._seen = self._seen, state.scene
        lost = self._lost(state.scene)
        if not lost or (failure and failure.object not in self.goal_list.given_up):
            failure = failure or self._upset(before, state.scene, step)
        else:
            failure = lost
        if failure:
            self._failed(failure)
        elif step:
            self.recovery.succeeded(step)
            if step.action == "wait":
                self.goal_list = self.goal_list.after_wait()
        self.goal_list = self.goal_list.advanced(state)
        return lost or failure

    def advice(self, state: ArmState) -> Advice:
        sequencer = Sequencer(self._ik, self._places, self.goal_list, state)
        try:
            step = self._parking(state) if self._exhausted else sequencer.next_step()
            if step is None:
                return Advice(None, "There is nothing more to do.")
            if self._exhausted or sequencer.index is None:
                return Advice(step, "It has to be set down before I stop.", required=True)
            if self.recovery.must_replan:
                return Advice(REPLAN, f"{REPLAN_AFTER} attempts have failed.", required=True)
            if step.object and step.object not in self.objects:
                return self._beyond_approval(step.object, sequencer.index, state)
            if step.action == "place" and step.object and self.recovery.must_rebuild(step.object):
                why = "It was badly placed twice: set it down, and take a fresh hold."
                return Advice(sequencer.parking(step.object), why, required=True)
        except InputError as error:
            return Advice(None, str(error))
        if step.action == "pick" and step.object and self.recovery.must_change_grasp(step.object):
            if self.recovery.may_replan and sequencer.hemmed_in(step.object):
                return Advice(REPLAN, "What I have built is in the way.", required=True)
            why = "That grasp has failed twice."
            return Advice(replace(step, other_grasp=True), why, required=True)
        goal = self.goal_list.goals[sequencer.index]
        aim = request_text(goal, self._marks, goal in self.goal_list.parking)
        if self.recovery.retrying:
            return Advice(step, f"Another try, to {aim}.", required=True)
        making_way = step.object != object_of(goal) or (
            step.action == "place" and step != step_for(goal)
        )
        return Advice(step, f"{'Making way, to' if making_way else 'To'} {aim}.")

    def mandate(self, step: Step, advice: Advice, state: ArmState, actions_left: int) -> Mandate:
        """Besides going to its goal, an object may be set down at a free spot that code picks."""
        steps = [step_for(goal) for goal in self.goal_list.active.values()]
        if advice.step and advice.step.action == "place":
            steps.append(advice.step)
        if step.action == "place" and not any(map(step.fulfils, steps)):
            with suppress(InputError):
                steps += filter(None, [self._parking(state)])
        regrasps = self._regrasps[step.object] if self._is_regrasp(step, advice, state) else 0
        required = advice.step if advice.required else None
        return Mandate(self.objects, tuple(steps), actions_left, required, regrasps)

    def began(self, step: Step, advice: Advice, state: ArmState) -> None:
        self._regrasps[step.object] += self._is_regrasp(step, advice, state)

    def replan(self, state: ArmState) -> bool:
        """Think the rest through afresh. Whether the approval that was given still covers it."""
        self.recovery.replanned()
        try:
            goal_list = plan_task(
                self._ik, self._places, self.goal_list.remaining(), state
            ).goal_list
        except InputError as error:
            self._stop_trying(clause(str(error)))
            return True
        if covered := set(goal_list.objects) <= set(self.objects):
            self.goal_list = goal_list.advanced(state)
        return covered

    def _beyond_approval(self, name: str, index: int, state: ArmState) -> Advice:
        if self.recovery.may_replan:
            why = f"I would have to move {the(name)}, which was not approved."
            return Advice(REPLAN, why, required=True)
        self._give_up(object_of(self.goal_list.goals[index]), f"{the(name)} is in the way")
        return self.advice(state)

    def _parking(self, state: ArmState) -> Step | None:
        held = state.scene.held
        if held is None or held not in self.objects or self.recovery.out_of_reach(held):
            return None
        return Sequencer(self._ik, self._places, self.goal_list, state).parking(held)

    def _is_regrasp(self, step: Step, advice: Advice, state: ArmState) -> bool:
        goal = self.goal_list.goal_for(step.object or "")
        needed = advice.step is not None and step.fulfils(advice.step)
        return step.action == "pick" and not needed and goal is not None and holds(goal, state)

    def _lost(self, scene: Scene) -> Failure | None:
        lost = None
        for name in self.goal_list.missing_from(scene):
            text = f"{the(name)} {'fell off' if name in scene else 'was taken from'} the table"
            self._give_up(name, text)
            lost = lost or Failure("off_table", name, text)
        return lost

    def _upset(self, before: Scene, scene: Scene, step: Step | None) -> Failure | None:
        """What has changed that the step was not meant to change."""
        handled = step.object if step else None
        if before.held not in (None, scene.held, handled, *self.goal_list.given_up):
            return Failure("slipped", before.held, f"{the(before.held or '')} slipped")
        for goal in self.goal_list.active.values():
            if not isinstance(goal, At | On) or (name := goal.object) == handled:
                continue
            if placed(goal, before) and not placed(goal, scene):
                if scene[name].bottom < before[name].bottom - _FALL_M or not scene[name].upright:
                    return Failure("toppled", name, f"{the(name)} fell")
                return Failure("disturbed", name, f"{the(name)} was moved")
        return None

    def _failed(self, failure: Failure) -> None:
        self.recovery.failed(failure)
        if self.recovery.out_of_reach(failure.object):
            self._give_up(failure.object, failure.text)
        if self.recovery.must_replan and not self.recovery.may_replan:
            self._stop_trying(f"I gave up after {MAX_REPLANS} new plans; last, {failure.text}")

    def _give_up(self, name: str | None, why: str) -> None:
        if name is None or name in self.goal_list.given_up:
            self._stop_trying(why)
        else:
            self.goal_list = self.goal_list.giving_up(name)
            self.recovery.retrying = False
            self.setbacks.append(why)

    def _stop_trying(self, why: str) -> None:
        if not self._exhausted:
            self.setbacks.append(why)
        self._exhausted = True
