"""The site editor. Nothing reaches the file or the robots until Save."""

from __future__ import annotations

import itertools
import math
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QHBoxLayout,
    QLabel,
    QMessageBox,
    QPushButton,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from adapters.site.keepout import export_keepout
from adapters.site.save import is_built_in, save_site
from adapters.site.waypoints import read_waypoints
from adapters.site.yaml_file import read_yaml
from app.widgets.dialogs.dialog import scrolling
from app.widgets.dialogs.files import YAML_FILES, Chosen, ask_to_open, ask_to_save
from app.widgets.editor import edits
from app.widgets.editor.area_page import AreaPage
from app.widgets.editor.areas import FLOOR, TABLE, Area
from app.widgets.editor.draft import Draft, RobotAddress
from app.widgets.editor.form import button, finish_typing
from app.widgets.editor.general_page import GeneralPage
from app.widgets.editor.masks_page import MasksPage
from app.widgets.editor.robot_page import RobotPage
from app.widgets.editor.simulation_page import SimulationPage
from app.widgets.editor.warning_list import WarningList
from app.widgets.layouts import column, holder
from app.widgets.plain import plain_label, set_tone
from core.errors import SaysoError
from core.site import Site

if TYPE_CHECKING:
    from app.runtime import Runtime

_DIRECT = Qt.FindChildOption.FindDirectChildrenOnly
_BY_TAB = Qt.FocusPolicy.StrongFocus
_FORM_EM = 36


