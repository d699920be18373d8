"""The site while it is being edited: what is chosen in it, and the way back."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from PySide6.QtCore import QObject, Signal

from adapters.site.map_files import ChosenMap
from adapters.site.masks import Masks, with_masks
from app.widgets.editor import edits
from app.widgets.editor.edits import Choice, Group, Thing
from core.errors import InputError
from core.limits import BaseLimits
from core.site import Floor, Site


@dataclass(frozen=True)
class RobotAddress:
    """Without a url the base is simulated."""

    url: str = ""
    profile: str = "generic"


@dataclass(frozen=True)
class _State:
    site: Site  # without the masks' zones, which cannot be edited
    robot: RobotAddress
    masks: Masks
    new_map: ChosenMap | None = None
    choice: Choice | None = None

    @cached_property
    def masked_site(self) -> Site:
        return with_masks(self.site, self.masks)


class Draft(QObject):
    """Sites are immutable, so undo keeps whole ones. A change that is refused changes nothing."""

    changed = Signal()
    refused = Signal(str)

    def __init__(self, site: Site, robot: RobotAddress, masks: Masks, parent: QObject) -> None:
        super().__init__(parent)
        self._now = _State(with_masks(site, {}), robot, masks)
        self._past: list[_State] = []
        self._future: list[_State] = []
        self._gesture: Hashable = None

    @property
    def site(self) -> Site:
        return self._now.site

    @property
    def masked_site(self) -> Site:
        return self._now.masked_site

    @property
    def masks(self) -> Masks:
        return self._now.masks

    @property
    def new_map(self) -> ChosenMap | None:
        return self._now.new_map

    @property
    def robot(self) -> RobotAddress:
        return self._now.robot

    @property
    def choice(self) -> Choice | None:
        return self._now.choice

    @property
    def thing(self) -> Any:
        return self.choice.of(self.site) if self.choice else None

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def choose(self, choice: Choice | None) -> None:
        self._gesture = None
        self._show(replace(self._now, choice=choice))

    def add(self, group: Group, thing: Thing) -> bool:
        choice = Choice(group, len(group.of(self.site)))
        return self._attempt(lambda: edits.added(self.site, group, thing), choice)

    def edit(self, **values: Any) -> None:
        """Change fields of what is chosen."""
        if (choice := self.choice) and (thing := replace(self.thing, **values)) != self.thing:
            self._attempt(lambda: edits.changed(self.site, choice, thing), choice)

    def move(self, dx: float, dy: float) -> None:
        """Moves of one choice in a row, as in a drag, are undone as one."""
        if (choice := self.choice) and (dx or dy):
            self._attempt(lambda: edits.moved(self.site, choice, dx, dy), choice, gesture=choice)

    def delete(self) -> None:
        if choice := self.choice:
            self._attempt(lambda: edits.removed(self.site, choice), None)

    def add_corner(self) -> None:
        if choice := self.choice:
            after = len(self.thing.polygon) - 1 if choice.corner is None else choice.corner
            self._attempt(
                lambda: edits.changed(
                    self.site, choice, edits.with_corner_after(self.thing, after)
                ),
                replace(choice, corner=after + 1),
            )

    def remove_corner(self) -> None:
        if (choice := self.choice) and (corner := choice.corner) is not None:
            self._attempt(
                lambda: edits.changed(self.site, choice, edits.without_corner(self.thing, corner)),
                replace(choice, corner=max(corner - 1, 0)),
            )

    def set_site(self, site: Site, gesture: Hashable = None) -> None:
        self._attempt(lambda: site, None, gesture)

    def set_map(self, chosen: ChosenMap, masks: Masks) -> None:
        """With the masks as they are on that map. Places and zones stay where they are."""
        floor = replace(self.site.floor or Floor(chosen.grid, BaseLimits()), grid=chosen.grid)
        site = replace(self.site, floor=floor)
        self._record(replace(self._now, site=site, masks=masks, new_map=chosen))

    def set_robot(self, robot: RobotAddress, site: Site) -> None:
        """With the site as it is for that robot, so that both are undone as one."""
        if robot != self.robot:
            self._record(replace(self._now, robot=robot, site=site))

    def set_masks(self, masks: Masks) -> None:
        self._record(replace(self._now, masks=masks))

    def undo(self) -> None:
        self._step(self._past, self._future)

    def redo(self) -> None:
        self._step(self._future, self._past)

    def _attempt(
        self, change: Callable[[], Site], choice: Choice | None, gesture: Hashable = None
    ) -> bool:
        try:
            site = change()
        except InputError as error:
            self.changed.emit()  # the form goes back to what is true
            self.refused.emit(str(error))
            return False
        self._record(replace(self._now, site=site, choice=choice), gesture)
        return True

    def _record(self, state: _State, gesture: Hashable = None) -> None:
        if gesture is None or gesture != self._gesture:
            self._past.append(self._now)
        self._gesture = gesture
        self._future.clear()
        self._show(state)

    def _step(self, source: list[_State], target: list[_State]) -> None:
        if source:
            self._gesture = None
            target.append(self._now)
            self._show(source.pop())

    def _show(self, state: _State) -> None:
        self._now = state
        self.changed.emit()
