"""Rows, columns, grids and circles, fitted to the objects and to the room that there is."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from core.arm.scene import Scene, SceneObject
from core.errors import InputError
from core.geometry import Floats
from core.tabletop.goals import Arrange
from core.tabletop.regions import anchor, in_region, room_at, spots_around, usable
from core.tabletop.resolved_goals import ResolvedGoals

_GAPS = (0.04, 0.03, 0.02, 0.01)
_LEAST_GAP = 0.004
_BYSTANDER_GAP = 0.03
_CENTRES_TRIED = 12


def arrange(resolved: ResolvedGoals, goal: Arrange) -> None:
    items = resolved.items(goal.objects)
    size = max(item.size for item in items)
    if goal.spacing and goal.spacing < size + _LEAST_GAP:
        raise InputError(f"They are {100 * size:g} cm wide, so they cannot stand that close.")
    spacings = [goal.spacing] if goal.spacing else [size + gap for gap in _GAPS]
    others = resolved.scene.without(item.name for item in items)
    asked_for = others.without(set(others.names) - set(resolved.placed))
    # Only if there is no room between the other objects do they have to make way.
    for staying, spacing in itertools.product((others, asked_for), spacings):
        for offsets in _shapes(goal, len(items)):
            spots = _fitted(resolved, goal, items, offsets * spacing, staying)
            if spots is not None:
                for item, (x, y) in zip(items, spots.tolist(), strict=True):
                    resolved.placed.pop(item.name, None)
                    resolved.put_at(item, (x, y))
                return
    where = f"at the {goal.side.replace('_', ' ')}" if goal.side else "on the table"
    raise InputError(f"There is no room {where} for a {goal.pattern} of {len(items)} objects.")


def _shapes(goal: Arrange, count: int) -> Iterator[Floats]:
    """Offsets from the centre, for a spacing of one, in order of preference."""
    if goal.pattern == "circle":
        turns = np.arange(count) * math.tau / count
        radius = 0.5 / math.sin(math.pi / max(count, 2)) * math.sqrt(2)
        yield radius * np.column_stack([-np.cos(turns), -np.sin(turns)])
        return
    side = math.ceil(math.sqrt(count))
    along_side = goal.side in ("left", "right")
    widths = {
        "row": [count],
        "column": [1],
        "line": [1, count] if along_side else [count, 1],
        "grid": [goal.columns] if goal.columns else [side, side + 1],
    }
    for width in widths[goal.pattern]:
        cells = np.column_stack(np.divmod(np.arange(count), width))
        yield cells - cells.max(axis=0) / 2


def _fitted(
    resolved: ResolvedGoals,
    goal: Arrange,
    items: Sequence[SceneObject],
    offsets: Floats,
    staying: Scene,
) -> Floats | None:
    size = max(item.size for item in items)
    centres = spots_around(resolved.top, anchor(resolved.top, goal.side or "middle"))
    if goal.side:
        centres = centres[in_region(resolved.top, goal.side, centres)]
    for offset in offsets:
        centres = centres[usable(resolved.ik.model, centres + offset, size, resolved.ik.zones)]
        centres = centres[room_at(centres + offset, size, staying.standing) >= _BYSTANDER_GAP]
    for _ in range(_CENTRES_TRIED):
        if not len(centres):
            break
        spots: Floats = centres[0] + offsets
        if _all_fit(resolved, items, spots, staying):
            return spots
        centres = centres[np.hypot(*(centres - centres[0]).T) > 0.025]
    return None


def _all_fit(
    resolved: ResolvedGoals, items: Sequence[SceneObject], spots: Floats, scene: Scene
) -> bool:
    for item, (x, y) in zip(items, spots, strict=True):
        target = item.standing_at((x, y))
        if not resolved.ik.fits(scene, target):
            return False
        scene = Scene((*scene.standing, target))
    return True