class SiteEditor(QDialog):
    saved = Signal(Path)
    reopen_needed = Signal(Path)  # the saved site has other robots or starts otherwise

    def __init__(self, runtime: Runtime, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._runtime, self._file = runtime, runtime.site_file
        site, ros = self._file.site, self._file.ros
        self._robot = RobotAddress(ros.url if ros else "", self._file.profile)
        self.draft = draft = Draft(site, self._robot, self._file.masks, self)
        pose = runtime.navigator.state.pose if runtime.navigator else None
        self._standing = pose if pose and math.isfinite(pose.x + pose.y + pose.yaw) else None
        self.pages: dict[Area, AreaPage] = {}
        self.masks_page: MasksPage | None = None
        map_name = self._file.map_files[0].path.name if self._file.map_files else ""
        self.general_page = GeneralPage(draft, map_name, self._ask_for_file)
        self.simulation_page = SimulationPage(draft, self._standing)
        self._pages: dict[str, QWidget] = {  # by their tabs' titles, once they have been needed
            "Simu&lation": self.simulation_page,
            "Ge&neral": _form_page(self.general_page),
        }
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Parts of the site")
        self.warnings = WarningList(draft, self._file)
        self._export = button("Export &keepout mask…", self._choose_mask)
        self.message = plain_label(wrap=True)
        self._undo, self._redo = button("&Undo", draft.undo), button("R&edo", draft.redo)
        self._lay_out()

        keys = QKeySequence.StandardKey
        for key, slot in ((keys.Undo, draft.undo), (keys.Redo, draft.redo), (keys.Save, self.save)):
            QShortcut(key, self).activated.connect(slot)
        draft.changed.connect(self._refresh)
        draft.refused.connect(self._complain)
        self._refresh()
        self.tabs.setCurrentIndex(0)

    def save(self, path: Path | None = None) -> None:
        """Save, put into effect and close; or say why not and keep the edits."""
        finish_typing(self)
        draft, before = self.draft, self._file.site
        if self.general_page.reading or (self.masks_page and self.masks_page.reading):
            self._complain("A map or mask is still being read. Save again in a moment.")
            return
        if not (draft.can_undo or path):
            self.accept()
            return
        if self._runtime.site_file is not self._file and not path:
            self._complain(
                "Something was remembered in the site since this editor opened, and saving would "
                "lose it. Save under another name, or cancel and edit again."
            )
            return
        try:
            with self._runtime.dispatcher.editing():
                pass  # refuses during motion, before the file is touched
            site, robot = self.warnings.site_to_save(), asdict(draft.robot)
            self._file = save_site(self._file, site, path, robot, draft.masks, draft.new_map)
            reopen = (
                draft.new_map
                or draft.robot != self._robot
                or _fixed_at_opening(before) != _fixed_at_opening(self._file.site)
            )
            if not reopen:
                self._runtime.apply(self._file)
        except SaysoError as error:
            self._complain(str(error))
            return
        self.accept()
        if reopen:
            self.reopen_needed.emit(self._file.path)
        else:
            self.saved.emit(self._file.path)

    def has_edits(self) -> bool:
        finish_typing(self)
        return self.draft.can_undo

    def export_mask(self, path: Path) -> None:
        floor = self.draft.masked_site.floor
        assert floor
        try:
            image = export_keepout(floor, path)
        except SaysoError as error:
            self._complain(str(error))
        else:
            self._say(f"The keepout mask is {path} with {image.name}.", "allow")

    def import_waypoints(self, path: Path) -> None:
        try:
            routine, warnings = read_waypoints(read_yaml(path))
        except SaysoError as error:
            self._complain(str(error))
            return
        name = edits.fresh_name(self.draft.site, edits.ROUTINES, routine.name)
        if self.pages[FLOOR].add(edits.ROUTINES, replace(routine, name=name)):
            text = " ".join([f"The waypoints are now the routine '{name}'.", *warnings])
            self._say(text, "limit" if warnings else "allow")

    def reject(self) -> None:
        """Esc also comes here, having stopped the robots, and must not cost the edits."""
        finish_typing(self)
        if adding := [page.view for page in self.pages.values() if page.view.adding]:
            for view in adding:
                view.begin_adding(None)
        elif self.draft.can_undo:
            self._ask_to_save()
        else:
            super().reject()

    def _lay_out(self) -> None:
        self.setWindowTitle(f"Edit site: {self._file.site.name}")
        heading = QLabel("&Warnings. Tick one that is intended, and the site opens without it.")
        heading.setProperty("role", "muted")
        heading.setBuddy(self.warnings)
        buttons = QHBoxLayout()
        buttons.addWidget(self._undo)
        buttons.addWidget(self._redo)
        buttons.addWidget(self._export)
        buttons.addStretch()
        buttons.addWidget(button("Cancel", self.reject))
        buttons.addWidget(button("Sa&ve as…", self._choose_path))
        save = button("&Save a copy" if is_built_in(self._file.path) else "&Save", self.save)
        save.setProperty("role", "primary")
        buttons.addWidget(save)
        layout = QVBoxLayout(self)
        layout.addWidget(self.tabs, 1)
        layout.addWidget(heading)
        layout.addWidget(self.warnings)
        layout.addWidget(self.message)
        layout.addLayout(buttons)
        self._below_the_tabs = [self.warnings, *self.findChildren(QPushButton, options=_DIRECT)]
        em, room = self.fontMetrics().height(), self.screen().availableSize() * 0.92
        self.resize(min(70 * em, room.width()), min(42 * em, room.height()))

    def _refresh(self) -> None:
        self._undo.setEnabled(self.draft.can_undo)
        self._redo.setEnabled(self.draft.can_redo)
        self._say("")
        self._export.setVisible(FLOOR.is_in(self.draft.site))
        self._show_tabs()

    def _show_tabs(self) -> None:
        """Those for the robots that the draft now has."""
        has_floor, has_table = (area.is_in(self.draft.site) for area in (FLOOR, TABLE))
        if has_floor and FLOOR not in self.pages:
            self._pages["&Floor"] = self.pages[FLOOR] = page = AreaPage(self.draft, FLOOR)
            page.view.show_base(self._standing)
            page.add_tool(button("&Import waypoints…", self._choose_waypoints))
            self._pages["&Masks"] = self.masks_page = MasksPage(self.draft, self._ask_for_file)
            self.robot_page = RobotPage(self.draft, self._file.base_keys)
            self._pages["Ro&bot"] = _form_page(self.robot_page)
        if has_table and TABLE not in self.pages:
            self._pages["&Table"] = self.pages[TABLE] = AreaPage(self.draft, TABLE)
        wanted = {"&Floor": has_floor, "&Table": has_table, "&Masks": has_floor}
        wanted |= {"Simu&lation": True, "Ge&neral": True, "Ro&bot": has_floor}
        titles = [title for title, shown in wanted.items() if shown]
        for title, page_shown in self._pages.items():
            if title not in titles:
                self.tabs.removeTab(self.tabs.indexOf(page_shown))
        for index, title in enumerate(titles):
            if self.tabs.indexOf(self._pages[title]) < 0:
                self.tabs.insertTab(index, self._pages[title], title)
                self._put_buttons_last()

    def _put_buttons_last(self) -> None:
        """For the Tab key, which would reach a new page only after them."""
        last = self.previousInFocusChain()
        while last and not (self.tabs.isAncestorOf(last) and last.focusPolicy() == _BY_TAB):
            last = last.previousInFocusChain()
        for first, second in itertools.pairwise([last or self.tabs, *self._below_the_tabs]):
            self.setTabOrder(first, second)

    def _complain(self, text: str) -> None:
        self._say(text, "stop")

    def _say(self, text: str, tone: str = "") -> None:
        self.message.setText(text)
        self.message.setVisible(bool(text))
        set_tone(self.message, tone)

    def _ask_to_save(self) -> None:
        choices = QMessageBox.StandardButton
        box = QMessageBox(QMessageBox.Icon.Question, "Edit site", "Save your changes?", parent=self)
        box.setStandardButtons(choices.Save | choices.Discard | choices.Cancel)
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.button(choices.Save).clicked.connect(lambda: self.save())
        box.button(choices.Discard).clicked.connect(lambda: self.done(QDialog.DialogCode.Rejected))
        box.setModal(False)
        box.show()

    def _choose_path(self) -> None:
        suggested = self._folder / self._file.path.name
        ask_to_save(self, "Save the site as", suggested, YAML_FILES, self.save, replacing=False)

    def _choose_mask(self) -> None:
        name = f"{self._file.path.stem}_keepout.yaml"
        title = "Export the keepout mask"
        ask_to_save(self, title, self._folder / name, YAML_FILES, self.export_mask)

    def _choose_waypoints(self) -> None:
        self._ask_for_file("Choose waypoints that RViz saved", self.import_waypoints)

    def _ask_for_file(self, title: str, chosen: Chosen) -> None:
        ask_to_open(self, title, self._folder, chosen)

    @property
    def _folder(self) -> Path:
        return Path.home() if is_built_in(self._file.path) else self._file.path.parent


def _fixed_at_opening(site: Site) -> tuple[object, ...]:
    """What the robots are built from, and cannot take on later."""
    return site.floor and site.floor.limits, site.table and site.table.arm, site.simulation


def _form_page(form: QWidget) -> QWidget:
    form.setMaximumWidth(_FORM_EM * form.fontMetrics().height())
    return scrolling(holder(column(form, None, margin=9)))
