"""The site's name and brief, and whether it has a map and a table."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from adapters.site.map_files import ChosenMap
from adapters.site.masks import Masks, read_mask
from adapters.site.schema import MAX_NAME_LENGTH
from app.widgets.background import Background
from app.widgets.dialogs.files import Chosen
from app.widgets.editor import edits
from app.widgets.editor.draft import Draft
from app.widgets.editor.form import Form
from core.arm.robot_models import ROBOT_MODELS
from core.errors import SaysoError
from core.site import Table


class GeneralPage(Form):
    def __init__(
        self, draft: Draft, map_name: str, ask_for_file: Callable[[str, Chosen], object]
    ) -> None:
        """`map_name` is that of the file's own map, if it has one."""
        super().__init__(draft)
        self.reading: Path | None = None
        self._map_name, self._arm = map_name, Table.arm
        self._background = Background(self)
        name = self.text("Site name", lambda: draft.site.name, self._rename)
        name.setMaxLength(MAX_NAME_LENGTH)
        brief = self.paragraphs("Brief", lambda: draft.site.brief, self._set_brief)
        brief.setPlaceholderText("What to do here. It is shown when the site opens.")

        self.note("Map", self._about_map)
        ask = partial(ask_for_file, "Choose your Nav2 map's YAML file", self.choose_map)
        self.action(lambda: "&Change the map…" if draft.site.floor else "&Choose a map…", ask)

        self.note("Table", self._about_table)
        arms = list(ROBOT_MODELS)
        arm = self.options(
            "Arm", lambda: arms, lambda: arms.index(self._arm), lambda n: self._set_arm(arms[n])
        )
        self.show_if(arm, lambda: not draft.site.table)
        table = self.action(
            lambda: "&Remove the table" if draft.site.table else "&Add a table", self._toggle_table
        )
        self.enable_if(table, lambda: bool(draft.site.floor))
        draft.changed.connect(self.refresh)
        self.refresh()

    def choose_map(self, path: Path) -> None:
        """On another thread, since a large one would hold up the Stop key."""
        masks = self.draft.masks

        def read() -> tuple[ChosenMap, Masks]:
            chosen = ChosenMap.read(path)
            return chosen, {k: read_mask(m.path, chosen.grid, m.scale) for k, m in masks.items()}

        self.reading = path
        self.refresh()
        finish = partial(self._finish, path, masks)
        self._background.run(read, finish, finish)

    def _finish(
        self, path: Path, masks: Masks, result: tuple[ChosenMap, Masks] | SaysoError
    ) -> None:
        if self.reading != path:
            return  # another was chosen meanwhile
        self.reading = None
        if isinstance(result, SaysoError):
            self.refresh()
            self.draft.refused.emit(str(result))
        elif masks is not self.draft.masks:
            self.choose_map(path)  # a mask's zones depend on the map's walls
        else:
            self.draft.set_map(*result)

    def _about_map(self) -> str:
        floor, chosen = self.draft.site.floor, self.draft.new_map
        if self.reading:
            return f"Reading {self.reading.name}…"
        if not floor:
            return "None, so there is no base."
        name = chosen.path.name if chosen else self._map_name or "The robot's own"
        width, height = (n * floor.grid.resolution for n in (floor.grid.width, floor.grid.height))
        return f"{name}, {width:.1f} by {height:.1f} m."

    def _about_table(self) -> str:
        table = self.draft.site.table
        return f"One, with the {table.arm} arm." if table else "None, so there is no arm."

    def _rename(self, name: str) -> None:
        self.draft.set_site(replace(self.draft.site, name=name or self.draft.site.name))

    def _set_brief(self, text: str) -> None:
        self.draft.set_site(replace(self.draft.site, brief=text))

    def _set_arm(self, name: str) -> None:
        self._arm = name

    def _toggle_table(self) -> None:
        site = self.draft.site
        self.draft.set_site(
            edits.without_table(site) if site.table else replace(site, table=Table(arm=self._arm))
        )
