"""Trying each tower in a scratch world before it is offered, and keeping the part that stands."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.arm.scene import Scene, SceneObject
from core.names import the
from core.tabletop.goal_list import GoalList, object_of
from core.tabletop.goals import At, Fixed, On
from core.tabletop.ik_selection import IkSelector


@dataclass(frozen=True)
class Rehearsed:
    goals: tuple[Fixed, ...]
    left_out: tuple[str, ...]  # clauses that say what, and why


class Rehearsal:
    def __init__(
        self, scene: Scene, ik: IkSelector, stands: Callable[[Sequence[SceneObject]], bool]
    ) -> None:
        self._scene, self._ik, self._stands = scene, ik, stands
        self._top = ik.model.table_top

    def of(self, goals: Sequence[Fixed]) -> Rehearsed:
        lasting = list(itertools.compress(goals, GoalList(tuple(goals)).lasting))
        rider = {goal.support: goal.object for goal in lasting if isinstance(goal, On)}
        spots = {goal.object: goal for goal in lasting if isinstance(goal, At)}
        changes: dict[str | None, Fixed | None] = {}
        left_out: list[str] = []
        for base in [name for name in rider | spots if name not in rider.values()]:
            names = [base]
            while names[-1] in rider:
                names.append(rider[names[-1]])
            site = spots.get(base)
            if site and self._tips_off(site):
                left_out.append(f"{the(base)} would fall off the edge of the table")
                changes |= dict.fromkeys(names)
            elif (kept := self._largest_part(names, site, left_out)) != names:
                changes |= dict.fromkeys(names)
                changes |= {up: On(object=up, support=low) for low, up in itertools.pairwise(kept)}
                changes[kept[0]] = site and site.model_copy(update={"object": kept[0]})
        changed = (
            changes.get(object_of(goal), goal) if any(goal is one for one in lasting) else goal
            for goal in goals
        )
        return Rehearsed(tuple(goal for goal in changed if goal), tuple(left_out))

    def _tips_off(self, site: At) -> bool:
        """A spot that is not over the table at all is for the gate to refuse."""
        item = self._scene[site.object].standing_at((site.x, site.y))
        half = item.size / 2
        overhangs = not all(self._top.contains(site.x + way, site.y + way) for way in (-half, half))
        return overhangs and self._top.contains(site.x, site.y) and not self._stands([item])

    def _largest_part(self, names: list[str], site: At | None, left_out: list[str]) -> list[str]:
        if len(names) == 1 or not self._fault(names, site):
            return names
        kept = names[:1]
        for index, name in enumerate(names[1:], start=1):
            fault = self._fault([*kept, name], site)
            if not fault:
                kept.append(name)
                continue
            # Either this object goes or the one under it: whichever lets the tower go on.
            instead = [*kept[:-1], *names[index : index + 2]]
            if len(instead) > len(kept) and not self._fault(instead, site):
                left_out.append(f"{the(kept[-1])} is left out, as {fault}")
                kept[-1] = name
            else:
                left_out.append(fault)
        return kept

    def _fault(self, names: Sequence[str], site: At | None) -> str | None:
        """What is wrong with the top of this tower."""
        base = self._scene[names[0]]
        below = [] if site else [i for i in self._scene.stack_of(base.name) if i.top < base.top]
        bottom, *rest = [
            *(i for i in below if i.name not in names),
            *(self._scene[n] for n in names),
        ]
        tower = [bottom.standing_at((site.x, site.y) if site else bottom.spot)]
        for item in rest:
            tower.append(item.standing_on(tower[-1]))
        lowest, highest = (self._ik.to_release(Scene(), tower[i]) for i in (0, -1))
        if lowest is None or not self._top.contains(*tower[0].spot):
            return None  # not a spot for any tower, which is for the gate to say
        if highest is None:
            return f"I cannot reach high enough to put {the(names[-1])} on top"
        if not self._stands(tower):
            return f"{the(names[-1])} would not stay on {the(names[-2])}"
        return None
