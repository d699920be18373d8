"""A form for each kind of thing in a site. With them, all of editing can be done by typing."""

from dataclasses import replace
from typing import get_args

from adapters.mujoco_arm.view.colors import PALETTE
from adapters.site.plausible import MAX_ZONE_HEIGHT_M, MAX_ZONE_SPEED
from adapters.site.schema import MAX_NAME_LENGTH
from app.widgets.editor import edits
from app.widgets.editor.areas import Area
from app.widgets.editor.draft import Draft
from app.widgets.editor.form import ANYWHERE_M, Form
from core.arm.scene import OBJECT_SIZES_M
from core.limits import BaseLimits
from core.site import Shape


class ThingForm(Form):
    """Alone it only renames, which is all that an arrangement needs."""

    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__(draft)
        self.area = area
        self.name = self.text("Name", lambda: draft.thing.name, lambda name: draft.edit(name=name))
        self.name.setMaxLength(MAX_NAME_LENGTH)

    def add_position(self) -> None:
        for axis, label in enumerate("xy"):
            self._add_coordinate(axis, label)

    def _add_coordinate(self, axis: int, label: str) -> None:
        def read() -> float:
            assert self.draft.choice
            return edits.points_of(self.draft.site, self.draft.choice)[0][axis]

        def write(value: float) -> None:
            shift = value - read()
            self.draft.move(*((0, shift) if axis else (shift, 0)))

        self.number(label, read, write, " m", ANYWHERE_M, self.area.step_m)


class PlaceForm(ThingForm):
    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__(draft, area)
        aliases = self.text(
            "Also called",
            lambda: ", ".join(draft.thing.aliases),
            lambda text: draft.edit(aliases=tuple(filter(None, map(str.strip, text.split(","))))),
        )
        aliases.setPlaceholderText("names, with commas")
        self.add_position()
        if area.turned:
            return
        self.tick("The charger", lambda: draft.thing.charger, lambda on: draft.edit(charger=on))
        self.tick(
            "Turn on arrival",
            lambda: draft.thing.yaw is not None,
            lambda on: draft.edit(yaw=0.0 if on else None),
        )
        heading = self.facing(lambda: draft.thing.yaw or 0.0, lambda yaw: draft.edit(yaw=yaw))
        self.show_if(heading, lambda: draft.thing.yaw is not None)


class ZoneForm(ThingForm):
    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__(draft, area)
        reason = self.text("Reason", lambda: draft.thing.reason, self._set_reason)
        reason.setPlaceholderText("why, for the refusal")
        self.options(
            "Kind",
            lambda: ("Forbidden", "Slow"),
            lambda: int(not draft.thing.forbidden),
            lambda slow: draft.edit(max_speed=BaseLimits.limit_speed if slow else None),
        )
        speed = self.number(
            "Top speed",
            lambda: draft.thing.max_speed or 0.0,
            lambda value: draft.edit(max_speed=value),
            " m/s",
            (0.01, MAX_ZONE_SPEED),
            0.05,
        )
        self.show_if(speed, lambda: not draft.thing.forbidden)
        if area.turned:
            self.number(
                "Height",
                lambda: draft.thing.height,
                lambda value: draft.edit(height=value),
                " m",
                (0.01, MAX_ZONE_HEIGHT_M),
                0.05,
            )
        self.options("Move", self._corner_names, self._corner_row, self._choose_corner)
        self.add_position()
        _, remove = self.buttons(
            {"Add corner": draft.add_corner, "Remove corner": draft.remove_corner}
        )
        self.enable_if(remove, lambda: self._corner_row() > 0)

    def _set_reason(self, text: str) -> None:
        self.draft.edit(reason=" ".join(text.split()))

    def _corner_names(self) -> list[str]:
        count = len(self.draft.thing.polygon)
        return ["The whole zone", *(f"Corner {number + 1}" for number in range(count))]

    def _corner_row(self) -> int:
        choice = self.draft.choice
        return 0 if choice is None or choice.corner is None else choice.corner + 1

    def _choose_corner(self, row: int) -> None:
        if choice := self.draft.choice:
            self.draft.choose(replace(choice, corner=row - 1 if row else None))


class ObjectForm(ThingForm):
    def __init__(self, draft: Draft, area: Area) -> None:
        super().__init__(draft, area)
        shapes = get_args(Shape)
        self.options(
            "Shape",
            lambda: shapes,
            lambda: shapes.index(draft.thing.shape),
            lambda row: draft.edit(shape=shapes[row]),
        )
        self.options(
            "Colour",
            self._colours,
            lambda: self._colours().index(draft.thing.color),
            lambda row: draft.edit(color=self._colours()[row]),
        )
        self.number(
            "Size",
            lambda: draft.thing.size,
            lambda m: draft.edit(size=m),
            " m",
            OBJECT_SIZES_M,
            0.005,
        )
        self.options(
            "Stands on",
            lambda: [name or "the table" for name in self._supports()],
            lambda: self._supports().index(draft.thing.on_top_of),
            self._stand_on,
        )
        self.add_position()

    def _colours(self) -> list[str]:
        return list(dict.fromkeys([*PALETTE, self.draft.thing.color]))

    def _supports(self) -> list[str | None]:
        """Not itself or what it carries."""
        objects = edits.OBJECTS.of(self.draft.site)
        carried = {self.draft.thing.name}
        for _ in objects:
            carried |= {other.name for other in objects if other.on_top_of in carried}
        return [None, *(other.name for other in objects if other.name not in carried)]

    def _stand_on(self, row: int) -> None:
        if support := self._supports()[row]:
            self.draft.edit(on_top_of=support, x=None, y=None)
        elif self.draft.thing.on_top_of:
            self.draft.move(0, 1.5 * self.draft.thing.size)
